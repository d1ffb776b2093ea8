//! Rows as bytes. A cell is SQLite's code for its type, then 8 bytes of a number, or 4 of a length and so many bytes,
//! all little-endian. A zero ends a row. `web/src/sqlite/connection.ts` is the other end.

use std::borrow::Cow;

const END: u8 = 0;
const INTEGER: u8 = 1;
const FLOAT: u8 = 2;
const TEXT: u8 = 3;
const BLOB: u8 = 4;
const NULL: u8 = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    Null,
    Int(i64),
    Float(f64),
    /// Bytes that are not UTF-8 are read as the replacement character.
    Text(Cow<'a, str>),
    Blob(&'a [u8]),
}

#[derive(Default)]
pub struct Batch {
    pub(crate) bytes: Vec<u8>,
}

impl Batch {
    pub fn push(&mut self, cell: Cell) {
        let length = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
        match cell {
            Cell::Null => self.put(NULL, &[], &[]),
            Cell::Int(number) => self.put(INTEGER, &number.to_le_bytes(), &[]),
            Cell::Float(number) => self.put(FLOAT, &number.to_le_bytes(), &[]),
            Cell::Text(text) => self.put(TEXT, &length(text.as_bytes()), text.as_bytes()),
            Cell::Blob(bytes) => self.put(BLOB, &length(bytes), bytes),
        }
    }

    pub(crate) fn end_row(&mut self) {
        self.bytes.push(END);
    }

    fn put(&mut self, code: u8, head: &[u8], body: &[u8]) {
        self.bytes.push(code);
        self.bytes.extend_from_slice(head);
        self.bytes.extend_from_slice(body);
    }
}

pub fn each_row<E>(mut bytes: &[u8], visit: &mut dyn FnMut(&[Cell]) -> Result<(), E>) -> Result<(), E> {
    let mut row = Vec::new();
    while let Some(&code) = bytes.split_off_first() {
        match code {
            END => {
                visit(&row)?;
                row.clear();
            }
            INTEGER => row.push(Cell::Int(i64::from_le_bytes(take(&mut bytes)))),
            FLOAT => row.push(Cell::Float(f64::from_le_bytes(take(&mut bytes)))),
            TEXT | BLOB => {
                let length = u32::from_le_bytes(take(&mut bytes)) as usize;
                let body = bytes.split_off(..length).expect("a batch holds whole rows");
                row.push(if code == BLOB { Cell::Blob(body) } else { Cell::Text(String::from_utf8_lossy(body)) });
            }
            _ => row.push(Cell::Null),
        }
    }
    Ok(())
}

fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (head, rest) = bytes.split_first_chunk().expect("a batch holds whole rows");
    *bytes = rest;
    *head
}
