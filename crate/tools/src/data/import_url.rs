use super::download;
use crate::project::import_files;
use crate::web::{host_of, public_address};
use crate::{Job, Outcome, Report, Safety, Scope, Tool, schema};
use alidade_message::{Message, Result, msg};
use alidade_project::{Edit, Project};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub struct ImportUrl;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// The public http(s) address of the file itself. A Shapefile has to be zipped.
    url: String,
    /// Who made the data, and its licence. By default the address.
    credit: Option<String>,
    /// For a file that names no coordinate system, such as EPSG:27700.
    crs: Option<String>,
    /// Whether the file has latitude where longitude belongs.
    swap_axes: Option<bool>,
    /// Whether 01/02/2026 is in February.
    day_first: Option<bool>,
    /// Whether 1,234 is a little over one.
    decimal_comma: Option<bool>,
    /// Of its text, such as windows-1251.
    encoding: Option<String>,
    /// Take no geometry from a table's columns.
    as_table: Option<bool>,
}

impl Tool for ImportUrl {
    const NAME: &str = "import_url";
    const DESCRIPTION: &str = "Download a data file of any supported format and add its layers, once approved.";
    const SAFETY: Safety = Safety::Write;
    const NETWORK: bool = true;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        args.url = public_address(&args.url, scope.environment.model_url.as_deref())?;
        args.crs.take_if(|crs| crs.trim().is_empty());
        args.credit.take_if(|credit| credit.trim().is_empty());
        Ok(msg!("Download and import {url}", url = &args.url))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        // A mistyped code should not cost a download.
        args.crs.as_ref().map(|crs| job.crs(crs)).transpose()?;
        let bytes = download::file(job, &args.url)?;
        let mut answers = json!(args);
        answers["names"] = json!([file_name(&args.url)]);
        answers["credits"] = json!([args.credit.unwrap_or_else(|| credit(&args.url))]);
        import_files::import(schema::parse(&answers)?, vec![bytes], job)
    }

    fn delivered(_: &Args, outcome: &Outcome, _: &Project) -> bool {
        outcome.edits.iter().any(|edit| matches!(edit, Edit::AddLayer(_)))
    }
}

/// For the editor, which then treats the file as a dropped one, so that its questions cost no second download.
pub struct DownloadFile;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Address {
    url: String,
}

impl Tool for DownloadFile {
    const NAME: &str = "download_file";
    const DESCRIPTION: &str = "Download a file.";
    const SAFETY: Safety = Safety::Read;
    const NETWORK: bool = true;
    type Args = Address;

    fn prepare(args: &mut Address, scope: &mut Scope) -> Result<Message> {
        args.url = public_address(&args.url, scope.environment.model_url.as_deref())?;
        Ok(msg!("Download {url}", url = &args.url))
    }

    fn run(args: Address, job: &mut Job) -> Result<Report> {
        let bytes = download::file(job, &args.url)?;
        job.write_file(&file_name(&args.url), "application/octet-stream", bytes.to_vec());
        Ok(Report::default().fact("credit", credit(&args.url)))
    }
}

/// Without the query, which may hold a key.
fn credit(url: &str) -> String {
    url.split('?').next().unwrap_or_default().to_owned()
}

/// The last part of the path, or else the host.
fn file_name(url: &str) -> String {
    let address = credit(url);
    match address.split('/').skip(3).filter(|part| !part.is_empty()).last() {
        Some(part) => percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned(),
        None => host_of(url),
    }
}
