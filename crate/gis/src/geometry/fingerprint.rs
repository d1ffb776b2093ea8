//! Tells whether geometries are the same but for how they were written down.

use super::Parts;
use alidade_project::{Column, FieldType, Shape, Shapes, Value};
use geo::Coord;
use rustc_hash::FxHashMap;

type Path = Vec<[u64; 2]>;

/// Equal for shapes with the same vertices and edges, whatever the order of their parts, the way that lines and rings
/// run, where rings start, and which vertices are repeated. Z and M are ignored. `None` for an empty shape.
pub fn fingerprint(shape: Shape) -> Option<Vec<u64>> {
    let parts = Some(Parts::of(shape)).filter(|parts| !parts.is_empty())?;
    let mut members: Vec<(u64, Vec<Path>)> = parts.points.iter().map(|&at| (0, vec![path(&[at])])).collect();
    members.extend(parts.lines.iter().map(|line| (1, vec![line_form(path(line))])));
    for polygon in &parts.polygons {
        let mut rings: Vec<Path> = polygon.iter().map(|ring| ring_form(path(ring))).collect();
        rings[1..].sort_unstable();
        members.push((2, rings));
    }
    members.sort_unstable();
    members.dedup();
    let mut numbers = Vec::with_capacity(2 * shape.vertices().len() + 3);
    for (dimension, paths) in members {
        numbers.extend([dimension, paths.len() as u64]);
        for path in paths {
            numbers.push(path.len() as u64);
            numbers.extend(path.as_flattened());
        }
    }
    Some(numbers)
}

/// A column for each layer, with the same number wherever the geometry is the same, and null where there is none.
pub fn numbered<const N: usize>(layers: [&Shapes; N], progress: &dyn Fn(f64)) -> [Column; N] {
    let (mut known, mut done, all) = (FxHashMap::default(), 0, layers.iter().map(|shapes| shapes.len()).sum::<usize>());
    layers.map(|shapes| {
        let numbers = shapes.iter().map(|shape| {
            done += 1;
            progress(done as f64 / all as f64);
            shape.and_then(fingerprint).map_or(Value::Null, |print| Value::Int(*known.entry(print).or_insert(done)))
        });
        Column::from_values(FieldType::Int64, numbers)
    })
}

fn path(vertices: &[Coord]) -> Path {
    // Adding zero turns -0 into 0.
    let mut path: Path = vertices.iter().map(|at| [at.x, at.y].map(|number| (number + 0.0).to_bits())).collect();
    path.dedup();
    path
}

fn line_form(mut line: Path) -> Path {
    if let [first, .., last] = line[..]
        && first == last
    {
        line.pop();
        line = ring_form(line);
        line.push(line[0]);
    } else if line.iter().rev().lt(&line) {
        line.reverse();
    }
    line
}

/// The least of its rotations, in either direction.
fn ring_form(ring: Path) -> Path {
    let backwards = ring.iter().rev().copied().collect();
    least_rotation(ring).min(least_rotation(backwards))
}

fn least_rotation(mut ring: Path) -> Path {
    // Of two starts that agree for some steps and then differ, the greater rules out those steps as starts too.
    let (mut starts, mut steps) = ([0, 1], 0);
    while starts[0].max(starts[1]).max(steps) < ring.len() {
        let [a, b] = starts.map(|start| ring[(start + steps) % ring.len()]);
        steps += 1;
        if a != b {
            let greater = usize::from(b > a);
            starts[greater] += std::mem::take(&mut steps);
            starts[greater] += usize::from(starts[0] == starts[1]);
        }
    }
    ring.rotate_left(starts[0].min(starts[1]));
    ring
}
