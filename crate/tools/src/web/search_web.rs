use super::{UNTRUSTED, engines};
use crate::{Job, Report, Safety, Scope, Tool};
use alidade_message::{Message, Result, bail, msg, require_engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LONGEST_QUERY: usize = 300;

pub struct SearchWeb;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A few keywords.
    query: String,
}

impl Tool for SearchWeb {
    const NAME: &str = "search_web";
    const DESCRIPTION: &str = "Search the web, once the person approves. Gives titles, addresses and snippets.";
    const SAFETY: Safety = Safety::Read;
    const NETWORK: bool = true;
    type Args = Args;

    fn prepare(args: &mut Args, _: &mut Scope) -> Result<Message> {
        args.query = args.query.split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=LONGEST_QUERY).contains(&args.query.chars().count()) {
            bail!("invalid_arguments", "A query has 1 to {most} characters.", most = LONGEST_QUERY);
        }
        Ok(msg!("Search the web for \"{query}\"", query = &args.query))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        require_engine!();
        let mut report = Report::default().fact("notice", UNTRUSTED);
        let (engine, results) = match job.environment.searxng_url.as_deref().map(str::trim) {
            // Whoever chose their own server did not agree to the query going elsewhere when it is down.
            Some(server) if !server.is_empty() => ("SearXNG", engines::searxng(job, server, &args.query)?),
            _ => match engines::duckduckgo(job, &args.query) {
                Ok(results) => ("DuckDuckGo", results),
                Err(error) if job.is_waiting() => return Err(error),
                Err(error) => {
                    report.receipt.notes.push(msg!("Only Wikipedia was searched.").then(error.into_message()));
                    ("Wikipedia", engines::wikipedia(job, &args.query)?)
                }
            },
        };
        Ok(report.fact("engine", engine).fact("results", results))
    }
}
