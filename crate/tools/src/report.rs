use alidade_message::Message;
use alidade_project::Receipt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// What a tool has to say. It keeps data apart from structure, so that values can be kept from the model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub receipt: Receipt,
    /// Names, types and row counts. Never a cell, a coordinate or a figure computed from them.
    pub facts: Map<String, Value>,
    /// Everything else. The model gets it only while values are sent.
    pub values: Map<String, Value>,
    pub table: Option<ResultTable>,
    /// For the person alone. It is a [`Chart`](crate::Chart), as JSON so that the core needs no code for it.
    pub chart: Option<Value>,
    /// A JPEG in base64, for the model to look at.
    pub picture: Option<String>,
    /// Why the result may not be what was wanted. After Apply, the model is then asked to look.
    pub doubt: Option<Message>,
    /// For the history, where the call's own summary could not know how many features it would change.
    pub summary: Option<Message>,
    /// The box in WGS84 that a read moves the person's map to.
    pub view: Option<[f64; 4]>,
    /// What is selected from now on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<crate::Selection>,
    #[serde(skip)]
    pub directive: Option<Directive>,
}

/// Rows for the chat. The model gets the first few, and only while values are sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ResultTable {
    pub columns: Vec<String>,
    #[ts(type = "unknown[][]")]
    pub rows: Vec<Vec<Value>>,
    /// Before any limit.
    pub total_rows: usize,
    /// It is an answer for the person. Other tables are shown only when the model may not read them.
    pub show: bool,
}

/// What a tool that runs instantly asks of the loop.
#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    LoadSkill(String),
    Ask(Question),
    Checklist(Vec<ChecklistItem>),
    Remember(String),
    ApplyNow,
    Withdraw(String),
    /// Of this box in WGS84, or of the current view.
    RenderMap(Option<[f64; 4]>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Question {
    pub question: String,
    /// Short answers to offer as buttons.
    #[serde(default)]
    pub options: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct ChecklistItem {
    pub text: String,
    pub state: ItemState,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ItemState {
    Todo,
    Doing,
    Done,
}

impl Report {
    pub fn fact(mut self, name: &str, fact: impl Into<Value>) -> Self {
        self.facts.insert(name.into(), fact.into());
        self
    }

    pub fn value(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.values.insert(name.into(), value.into());
        self
    }

    /// As one object, with at most `most_rows` of the table. Without `values`, nothing in it comes from the data.
    pub fn to_json(&self, values: bool, most_rows: usize) -> Map<String, Value> {
        let mut json = self.facts.clone();
        let mut put = |name: &str, value: Value| drop(json.insert(name.into(), value));
        for (name, rows) in [("rows_in", self.receipt.rows_in), ("rows_out", self.receipt.rows_out)] {
            rows.into_iter().for_each(|rows| put(name, rows.into()));
        }
        for (name, value) in &self.values {
            put(name, if values { value.clone() } else { "[withheld]".into() });
        }
        if let Some(table) = &self.table {
            put("columns", table.columns.clone().into());
            put("total_rows", table.total_rows.into());
            put(
                "rows",
                if values { table.rows.iter().take(most_rows).cloned().collect() } else { "[withheld]".into() },
            );
            let rows = table.rows.len();
            if values && most_rows < rows {
                let rest = "To read others, ask again with a condition or another order.";
                put("rows_cut", format!("You have the first {most_rows} of {rows} rows. {rest}").into());
            }
        }
        let warnings = self.receipt.warnings.iter().chain(&self.doubt).collect::<Vec<_>>();
        for (name, lines) in [("notes", self.receipt.notes.iter().collect()), ("warnings", warnings)] {
            if !lines.is_empty() {
                put(name, lines.iter().map(|line| line.render(values)).collect());
            }
        }
        json
    }
}

impl From<Receipt> for Report {
    fn from(receipt: Receipt) -> Self {
        Report { receipt, ..Report::default() }
    }
}

impl From<Directive> for Report {
    fn from(directive: Directive) -> Self {
        Report { directive: Some(directive), ..Report::default() }
    }
}
