//! A feature is kept if it has the relation to at least one feature of the target, taken singly. To keep what lies within
//! several polygons together, dissolve them first. Features are not cut, and keep their ids.
//!
//! The predicates are the OGC's, with the feature first: `within` keeps features that lie within a target. A point on a
//! border `intersects` the polygon and is `covered_by` it, but is not `within` it. `distance_m` is the shortest way on the
//! ground between the two geometries, as in `nearest`.
//!
//! Against its own layer, a feature does not match itself. A row without geometry is left out, with `invert` too.

use super::distances::names;
use super::matching::{Predicate, Relation, Wanted};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use alidade_message::{Message, Result, count, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct SelectByLocation;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    target: String,
    /// What a feature must do to one of the target. By default intersects.
    predicate: Option<Predicate>,
    /// Instead, be within so many metres of one.
    #[schemars(range(min = 0))]
    distance_m: Option<f64>,
    /// Keep the features that do not.
    invert: Option<bool>,
}

impl Algorithm for SelectByLocation {
    const NAME: &str = "select_by_location";
    const DESCRIPTION: &str = "The features that meet, lie within or lie near the target's, whole and unchanged.";
    const GROUP: Group = Group::Relations;
    const INPUTS: &[Input] =
        &[Input::new("layer", Takes::Geometry), Input::new("target", Takes::Geometry).only_fields(&[])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let [layer, target] = names(inputs);
        let relation = Relation::new(params.predicate, params.distance_m)?.phrase(target);
        Ok(match params.invert {
            Some(true) => {
                msg!("Select the features of \"{layer}\" that do not {relation}", layer = layer, relation = relation)
            }
            _ => msg!("Select the features of \"{layer}\" that {relation}", layer = layer, relation = relation),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, target, mut rows) = (run.table("layer"), run.table("target"), Vec::new());
        Relation::new(params.predicate, params.distance_m)?.find(
            [&table, &target],
            Wanted::Any,
            run,
            &mut |row, matches| {
                rows.extend(matches.filter(|matches| matches.is_empty() == (params.invert == Some(true))).map(|_| row));
                Ok(())
            },
        )?;
        let [kept, left] = [rows.len(), table.len() - rows.len()].map(|number| count(number, "feature", "features"));
        run.note(msg!("Kept {kept}, and left out {left}.", kept = kept, left = left));
        Ok(table.take(&rows))
    }
}
