//! Replays the general XML suites of the JTS Topology Suite against the kernels that the algorithms use.
//!
//! The suites are read from `../shared/jts`, beside the checkout. Cases that differ are listed in `differences.txt`.

mod compare;
mod operations;
pub mod wkt;

use operations::{Call, Verdict};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// How many operations of each topic are run, and why the others are not.
const COUNTS: &[(&str, usize)] = &[
    ("boundary", 12),
    ("buffer", 46),
    ("centroid", 38),
    ("convex hull", 14),
    ("densify", 14),
    ("distance", 54),
    ("interior point", 24),
    ("left out: fixed precision", 185),
    ("left out: not offered", 109),
    ("overlay", 755),
    ("polygonize", 6),
    ("predicates", 374),
    ("simplify", 18),
    ("validity", 841),
];
const AT_LEAST_99_PERCENT: [&str; 4] = ["overlay", "predicates", "validity", "buffer"];

#[test]
fn the_suites_agree_but_for_the_listed_differences() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/jts");
    let Ok(entries) = std::fs::read_dir(&folder) else {
        return eprintln!("skipped: there are no JTS suites in {}", folder.display());
    };
    let (mut counts, mut differences) = (BTreeMap::new(), BTreeMap::new());
    for path in entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("xml".as_ref())) {
        let (suite, text) = (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        for_each_call(&text, &mut |label, call| {
            let Verdict { topic, difference } = match suite.ends_with("Prec") {
                true => Verdict { topic: "left out: fixed precision", difference: None },
                false => operations::replay(&call),
            };
            *counts.entry(topic).or_insert(0) += 1;
            differences.extend(difference.map(|found| (format!("{suite} {label}"), (topic, found))));
        });
    }

    let listed: BTreeSet<&str> =
        include_str!("differences.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let unlisted = differences.iter().filter(|(label, _)| !listed.contains(label.as_str()));
    let unlisted: Vec<_> = unlisted.map(|(label, (_, found))| format!("{label}\n    {found:.400}")).collect();
    assert!(unlisted.is_empty(), "these differ from JTS:\n{}", unlisted.join("\n"));
    let mended: Vec<_> = listed.iter().filter(|&&label| !differences.contains_key(label)).collect();
    assert!(mended.is_empty(), "these now agree, so take them out of differences.txt: {mended:#?}");
    assert_eq!(counts.clone().into_iter().collect::<Vec<_>>(), COUNTS);
    for topic in AT_LEAST_99_PERCENT {
        let differing = differences.values().filter(|(of, _)| *of == topic).count();
        assert!(differing * 100 <= counts[topic], "{differing} of {} differ in {topic}", counts[topic]);
    }
}

/// A call's label is its case, its place in the case, both counted from 1, and its operation.
fn for_each_call(xml: &str, visit: &mut dyn FnMut(String, Call)) {
    let document = roxmltree::Document::parse(xml).unwrap();
    let text = |node: roxmltree::Node| {
        node.children().filter(|child| child.is_text()).filter_map(|child| child.text()).collect::<String>()
    };
    for (case, number) in document.descendants().filter(|node| node.has_tag_name("case")).zip(1..) {
        let shape = |name: &str| {
            let found = case.children().find(|child| child.has_tag_name(name.to_lowercase().as_str()));
            found.map(|node| wkt::read(&text(node)))
        };
        for (op, place) in case.descendants().filter(|node| node.has_tag_name("op")).zip(1..) {
            let (name, args) = (op.attribute("name").unwrap(), ["arg1", "arg2", "arg3"].map(|arg| op.attribute(arg)));
            let shapes: Vec<_> = args.iter().flatten().filter_map(|arg| shape(arg)).collect();
            let argument = args.into_iter().flatten().nth(shapes.len()).unwrap_or_default().trim();
            let expected = text(op);
            let call = Call { name: &name.to_lowercase(), shapes, argument, expected: expected.trim() };
            visit(format!("{number}.{place} {name}"), call);
        }
    }
}
