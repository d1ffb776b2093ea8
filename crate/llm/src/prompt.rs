use crate::Turn;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// All that the model is to read. The history need not be valid for any host: it is repaired as it is sent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    pub system: String,
    pub tools: Vec<ToolSpec>,
    pub messages: Vec<Said>,
    /// A tool that makes no sense in this turn. A reply that is held to a schema cannot call it; the prompt is the same.
    pub not_now: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// JSON Schema of the arguments. It is flattened to what every host accepts.
    pub schema: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Said {
    User {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        images: Vec<Image>,
    },
    Assistant(Turn),
    Result {
        call_id: String,
        content: String,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_error: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        images: Vec<Image>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub media_type: String,
    pub base64: String,
}

impl Image {
    pub(crate) fn data_url(&self) -> String {
        ["data:", &self.media_type, ";base64,", &self.base64].concat()
    }
}
