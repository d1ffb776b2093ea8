use super::cell::Kind;
use crate::limits;
use alidade_message::Result;
use calamine::Dimensions;
use std::ops::Range;

pub struct Filled {
    pub row: u32,
    pub column: u32,
    pub kind: Kind,
    text: Range<u32>,
}

/// The cells of a sheet that hold something. A stray cell far from the others costs no more than any.
#[derive(Default)]
pub struct Grid {
    pub cells: Vec<Filled>,
    pub merges: Vec<Dimensions>,
    texts: String,
}

impl Grid {
    pub fn add(&mut self, (row, column): (u32, u32), kind: Kind, text: &str) -> Result<()> {
        limits::check_sheet_cells(self.cells.len() + 1)?;
        // Many cells can share one long text.
        limits::check_unpacked((self.texts.len() + text.len()) as u64)?;
        let start = self.texts.len() as u32;
        self.texts.push_str(text);
        self.cells.push(Filled { row, column, kind, text: start..self.texts.len() as u32 });
        Ok(())
    }

    /// Puts the cells row by row, one at each place.
    pub fn sort(&mut self) {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        self.cells.dedup_by_key(|cell| (cell.row, cell.column));
    }

    pub fn text(&self, cell: &Filled) -> &str {
        &self.texts[cell.text.start as usize..cell.text.end as usize]
    }

    pub fn get(&self, place: (u32, u32)) -> Option<&Filled> {
        self.cells.binary_search_by_key(&place, |cell| (cell.row, cell.column)).ok().map(|at| &self.cells[at])
    }
}
