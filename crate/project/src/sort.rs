use alidade_message::engine;
use std::cmp::Ordering;

/// A stable sort. Each use of the standard library's adds kilobytes, so in the core module all of these share one.
#[inline]
pub fn sort_by<T: Copy>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    if engine::IS_HERE {
        return items.sort_by(compare);
    }
    let unsorted = items.to_vec();
    let places = sorted_places(items.len(), &mut |a, b| compare(&unsorted[a], &unsorted[b]));
    for (item, place) in items.iter_mut().zip(places) {
        *item = unsorted[place];
    }
}

#[inline(never)]
fn sorted_places(len: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..len).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Like `collect`, which for a B-tree compiles a sort and a second way to build one.
pub fn gather<C: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> C {
    let mut all = C::default();
    all.extend(items);
    all
}
