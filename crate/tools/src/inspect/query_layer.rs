use super::rows::{self, MOST_ROWS, USUAL_ROWS};
use crate::correcting::{self, with_suggestion};
use crate::{Job, Report, Safety, Scope, Tool};
use alidade_gis::query::Clauses;
use alidade_message::{Message, Result, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct QueryLayer;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    /// Such as ["state", "sum(pop) AS people"]. Default: all fields.
    select: Option<Vec<String>>,
    r#where: Option<String>,
    group_by: Option<Vec<String>>,
    having: Option<String>,
    /// Such as ["people DESC"].
    sort: Option<Vec<String>>,
    limit: Option<usize>,
    /// Show the table to the person, up to 1000 rows.
    show: Option<bool>,
}

impl Args {
    fn clauses(&self) -> Clauses {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let [select, group_by, sort] =
            [&self.select, &self.group_by, &self.sort].map(|list| list.clone().unwrap_or_default());
        Clauses { filter: given(&self.r#where), select, group_by, having: given(&self.having), sort }
    }

    fn set(&mut self, clauses: Clauses) {
        let lists = [clauses.select, clauses.group_by, clauses.sort];
        [self.select, self.group_by, self.sort] = lists.map(|list| Some(list).filter(|list| !list.is_empty()));
        (self.r#where, self.having) = (clauses.filter, clauses.having);
    }
}

impl Tool for QueryLayer {
    const NAME: &str = "query_layer";
    const DESCRIPTION: &str = "Filter, group, aggregate and sort one layer's rows, with SQL expressions.";
    const SAFETY: Safety = Safety::Read;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        with_suggestion(Self::NAME, args, |args| {
            let (layer, mut clauses) = (correcting::layer(scope, &mut args.layer)?, args.clauses());
            let planned = clauses.plan(&layer);
            args.set(clauses);
            planned.map(drop)
        })?;
        Ok(msg!("Query \"{layer}\"", layer = &args.layer))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let (layer, show) = (job.layer(&args.layer)?, args.show == Some(true));
        let limit = args.limit.unwrap_or(if show { MOST_ROWS } else { USUAL_ROWS });
        rows::answer(job, &layer, args.clauses(), limit, show)
    }
}
