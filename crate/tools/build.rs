//! Compiles in every `skills/<name>/SKILL.md`.

use std::{env, fs, path::Path};

fn main() {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR").expect("cargo sets it")).join("../../skills");
    println!("cargo::rerun-if-changed=../../skills");
    let entries = fs::read_dir(folder).expect("the skills folder is there");
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path().join("SKILL.md")).collect();
    files.sort();
    let texts: Vec<String> = files.iter().flat_map(fs::read_to_string).map(|text| text.replace("\r\n", "\n")).collect();
    let out = Path::new(&env::var("OUT_DIR").expect("cargo sets it")).join("skills.rs");
    fs::write(out, format!("&{texts:?}")).expect("the build folder is writable");
}
