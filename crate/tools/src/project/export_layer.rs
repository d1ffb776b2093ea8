use super::file_name::safe_file_name;
use super::host::JobHost;
use crate::{Environment, Job, Outcome, Report, Runs, Safety, Scope, Tool};
use alidade_formats::{Format, NamedTable, WriteOptions, Written, write};
use alidade_gis::crs::{Transform, caveat};
use alidade_message::{Message, Result, bail, count, error, msg};
use alidade_project::{Crs, Layer, Project, Select, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub struct ExportLayer;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    /// Its extension picks the format: .geojson, .csv, .tsv, .ndjson or .json.
    file_name: Option<String>,
    /// Overrides the extension: geojson, ndjson, csv, tsv, json (a list of rows) or json_object (one row).
    format: Option<String>,
    /// Such as EPSG:27700. By default WGS84 for GeoJSON, else the layer's own.
    crs: Option<String>,
    /// The columns, in order. By default all.
    fields: Option<Vec<String>>,
    /// Fields to sort by. Each may end in DESC.
    order_by: Option<Vec<String>>,
    geometry: Option<GeometryAs>,
    /// Only the features that the person has selected.
    selected: Option<bool>,
    /// Members to add at the top of a GeoJSON file. A null removes one.
    members: Option<Map<String, Value>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum GeometryAs {
    Auto,
    /// In CSV, points as WKT too.
    Wkt,
    /// Attributes only.
    None,
}

impl Tool for ExportLayer {
    const NAME: &str = "export_layer";
    const DESCRIPTION: &str = "Write a layer or table to a file that the person gets on Apply.";
    const SAFETY: Safety = Safety::Write;
    const RUNS: Runs = Runs::OnApply { rehearsed: true };
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        let layer = scope.layer(&mut args.layer)?;
        let format = args.format_for(&layer)?;
        let wanted = args.file_name.clone().unwrap_or_else(|| layer.name.replace(['/', '\\'], "_"));
        let file = args.file_name.insert(safe_file_name(&wanted, format)).clone();
        if args.format.is_some() {
            args.format = Some(format.id().into());
        }
        if let Some(fields) = &mut args.fields {
            let mut exact = Vec::new();
            for name in fields.iter().filter(|&name| name != "geometry" || layer.data.field(name).is_some()) {
                let name = &layer.field(name)?.name;
                exact.extend((!exact.contains(name)).then(|| name.clone()));
            }
            *fields = exact;
        }
        args.order_by.iter().flatten().try_for_each(|key| sort_key(key, &layer).map(drop))?;
        if args.members.as_ref().is_some_and(|members| !members.is_empty()) && format != Format::GeoJson {
            bail!("invalid_arguments", "Only GeoJSON has a place for \"members\".");
        }
        if args.selected == Some(true) {
            scope.read_selection(&layer);
        }
        Ok(match args.selection(&layer, scope.environment)? {
            None => msg!("Export \"{layer}\" to {file}", layer = &layer.name, file = file),
            Some(ids) => msg!(
                "Export {features} of \"{layer}\" to {file}",
                features = count(ids.len(), "selected feature", "selected features"),
                layer = &layer.name,
                file = file
            ),
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let Written { bytes, media_type, receipt } = args.write(job)?;
        let name = args.file_name.unwrap_or_default();
        job.write_file(&name, media_type, bytes);
        Ok(Report::from(receipt).fact("file", name))
    }

    fn rehearse(args: Args, job: &mut Job) -> Result<Report> {
        Ok(Report::from(args.write(job)?.receipt).fact("file", args.file_name))
    }

    fn delivered(args: &Args, outcome: &Outcome, _: &Project) -> bool {
        outcome.files.iter().any(|file| Some(&file.name) == args.file_name.as_ref() && file.size > 0)
    }
}

impl Args {
    fn format_for(&self, layer: &Layer) -> Result<Format> {
        let extension = self.file_name.as_deref().and_then(|name| name.rsplit_once('.')).map(|(_, end)| end);
        let Some(word) = self.format.as_deref().or(extension) else {
            let error = error!("invalid_arguments", "Give a \"file_name\" with an extension, or a \"format\".");
            return Err(Format::offer_writable(error));
        };
        let unknown =
            || Format::offer_writable(error!("unsupported_format", "There is no format \"{name}\".", name = word));
        let has_geometry = layer.data.geometry.is_some() && self.geometry != Some(GeometryAs::None);
        match Format::named(word).ok_or_else(unknown)? {
            Format::Json if self.format.is_none() && has_geometry => Ok(Format::GeoJson),
            format => format.writable().map(|_| format),
        }
    }

    fn selection<'a>(&self, layer: &Layer, environment: &'a Environment) -> Result<Option<&'a [u32]>> {
        match environment.selection.iter().find(|(id, ids)| *id == layer.id && !ids.is_empty()) {
            _ if self.selected != Some(true) => Ok(None),
            Some((_, ids)) => Ok(Some(ids)),
            None => bail!("no_selection", "Nothing is selected in \"{layer}\".", layer = &layer.name),
        }
    }

    fn write(&self, job: &mut Job) -> Result<Written> {
        let layer = job.layer(&self.layer)?;
        let format = self.format_for(&layer)?;
        let crs = self.crs.as_ref().map(|crs| job.crs(crs)).transpose()?;
        let crs = crs.or(format.expects_wgs84().then(Crs::wgs84));
        let table = job.load(&layer, Select { geometry: self.geometry != Some(GeometryAs::None), fields: None })?;
        let mut table = self.arrange(table, &layer, job.environment)?;
        let mut caveats = Vec::new();
        if let Some(((shapes, own), crs)) = table.geometry.as_mut().zip(crs).filter(|((_, own), crs)| own != crs) {
            Transform::new(own, &crs)?.apply(shapes.vertices_mut())?;
            caveats.extend([caveat(own), caveat(&crs)].into_iter().flatten());
            *own = crs;
        }
        // A name that came from another file would be this layer's when the export is opened.
        if let Some(Value::String(name)) = table.members.get_mut("name") {
            name.clone_from(&layer.name);
        }
        for (name, value) in self.members.iter().flatten() {
            match value {
                Value::Null => table.members.shift_remove(name),
                _ => table.members.insert(name.clone(), value.clone()),
            };
        }
        let progress = job.progress;
        let options = WriteOptions { wkt: self.geometry == Some(GeometryAs::Wkt), host: &JobHost::new(job) };
        let mut written = write(format, &[NamedTable { name: &layer.name, table: &table }], options, progress)?;
        written.receipt.rows_in = Some(layer.data.rows);
        written.receipt.warnings.append(&mut caveats);
        Ok(written)
    }

    /// The rows and columns that were asked for, in their order.
    fn arrange(&self, mut table: Table, layer: &Layer, environment: &Environment) -> Result<Table> {
        let mut rows: Vec<usize> = (0..table.len()).collect();
        if let Some(ids) = self.selection(layer, environment)? {
            let selected: std::collections::HashSet<_> = ids.iter().collect();
            rows.retain(|&row| selected.contains(&table.ids[row]));
        }
        // The sort is stable, so sorting by the last key first leaves the first in charge.
        for key in self.order_by.iter().flatten().rev() {
            let (name, is_descending) = sort_key(key, layer)?;
            let column = table.column(name).expect("every field was loaded");
            alidade_project::sort_by(&mut rows, |&a, &b| {
                let (a, b) = (column.get(a), column.get(b));
                a.is_null().cmp(&b.is_null()).then(if is_descending { b.total_cmp(a) } else { a.total_cmp(b) })
            });
        }
        if let Some(names) = &self.fields {
            let mut all = std::mem::take(&mut table.fields);
            for name in names {
                table.fields.extend(all.iter().position(|field| field.name == *name).map(|at| all.swap_remove(at)));
            }
        }
        Ok(if rows.iter().copied().eq(0..table.len()) { table } else { table.take(&rows) })
    }
}

/// A field's exact name, and whether it is sorted downwards.
fn sort_key<'a>(key: &str, layer: &'a Layer) -> Result<(&'a str, bool)> {
    let (name, is_descending) = match key.trim().rsplit_once(' ') {
        _ if layer.data.field(key).is_some() => return Ok((&layer.field(key)?.name, false)),
        Some((name, word)) if word.eq_ignore_ascii_case("desc") => (name, true),
        Some((name, word)) if word.eq_ignore_ascii_case("asc") => (name, false),
        _ => (key, false),
    };
    Ok((&layer.field(name.trim().trim_matches('"'))?.name, is_descending))
}
