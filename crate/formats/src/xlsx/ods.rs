//! OpenDocument lets a few bytes repeat a cell a billion times, and calamine would make room for each.

use crate::limits;
use crate::markup::{Tag, Xml};
use alidade_message::Result;
use calamine::Dimensions;

#[derive(Default)]
struct Survey {
    /// For each sheet.
    merges: Vec<Vec<Dimensions>>,
    row: u32,
    /// The rows and columns of this sheet up to its last value.
    extent: (u32, u32),
    /// Of the sheets before.
    cells: usize,
    bytes: u64,
}

/// Refuses a document that is too large once its repeats are spelled out, and gives the merged cells of each sheet.
pub fn survey(xml: &mut Xml) -> Result<Vec<Vec<Dimensions>>> {
    let mut survey = Survey::default();
    survey.contents(xml)?;
    Ok(survey.merges)
}

fn times(tag: Tag, name: &str) -> u32 {
    tag.attribute(name).and_then(|text| text.parse::<u64>().ok()).map_or(1, |times| times.clamp(1, 1 << 20) as u32)
}

impl Survey {
    fn contents(&mut self, xml: &mut Xml) -> Result<()> {
        while let Some(tag) = xml.child()? {
            if tag.name == "table" {
                self.merges.push(Vec::new());
                (self.cells, self.row, self.extent) = (self.all_cells(), 0, (0, 0));
            }
            if tag.name == "table-row" {
                self.rows(times(tag, "number-rows-repeated"), xml)?
            } else {
                self.contents(xml)?
            }
        }
        Ok(())
    }

    fn rows(&mut self, rows: u32, xml: &mut Xml) -> Result<()> {
        let (end, mut column) = (self.row.saturating_add(rows), 0u32);
        while let Some(tag) = xml.child()? {
            let (columns, start, from) = (times(tag, "number-columns-repeated"), (self.row, column), xml.at());
            let [down, across] = ["number-rows-spanned", "number-columns-spanned"].map(|name| times(tag, name) - 1);
            if let Some(merges) = self.merges.last_mut().filter(|_| down + across > 0) {
                merges.push(Dimensions { start, end: (self.row.saturating_add(down), column.saturating_add(across)) });
            }
            column = column.saturating_add(columns);
            xml.skip()?;
            if tag.attributes().any(|(name, _)| name.contains("value") || name == "formula") {
                self.extent = (end, self.extent.1.max(column));
                limits::check_sheet_cells(self.all_cells())?;
                let size = xml.at() - from + tag.attributes().map(|(_, value)| value.len()).sum::<usize>();
                self.bytes += size as u64 * u64::from(rows) * u64::from(columns);
                limits::check_unpacked(self.bytes)?;
            }
        }
        self.row = end;
        Ok(())
    }

    fn all_cells(&self) -> usize {
        (self.extent.0 as usize).saturating_mul(self.extent.1 as usize).saturating_add(self.cells)
    }
}
