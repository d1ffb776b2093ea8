//! Aggregates and window functions.
//!
//! SQLite runs the simple aggregates itself. For the others it gathers the numbers of values that we keep, with its own
//! `group_concat`, and hands us the list. So they take FILTER, ORDER BY and OVER as its own do.

use super::runtime::Action;
use super::select::clause;
use super::{Compiler, Type, unsupported};
use crate::expr::aggregate::{self, Summary};
use crate::expr::library::SPATIAL_SUMMARIES;
use crate::expr::{Typed, our_name, unquote, wrong_count};
use alidade_message::{Result, bail};
use alidade_project::FieldType::{self, Float, Int64, Json};
use alidade_sqlite::identifier;
use sqlite3_parser::ast::{
    Distinctness, Expr as Tree, FrameBound, FrameClause, FrameExclude, FrameMode, FunctionCallOrder, FunctionTail,
    Over, Window,
};

/// The window functions that give a number of their own.
const RANKS: [(&str, FieldType); 6] = [
    ("row_number", Int64),
    ("rank", Int64),
    ("dense_rank", Int64),
    ("ntile", Int64),
    ("percent_rank", Float),
    ("cume_dist", Float),
];
/// Those that give their first argument, from another row.
const SHIFTS: [&str; 5] = ["lag", "lead", "first_value", "last_value", "nth_value"];

struct Call {
    name: String,
    args: Vec<String>,
    of: Type,
    /// What makes the result of the list of kept values.
    finish: Option<Action>,
}

impl Compiler<'_> {
    /// `None` for an ordinary function.
    pub fn summary(
        &mut self,
        written: &str,
        args: &[Tree],
        distinctness: Option<Distinctness>,
        order: Option<&FunctionCallOrder>,
        tail: Option<&FunctionTail>,
    ) -> Result<Option<Typed>> {
        let (name, is_distinct, referred) =
            (our_name(written), distinctness == Some(Distinctness::Distinct), self.referred.len());
        let call = match self.window_function(&name, args)? {
            None => self.aggregate(&name, args, is_distinct)?,
            call => call,
        };
        let Some(Call { name, args, of, finish }) = call else { return Ok(None) };
        let distinct = if is_distinct && finish.is_none() { "DISTINCT " } else { "" };
        let keys =
            order.map_or(&[][..], |FunctionCallOrder::SortList(terms)| terms).iter().map(|term| self.sort_key(term));
        let mut sql =
            format!("{name}({distinct}{}{})", args.join(", "), clause("ORDER BY", keys.collect::<Result<_>>()?));
        if let Some(filter) = tail.and_then(|tail| tail.filter_clause) {
            sql += &format!(" FILTER (WHERE {})", self.condition(filter)?);
        }
        match tail.and_then(|tail| tail.over_clause) {
            Some(Over::Name(name)) => sql += &format!(" OVER {}", identifier(&unquote(name.0))),
            Some(Over::Window(window)) => sql += &format!(" OVER {}", self.window(window)?),
            None => {}
        }
        let sql = finish.map_or(sql.clone(), |finish| self.action(finish, &[sql]));
        Ok(Some(self.computed(sql, of, self.referred[referred..].to_vec())))
    }

    fn window_function(&mut self, name: &str, args: &[Tree]) -> Result<Option<Call>> {
        let rank = RANKS.iter().find(|rank| rank.0 == name).map(|rank| Type::from(rank.1));
        if rank.is_none() && !SHIFTS.contains(&name) && name != "random" {
            return Ok(None);
        }
        let mut args = args.iter().map(|arg| self.bound(|binder| binder.bind_any(arg))).collect::<Result<Vec<_>>>()?;
        let of = match &mut args[..] {
            [value, _, otherwise] => {
                let kind = self.bound(|binder| binder.unify_outcomes(&mut [value, otherwise]))?;
                Type { kind, is_geometry: value.is_geometry || otherwise.is_geometry }
            }
            [value, ..] => rank.unwrap_or(Type::of(value)),
            [] => rank.unwrap_or(Int64.into()),
        };
        Ok(Some(Call { name: name.into(), args: args.iter().map(|arg| self.sql_of(arg)).collect(), of, finish: None }))
    }

    fn aggregate(&mut self, name: &str, args: &[Tree], is_distinct: bool) -> Result<Option<Call>> {
        let spatial = SPATIAL_SUMMARIES.iter().position(|(own, _)| *own == name);
        let (value, of, finish) = match (name, args, aggregate::find(name)) {
            ("min" | "max", [_, _, ..], _) => return Ok(None),
            ("count", [] | [_], _) => {
                let value = args.first().map(|arg| self.bound(|binder| binder.bind_any(arg))).transpose()?;
                self.statement.compares_geometry |=
                    is_distinct && value.as_ref().is_some_and(|value| value.is_geometry);
                let args = vec![value.map_or("*".into(), |value| self.sql_of(&value))];
                return Ok(Some(Call { name: name.into(), args, of: Int64.into(), finish: None }));
            }
            (_, _, Some(summary)) => {
                let aggregate = self.bound(|binder| binder.summarised(summary, args, is_distinct, None))?;
                let (value, of) = (aggregate.of.clone(), aggregate.kind.into());
                if matches!(summary, Summary::Sum | Summary::Total | Summary::Mean | Summary::Least | Summary::Greatest)
                {
                    return Ok(Some(Call { name: name.into(), args: vec![self.sql_of(&value)], of, finish: None }));
                }
                (value, of, Action::Summarise(aggregate))
            }
            ("json_group_array", [_], _) | ("json_group_object", [_, _], _) => {
                let piece = self.bound(|binder| {
                    let args = args.iter().map(|arg| binder.bind(arg)).collect::<Result<_, _>>()?;
                    binder.apply(&name.replace("_group", ""), args)
                })?;
                (piece, Json.into(), Action::JoinJson { is_list: args.len() == 1, is_distinct })
            }
            ("json_group_array" | "json_group_object", ..) => return Err(wrong_count(name, args.len())),
            (_, [arg], _) if spatial.is_some() => {
                let value = self.bound(|binder| binder.bind_any(arg))?;
                if !value.is_geometry {
                    bail!("invalid_query", "{name}() takes geometry.", name = name);
                }
                (value, Type::GEOMETRY, Action::JoinGeometry(spatial.unwrap_or_default()))
            }
            _ => return Ok(None),
        };
        let written = self.sql_of(&value);
        let args = vec![self.action(Action::Keep(Type::of(&value)), &[written])];
        Ok(Some(Call { name: "group_concat".into(), args, of, finish: Some(finish) }))
    }

    pub fn window(&mut self, window: &Window) -> Result<String> {
        let order = window.order_by.unwrap_or_default();
        let mut sql = window.base.as_ref().map(|base| identifier(&unquote(base.0))).unwrap_or_default();
        let keys = window.partition_by.unwrap_or_default().iter().map(|tree| self.key(tree));
        sql += &clause("PARTITION BY", keys.collect::<Result<_>>()?);
        sql += &clause("ORDER BY", order.iter().map(|term| self.sort_key(term)).collect::<Result<_>>()?);
        let Some(FrameClause { mode, start, end, exclude }) = &window.frame_clause else {
            return Ok(format!("({sql})"));
        };
        let bounds = [start, end.as_ref().unwrap_or(&FrameBound::CurrentRow)];
        let has_offset =
            bounds.iter().any(|bound| matches!(bound, FrameBound::Preceding(_) | FrameBound::Following(_)));
        if let Some(term) = order.first().filter(|_| has_offset && *mode == FrameMode::Range)
            && !self
                .bound(|binder| binder.bind(&term.expr))?
                .kind
                .is_some_and(|kind| kind.is_numeric() || kind == FieldType::Date)
        {
            return Err(unsupported(
                "RANGE over text or timestamps",
                "ORDER BY unixepoch(x), with the range in seconds",
            ));
        }
        let mode = match mode {
            FrameMode::Groups => "GROUPS",
            FrameMode::Range => "RANGE",
            FrameMode::Rows => "ROWS",
        };
        let exclude = match exclude {
            None | Some(FrameExclude::NoOthers) => "",
            Some(FrameExclude::CurrentRow) => " EXCLUDE CURRENT ROW",
            Some(FrameExclude::Group) => " EXCLUDE GROUP",
            Some(FrameExclude::Ties) => " EXCLUDE TIES",
        };
        Ok(format!("({sql} {mode} BETWEEN {} AND {}{exclude})", edge(bounds[0])?, edge(bounds[1])?))
    }
}

fn edge(bound: &FrameBound) -> Result<String> {
    // SQLite wants a constant that it can see.
    let offset = |tree: &Tree| {
        let number = tree.to_string().parse::<f64>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| unsupported("an expression as the bound of a window", "a number"))
    };
    Ok(match bound {
        FrameBound::CurrentRow => "CURRENT ROW".into(),
        FrameBound::UnboundedPreceding => "UNBOUNDED PRECEDING".into(),
        FrameBound::UnboundedFollowing => "UNBOUNDED FOLLOWING".into(),
        FrameBound::Preceding(tree) => format!("{} PRECEDING", offset(tree)?),
        FrameBound::Following(tree) => format!("{} FOLLOWING", offset(tree)?),
    })
}
