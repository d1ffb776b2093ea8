//! What a name in an expression stands for.

use super::syntax::unquote;
use super::{Binder, Fault, Op, Source, Typed};
use alidade_message::{error, msg};
use alidade_project::{FieldType, Value};
use sqlite3_parser::ast::Expr as Tree;

/// A field's name as an expression has to spell it.
pub fn quoted(name: &str) -> String {
    let plain = !name.starts_with(['"', '`', '[']) && Source::new(name).is_ok_and(|source| source.is_one_name());
    if plain { name.into() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
}

/// The one of `names` that `name` is most likely a slip for: mistyped, or with a part missing or added.
pub fn nearest_name<'a>(names: &mut dyn Iterator<Item = &'a String>, name: &str) -> Option<&'a String> {
    let letters = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let wanted = letters(name);
    let distance = |name: &str| {
        let own = letters(name);
        let (slips, shorter) = (strsim::osa_distance(&own, &wanted), own.chars().count().min(wanted.chars().count()));
        let is_part = shorter >= 3 && (own.contains(&wanted) || wanted.contains(&own));
        if slips <= (shorter / 4).min(2) { Some(slips) } else { is_part.then_some(3) }
    };
    let near: Vec<_> = names.filter_map(|name| Some((distance(name)?, name))).collect();
    let &(least, name) = near.iter().min_by_key(|near| near.0)?;
    (near.iter().filter(|near| near.0 == least).count() == 1).then_some(name)
}

impl Binder<'_> {
    /// `as_value` says that it stands where people put a value, as on the right of `=`.
    pub(super) fn name(&mut self, word: &str, as_value: bool) -> Result<Typed, Fault> {
        let (name, span) = (unquote(word), self.source.locate(word, false));
        let lower = name.to_lowercase();
        if let Some((_, aliased)) = self.aliases.iter().find(|(alias, _)| alias.to_lowercase() == lower) {
            return Ok(Typed { span, ..aliased.clone() });
        }
        let as_text = format!("'{}'", name.trim_matches(['‘', '’', '“', '”']).replace('\'', "''"));
        let quotes = msg!("Text goes in single quotes; double quotes name a field.");
        let error = match self.layer.field(&name) {
            // In state = "ID", Idaho is likelier than the field id.
            Ok(field) if as_value && word.starts_with('"') && field.name != name => {
                let error = error!(
                    "invalid_expression",
                    "{word} could be text or the field {field}.",
                    word = word,
                    field = quoted(&field.name)
                );
                return Err(Fault::fixed_by(error.then(quotes), span, as_text));
            }
            Ok(field) => {
                let column = Op::Field(self.inputs.field(&field.name));
                return Ok(Typed { span, ..Typed::new(column, Vec::new(), Some(field.kind)) });
            }
            Err(error) => error,
        };
        if matches!(&*lower, "rowid" | "fid") {
            return Ok(Typed { span, ..Typed::new(Op::RowId, Vec::new(), Some(FieldType::Int64)) });
        }
        if name == word && matches!(&*lower, "true" | "false") {
            return Ok(Typed::constant(Value::Boolean(lower == "true")));
        }
        if names_geometry(word) {
            self.check_has_geometry()?;
            self.inputs.geometry = true;
            return Ok(Typed { span, is_geometry: true, ..Typed::new(Op::Geometry, Vec::new(), None) });
        }
        let is_text = as_value && word.starts_with('"');
        Err(match nearest_name(&mut self.layer.data.fields.iter().map(|field| &field.name), &name) {
            Some(field) if !is_text => Fault::fixed_by(error, span, quoted(field)),
            _ if as_value => Fault::fixed_by(error.then(quotes), span, as_text),
            _ => error.into(),
        })
    }

    /// Whether it is the layer's geometry, and not a field that goes by the same name.
    pub(super) fn is_own_geometry(&self, tree: &Tree) -> bool {
        let is_it = |word| names_geometry(word) && self.layer.data.field(&unquote(word)).is_none();
        self.outside.is_none() && matches!(tree, Tree::Id(word) if is_it(word.0))
    }
}

pub fn names_geometry(word: &str) -> bool {
    matches!(&*unquote(word).to_lowercase(), "geometry" | "geom" | "the_geom" | "$geometry")
}
