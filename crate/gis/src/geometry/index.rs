//! A packed tree of boxes. Unlike `rstar` it joins with itself, and a search allocates nothing.

use geo::Coord;

const FAN: usize = 8;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Coord,
    pub max: Coord,
}

impl Bounds {
    pub const EMPTY: Bounds =
        Bounds { min: Coord { x: f64::MAX, y: f64::MAX }, max: Coord { x: f64::MIN, y: f64::MIN } };
    pub const ALL: Bounds = Bounds { min: Bounds::EMPTY.max, max: Bounds::EMPTY.min };

    #[inline]
    pub fn at(at: Coord) -> Bounds {
        Bounds { min: at, max: at }
    }

    #[inline]
    pub fn of(vertices: &[Coord]) -> Bounds {
        vertices.iter().fold(Bounds::EMPTY, |bounds, &at| bounds.with(Bounds::at(at)))
    }

    #[inline]
    pub fn with(self, other: Bounds) -> Bounds {
        // Plain comparisons: `f64::min` is a function call in wasm.
        let (least, most) = (|a: f64, b: f64| if b < a { b } else { a }, |a: f64, b: f64| if b > a { b } else { a });
        Bounds {
            min: Coord { x: least(self.min.x, other.min.x), y: least(self.min.y, other.min.y) },
            max: Coord { x: most(self.max.x, other.max.x), y: most(self.max.y, other.max.y) },
        }
    }

    /// Of boxes that meet.
    pub fn shared(self, other: Bounds) -> Bounds {
        let Bounds { min, max } =
            Bounds { min: self.max, max: self.min }.with(Bounds { min: other.max, max: other.min });
        Bounds { min: max, max: min }
    }

    #[inline]
    pub fn holds(&self, other: &Bounds) -> bool {
        self.meets(&Bounds::at(other.min)) && self.meets(&Bounds::at(other.max))
    }

    #[inline]
    pub fn grown(self, by: f64) -> Bounds {
        Bounds { min: self.min - Coord { x: by, y: by }, max: self.max + Coord { x: by, y: by } }
    }

    #[inline]
    pub fn meets(&self, other: &Bounds) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }
}

pub struct BoxTree {
    /// The items, near ones together.
    order: Vec<u32>,
    /// The items' boxes in that order, then a box for every `FAN` of the level below.
    levels: Vec<Vec<Bounds>>,
}

impl BoxTree {
    pub fn new(boxes: &[Bounds]) -> BoxTree {
        let mut items: Vec<_> = boxes.iter().zip(0..).map(|(bounds, item)| (bounds.min + bounds.max, item)).collect();
        arrange(&mut items);
        let order: Vec<u32> = items.iter().map(|item| item.1).collect();
        let mut levels = vec![order.iter().map(|&item| boxes[item as usize]).collect::<Vec<_>>()];
        while let Some(below) = levels.last().filter(|below| below.len() > 1) {
            let cover = |nodes: &[Bounds]| nodes.iter().fold(Bounds::EMPTY, |all, &node| all.with(node));
            levels.push(below.chunks(FAN).map(cover).collect());
        }
        BoxTree { order, levels }
    }

    /// The items, so that each aligned run of 2, 4, 8... lies close together.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.order.iter().map(|&item| item as usize)
    }

    /// Visits the items whose boxes meet `bounds`, for as long as `visit` returns true.
    pub fn search(&self, bounds: Bounds, visit: &mut dyn FnMut(usize) -> bool) {
        self.descend(self.levels.len() - 1, 0, &bounds, visit);
    }

    fn descend(&self, level: usize, first: usize, bounds: &Bounds, visit: &mut dyn FnMut(usize) -> bool) -> bool {
        self.levels[level][first..].iter().take(FAN).zip(first..).filter(|(node, _)| node.meets(bounds)).all(
            |(_, node)| match level {
                0 => visit(self.order[node] as usize),
                _ => self.descend(level - 1, node * FAN, bounds, visit),
            },
        )
    }

    /// Visits each pair of items whose boxes meet, once.
    pub fn pairs(&self, visit: &mut dyn FnMut(usize, usize)) {
        if self.levels.len() > 1 {
            self.join(self.levels.len() - 1, 0, 0, visit);
        }
    }

    fn join(&self, level: usize, left: usize, right: usize, visit: &mut dyn FnMut(usize, usize)) {
        let below = &self.levels[level - 1];
        let end = |node: usize| below.len().min((node + 1) * FAN);
        for a in (left * FAN..end(left)).filter(|&a| below[a].meets(&self.levels[level][right])) {
            for b in (a.max(right * FAN)..end(right)).filter(|&b| below[a].meets(&below[b])) {
                if level > 1 {
                    self.join(level - 1, a, b, visit);
                } else if a != b {
                    visit(self.order[a] as usize, self.order[b] as usize);
                }
            }
        }
    }
}

/// Splits across the longer side, again and again, so that clusters and outliers do no harm.
fn arrange(items: &mut [(Coord, u32)]) {
    if items.len() <= FAN {
        return;
    }
    let bounds = items.iter().fold(Bounds::EMPTY, |bounds, item| bounds.with(Bounds::at(item.0)));
    let wide = bounds.max.x - bounds.min.x > bounds.max.y - bounds.min.y;
    let half = items.len().next_power_of_two() / 2;
    items.select_nth_unstable_by(half, |(a, _), (b, _)| if wide { a.x.total_cmp(&b.x) } else { a.y.total_cmp(&b.y) });
    let (low, high) = items.split_at_mut(half);
    arrange(low);
    arrange(high);
}
