use alidade_message::{Error, Result, bail, error, list, msg};

/// A kind of file that people bring or ask for, whether or not this build reads or writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    GeoJson,
    GeoJsonLines,
    Csv,
    Tsv,
    /// A list of rows, without geometry.
    Json,
    /// A table's only row.
    JsonObject,
    TopoJson,
    Xlsx,
    Shapefile,
    Kml,
    Kmz,
    Gpx,
    FlatGeobuf,
    GeoPackage,
    GeoParquet,
    Parquet,
}

/// A format, its name for people, and the words that ask for it: its id, then its extensions, the usual one first.
const FORMATS: [(Format, &str, &str); 16] = [
    (Format::GeoJson, "GeoJSON", "geojson geojson"),
    (Format::GeoJsonLines, "line-delimited GeoJSON", "ndjson ndjson geojsonl geojsons geojsonseq jsonl"),
    (Format::Csv, "CSV", "csv csv"),
    (Format::Tsv, "TSV", "tsv tsv tab"),
    (Format::Json, "JSON", "json json"),
    (Format::JsonObject, "JSON", "json_object json"),
    (Format::TopoJson, "TopoJSON", "topojson topojson"),
    (Format::Xlsx, "Excel (XLSX)", "xlsx xlsx"),
    (Format::Shapefile, "Shapefile", "shapefile zip shp shx dbf prj cpg"),
    (Format::Kml, "KML", "kml kml"),
    (Format::Kmz, "KMZ", "kmz kmz"),
    (Format::Gpx, "GPX", "gpx gpx"),
    (Format::FlatGeobuf, "FlatGeobuf", "flatgeobuf fgb"),
    (Format::GeoPackage, "GeoPackage", "gpkg gpkg geopackage"),
    (Format::GeoParquet, "GeoParquet", "geoparquet parquet"),
    (Format::Parquet, "Parquet", "parquet parquet"),
];

/// The first bytes of files that hold no layers, or none that can be reached.
const OTHER_SIGNATURES: [(&[u8], &str); 9] = [
    (b"\xfd7zXZ", "xz"),
    (b"7z\xbc\xaf", "7-Zip"),
    (b"Rar!\x1a", "RAR"),
    (b"%PDF-", "PDF"),
    (b"\x89PNG", "PNG"),
    (b"\xff\xd8\xff", "JPEG"),
    (b"II*\0", "TIFF"),
    (b"MM\0*", "TIFF"),
    (b"PMTiles\x03", "PMTiles"),
];

impl Format {
    /// By id or extension, in any letter case.
    pub fn named(word: &str) -> Option<Format> {
        let word = word.trim().trim_start_matches('.');
        let mut all = FORMATS.iter().map(|row| row.0);
        let by_id = all.clone().find(|format| format.id().eq_ignore_ascii_case(word));
        by_id.or_else(|| all.find(|format| format.words().any(|own| own.eq_ignore_ascii_case(word))))
    }

    pub fn id(self) -> &'static str {
        self.words().next().unwrap_or_default()
    }

    pub fn extension(self) -> &'static str {
        self.words().nth(1).unwrap_or_default()
    }

    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }

    /// Whether readers expect its coordinates in WGS84.
    pub fn expects_wgs84(self) -> bool {
        matches!(self, Format::GeoJson | Format::GeoJsonLines | Format::Kml | Format::Kmz | Format::Gpx)
    }

    /// Whether one file holds several layers.
    pub fn holds_layers(self) -> bool {
        matches!(self, Format::GeoPackage | Format::Xlsx | Format::Kml | Format::Kmz | Format::Gpx | Format::Shapefile)
    }

    pub fn check_holds(self, layers: usize) -> Result<()> {
        if layers == 0 || (layers > 1 && !self.holds_layers()) {
            bail!(
                "invalid_arguments",
                "A {format} file holds one layer. A GeoPackage holds many.",
                format = self.name()
            );
        }
        Ok(())
    }

    pub fn is_plain_text(self) -> bool {
        self as usize <= Format::TopoJson as usize
    }

    /// Of the formats that can be written.
    fn media_type(self) -> Option<&'static str> {
        Some(match self {
            Format::GeoJson => "application/geo+json",
            Format::GeoJsonLines => "application/x-ndjson",
            Format::Csv => "text/csv",
            Format::Tsv => "text/tab-separated-values",
            Format::Json | Format::JsonObject => "application/json",
            Format::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Format::Shapefile => "application/zip",
            Format::Kml => "application/vnd.google-earth.kml+xml",
            Format::Kmz => "application/vnd.google-earth.kmz",
            Format::Gpx => "application/gpx+xml",
            Format::FlatGeobuf => "application/vnd.flatgeobuf",
            Format::GeoPackage => "application/geopackage+sqlite3",
            Format::GeoParquet | Format::Parquet => "application/vnd.apache.parquet",
            Format::TopoJson => return None,
        })
    }

    /// Its media type, or an error if it cannot be written.
    pub fn writable(self) -> Result<&'static str> {
        self.media_type().ok_or_else(|| self.unwritable())
    }

    pub(crate) fn unwritable(self) -> Error {
        Format::offer_writable(error!(
            "unsupported_format",
            "This version cannot write {format}.",
            format = self.name()
        ))
    }

    /// Ends an error with the formats that can be written.
    pub fn offer_writable(error: Error) -> Error {
        let ids = FORMATS.iter().filter(|row| row.0.media_type().is_some()).map(|row| row.0.id());
        error.then(msg!("The formats are: {formats}.", formats = list(ids)))
    }

    /// The binary format that `bytes` are in, `None` if they may be text, or an error for a file of another kind.
    pub(crate) fn of_bytes(bytes: &[u8]) -> Result<Option<Format>> {
        Ok(Some(match bytes {
            // Any other zip has been unpacked by now.
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Format::Xlsx,
            [b'f', b'g', b'b', 0..=9, ..] => Format::FlatGeobuf,
            [b'P', b'A', b'R', b'1', 0x15, ..] | [b'P', b'A', b'R', b'1' | b'E', .., b'P', b'A', b'R', b'1' | b'E'] => {
                Format::Parquet
            }
            _ if bytes.starts_with(b"SQLite format 3\0") => Format::GeoPackage,
            _ => {
                let other = OTHER_SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature));
                return other.map_or(Ok(None), |(_, name)| Err(unreadable(name)));
            }
        }))
    }

    /// The family of a text: `GeoJson` for any JSON and `Csv` for any delimited table. Their readers tell the rest.
    pub(crate) fn of_text(text: &str) -> Result<Format> {
        let text = text.trim_start_matches([' ', '\t', '\r', '\n', '\x1e']);
        let head = &text.as_bytes()[..text.len().min(2048)];
        let has = |word: &[u8]| head.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word));
        let mut marks = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
        Ok(match (marks.next(), marks.next()) {
            (Some(b'{'), None | Some(b'"' | b'\'' | b'}')) | (Some(b'['), None | Some(b'{' | b'[' | b']')) => {
                Format::GeoJson
            }
            (Some(b'/' | b'{'), _) if has(b"Feature") && has(b"{") => Format::GeoJson,
            (Some(b'<'), _) if has(b"<kml") || has(b":kml ") || has(b"<Placemark") || has(b"/kml/2.") => Format::Kml,
            (Some(b'<'), _) if has(b"<gpx") || has(b":gpx ") || has(b"topografix.com/GPX") => Format::Gpx,
            (Some(b'<'), _) if has(b"<html") || has(b"<!doctype html") => return Err(unreadable("HTML")),
            (Some(b'<'), _) if has(b"<?xml") || has(b"</") => return Err(unreadable("XML")),
            _ => Format::Csv,
        })
    }

    fn words(self) -> impl Iterator<Item = &'static str> {
        FORMATS[self as usize].2.split(' ')
    }
}

pub(crate) fn unreadable(format: &str) -> Error {
    error!("unsupported_format", "Its content is {format}, which this version cannot open.", format = format)
}
