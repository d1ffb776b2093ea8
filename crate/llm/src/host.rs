//! The hosts that we know by name.

use crate::Dialect;
use alidade_message::{Message, msg};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    OpenAi,
    Azure,
    Anthropic,
    OpenRouter,
    DeepSeek,
    Gemini,
    Mistral,
    Groq,
    Xai,
    Ollama,
    LmStudio,
    Vllm,
    LlamaCpp,
    Other,
}

/// A starting point for the settings. It names no model, since names age: ask the endpoint for its list.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preset {
    pub id: Host,
    pub name: &'static str,
    pub dialect: Dialect,
    pub base_url: &'static str,
    pub needs_key: bool,
    /// What to set up before a page can reach it.
    pub hint: Option<Message>,
}

/// Host, name, base URL, and the end of the authority that gives the host away.
const HOSTS: [(Host, &str, &str, &str); 13] = [
    (Host::OpenAi, "OpenAI", "https://api.openai.com/v1", ".api.openai.com"),
    (Host::Azure, "Azure OpenAI", "https://YOUR-RESOURCE.openai.azure.com/openai/v1", ".azure.com"),
    (Host::Anthropic, "Anthropic", "https://api.anthropic.com/v1", ".api.anthropic.com"),
    (Host::OpenRouter, "OpenRouter", "https://openrouter.ai/api/v1", ".openrouter.ai"),
    (Host::DeepSeek, "DeepSeek", "https://api.deepseek.com/v1", ".api.deepseek.com"),
    (
        Host::Gemini,
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        ".generativelanguage.googleapis.com",
    ),
    (Host::Mistral, "Mistral", "https://api.mistral.ai/v1", ".mistral.ai"),
    (Host::Groq, "Groq", "https://api.groq.com/openai/v1", ".api.groq.com"),
    (Host::Xai, "xAI", "https://api.x.ai/v1", ".api.x.ai"),
    (Host::Ollama, "Ollama", "http://localhost:11434/v1", ":11434"),
    (Host::LmStudio, "LM Studio", "http://localhost:1234/v1", ":1234"),
    // Anything may listen on these two ports, so these servers are known by their answers instead.
    (Host::Vllm, "vLLM", "http://localhost:8000/v1", ""),
    (Host::LlamaCpp, "llama.cpp", "http://localhost:8080/v1", ""),
];

pub fn presets() -> Vec<Preset> {
    let preset = |&(id, name, base_url, _): &(Host, _, _, _)| Preset {
        id,
        name,
        dialect: match id {
            Host::OpenAi => Dialect::Responses,
            Host::Anthropic => Dialect::Messages,
            _ => Dialect::Chat,
        },
        base_url,
        needs_key: !id.is_self_hosted(),
        hint: id.hint(),
    };
    HOSTS.iter().map(preset).collect()
}

impl Host {
    /// The host at `authority`, which is in lower case, with the path that its API usually has.
    pub(crate) fn at(authority: &str) -> (Host, &'static str) {
        let dotted = [".", authority].concat();
        let known = HOSTS.iter().find(|host| !host.3.is_empty() && dotted.ends_with(host.3));
        known.map_or((Host::Other, "v1"), |host| (host.0, host.2.splitn(4, '/').last().unwrap_or("")))
    }

    pub(crate) fn is_self_hosted(self) -> bool {
        matches!(self, Host::Ollama | Host::LmStudio | Host::Vllm | Host::LlamaCpp | Host::Other)
    }

    pub(crate) fn hint(self) -> Option<Message> {
        Some(match self {
            Host::Azure => msg!("Use your resource's name in the address, and your deployment's name as the model."),
            Host::Ollama => msg!(
                "Start Ollama with OLLAMA_ORIGINS set to this site's address, and use the Chat Completions dialect."
            ),
            Host::LmStudio => msg!("Start LM Studio's server with Enable CORS switched on (lms server start --cors)."),
            Host::Vllm => msg!(
                "Start vLLM with --enable-auto-tool-choice and a --tool-call-parser, and with this site in --allowed-origins if you set it."
            ),
            Host::LlamaCpp => msg!("Start llama-server with --jinja and a context size (-c) of 8192 or more."),
            _ => return None,
        })
    }
}
