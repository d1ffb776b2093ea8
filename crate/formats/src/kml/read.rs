use super::OWN_STYLE;
use super::placemark::{Group, Placemark, Schema};
use crate::markup::{Tag, Xml, declared_type};
use crate::{FileLayer, ReadOptions, limits};
use alidade_message::{Message, Result, bail, count, list, msg, private};
use alidade_project::{Column, Crs, Field, FieldType, Receipt, Shape, Table, Value};

/// Some programs give each placemark a folder of its own. With more folders than this, a file is one layer.
const MOST_LAYERS: usize = 50;
/// How many addresses of links and pictures a message shows.
const SHOWN: usize = 3;

/// A `Folder` or a `Document`, or the file itself.
#[derive(Default)]
struct Folder {
    name: String,
    parent: Option<usize>,
    /// It says what the whole file is, rather than which group a placemark is in.
    is_top: bool,
    group: Option<usize>,
}

struct Document<'a> {
    xml: Xml<'a>,
    is_one_layer: bool,
    folders: Vec<Folder>,
    groups: Vec<Group>,
    schemas: Vec<Schema>,
    /// The addresses of other KML files.
    links: Vec<String>,
    /// The addresses of the pictures that overlays show.
    pictures: Vec<String>,
    has_styles: bool,
}

pub fn read(text: &str, options: ReadOptions, progress: &dyn Fn(f64)) -> Result<Vec<FileLayer>> {
    let mut document = Document::read(text, options.one_layer, progress)?;
    let is_crowded = document.groups.len() > MOST_LAYERS;
    if is_crowded {
        drop(document);
        document = Document::read(text, true, progress)?;
    }
    let mut left_out = document.left_out();
    if document.groups.is_empty() {
        if let Some(causes) = left_out.drain(..).reduce(Message::then) {
            bail!("invalid_file", "It holds no features. {causes}", causes = causes);
        }
        let schemas = document.schemas.iter().take(1).map(|schema| schema.keys[0].clone()).collect();
        document.groups.push(Group { schemas, ..Group::default() });
    }
    let groups = std::mem::take(&mut document.groups);
    let mut layers = groups.into_iter().map(|group| document.layer(group, options)).collect::<Result<Vec<_>>>()?;
    if layers.len() > 1 {
        layers.iter_mut().for_each(FileLayer::name_in_notes);
    }
    let receipt = &mut layers[0].receipt;
    if is_crowded {
        receipt.notes.push(msg!(
            "It has more than {most} folders, so it became one layer. The field \"folder\" says which each row is from.",
            most = MOST_LAYERS
        ));
    }
    if document.has_styles {
        receipt.notes.push(msg!("Its colours and icons were not imported."));
    }
    receipt.warnings.append(&mut left_out);
    document.xml.report(&mut receipt.warnings);
    Ok(layers)
}

/// Whether it is a KML file that only links to others, or holds styles or pictures.
pub fn is_auxiliary(bytes: &[u8]) -> bool {
    let has = |bytes: &[u8], word: &[u8]| bytes.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word));
    has(&bytes[..bytes.len().min(2048)], b"<kml") && !has(bytes, b"Placemark")
}

impl<'a> Document<'a> {
    fn read(text: &'a str, is_one_layer: bool, progress: &'a dyn Fn(f64)) -> Result<Self> {
        let mut document = Document {
            xml: Xml::new(text, progress),
            is_one_layer,
            folders: vec![Folder { is_top: true, ..Folder::default() }],
            groups: Vec::new(),
            schemas: Vec::new(),
            links: Vec::new(),
            pictures: Vec::new(),
            has_styles: false,
        };
        if document.contents(0)? == 0 {
            bail!("invalid_file", "It holds no KML elements, so it is damaged or incomplete.");
        }
        Ok(document)
    }

    /// Reads the children of the open element into a folder, and counts them.
    fn contents(&mut self, folder: usize) -> Result<usize> {
        let mut children = 0;
        while let Some(tag) = self.xml.child()? {
            children += 1;
            let is = |name: &str| tag.name.eq_ignore_ascii_case(name);
            if is("Placemark") || self.schemas.iter().any(|schema| schema.keys[1] == tag.name && !is_standard(tag)) {
                self.placemark(tag, folder)?;
            } else if is("Folder") || is("Document") {
                let is_top = is("Document") && folder == 0;
                self.folders.push(Folder { parent: Some(folder), is_top, ..Folder::default() });
                limits::check_table(self.folders.len(), 16)?;
                self.contents(self.folders.len() - 1)?;
            } else if is("kml") {
                self.contents(folder)?;
            } else if is("name") {
                self.folders[folder].name = self.xml.text()?.into();
            } else if is("Schema") {
                self.schema(tag)?;
            } else if is("NetworkLink") {
                let address = self.address()?;
                self.links.push(address);
            } else if tag.name.ends_with("Overlay") {
                let address = self.address()?;
                self.pictures.push(address);
            } else if is("description") || is("Snippet") {
                self.xml.text()?;
            } else {
                self.has_styles |= is("Style") && tag.attribute("id").is_none_or(|id| id != OWN_STYLE);
                self.xml.skip()?;
            }
        }
        Ok(children)
    }

    fn placemark(&mut self, tag: Tag, folder: usize) -> Result<()> {
        let owner = &mut self.folders[if self.is_one_layer { 0 } else { folder }];
        // Past the limit the file is read again, so it does not matter where the rest goes.
        let at = *owner.group.get_or_insert(self.groups.len().min(MOST_LAYERS));
        if at == self.groups.len() {
            self.groups.push(Group::default());
        }
        self.groups[at].folders.push(folder);
        Placemark::read(tag, &mut self.xml, &mut self.groups[at], &self.schemas)
    }

    fn schema(&mut self, tag: Tag) -> Result<()> {
        let keys = ["id", "name"].map(|name| tag.attribute(name).unwrap_or_default().into_owned());
        let mut fields = Vec::new();
        while let Some(tag) = self.xml.child()? {
            if let Some(name) = tag.attribute("name").filter(|_| tag.name == "SimpleField") {
                let kind = tag.attribute("fieldType").or(tag.attribute("type")).unwrap_or_default();
                fields.push((name.into_owned(), declared_type(&kind)));
            }
            self.xml.skip()?;
        }
        self.schemas.push(Schema { keys, fields });
        limits::check_table(0, self.schemas.len())
    }

    /// The `href` somewhere in the open element.
    fn address(&mut self) -> Result<String> {
        let mut address = String::new();
        while let Some(tag) = self.xml.child()? {
            match tag.name {
                "href" => address = self.xml.text()?.into(),
                "Link" | "Url" | "Icon" => address = self.address()?,
                "description" | "name" => drop(self.xml.text()?),
                _ => self.xml.skip()?,
            }
        }
        Ok(address)
    }

    fn left_out(&self) -> Vec<Message> {
        // An address may carry a key to a private map.
        let shown = |addresses: &[String]| list(addresses.iter().take(SHOWN).map(private));
        let links = msg!(
            "It has {links} to other KML, which are never fetched: {addresses}. Import those files themselves.",
            links = count(self.links.len(), "link", "links"),
            addresses = shown(&self.links)
        );
        let pictures = msg!(
            "It has {overlays}, and pictures are not imported: {addresses}.",
            overlays = count(self.pictures.len(), "overlay", "overlays"),
            addresses = shown(&self.pictures)
        );
        let all = [(links, &self.links), (pictures, &self.pictures)];
        all.into_iter().filter(|(_, addresses)| !addresses.is_empty()).map(|(message, _)| message).collect()
    }

    /// A folder and those round it, innermost first.
    fn lineage(&self, folder: usize) -> impl Iterator<Item = &Folder> {
        let all = std::iter::successors(Some(&self.folders[folder]), |folder| Some(&self.folders[folder.parent?]));
        all.filter(|folder| !folder.name.is_empty())
    }

    fn layer(&self, mut group: Group, options: ReadOptions) -> Result<FileLayer> {
        let mut receipt = Receipt::default();
        for key in group.schemas.clone() {
            group.declare(&key, &self.schemas)?;
        }
        // Most programs write an altitude of 0 where they have none.
        let is_flat =
            |shape: Shape| (0..shape.vertices().len()).map(|at| shape.measures(at).z).all(|z| z == 0.0 || z.is_nan());
        if group.outlines.shapes.has_z() && !group.has_altitudes && group.outlines.shapes.iter().flatten().all(is_flat)
        {
            group.outlines.drop_z();
        }
        group.outlines.report(&mut receipt.warnings);
        group.untimed.report(&mut receipt.warnings, msg!("Some positions of a track have no time that can be read."));
        if group.addressed > 0 {
            receipt.warnings.push(msg!(
                "There is an address but no coordinates for {placemarks}. Geocode \"address\" to put them on the map.",
                placemarks = count(group.addressed, "placemark", "placemarks")
            ));
        }
        let mut table = Table::with_shapes(group.outlines.shapes, Crs::wgs84());
        if !table.is_empty() && table.shapes().is_some_and(|shapes| shapes.vertices().is_empty()) {
            table.geometry = None;
        }
        group.fields.finish(&mut table, options, &mut receipt)?;
        // Where styles differ, they are often all that tells kinds of placemark apart.
        table
            .fields
            .retain(|Field { name, column, .. }| name != "styleUrl" || column.iter().any(|own| own != column.get(0)));
        let own = table.fields.len();
        // The description stays whole, so dates that leave a doubt are not worth a question: they stay text.
        if let Err(doubt) = group.balloons.finish(&mut table, options, &mut receipt) {
            receipt.warnings.push(doubt.into_message());
        }
        if table.fields.len() > own {
            let fields = count(table.fields.len() - own, "field", "fields");
            receipt.notes.push(msg!("The tables in the descriptions gave {fields}.", fields = fields));
        }
        self.add_folders(&group.folders, &mut table)?;
        let is_top = |folder: &&Folder| folder.is_top || !self.is_one_layer;
        let named = self.lineage(group.folders.first().copied().unwrap_or(self.folders.len() - 1)).find(is_top);
        let name = named.map_or("", |folder| &folder.name);
        let name = [".kml", ".kmz", ".KML", ".KMZ"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
        Ok(FileLayer { name: name.into(), table, receipt, ..FileLayer::default() })
    }

    /// Adds `folder`, and `folder_path` where folders are nested.
    fn add_folders(&self, folders: &[usize], table: &mut Table) -> Result<()> {
        let [mut names, mut paths] = [(); 2].map(|()| Column::new(FieldType::Text));
        let mut size = 0;
        for run in folders.chunk_by(|a, b| a == b) {
            let mut all: Vec<_> =
                self.lineage(run[0]).filter(|folder| !folder.is_top).map(|folder| &*folder.name).collect();
            all.reverse();
            let path = all.join("/");
            size += path.len() as u64 * run.len() as u64;
            limits::check_unpacked(size)?;
            for _ in run {
                names.push(all.last().map_or(Value::Null, |name| Value::Text(name)));
                paths.push(all.last().map_or(Value::Null, |_| Value::Text(&path)));
            }
        }
        let is_nested = paths != names;
        if names.iter().any(|name| !name.is_null()) && table.column("folder") != Some(&names) {
            table.add_field("folder", names);
        }
        if is_nested {
            table.add_field("folder_path", paths);
        }
        Ok(())
    }
}

/// Whether KML has a meaning of its own for an element, whatever a schema is called.
fn is_standard(tag: Tag) -> bool {
    ["Folder", "Document", "name", "description", "Schema", "Style", "StyleMap", "open", "visibility"]
        .contains(&tag.name)
}
