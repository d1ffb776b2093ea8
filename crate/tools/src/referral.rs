//! The core holds only the everyday tools. For the rest, the main thread starts an engine beside it, and refers to that
//! whatever it would do on manifests alone.

use crate::{Attempt, Environment, JobRequest, Outcome, Read, Scope, Workbench, find_any};
use alidade_message::{Result, engine, error};
use alidade_project::{Actor, Project, decode};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::cell::RefCell;

/// Takes a referral as JSON to [`answer_referral`] in the engine, and returns what that does.
type Link = Box<dyn Fn(&str) -> String>;

thread_local! {
    static LINK: RefCell<Option<Link>> = const { RefCell::new(None) };
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Referral {
    Prepare { tool: String, args: Value, scope: Box<ScopeParts> },
    Delivered { tool: String, args: Value, outcome: Box<Outcome>, project: Project },
    RunInstantly(Box<JobRequest>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ScopeParts {
    pub draft: Project,
    pub applied: Project,
    pub actor: Actor,
    pub environment: Environment,
    pub promised: Vec<String>,
    pub earlier_reads: Vec<Read>,
}

pub fn link_engine(link: Link) {
    LINK.set(Some(link));
}

/// The result of `work`, or of `referral` if that turns out to need the engine. Until one is linked, that is the error
/// `needs_engine`.
pub(crate) fn here_or_referred<T: DeserializeOwned>(
    work: impl FnOnce() -> Result<T>,
    referral: impl FnOnce() -> Referral,
) -> Result<T> {
    engine::take_missed();
    let result = work();
    if engine::IS_HERE || !engine::take_missed() {
        return result;
    }
    let question = serde_json::to_value(referral()).expect("a referral is JSON").to_string();
    let answer = LINK.with_borrow(|link| link.as_ref().map(|link| link(&question))).ok_or_else(engine::absent)?;
    read::<Result<T>>(&answer)?
}

pub fn answer_referral(question: &str) -> String {
    fn written(result: Result<impl Serialize>) -> String {
        serde_json::to_value(result).expect("an answer is JSON").to_string()
    }
    match read(question) {
        Err(error) => written(Err::<(), _>(error)),
        Ok(Referral::Prepare { tool, args, scope }) => {
            let ScopeParts { draft, applied, actor, environment, promised, earlier_reads } = &*scope;
            let scope = Scope::new(applied, *actor, environment).in_draft(draft, promised).again(earlier_reads);
            written(find_any(&tool).and_then(|tool| tool.prepare(args, scope)))
        }
        Ok(Referral::Delivered { tool, args, outcome, project }) => {
            written(find_any(&tool).and_then(|tool| tool.has_delivered(&args, &outcome, &project)))
        }
        Ok(Referral::RunInstantly(job)) => written(run_instantly(&job)),
    }
}

/// Runs a tool that needs manifests alone, here and now.
pub fn run_instantly(job: &JobRequest) -> Result<Outcome> {
    let run = || match Workbench::default().attempt(job, &|_| {}) {
        Attempt::Finished(result) => result.map(|outcome| *outcome),
        Attempt::Needs { .. } => panic!("{} runs instantly, so it cannot wait for anything", job.tool),
    };
    here_or_referred(run, || Referral::RunInstantly(Box::new(job.clone())))
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str::<Value>(json).and_then(|value| decode(&value)).map_err(|cause| {
        error!("internal", "core.wasm and engine.wasm are of different versions: {cause}.", cause = cause.to_string())
    })
}
