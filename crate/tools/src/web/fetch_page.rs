use super::http::{self, Route, text};
use super::{UNTRUSTED, public_address};
use crate::{Job, Report, Safety, Scope, Tool};
use alidade_message::{Message, Result, bail, msg, require_engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Characters in one result, at most.
const PORTION: usize = 12_000;
/// Room for the notice and the notes.
const OTHER_BYTES: usize = 400;

pub struct FetchPage;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A public http(s) address.
    url: String,
    /// To read on in a page that was cut: its next_offset.
    offset: Option<usize>,
}

impl Tool for FetchPage {
    const NAME: &str = "fetch_page";
    const DESCRIPTION: &str = "Read a public web page as text, once the person approves.";
    const SAFETY: Safety = Safety::Read;
    const NETWORK: bool = true;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        args.url = public_address(&args.url, scope.environment.model_url.as_deref())?;
        Ok(match args.offset {
            None | Some(0) => msg!("Open {url}", url = &args.url),
            Some(offset) => msg!("Open {url} and read on from character {offset}", url = &args.url, offset = offset),
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        require_engine!();
        // The model endpoint may have been changed since the call was prepared.
        let url = public_address(&args.url, job.environment.model_url.as_deref())?;
        let mut page = http::get(job, &url, Route::Public)?.successful()?;
        let mut report = Report::default().fact("notice", UNTRUSTED).fact("url", page.url.as_str());
        if page.is_html {
            let readable = page.extract(job, "text")?;
            report = report.fact("title", text(&readable["title"]));
            page.text = text(&readable["text"]);
            page.cut |= readable["cut"] == true;
        }
        let (length, start) = (page.text.chars().count(), args.offset.unwrap_or(0));
        if start > 0 && start >= length {
            bail!("invalid_arguments", "The page's text ends at offset {length}.", length = length);
        }
        // Cut here and only here, or `next_offset` would skip what was cut later.
        let others = OTHER_BYTES + serde_json::Value::from(report.facts.clone()).to_string().len();
        let mut room = job.environment.longest_result.map_or(usize::MAX, |bytes| bytes.saturating_sub(others).max(200));
        let fits = |letter: &char| {
            room = room.saturating_sub(if matches!(letter, '"' | '\\' | '\0'..' ') { 2 } else { letter.len_utf8() });
            room > 0
        };
        let portion: String = page.text.chars().skip(start).take(PORTION).take_while(fits).collect();
        let end = start + portion.chars().count();
        report = report.fact("cut", end < length || page.cut);
        let mut note = |message| report.receipt.notes.push(message);
        if length == 0 {
            note(msg!("The page has no text. It may need JavaScript, which is not run."));
        }
        if page.cut {
            note(msg!("The page was cut at the size limit, so its end cannot be read."));
        }
        if end < length {
            note(msg!("The text was cut at character {end} of {length}.", end = end, length = length));
            report = report.fact("next_offset", end);
        }
        Ok(report.fact("text", portion))
    }
}
