use super::file_name::{format_of, safe_file_name};
use super::host::JobHost;
use crate::{Job, Outcome, Report, Runs, Safety, Scope, Tool};
use alidade_formats::{File, Format, NamedTable, ReadOptions, WriteOptions, Written, read, write};
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::{Project, Receipt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub struct ExportRows;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// One object a row. Values may be lists and objects.
    #[schemars(length(min = 1))]
    rows: Vec<Map<String, Value>>,
    /// Its extension picks the format: .json .csv .tsv .xlsx .parquet
    file_name: String,
    /// json_object writes one row as an object, not a list.
    format: Option<String>,
}

impl Tool for ExportRows {
    const NAME: &str = "export_rows";
    const DESCRIPTION: &str = "Write a few rows that you give, such as figures from several queries, to a file.";
    const SAFETY: Safety = Safety::Write;
    const RUNS: Runs = Runs::OnApply { rehearsed: true };
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, _: &mut Scope) -> Result<Message> {
        let format = args.format()?;
        if format == Format::JsonObject && args.rows.len() != 1 {
            bail!("invalid_arguments", "One JSON object holds one row. The format \"json\" writes a list of rows.");
        }
        args.file_name = safe_file_name(&args.file_name, format);
        Ok(msg!("Write {rows} to {file}", rows = count(args.rows.len(), "row", "rows"), file = &args.file_name))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let Written { bytes, media_type, receipt } = args.write(job)?;
        job.write_file(&args.file_name, media_type, bytes);
        Ok(Report::from(receipt).fact("file", args.file_name))
    }

    fn rehearse(args: Args, job: &mut Job) -> Result<Report> {
        Ok(Report::from(args.write(job)?.receipt).fact("file", args.file_name))
    }

    fn delivered(args: &Args, outcome: &Outcome, _: &Project) -> bool {
        outcome.files.iter().any(|file| file.name == args.file_name && file.size > 0)
    }
}

impl Args {
    fn format(&self) -> Result<Format> {
        let format = format_of(self.format.as_deref(), Some(&self.file_name))?;
        Ok(if format == Format::GeoParquet { Format::Parquet } else { format })
    }

    fn write(&self, job: &mut Job) -> Result<Written> {
        let format = self.format()?;
        let rows: Value = self.rows.iter().cloned().collect();
        if matches!(format, Format::Json | Format::JsonObject) {
            let bytes = format!("{:#}\n", if format == Format::Json { &rows } else { &rows[0] }).into();
            let receipt = Receipt { rows_out: Some(self.rows.len()), ..Receipt::default() };
            return Ok(Written { bytes, media_type: format.writable()?, receipt });
        }
        // As properties, no key of a row has a meaning of its own.
        let features: Value =
            self.rows.iter().map(|row| serde_json::json!({ "type": "Feature", "properties": row })).collect();
        let text = features.to_string();
        let (name, progress) = (self.file_name.rsplit_once('.').unwrap_or_default().0, job.progress);
        let layers = read(&[File { name, bytes: text.as_bytes() }], ReadOptions::default(), &|_| {})?;
        let options = WriteOptions { wkt: false, host: &JobHost::new(job) };
        let mut written = write(format, &[NamedTable { name, table: &layers[0].table }], options, progress)?;
        written.receipt.notes.extend_from_slice(&layers[0].receipt.notes);
        written.receipt.warnings.extend_from_slice(&layers[0].receipt.warnings);
        Ok(written)
    }
}
