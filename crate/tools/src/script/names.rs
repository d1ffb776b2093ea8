//! Which names a script may write to.

use super::run_script::Args;
use crate::Job;
use alidade_message::{Result, bail};
use alidade_project::{Project, Table};
use serde_json::Value;

const LONGEST_NAME: usize = 200;

pub struct Names<'a> {
    args: &'a Args,
    before: Project,
    /// The model reads every name. So while values are kept from it, a name has to be in the code or among these.
    known: Option<Vec<String>>,
}

impl<'a> Names<'a> {
    pub fn new(args: &'a Args, job: &Job) -> Self {
        let fields = job.project.layers.iter().flat_map(|layer| &layer.data.fields).map(|field| &field.name);
        let known = fields.chain(args.outputs.iter().flatten()).cloned();
        Names { args, before: job.project.clone(), known: job.environment.withholds_values.then(|| known.collect()) }
    }

    /// The exact name for a layer that the script may write.
    pub fn layer(&self, name: &str) -> Result<String> {
        let name = name.trim();
        match self.args.outputs.iter().flatten().find(|output| output.to_lowercase() == name.to_lowercase()) {
            Some(output) => Ok(output.clone()),
            None if self.before.holder_of(name).is_some() => bail!(
                "name_taken",
                "There is a layer named \"{name}\" already. A script overwrites only the layers that are named in \"outputs\".",
                name = name
            ),
            None => self.check(name).map(|()| name.to_owned()),
        }
    }

    pub fn check(&self, name: &str) -> Result<()> {
        if name.len() > LONGEST_NAME {
            bail!("invalid_name", "A name has at most {most} bytes.", most = LONGEST_NAME);
        }
        if !self.is_known(name) {
            bail!(
                "invalid_name",
                "Values are kept from the model, so the name \"{name}\" has to be written out in the script.",
                name = name
            );
        }
        Ok(())
    }

    pub fn check_fields(&self, table: &Table) -> Result<()> {
        table.fields.iter().filter(|field| !self.is_known(&field.name)).try_for_each(|field| self.check(&field.name))
    }

    /// An algorithm names fields by itself, which is safe unless it took the name from a parameter.
    pub fn accept_fields(&mut self, table: &Table, params: &Value) -> Result<()> {
        for field in &table.fields {
            if !self.is_known(&field.name) {
                self.check_source(&field.name, params)?;
                self.known.iter_mut().for_each(|known| known.push(field.name.clone()));
            }
        }
        Ok(())
    }

    fn check_source(&self, field: &str, param: &Value) -> Result<()> {
        match param {
            Value::String(text) if field.contains(text.trim()) => self.check(text.trim()),
            Value::Array(items) => items.iter().try_for_each(|item| self.check_source(field, item)),
            Value::Object(members) => members.values().try_for_each(|member| self.check_source(field, member)),
            _ => Ok(()),
        }
    }

    fn is_known(&self, name: &str) -> bool {
        self.known.as_ref().is_none_or(|known| self.args.code.contains(name) || known.iter().any(|own| own == name))
    }
}
