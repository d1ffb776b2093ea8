//! Prints the EPSG table that the host loads on demand. `data/epsg.py` makes it.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    io::stdout().write_all(include_bytes!("../data/epsg.tsv"))
}
