use crate::protocol::{LogRecord, RunLog, Tokens};
use crate::shorten;

const RUNS_KEPT: usize = 10;
const RUN_BYTES: usize = 256 * 1024;
/// A request repeats the one before it, so its end is what is new.
const BODY_BYTES: usize = 24 * 1024;

/// The model log. What it is given must be redacted already.
#[derive(Default)]
pub struct Log {
    /// Oldest first.
    pub runs: Vec<RunLog>,
}

impl Log {
    /// Returns the id of the run that made room for this one.
    pub fn begin(&mut self, id: u32, request: &str, model: &str, time: f64) -> Option<u32> {
        let request = shorten::start(request, 500).into();
        let tokens = Tokens::default();
        self.runs.push(RunLog { id, request, model: model.into(), time, tokens, dropped: 0, records: Vec::new() });
        (self.runs.len() > RUNS_KEPT).then(|| self.runs.remove(0).id)
    }

    pub fn record(&mut self, now: f64, kind: &str, title: String, body: &str) {
        let Some(run) = self.runs.last_mut() else { return };
        run.records.push(LogRecord {
            ms: now - run.time,
            kind: kind.into(),
            title,
            body: shorten::ends(body, BODY_BYTES),
        });
        let size = |record: &LogRecord| record.title.len() + record.body.len() + 64;
        let mut total: usize = run.records.iter().map(size).sum();
        // Old bodies go first, so that the outline of a long run survives.
        for record in run.records.iter_mut().filter(|record| record.body.len() > 1024) {
            if total > RUN_BYTES {
                total -= record.body.len();
                record.body = shorten::ends(&record.body, 512);
                total += record.body.len();
            }
        }
        while total > RUN_BYTES {
            total -= size(&run.records.remove(0));
            run.dropped += 1;
        }
    }
}
