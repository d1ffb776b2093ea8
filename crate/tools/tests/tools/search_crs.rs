use crate::bench::Bench;
use serde_json::json;

#[test]
fn systems_are_found_by_name_and_by_where_a_layer_lies() {
    let mut bench = Bench::default();
    bench.import(&[("wells.csv", b"name,lon,lat\nA,5.1,52.1\n")], json!({})).unwrap();
    let mut search = |args| bench.call("search_crs", args).map(|outcome| outcome.report);
    let named = search(json!({ "query": "Lambert 93", "limit": 1 })).unwrap().to_json(false, 0);
    assert_eq!((&named["systems"][0]["crs"], &named["systems"][0]["unit"]), (&json!("EPSG:2154"), &json!("metre")));

    let local = search(json!({ "layer": "wells" })).unwrap();
    assert!(local.values["systems"].as_array().unwrap().iter().any(|system| system["crs"] == "EPSG:28992"));
    assert_eq!(local.to_json(false, 0)["systems"], "[withheld]");
    assert_eq!(search(json!({ "near": [52.1, 105.1] })).unwrap_err().kind, "invalid_arguments");
}

#[test]
fn coordinates_that_do_not_fit_are_refused() {
    let mut bench = Bench::default();
    bench.import(&[("pumps.csv", b"name,x,y\nB,155000,463000\n")], json!({ "crs": "28992" })).unwrap();
    let call = json!({ "algorithm": "assign_crs", "params": { "layer": "pumps", "crs": "EPSG:4326" } });
    assert_eq!(bench.call("run_algorithm", call).unwrap_err().kind, "outside_crs");
}
