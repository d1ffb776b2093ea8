//! The stored form of a session: JSON records by key. IndexedDB, the archive and recovery from a trap all hold
//! these. `docs/storage.md` lists them.

use crate::conversation::Heading;
use alidade_message::{Result, bail, error};
use alidade_project::{ChangeId, decode};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::collections::BTreeMap;

pub type Records = BTreeMap<String, String>;

pub const VERSION: u32 = 1;
pub const HEAD: &str = "head";
pub const BATCH: &str = "batch";
pub const RUN: &str = "run";
pub const LEARNED: &str = "learned";
pub const CHANGE: &str = "change/";
pub const LOG: &str = "log/";

pub fn numbered(prefix: &str, number: u32) -> String {
    format!("{prefix}{number:010}")
}

pub fn entry_prefix(conversation: u32) -> String {
    numbered("entry/", conversation) + "/"
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub version: u32,
    /// The last number given to a change, step, conversation or run.
    pub counter: u32,
    pub line: Vec<ChangeId>,
    pub head: ChangeId,
    /// The open one last.
    pub conversations: Vec<Heading>,
    pub notes: Vec<Note>,
}

/// Something that the agent was told to remember.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    /// Whether the model could see values when it wrote it.
    pub values: bool,
}

/// Through `Value`, so that each type is compiled for one serializer only.
pub fn write(record: &impl Serialize) -> String {
    serde_json::to_value(record).expect("a record is JSON").to_string()
}

fn damaged(key: &str, cause: serde_json::Error) -> alidade_message::Error {
    error!("damaged", "The project's record \"{key}\" is damaged: {cause}.", key = key, cause = cause.to_string())
}

fn parse<T: DeserializeOwned>(key: &str, text: &str) -> Result<T> {
    serde_json::from_str::<Value>(text).and_then(|value| decode(&value)).map_err(|cause| damaged(key, cause))
}

pub fn read<T: DeserializeOwned>(records: &Records, key: &str) -> Result<Option<T>> {
    records.get(key).map(|text| parse(key, text)).transpose()
}

/// The records under `prefix`, in order, with their numbers.
pub fn read_all<T: DeserializeOwned>(records: &Records, prefix: &str) -> Result<Vec<(u32, T)>> {
    let mut all = Vec::new();
    for (key, text) in records {
        if let Some(number) = key.strip_prefix(prefix).and_then(|number| number.parse().ok()) {
            all.push((number, parse(key, text)?));
        }
    }
    Ok(all)
}

pub fn read_head(records: &Records) -> Result<Head> {
    let Some(head) = read::<Value>(records, HEAD)? else {
        bail!("damaged", "The project's record \"{key}\" is missing.", key = HEAD);
    };
    if let Some(version) = head["version"].as_u64().filter(|&version| version > VERSION.into()) {
        bail!(
            "newer_version",
            "This project was saved by a newer Alidade (format {version}). Update to open it; nothing was changed.",
            version = version
        );
    }
    decode(&head).map_err(|cause| damaged(HEAD, cause))
}
