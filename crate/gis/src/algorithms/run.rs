use super::Inputs;
use alidade_message::{Arg, Message, Result, count, grouped, list, msg, private};
use alidade_project::{Column, Crs, Layer, Receipt, Table};
use std::{cell::Cell, rc::Rc};

/// How many of the features that a warning is about it names.
const EXAMPLES: usize = 5;

pub struct Output {
    pub table: Table,
    pub receipt: Receipt,
    /// The fields that the algorithm added, by the names that they got.
    pub new_fields: Vec<String>,
}

/// What [`Algorithm::run`](super::Algorithm::run) works with.
pub struct Run<'a> {
    inputs: Inputs,
    /// One for each of `inputs`, until it is taken.
    tables: Vec<Option<Table>>,
    find_crs: &'a mut dyn FnMut(&str) -> Result<Crs>,
    report_progress: &'a dyn Fn(f64),
    progress: Cell<f64>,
    receipt: Receipt,
    new_fields: Vec<String>,
    expects_rows: bool,
}

impl<'a> Run<'a> {
    pub fn new(
        inputs: Inputs,
        tables: Vec<Table>,
        find_crs: &'a mut dyn FnMut(&str) -> Result<Crs>,
        report_progress: &'a dyn Fn(f64),
    ) -> Self {
        let receipt = Receipt { rows_in: tables.first().map(Table::len), ..Receipt::default() };
        let tables = tables.into_iter().map(Some).collect();
        Run {
            inputs,
            tables,
            find_crs,
            report_progress,
            progress: Cell::new(0.0),
            receipt,
            new_fields: Vec::new(),
            expects_rows: true,
        }
    }

    pub fn layer(&self, param: &str) -> Rc<Layer> {
        self.inputs.layer(param).clone()
    }

    /// The layers of an input that is a list.
    pub fn layers(&self, param: &str) -> impl Iterator<Item = &Layer> {
        self.inputs.0.iter().filter(move |(input, _)| input.param == param).map(|(_, layer)| &**layer)
    }

    /// Takes the next table of an optional input, or of a list.
    pub fn next_table(&mut self, param: &str) -> Option<Table> {
        let tables = self.inputs.0.iter().zip(&mut self.tables);
        tables.filter(|((input, _), _)| input.param == param).find_map(|(_, table)| table.take())
    }

    /// Takes the table of a required input.
    pub fn table(&mut self, param: &str) -> Table {
        self.next_table(param).expect("a required input is taken once")
    }

    /// Ask before computing: the job starts over if the EPSG table has to be fetched.
    pub fn crs(&mut self, text: &str) -> Result<Crs> {
        (self.find_crs)(text)
    }

    /// Cheap enough to call for every row.
    pub fn progress(&self, fraction: f64) {
        if fraction >= self.progress.get() + 0.005 {
            self.progress.set(fraction);
            (self.report_progress)(fraction.min(1.0));
        }
    }

    /// For a receipt whose rows in are not just the first input's.
    pub fn count_rows_in(&mut self, rows: usize) {
        self.receipt.rows_in = Some(rows);
    }

    /// For an algorithm whose empty result is good news, and no cause for a warning.
    pub fn expect_no_rows(&mut self) {
        self.expects_rows = false;
    }

    /// For code that the tools share, which knows no run.
    pub(super) fn receipt(&mut self) -> &mut Receipt {
        &mut self.receipt
    }

    /// A total, or something assumed.
    pub fn note(&mut self, note: Message) {
        self.receipt.notes.push(note);
    }

    /// Something dropped, repaired or unmatched.
    pub fn warn(&mut self, warning: Message) {
        self.receipt.warnings.push(warning);
    }

    /// Warns of the features with these ids, if there are any. `warning` gets "3 features (id 4, 9, 12)".
    pub fn warn_of(&mut self, ids: &[u32], warning: fn(Message) -> Message) {
        features(ids).into_iter().for_each(|rows| self.warn(warning(rows)));
    }

    pub fn add_field(&mut self, table: &mut Table, name: &str, column: Column) {
        let given = table.add_field(name, column);
        if given != name {
            self.warn(msg!(
                "The name \"{name}\" was taken, so the new field is \"{given}\".",
                name = name,
                given = &given
            ));
        }
        self.new_fields.push(given);
    }

    pub(super) fn finish(mut self, table: Table) -> Output {
        self.receipt.rows_out = Some(table.len());
        if table.is_empty() && self.expects_rows {
            self.warn(msg!("The result has no rows."));
        }
        Output { table, receipt: self.receipt, new_fields: self.new_fields }
    }
}

/// "3 features (id 4, 9, 12)", if there are any.
pub fn features(ids: &[u32]) -> Option<Message> {
    let (features, examples) = (count(ids.len(), "feature", "features"), list(ids.iter().take(EXAMPLES).copied()));
    match ids.len() {
        0 => None,
        1..=EXAMPLES => Some(msg!("{features} (id {ids})", features = features, ids = examples)),
        _ => Some(msg!("{features} (id {ids} and more)", features = features, ids = examples)),
    }
}

/// With at least four significant digits, from 1 up.
fn figure(number: f64) -> String {
    match number {
        1000.0.. => grouped(number.round() as u64),
        _ => format!(
            "{:.*}",
            if number < 10.0 {
                3
            } else if number < 100.0 {
                2
            } else {
                1
            },
            number + 0.0
        ),
    }
}

/// A total area for a receipt.
pub fn area(m2: f64) -> Arg {
    private(if m2 < 1e6 { figure(m2) + " m²" } else { figure(m2 / 1e6) + " km²" })
}

/// A total length for a receipt.
pub fn length(metres: f64) -> Arg {
    private(if metres < 1e3 { figure(metres) + " m" } else { figure(metres / 1e3) + " km" })
}
