use super::rows;
use crate::correcting::{self, with_suggestion};
use crate::{Job, Report, Safety, Scope, Tool};
use alidade_gis::{expr::quoted, query::Clauses};
use alidade_message::{Message, Result, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct SampleFeatures;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    /// SQL condition.
    r#where: Option<String>,
    fields: Option<Vec<String>>,
    /// Default 5.
    limit: Option<usize>,
}

impl Tool for SampleFeatures {
    const NAME: &str = "sample_features";
    const DESCRIPTION: &str = "A layer's first rows.";
    const SAFETY: Safety = Safety::Read;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        args.r#where.take_if(|text| text.trim().is_empty());
        with_suggestion(Self::NAME, args, |args| {
            let layer = correcting::layer(scope, &mut args.layer)?;
            args.fields.iter_mut().flatten().try_for_each(|name| correcting::field(&layer, name).map(drop))?;
            args.r#where.iter_mut().try_for_each(|text| correcting::condition(&layer, text).map(drop))
        })?;
        Ok(msg!("Look at some rows of \"{layer}\"", layer = &args.layer))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let layer = job.layer(&args.layer)?;
        let mut select: Vec<String> = args.fields.iter().flatten().map(|name| quoted(name)).collect();
        if layer.data.fields.is_empty() && layer.data.geometry.is_some() {
            select.push("ST_GeometryType(geometry) AS geometry".into());
        }
        let clauses = Clauses { filter: args.r#where, select, ..Clauses::default() };
        rows::answer(job, &layer, clauses, args.limit.unwrap_or(5), false)
    }
}
