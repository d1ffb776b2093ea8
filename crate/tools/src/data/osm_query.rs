//! Overpass QL. Every key and value is a quoted string, and none is a pattern.

use alidade_message::{Result, bail};

/// Keeps the address of the request short enough for any server.
const MOST_STATEMENTS: usize = 24;
const LONGEST_TAG: usize = 255;
/// What the server is given. The host waits longer.
const SECONDS: u32 = 180;

pub enum Area {
    /// West, south, east and north.
    Box([f64; 4]),
    /// The inside of a way or a relation.
    Inside(&'static str, u64),
}

/// The filters of each statement: a feature is wanted if it passes one statement's.
pub fn filters(tags: &[String], any: bool) -> Result<Vec<String>> {
    let (mut wanted, mut unwanted) = (Vec::new(), String::new());
    for tag in tags {
        let (key, values) = tag.split_once('=').unwrap_or((tag, "*"));
        let (key, is_negated) = key.trim().strip_suffix('!').map_or((key, false), |key| (key, true));
        let key = quoted(key, tag)?;
        let mut choices = Vec::new();
        for value in values.split('|').map(str::trim) {
            choices.push(match (value, is_negated) {
                ("*", false) => format!("[{key}]"),
                ("*", true) => format!("[!{key}]"),
                (_, false) => format!("[{key}={}]", quoted(value, tag)?),
                (_, true) => format!("[{key}!={}]", quoted(value, tag)?),
            });
        }
        if is_negated { unwanted.extend(choices) } else { wanted.push(choices) }
    }
    if wanted.is_empty() {
        bail!("invalid_arguments", "Name at least one tag that the features have, such as amenity=school.");
    }
    let sizes = wanted.iter().map(Vec::len);
    if (if any { sizes.sum() } else { sizes.fold(1, usize::saturating_mul) }) > MOST_STATEMENTS {
        bail!(
            "invalid_arguments",
            "The tags make more than {most} combinations. Ask for the key alone, and filter afterwards.",
            most = MOST_STATEMENTS
        );
    }
    let with_each = |starts: Vec<String>, choices: &Vec<String>| {
        starts.iter().flat_map(|start| choices.iter().map(move |choice| format!("{start}{choice}"))).collect()
    };
    let statements = if any { wanted.concat() } else { wanted.iter().fold(vec![String::new()], with_each) };
    Ok(statements.into_iter().map(|filters| filters + &unwanted).collect())
}

fn quoted(text: &str, tag: &str) -> Result<String> {
    let text = text.trim();
    if text.is_empty() || text.chars().count() > LONGEST_TAG || text.contains(char::is_control) {
        bail!(
            "invalid_arguments",
            "\"{tag}\" is not a tag. Write key, key=value, key=one|other or key!=value.",
            tag = tag
        );
    }
    Ok(format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// With `centres`, the server sends one position for each feature in place of its shape.
pub fn query(filters: &[String], area: &Area, centres: bool) -> String {
    let in_box = |west, south, east, north| format!("({south},{west},{north},{east})");
    let (start, places) = match *area {
        Area::Box([west, south, east, north]) if west > east => {
            (String::new(), vec![in_box(west, south, 180.0, north), in_box(-180.0, south, east, north)])
        }
        Area::Box([west, south, east, north]) => (String::new(), vec![in_box(west, south, east, north)]),
        // The count tells an outline that the server has no area for from an area with nothing in it.
        Area::Inside(kind, id) => (format!("{kind}({id});map_to_area->.a;.a out count;"), vec!["(area.a)".into()]),
    };
    let statements = filters.iter().flat_map(|filters| places.iter().map(move |place| format!("nwr{filters}{place};")));
    let statements: String = statements.collect();
    format!("[out:json][timeout:{SECONDS}];{start}({statements});out {};", if centres { "tags center" } else { "geom" })
}
