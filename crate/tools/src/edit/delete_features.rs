use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_gis::expr::Expr;
use alidade_message::{Message, Result, count, msg, private};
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
        let condition = Expr::condition(&args.r#where, &layer)?;
        let table = job.load(&layer, Select::ALL)?;
        let answers = condition.answers(&table)?;
        let kept: Vec<usize> = (0..table.len()).filter(|&row| answers[row] != Some(true)).collect();
        let (deleted, unknown) = (table.len() - kept.len(), answers.iter().filter(|answer| answer.is_none()).count());

        let mut receipt = Receipt::rows(table.len(), kept.len());
        if deleted == 0 {
            receipt.warnings.push(msg!("No feature meets the condition, so none is deleted."));
            job.edit(Edit::SetData(layer.id.clone(), Box::new(layer.data.clone())))?;
        } else {
            receipt.notes.push(msg!("Deletes {features}.", features = count(deleted, "feature", "features")));
            receipt.warnings.extend(
                kept.is_empty().then(|| msg!("Every feature meets the condition, so the layer is left empty.")),
            );
            job.write_layer(&layer.name, &table.take(&kept), Vec::new())?;
        }
        if unknown > 0 {
            let features = count(unknown, "feature", "features");
            receipt.notes.push(msg!(
                "Keeps {features} for which a missing value leaves the condition undecided.",
                features = features
            ));
        }
        Ok(receipt.into())
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        outcome.wrote(&args.layer, project).is_some_and(|data| Some(data.rows) == outcome.report.receipt.rows_out)
    }
}
