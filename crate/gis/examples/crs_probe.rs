//! Answers `data/sweep.py`, which compares us with PROJ. Each line in is JSON with a `crs` and WGS84 `points`.

use alidade_gis::crs::{Transform, resolve, texts};
use alidade_message::Result;
use alidade_project::Crs;
use geo::Coord;
use serde_json::{Value, json};
use std::{io, rc::Rc};

fn answer(question: &Value, table: &Rc<Vec<u8>>) -> Result<Value> {
    let crs = resolve(question["crs"].as_str().unwrap_or_default(), &mut || Ok(table.clone()))?;
    let (there, back) = (Transform::new(&Crs::wgs84(), &crs)?, Transform::new(&crs, &Crs::wgs84())?);
    let points: Vec<[f64; 2]> = serde_json::from_value(question["points"].clone()).unwrap_or_default();
    let moved: Vec<_> = points.into_iter().map(|at| there.point(at.into())).collect();
    let pair = |at: Option<Coord>| at.map(|at| [at.x, at.y]);
    let mut answer = json!({
        "id": crs.id,
        "proj": crs.proj,
        "there": moved.iter().map(|at| pair(*at)).collect::<Vec<_>>(),
        "back": moved.iter().map(|at| pair(back.point((*at)?))).collect::<Vec<_>>(),
    });
    if question["texts"] == true {
        let texts = texts(&crs, &mut || Ok(table.clone()))?;
        answer["texts"] = json!([texts.wkt, texts.esri_wkt, texts.projjson.to_string()]);
    }
    Ok(answer)
}

fn main() -> io::Result<()> {
    let table = Rc::new(include_bytes!("../data/epsg.tsv").to_vec());
    for line in io::stdin().lines() {
        let answer = answer(&serde_json::from_str(&line?)?, &table);
        println!("{}", answer.unwrap_or_else(|error| json!({ "error": error.to_string() })));
    }
    Ok(())
}
