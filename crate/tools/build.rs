//! Compiles in every `skills/<name>/SKILL.md`, and the catalogue if the build has made one.

use std::{env, fs, path::Path};

fn main() {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR").expect("cargo sets it")).join("../../skills");
    println!("cargo::rerun-if-changed=../../skills");
    let entries = fs::read_dir(folder).expect("the skills folder is there");
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path().join("SKILL.md")).collect();
    files.sort();
    let texts: Vec<String> = files.iter().flat_map(fs::read_to_string).map(|text| text.replace("\r\n", "\n")).collect();
    write("skills.rs", &format!("&{texts:?}"));

    println!("cargo::rerun-if-env-changed=ALIDADE_CATALOGUE");
    let catalogue = env::var("ALIDADE_CATALOGUE").map(|path| {
        println!("cargo::rerun-if-changed={path}");
        fs::read_to_string(path).expect("ALIDADE_CATALOGUE names a file")
    });
    write("catalogue.txt", &catalogue.unwrap_or_default());
}

fn write(name: &str, text: &str) {
    let path = Path::new(&env::var("OUT_DIR").expect("cargo sets it")).join(name);
    fs::write(path, text).expect("the build folder is writable");
}
