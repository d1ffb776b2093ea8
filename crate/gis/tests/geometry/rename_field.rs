//! Expected values: SQLite, for ALTER TABLE RENAME COLUMN.

use crate::{rows::*, support::*};
use serde_json::json;

#[test]
fn a_field_keeps_its_place_and_takes_no_other_name() {
    let rename = |name| json!({ "layer": "0", "field": "state", "name": name });
    let output = run("rename_field", rename("State"), &[&towns()]);
    assert_eq!(headings(&output.table), ["name", "State", "pop"]);
    assert_eq!(output.table.column("State"), towns().column("state"));
    assert_refused("rename_field", rename("POP"), &[&towns()], "two fields named");
    assert_refused("rename_field", rename(" "), &[&towns()], "cannot be empty");
}
