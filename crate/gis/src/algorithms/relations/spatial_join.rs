//! Features match as in `select_by_location`, and are not cut. One that matches nothing, or has no geometry, gets nulls,
//! and a count of 0.
//!
//! - `first` takes the match that comes first in the target, and the receipt names the features that had several.
//! - `largest_overlap` takes the one that shares most with the feature: area on the ground, then length, then points.
//! - `all` makes a row for each match, and the rows get new ids.
//! - `aggregates` sum up all of a feature's matches, each whole. A target on a border counts on both sides, and the receipt
//!   says so. `count_points` counts such a point once, and `apportion` shares out the figures of polygons.

use super::distances::names;
use super::matching::{Predicate, Relation, Wanted};
use crate::algorithms::joining::{Matches, chosen_fields, too_many_pairs};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::query::{Aggregates, Groups};
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Half a gigabyte, with the values that are read for them.
const MOST_PAIRS: usize = 30_000_000;

pub struct SpatialJoin;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The layer that the fields come from.
    target: String,
    /// What a feature must do to one of the target. By default intersects.
    predicate: Option<Predicate>,
    /// Instead, be within so many metres of one.
    #[schemars(range(min = 0))]
    distance_m: Option<f64>,
    /// The target's fields to add. By default all, or none with `aggregates`.
    fields: Option<Vec<String>>,
    /// Put before the added fields' names.
    prefix: Option<String>,
    /// Which of several matches. By default first; all makes a row for each.
    take: Option<Take>,
    /// SQL over each feature's matches, such as "count(*) AS n", "sum(pop) AS pop".
    aggregates: Option<Vec<String>>,
    /// Which rows. By default all.
    keep: Option<Keep>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Take {
    First,
    LargestOverlap,
    All,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Keep {
    All,
    Matched,
}

impl Algorithm for SpatialJoin {
    const NAME: &str = "spatial_join";
    const DESCRIPTION: &str =
        "The features, with the fields of the target's feature that each meets, or aggregates of all that it meets.";
    const GROUP: Group = Group::Relations;
    const INPUTS: &[Input] =
        &[Input::new("layer", Takes::Geometry), Input::new("target", Takes::Geometry).with_fields(&["fields"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let ([layer, target], relation) = (names(inputs), Relation::new(params.predicate, params.distance_m)?);
        params.aggregates.take_if(|list| list.is_empty());
        Aggregates::plan(params.aggregates.as_deref().unwrap_or_default(), inputs.layer("target"))?;
        match params.take {
            // Aggregates are over all the matches anyway.
            Some(Take::All) if params.aggregates.is_some() => params.take = None,
            Some(Take::LargestOverlap) if matches!(relation, Relation::Near(_)) => {
                bail!("invalid_arguments", "Features at a distance have no overlap. For the closest, use nearest.");
            }
            _ => {}
        }
        Ok(msg!(
            "Join to the features of \"{layer}\" where they {relation}",
            layer = layer,
            relation = relation.phrase(target)
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, target, take) = (run.table("layer"), run.table("target"), params.take.unwrap_or(Take::First));
        let aggregates = params.aggregates.map(|list| Aggregates::plan(&list, &run.layer("target"))).transpose()?;
        let fields = chosen_fields(params.fields.or(aggregates.as_ref().map(|_| Vec::new())), &target);
        let (mut joined, mut groups, mut uses) =
            (Matches::new(&table, &target), Groups::default(), vec![0u8; target.len()]);
        let (mut unmatched, mut several) = (Vec::new(), Vec::new());
        let wanted = if take == Take::LargestOverlap { Wanted::LargestFirst } else { Wanted::All };
        Relation::new(params.predicate, params.distance_m)?.find(
            [&table, &target],
            wanted,
            run,
            &mut |row, matches| {
                let matches = matches.unwrap_or_default();
                unmatched.extend(matches.is_empty().then_some(table.ids[row]));
                several.extend((matches.len() > 1).then_some(table.ids[row]));
                matches.iter().for_each(|&other| uses[other] = uses[other].saturating_add(1));
                if matches.is_empty() && params.keep == Some(Keep::Matched) {
                    return Ok(());
                }
                if aggregates.is_some() {
                    groups.push(matches);
                    if groups.members.len() > MOST_PAIRS {
                        return too_many_pairs(groups.members.len(), row + 1, table.len());
                    }
                }
                joined.push(&table, row, matches.first().copied())?;
                let mut rest = matches.iter().skip(1).take_while(|_| take == Take::All);
                rest.try_for_each(|&other| joined.push(&table, row, Some(other)))
            },
        )?;

        let [all, matched] =
            [table.len(), table.len() - unmatched.len()].map(|number| count(number, "feature", "features"));
        run.note(msg!("Of {all}, {matched} matched.", all = all, matched = matched));
        run.warn_of(&unmatched, |rows| msg!("Nothing matched {rows}.", rows = rows));
        match take {
            Take::All => run.warn_of(&several, |rows| {
                msg!("There is a row for each of the several matches of {rows}.", rows = rows)
            }),
            _ if fields.is_empty() => {}
            Take::First => {
                run.warn_of(&several, |rows| msg!("The first of several matches was taken for {rows}.", rows = rows))
            }
            Take::LargestOverlap => {
                let features = count(several.len(), "feature", "features");
                run.note(msg!("The largest of several overlaps was taken for {features}.", features = features));
            }
        }
        let mut result = joined.rows_of(table);
        joined.add_fields(run, &mut result, &target, &fields, params.prefix.as_deref());
        if let Some(aggregates) = aggregates {
            let ids = |wanted: fn(u8) -> bool| -> Vec<u32> {
                target.ids.iter().zip(&uses).filter(|(_, uses)| wanted(**uses)).map(|(&id, _)| id).collect()
            };
            run.warn_of(&ids(|uses| uses == 0), |rows| msg!("Of the target, {rows} counted nowhere.", rows = rows));
            run.warn_of(&ids(|uses| uses > 1), |rows| {
                msg!("Of the target, {rows} counted more than once.", rows = rows)
            });
            run.add_aggregates(&mut result, &aggregates, &target, &groups)?;
        }
        Ok(result)
    }
}
