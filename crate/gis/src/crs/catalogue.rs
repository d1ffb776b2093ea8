//! The EPSG table, read in place. `data/epsg.py` makes it, and describes its rows.

use super::definition::{Axis, Bounds, Datum, Definition, Label, Projection, Unit, WORLD, numbers};
use super::methods::Method;
use super::shift::Region;
use std::collections::BTreeMap;

/// A row without its kind. Cells past its end are empty.
#[derive(Clone, Copy)]
pub struct Row<'a>(&'a str);

impl<'a> Row<'a> {
    fn cells<const N: usize>(self) -> [&'a str; N] {
        let mut cells = self.0.split('\t');
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    }

    fn has_key(self, key: &str) -> bool {
        self.0.strip_prefix(key).is_some_and(|rest| rest.starts_with('\t'))
    }
}

/// A system's row.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub name: &'a str,
    pub esri: &'a str,
    /// Empty unless it is deprecated; "-" if it has none.
    pub successor: &'a str,
    pub datum: &'a str,
    base: &'a str,
    pub axes: &'a str,
    pub area: &'a str,
    pub method: &'a str,
    values: &'a str,
}

impl<'a> Entry<'a> {
    fn new(row: Row<'a>) -> Entry<'a> {
        let [key, name, esri, successor, datum, base, axes, area, method, values] = row.cells();
        Entry { key, name, esri, successor, datum, base, axes, area, method, values }
    }

    pub fn is_epsg(&self) -> bool {
        !self.key.contains(':')
    }

    pub fn is_geocentric(&self) -> bool {
        self.method.ends_with("geocentric")
    }

    /// The method, or what it is called if we cannot follow it.
    pub fn method(&self) -> Result<&'static Method, String> {
        let (code, name) = self.method.split_once(' ').unwrap_or((self.method, ""));
        code.parse().ok().and_then(Method::coded).or_else(|| Method::named(name)).ok_or_else(|| name.into())
    }
}

pub struct Catalogue<'a> {
    /// By kind.
    rows: BTreeMap<&'a str, Vec<Row<'a>>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(table: &'a [u8]) -> Catalogue<'a> {
        let mut rows = BTreeMap::<_, Vec<_>>::new();
        for (kind, row) in str::from_utf8(table).unwrap_or_default().lines().filter_map(|line| line.split_once('\t')) {
            rows.entry(kind).or_default().push(Row(row));
        }
        Catalogue { rows }
    }

    fn rows(&self, kind: &str) -> impl Iterator<Item = Row<'a>> {
        self.rows.get(kind).into_iter().flatten().copied()
    }

    fn row(&self, kind: &str, key: &str) -> Option<Row<'a>> {
        // Areas and axes are numbered in order.
        let numbered = key.parse().ok().and_then(|index: usize| self.rows.get(kind)?.get(index).copied());
        numbered.filter(|row| row.has_key(key)).or_else(|| self.rows(kind).find(|row| row.has_key(key)))
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        self.rows("S").map(Entry::new)
    }

    pub fn entry(&self, key: &str) -> Option<Entry<'a>> {
        self.row("S", key).map(Entry::new)
    }

    /// For a system with heights: the key of its horizontal part, and the name of its vertical part if it has one.
    pub fn parts(&self, key: &str) -> Option<(&'a str, &'a str)> {
        let [_, _, horizontal, vertical] = self.row("H", key)?.cells();
        Some((horizontal, vertical))
    }

    pub fn area(&self, key: &str) -> (Bounds, &'a str) {
        let [_, bounds, description] = self.row("A", key).map(Row::cells).unwrap_or_default();
        (numbers(bounds).and_then(|bounds| bounds.try_into().ok()).unwrap_or(WORLD), description)
    }

    /// The name and size of the unit of some axes.
    pub fn unit(&self, axes: &str) -> Option<(&'a str, f64)> {
        let [_, name, size] = self.row("C", axes)?.cells();
        Some((name, size.parse().ok()?))
    }

    /// Each datum's key, its own and Esri's name, and its other names, among which are its geographic systems'.
    pub fn datum_names(&self) -> impl Iterator<Item = (&'a str, [&'a str; 2], &'a str)> {
        self.rows("D").map(Row::cells).map(|[key, name, esri, others]| (key, [name, esri], others))
    }

    pub fn datum(&self, key: &str) -> Option<Datum> {
        let [key, name, esri, _, ellipsoid, esri_ellipsoid, radius, flattening, meridian_name, meridian, grid, regions] =
            self.row("D", key)?.cells();
        Some(Datum {
            label: Label::new(key, name, esri),
            ellipsoid: Label::new("", ellipsoid, esri_ellipsoid),
            radius: radius.parse().ok()?,
            inverse_flattening: flattening.parse().ok()?,
            meridian_name: meridian_name.into(),
            meridian: meridian.parse().ok()?,
            has_grid: !grid.is_empty(),
            regions: Region::list(regions),
            own_shift: None,
        })
    }

    pub fn definition(&self, entry: Entry) -> Option<Definition> {
        let base = if entry.base.is_empty() { None } else { self.entry(entry.base) };
        let mut definition = self.on_datum(entry, self.datum(entry.datum)?)?;
        if let Some(base) = base {
            let (name, size) = self.unit(base.axes)?;
            definition.base = Label::new(base.key, base.name, base.esri);
            definition.angle = Unit::angle(name, size);
        }
        Some(definition)
    }

    /// Enough of a definition to follow, though not to write.
    pub fn on_datum(&self, entry: Entry, datum: Datum) -> Option<Definition> {
        let [_, unit, size, first, second] = self.row("C", entry.axes)?.cells();
        let (size, label) = (size.parse().ok()?, Label::new(entry.key, entry.name, entry.esri));
        let (base, angle, projection) = if entry.method.is_empty() {
            (label.clone(), Unit::angle(unit, size), None)
        } else {
            let mut values = entry.values.split(',').map(|value| value.parse().ok());
            let values = std::array::from_fn(|_| values.next().flatten());
            let mut projection = Projection { method: entry.method(), values, unit: Unit::length(unit, size) };
            if !entry.is_epsg() {
                projection.settle();
            }
            (Label::new("", &datum.label.name, ""), Unit::angle("", 1.0), Some(projection))
        };
        let axis = |cell: &str| {
            let mut parts = cell.split(':').map(String::from);
            let [name, abbreviation, direction, meridian] = std::array::from_fn(|_| parts.next().unwrap_or_default());
            Axis { name, abbreviation, direction, meridian: meridian.parse().ok() }
        };
        let (axes, area) = (vec![axis(first), axis(second)], self.area(entry.area).0);
        Some(Definition { label, base, datum, angle, projection, axes, area })
    }
}
