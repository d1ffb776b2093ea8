//! A saved project: a zip of its records and the chunks that they name. `docs/storage.md` has the layout.

use crate::{Chunks, Hash};
use alidade_message::{Error, Result, bail, error};
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

/// A hash a line: the digest of the records, then each list chunk.
const INDEX: &str = "alidade-index.txt";
/// Far above any chunk or record that we write, and low enough to stop a zip bomb.
const LARGEST_ENTRY: usize = 1 << 30;
/// Coordinates barely shrink, so a higher level would only cost time.
const QUICK: u8 = 1;

pub struct Contents {
    /// JSON texts by key.
    pub records: BTreeMap<String, String>,
    /// The list chunks that the records name.
    pub lists: Vec<Hash>,
}

pub fn write(contents: &Contents, chunks: &mut Chunks, progress: &dyn Fn(f64)) -> Result<Vec<u8>> {
    let hashes: BTreeSet<Hash> =
        chunks.named_by(&contents.lists)?.into_iter().chain(contents.lists.iter().copied()).collect();
    let held = chunks.get_all(hashes.iter().copied())?;
    let mut bytes = Vec::new();
    let mut zip = ZipArchiveWriter::new(&mut bytes);
    let index: String =
        [digest(&contents.records)].iter().chain(&contents.lists).map(|hash| hash.to_string() + "\n").collect();
    add(&mut zip, INDEX, index.as_bytes());
    for (key, text) in &contents.records {
        add(&mut zip, &format!("records/{key}.json"), text.as_bytes());
    }
    for (done, (hash, chunk)) in hashes.iter().zip(&held).enumerate() {
        add(&mut zip, &format!("chunks/{hash}"), chunk);
        progress(done as f64 / held.len() as f64);
    }
    assert!(zip.finish().is_ok(), "a zip in memory can be finished");
    Ok(bytes)
}

fn add(zip: &mut ZipArchiveWriter<&mut Vec<u8>>, name: &str, data: &[u8]) {
    let mut attempt = || -> std::result::Result<(), rawzip::Error> {
        let (mut entry, config) = zip.new_file(name).compression_method(CompressionMethod::DEFLATE).start()?;
        // The wrapper only has to see the plain bytes, for their size and checksum.
        let mut tally = config.wrap(std::io::sink());
        tally.write_all(data)?;
        entry.write_all(&miniz_oxide::deflate::compress_to_vec(data, QUICK))?;
        entry.finish(tally.finish()?.1).map(drop)
    };
    assert!(attempt().is_ok(), "a zip in memory takes any entry");
}

/// Checks every entry against its checksum and every chunk against its name, and adds the chunks to `chunks`.
pub fn read(bytes: &[u8], chunks: &mut Chunks, progress: &dyn Fn(f64)) -> Result<Contents> {
    let not_ours = || error!("not_an_archive", "This file is not a saved Alidade project, or it was cut short.");
    let zip = ZipArchive::from_slice(bytes).map_err(|_| not_ours())?;
    let (mut records, mut index, mut held) = (BTreeMap::new(), None, BTreeSet::new());
    let (mut entries, mut done) = (zip.entries(), 0.0);
    while let Some(header) = entries.next_entry().map_err(|_| not_ours())? {
        let name = String::from_utf8_lossy(header.file_path().as_ref()).into_owned();
        let unpack = || {
            let entry = zip.get_entry(header.wayfinder()).ok()?;
            let data = match header.compression_method() {
                CompressionMethod::DEFLATE => {
                    miniz_oxide::inflate::decompress_to_vec_with_limit(entry.data(), LARGEST_ENTRY).ok()?
                }
                _ => entry.data().to_vec(),
            };
            (rawzip::crc32(&data) == header.crc32()).then_some(data)
        };
        let text = || unpack().and_then(|data| String::from_utf8(data).ok()).ok_or_else(|| damaged(&name));
        if name == INDEX {
            index = Some(text()?);
        } else if let Some(key) = name.strip_prefix("records/").and_then(|key| key.strip_suffix(".json")) {
            records.insert(key.to_owned(), text()?);
        } else if let Some(hash) = name.strip_prefix("chunks/").and_then(Hash::parse) {
            held.insert(
                unpack().map(|chunk| chunks.add(chunk)).filter(|real| *real == hash).ok_or_else(|| damaged(&name))?,
            );
        }
        done += 1.0;
        progress(done / zip.entries_hint() as f64);
    }
    let lists: Option<Vec<Hash>> = index.ok_or_else(not_ours)?.lines().map(Hash::parse).collect();
    let mut lists = lists.filter(|lists| !lists.is_empty()).ok_or_else(|| damaged(INDEX))?;
    if lists.remove(0) != digest(&records) {
        return Err(damaged("records"));
    }
    let check = |wanted: &[Hash]| match wanted.iter().find(|hash| !held.contains(hash)) {
        Some(hash) => bail!("damaged", "The archive is damaged: it lacks chunk {hash}.", hash = hash.to_string()),
        None => Ok(()),
    };
    check(&lists)?;
    check(&chunks.named_by(&lists)?)?;
    Ok(Contents { records, lists })
}

/// A zip's checksums do not cover its names, so they would miss a record that is gone.
fn digest(records: &BTreeMap<String, String>) -> Hash {
    Hash::of(records.iter().flat_map(|(key, text)| [key, "\n", text, "\n"]).collect::<String>().as_bytes())
}

fn damaged(entry: &str) -> Error {
    error!("damaged", "The archive is damaged at \"{entry}\".", entry = entry)
}
