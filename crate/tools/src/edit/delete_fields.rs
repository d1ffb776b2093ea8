use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Runs, Safety, Scope, Tool};
use alidade_message::{Message, Result, list, msg};
use alidade_project::{Edit, Project, Receipt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct DeleteFields;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    #[schemars(length(min = 1))]
    fields: Vec<String>,
}

impl Tool for DeleteFields {
    const NAME: &str = "delete_fields";
    const DESCRIPTION: &str = "Delete fields, with all their values, from a layer.";
    const SAFETY: Safety = Safety::Destructive;
    const RUNS: Runs = Runs::Instantly;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        with_suggestion(Self::NAME, args, |args| {
            let layer = correcting::layer(scope, &mut args.layer)?;
            args.fields.iter_mut().try_for_each(|name| correcting::field(&layer, name).map(drop))
        })?;
        Ok(match args.fields.as_slice() {
            [field] => msg!("Delete the field {field} from \"{layer}\"", field = field, layer = &args.layer),
            all => msg!("Delete the fields {fields} from \"{layer}\"", fields = list(all), layer = &args.layer),
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let layer = job.layer(&args.layer)?;
        let mut data = layer.data.clone();
        data.fields.retain(|field| !args.fields.contains(&field.name));
        let (mut receipt, left) = (Receipt::rows(data.rows, data.rows), data.fields.len());
        job.edit(Edit::SetData(layer.id.clone(), Box::new(data)))?;
        if let Some(field) =
            layer.style.field().filter(|_| job.layer(&args.layer).is_ok_and(|now| now.style != layer.style))
        {
            receipt.warnings.push(msg!("The layer was coloured by {field}, and now has one colour.", field = field));
        }
        Ok(Report::from(receipt).fact("fields_left", left))
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        outcome.wrote(&args.layer, project).is_some_and(|data| {
            Some(data.rows) == outcome.report.receipt.rows_in
                && outcome.report.facts.get("fields_left") == Some(&data.fields.len().into())
                && data.fields.iter().all(|field| !args.fields.contains(&field.name))
        })
    }
}
