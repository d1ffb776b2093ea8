//! The few parts that a workbook needs. Libraries stamp theirs with the time, and a job has no clock.

use super::styles::STYLES;
use super::worksheet::{MAIN, cut, sheet};
use crate::markup::XmlWriter;
use crate::{NamedTable, WriteOptions, zip};
use alidade_message::{Result, msg};
use alidade_project::Receipt;

/// In UTF-16 units.
const LONGEST_NAME: usize = 31;
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const MEDIA: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// A sheet for each layer.
pub fn write(
    layers: &[NamedTable],
    options: WriteOptions,
    receipt: &mut Receipt,
    progress: &dyn Fn(f64),
) -> Result<Vec<u8>> {
    let [mut types, mut root, mut book, mut relations, mut styles] = [(); 5].map(|()| XmlWriter::new());
    let relation = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let part =
        |path: &str, kind: &str| format!(r#"<Override PartName="/xl/{path}" ContentType="{MEDIA}.{kind}+xml"/>"#);
    types.raw(&format!(
        r#"<Types xmlns="{PACKAGE}/content-types"><Default Extension="xml" ContentType="application/xml"/>"#
    ));
    types.raw(r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#);
    types.raw(&part("workbook.xml", "sheet.main")).raw(&part("styles.xml", "styles"));
    let open_relations = format!(r#"<Relationships xmlns="{PACKAGE}/relationships">"#);
    root.raw(&open_relations).raw(&relation("rId1", "officeDocument", "xl/workbook.xml")).raw("</Relationships>");
    relations.raw(&open_relations).raw(&relation("rId0", "styles", "styles.xml"));
    book.raw(&format!(
        r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><bookViews><workbookView/></bookViews><sheets>"#
    ));
    styles.raw(&format!(r#"<styleSheet xmlns="{MAIN}">"#)).raw(STYLES).raw("</styleSheet>");
    let (mut sheets, mut names) = (Vec::new(), Vec::new());
    for (index, layer) in layers.iter().enumerate() {
        let (number, name) = (index + 1, sheet_name(layer.name, &names));
        if name != layer.name {
            receipt.notes.push(msg!(
                "The sheet for \"{layer}\" had to be called \"{name}\".",
                layer = layer.name,
                name = &name
            ));
        }
        let path = format!("worksheets/sheet{number}.xml");
        types.raw(&part(&path, "worksheet"));
        relations.raw(&relation(&format!("rId{number}"), "worksheet", &path));
        book.raw("<sheet name=\"").text(&name).raw(&format!(r#"" sheetId="{number}" r:id="rId{number}"/>"#));
        let progress = |share: f64| progress((index as f64 + share) / layers.len() as f64);
        sheets.push((format!("xl/{path}"), sheet(layer.table, options, receipt, &progress)?));
        names.push(name);
    }
    let mut parts = vec![
        ("[Content_Types].xml", types.raw("</Types>").out.as_bytes()),
        ("_rels/.rels", root.out.as_bytes()),
        ("xl/workbook.xml", book.raw("</sheets></workbook>").out.as_bytes()),
        ("xl/_rels/workbook.xml.rels", relations.raw("</Relationships>").out.as_bytes()),
        ("xl/styles.xml", styles.out.as_bytes()),
    ];
    parts.extend(sheets.iter().map(|(path, xml)| (&**path, xml.as_bytes())));
    Ok(zip::pack(&parts))
}

/// Within Excel's rules, and not among `taken`.
fn sheet_name(wanted: &str, taken: &[String]) -> String {
    let plain = wanted.replace(|letter: char| letter.is_control() || "[]:*?/\\".contains(letter), "_");
    let is_free = |name: &String| {
        !name.is_empty()
            && taken.iter().map(|own| &**own).chain(["history"]).all(|own| own.to_lowercase() != name.to_lowercase())
    };
    let candidates = (1..).map(|number| {
        let end = if number == 1 { String::new() } else { format!("_{number}") };
        format!("{}{end}", cut(&plain, LONGEST_NAME - end.len()).trim_matches(['\'', ' ']))
    });
    { candidates }.find(is_free).unwrap_or_default()
}
