//! Which features of `target` each feature of `layer` has a relation to.

use super::distances::{Space, given, is_own_target, warn_of_empty};
use crate::algorithms::surface::{Ground, Reader};
use crate::algorithms::{Indexed, Run};
use crate::geometry::{Prepared, near::Neighbours};
use alidade_message::{Message, Result, bail, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Predicate {
    Intersects,
    Within,
    Contains,
    CoveredBy,
    Covers,
    Touches,
    Crosses,
    Overlaps,
    Equals,
}

#[derive(Clone, Copy)]
pub enum Relation {
    Is(Predicate),
    Near(f64),
}

/// Which of a feature's matches are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Any,
    All,
    /// All, with the one that shares most first.
    LargestFirst,
}

/// It gets each row in turn, with its matches in the target's order, or with `None` if it has no geometry.
type Visit<'a> = &'a mut dyn FnMut(usize, Option<&[usize]>) -> Result<()>;

impl Relation {
    pub fn new(predicate: Option<Predicate>, distance_m: Option<f64>) -> Result<Relation> {
        Ok(match (predicate.unwrap_or(Predicate::Intersects), distance_m) {
            (predicate, None | Some(0.0)) => Relation::Is(predicate),
            // "Within 500 m" is how it is said.
            (Predicate::Intersects | Predicate::Within, Some(metres)) => Relation::Near(metres),
            _ => bail!("invalid_arguments", "Give \"predicate\" or \"distance_m\", not both."),
        })
    }

    /// What features do, as in "that lie within "parks"".
    pub fn phrase(self, target: &str) -> Message {
        match self {
            Relation::Near(metres) => {
                msg!("lie within {distance} of \"{target}\"", distance = given(metres), target = target)
            }
            Relation::Is(Predicate::Intersects) => msg!("meet \"{target}\"", target = target),
            Relation::Is(Predicate::Within) => msg!("lie within \"{target}\"", target = target),
            Relation::Is(Predicate::Contains) => msg!("contain \"{target}\"", target = target),
            Relation::Is(Predicate::CoveredBy) => msg!("lie in or on \"{target}\"", target = target),
            Relation::Is(Predicate::Covers) => msg!("cover \"{target}\"", target = target),
            Relation::Is(Predicate::Touches) => msg!("touch \"{target}\"", target = target),
            Relation::Is(Predicate::Crosses) => msg!("cross \"{target}\"", target = target),
            Relation::Is(Predicate::Overlaps) => msg!("overlap \"{target}\"", target = target),
            Relation::Is(Predicate::Equals) => msg!("equal \"{target}\"", target = target),
        }
    }

    pub fn find(self, [table, target]: [&Table; 2], wanted: Wanted, run: &mut Run, visit: Visit) -> Result<()> {
        let is_own = is_own_target(run);
        if is_own {
            run.note(msg!("No feature was matched with itself."));
        }
        match self {
            Relation::Is(predicate) => predicate.find([table, target], wanted, is_own, run, visit),
            Relation::Near(metres) => find_near(metres, [table, target], wanted, is_own, run, visit),
        }
    }
}

impl Predicate {
    /// If `b` `is_cut`, more of it lies far outside `a`.
    fn holds(self, a: &Prepared, b: &Prepared, is_cut: bool) -> bool {
        match self {
            Predicate::Contains | Predicate::Covers | Predicate::Equals if is_cut => false,
            Predicate::Overlaps if is_cut && a.dimension() == b.dimension() && a.contains(b) => !b.covers(a),
            Predicate::Crosses if is_cut && a.dimension() > b.dimension() && a.contains(b) => true,
            Predicate::Intersects => a.intersects(b),
            Predicate::Within => a.within(b),
            Predicate::Contains => a.contains(b),
            Predicate::CoveredBy => a.covered_by(b),
            Predicate::Covers => a.covers(b),
            Predicate::Touches => a.touches(b),
            Predicate::Crosses => a.crosses(b),
            Predicate::Overlaps => a.overlaps(b),
            Predicate::Equals => a.equals(b),
        }
    }

    fn find(
        self,
        [table, target]: [&Table; 2],
        wanted: Wanted,
        is_own: bool,
        run: &mut Run,
        visit: Visit,
    ) -> Result<()> {
        let (mut reader, others) = (Reader::new(table), Indexed::beside(table, target, "target", run)?);
        let (ground, most) =
            (Ground::new(reader.crs, f64::INFINITY)?, if wanted == Wanted::Any { 1 } else { usize::MAX });
        let mut matches = Vec::new();
        for row in 0..table.len() {
            let shape = reader.prepared(row);
            let candidates = others.near(&shape).into_iter().filter(|&other| !(is_own && other == row));
            matches.clear();
            let holds =
                |other: &usize| self.holds(&shape, &others.rows[*other], others.cut.binary_search(other).is_ok());
            matches.extend(candidates.filter(holds).take(most));
            if wanted == Wanted::LargestFirst && matches.len() > 1 {
                let largest = largest_share(&shape, &matches, &others, &ground)?;
                matches.swap(0, largest);
            }
            visit(row, shape.dimension().map(|_| &matches[..]))?;
            run.progress(row as f64 / table.len() as f64);
        }
        warn_of_empty(&reader.missing, "layer", run);
        if !is_own {
            reader.report(run);
            warn_of_empty(&others.missing, "target", run);
        }
        Ok(())
    }
}

/// The place among `matches` of the first that shares most with `shape`: area, then length, then points.
fn largest_share(shape: &Prepared, matches: &[usize], others: &Indexed, ground: &Ground) -> Result<usize> {
    let mut best = (0, (0.0, 0.0, 0));
    for (place, other) in matches.iter().map(|&row| &others.rows[row]).enumerate() {
        let shared = if other.dimension() < shape.dimension() { other.clipped(shape) } else { shape.clipped(other) };
        let size = (ground.area_m2(&shared.polygons)?, ground.length_m(&shared.lines)?, shared.points.len());
        if size > best.1 {
            best = (place, size);
        }
    }
    Ok(best.0)
}

fn find_near(
    metres: f64,
    [table, target]: [&Table; 2],
    wanted: Wanted,
    is_own: bool,
    run: &mut Run,
    visit: Visit,
) -> Result<()> {
    let space = Space::new(None, &[table, target], run)?;
    let (mut rows, others) = (space.rows(table)?, space.figures(target, "target", run)?);
    let (index, mut matches) = (Neighbours::new(&others, 0..target.len()), Vec::new());
    for row in 0..table.len() {
        let figure = rows.figure(row)?;
        matches.clear();
        if let Some(figure) = figure {
            index.within(figure, metres, &mut |other| {
                matches.extend((!is_own || other != row).then_some(other));
                wanted != Wanted::Any || matches.is_empty()
            });
        }
        matches.sort_unstable();
        visit(row, figure.map(|_| &matches[..]))?;
        run.progress(row as f64 / table.len() as f64);
    }
    if !is_own {
        rows.report("layer", run);
    }
    Ok(())
}
