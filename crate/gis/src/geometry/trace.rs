//! Follows a line or ring across other geometry. Predicates and the overlay of lines are both read off this.
//!
//! Every decision comes from the exact side of an input vertex. Only the places of crossings are rounded.

use super::edges::{Meeting, crossing, meeting};
use super::prepared::{Path, Position, Prepared};
use super::{Bounds, length, overlay, side};
use alidade_project::sort_by;
use geo::Coord;

/// Where a stretch lies in the other geometry.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Outside,
    /// In a polygon.
    Inside,
    OnLine,
    /// On a ring that has the polygon to the left of the stretch, or to its right.
    WithRing,
    AgainstRing,
}

pub(super) enum Step {
    /// Between crossings it may be rounded to no length.
    Stretch([Coord; 2], Place),
    /// The path meets a line or ring: at a vertex of either, or else where two edges cross.
    Meets { at: Coord, is_ring: bool, crosses: bool },
}

/// Something that changes along an edge.
#[derive(Clone, Copy)]
struct Event {
    at: Coord,
    /// The other edge, if the two cross here away from any vertex.
    crossed: Option<[Coord; 2]>,
    is_ring: bool,
    /// The change in how often the rings wind round a point just left of the edge.
    turns: i32,
    /// 1 where the other edge begins to run along this one, and -1 where it ends.
    along: i32,
}

/// Visits the steps of a path in order. With `whole`, each is on an edge; without, those far from `other` are skipped
/// over by a short cut.
pub(super) fn trace(path: Path, other: &Prepared, whole: bool, visit: &mut dyn FnMut(Step)) {
    let mut tracer = Tracer { other, is_inside: None, events: Vec::new(), spokes: Vec::new() };
    path.walk(if whole { Bounds::ALL } else { other.bounds() }, &mut |step, is_near| {
        if is_near && Bounds::of(&step).meets(&other.bounds()) {
            tracer.follow(step, visit);
        } else {
            tracer.is_inside = Some(false);
            visit(Step::Stretch(step, Place::Outside));
        }
    });
}

struct Tracer<'a> {
    other: &'a Prepared,
    /// Whether the last edge ended in a polygon.
    is_inside: Option<bool>,
    events: Vec<Event>,
    /// The far ends of the rings' edges at the start of this edge, and whether each leads away.
    spokes: Vec<(Coord, bool)>,
}

impl Tracer<'_> {
    fn follow(&mut self, edge: [Coord; 2], visit: &mut dyn FnMut(Step)) {
        let [from, to] = edge;
        self.gather(edge);
        let mut turns = i32::from(self.starts_inside(edge));
        let (mut start, mut on_lines, mut on_rings) = (from, 0, 0);
        let place = |turns: i32, on_lines: i32, on_rings: i32| match (on_rings > 0, turns > 0) {
            (true, true) => Place::WithRing,
            (true, false) => Place::AgainstRing,
            (false, true) => Place::Inside,
            (false, false) if on_lines > 0 => Place::OnLine,
            (false, false) => Place::Outside,
        };
        let mut is_after_crossing = false;
        for event in &self.events {
            let crosses = event.crossed.is_some();
            if crosses || is_after_crossing || event.at != start {
                visit(Step::Stretch([start, event.at], place(turns, on_lines, on_rings)));
            }
            visit(Step::Meets { at: event.at, is_ring: event.is_ring, crosses });
            (start, is_after_crossing) = (event.at, crosses);
            turns += event.turns;
            *if event.is_ring { &mut on_rings } else { &mut on_lines } += event.along;
        }
        if is_after_crossing || start != to {
            visit(Step::Stretch([start, to], place(turns, on_lines, on_rings)));
        }
        self.is_inside = Some(turns > 0);
    }

    /// Finds the events of an edge, in order.
    fn gather(&mut self, edge: [Coord; 2]) {
        let ([from, to], Tracer { other, events, spokes, .. }) = (edge, &mut *self);
        events.clear();
        spokes.clear();
        let (step, is_level) = (to - from, (to.x - from.x).abs() >= (to.y - from.y).abs());
        let progress = |at: Coord| if is_level { at.x * step.x.signum() } else { at.y * step.y.signum() } + 0.0;
        other.edges_near(Bounds::of(&edge), &mut |other, is_ring| {
            let Some(meeting) = meeting(edge, other) else { return };
            let turns = || i32::from(side(edge, other[0]) > 0) - i32::from(side(edge, other[1]) > 0);
            let event = |at| Event { at, crossed: None, is_ring, turns: 0, along: 0 };
            let first = match meeting {
                Meeting::Cross => {
                    let turns = if is_ring { turns() } else { 0 };
                    return events.push(Event { crossed: Some(other), turns, ..event(crossing(edge, other)) });
                }
                Meeting::Touch(at) => {
                    events.push(Event { turns: if is_ring && at != from { turns() } else { 0 }, ..event(at) });
                    at
                }
                Meeting::Overlap(a, b) => {
                    let (first, last) = if progress(a) < progress(b) { (a, b) } else { (b, a) };
                    events.extend([Event { along: 1, ..event(first) }, Event { along: -1, ..event(last) }]);
                    first
                }
            };
            if is_ring && first == from {
                spokes.extend([(other[0], false), (other[1], true)].into_iter().filter(|spoke| spoke.0 != from));
            }
        });
        // A crossing may be rounded onto an end of the edge, and still comes between them.
        let rank = |event: &Event| if event.crossed.is_some() { 1 } else { 2 * u8::from(event.at != from) };
        let order = |a: &Event, b: &Event| progress(a.at).total_cmp(&progress(b.at)).then(rank(a).cmp(&rank(b)));
        sort_by(events, order);
        for index in 0..events.len() {
            let Some(crossed) = events[index].crossed else { continue };
            let beside = events[index.saturating_sub(1)..].iter().take(3);
            let vertex = beside.filter(|event| event.crossed.is_none()).find(|event| side(crossed, event.at) == 0);
            if let Some(&Event { at, .. }) = vertex {
                events[index] = Event { at, crossed: None, ..events[index] };
            }
        }
    }

    /// Whether there is a polygon just left of the edge's start.
    fn starts_inside(&self, edge @ [from, to]: [Coord; 2]) -> bool {
        let is_ahead = |end: Coord| {
            (end.x > from.x, end.y > from.y) == (to.x > from.x, to.y > from.y)
                && (end.x < from.x, end.y < from.y) == (to.x < from.x, to.y < from.y)
        };
        let quarter = |end: Coord| match side(edge, end) {
            0 => 2 * u8::from(!is_ahead(end)),
            -1 => 1,
            _ => 3,
        };
        // The first spoke clockwise has the polygon on this side if it leads away.
        let first = self
            .spokes
            .iter()
            .min_by(|a, b| quarter(a.0).cmp(&quarter(b.0)).then_with(|| side([from, a.0], b.0).cmp(&0)));
        let known = first.map(|spoke| spoke.1).or(self.is_inside);
        known.unwrap_or_else(|| self.other.position_in_area(from) == Position::Interior)
    }
}

impl Prepared {
    /// The stretches of its lines, or of its rings, whose place in `other` is wanted. They keep their direction.
    /// A stub that is cut off only by rounding is left out.
    pub(super) fn stretches(&self, other: &Prepared, of_rings: bool, is_wanted: fn(Place) -> bool) -> Vec<Vec<Coord>> {
        let (whole, mut paths, mut kept) = (is_wanted(Place::Outside), Vec::new(), Vec::new());
        match whole {
            true => paths.extend(self.paths()),
            false => self.paths_near(other.bounds(), &mut |path| paths.push(path)),
        }
        sort_by(&mut paths, |a, b| a.number.cmp(&b.number));
        for path in paths.into_iter().filter(|path| path.is_ring == of_rings) {
            let (mut line, first, mut is_cut) = (Vec::new(), kept.len(), false);
            trace(path, other, whole, &mut |step| match step {
                Step::Stretch([from, to], _) if from == to => {}
                Step::Stretch([from, to], place) if is_wanted(place) => {
                    line.extend(line.is_empty().then_some(from).into_iter().chain([to]));
                }
                Step::Stretch(..) => {
                    is_cut = true;
                    kept.extend((!line.is_empty()).then(|| std::mem::take(&mut line)));
                }
                Step::Meets { .. } => {}
            });
            kept.extend((!line.is_empty()).then_some(line));
            kept.extract_if(first.., |line| is_cut && is_stub(line)).for_each(drop);
        }
        kept
    }
}

fn is_stub(line: &[Coord]) -> bool {
    let bounds = Bounds::of(line);
    length(bounds.max - bounds.min) <= overlay::reach(bounds)
}
