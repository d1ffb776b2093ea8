//! Reads a host's error, and tells a refused feature from a failure. The status alone cannot.

use crate::{
    Dialect, Quirk,
    dialect::Plan,
    json::{Json, head, mentions, parse},
};
use serde_json::Value;

pub(crate) struct Complaint {
    pub status: u16,
    /// The server's own sentence.
    pub words: String,
    /// The sentence with its code, type and parameter, in lower case.
    clues: String,
    pub error: Value,
}

impl Complaint {
    pub fn from_body(status: u16, body: &str) -> Self {
        let mut complaint = Complaint::new(status, &parse(body));
        if complaint.error.is_null() {
            complaint.words = head(body.trim(), 2000).into();
            // A gateway's page may hold any word, "stream" and "image" among them.
            complaint.clues = if body.contains("</") { String::new() } else { complaint.words.to_ascii_lowercase() };
        }
        complaint
    }

    /// An error that came after status 200, which is given the status that it would have had.
    pub fn in_stream(value: &Value) -> Self {
        let mut complaint = Complaint::new(500, value);
        let numbers = ["status_code", "code", "status"].map(|path| complaint.error.count(path));
        complaint.status = match numbers.into_iter().flatten().find(|number| (400..600).contains(number)) {
            Some(status) => status as u16,
            None if complaint.says("rate_limit") => 429,
            None if complaint.says("overloaded") => 529,
            None if complaint.says("authentication") => 401,
            None if complaint.says("invalid_") => 400,
            None => 500,
        };
        complaint
    }

    fn new(status: u16, body: &Value) -> Self {
        let body = if body.is_array() { body.at("0") } else { body };
        let error = body.get("error").filter(|error| error.is_object()).unwrap_or(body);
        let mut words = match error.first_text("message error detail") {
            "" if error.is_null() => String::new(),
            "" => error.to_string(),
            words => words.into(),
        };
        // OpenRouter's own sentence is only "Provider returned error".
        let cause = error.text("metadata.raw");
        if !cause.is_empty() {
            let inner = parse(cause);
            let sentence = inner.first_text("error.message 0.error.message message");
            words = [&*words, ": ", if sentence.is_empty() { cause } else { sentence }].concat();
        }
        let words = head(&words, 2000).to_owned();
        let clues = [&words, error.text("code"), error.text("type"), error.text("param")].join(" ");
        Complaint { status, words, clues: clues.to_ascii_lowercase(), error: error.clone() }
    }

    pub fn says(&self, phrases: &str) -> bool {
        mentions(&self.clues, phrases)
    }

    pub fn is_overflow(&self) -> bool {
        let phrases = "prompt is too long|input is too long|context window|context_length_exceeded|context length|\
            input token count|maximum prompt length|reduce the length|exceed_context_size|context size|\
            exceed context limit|request_too_large|maximum model length";
        self.status == 413 || (self.status != 429 && self.says(phrases))
    }

    /// The context window, where an overflow error gives it.
    pub fn window(&self) -> Option<u32> {
        let leads = "maximum context length is |maximum prompt length is |tokens > |tokens allowed (|model with ";
        let stated = leads.split('|').find_map(|lead| {
            self.clues.split_once(lead)?.1.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
        });
        self.error.count("n_ctx").or(stated).filter(|window| *window >= 256)
    }

    /// Whether the request's content is at fault, not the key, the account or the server's health.
    fn is_about_the_request(&self) -> bool {
        let refuses = "support|requires|allowed|must alternate|unknown|unrecognized|invalid|grammar|template";
        matches!(self.status, 400 | 404 | 405 | 406 | 415 | 422 | 501) || (self.status == 500 && self.says(refuses))
    }

    /// The opaque parts of earlier turns were refused or missed, which sending none of them cures.
    pub fn is_about_opaque_parts(&self) -> bool {
        let phrases = "signature|different conversation|thinking block|`thinking` block|`redacted_thinking`|\
            reasoning_details|reasoning item|of type 'reasoning'|'reasoning' item|invalid_encrypted_content|be decrypted";
        self.is_about_the_request() && self.says(phrases)
    }

    /// The change to try next. It must touch something that `sent` holds, and is never one already made.
    pub fn remedy(&self, plan: &Plan, sent: &Value, responses_advised: bool) -> Option<Quirk> {
        if !self.is_about_the_request() {
            return None;
        }
        let has = |path: &str| !sent.at(path).is_null();
        let is_chat = plan.dialect == Dialect::Chat;
        let first = |options: &[(bool, Quirk)]| {
            options.iter().find(|(applies, quirk)| *applies && !plan.has(*quirk)).map(|option| option.1)
        };
        // A complaint about reasoning often names tools or streaming too, and must never turn those off.
        if self.says("reasoning|thinking|effort|encrypted content|chat_template_kwargs")
            && !self.names_only_the_model(plan)
        {
            let asked = has("reasoning_effort") || has("reasoning") || has("thinking") || has("chat_template_kwargs");
            if self.says("reasoning_content") {
                return first(&[(is_chat, Quirk::OtherReasoningEcho)]);
            }
            let with_tools = is_chat && has("tools") && self.says("tool");
            return first(&[
                (has("include") && self.says("encrypted|include"), Quirk::NoEncryptedReasoning),
                (has("reasoning.summary") && self.says("summar"), Quirk::NoReasoningSummary),
                (sent.text("thinking.type") == "adaptive", Quirk::ThinkingBudget),
                (with_tools && !plan.has(Quirk::NoReasoning), Quirk::EffortNone),
                (is_chat && responses_advised, Quirk::Responses),
                (asked, Quirk::NoReasoning),
            ]);
        }
        let names_cap = self.says("max_tokens|max_completion_tokens|max_output_tokens");
        let is_too_large = self.says("too large|at most|less than|range|maximum|exceed| > ");
        let has_images = plan.prompt.messages.iter().any(|said| match said {
            crate::Said::User { images, .. } | crate::Said::Result { images, .. } => !images.is_empty(),
            crate::Said::Assistant(_) => false,
        });
        let refuses = self.says(
            "support|requires|not allowed|not permitted|not enabled|not available|disabled|unknown|unrecognized|\
             unexpected|extra_forbidden|cannot be used|not implemented",
        );
        // A fault in one schema or one message is ours to report, not a reason to give up tools for good.
        let names_tools = self.says("tool|function")
            && !self.says("schema|messages.|messages[|tools.|tools[|tool_use|call_id|call id");
        let names_stream = self.clues.replace("upstream", "").replace("downstream", "").contains("stream");
        first(&[
            (is_chat && responses_advised, Quirk::Responses),
            (names_cap && is_too_large, Quirk::SmallCap),
            (names_cap && is_chat && !is_too_large, Quirk::OtherCapName),
            (has("cache_control") && self.says("cache_control"), Quirk::NoCache),
            (has("stream_options") && self.says("stream_options|include_usage"), Quirk::NoStreamUsage),
            (has_images && self.says("image|vision|multimodal|multi-modal|content must be a string"), Quirk::NoImages),
            ((has("response_format") || has("text")) && self.says("format|schema|grammar|structured"), Quirk::NoSchema),
            (is_chat && self.says("system role|system message|developer instruction") && refuses, Quirk::NoSystem),
            (is_chat && self.says("alternate|after role 'tool'|successive"), Quirk::Alternate),
            (self.says("length of 9|length 9"), Quirk::ShortIds),
            (has("stream") && names_stream && self.status != 404, Quirk::NoStreaming),
            (plan.uses_native_tools() && names_tools && refuses, Quirk::NoTools),
        ])
    }

    /// "kimi-k2-thinking does not support tools" is no complaint about thinking.
    fn names_only_the_model(&self, plan: &Plan) -> bool {
        let model = plan.endpoint.model().to_ascii_lowercase();
        mentions(&model, "reasoning|thinking")
            && !mentions(&self.clues.replace(&model, ""), "reasoning|thinking|effort")
    }
}
