use super::geometry::is_geometry;
use super::{OWN_STYLE, balloon};
use crate::markup::{Fields, Outline, Outlines, Tag, Xml};
use crate::tally::Tally;
use alidade_message::Result;
use alidade_project::FieldType;

const TEXT: Option<FieldType> = Some(FieldType::Text);

/// The fields that a `Schema` lists.
pub struct Schema {
    /// Files refer to it by its id or by its name.
    pub keys: [String; 2],
    pub fields: Vec<(String, FieldType)>,
}

/// The placemarks that become one layer.
#[derive(Default)]
pub struct Group {
    pub outlines: Outlines,
    pub fields: Fields,
    /// What the descriptions hold as tables.
    pub balloons: Fields,
    /// The folder of each row.
    pub folders: Vec<usize>,
    /// The keys of the schemas that its rows refer to.
    pub schemas: Vec<String>,
    /// Some altitude is said to count.
    pub has_altitudes: bool,
    pub untimed: Tally,
    /// Rows with an address in place of a geometry.
    pub addressed: usize,
}

impl Group {
    pub fn declare(&mut self, key: &str, schemas: &[Schema]) -> Result<()> {
        let schema = schemas.iter().find(|schema| schema.keys.iter().any(|own| own == key));
        schema.iter().flat_map(|schema| &schema.fields).try_for_each(|(name, kind)| self.fields.declare(name, *kind))
    }
}

pub struct Placemark<'a, 'x> {
    pub xml: &'a mut Xml<'x>,
    pub group: &'a mut Group,
    pub altitude_mode: Option<String>,
    /// How many have been read.
    pub vertices: usize,
    schemas: &'a [Schema],
    has_data: bool,
}

impl<'a, 'x> Placemark<'a, 'x> {
    /// Reads the element just entered as the group's next row.
    pub fn read(tag: Tag, xml: &'a mut Xml<'x>, group: &'a mut Group, schemas: &'a [Schema]) -> Result<()> {
        let mut own = Placemark { xml, group, altitude_mode: None, vertices: 0, schemas, has_data: false };
        let (mut members, mut attributes, mut has_address) = (Vec::new(), Vec::new(), false);
        // In KML 2.0 and 2.1, a schema names an element whose children are its fields.
        let is_custom = !tag.name.eq_ignore_ascii_case("placemark");
        if is_custom {
            own.refer(tag.name)?;
        }
        while let Some(tag) = own.child()? {
            match tag.name {
                "name" | "description" | "address" | "phoneNumber" | "snippet" | "styleUrl" => {
                    let text = own.xml.text()?;
                    if tag.name == "description" {
                        attributes = balloon::attributes(&text);
                    }
                    has_address |= tag.name == "address" && !text.is_empty();
                    let is_idle = match tag.name {
                        "snippet" => text.is_empty(),
                        "styleUrl" => text.strip_prefix('#') == Some(OWN_STYLE),
                        _ => false,
                    };
                    if !is_idle {
                        own.group.fields.set(tag.name, &text, TEXT)?;
                    }
                }
                "TimeStamp" | "TimeSpan" => own.times()?,
                "ExtendedData" | "Metadata" => own.data()?,
                name if is_geometry(name) => members.extend(own.geometry(tag, 0)?),
                _ if is_custom && !own.xml.has_children() => own.value(tag.name)?,
                _ => own.xml.skip()?,
            }
        }
        let Placemark { group, altitude_mode, has_data, .. } = own;
        if let Some(mode) = altitude_mode {
            group.has_altitudes = true;
            group.fields.set("altitudeMode", &mode, TEXT)?;
        }
        if let Some(id) = tag.attribute("id") {
            group.fields.set("kml_id", &id, TEXT)?;
        }
        for (name, value) in attributes.iter().filter(|_| !has_data) {
            if !value.is_empty() && !value.eq_ignore_ascii_case("<null>") {
                group.balloons.set(name, value, None)?;
            } else {
                group.balloons.entry(name, None)?;
            }
        }
        if has_address && members.is_empty() {
            group.addressed += 1;
        }
        let vertices = group.outlines.push(Outline::of_some(members))?;
        group.balloons.end_row(0)?;
        group.fields.end_row(vertices)
    }

    fn times(&mut self) -> Result<()> {
        while let Some(tag) = self.xml.child()? {
            let (name, text) = (if tag.name == "when" { "timestamp" } else { tag.name }, self.xml.text()?);
            self.group.fields.set(name, &text, Some(FieldType::Timestamp))?;
        }
        Ok(())
    }

    /// `Data`, `SchemaData`, and elements of the writer's own.
    fn data(&mut self) -> Result<()> {
        while let Some(tag) = self.xml.child()? {
            let name = tag.attribute("name");
            match tag.name {
                "Data" => self.untyped(name.as_deref().unwrap_or_default())?,
                "SimpleData" => self.value(name.as_deref().unwrap_or_default())?,
                "SchemaData" => {
                    self.refer(tag.attribute("schemaUrl").unwrap_or_default().rsplit('#').next().unwrap_or_default())?;
                    self.data()?;
                }
                _ if self.xml.has_children() => self.data()?,
                name => self.value(name)?,
            }
        }
        Ok(())
    }

    fn untyped(&mut self, name: &str) -> Result<()> {
        if !self.xml.has_children() {
            return self.value(name);
        }
        let (mut label, mut value) = (None, None);
        while let Some(tag) = self.xml.child()? {
            *if tag.name == "displayName" { &mut label } else { &mut value } = Some(self.xml.text()?);
        }
        self.has_data = true;
        let name = label.as_deref().filter(|_| name.is_empty()).unwrap_or(name);
        value.map_or(Ok(()), |value| self.group.fields.set(name, &value, None))
    }

    fn value(&mut self, name: &str) -> Result<()> {
        self.has_data = true;
        self.group.fields.set(name, &self.xml.text()?, None)
    }

    fn refer(&mut self, key: &str) -> Result<()> {
        self.has_data = true;
        if !self.group.schemas.iter().any(|own| own == key) {
            self.group.schemas.push(key.into());
            crate::limits::check_table(0, self.group.schemas.len())?;
            self.group.declare(key, self.schemas)?;
        }
        Ok(())
    }
}
