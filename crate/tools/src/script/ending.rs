//! How a script ended, from `web/src/script/sandbox.ts`. All that a running script says may come from the data.

use crate::{Report, ResultTable};
use alidade_message::{Result, count, error, msg, private};
use serde_json::Value;

/// Of the log, with an error.
const LAST_LINES: usize = 5;

pub struct Ending {
    said: Value,
    lines_of_code: usize,
}

impl Ending {
    pub fn parse(json: &str, code: &str) -> Ending {
        Ending {
            said: serde_json::from_slice(json.as_bytes()).unwrap_or_default(),
            lines_of_code: code.lines().count(),
        }
    }

    pub fn report(&self, mut report: Report) -> Result<Report> {
        let log = self.said["log"].as_array().map_or(&[][..], Vec::as_slice);
        if let Err(error) = self.check() {
            let last: Vec<_> = log[log.len().saturating_sub(LAST_LINES)..].iter().filter_map(Value::as_str).collect();
            return Err(match last.is_empty() {
                true => error,
                false => error.then(msg!("Its log ends: {lines}", lines = private(last.join("\n")))),
            });
        }
        if !self.said["result"].is_null() {
            report = report.value("result", self.said["result"].clone());
        }
        if !log.is_empty() {
            let total_rows = log.len() + self.said["unlogged"].as_u64().unwrap_or(0) as usize;
            let rows = log.iter().map(|line| vec![line.clone()]).collect();
            report.table = Some(ResultTable { columns: vec!["log".into()], rows, total_rows, show: true });
        }
        Ok(report)
    }

    fn check(&self) -> Result<()> {
        let message = self.said["message"].as_str().unwrap_or_default();
        // An unclosed bracket is found after the last line, and a script can make up any line for what it throws.
        let line = self.said["line"].as_u64().map(|line| line.min(self.lines_of_code as u64));
        let limit = self.said["limit"].as_u64().unwrap_or_default();
        Err(match (self.said["end"].as_str().unwrap_or_default(), line) {
            ("done", _) => return Ok(()),
            ("syntax", line) => error!(
                "script_syntax",
                "The script does not compile. Line {line}: {message}.",
                line = line.unwrap_or(1),
                message = message
            ),
            ("thrown", Some(line)) => error!(
                "script_failed",
                "The script failed at line {line}, and changed nothing: {message}",
                line = line,
                message = private(message)
            ),
            ("thrown", None) => {
                error!("script_failed", "The script failed, and changed nothing: {message}", message = private(message))
            }
            ("steps", _) => error!(
                "script_budget",
                "The script used up its instruction budget of {limit} million steps. Look for an endless loop, and leave heavy work to runAlgorithm.",
                limit = limit
            ),
            ("time", _) => error!(
                "script_budget",
                "The script used up its time budget of {limit}.",
                limit = count(limit as usize, "minute", "minutes")
            ),
            ("memory", _) => error!(
                "script_memory",
                "The script ran out of memory: it may use {limit} MB. Go through big layers with eachFeature, and give writeLayer a generator.",
                limit = limit
            ),
            ("stack", _) => {
                error!("script_stack", "The script overflowed the stack: its recursion or nesting is too deep.")
            }
            _ => error!("script_failed", "The script waits for something that will never happen."),
        })
    }
}
