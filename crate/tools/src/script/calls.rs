//! What `web/src/script/prelude.js` asks for. A script can tamper with the prelude, so nothing in a call is trusted.

use super::{field_types::FieldTypes, names::Names, reading::Reading, run_script::Args, writing::Writing};
use crate::{Job, Report};
use alidade_message::{Error, Message, Result, error, msg, private};
use alidade_project::{Crs, Receipt};
use serde_json::{Value, json};

const MOST_WARNINGS: usize = 20;

/// One run of a script, as the job sees it.
pub struct Calls<'a, 'job> {
    pub job: &'a mut Job<'job>,
    pub names: Names<'a>,
    pub reading: Reading,
    pub writing: Writing,
    pub field_types: FieldTypes,
    /// Those of every layer that was read. There is no telling which of them an output comes from.
    pub credits: Vec<String>,
    warnings: Vec<Message>,
    /// A limit that was reached. The script cannot catch it.
    fault: Option<Error>,
}

impl<'a, 'job> Calls<'a, 'job> {
    pub fn new(job: &'a mut Job<'job>, args: &'a Args) -> Self {
        Calls {
            names: Names::new(args, job),
            job,
            reading: Reading::default(),
            writing: Writing::default(),
            field_types: FieldTypes::default(),
            credits: Vec::new(),
            warnings: Vec::new(),
            fault: None,
        }
    }

    pub fn answer(&mut self, name: &str, args: &str, text: &str) -> Option<String> {
        let reply = self.dispatch(name, &serde_json::from_slice(args.as_bytes()).unwrap_or_default(), text);
        match reply {
            _ if self.job.is_waiting() => None,
            Ok(json) => Some(format!("{{\"value\":{json}}}")),
            Err(error) if error.kind == "script_budget" => {
                self.fault = Some(error);
                None
            }
            Err(error) => Some(json!({ "error": error.to_string() }).to_string()),
        }
    }

    /// Answers with JSON.
    fn dispatch(&mut self, name: &str, args: &Value, text: &str) -> Result<String> {
        let string = |key: &str| {
            let given = args[key].as_str().filter(|given| !given.trim().is_empty());
            given.ok_or_else(|| error!("invalid_arguments", "The {argument} has to be a name.", argument = key))
        };
        let optional = |key| if args[key].is_null() { Ok(None) } else { string(key).map(Some) };
        let number = |key: &str| args[key].as_u64().map_or(usize::MAX, |number| number as usize);
        let value: Value = match name {
            "layers" => self.list_layers(),
            "open" => self.open(string("layer")?, optional("crs")?)?.into(),
            "read" => return self.read(number("source"), number("from")),
            "begin" => self.begin(string("name")?)?.into(),
            "append" => self.append(number("target"), text)?.into(),
            "finish" => self.finish_layer(number("target"), optional("crs")?)?.into(),
            "algorithm" => self.run_algorithm(string("algorithm")?, &args["params"], optional("output")?)?.into(),
            "file" => self.write_file(string("name")?, text, args["bytes"] == true)?.into(),
            _ => return Err(tampered()),
        };
        Ok(value.to_string())
    }

    pub fn finish(self) -> (Report, Option<Error>) {
        let report = Report::from(Receipt { warnings: self.warnings, ..Receipt::default() });
        let layers = self.writing.layers.iter().map(|(name, rows)| json!({ "name": name, "features": rows }));
        (report.fact("layers", layers.collect::<Value>()).fact("files", self.writing.files), self.fault)
    }

    /// WGS84 unless one is named.
    pub fn crs(&mut self, text: Option<&str>) -> Result<Crs> {
        let Some(text) = text else { return Ok(Crs::wgs84()) };
        let mut in_use =
            self.job.project.layers.iter().flat_map(|layer| &layer.data.geometry).map(|shapes| &shapes.crs);
        match in_use.find(|crs| crs.id == text) {
            Some(crs) => Ok(crs.clone()),
            None => self.job.crs(text),
        }
    }

    pub fn credit(&mut self, credits: &[String]) {
        for credit in credits {
            if !self.credits.contains(credit) {
                self.credits.push(credit.clone());
            }
        }
    }

    /// `about` names the algorithm or the layer.
    pub fn warn(&mut self, about: &str, warnings: Vec<Message>) {
        for warning in warnings {
            // A warning may repeat a parameter, which the script may have taken from the data.
            let warning = match self.job.environment.withholds_values {
                true => msg!("{about}: {warning}", about = about, warning = private(warning)),
                false => msg!("{about}: {warning}", about = about, warning = warning),
            };
            if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            } else if self.warnings.len() == MOST_WARNINGS {
                self.warnings.push(msg!("There were more warnings."));
            }
        }
    }
}

/// For a call that the prelude would never have sent.
pub fn tampered() -> Error {
    error!("invalid_arguments", "A script cannot do that.")
}
