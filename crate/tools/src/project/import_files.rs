use super::host::JobHost;
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_formats::{File, FileLayer, ReadOptions, locate, read};
use alidade_gis::crs::caveat;
use alidade_message::{Error, Message, Result, bail, error, list, msg};
use alidade_project::{Crs, Edit, Project, Receipt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::rc::Rc;

/// The share of the time that reading takes; the rest goes to storing.
const READING: f64 = 0.85;
/// Reading this much twice costs more than fetching the EPSG table in vain.
const MANY_BYTES: usize = 4 << 20;

pub struct ImportFiles;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// The host's `file` service gives the bytes of each by its index.
    #[schemars(length(min = 1))]
    pub(super) names: Vec<String>,
    /// Answers `needs_crs`.
    crs: Option<String>,
    /// Answers `swapped_axes`.
    pub(super) swap_axes: Option<bool>,
    /// Answers `ambiguous_dates`.
    pub(super) day_first: Option<bool>,
    decimal_comma: Option<bool>,
    /// Of text that is not UTF-8, such as windows-1250.
    encoding: Option<String>,
    /// Take no geometry from columns.
    as_table: Option<bool>,
    /// All placemarks of a KML in one layer, whatever their folders.
    one_layer: Option<bool>,
    /// One for each file.
    credits: Option<Vec<String>>,
}

impl Tool for ImportFiles {
    const NAME: &str = "import_files";
    const DESCRIPTION: &str = "Add the layers of some files: of all, or of none.";
    const SAFETY: Safety = Safety::Write;
    type Args = Args;

    fn prepare(args: &mut Args, _: &mut Scope) -> Result<Message> {
        Ok(msg!("Import {files}", files = list(&args.names)))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let contents = contents(&args, job)?;
        import(args, contents, job)
    }

    fn delivered(_: &Args, outcome: &Outcome, _: &Project) -> bool {
        outcome.edits.iter().any(|edit| matches!(edit, Edit::AddLayer(_)))
    }
}

pub(super) fn contents(args: &Args, job: &mut Job) -> Result<Vec<Rc<Vec<u8>>>> {
    // All are asked for before the first wait.
    let contents: Vec<_> = (0..args.names.len()).map(|index| job.ask("file", index.into())).collect();
    contents.into_iter().collect()
}

pub(super) fn files<'a>(names: &'a [String], contents: &'a [Rc<Vec<u8>>]) -> Vec<File<'a>> {
    names.iter().zip(contents).map(|(name, bytes)| File { name, bytes }).collect()
}

/// `contents` has the bytes of each name.
pub(crate) fn import(args: Args, contents: Vec<Rc<Vec<u8>>>, job: &mut Job) -> Result<Report> {
    let (files, crs) = (files(&args.names, &contents), args.given_crs(job)?);
    let mut layers = args.read(&files, crs.as_ref(), job)?;
    locate(&mut layers, &files, crs.as_ref(), args.swap_axes, &mut |text| job.crs(text))?;

    let (mut receipt, mut names, mut rows) = (Receipt::default(), Vec::new(), 0);
    let all = layers.len() as f64;
    for layer in layers {
        let file = files[layer.file];
        let name = job.project.free_name(if layer.name.is_empty() { "Layer" } else { &layer.name });
        let credit = args.credits.iter().flatten().nth(layer.file).filter(|credit| !credit.is_empty());
        let written = job.write_layer(&name, &layer.table, credit.into_iter().cloned().collect());
        written.map_err(|error| file.refusal(misfit(error)))?;
        let warnings = layer.receipt.warnings.into_iter().chain(layer.table.crs().and_then(caveat));
        receipt.warnings.extend(warnings.map(|warning| file.says(warning)));
        receipt.notes.extend(layer.receipt.notes.into_iter().map(|note| file.says(note)));
        rows += layer.table.len();
        names.push(name);
        (job.progress)(READING + (1.0 - READING) * names.len() as f64 / all);
    }
    Ok(Report::from(Receipt { rows_out: Some(rows), ..receipt }).fact("layers", names))
}

/// Turns coordinates that cannot be transformed into a question.
pub(super) fn misfit(error: Error) -> Error {
    let misfit = error!("needs_crs", "Its coordinates do not fit its coordinate system.");
    if error.kind == "outside_crs" { misfit.then(error.into_message()) } else { error }
}

impl Args {
    pub(super) fn given_crs(&self, job: &mut Job) -> Result<Option<Crs>> {
        self.crs.as_ref().filter(|crs| !crs.trim().is_empty()).map(|crs| job.crs(crs)).transpose()
    }

    pub(super) fn read(&self, files: &[File], crs: Option<&Crs>, job: &mut Job) -> Result<Vec<FileLayer>> {
        // A wait for the table after the reading would have it done again.
        if files.iter().map(|file| file.bytes.len()).sum::<usize>() > MANY_BYTES {
            drop(job.ask("epsg", Value::Null));
        }
        if job.is_waiting() {
            bail!("not_yet", "The job is waiting for {service}.", service = "epsg");
        }
        let progress = job.progress;
        let options = ReadOptions {
            day_first: self.day_first,
            decimal_comma: self.decimal_comma,
            encoding: self.encoding.as_deref().filter(|encoding| !encoding.trim().is_empty()),
            as_table: self.as_table == Some(true),
            projected: crs.is_some_and(|crs| !crs.is_geographic()),
            host: &JobHost::new(job),
            one_layer: self.one_layer == Some(true),
        };
        read(files, options, &|done| progress(done * READING))
    }
}
