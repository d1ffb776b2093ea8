//! Expected values: GEOS's equals for geometry, and pandas' drop_duplicates after sort_values.

use crate::{rows::*, support::*};
use geo::wkt;
use serde_json::json;

#[test]
fn the_first_by_an_order_is_kept_and_rows_stay_in_place() {
    let output = run("remove_duplicates", json!({ "layer": "0", "by": ["state"], "order_by": ["pop"] }), &[&towns()]);
    assert_eq!(output.table.ids, [2, 5, 7]);
    assert_says(&output, "Some duplicates differ in name, pop.");
    let params = json!({ "layer": "0", "by": ["state"], "invert": true });
    assert_eq!(cells(&run("remove_duplicates", params, &[&towns()]).table, "duplicate_of"), json!([1, 1, 2, 1]));
}

#[test]
fn geometry_is_the_same_however_it_is_written() {
    let layer = table([
        wkt!(POLYGON((0. 0.,9. 0.,9. 9.,0. 0.),(4. 1.,5. 1.,5. 2.,4. 1.),(7. 1.,8. 1.,8. 2.,7. 1.))).into(),
        wkt!(MULTIPOLYGON(((9. 9.,9. 0.,9. 0.,0. 0.,9. 9.),(8. 1.,8. 2.,7. 1.,8. 1.),(4. 1.,5. 2.,5. 1.,4. 1.))))
            .into(),
        polygon(&[(0.0, 0.0), (9.0, 0.0), (9.0, 9.0)]),
        line(&[(0.0, 0.0), (9.0, 0.0), (9.0, 9.0), (0.0, 0.0)]),
        line(&[(9.0, 0.0), (0.0, 0.0), (9.0, 9.0), (9.0, 0.0)]),
        line(&[(0.0, 0.0), (9.0, 0.0), (9.0, 9.0)]),
        line(&[(9.0, 9.0), (9.0, 0.0), (0.0, 0.0)]),
        line(&[(9.0, 0.0), (9.0, 9.0), (0.0, 0.0)]),
    ]);
    let output =
        run("remove_duplicates", json!({ "layer": "0", "geometry": true }), &[&and_nothing(and_nothing(layer))]);
    assert_eq!(output.table.ids, [1, 3, 4, 6, 8, 9, 10]);
    assert_says(&output, "nothing to compare in 2 features");
}

#[test]
fn by_default_everything_must_be_the_same() {
    let layer = with(table([0.0, 0.0, 0.0, 1.0].map(|x| point(x, 0.0))), json!({ "n": [null, null, 1, 1] }));
    let ids = |params| run("remove_duplicates", params, &[&layer]).table.ids;
    assert_eq!(ids(json!({ "layer": "0" })), [1, 3, 4]);
    assert_eq!(ids(json!({ "layer": "0", "geometry": false })), [1, 3]);
    assert_eq!(ids(json!({ "layer": "0", "by": ["n"] })), [1, 2, 3]);
}
