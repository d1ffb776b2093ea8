//! Compiles in each algorithm's rules, which are the `//!` comment of the file that defines it.

use std::{env, fs, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=src/algorithms");
    let mut rules = Vec::new();
    collect(Path::new("src/algorithms"), &mut rules);
    rules.sort();
    let out = Path::new(&env::var("OUT_DIR").expect("cargo sets it")).join("rules.rs");
    fs::write(out, format!("&{rules:?}")).expect("the build folder is writable");
}

fn collect(folder: &Path, rules: &mut Vec<(String, String)>) {
    for path in fs::read_dir(folder).expect("the folder is there").flatten().map(|entry| entry.path()) {
        if path.is_dir() {
            collect(&path, rules);
        } else if let Ok(source) = fs::read_to_string(&path)
            && let Some((_, name)) = source.split_once("const NAME: &str = \"")
        {
            let lines = source.lines().map_while(|line| line.strip_prefix("//!"));
            let lines: Vec<&str> = lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
            rules.push((name.split('"').next().unwrap_or_default().into(), lines.join("\n")));
        }
    }
}
