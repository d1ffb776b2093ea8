//! FROM, and what a name stands for.

use super::select::Place;
use super::terms::Leaf;
use super::{Column, Compiler, Input, Type, is_named, unsupported};
use crate::expr::{Typed, names_geometry, nearest_name, quoted, unquote};
use alidade_message::{Error, Result, bail, error, list, msg};
use alidade_project::FieldType;
use sqlite3_parser::ast::{As, Expr as Tree, FromClause, SelectTable};

/// Rows that can be selected from.
#[derive(Clone, Default)]
pub struct Relation {
    /// A table's name, or a subquery.
    pub sql: String,
    pub columns: Vec<Column>,
    /// Which input it is. Then its first column is the features' ids, which `*` leaves out.
    pub input: Option<usize>,
    pub is_stored: bool,
    pub is_recursive: bool,
    /// It is a call of `json_each`.
    pub is_json: bool,
    pub outer: Vec<usize>,
}

/// One use of a relation in a FROM. SQLite knows it as `s` and its number.
pub struct Source {
    pub number: usize,
    pub name: String,
    pub relation: Relation,
    /// The columns that USING has merged with an earlier source's.
    pub merged: Vec<usize>,
    pub join: &'static str,
    pub conditions: Vec<String>,
}

#[derive(Default)]
pub struct Scope {
    pub sources: Vec<Source>,
    /// The result's columns. A field of the same name comes first.
    pub aliases: Vec<(String, Typed)>,
}

impl Scope {
    pub fn sql(&self) -> String {
        let source = |source: &Source| {
            let on = if source.conditions.is_empty() { "" } else { " ON " };
            format!(
                " {} {} s{}{on}{}",
                source.join,
                source.relation.sql,
                source.number,
                source.conditions.join(" AND ")
            )
        };
        self.sources.iter().map(source).collect()
    }
}

impl Source {
    pub fn column_sql(&self, at: usize) -> String {
        let own = format!("s{}", self.number);
        match at {
            _ if !self.relation.is_json => format!("{own}.c{at}"),
            0 => format!("{own}.key"),
            1 => format!("iif({own}.type IN ('true', 'false'), {own}.type, CAST({own}.value AS TEXT))"),
            _ => format!("{own}.type"),
        }
    }

    /// The places of the columns that `*` gives.
    fn shown(&self) -> std::ops::Range<usize> {
        usize::from(self.relation.input.is_some())..self.relation.columns.len()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let columns = &self.relation.columns;
        let exact = self.shown().find(|&at| columns[at].name == name);
        let geometry = || self.shown().find(|&at| columns[at].of.is_geometry && names_geometry(&columns[at].name));
        exact
            .or_else(|| self.shown().find(|&at| is_named(&columns[at].name, name)))
            .or_else(|| geometry().filter(|_| names_geometry(name)))
            .or_else(|| self.relation.input.and(Some(0)).filter(|_| is_named("rowid", name) || is_named("fid", name)))
    }
}

impl Compiler<'_> {
    pub fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("a SELECT is being compiled")
    }

    pub fn number(&mut self) -> usize {
        self.next += 1;
        self.next - 1
    }

    pub fn from(&mut self, from: &FromClause) -> Result<()> {
        from.select.iter().try_for_each(|first| self.add_source(first))?;
        for joined in from.joins.iter().flatten() {
            self.add_source(&joined.table)?;
            self.join(joined)?;
        }
        Ok(())
    }

    fn add_source(&mut self, table: &SelectTable) -> Result<()> {
        let (relation, name, alias) = match table {
            SelectTable::Table(name, alias, _) => (self.relation(&unquote(name.name.0))?, name.name.0, alias),
            SelectTable::Select(select, alias) => {
                // It cannot see the sources beside it.
                let beside = self.scopes.pop();
                let selected = self.select(select, Place::Within)?;
                self.scopes.extend(beside);
                (self.stored(selected), "", alias)
            }
            SelectTable::TableCall(name, Some(args @ ([_] | [_, _])), alias) if is_named(name.name.0, "json_each") => {
                (self.items_of(args)?, name.name.0, alias)
            }
            SelectTable::TableCall(..) => {
                return Err(unsupported("that function in FROM", "a layer's name, or json_each(list)"));
            }
            SelectTable::Sub(..) => return Err(unsupported("brackets round a join", "one JOIN after another")),
        };
        self.referred.extend(&relation.outer);
        let name = unquote(alias.as_ref().map_or(name, |(As::As(alias) | As::Elided(alias))| alias.0));
        let (number, (merged, conditions)) = (self.number(), Default::default());
        self.scope().sources.push(Source { number, name, relation, merged, join: "FROM", conditions });
        Ok(())
    }

    fn relation(&mut self, name: &str) -> Result<Relation> {
        if let Some((_, relation)) = self.named.iter().rev().find(|(own, _)| is_named(own, name)) {
            return Ok(relation.clone());
        }
        let (layer, inputs) = ((self.find)(name)?, &mut self.statement.inputs);
        let input = inputs.iter().position(|input| input.layer.id == layer.id).unwrap_or_else(|| {
            inputs.push(Input { layer: layer.clone(), fields: Vec::new(), geometry: false });
            inputs.len() - 1
        });
        let mut columns = vec![Column { name: "rowid".into(), of: FieldType::Int64.into(), ..Column::default() }];
        columns.extend(layer.data.fields.iter().map(|field| Column {
            name: field.name.clone(),
            of: field.kind.into(),
            role: field.role,
            is_computed: false,
        }));
        let name = if layer.data.field("geometry").is_some() { "geom" } else { "geometry" };
        columns.extend(layer.data.geometry.iter().map(|_| Column {
            name: name.into(),
            of: Type::GEOMETRY,
            ..Column::default()
        }));
        Ok(Relation { sql: format!("l{input}"), columns, input: Some(input), is_stored: true, ..Relation::default() })
    }

    fn items_of(&mut self, args: &[Tree]) -> Result<Relation> {
        let json = self.bound(|binder| {
            let args = args.iter().map(|arg| binder.bind(arg)).collect::<Result<Vec<_>, _>>()?;
            binder.apply(if args.len() == 1 { "json" } else { "->" }, args)
        })?;
        // A key is a number in a list, and text in an object.
        let columns = [("key", Type::default()), ("value", FieldType::Text.into()), ("type", FieldType::Text.into())];
        let columns = columns.map(|(name, of)| Column { name: name.into(), of, ..Column::default() }).into();
        Ok(Relation {
            sql: format!("json_each({})", self.sql_of(&json)),
            columns,
            is_json: true,
            ..Relation::default()
        })
    }

    /// `place` is that of the scope, of the source in it, and of the column in that.
    pub fn column(&mut self, [scope, source, at]: [usize; 3]) -> Typed {
        let source = &self.scopes[scope].sources[source];
        let Column { name, of, role, .. } = source.relation.columns[at].clone();
        if let Some(input) = source.relation.input.filter(|_| at > 0).map(|input| &mut self.statement.inputs[input]) {
            input.geometry |= of.is_geometry;
            if !of.is_geometry && !input.fields.contains(&name) {
                input.fields.push(name.clone());
            }
        }
        self.referred.push(source.number);
        let (sql, bare) = (source.column_sql(at), source.relation.is_stored.then(|| format!("c{at}")));
        self.leaf(Leaf { sql, bare, name: Some(name), of, role, sources: vec![source.number] })
    }

    pub fn all_columns(&mut self, table: Option<&str>, keeps_geometry: bool) -> Result<Vec<(String, Typed)>> {
        let (scope, table, mut places) = (self.scopes.len() - 1, table.map(unquote), Vec::new());
        for (nth, source) in self.scopes[scope].sources.iter().enumerate() {
            let is_wanted = |at: &usize| match &table {
                _ if !keeps_geometry && source.relation.columns[*at].of.is_geometry => false,
                Some(table) => is_named(&source.name, table),
                None => !source.merged.contains(at),
            };
            places.extend(
                source.shown().filter(is_wanted).map(|at| (source.relation.columns[at].name.clone(), [scope, nth, at])),
            );
        }
        match table.filter(|table| self.scopes[scope].sources.iter().all(|source| !is_named(&source.name, table))) {
            Some(table) => Err(self.unknown_source(&table)),
            None => Ok(places.into_iter().map(|(name, place)| (name, self.column(place))).collect()),
        }
    }

    /// `None` for a bare true or false.
    pub fn name(&mut self, table: Option<&str>, word: &str) -> Result<Option<Typed>> {
        let (name, table) = (unquote(word), table.map(unquote));
        let is_meant = |source: &Source| table.as_ref().is_none_or(|table| is_named(&source.name, table));
        for (depth, scope) in self.scopes.iter().enumerate().rev() {
            let found =
                scope.sources.iter().enumerate().filter(|(_, source)| is_meant(source)).filter_map(|(nth, source)| {
                    Some((nth, source.find(&name).filter(|at| table.is_some() || !source.merged.contains(at))?))
                });
            match found.collect::<Vec<_>>()[..] {
                [(source, at)] => return Ok(Some(self.column([depth, source, at]))),
                [(first, _), (second, _), ..] => {
                    let [first, second] =
                        [first, second].map(|nth| format!("{}.{word}", quoted(&scope.sources[nth].name)));
                    bail!(
                        "invalid_query",
                        "{name} could be {first} or {second}. Say which.",
                        name = word,
                        first = first,
                        second = second
                    );
                }
                [] => {}
            }
            if let Some((_, aliased)) =
                scope.aliases.iter().find(|(alias, _)| table.is_none() && is_named(alias, &name))
            {
                self.referred.extend(self.sources_of(&aliased.node));
                return Ok(Some(aliased.clone()));
            }
        }
        let sources: Vec<_> =
            self.scopes.iter().flat_map(|scope| &scope.sources).filter(|source| is_meant(source)).collect();
        match table {
            None if is_named(word, "true") || is_named(word, "false") => Ok(None),
            Some(table) if sources.is_empty() => Err(self.unknown_source(&table)),
            _ => Err(unknown_column(word, &sources)),
        }
    }

    fn unknown_source(&self, name: &str) -> Error {
        let known = self.scopes.iter().flat_map(|scope| &scope.sources).map(|source| quoted(&source.name));
        error!("invalid_query", "Nothing in FROM is called {name}. It has: {known}.", name = name, known = list(known))
    }
}

fn unknown_column(word: &str, sources: &[&Source]) -> Error {
    let names = |source: &Source| source.shown().map(|at| source.relation.columns[at].name.clone()).collect::<Vec<_>>();
    let mut error = error!("unknown_field", "There is no column {name}.", name = word);
    for source in sources {
        let columns = list(names(source).iter().map(|name| quoted(name)));
        let source = if source.name.is_empty() { "A subquery" } else { &source.name };
        error = error.then(msg!("{source} has: {columns}.", source = source, columns = columns));
    }
    match nearest_name(&mut sources.iter().flat_map(|source| names(source)).collect::<Vec<_>>().iter(), &unquote(word))
    {
        Some(near) => error.then(msg!("The nearest is {name}.", name = quoted(near))),
        None if word.starts_with('"') => error.then(msg!("Text goes in single quotes; double quotes name a field.")),
        None => error,
    }
}
