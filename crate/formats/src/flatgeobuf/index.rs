//! The packed R-tree. Writers usually sort the features along a Hilbert curve first, which makes the tree tighter. Here
//! the person chooses the row order, and the tree is as correct without.

use alidade_project::Shape;

pub const NODE_SIZE: u16 = 16;
const NODE_BYTES: u64 = 40;

/// West, south, east and north.
pub type Bounds = [f64; 4];

pub fn bounds(shape: Shape) -> Option<Bounds> {
    shape.vertices().iter().map(|at| [at.x, at.y, at.x, at.y]).reduce(union)
}

pub fn union(one: Bounds, other: Bounds) -> Bounds {
    [one[0].min(other[0]), one[1].min(other[1]), one[2].max(other[2]), one[3].max(other[3])]
}

/// How many nodes each level has, from the leaves up. Even one leaf has a root above it.
fn levels(features: u64, node_size: u16) -> Vec<u64> {
    let mut levels = vec![features];
    while let [only] | [_, .., only @ 2..=u64::MAX] = levels[..] {
        levels.push(only.div_ceil(node_size.max(2).into()));
    }
    levels
}

pub fn length(features: u64, node_size: u16) -> u64 {
    levels(features, node_size).into_iter().fold(0, u64::saturating_add).saturating_mul(NODE_BYTES)
}

/// `leaves` are each feature's box, and where it starts after the index.
pub fn write(out: &mut Vec<u8>, leaves: Vec<(Bounds, u64)>) {
    let counts = levels(leaves.len() as u64, NODE_SIZE);
    let mut tree = vec![leaves];
    for level in 1..counts.len() {
        let first_child: u64 = counts[level..].iter().sum();
        let parents = tree[level - 1].chunks(NODE_SIZE.into()).zip((first_child..).step_by(NODE_SIZE.into()));
        let parent =
            |(nodes, first): (&[(Bounds, u64)], _)| (nodes.iter().map(|node| node.0).fold(nodes[0].0, union), first);
        tree.push(parents.map(parent).collect());
    }
    for (bounds, offset) in tree.into_iter().rev().flatten() {
        bounds.iter().for_each(|side| out.extend(side.to_le_bytes()));
        out.extend(offset.to_le_bytes());
    }
}
