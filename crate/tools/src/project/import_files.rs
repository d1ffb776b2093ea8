use super::host::JobHost;
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_formats::{File, ReadOptions, locate, peek_crs, read};
use alidade_gis::crs::caveat;
use alidade_message::{Message, Result, bail, error, list, msg};
use alidade_project::{Edit, Project, Receipt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The share of the time that reading takes; the rest goes to storing.
const READING: f64 = 0.85;

pub struct ImportFiles;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// The host's `file` service gives the bytes of each by its index.
    #[schemars(length(min = 1))]
    names: Vec<String>,
    /// Answers `needs_crs`.
    crs: Option<String>,
    /// Answers `swapped_axes`.
    swap_axes: Option<bool>,
    /// Answers `ambiguous_dates`.
    day_first: Option<bool>,
    decimal_comma: Option<bool>,
    /// Of text that is not UTF-8, such as windows-1250.
    encoding: Option<String>,
    /// Take no geometry from columns.
    as_table: Option<bool>,
    /// All placemarks of a KML in one layer, whatever their folders.
    one_layer: Option<bool>,
    /// One for each file.
    credits: Option<Vec<String>>,
}

impl Tool for ImportFiles {
    const NAME: &str = "import_files";
    const DESCRIPTION: &str = "Add the layers of some files: of all, or of none.";
    const SAFETY: Safety = Safety::Write;
    type Args = Args;

    fn prepare(args: &mut Args, _: &mut Scope) -> Result<Message> {
        args.crs.take_if(|crs| crs.trim().is_empty());
        Ok(msg!("Import {files}", files = list(&args.names)))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        // All that the host has to fetch is asked for before the reading, which would be done again after each wait.
        let contents: Vec<_> = (0..args.names.len()).map(|index| job.ask("file", index.into())).collect();
        let crs = args.crs.map(|crs| job.crs(&crs)).transpose()?;
        let contents = contents.into_iter().collect::<Result<Vec<_>>>()?;
        let files: Vec<_> = args.names.iter().zip(&contents).map(|(name, bytes)| File { name, bytes }).collect();
        files.iter().filter_map(|file| peek_crs(file.bytes)).for_each(|declared| drop(job.crs(&declared)));
        if job.is_waiting() {
            bail!("not_yet", "The job is waiting for {service}.", service = "epsg");
        }

        let progress = job.progress;
        let options = ReadOptions {
            day_first: args.day_first,
            decimal_comma: args.decimal_comma,
            encoding: args.encoding.as_deref(),
            host: &JobHost::new(job),
            as_table: args.as_table == Some(true),
            one_layer: args.one_layer == Some(true),
            projected: crs.as_ref().is_some_and(|crs| !crs.is_geographic()),
        };
        let mut layers = read(&files, options, &|done| progress(done * READING))?;
        locate(&mut layers, &files, crs.as_ref(), args.swap_axes, &mut |text| job.crs(text))?;

        let (mut receipt, mut names, mut rows) = (Receipt::default(), Vec::new(), 0);
        for layer in layers {
            let file = files[layer.file];
            let name = job.project.free_name(if layer.name.is_empty() { "Layer" } else { &layer.name });
            let credit = args.credits.iter().flatten().nth(layer.file).filter(|credit| !credit.is_empty());
            job.write_layer(&name, &layer.table, credit.into_iter().cloned().collect()).map_err(|error| {
                let misfit = error!("needs_crs", "Its coordinates do not fit its coordinate system.");
                file.refusal(if error.kind == "outside_crs" { misfit.then(error.into_message()) } else { error })
            })?;
            let warnings = layer.receipt.warnings.into_iter().chain(layer.table.crs().and_then(caveat));
            receipt.warnings.extend(warnings.map(|warning| file.says(warning)));
            receipt.notes.extend(layer.receipt.notes.into_iter().map(|note| file.says(note)));
            rows += layer.table.len();
            names.push(name);
        }
        Ok(Report::from(Receipt { rows_out: Some(rows), ..receipt }).fact("layers", names))
    }

    fn delivered(args: &Args, outcome: &Outcome, _: &Project) -> bool {
        outcome.edits.iter().filter(|edit| matches!(edit, Edit::AddLayer(_))).count() >= args.names.len()
    }
}
