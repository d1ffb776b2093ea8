//! WITH, SELECT and what follows FROM.

use super::sources::{Relation, Scope};
use super::{Column, Compiler, Step, Type, is_named, unsupported};
use crate::expr::{Op, Typed, unquote};
use alidade_message::{Result, bail, count, error};
use alidade_project::{FieldRole, FieldType};
use alidade_sqlite::identifier;
use sqlite3_parser::ast::{
    As, CommonTableExpr, CompoundOperator, Distinctness, Expr as Tree, NullsOrder, OneSelect, ResultColumn, Select,
    SortOrder, SortedColumn,
};

const DEEPEST: usize = 100;
/// What a nested SELECT counts for, in levels of an expression.
const LEVELS: usize = 4;

#[derive(Clone, Copy)]
pub enum Place<'a, 't> {
    Top,
    Within,
    /// It is named by WITH, and so may read its own rows.
    Named(&'a CommonTableExpr<'t>),
}

/// A SELECT for SQLite, whose columns are `c0`, `c1` and so on.
pub struct Selected {
    pub sql: String,
    pub columns: Vec<Column>,
    /// The sources outside it that it reads, a row at a time.
    pub outer: Vec<usize>,
}

impl Compiler<'_> {
    pub fn select(&mut self, select: &Select, place: Place) -> Result<Selected> {
        if self.depth > DEEPEST {
            bail!("invalid_query", "The query is nested too deep.");
        }
        let (first_own, referred, named) = (self.next, self.referred.len(), self.named.len());
        self.depth += LEVELS;
        for table in select.with.iter().flat_map(|with| with.ctes) {
            let selected = self.select(table.select, Place::Named(table))?;
            let relation = self.stored(selected);
            self.named.push((unquote(table.tbl_name.0), relation));
        }
        let (mut sql, columns) = self.body(select, place)?;
        if let Some(limit) = select.limit {
            sql += &format!(" LIMIT {}", self.plain(&limit.expr)?);
            if let Some(offset) = &limit.offset {
                sql += &format!(" OFFSET {}", self.plain(offset)?);
            }
        }
        if let Some((_, own)) = self.named[named..].last().filter(|(_, own)| own.is_recursive) {
            let names: Vec<_> = (0..columns.len()).map(|at| format!("c{at}")).collect();
            sql = format!("WITH RECURSIVE {0}({1}) AS ({sql}) SELECT * FROM {0}", own.sql, names.join(", "));
        }
        self.named.truncate(named);
        self.depth -= LEVELS;
        let outer = self.referred[referred..].iter().copied().filter(|&source| source < first_own).collect();
        Ok(Selected { sql, columns, outer })
    }

    /// A table of its own can be indexed, and is computed once.
    pub fn stored(&mut self, Selected { sql, columns, outer }: Selected) -> Relation {
        if !outer.is_empty() {
            return Relation { sql: format!("({sql})"), columns, outer, ..Relation::default() };
        }
        let table = format!("t{}", self.number());
        self.statement.steps.push(Step::Execute(format!("CREATE TABLE {table} AS {sql}")));
        Relation { sql: table, columns, is_stored: true, ..Relation::default() }
    }

    fn body(&mut self, select: &Select, place: Place) -> Result<(String, Vec<Column>)> {
        let (others, order) =
            (select.body.compounds.as_deref().unwrap_or_default(), select.order_by.unwrap_or_default());
        let keeps_geometry = self.statement.makes_layer || !matches!(place, Place::Top);
        let (mut sql, mut columns) =
            self.one(&select.body.select, if others.is_empty() { order } else { &[] }, keeps_geometry)?;
        if let Place::Named(table) = place {
            if let Some(names) = table.columns {
                check_width(names.len(), columns.len())?;
                columns.iter_mut().zip(names).for_each(|(column, name)| column.name = unquote(name.col_name.0));
            }
            if !others.is_empty() {
                let (sql, columns) = (format!("r{}", self.number()), columns.clone());
                self.named.push((
                    unquote(table.tbl_name.0),
                    Relation { sql, columns, is_recursive: true, ..Relation::default() },
                ));
            }
        }
        for other in others {
            let (more, alike) = self.one(&other.select, &[], keeps_geometry)?;
            merge(&mut columns, &alike)?;
            self.statement.compares_geometry |= other.operator != CompoundOperator::UnionAll && has_geometry(&columns);
            sql += &format!(" {} {more}", other.operator);
        }
        if !others.is_empty() && !order.is_empty() {
            let key = |term: &SortedColumn| {
                let at = position(&term.expr, &columns)?;
                let at = at
                    .ok_or_else(|| unsupported("an expression in ORDER BY after UNION", "a column's name or number"))?;
                Ok(format!("{}{}", at + 1, direction(term)))
            };
            sql += &clause("ORDER BY", order.iter().map(key).collect::<Result<_>>()?);
        }
        Ok((sql, columns))
    }

    fn one(
        &mut self,
        select: &OneSelect,
        order: &[SortedColumn],
        keeps_geometry: bool,
    ) -> Result<(String, Vec<Column>)> {
        let (distinctness, results, from, filter, groups, having, windows) = match select {
            OneSelect::Values(rows) => return self.values(&rows.iter().map(|row| &row[..]).collect::<Vec<_>>()),
            OneSelect::Select { distinctness, columns, from, where_clause, group_by, having, window_clause } => {
                (distinctness, columns, from, where_clause, group_by, having, window_clause)
            }
        };
        let (first_own, referred) = (self.next, self.referred.len());
        self.scopes.push(Scope::default());
        from.iter().try_for_each(|from| self.from(from))?;
        let (columns, outputs) = self.results(results, keeps_geometry)?;
        let is_distinct = *distinctness == Some(Distinctness::Distinct);
        self.statement.compares_geometry |= is_distinct && has_geometry(&columns);
        self.scope().aliases = columns.iter().map(|column| column.name.clone()).zip(outputs.iter().cloned()).collect();

        let mut conditions = filter.map(|tree| self.indexed_condition(tree)).transpose()?.unwrap_or_default();
        let mut rest = String::new();
        let keys = groups.unwrap_or_default().iter().map(|tree| match tree {
            Tree::Literal(_) => Ok(position(tree, &columns)?.map_or("NULL".into(), |at| {
                self.statement.compares_geometry |= columns[at].of.is_geometry;
                (at + 1).to_string()
            })),
            _ => self.key(tree),
        });
        rest += &clause("GROUP BY", keys.collect::<Result<_>>()?);
        if let Some(tree) = having {
            rest += &format!(" HAVING {}", self.condition(tree)?);
        }
        let windows = windows
            .unwrap_or_default()
            .iter()
            .map(|named| Ok(format!("{} AS {}", identifier(&unquote(named.name.0)), self.window(&named.window)?)));
        rest += &clause("WINDOW", windows.collect::<Result<_>>()?);
        let keys = order.iter().map(|term| match position(&term.expr, &columns)? {
            Some(at) if !columns[at].of.is_geometry => Ok(format!("{}{}", at + 1, direction(term))),
            _ => self.sort_key(term),
        });
        rest += &clause("ORDER BY", keys.collect::<Result<_>>()?);

        let outputs = outputs.iter().enumerate().map(|(at, output)| format!("{} AS c{at}", self.sql_of(output)));
        let outputs = outputs.collect::<Vec<_>>().join(", ");
        let is_repeated = self.referred[referred..].iter().any(|&source| source < first_own);
        let scope = self.scopes.pop().expect("it was pushed above");
        conditions.splice(0..0, self.count_rows(&scope, is_repeated));
        let filter = if conditions.is_empty() { String::new() } else { format!(" WHERE {}", conditions.join(" AND ")) };
        let distinct = if is_distinct { " DISTINCT" } else { "" };
        Ok((format!("SELECT{distinct} {outputs}{}{filter}{rest}", scope.sql()), columns))
    }

    fn results(&mut self, results: &[ResultColumn], keeps_geometry: bool) -> Result<(Vec<Column>, Vec<Typed>)> {
        let mut named = Vec::new();
        for result in results {
            match result {
                ResultColumn::Star => named.extend(self.all_columns(None, keeps_geometry)?),
                ResultColumn::TableStar(table) => named.extend(self.all_columns(Some(table.0), keeps_geometry)?),
                ResultColumn::Expr(tree, alias) => {
                    let output = self.bound(|binder| binder.bind_any(tree))?;
                    let own_name = if let Op::Given(at) = output.node.op { self.leaves[at].name.clone() } else { None };
                    let alias = alias.as_ref().map(|(As::As(name) | As::Elided(name))| unquote(name.0));
                    named.push((alias.or(own_name).unwrap_or_else(|| heading(tree)), output));
                }
            }
        }
        if named.is_empty() {
            bail!(
                "invalid_query",
                "There are no fields for * to give. Name what to select, such as rowid or geometry."
            );
        }
        let column = |(name, output): (String, Typed)| {
            let role = match output.node.op {
                Op::Given(at) if self.leaves[at].name.as_ref() == Some(&name) => self.leaves[at].role,
                _ => FieldRole::Attribute,
            };
            let is_computed = !matches!(output.node.op, Op::Given(at) if self.leaves[at].name.is_some());
            (Column { name, of: Type::of(&output), role, is_computed }, output)
        };
        Ok(named.into_iter().map(column).unzip())
    }

    fn values(&mut self, rows: &[&[Tree]]) -> Result<(String, Vec<Column>)> {
        let (mut columns, mut written) = (Vec::new(), Vec::new());
        for row in rows {
            let cells =
                row.iter().map(|tree| self.bound(|binder| binder.bind_any(tree))).collect::<Result<Vec<_>>>()?;
            let column =
                |(at, cell)| Column { name: format!("column{}", at + 1), of: Type::of(cell), ..Column::default() };
            let own: Vec<_> = cells.iter().enumerate().map(column).collect();
            if columns.is_empty() {
                columns = own
            } else {
                merge(&mut columns, &own)?
            }
            written.push(format!("({})", cells.iter().map(|cell| self.sql_of(cell)).collect::<Vec<_>>().join(", ")));
        }
        let names: Vec<_> =
            columns.iter().enumerate().map(|(at, column)| format!("{} AS c{at}", column.name)).collect();
        Ok((format!("SELECT {} FROM (VALUES {})", names.join(", "), written.join(", ")), columns))
    }

    /// A term of GROUP BY or PARTITION BY.
    pub fn key(&mut self, tree: &Tree) -> Result<String> {
        let key = self.bound(|binder| binder.bind_any(tree))?;
        self.statement.compares_geometry |= key.is_geometry;
        Ok(self.varying(&key))
    }

    pub fn sort_key(&mut self, term: &SortedColumn) -> Result<String> {
        let (tree, ignores_case) = match &term.expr {
            Tree::Collate(inner, collation) => (*inner, collation.eq_ignore_ascii_case("nocase")),
            tree => (tree, false),
        };
        let key = self.bound(|binder| {
            let key = binder.bind(tree)?;
            if ignores_case && key.kind == Some(FieldType::Text) { binder.apply("lower", vec![key]) } else { Ok(key) }
        })?;
        Ok(self.varying(&key) + direction(term))
    }

    /// SQLite would take a whole number for the place of a column.
    fn varying(&mut self, key: &Typed) -> String {
        if key.as_constant().is_some() { "NULL".into() } else { self.sql_of(key) }
    }
}

pub fn clause(keyword: &str, terms: Vec<String>) -> String {
    if terms.is_empty() { String::new() } else { format!(" {keyword} {}", terms.join(", ")) }
}

/// Nulls come last in both directions, as in `query_layer`.
fn direction(term: &SortedColumn) -> &'static str {
    match (term.order == Some(SortOrder::Desc), term.nulls == Some(NullsOrder::First)) {
        (false, false) => " NULLS LAST",
        (false, true) => " NULLS FIRST",
        (true, false) => " DESC NULLS LAST",
        (true, true) => " DESC NULLS FIRST",
    }
}

/// Which column of the result a term means, if it is a number or a heading.
fn position(tree: &Tree, columns: &[Column]) -> Result<Option<usize>> {
    match tree {
        Tree::Id(name) => Ok(columns.iter().position(|column| is_named(&column.name, &unquote(name.0)))),
        Tree::Literal(_) => match tree.to_string().parse::<usize>() {
            Ok(nth) if (1..=columns.len()).contains(&nth) => Ok(Some(nth - 1)),
            _ => Err(error!(
                "invalid_query",
                "{term} is the same for every row. Name a field or a column.",
                term = tree.to_string()
            )),
        },
        _ => Ok(None),
    }
}

pub fn heading(tree: &Tree) -> String {
    tree.to_string().replace(" (", "(").replace(" . ", ".")
}

fn has_geometry(columns: &[Column]) -> bool {
    columns.iter().any(|column| column.of.is_geometry)
}

fn check_width(wanted: usize, given: usize) -> Result<()> {
    if wanted != given {
        let [wanted, given] = [wanted, given].map(|number| count(number, "column", "columns"));
        bail!("invalid_query", "A SELECT gives {given} where {wanted} are needed.", given = given, wanted = wanted);
    }
    Ok(())
}

/// Widens each column to hold the rows of another SELECT too.
fn merge(columns: &mut [Column], others: &[Column]) -> Result<()> {
    check_width(columns.len(), others.len())?;
    for (column, other) in columns.iter_mut().zip(others) {
        let all = |test: fn(FieldType) -> bool| [column.of, other.of].iter().all(|of| of.kind.is_some_and(test));
        column.of = match (column.of, other.of) {
            (own, other) if own == other || other == Type::default() => own,
            (own, other) if own == Type::default() => other,
            _ if all(|kind| matches!(kind, FieldType::Text | FieldType::Json)) => FieldType::Text.into(),
            _ if all(|kind| matches!(kind, FieldType::Boolean | FieldType::Int32 | FieldType::Int64)) => {
                FieldType::Int64.into()
            }
            _ if all(|kind| kind.is_numeric() || kind == FieldType::Boolean) => FieldType::Float.into(),
            (own, other) => {
                let [first, second] = [own, other].map(|of| of.kind.map_or("geometry", FieldType::name));
                bail!(
                    "invalid_query",
                    "The column {name} mixes {first} and {second}. Give it one type, with CAST.",
                    name = &column.name,
                    first = first,
                    second = second
                );
            }
        };
    }
    Ok(())
}
