use crate::NamedTable;
use crate::tally::Tally;
use alidade_message::{Message, Result, bail, msg};
use alidade_project::Value;
use std::fmt::Write;

/// For the types of fields, where a format has no word for them. Other programs pass over it.
pub const OWN_NAMESPACE: &str = "xmlns:alidade=\"urn:alidade\"";

pub struct XmlWriter {
    pub out: String,
    /// The row being written.
    pub row: usize,
    unwritable: Tally,
}

impl XmlWriter {
    pub fn new() -> Self {
        XmlWriter { out: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".into(), row: 0, unwritable: Tally::default() }
    }

    /// Markup, as it is.
    pub fn raw(&mut self, markup: &str) -> &mut Self {
        self.out.push_str(markup);
        self
    }

    /// Text for an element or an attribute. Spacing that a reader would trim or change is written by number.
    pub fn text(&mut self, text: &str) -> &mut Self {
        for (at, letter) in text.char_indices() {
            let is_outer = at == 0 || at + 1 == text.len();
            match letter {
                '&' => self.out.push_str("&amp;"),
                '<' => self.out.push_str("&lt;"),
                '>' => self.out.push_str("&gt;"),
                '"' => self.out.push_str("&quot;"),
                ' ' if !is_outer => self.out.push(letter),
                ' ' | '\t' | '\n' | '\r' => self.display(format_args!("&#{};", letter as u32)),
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => self.unwritable.add(self.row),
                _ => self.out.push(letter),
            }
        }
        self
    }

    /// With every digit and no exponent, which GPX forbids.
    pub fn number(&mut self, number: f64) -> &mut Self {
        self.display(number);
        self
    }

    pub fn value(&mut self, value: Value) -> &mut Self {
        match value {
            Value::Text(text) | Value::Json(text) => return self.text(text),
            Value::Float(number) if number.is_infinite() => {
                self.out.push_str(if number > 0.0 { "INF" } else { "-INF" })
            }
            // This keeps the point of a whole number.
            Value::Float(number) => self.display(format_args!("{number:?}")),
            _ => self.display(value),
        }
        self
    }

    /// Nothing for null.
    pub fn element(&mut self, name: &str, value: Value) -> &mut Self {
        if !value.is_null() {
            self.raw("<").raw(name).raw(">").value(value).raw("</").raw(name).raw(">");
        }
        self
    }

    /// Reports on the rows since the last report.
    pub fn report(&mut self, warnings: &mut Vec<Message>) {
        let what = msg!("Control characters, which XML cannot hold, were left out.");
        std::mem::take(&mut self.unwritable).report(warnings, what);
    }

    fn display(&mut self, value: impl std::fmt::Display) {
        write!(self.out, "{value}").expect("a string takes any text");
    }
}

pub fn require_wgs84(format: &str, layers: &[NamedTable]) -> Result<()> {
    if let Some(crs) = layers.iter().filter_map(|layer| layer.table.crs()).find(|crs| !crs.is_wgs84()) {
        bail!(
            "invalid_arguments",
            "{format} holds only WGS84 longitude and latitude, not {crs}. Leave out \"crs\".",
            format = format,
            crs = &crs.id
        );
    }
    Ok(())
}
