//! TopoJSON: GeoJSON whose lines are lists of shared arcs.

use super::features::Features;
use super::geometry::{Geometries, Position, position};
use crate::json::{Scan, Scanner, Token};
use crate::{FileLayer, limits};
use alidade_message::{error, msg};

#[derive(Default)]
pub struct Topology {
    arcs: Vec<Vec<Position>>,
    /// The scale and the offset of x and of y, when positions are quantised.
    transform: Option<[[f64; 2]; 2]>,
}

/// Each of the topology's objects is a layer.
pub fn read(scanner: &mut Scanner, progress: &dyn Fn(f64)) -> Scan<Vec<FileLayer>> {
    let (mut topology, mut objects, mut crs) = (Topology::default(), None, None);
    scanner.members(&mut |scanner, key| {
        match key {
            "arcs" => return scanner.items(|scanner| topology.read_arc(scanner)),
            "transform" => return topology.read_transform(scanner),
            "objects" => objects = Some(*scanner),
            "crs" => crs = Some(*scanner),
            _ => {}
        }
        scanner.skip()
    })?;
    topology.decode_arcs();
    let (mut layers, mut vertices) = (Vec::new(), 0);
    let no_objects = || error!("invalid_file", "The topology has no objects.");
    objects.ok_or_else(no_objects)?.members(&mut |scanner, name| {
        let mut features = Features::new(progress);
        features.geometries.topology = Some(&topology);
        crs.map_or(Ok(()), |mut crs| features.geometries.read_crs(&mut crs))?;
        let (mut whole, mut rows) = (*scanner, None);
        scanner.members(&mut |scanner, key| {
            rows = if key == "geometries" { Some(*scanner) } else { rows };
            scanner.skip()
        })?;
        match rows {
            Some(mut rows) => rows.items(|scanner| features.topology_object(scanner))?,
            None => features.topology_object(&mut whole)?,
        }
        vertices += features.geometries.shapes.vertices().len();
        layers.push(FileLayer { name: name.trim().into(), ..features.finish() });
        Ok(limits::check_vertices(vertices)?)
    })?;
    if layers.is_empty() { Err(no_objects().into()) } else { Ok(layers) }
}

impl Topology {
    pub fn scaled(&self, mut position: Position) -> Position {
        if let Some([scale, offset]) = self.transform {
            (0..2).for_each(|axis| position[axis] = position[axis] * scale[axis] + offset[axis]);
        }
        position
    }

    /// Reads a list of arcs as the vertices of the open line.
    pub fn line(&self, scanner: &mut Scanner, geometries: &mut Geometries) -> Scan<()> {
        let mut shared = 0;
        scanner.items(|scanner| {
            let start = *scanner;
            let index = if let Token::Number(number, _) = scanner.token()? { number.as_f64() as i64 } else { i64::MAX };
            let arc = usize::try_from(index.max(!index)).ok().and_then(|index| self.arcs.get(index));
            let arc = arc.ok_or_else(|| start.invalid(msg!("A line names an arc that the topology does not have.")))?;
            // Each arc begins where the one before it ended.
            for step in shared..arc.len() {
                geometries.push(arc[if index < 0 { arc.len() - 1 - step } else { step }]);
            }
            shared = 1;
            Ok(limits::check_vertices(geometries.shapes.vertices().len())?)
        })
    }

    fn read_arc(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let mut arc = Vec::new();
        scanner.items(|scanner| position(scanner).map(|(position, _)| arc.push(position)))?;
        self.arcs.push(arc);
        Ok(())
    }

    fn read_transform(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let (start, tree) = (*scanner, scanner.tree()?);
        let pair = |name| Some([tree[name][0].as_f64()?, tree[name][1].as_f64()?]);
        self.transform = pair("scale").zip(pair("translate")).map(Into::into);
        if self.transform.is_none() && !tree.is_null() {
            return Err(start.invalid(msg!("The topology's transform needs a scale and a translation.")));
        }
        Ok(())
    }

    /// In a quantised topology, each position of an arc is a step from the one before.
    fn decode_arcs(&mut self) {
        if self.transform.is_none() {
            return;
        }
        let mut arcs = std::mem::take(&mut self.arcs);
        for arc in &mut arcs {
            let (mut x, mut y) = (0.0, 0.0);
            for position in arc {
                (x, y) = (x + position[0], y + position[1]);
                *position = self.scaled([x, y, position[2], position[3]]);
            }
        }
        self.arcs = arcs;
    }
}
