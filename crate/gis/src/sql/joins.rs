//! Keeps a join from costing the product of its rows: by an index where a condition allows one, and else by a limit.

use super::runtime::Action;
use super::sources::Scope;
use super::terms::place_in;
use super::{Compiler, Step, unsupported};
use crate::expr::{Node, Op, Typed, library, unquote};
use alidade_message::{Result, error};
use alidade_project::{FieldType, Value};
use sqlite3_parser::ast::{Expr as Tree, JoinConstraint, JoinOperator, JoinType, JoinedSelectTable};

const EQUALS: Op = Op::Compare([false, true, false]);
/// What a row of a recursive query counts for, in pairs. It is also stored.
const RECURSION: u64 = 10;
/// The tests that hold only where two geometries meet.
const MEETING: &str =
    "ST_Intersects ST_Contains ST_Within ST_Covers ST_CoveredBy ST_Touches ST_Crosses ST_Overlaps ST_Equals";

impl Compiler<'_> {
    /// Joins the source that was added last.
    pub fn join(&mut self, joined: &JoinedSelectTable) -> Result<()> {
        let kind = if let JoinOperator::TypedJoin(Some(kind)) = joined.operator { kind } else { JoinType::INNER };
        let (is_left, is_right) = (kind.contains(JoinType::LEFT), kind.contains(JoinType::RIGHT));
        let last = self.scope().sources.len() - 1;
        self.scope().sources[last].join =
            ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"][usize::from(is_left) + 2 * usize::from(is_right)];
        let mut conditions = Vec::new();
        if is_left || is_right {
            // WHERE sees only the pairs that an outer join has kept.
            let firsts: Vec<_> = self.scope().sources.iter().map(|source| source.column_sql(0)).collect();
            conditions.push(self.action(Action::Count(1), &firsts));
        }
        match &joined.constraint {
            _ if kind.contains(JoinType::NATURAL) => return Err(unsupported("NATURAL JOIN", "JOIN ... ON")),
            Some(JoinConstraint::Using(_)) if is_right => {
                return Err(unsupported("USING in a RIGHT or FULL JOIN", "ON"));
            }
            Some(JoinConstraint::Using(names)) => {
                for name in names.iter() {
                    let equal = self.shared_column(name.0, last)?;
                    conditions.extend(self.indexed(&equal));
                }
            }
            Some(JoinConstraint::On(tree)) => conditions.extend(self.indexed_condition(tree)?),
            None => {}
        }
        self.scope().sources[last].conditions = conditions;
        Ok(())
    }

    fn shared_column(&mut self, word: &str, last: usize) -> Result<Node> {
        let missing = || error!("unknown_field", "USING needs the column {name} on both sides.", name = word);
        let at = self.scope().sources[last].find(&unquote(word)).ok_or_else(missing)?;
        self.scope().sources[last].merged.push(at);
        let (mut left, mut right) =
            (self.name(None, word)?.ok_or_else(missing)?, self.column([self.scopes.len() - 1, last, at]));
        if left.is_geometry || right.is_geometry {
            return Err(unsupported("geometry in USING", "ON ST_Equals(a.geometry, b.geometry)"));
        }
        self.bound(|binder| binder.unify(&mut [&mut left, &mut right]))?;
        Ok(Node { op: EQUALS, args: vec![left.node, right.node] })
    }

    /// Conditions that count the rows which a SELECT goes through: at each join, and from the first source on if it is
    /// recursive or is run for each row of another. SQLite tests them first if they come first in WHERE.
    pub fn count_rows(&mut self, scope: &Scope, is_repeated: bool) -> Vec<String> {
        let is_recursive = scope.sources.iter().any(|source| source.relation.is_recursive);
        let firsts: Vec<_> = scope.sources.iter().map(|source| source.column_sql(0)).collect();
        let count = |sources: usize| {
            let pairs = if is_recursive && sources == firsts.len() { RECURSION } else { 1 };
            self.action(Action::Count(pairs), &firsts[..sources])
        };
        (if is_recursive || is_repeated { 1 } else { 2 }..=firsts.len()).map(count).collect()
    }

    /// The condition, after others that follow from it and let SQLite use an index.
    pub fn indexed_condition(&mut self, tree: &Tree) -> Result<Vec<String>> {
        self.bound(|binder| binder.condition(tree)).map(|condition| self.indexed(&condition.node))
    }

    fn indexed(&mut self, condition: &Node) -> Vec<String> {
        let mut conditions = Vec::new();
        self.index_for(condition, &mut conditions);
        conditions.push(self.write(condition, false, false));
        conditions
    }

    fn index_for(&mut self, node: &Node, implied: &mut Vec<String>) {
        match (&node.op, &node.args[..]) {
            (Op::DecidedBy(false), terms) => terms.iter().for_each(|term| self.index_for(term, implied)),
            // Each side of OR may use an index on keys, but nothing follows from it.
            (Op::DecidedBy(true), terms) => {
                terms.iter().filter(|term| term.op == EQUALS).for_each(|term| self.index_for(term, &mut Vec::new()))
            }
            (Op::Extra(test, _), [a, b]) if MEETING.split(' ').any(|name| name == test.name) => {
                implied.extend(self.near([a, b], None, None))
            }
            (Op::Extra(test, _), [a, b, reach, plane @ ..]) if test.name == "ST_DWithin" => {
                implied.extend(self.near([a, b], Some(reach), plane.first()))
            }
            (Op::Compare([true, _, false]), [distance, reach]) | (Op::Compare([false, _, true]), [reach, distance])
                if matches!(distance.op, Op::Extra(extra, _) if extra.name == "ST_Distance") =>
            {
                implied.extend(self.near([&distance.args[0], &distance.args[1]], Some(reach), distance.args.get(2)));
            }
            (Op::Compare([true, false, true]), _) => {}
            (op, [a, b]) if *op == EQUALS && (self.may_be_timestamp(a) || self.may_be_timestamp(b)) => {
                implied.extend(self.same_time([a, b]))
            }
            (Op::Compare(_) | Op::Is, [a, b]) => self.index_keys([a, b]),
            (Op::Between, [subject, start, _]) => self.index_keys([subject, start]),
            _ => {}
        }
    }

    /// Of two sides, the one to look up and then the other, with the place of its source in this SELECT. That side reads
    /// one stored table, and the other reads only sources that come before it.
    fn sides<'n>(&self, [a, b]: [&'n Node; 2]) -> Option<([&'n Node; 2], usize)> {
        let sources = &self.scopes.last()?.sources;
        [[a, b], [b, a]].into_iter().find_map(|[sought, other]| {
            let (own, before) = (self.sources_of(sought), self.sources_of(other));
            let place = sources.iter().position(|source| Some(&source.number) == own.first())?;
            let is_alone = own.iter().all(|&source| source == own[0])
                && self.leaves_of(sought).iter().all(|leaf| leaf.bare.is_some());
            (is_alone && before.iter().max().is_some_and(|&latest| latest < own[0])).then_some(([sought, other], place))
        })
    }

    fn index_keys(&mut self, sides: [&Node; 2]) {
        if let Some(([sought, _], place)) = self.sides(sides) {
            let target = format!(
                " ON {}({})",
                self.scope().sources[place].relation.sql.clone(),
                self.write(sought, false, true)
            );
            let steps = &mut self.statement.steps;
            if !steps.iter().any(
                |step| matches!(step, Step::Execute(sql) if sql.starts_with("CREATE INDEX") && sql.ends_with(&target)),
            ) {
                steps.push(Step::Execute(format!("CREATE INDEX i{}{target}", steps.len())));
            }
        }
    }

    /// Two timestamps that are equal are the same instant or show the same clock. With a date, they share the day.
    fn same_time(&mut self, sides: [&Node; 2]) -> Option<String> {
        self.sides(sides).filter(|_| sides.iter().all(|side| matches!(side.op, Op::Given(_))))?;
        let names: &[&str] =
            if sides.iter().all(|side| self.may_be_timestamp(side)) { &["unixepoch", "strftime"] } else { &["date"] };
        let mut tests = Vec::new();
        for name in names {
            let [a, b] = sides.map(|side| {
                let format = (*name == "strftime").then(|| Typed::constant(Value::Text("%Y%j%H%M%S")));
                let args =
                    format.into_iter().chain([Typed::new(side.op.clone(), Vec::new(), Some(FieldType::Timestamp))]);
                self.bound(|binder| binder.apply(name, args.collect())).ok().map(|key| key.node)
            });
            let (a, b) = a.zip(b)?;
            self.index_keys([&a, &b]);
            tests.push(self.write(&Node { op: EQUALS, args: vec![a, b] }, false, false));
        }
        Some(format!("({})", tests.join(" OR ")))
    }

    /// Narrows a source to the rows whose boxes come within `reach` of the other side's.
    fn near(&mut self, sides: [&Node; 2], reach: Option<&Node>, plane: Option<&Node>) -> Option<String> {
        let transform = library::find("ST_Transform")?;
        let [a, b] = sides.map(|side| match plane {
            Some(plane) => Node { op: Op::Extra(transform, None), args: vec![side.clone(), plane.clone()] },
            None => side.clone(),
        });
        let ([sought, other], place) = self.sides([&a, &b]).filter(|([sought, _], _)| is_null_for_null(sought))?;
        let (number, table) = (self.scope().sources[place].number, self.scope().sources[place].relation.sql.clone());
        if reach.is_some_and(|reach| self.sources_of(reach).iter().any(|&source| source >= number)) {
            return None;
        }
        let step = Step::Index(format!("SELECT rowid, {} FROM {table}", self.write(sought, false, true)));
        let index = place_in(&mut self.statement.steps, step);
        let args: Vec<_> = [other].into_iter().chain(reach).map(|node| self.write(node, false, false)).collect();
        let rows = self.action(Action::Near { index, is_planar: plane.is_some() }, &args);
        // CROSS keeps SQLite from going through this source first.
        let join = &mut self.scope().sources[place].join;
        *join = if *join == "JOIN" { "CROSS JOIN" } else { join };
        Some(format!("s{number}.rowid IN (SELECT value FROM json_each({rows}))"))
    }
}

/// Whether it is null for the row of nulls that an outer join adds, which no index holds.
fn is_null_for_null(node: &Node) -> bool {
    match node.op {
        Op::Given(_) => true,
        Op::Extra(..) | Op::Call(_) => node.args.iter().any(is_null_for_null),
        _ => false,
    }
}
