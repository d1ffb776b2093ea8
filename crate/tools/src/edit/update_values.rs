use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_gis::query::Update;
use alidade_message::{Message, Result};
use alidade_project::{Layer, Project, Receipt, Select};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct UpdateValues;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    field: String,
    /// SQL for the new value, such as 'unknown' or depth * 0.3048.
    expression: String,
    /// SQL condition. Without it, every feature is set.
    r#where: Option<String>,
}

impl Args {
    fn update<'a>(&'a self, layer: &'a Layer) -> Update<'a> {
        Update { layer, field: &self.field, expression: &self.expression, condition: self.r#where.as_deref() }
    }
}

impl Tool for UpdateValues {
    const NAME: &str = "update_values";
    const DESCRIPTION: &str = "Overwrite a field's values in a layer.";
    const SAFETY: Safety = Safety::Destructive;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        with_suggestion(Self::NAME, args, |args| {
            let layer = correcting::layer(scope, &mut args.layer)?;
            correcting::field(&layer, &mut args.field)?;
            args.r#where.iter_mut().try_for_each(|text| correcting::condition(&layer, text).map(drop))?;
            args.update(&layer).check()
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let layer = job.layer(&args.layer)?;
        let mut table = job.load(&layer, Select::ALL)?;
        let mut receipt = Receipt::rows(table.len(), table.len());
        args.update(&layer).apply(&mut table, &mut receipt)?;
        job.write_layer(&layer.name, &table, Vec::new())?;
        Ok(receipt.into())
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        let written = outcome.wrote(&args.layer, project);
        written
            .is_some_and(|data| Some(data.rows) == outcome.report.receipt.rows_in && data.field(&args.field).is_some())
    }
}
