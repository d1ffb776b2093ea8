//! Expected values: SQLite, for ALTER TABLE DROP COLUMN.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn the_other_fields_stay() {
    let output = run("delete_fields", json!({ "layer": "0", "fields": ["NAME", "pop"] }), &[&towns()]);
    assert_eq!(output.table, columns(json!({ "state": ["N", "S", "N", "N", null, "S", "N"] })));
}
