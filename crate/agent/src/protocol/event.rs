use super::{Item, Mode, StepView};
use alidade_llm::{Preset, Report as ProbeReport};
use alidade_message::{Error, Message};
use alidade_project::{Actor, ChangeId, Layer, LayerId, Snapshot};
use alidade_tools::{ChecklistItem, OutputFile, Question};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::rc::Rc;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    State {
        state: Box<State>,
    },
    /// Replaces the conversation from place `from` on. A null is a place that the chat does not show.
    Items {
        from: usize,
        items: Vec<Option<Item>>,
    },
    /// More of the turn that the model is writing. With `restart`, what came before is void.
    Stream {
        text: String,
        reasoning: String,
        restart: bool,
    },
    /// Feature ids by layer. It may be long, so it is no part of the state.
    Selection {
        selection: Vec<(LayerId, Vec<u32>)>,
    },
    /// The map is to show this box in WGS84. Across the antimeridian, west is the greater.
    View {
        bbox: [f64; 4],
    },
    Reply {
        request: u32,
        answer: Answer,
    },
    Refusal {
        request: u32,
        error: Error,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Answer {
    Ok,
    Called {
        #[ts(type = "Record<string, unknown>")]
        result: Value,
        /// The receipt's warnings, and then its notes.
        notes: Vec<Message>,
        /// How many of those are warnings.
        warnings: usize,
        /// Why the result may not be what was wanted.
        doubt: Option<Message>,
        /// The layers that it wrote.
        layers: Vec<Rc<Layer>>,
        files: Vec<OutputFile>,
    },
    Run {
        run: Box<RunReport>,
    },
    /// Oldest first, with those that can be redone.
    History {
        changes: Vec<ChangeInfo>,
    },
    Rewind {
        rewind: RewindPreview,
    },
    Probe {
        report: ProbeReport,
    },
    Presets {
        presets: Vec<Preset>,
    },
    Log {
        runs: Vec<RunLog>,
    },
}

/// All that an interface shows but the conversation. It is sent whenever some of it changes.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct State {
    pub project: Snapshot,
    /// The project as Apply would leave it, but for the steps that have no preview.
    pub draft: Option<Snapshot>,
    /// The person's own call that waits for Apply. Unless it is stale, `draft` has its result.
    pub preview: Option<StepView>,
    /// The latest change in effect.
    pub change: ChangeId,
    /// The labels of the changes that undo and redo would act on.
    pub undo: Option<Message>,
    pub redo: Option<Message>,
    pub saving: Saving,
    /// The person's imports, exports and calls, the running one first.
    pub tasks: Vec<Task>,

    /// The name of the model, if one is set.
    pub model: Option<String>,
    /// What the agent is doing. While there is nothing, `run.status` says what it waits for.
    pub activity: Option<Activity>,
    pub run: RunReport,
    /// Of the latest run. A `plan` that is `done` can be run in another mode.
    pub mode: Mode,
    /// Typed during the run, and not yet given to the model.
    pub steering: Vec<String>,
    pub checklist: Vec<ChecklistItem>,
    pub context: ContextUse,
    /// Spent in this conversation.
    pub tokens: Tokens,
    pub conversation: u32,
    /// Newest first.
    pub conversations: Vec<ConversationInfo>,
    /// What the agent was told to remember.
    pub notes: Vec<String>,
    /// Names and descriptions, for `/skill`.
    pub skills: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Saving {
    /// The project is in memory only.
    Off,
    Saved,
    Saving,
    Failed {
        error: Error,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ChangeInfo {
    pub id: ChangeId,
    pub actor: Actor,
    pub label: Message,
    /// Milliseconds since 1970.
    pub time: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Task {
    /// For [`Command::Cancel`](super::Command::Cancel).
    pub request: u32,
    pub label: Message,
    pub progress: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Activity {
    Thinking,
    Compacting,
    Retrying { cause: Error, attempt: u32, after_ms: u32 },
    Working { label: Message, progress: Option<f64> },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Done,
    AwaitingApply,
    AwaitingApproval,
    AwaitingAnswer,
    Paused,
    Stopped,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RunReport {
    pub status: Status,
    pub text: String,
    pub batch: Vec<StepView>,
    pub approval: Option<StepView>,
    pub question: Option<Question>,
    pub files: Vec<OutputFile>,
    pub error: Option<Error>,
}

/// In tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct ContextUse {
    pub used: u32,
    pub window: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Tokens {
    /// Cached input included.
    pub input: u32,
    pub cached: u32,
    pub output: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ConversationInfo {
    pub id: u32,
    /// The start of its first message.
    pub title: String,
    /// When it was begun, in milliseconds since 1970.
    pub time: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RewindPreview {
    /// The message, to be edited and sent again.
    pub text: String,
    /// The person's own changes that rewinding takes back.
    pub own_edits: Vec<Message>,
    pub agent_edits: Vec<Message>,
}

/// One run in the model log. Secrets are redacted, and no header is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RunLog {
    pub id: u32,
    pub request: String,
    pub model: String,
    /// Milliseconds since 1970.
    pub time: f64,
    pub tokens: Tokens,
    /// How many of its oldest records were dropped to keep it small.
    pub dropped: u32,
    pub records: Vec<LogRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LogRecord {
    /// Since the run began.
    pub ms: f64,
    /// `request`, `response`, `turn`, `call`, `result`, `error` or `rest`.
    pub kind: String,
    pub title: String,
    pub body: String,
}
