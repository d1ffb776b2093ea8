use super::rings::signed_area;
use super::write::simple_parts;
use super::{HEADER_BYTES, LINE, MULTIPOINT, POINT, POLYGON, SIGNATURE};
use alidade_project::{Shape, Shapes};

const NO_MEASURE: f64 = -f64::MAX;

/// x, y, z and m.
type Position = [f64; 4];

/// The least and the greatest of each.
#[derive(Clone, Copy)]
struct Bounds([Position; 2]);

impl Bounds {
    const EMPTY: Bounds = Bounds([[f64::NAN; 4]; 2]);

    fn with(self, positions: &[Position]) -> Bounds {
        let Bounds([mut least, mut greatest]) = self;
        for position in positions {
            for axis in 0..4 {
                (least[axis], greatest[axis]) = (least[axis].min(position[axis]), greatest[axis].max(position[axis]));
            }
        }
        Bounds([least, greatest])
    }

    fn put_box(self, out: &mut Vec<u8>) {
        self.0.iter().for_each(|corner| put(out, [corner[0], corner[1]], 0.0));
    }

    fn put_range(self, axis: usize, out: &mut Vec<u8>) {
        put(out, self.0.map(|corner| corner[axis]), 0.0);
    }
}

fn put(out: &mut Vec<u8>, numbers: impl IntoIterator<Item = f64>, if_none: f64) {
    numbers.into_iter().for_each(|number| out.extend(if number.is_nan() { if_none } else { number }.to_le_bytes()));
}

fn words(bytes: usize) -> [u8; 4] {
    ((bytes / 2) as u32).to_be_bytes()
}

/// The .shp and the .shx of those parts of some rows that are of `kind`.
pub fn write_shp(shapes: &Shapes, rows: &[usize], kind: u32) -> (Vec<u8>, Vec<u8>) {
    let code = kind + if shapes.has_z() { 10 } else { 20 * u32::from(shapes.has_m()) };
    let (mut shp, mut shx, mut all) = (vec![0; HEADER_BYTES], vec![0; HEADER_BYTES], Bounds::EMPTY);
    let (mut record, mut positions, mut starts) = (Vec::new(), Vec::new(), Vec::new());
    for (number, &row) in (1_u32..).zip(rows) {
        record.clear();
        gather(shapes.get(row), kind, &mut positions, &mut starts);
        record.extend(if positions.is_empty() { 0 } else { code }.to_le_bytes());
        if !positions.is_empty() {
            let bounds = Bounds::EMPTY.with(&positions);
            all = all.with(&bounds.0);
            if kind != POINT {
                bounds.put_box(&mut record);
                let counts = (kind != MULTIPOINT).then_some(starts.len()).into_iter().chain([positions.len()]);
                counts.chain(starts.iter().copied()).for_each(|count| record.extend((count as u32).to_le_bytes()));
            }
            put(&mut record, positions.iter().flat_map(|position| [position[0], position[1]]), 0.0);
            for (axis, if_none) in
                [shapes.has_z().then_some((2, 0.0)), shapes.has_m().then_some((3, NO_MEASURE))].into_iter().flatten()
            {
                if kind != POINT {
                    bounds.put_range(axis, &mut record);
                }
                put(&mut record, positions.iter().map(|position| position[axis]), if_none);
            }
        }
        shx.extend([words(shp.len()), words(record.len())].as_flattened());
        shp.extend([number.to_be_bytes(), words(record.len())].as_flattened());
        shp.extend_from_slice(&record);
    }
    for file in [&mut shp, &mut shx] {
        let mut header =
            [&SIGNATURE[..], &[0; 20], &words(file.len()), &1000_u32.to_le_bytes(), &code.to_le_bytes()].concat();
        all.put_box(&mut header);
        [2, 3].into_iter().for_each(|axis| all.put_range(axis, &mut header));
        file[..HEADER_BYTES].copy_from_slice(&header);
    }
    (shp, shx)
}

/// The vertices of a shape's parts of `kind`, and where each line or ring starts.
fn gather(shape: Option<Shape>, kind: u32, positions: &mut Vec<Position>, starts: &mut Vec<usize>) {
    positions.clear();
    starts.clear();
    let mut add = |part: Shape, is_reversed: bool| {
        let start = positions.len();
        starts.extend(matches!(kind, LINE | POLYGON).then_some(start));
        positions.extend(part.vertices().iter().enumerate().map(|(vertex, at)| {
            let measures = part.measures(vertex);
            [at.x, at.y, measures.z, measures.m]
        }));
        if is_reversed {
            positions[start..].reverse();
        }
    };
    let Some(shape) = shape else { return };
    simple_parts(shape, &mut |part| match (part.kind().dimension(), kind) {
        (Some(0), POINT | MULTIPOINT) | (Some(1), LINE) => add(part, false),
        (Some(2), POLYGON) => {
            for (at, ring) in part.parts().filter(|ring| !ring.is_empty()).enumerate() {
                add(ring, (signed_area(ring.vertices()) > 0.0) == (at == 0));
            }
        }
        _ => {}
    });
}
