//! A file that is cut short or damaged opens, or is refused for that. It never crashes the reader.

use super::FORMATS;
use alidade_formats::zip::Zip;
use alidade_formats::{File, ReadOptions, locate, read};
use alidade_project::Crs;
use std::{fs, path::Path};

const REFUSALS: [&str; 6] =
    ["invalid_file", "unsupported_format", "too_large", "needs_crs", "swapped_axes", "ambiguous_dates"];

/// Only as far as the reader goes, which is quick. `tests/node` takes cuts through the whole import.
fn try_import(files: &[(&str, &[u8])], about: &str) {
    // Captured, and shown only after a failure.
    println!("{about}");
    let files: Vec<_> = files.iter().map(|&(name, bytes)| File { name, bytes }).collect();
    let layers = read(&files, ReadOptions::default(), &|_| {});
    if let Err(error) = layers.and_then(|mut layers| locate(&mut layers, &files, None, None, &mut |_| Ok(Crs::wgs84())))
    {
        assert!(REFUSALS.contains(&&*error.kind), "{about}: {}: {error}", error.kind);
    }
}

/// Cuts the file at about `cuts` places, and changes a byte at each. A zip's checksums would hide its members from
/// that, so they get the same, one at a time.
fn damage(name: &str, bytes: &[u8], cuts: usize) {
    let zip = Zip::open(bytes).ok().filter(|_| name.ends_with(".zip"));
    let members =
        zip.iter().flat_map(|zip| zip.members.iter().map(|member| (&*member.path, zip.unpack(member).unwrap())));
    for files in [vec![(name, bytes.to_vec())], members.collect()] {
        for (which, (part, whole)) in files.iter().enumerate() {
            for at in (0..whole.len()).step_by(whole.len() / cuts + 1) {
                let mut changed = whole.clone();
                changed[at] ^= 0xff;
                for (damaged, how) in [(&whole[..at], "cut"), (&changed[..], "changed")] {
                    let mut given: Vec<_> = files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect();
                    given[which].1 = damaged;
                    try_import(&given, &format!("{name}: {part} {how} at {at}"));
                }
            }
        }
    }
}

#[test]
fn no_cut_of_what_is_written_here_crashes() {
    for sample in FORMATS.iter().flat_map(|row| row.samples(0)) {
        damage(&sample.name, &sample.bytes, 50);
    }
}

#[test]
fn no_cut_of_a_real_file_crashes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/files");
    let Ok(entries) = fs::read_dir(folder.join("made")) else {
        return println!("skipped: there is no shared folder beside the checkout");
    };
    for path in entries.chain(fs::read_dir(folder.join("public")).unwrap()).map(|entry| entry.unwrap().path()) {
        let (name, bytes) = (path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        // `tests/node` cuts the large ones, and those that need JavaScript.
        if bytes.len() < 20_000 && !name.ends_with(".gpkg") {
            damage(name, &bytes, 12);
        }
    }
}
