use super::cell::{Kind, LARGEST_EXACT, spelled};
use super::grid::Grid;
use super::sheet;
use crate::markup::Xml;
use crate::zip::Zip;
use crate::{FileLayer, ReadOptions, limits};
use alidade_message::{Error, Message, Result, bail, error, list, msg, private};
use calamine::{Data, DataRef, Ods, Range, Reader, SheetType, SheetVisible, Xlsx};
use std::collections::HashMap;
use std::fmt::Display;
use std::io::Cursor;

/// What calamine does not tell of the sheets of an XLSX, or only by reading them again.
#[derive(Default)]
struct Survey {
    has_merges: bool,
    has_uncomputed_formulas: bool,
    /// The digits of integers that a float rounds, by the cell's address and that float.
    long_integers: HashMap<(String, u64), String>,
}

pub fn read(bytes: &[u8], options: ReadOptions, progress: &dyn Fn(f64)) -> Result<Vec<FileLayer>> {
    let mut layers = Layers { options, all: Vec::new(), empty: Vec::new(), warnings: Vec::new() };
    // calamine can read both binary formats, but panics on a damaged one.
    if !bytes.starts_with(b"PK") {
        bail!(
            "unsupported_format",
            "It is an Office 97-2003 file (XLS), or a workbook with a password. Save it as XLSX or CSV, without one."
        );
    }
    let zip = Zip::open(bytes)?;
    limits::check_unpacked(zip.members.iter().fold(0, |sum, member| member.size.saturating_add(sum)))?;
    if zip.find("xl/workbook.bin").is_some() {
        bail!("unsupported_format", "It is a binary workbook (XLSB). Save it as XLSX or CSV.");
    }
    match zip.find("content.xml") {
        Some(_) => read_ods(bytes, &zip, &mut layers)?,
        None => read_xlsx(bytes, &zip, &mut layers, progress)?,
    }
    let Layers { mut all, empty, mut warnings, .. } = layers;
    if all.len() > 1 {
        all.iter_mut().for_each(FileLayer::name_in_notes);
    } else if let Some(only) = all.first_mut().filter(|only| is_default_name(&only.name)) {
        only.name.clear();
    }
    let Some(first) = all.first_mut() else {
        return Err(warnings.into_iter().fold(error!("invalid_file", "Its sheets hold no values."), Error::then));
    };
    first.receipt.warnings.append(&mut warnings);
    if !empty.is_empty() {
        first.receipt.notes.push(msg!("Empty sheets were left out: {sheets}.", sheets = list(empty)));
    }
    Ok(all)
}

/// "Sheet1" says less than the file's name.
fn is_default_name(name: &str) -> bool {
    let words = ["Sheet", "Tabelle", "Feuil", "Feuille", "Hoja", "Foglio", "Blad", "Planilha", "Arkusz", "Лист"];
    words.contains(&name.trim_end_matches([' ', '1']))
}

struct Layers<'a> {
    options: ReadOptions<'a>,
    all: Vec<FileLayer>,
    empty: Vec<String>,
    warnings: Vec<Message>,
}

impl Layers<'_> {
    fn add(&mut self, about: &calamine::Sheet, grid: Grid) -> Result<()> {
        if grid.cells.is_empty() {
            self.empty.push(about.name.clone());
            return Ok(());
        }
        let place = |cause| msg!("In \"{layer}\": {note}", layer = &about.name, note = cause);
        let mut layer = sheet::read(grid, self.options).map_err(|error| error.reworded(place))?;
        layer.name.clone_from(&about.name);
        if about.visible != SheetVisible::Visible {
            layer.receipt.notes.push(msg!("The sheet is hidden in the workbook."));
        }
        self.all.push(layer);
        let cells = |layer: &FileLayer| layer.table.len() * layer.table.fields.len();
        limits::check_sheet_cells(self.all.iter().map(cells).sum())
    }

    fn add_range(&mut self, about: &calamine::Sheet, range: &Range<Data>, mut grid: Grid) -> Result<()> {
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let value = match value {
                Data::Empty => DataRef::Empty,
                Data::Int(number) => DataRef::Int(*number),
                Data::Float(number) => DataRef::Float(*number),
                Data::String(text) => DataRef::SharedString(text),
                Data::Bool(flag) => DataRef::Bool(*flag),
                Data::DateTime(time) => DataRef::DateTime(*time),
                Data::DateTimeIso(text) => DataRef::DateTimeIso(text.clone()),
                Data::DurationIso(text) => DataRef::DurationIso(text.clone()),
                Data::Error(error) => DataRef::Error(error.clone()),
            };
            if let Some((kind, text)) = spelled(&value, "") {
                grid.add((top + row as u32, left + column as u32), kind, &text)?;
            }
        }
        self.add(about, grid)
    }
}

fn damaged(cause: impl Display) -> Error {
    // The library may quote a cell.
    error!("invalid_file", "The workbook cannot be read: {cause}", cause = private(cause))
}

fn worksheets(all: &[calamine::Sheet]) -> Vec<calamine::Sheet> {
    all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect()
}

fn read_xlsx(bytes: &[u8], zip: &Zip, layers: &mut Layers, progress: &dyn Fn(f64)) -> Result<()> {
    let survey = Survey::of(zip)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = worksheets(book.sheets_metadata());
    for (index, about) in sheets.iter().enumerate() {
        let mut grid = Grid::default();
        if survey.has_merges {
            grid.merges = book.merge_cells_by_sheet_name(&about.name).map_err(damaged)?;
        }
        let mut cells = book.worksheet_cells_reader(&about.name).map_err(damaged)?;
        let rows = f64::from(cells.dimensions().end.0) + 1.0;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let (place, value) = (cell.get_position(), cell.get_value());
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let digits = match value {
                DataRef::Float(number) if number.abs() >= LARGEST_EXACT => {
                    survey.long_integers.get(&(super::worksheet::address(place), number.to_bits()))
                }
                _ => None,
            };
            let own = digits.map(|digits| (Kind::Typed, digits.into()));
            if let Some((kind, text)) = own.or_else(|| spelled(value, format.map_or("", |format| &format.format_code)))
            {
                grid.add(place, kind, &text)?;
                if grid.cells.len() % 65_536 == 0 {
                    progress((index as f64 + (f64::from(place.0) / rows).min(1.0)) / sheets.len() as f64);
                }
            }
        }
        layers.add(about, grid)?;
    }
    if survey.has_uncomputed_formulas {
        layers.warnings.push(msg!(
            "Some formulas were saved without their values, and are null. Open the file in a spreadsheet and save it."
        ));
    }
    Ok(())
}

impl Survey {
    /// Unpacking also proves that no part is larger than it claims to be, which calamine takes on trust.
    fn of(zip: &Zip) -> Result<Survey> {
        let mut survey = Survey::default();
        for member in &zip.members {
            let bytes = zip.unpack(member)?;
            if member.path.to_ascii_lowercase().contains("worksheets/") {
                survey.add(&String::from_utf8_lossy(&bytes));
            }
        }
        Ok(survey)
    }

    fn add(&mut self, sheet: &str) {
        self.has_merges |= sheet.contains("mergeCell ");
        for (at, _) in sheet.match_indices("</f>") {
            let is_bare = ["</c>", "<v/>", "<v />", "<v></v>"].iter().any(|next| sheet[at + 4..].starts_with(next));
            // A formula may well give empty text.
            self.has_uncomputed_formulas |= is_bare && !cell_tag(&sheet[..at]).contains("\"str\"");
        }
        for (at, _) in sheet.match_indices("<v>") {
            let rest = &sheet[at + 3..];
            let digits = &rest[..rest.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'-').count()];
            if digits.len() > super::MOST_DIGITS
                && rest[digits.len()..].starts_with('<')
                && let Some(address) =
                    cell_tag(&sheet[..at]).split(" r=\"").nth(1).and_then(|rest| rest.split('"').next())
                && let Ok(number) = digits.parse::<f64>()
            {
                self.long_integers.insert((address.into(), number.to_bits()), digits.into());
            }
        }
    }
}

/// The tag of the cell that is open where `before` ends, unless it is far back.
fn cell_tag(before: &str) -> &str {
    let far = before.len().saturating_sub(1024);
    let start = before.as_bytes()[far..].windows(3).rposition(|window| window == b"<c ");
    start.and_then(|start| before[far + start..].split('>').next()).unwrap_or_default()
}

fn read_ods(bytes: &[u8], zip: &Zip, layers: &mut Layers) -> Result<()> {
    let mut merges = Vec::new();
    for member in &zip.members {
        let part = zip.unpack(member)?;
        if member.path == "mimetype" && !part.starts_with(b"application/vnd.oasis.opendocument.spreadsheet") {
            bail!("unsupported_format", "It is an OpenDocument file, but not a spreadsheet.");
        } else if member.path == "content.xml" {
            merges = super::ods::survey(&mut Xml::new(&String::from_utf8_lossy(&part), &|_| {}))?;
        }
    }
    let mut book = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
    for (about, merges) in worksheets(book.sheets_metadata()).into_iter().zip(merges) {
        let mut grid = Grid::default();
        grid.merges = merges;
        layers.add_range(&about, &book.worksheet_range(&about.name).map_err(damaged)?, grid)?;
    }
    Ok(())
}
