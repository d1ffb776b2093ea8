use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_gis::query::rows_left;
use alidade_message::{Message, Result, msg, private};
use alidade_project::{Edit, Project, Receipt, Select};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct DeleteFeatures;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    /// SQL condition. The features for which it is true are deleted.
    r#where: String,
}

impl Tool for DeleteFeatures {
    const NAME: &str = "delete_features";
    const DESCRIPTION: &str = "Delete features from a layer.";
    const SAFETY: Safety = Safety::Destructive;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        with_suggestion(Self::NAME, args, |args| {
            correcting::condition(&*correcting::layer(scope, &mut args.layer)?, &mut args.r#where).map(drop)
        })?;
        Ok(msg!(
            "Delete the features of \"{layer}\" where {condition}",
            layer = &args.layer,
            condition = private(&args.r#where)
        ))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let layer = job.layer(&args.layer)?;
        let table = job.load(&layer, Select::ALL)?;
        let mut receipt = Receipt::rows(table.len(), table.len());
        let kept = rows_left(&layer, &table, &args.r#where, &mut receipt)?;
        if kept.len() == table.len() {
            job.edit(Edit::SetData(layer.id.clone(), Box::new(layer.data.clone())))?;
        } else {
            job.write_layer(&layer.name, &table.take(&kept), Vec::new())?;
        }
        Ok(Receipt { rows_out: Some(kept.len()), ..receipt }.into())
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        outcome.wrote(&args.layer, project).is_some_and(|data| Some(data.rows) == outcome.report.receipt.rows_out)
    }
}
