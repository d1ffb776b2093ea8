use super::read_dbf::{is_dbf, read_dbf};
use super::read_shp::read_shp;
use crate::unpack::Part;
use crate::{FileLayer, ReadOptions};
use alidade_message::{Result, bail, count, msg, require_engine};
use alidade_project::{Crs, Receipt, Table};

/// One of the files that make a Shapefile.
#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Shp,
    Dbf,
    Shx,
    Prj,
    Cpg,
}

impl Piece {
    pub fn of(part: &Part) -> Option<Piece> {
        let is_text = part.bytes.len() > 4 && part.bytes.iter().take(32).all(|&byte| byte >= b'\t');
        let named = match &*part.extension().to_ascii_lowercase() {
            "shp" | "dbf" if is_text => None,
            "shp" => Some(Piece::Shp),
            "dbf" => Some(Piece::Dbf),
            "shx" => Some(Piece::Shx),
            "prj" => Some(Piece::Prj),
            // GeoServer writes the second.
            "cpg" | "cst" => Some(Piece::Cpg),
            _ => None,
        };
        named
            .or(part.bytes.starts_with(&super::SIGNATURE).then_some(Piece::Shp))
            .or(is_dbf(&part.bytes).then_some(Piece::Dbf))
    }
}

/// `parts` have one name but for their extensions.
pub fn read(parts: &[&Part], options: ReadOptions, progress: &dyn Fn(f64)) -> Result<FileLayer> {
    require_engine!();
    let find = |piece| parts.iter().find(|part| Piece::of(part) == Some(piece)).map(|part| &*part.bytes);
    let (shp, dbf) = (find(Piece::Shp), find(Piece::Dbf));
    let mut receipt = Receipt::default();
    let shapes =
        shp.map(|shp| read_shp(shp, find(Piece::Shx), &mut receipt, &|done| progress(done / 2.0))).transpose()?;
    let read_rows =
        |dbf| read_dbf(dbf, find(Piece::Cpg), options.encoding, &mut receipt, &|done| progress(0.5 + done / 2.0));
    let (mut table, deleted) = match (dbf.map(read_rows).transpose()?, &shapes) {
        (Some(rows), _) => rows,
        (None, Some(shapes)) => {
            receipt.warnings.push(msg!("No .dbf file came with it, so it has no attributes."));
            (Table::with_rows(shapes.len()), Vec::new())
        }
        (None, None) => bail!("invalid_file", "It is only a part of a Shapefile. Add the .shp and .dbf files with it."),
    };
    match shapes {
        Some(shapes) if shapes.len() != table.len() => bail!(
            "invalid_file",
            "The .shp has {shapes} and the .dbf has {rows}, so they do not belong together. Each can be opened alone.",
            shapes = count(shapes.len(), "shape", "shapes"),
            rows = count(table.len(), "row", "rows")
        ),
        Some(shapes) => table.geometry = Some((shapes, Crs::wgs84())),
        None => receipt.warnings.push(msg!("No .shp file came with it, so it is a table without geometry.")),
    }
    if !deleted.is_empty() {
        table = table.take(&(0..table.len()).filter(|row| deleted.binary_search(row).is_err()).collect::<Vec<_>>());
        table.renumber();
        receipt.notes.push(msg!("Left out {rows} marked as deleted.", rows = count(deleted.len(), "row", "rows")));
    }
    let if_no_crs = shp.map(|_| msg!("No .prj file gives its coordinate system."));
    Ok(FileLayer { table, receipt, if_no_crs, ..FileLayer::default() })
}
