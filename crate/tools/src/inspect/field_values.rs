use super::rows::{MOST_ROWS, cell};
use crate::correcting::{self, with_suggestion};
use crate::{Job, Report, ResultTable, Safety, Scope, Tool};
use alidade_gis::query::Frequencies;
use alidade_message::{Message, Result, msg};
use alidade_project::Select;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct FieldValues;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    field: String,
    /// Default 30.
    limit: Option<usize>,
}

impl Tool for FieldValues {
    const NAME: &str = "field_values";
    const DESCRIPTION: &str = "A field's most frequent values, with counts.";
    const SAFETY: Safety = Safety::Read;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        with_suggestion(Self::NAME, args, |args| {
            correcting::field(&*correcting::layer(scope, &mut args.layer)?, &mut args.field)
        })?;
        Ok(msg!("Count the values of {field} in \"{layer}\"", field = &args.field, layer = &args.layer))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let layer = job.layer(&args.layer)?;
        let name = layer.field(&args.field)?.name.clone();
        let table = job.load(&layer, Select { geometry: false, fields: Some(std::slice::from_ref(&name)) })?;
        let frequencies = Frequencies::of(&table.fields[0].column, args.limit.unwrap_or(30).min(MOST_ROWS));
        let rows = frequencies.commonest.iter().map(|&(value, rows)| vec![cell(value), rows.into()]).collect();
        let table =
            ResultTable { columns: vec![name, "count".into()], rows, total_rows: frequencies.distinct, show: false };
        Ok(Report { table: Some(table), ..Report::default() }.fact("nulls", frequencies.nulls))
    }
}
