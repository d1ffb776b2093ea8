//! Expressions: binding them among a query's sources, and writing them out for SQLite.

use super::runtime::Action;
use super::select::{Place, Selected, heading};
use super::{Compiler, Type, unsupported};
use crate::expr::functions::Gives;
use crate::expr::{Binder, Fault, Node, Op, Outside, Typed, unquote};
use alidade_message::{Result, bail};
use alidade_project::{FieldRole, FieldType, Value};
use alidade_sqlite::{FUNCTION, literal};
use sqlite3_parser::ast::{Expr as Tree, Select};

/// A part of an expression that SQLite computes: a column, an aggregate or a subquery.
#[derive(Default, PartialEq)]
pub struct Leaf {
    pub sql: String,
    /// For a column of a stored table: as an index on that table spells it.
    pub bare: Option<String>,
    /// For a column.
    pub name: Option<String>,
    pub of: Type,
    pub role: FieldRole,
    pub sources: Vec<usize>,
}

impl Outside for Compiler<'_> {
    fn bind(&mut self, tree: &Tree, depth: usize) -> Option<Result<(Typed, String), Fault>> {
        let before = std::mem::replace(&mut self.depth, depth);
        let bound = self.part(tree);
        self.depth = before;
        let words = || if matches!(tree, Tree::Subquery(_)) { "(SELECT ...)".into() } else { heading(tree) };
        Some(bound.transpose()?.map(|typed| (typed, words())).map_err(Fault::from))
    }
}

impl Compiler<'_> {
    /// `None` for what the binder knows itself.
    fn part(&mut self, tree: &Tree) -> Result<Option<Typed>> {
        match tree {
            Tree::Id(name) => self.name(None, name.0),
            Tree::Qualified(table, name) => self.name(Some(table.0), name.0),
            Tree::FunctionCall { name, distinctness, args, order_by, filter_over } => {
                self.summary(name.0, args.unwrap_or_default(), *distinctness, order_by.as_ref(), filter_over.as_ref())
            }
            Tree::FunctionCallStar { name, filter_over } => self.summary(name.0, &[], None, None, filter_over.as_ref()),
            Tree::Exists(select) => {
                let Selected { sql, outer, .. } = self.select(select, Place::Within)?;
                Ok(Some(self.computed(format!("EXISTS ({sql})"), FieldType::Boolean.into(), outer)))
            }
            Tree::Subquery(select) => self.subquery(select).map(Some),
            Tree::InSelect { lhs, not, rhs } => self.among(lhs, *not, rhs).map(Some),
            Tree::InTable { rhs, .. } => {
                Err(unsupported("IN before a name", &format!("IN (SELECT x FROM {})", unquote(rhs.name.0))))
            }
            Tree::Collate(..) => Err(unsupported("COLLATE there", "lower(x)")),
            _ => Ok(None),
        }
    }

    fn subquery(&mut self, select: &Select) -> Result<Typed> {
        let Selected { sql, columns, outer } = self.select(select, Place::Within)?;
        let [column] = &columns[..] else { bail!("invalid_query", "A subquery in an expression gives one column.") };
        Ok(self.computed(format!("({sql})"), column.of, outer))
    }

    fn among(&mut self, subject: &Tree, not: bool, select: &Select) -> Result<Typed> {
        let (mut subject, mut list) = (self.bound(|binder| binder.bind(subject))?, self.subquery(select)?);
        self.bound(|binder| binder.unify(&mut [&mut subject, &mut list]))?;
        let kinds = [subject.kind, list.kind];
        if list.is_geometry || (kinds.contains(&Some(FieldType::Date)) && kinds.contains(&Some(FieldType::Timestamp))) {
            bail!("invalid_query", "The two sides of IN are of different types. Give them one, with CAST.");
        }
        let sql = format!("({}{} IN {})", self.sql_of(&subject), if not { " NOT" } else { "" }, self.sql_of(&list));
        let sources = [self.sources_of(&subject.node), self.sources_of(&list.node)].concat();
        Ok(self.computed(sql, FieldType::Boolean.into(), sources))
    }

    pub fn bound<T>(&mut self, bind: impl FnOnce(&mut Binder) -> Result<T, Fault>) -> Result<T> {
        let layer = self.no_layer.clone();
        let mut binder = Binder::new(&layer);
        binder.depth = self.depth;
        binder.outside = Some(self);
        Ok(bind(&mut binder)?)
    }

    pub fn plain(&mut self, tree: &Tree) -> Result<String> {
        self.bound(|binder| binder.bind(tree)).map(|typed| self.sql_of(&typed))
    }

    pub fn condition(&mut self, tree: &Tree) -> Result<String> {
        self.bound(|binder| binder.condition(tree)).map(|typed| self.sql_of(&typed))
    }

    pub fn computed(&mut self, sql: String, of: Type, sources: Vec<usize>) -> Typed {
        self.leaf(Leaf { sql, of, sources, ..Leaf::default() })
    }

    pub fn leaf(&mut self, leaf: Leaf) -> Typed {
        let of = leaf.of;
        let mut typed = Typed::new(Op::Given(place_in(&mut self.leaves, leaf)), Vec::new(), of.kind);
        typed.is_geometry = of.is_geometry;
        typed
    }

    pub fn leaves_of(&self, node: &Node) -> Vec<&Leaf> {
        match node.op {
            Op::Given(at) => vec![&self.leaves[at]],
            _ => node.args.iter().flat_map(|arg| self.leaves_of(arg)).collect(),
        }
    }

    pub fn sources_of(&self, node: &Node) -> Vec<usize> {
        self.leaves_of(node).iter().flat_map(|leaf| leaf.sources.clone()).collect()
    }

    /// A call of our function.
    pub fn action(&mut self, action: Action, args: &[String]) -> String {
        let args: String = args.iter().map(|arg| format!(", {arg}")).collect();
        format!("{FUNCTION}({}{args})", place_in(&mut self.statement.actions, action))
    }

    pub fn sql_of(&mut self, typed: &Typed) -> String {
        self.write(&typed.node, typed.kind == Some(FieldType::Timestamp), false)
    }

    /// Logic and comparisons are left to SQLite, which needs to see them to use an index. `is_bare` is for an index.
    pub fn write(&mut self, node: &Node, is_timestamp: bool, is_bare: bool) -> String {
        let compares_timestamps = match &node.op {
            Op::Compare(_) | Op::Is | Op::Between | Op::In(_) => node.args.iter().any(|arg| self.may_be_timestamp(arg)),
            _ => false,
        };
        let mut args = || node.args.iter().map(|arg| self.write(arg, false, is_bare)).collect::<Vec<_>>();
        match &node.op {
            _ if compares_timestamps => {}
            Op::Given(at) => {
                let leaf = &self.leaves[*at];
                return leaf.bare.as_ref().filter(|_| is_bare).unwrap_or(&leaf.sql).clone();
            }
            Op::Constant(cell) => match cell.value() {
                Value::Null => return "NULL".into(),
                Value::Boolean(flag) => return u8::from(flag).to_string(),
                Value::Int(number) => return format!("({number})"),
                Value::Text(text) if !text.contains('\0') => return literal(text),
                _ => {}
            },
            Op::Not => return format!("(NOT {})", args()[0]),
            Op::DecidedBy(is_or) => return balanced(&args(), if *is_or { "OR" } else { "AND" }),
            Op::Is => return format!("({})", args().join(" IS ")),
            Op::Compare(answers) => {
                let index = usize::from(answers[0]) + 2 * usize::from(answers[1]) + 4 * usize::from(answers[2]);
                return format!("({})", args().join(["", " < ", " = ", " <= ", " > ", " <> ", " >= "][index]));
            }
            Op::Between => {
                let args = args();
                return format!("({} BETWEEN {} AND {})", args[0], args[1], args[2]);
            }
            Op::In(constants) => {
                let mut args = args();
                let constants = constants.iter().map(|cell| Node { op: Op::Constant(cell.clone()), args: Vec::new() });
                args.extend(constants.map(|constant| self.write(&constant, false, false)));
                return format!("({} IN ({}))", args[0], args[1..].join(", "));
            }
            _ => {}
        }
        let mut given = Vec::new();
        let node = renumbered(node, &mut given);
        let types = given.iter().map(|&at| self.leaves[at].of).collect();
        let args: Vec<_> =
            given.iter().map(|&at| self.write(&Node { op: Op::Given(at), args: Vec::new() }, false, is_bare)).collect();
        self.action(Action::Evaluate { node, given: types, is_timestamp }, &args)
    }

    /// Those have an order that SQLite cannot be taught: a day equals each of its moments.
    pub fn may_be_timestamp(&self, node: &Node) -> bool {
        let kind = match &node.op {
            Op::Given(at) => self.leaves[*at].of.kind,
            Op::Constant(cell) => return matches!(cell.value(), Value::Timestamp(_)),
            Op::Extra(extra, _) => extra.gives,
            Op::Call(function) => match function.gives {
                Gives::Fixed(kind) => Some(kind),
                Gives::Number => None,
                Gives::Argument => return node.args.iter().any(|arg| self.may_be_timestamp(arg)),
            },
            Op::Case { .. } | Op::Coalesce => return node.args.iter().any(|arg| self.may_be_timestamp(arg)),
            _ => None,
        };
        kind == Some(FieldType::Timestamp)
    }
}

pub fn place_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

/// With its leaves numbered from 0, as the arguments of one call. `given` gets their numbers in the query.
fn renumbered(node: &Node, given: &mut Vec<usize>) -> Node {
    let op = if let Op::Given(at) = node.op { Op::Given(place_in(given, at)) } else { node.op.clone() };
    Node { op, args: node.args.iter().map(|arg| renumbered(arg, given)).collect() }
}

/// SQLite counts a long run as a depth.
fn balanced(terms: &[String], operator: &str) -> String {
    match terms.split_at(terms.len() / 2) {
        ([], [only]) => only.clone(),
        (left, right) => format!("({} {operator} {})", balanced(left, operator), balanced(right, operator)),
    }
}
