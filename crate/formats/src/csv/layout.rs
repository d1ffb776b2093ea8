//! Where the table is in a file, and what stands between its cells.

use super::records::{Cell, Records, is_blank};
use crate::cells::any_number;
use crate::text::excerpt;
use alidade_message::{Result, bail, count, msg, private};
use alidade_project::Receipt;

/// In order of preference: commas also stand inside numbers and shapes.
const DELIMITERS: [u8; 4] = *b"\t;,|";
/// For a table of one column, where a line is a cell.
const NO_DELIMITER: u8 = b'\n';
pub const SAMPLE_ROWS: usize = 100;

pub struct Layout<'a> {
    /// Empty cells where the file has no names.
    pub header: Vec<Cell<'a>>,
    /// At the first row of data.
    pub records: Records<'a>,
}

/// The first rows that hold something, each with where it starts.
struct Sample<'a> {
    rows: Vec<(Records<'a>, Vec<Cell<'a>>)>,
    /// The most common number of cells, not counting 1.
    width: usize,
    /// The rows of that width, and those of them with no stray quote.
    score: (usize, usize),
}

impl<'a> Sample<'a> {
    fn take(mut records: Records<'a>) -> Self {
        let mut rows = Vec::new();
        while rows.len() < SAMPLE_ROWS {
            let (start, mut cells) = (records, Vec::new());
            if !records.next(&mut cells).unwrap_or(false) {
                break;
            }
            if !is_blank(&cells, true) {
                rows.push((start, cells));
            }
        }
        let of_width = |width| rows.iter().filter(move |(_, cells)| cells.len() == width && width > 1);
        let width = rows.iter().map(|(_, cells)| cells.len()).max_by_key(|&width| of_width(width).count()).unwrap_or(1);
        let is_clean = |cells: &[Cell]| cells.iter().all(|cell| cell.is_quoted || !cell.text.contains('"'));
        let score = (of_width(width).count(), of_width(width).filter(|(_, cells)| is_clean(cells)).count());
        Sample { rows, width, score }
    }

    /// The row that starts the table, and whether it holds names.
    fn header(&self, receipt: &mut Receipt) -> (usize, bool) {
        let skipped = self.header_row();
        if skipped > 0 {
            let title = self.rows[0].1.iter().find(|cell| !cell.text.is_empty()).map_or("", |cell| &cell.text);
            receipt.notes.push(msg!(
                "Skipped {lines} above the header, starting with: {title}",
                lines = count(skipped, "line", "lines"),
                title = private(excerpt(title))
            ));
        }
        let cells = &self.rows[skipped].1;
        let is_data = cells.iter().all(|cell| is_figure(cell) || cell.text.is_empty()) && !cells.iter().any(is_year);
        if is_data {
            receipt
                .notes
                .push(msg!("The first row holds only numbers, so it was read as data and the columns were numbered."));
        }
        (skipped, !is_data)
    }

    /// Titles and notes above a table fill fewer of its columns than its header does.
    fn header_row(&self) -> usize {
        let is_used =
            |&at: &usize| self.rows.iter().any(|(_, cells)| cells.get(at).is_some_and(|cell| !cell.text.is_empty()));
        let used = (0..self.width).filter(is_used).count();
        let is_full = |cells: &[Cell]| {
            let is_comment = cells[0].text.starts_with('#') && cells.len() != self.width;
            // pandas and R leave the name of the first column empty.
            let lacks_first = cells[0].text.is_empty() && filled(cells) + 1 == used;
            !is_comment && (filled(cells) * 3 > used * 2 || lacks_first)
        };
        let full = self.rows.iter().position(|(_, cells)| is_full(cells)).unwrap_or(0);
        // Numbers other than years make it data, under a header that leaves names out.
        let is_data = self.rows[full].1.iter().any(|cell| is_figure(cell) && !is_year(cell));
        self.rows[..full].iter().rposition(|(_, cells)| is_data && filled(cells) > 1).unwrap_or(full)
    }

    /// Whether the delimiter is only something that a few cells of a single column contain.
    fn is_one_column(&self) -> bool {
        let Some(first_wide) = self.rows.iter().position(|(_, cells)| cells.len() > 1) else { return true };
        let below = self.rows.len() - first_wide;
        let is_decimal = self.rows[0].0.delimiter == b','
            && self.width == 2
            && self.rows[first_wide]
                .1
                .iter()
                .all(|cell| cell.text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()));
        first_wide > 0 && (self.score.0 < 2 || self.score.0 * 2 <= below || is_decimal)
    }
}

fn filled(cells: &[Cell]) -> usize {
    cells.iter().filter(|cell| !cell.text.is_empty()).count()
}

fn is_figure(cell: &Cell) -> bool {
    !cell.is_quoted && any_number(&cell.text).is_some()
}

fn is_year(cell: &Cell) -> bool {
    cell.text.parse().is_ok_and(|year: u32| (1800..2200).contains(&year))
}

pub fn find_layout<'a>(text: &'a str, receipt: &mut Receipt) -> Result<Layout<'a>> {
    // Excel takes the delimiter from such a line.
    let told = text.trim_start().strip_prefix("sep=").and_then(|rest| match rest.as_bytes() {
        [delimiter @ (b'\t' | b'!'..=b'~'), b'\r' | b'\n', ..] => Some((*delimiter, text.len() - rest.len() + 1)),
        _ => None,
    });
    let mut start = Records { text, at: told.map_or(0, |(_, at)| at), delimiter: NO_DELIMITER };
    let mut best: Option<Sample> = None;
    for delimiter in DELIMITERS {
        let sample = Sample::take(Records { delimiter: told.map_or(delimiter, |(told, _)| told), ..start });
        if !sample.is_one_column() && best.as_ref().is_none_or(|best| sample.score > best.score) {
            best = Some(sample);
        }
    }
    let sample = best.unwrap_or_else(|| Sample::take(start));
    if sample.rows.is_empty() {
        while start.next(&mut Vec::new())? {}
        bail!("invalid_file", "It holds no values.");
    }
    let (skipped, has_names) = sample.header(receipt);
    let (mut records, mut header) = (sample.rows[skipped].0, Vec::new());
    records.next(&mut header)?;
    if !has_names {
        header.iter_mut().for_each(|cell| cell.text = "".into());
        records = sample.rows[skipped].0;
    }
    Ok(Layout { header, records })
}

/// Which of a sheet's first rows starts its table, and whether that row holds names. All rows are equally long.
pub fn find_header(rows: Vec<Vec<Cell>>, receipt: &mut Receipt) -> (usize, bool) {
    let (width, nowhere) = (rows[0].len(), Records { text: "", at: 0, delimiter: NO_DELIMITER });
    Sample { rows: rows.into_iter().map(|cells| (nowhere, cells)).collect(), width, score: (0, 0) }.header(receipt)
}
