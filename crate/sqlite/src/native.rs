//! The linked SQLite, which does what `web/src/sqlite` does in a worker.

use crate::{BATCH_BYTES, Batch, Callback, Cell, Connection, Engine, FUNCTION, wire};
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Error, MAIN_DB, params_from_iter};
use std::cell::RefCell;

thread_local! {
    // Here, since rusqlite wants functions that can be sent to another thread.
    static CALLBACK: RefCell<Option<Callback>> = const { RefCell::new(None) };
}

pub struct Linked;

impl Engine for Linked {
    fn is_loaded(&self) -> bool {
        true
    }

    fn open(&self, file: &[u8]) -> Result<Box<dyn Connection>, String> {
        let mut connection = rusqlite::Connection::open_in_memory().map_err(words)?;
        if !file.is_empty() {
            let mut file = file.to_vec();
            // A file in write-ahead mode would look for its log.
            file.iter_mut().take(20).skip(18).for_each(|version| *version = 1);
            connection.deserialize_read_exact(MAIN_DB, &*file, file.len(), false).map_err(words)?;
        }
        connection.create_scalar_function(FUNCTION, -1, FunctionFlags::SQLITE_DETERMINISTIC, call).map_err(words)?;
        Ok(Box::new(connection))
    }
}

impl Connection for rusqlite::Connection {
    fn run(
        &self,
        sql: &str,
        parameters: &[u8],
        sink: &mut dyn FnMut(&[u8]) -> bool,
        function: Callback,
    ) -> Result<(), String> {
        let mut statement = self.prepare(sql).map_err(words)?;
        let width = statement.column_count();
        CALLBACK.set(Some(function));
        let ended = wire::each_row(parameters, &mut |parameters| {
            let (mut rows, mut batch) =
                (statement.query(params_from_iter(parameters.iter().map(value)))?, Batch::default());
            while let Some(row) = rows.next()? {
                (0..width).for_each(|column| batch.push(cell(row.get_ref_unwrap(column))));
                batch.end_row();
                if batch.bytes.len() > BATCH_BYTES && !sink(&std::mem::take(&mut batch.bytes)) {
                    break;
                }
            }
            sink(&batch.bytes);
            Ok(())
        });
        CALLBACK.set(None);
        ended.map_err(words)
    }

    fn export(&mut self) -> Result<Vec<u8>, String> {
        self.serialize(MAIN_DB).map(|file| file.to_vec()).map_err(words)
    }
}

fn call(context: &mut Context) -> Result<Value, Error> {
    let mut arguments = Batch::default();
    (0..context.len()).for_each(|at| arguments.push(cell(context.get_raw(at))));
    arguments.end_row();
    let answer = CALLBACK.with_borrow(|callback| callback.as_ref()?(&arguments.bytes)).ok_or(Error::InvalidQuery)?;
    let mut result = Value::Null;
    wire::each_row(&answer, &mut |row| {
        result = value(&row[0]);
        Ok::<_, Error>(())
    })?;
    Ok(result)
}

fn cell(value: ValueRef<'_>) -> Cell<'_> {
    match value {
        ValueRef::Null => Cell::Null,
        ValueRef::Integer(number) => Cell::Int(number),
        ValueRef::Real(number) => Cell::Float(number),
        ValueRef::Text(bytes) => Cell::Text(String::from_utf8_lossy(bytes)),
        ValueRef::Blob(bytes) => Cell::Blob(bytes),
    }
}

fn value(cell: &Cell) -> Value {
    match cell {
        Cell::Null => Value::Null,
        Cell::Int(number) => Value::Integer(*number),
        Cell::Float(number) => Value::Real(*number),
        Cell::Text(text) => Value::Text(text.to_string()),
        Cell::Blob(bytes) => Value::Blob(bytes.to_vec()),
    }
}

fn words(error: Error) -> String {
    match error {
        Error::SqlInputError { msg, .. } => msg,
        other => other.to_string(),
    }
}
