//! A SQLite database in memory, for GeoPackage and for SQL.
//!
//! SQLite is C, which our modules hold none of. In WebAssembly the host lends its own through [`install`]; natively it
//! is linked in. Either way, rows cross in batches of bytes.

#[cfg(not(target_arch = "wasm32"))]
mod native;
mod wire;

pub use wire::{Batch, Cell};

use alidade_message::{Error, Result, error, private};
use std::cell::RefCell;
use std::rc::Rc;

/// What SQL calls the one function of ours. It takes any arguments, and is deterministic.
pub const FUNCTION: &str = "alidade";
const BATCH_BYTES: usize = 1 << 20;

/// Gets a row of arguments and gives a row of one cell, or nothing to end the statement.
pub type Callback = Rc<dyn Fn(&[u8]) -> Option<Vec<u8>>>;
pub type Function = dyn Fn(&[Cell], &mut Batch) -> Result<()>;

/// Errors are SQLite's own words.
pub trait Engine {
    fn is_loaded(&self) -> bool;

    /// A copy of a file, or with no bytes a new database.
    fn open(&self, file: &[u8]) -> Result<Box<dyn Connection>, String>;
}

pub trait Connection {
    /// Runs one statement for each row of `parameters`. Its rows go to `sink` for as long as that returns true.
    fn run(
        &self,
        sql: &str,
        parameters: &[u8],
        sink: &mut dyn FnMut(&[u8]) -> bool,
        function: Callback,
    ) -> Result<(), String>;

    fn export(&mut self) -> Result<Vec<u8>, String>;
}

thread_local! {
    #[cfg(target_arch = "wasm32")]
    static ENGINE: RefCell<Option<Box<dyn Engine>>> = const { RefCell::new(None) };
    #[cfg(not(target_arch = "wasm32"))]
    static ENGINE: RefCell<Option<Box<dyn Engine>>> = RefCell::new(Some(Box::new(native::Linked)));
}

pub fn install(engine: Box<dyn Engine>) {
    ENGINE.set(Some(engine));
}

pub struct Database {
    connection: Box<dyn Connection>,
    function: Rc<Function>,
}

impl Database {
    /// A copy of a file, or with no bytes a new database. `load` asks the host's `sqlite` service, if need be.
    pub fn open(file: &[u8], load: &mut dyn FnMut() -> Result<()>) -> Result<Database> {
        if !ENGINE.with_borrow(|engine| engine.as_ref().is_some_and(|engine| engine.is_loaded())) {
            load()?;
        }
        let connection = ENGINE.with_borrow(|engine| match engine {
            Some(engine) => engine.open(file).map_err(failure),
            None => Err(error!("unsupported", "This worker has no SQLite.")),
        })?;
        let database = Database { connection, function: Rc::new(|_, _| Err(failure("no such function".into()))) };
        database.execute("PRAGMA journal_mode = OFF")?;
        Ok(database)
    }

    /// Gives [`FUNCTION`] its body, which pushes one cell.
    pub fn define(&mut self, function: Rc<Function>) {
        self.function = function;
    }

    pub fn execute(&self, sql: &str) -> Result<()> {
        self.query(sql, &mut |_| Ok(()))
    }

    pub fn query(&self, sql: &str, visit: &mut dyn FnMut(&[Cell]) -> Result<()>) -> Result<()> {
        let mut no_parameters = Batch::default();
        no_parameters.end_row();
        self.run(sql, &no_parameters, visit)
    }

    /// Runs `sql` so many times, with the parameters that `fill` pushes for each.
    pub fn insert(&self, sql: &str, rows: usize, fill: &mut dyn FnMut(usize, &mut Batch)) -> Result<()> {
        self.execute("BEGIN")?;
        let mut batch = Batch::default();
        for row in 0..rows {
            fill(row, &mut batch);
            batch.end_row();
            if batch.bytes.len() > BATCH_BYTES || row + 1 == rows {
                self.run(sql, &batch, &mut |_| Ok(()))?;
                batch.bytes.clear();
            }
        }
        self.execute("COMMIT")
    }

    /// The database as a file.
    pub fn export(mut self) -> Result<Vec<u8>> {
        self.connection.export().map_err(failure)
    }

    fn run(&self, sql: &str, parameters: &Batch, visit: &mut dyn FnMut(&[Cell]) -> Result<()>) -> Result<()> {
        let fault = Rc::new(RefCell::new(None));
        let (function, function_fault) = (self.function.clone(), fault.clone());
        let callback = move |arguments: &[u8]| {
            let mut result = Batch::default();
            let called = wire::each_row(arguments, &mut |arguments| function(arguments, &mut result));
            result.end_row();
            called.map(|()| result.bytes).map_err(|error| function_fault.replace(Some(error))).ok()
        };
        let mut sink = |rows: &[u8]| wire::each_row(rows, visit).map_err(|error| fault.replace(Some(error))).is_ok();
        let ended = self.connection.run(sql, &parameters.bytes, &mut sink, Rc::new(callback));
        fault.take().map_or(ended.map_err(failure), Err)
    }
}

/// A name as SQL spells it, whatever it holds.
pub fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', " "))
}

/// A text as SQL spells it. A NUL, which would end the statement, becomes a space.
pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''").replace('\0', " "))
}

fn failure(words: String) -> Error {
    /// How those of SQLite's complaints begin that never quote a value.
    const HARMLESS: &str = "no such|misuse of|too many|integer overflow|malformed JSON|datatype mismatch|aggregate \
        functions|HAVING clause|frame |RANGE with|argument of|second argument|wrong number|row value|sub-select|\
        recursive|multiple re|circular ref|cannot use|cannot override|unsupported frame|database disk image|file is not|\
        ON clause|DISTINCT|FILTER|Expression tree";
    if words.contains("disk is full") || words.contains("out of memory") {
        return error!("too_large", "There is not enough memory for so much data.");
    }
    let is_harmless = HARMLESS.split('|').any(|start| words.starts_with(start));
    error!("sqlite", "SQLite says: {words}.", words = if is_harmless { words.into() } else { private(words) })
}
