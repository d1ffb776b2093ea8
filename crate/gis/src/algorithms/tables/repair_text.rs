//! It finds UTF-8 that was read as another encoding, once or several times over: `MÃ¼nchen`, `РњРѕСЃРєРІР°`. It tries
//! Windows-1250 to 1254, 1256 and 1257, Latin-1 and 2, Mac Roman, DOS 866 and KOI8-R. A value changes only if undoing the
//! mistake gives plausible text, and either it could not be sound as it stands, or most of its field has the same fault.
//! Field names are repaired too.
//!
//! One code page read as another, as in `Ìîñêâà`, cannot be told from sound text. Name the true one in `encoding`, and
//! every value that the mistaken one could have given is converted.
//!
//! Letters that became `�` or `?` are lost. The receipt counts the values with `�`; import the file again.

use super::garbled::{CodePage, repair};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::query::shown;
use alidade_message::{Message, Result, bail, count, error, list, msg};
use alidade_project::{Column, FieldType, Table, Value};
use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct RepairText;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// By default every text field.
    fields: Option<Vec<String>>,
    /// The text's true encoding, such as windows-1251. Only if it is not UTF-8.
    encoding: Option<String>,
    /// With `encoding`, the one it was mistaken for. By default windows-1252.
    read_as: Option<String>,
}

enum Remedy {
    Detect(Vec<CodePage>),
    Convert(CodePage, &'static Encoding),
}

impl Algorithm for RepairText {
    const NAME: &str = "repair_text";
    const DESCRIPTION: &str = "The rows, with garbled text such as MÃ¼nchen repaired. Sound text is left alone.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Rows).with_fields(&["fields"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        Remedy::of(params)?;
        for name in params.fields.iter().flatten() {
            let kind = layer.field(name)?.kind;
            if !is_text(kind) {
                bail!("wrong_type", "Field \"{field}\" is {kind}, not text.", field = name, kind = kind.name());
            }
        }
        Ok(msg!("Repair garbled text in \"{layer}\"", layer = &layer.name))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (mut table, remedy, mut changed) = (run.table("layer"), Remedy::of(&params)?, false);
        for at in 0..table.fields.len() {
            let field = &mut table.fields[at];
            if params.fields.as_ref().is_some_and(|names| !names.contains(&field.name)) {
                continue;
            }
            if is_text(field.kind()) {
                changed |= remedy.repair_column(&field.name, &mut field.column, run);
            }
            let meant = remedy.repair(&field.name, None).map(|meant| meant.0);
            if let Some(meant) =
                meant.filter(|meant| table.fields.iter().all(|field| !field.name.eq_ignore_ascii_case(meant)))
            {
                run.note(msg!(
                    "The field \"{field}\" is now \"{name}\".",
                    field = &table.fields[at].name,
                    name = &meant
                ));
                (table.fields[at].name, changed) = (meant, true);
            }
            run.progress((at + 1) as f64 / table.fields.len() as f64);
        }
        if !changed {
            run.warn(msg!(
                "No garbled text was found. If letters still look wrong, name the text's true \"encoding\"."
            ));
        }
        Ok(table)
    }
}

fn is_text(kind: FieldType) -> bool {
    matches!(kind, FieldType::Text | FieldType::Json)
}

fn text_of(value: Value<'_>) -> &str {
    if let Value::Text(text) | Value::Json(text) = value { text } else { "" }
}

impl Remedy {
    fn of(params: &Params) -> Result<Remedy> {
        let named = |label: &Option<String>, default| match label {
            None => Ok(default),
            Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                error!(
                    "invalid_arguments",
                    "There is no encoding \"{name}\". Write one like windows-1251 or shift_jis.",
                    name = label
                )
            }),
        };
        let (meant, read) =
            (named(&params.encoding, encoding_rs::UTF_8)?, named(&params.read_as, encoding_rs::WINDOWS_1252)?);
        if !read.is_single_byte() {
            bail!("invalid_arguments", "\"read_as\" must be an encoding of one byte a letter, such as windows-1252.");
        }
        Ok(match meant == encoding_rs::UTF_8 && params.read_as.is_none() {
            true => Remedy::Detect(CodePage::suspects()),
            false => Remedy::Convert(CodePage::of(read), meant),
        })
    }

    fn pages(&self) -> &[CodePage] {
        match self {
            Remedy::Detect(pages) => pages,
            Remedy::Convert(page, _) => std::slice::from_ref(page),
        }
    }

    /// As [`repair`].
    fn repair(&self, text: &str, proven: Option<usize>) -> Option<(String, usize)> {
        match self {
            Remedy::Detect(pages) => repair(text, pages, proven),
            Remedy::Convert(page, encoding) => {
                let bytes = page.bytes_of(text).filter(|_| !text.is_ascii())?;
                let meant = encoding.decode_without_bom_handling_and_without_replacement(&bytes)?;
                (meant != text).then(|| (meant.into(), 0))
            }
        }
    }

    /// Says whether anything changed.
    fn repair_column(&self, name: &str, column: &mut Column, run: &mut Run) -> bool {
        let (mut votes, mut foreign) = (vec![0; self.pages().len()], 0);
        for text in column.iter().map(text_of).filter(|text| !text.is_ascii()) {
            foreign += 1;
            self.repair(text, None).into_iter().for_each(|(_, page)| votes[page] += 1);
        }
        let proven = votes.iter().position(|&votes| 2 * votes > foreign);

        let (mut repaired, mut rows) = (Column::new(column.kind()), Vec::new());
        votes.fill(0);
        for (row, value) in column.iter().enumerate() {
            let is_whole = |meant: &str| {
                column.kind() == FieldType::Text || serde_json::from_str::<serde::de::IgnoredAny>(meant).is_ok()
            };
            let meant = self.repair(text_of(value), proven).filter(|meant| is_whole(&meant.0));
            if let Some((_, page)) = meant {
                votes[page] += 1;
                rows.push(row);
            }
            // A text column takes this too.
            repaired.push(meant.as_ref().map_or(value, |meant| Value::Json(&meant.0)));
        }
        if !rows.is_empty() {
            let example =
                |&row: &usize| msg!("{old} to {new}", old = shown(column.get(row)), new = shown(repaired.get(row)));
            run.note(msg!(
                "Repaired {values} of \"{field}\" that had been read as {encodings}, such as {examples}.",
                values = count(rows.len(), "value", "values"),
                field = name,
                encodings = list(self.pages().iter().zip(votes).filter(|page| page.1 > 0).map(|page| page.0.name)),
                examples = list(rows.iter().take(3).map(example))
            ));
        }
        let lost = repaired.iter().filter(|&value| text_of(value).contains('\u{fffd}')).count();
        if lost > 0 {
            let values = count(lost, "value", "values");
            run.warn(msg!(
                "In {values} of \"{field}\", letters are lost and cannot be repaired.",
                values = values,
                field = name
            ));
        }
        *column = repaired;
        !rows.is_empty()
    }
}
