//! Bounds that keep a file within the 4 GB of a WebAssembly instance. `docs/formats.md` states them.

use alidade_message::{Result, bail, count};

const MEGABYTES: usize = 1000;
/// Of a file, and of all that is unpacked from one.
pub const LARGEST: u64 = MEGABYTES as u64 * 1_000_000;
const MEMBERS: usize = 100_000;
const ARCHIVE_DEPTH: usize = 4;
const COLUMNS: usize = 10_000;
pub const CELLS: usize = 150_000_000;
const VERTICES: usize = 60_000_000;
/// Of geometry collections.
pub const COLLECTION_DEPTH: usize = 32;
/// Of lists and objects. It is below serde_json's own limit, which reads these values later.
pub const JSON_DEPTH: usize = 100;
/// Of elements, and so of KML's folders.
pub const XML_DEPTH: usize = 200;
/// Those of a workbook, which take more room than a table's while they are read.
const SHEET_CELLS: usize = 30_000_000;

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes as u64 > LARGEST {
        bail!("too_large", "It is larger than {most}. Split it first.", most = count(MEGABYTES, "MB", "MB"));
    }
    Ok(())
}

pub fn check_unpacked(bytes: u64) -> Result<()> {
    if bytes > LARGEST {
        bail!("too_large", "Unpacked, it is larger than {most}. Split it first.", most = count(MEGABYTES, "MB", "MB"));
    }
    Ok(())
}

pub fn check_members(members: usize) -> Result<()> {
    if members > MEMBERS {
        bail!("too_large", "It holds more than {most}.", most = count(MEMBERS, "file", "files"));
    }
    Ok(())
}

/// `depth` archives are around the one that is about to be opened.
pub fn check_archive_depth(depth: usize) -> Result<()> {
    if depth >= ARCHIVE_DEPTH {
        bail!("too_large", "It has archives inside archives more than {most} deep.", most = ARCHIVE_DEPTH);
    }
    Ok(())
}

#[inline]
pub fn check_table(rows: usize, columns: usize) -> Result<()> {
    if columns > COLUMNS {
        bail!("too_large", "It has more than {most}.", most = count(COLUMNS, "column", "columns"));
    }
    // A row's id and shape cost about as much as four cells.
    if rows.saturating_mul(columns + 4) > CELLS {
        bail!(
            "too_large",
            "With {columns} it has too many rows: the limit is {most}. Split it, or leave out columns.",
            columns = count(columns, "column", "columns"),
            most = count(CELLS / (columns + 4), "row", "rows")
        );
    }
    Ok(())
}

pub fn check_sheet_cells(cells: usize) -> Result<()> {
    if cells > SHEET_CELLS {
        bail!("too_large", "It has more than {most}. Save it as CSV.", most = count(SHEET_CELLS, "cell", "cells"));
    }
    Ok(())
}

#[inline]
pub fn check_vertices(vertices: usize) -> Result<()> {
    if vertices > VERTICES {
        bail!("too_large", "It has more than {most}. Split it first.", most = count(VERTICES, "vertex", "vertices"));
    }
    Ok(())
}
