use super::placemark::Placemark;
use crate::cells::number_at;
use crate::limits;
use crate::markup::{Outline, Tag, Vertex, instant, time_text};
use alidade_message::{Result, bail};
use alidade_project::GeometryKind::{self, *};

const NOWHERE: Vertex = [f64::NAN; 4];

/// The elements of a placemark that people type by hand, in any letter case.
const VOCABULARY: [&str; 15] = [
    "name",
    "description",
    "address",
    "snippet",
    "ExtendedData",
    "TimeStamp",
    "TimeSpan",
    "Point",
    "LineString",
    "LinearRing",
    "Polygon",
    "MultiGeometry",
    "coordinates",
    "outerBoundaryIs",
    "innerBoundaryIs",
];

pub fn is_geometry(name: &str) -> bool {
    matches!(name, "Point" | "LineString" | "LinearRing" | "Polygon" | "Model" | "Track") || name.starts_with("Multi")
}

impl<'x> Placemark<'_, 'x> {
    /// The next child, spelled as KML spells it.
    pub fn child(&mut self) -> Result<Option<Tag<'x>>> {
        let mut child = self.xml.child()?;
        if let Some(Tag { name, .. }) = &mut child {
            *name = VOCABULARY.into_iter().find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name);
        }
        Ok(child)
    }

    /// `None` if it has no vertex.
    pub fn geometry(&mut self, tag: Tag, depth: usize) -> Result<Option<Outline>> {
        match tag.name {
            "Point" | "Model" => self.run(Point),
            "LineString" | "LinearRing" => self.run(LineString),
            "Polygon" => self.polygon(),
            "Track" => self.track(),
            _ if depth == limits::COLLECTION_DEPTH => {
                bail!("too_large", "Collections are nested more than {most} deep.", most = depth)
            }
            _ => {
                let mut members = Vec::new();
                while let Some(tag) = self.child()? {
                    match is_geometry(tag.name) {
                        true => members.extend(self.geometry(tag, depth + 1)?),
                        false => self.setting(tag)?,
                    }
                }
                Ok(Outline::of_members(members))
            }
        }
    }

    fn run(&mut self, kind: GeometryKind) -> Result<Option<Outline>> {
        let mut vertices = Vec::new();
        while let Some(tag) = self.child()? {
            match tag.name {
                "coordinates" => coordinates(&self.xml.text()?, &mut vertices)?,
                "Location" | "coord" => vertices.push(self.location()?),
                _ => self.setting(tag)?,
            }
        }
        if kind == LineString {
            self.group.outlines.lengthen(&mut vertices);
        }
        self.count(vertices.len())?;
        Ok(Outline::of_vertices(kind, vertices))
    }

    /// Where a model stands, or a position of KML 2.0.
    fn location(&mut self) -> Result<Vertex> {
        let mut vertex = NOWHERE;
        while let Some(tag) = self.child()? {
            let number = self.xml.text()?.parse().unwrap_or(f64::NAN);
            let axis = ["longitude", "latitude", "altitude", "X", "Y", "Z"].iter().position(|&name| name == tag.name);
            axis.into_iter().for_each(|axis| vertex[axis % 3] = number);
        }
        Ok(vertex)
    }

    fn polygon(&mut self) -> Result<Option<Outline>> {
        let (mut shells, mut holes) = (Vec::new(), Vec::new());
        while let Some(tag) = self.child()? {
            match tag.name {
                "outerBoundaryIs" => self.boundary(&mut shells)?,
                "innerBoundaryIs" => self.boundary(&mut holes)?,
                "LinearRing" => shells.extend(self.run(LineString)?),
                "coordinates" => shells.extend(self.bare_ring()?),
                _ => self.setting(tag)?,
            }
        }
        // Like Google Earth, this takes outer rings after the first for holes, which is what their writers mean.
        shells.append(&mut holes);
        Ok((!shells.is_empty()).then_some(Outline { kind: Polygon, vertices: Vec::new(), parts: shells }))
    }

    fn boundary(&mut self, rings: &mut Vec<Outline>) -> Result<()> {
        while let Some(tag) = self.child()? {
            rings.extend(if tag.name == "coordinates" { self.bare_ring()? } else { self.run(LineString)? });
        }
        Ok(())
    }

    fn bare_ring(&mut self) -> Result<Option<Outline>> {
        let mut vertices = Vec::new();
        coordinates(&self.xml.text()?, &mut vertices)?;
        self.count(vertices.len())?;
        Ok(Outline::of_vertices(LineString, vertices))
    }

    fn track(&mut self) -> Result<Option<Outline>> {
        let (mut places, mut times, mut lists) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(tag) = self.child()? {
            match tag.name {
                "when" => {
                    let text = self.xml.text()?;
                    times.push(instant(&text).unwrap_or(f64::NAN));
                    if !text.is_empty() && times.last().is_some_and(|time| time.is_nan()) {
                        self.group.untimed.add(self.group.outlines.shapes.len());
                    }
                }
                "coord" => {
                    let text = self.xml.text()?;
                    let mut numbers = text.split([' ', ',', '\t', '\n']).filter(|word| !word.is_empty());
                    let vertex =
                        [(); 4].map(|()| numbers.next().and_then(|word| word.parse().ok()).unwrap_or(f64::NAN));
                    // An empty position is a moment without a fix.
                    places.push((!text.is_empty()).then_some(vertex));
                    limits::check_vertices(places.len())?;
                }
                "ExtendedData" => self.arrays(&mut lists)?,
                _ => self.setting(tag)?,
            }
        }
        if !times.is_empty() && times.len() != places.len() {
            self.group.untimed.add(self.group.outlines.shapes.len());
        }
        let mut samples: Vec<_> = (0..places.len()).filter(|&at| places[at].is_some()).collect();
        let timed = |&at: &usize| places[at].map(|[x, y, z, _]| [x, y, z, times.get(at).copied().unwrap_or(f64::NAN)]);
        let mut vertices: Vec<_> = samples.iter().filter_map(timed).collect();
        self.group.outlines.lengthen(&mut vertices);
        samples.resize(vertices.len(), samples.first().copied().unwrap_or_default());
        for (index, (sample, vertex)) in samples.into_iter().zip(&vertices).enumerate() {
            if let Some(time) = time_text(vertex[3]) {
                self.group.fields.set_at("times", self.vertices + index, &time, true)?;
            }
            for (name, value) in lists.iter().filter_map(|(name, values)| Some((name, values.get(sample)?))) {
                self.group.fields.set_at(name, self.vertices + index, value, false)?;
            }
        }
        self.count(vertices.len())?;
        Ok(Outline::of_vertices(LineString, vertices))
    }

    /// The values that a track has for each of its positions, by name.
    fn arrays(&mut self, lists: &mut Vec<(String, Vec<String>)>) -> Result<()> {
        while let Some(tag) = self.child()? {
            if tag.name != "SimpleArrayData" {
                self.arrays(lists)?;
                continue;
            }
            let mut values = Vec::new();
            while self.xml.child()?.is_some() {
                values.push(self.xml.text()?.into_owned());
            }
            lists.push((tag.attribute("name").unwrap_or_default().into_owned(), values));
            limits::check_table(0, lists.len())?;
        }
        Ok(())
    }

    fn setting(&mut self, tag: Tag) -> Result<()> {
        if tag.name != "altitudeMode" {
            return self.xml.skip();
        }
        let mode = self.xml.text()?;
        if !mode.is_empty() && !mode.starts_with("clamp") {
            self.altitude_mode = Some(mode.into_owned());
        }
        Ok(())
    }

    fn count(&mut self, vertices: usize) -> Result<()> {
        self.vertices += vertices;
        limits::check_vertices(self.vertices)
    }
}

/// Commas join the numbers of a position, whatever the spacing round them. What is no position becomes NaN.
fn coordinates(text: &str, vertices: &mut Vec<Vertex>) -> Result<()> {
    let (mut rest, mut numbers) = (text, Vec::new());
    // Without any comma, only a single position can be told.
    let has_commas = text.contains(',');
    while !rest.is_empty() {
        let Some((number, end)) = number_at(rest, 0) else {
            vertices.push(NOWHERE);
            break;
        };
        numbers.push(number.as_f64());
        let after = rest[end..].strip_prefix('.').filter(|after| !after.starts_with(char::is_numeric));
        let after = after.unwrap_or(&rest[end..]).trim_start();
        let joined = after.strip_prefix(',');
        // A comma and a line end after two or three numbers is a separator between positions.
        let ends_line = joined.is_some_and(|next| next.trim_start_matches([' ', '\t']).starts_with(['\n', ',']));
        rest = after.trim_start_matches(|letter: char| letter == ',' || letter == ';' || letter.is_whitespace());
        if rest.is_empty() || (has_commas && (joined.is_none() || (ends_line && numbers.len() > 1))) {
            positions(&numbers, has_commas, vertices);
            numbers.clear();
        }
        limits::check_vertices(vertices.len() + numbers.len() / 3)?;
    }
    Ok(())
}

/// Some programs put commas between positions too, which shows in an altitude of 0 as every third number.
fn positions(numbers: &[f64], has_commas: bool, vertices: &mut Vec<Vertex>) {
    let (triples, left) = numbers.as_chunks::<3>();
    match *numbers {
        [x, y] => vertices.push([x, y, f64::NAN, f64::NAN]),
        [_, _, _] | [_, _, _, _, _, _, ..]
            if left.is_empty() && (triples.len() == 1 || (has_commas && triples.iter().all(|at| at[2] == 0.0))) =>
        {
            vertices.extend(triples.iter().map(|&[x, y, z]| [x, y, z, f64::NAN]));
        }
        _ => vertices.push(NOWHERE),
    }
}
