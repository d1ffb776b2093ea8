use crate::Host;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What has been found out about one endpoint and model. Storing the default resets it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Learned {
    pub quirks: Vec<Quirk>,
    /// The context window in tokens, as the host told it.
    pub window: Option<u32>,
    /// The server's software, where the address does not tell.
    pub host: Option<Host>,
    /// The model's details have been asked for, and need not be again.
    pub inspected: bool,
}

/// A departure from the request that we would rather send. Each is remembered once a request with it has worked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Quirk {
    /// Tools are refused, so they are described in the prompt.
    NoTools,
    /// The same, because the loaded chat template leaves them out without a word.
    DropsTools,
    /// The reply cannot be constrained by a schema.
    NoSchema,
    NoStreaming,
    NoStreamUsage,
    NoImages,
    NoCache,
    /// The parameter that switches reasoning is refused.
    NoReasoning,
    NoReasoningSummary,
    NoEncryptedReasoning,
    /// Tools work only with `reasoning_effort: "none"`.
    EffortNone,
    /// Thinking takes a budget, not `adaptive`.
    ThinkingBudget,
    /// `reasoning_content` is required where we would leave it out, or refused where we would send it.
    OtherReasoningEcho,
    /// `max_tokens` in place of `max_completion_tokens`, or the reverse.
    OtherCapName,
    SmallCap,
    /// The chat template takes no system message.
    NoSystem,
    /// User and assistant messages must alternate.
    Alternate,
    /// Call ids must be nine letters or digits.
    ShortIds,
    /// Tools work only over the Responses API.
    Responses,
}

impl Learned {
    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    /// Whether tools go through the JSON protocol in the prompt.
    pub fn tools_in_prompt(&self) -> bool {
        self.has(Quirk::NoTools) || self.has(Quirk::DropsTools)
    }

    pub(crate) fn set(&mut self, quirk: Quirk, present: bool) {
        if !present {
            self.quirks.retain(|known| *known != quirk);
        } else if !self.has(quirk) {
            self.quirks.push(quirk);
        }
    }
}
