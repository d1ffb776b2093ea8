//! Asks an endpoint about its models with a few GETs. One that fails only leaves something unknown.

use crate::{
    Action, Endpoint, Host, Incoming, Learned, Quirk,
    json::{Json, parse},
};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

const MAX_BODY: usize = 16 << 20;
/// A turn is waiting behind these requests.
const BRIEF_WAIT_MS: u32 = 3_000;
/// Long enough to answer the browser's question about the local network.
const PATIENT_WAIT_MS: u32 = 30_000;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ModelInfo {
    pub id: String,
    /// The context window in tokens, where the host tells it.
    pub window: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    List,
    LlamaCpp,
    Ollama,
    LmStudio,
}

pub(crate) struct Lookup {
    /// Last first.
    queue: Vec<Source>,
    wants_list: bool,
    status: Option<u16>,
    body: Vec<u8>,
    pub models: Vec<ModelInfo>,
    /// The status and body of a listing that gave no list. The status is absent if no response came.
    pub refusal: Option<(Option<u16>, String)>,
    /// Whether asking again would tell nothing new.
    pub is_settled: bool,
    /// The server is still loading its model, and will have more to say later.
    pub was_early: bool,
}

impl Lookup {
    /// With `wants_list` the list is fetched even from a host that puts no details in it.
    pub fn new(endpoint: &Endpoint, learned: &Learned, wants_list: bool) -> Self {
        let mut queue = match endpoint.host(learned) {
            Host::Ollama => vec![Source::Ollama],
            Host::LmStudio => vec![Source::LmStudio],
            Host::LlamaCpp => vec![Source::LlamaCpp],
            Host::Other => vec![Source::LlamaCpp, Source::List],
            Host::Anthropic | Host::OpenRouter | Host::Groq | Host::Mistral | Host::Vllm => vec![Source::List],
            Host::OpenAi | Host::Azure | Host::DeepSeek | Host::Gemini | Host::Xai => vec![],
        };
        if wants_list && !queue.contains(&Source::List) {
            queue.push(Source::List);
        }
        Lookup {
            queue,
            wants_list,
            status: None,
            body: Vec::new(),
            models: Vec::new(),
            refusal: None,
            is_settled: true,
            was_early: false,
        }
    }

    /// Sends the next request. False when there is none left.
    pub fn send(&mut self, endpoint: &Endpoint, actions: &mut Vec<Action>) -> bool {
        let Some(source) = self.queue.last() else { return false };
        let address = endpoint.address();
        let url = match source {
            Source::List if address.host == Host::Anthropic => address.url("/models?limit=1000"),
            Source::List => address.url("/models"),
            Source::LlamaCpp => address.beside("/props"),
            Source::Ollama => address.beside("/api/ps"),
            Source::LmStudio => address.beside("/api/v1/models"),
        };
        actions.push(Action::Send(endpoint.request(url, None)));
        let is_patient = self.wants_list && *source == Source::List;
        actions.push(Action::Wake { after_ms: if is_patient { PATIENT_WAIT_MS } else { BRIEF_WAIT_MS } });
        true
    }

    /// False once all has been asked.
    pub fn step(
        &mut self,
        incoming: Incoming,
        endpoint: &Endpoint,
        learned: &mut Learned,
        actions: &mut Vec<Action>,
    ) -> bool {
        match incoming {
            Incoming::Head { status, .. } => {
                self.status = Some(status);
                return true;
            }
            Incoming::Bytes(bytes) if self.body.len() < MAX_BODY => {
                self.body.extend(bytes);
                return true;
            }
            Incoming::Unreachable(cause) => self.body = cause.into_bytes(),
            Incoming::Bytes(_) | Incoming::End | Incoming::Timer => {}
        }
        let (status, bytes) = (self.status.take(), std::mem::take(&mut self.body));
        let text = String::from_utf8_lossy(&bytes);
        let body = if status == Some(200) { parse(&text) } else { Value::Null };
        self.was_early |= status == Some(503);
        self.is_settled &= !self.was_early;
        match self.queue.pop() {
            Some(Source::List) if body.is_array() || body.at("data").is_array() => {
                self.read_list(&body, endpoint, learned)
            }
            Some(Source::List) => self.refusal = Some((status, text.into())),
            Some(Source::LlamaCpp) => self.read_props(&body, learned),
            Some(_) => self.read_loaded(&body, endpoint, learned),
            None => {}
        }
        self.send(endpoint, actions)
    }

    fn read_list(&mut self, body: &Value, endpoint: &Endpoint, learned: &mut Learned) {
        let listed = body.items(if body.is_array() { "" } else { "data" });
        for model in listed {
            let paths = "max_input_tokens context_length context_window max_context_length max_model_len meta.n_ctx";
            let window = paths.split(' ').find_map(|path| model.count(path)).filter(|window| *window > 0);
            let id = model.text("id");
            let id = id.strip_prefix("models/").filter(|_| endpoint.address().host == Host::Gemini).unwrap_or(id);
            let owner = model.text("owned_by");
            // llama.cpp answers with its loaded model whatever name is asked for.
            if id == endpoint.model() || (owner == "llamacpp" && listed.len() == 1) {
                learned.window = window.or(learned.window);
                let supports = |kind: &str| model.at("capabilities.thinking.types").at(kind).at("supported").as_bool();
                if supports("adaptive") == Some(false) && supports("enabled") == Some(true) {
                    learned.set(Quirk::ThinkingBudget, true);
                }
            }
            if endpoint.host(learned) == Host::Other {
                let known = match owner {
                    "vllm" => Some((Host::Vllm, None)),
                    "library" => Some((Host::Ollama, Some(Source::Ollama))),
                    "organization_owner" => Some((Host::LmStudio, Some(Source::LmStudio))),
                    _ => None,
                };
                if let Some((host, source)) = known {
                    learned.host = Some(host);
                    self.queue = source.into_iter().collect();
                }
            }
            if !id.is_empty() {
                self.models.push(ModelInfo { id: id.into(), window });
            }
        }
    }

    fn read_props(&mut self, props: &Value, learned: &mut Learned) {
        let caps = props.at("chat_template_caps");
        let window = props.count("default_generation_settings.n_ctx").filter(|window| *window > 0);
        if caps.is_object() || window.is_some() {
            learned.host = Some(Host::LlamaCpp);
            learned.window = window.or(learned.window);
            // The next start of the server may load another model under the same name.
            self.is_settled = false;
        }
        if let Some(has_tools) = caps.at("supports_tools").as_bool().or(caps.at("supports_tool_calls").as_bool()) {
            learned.set(Quirk::DropsTools, !has_tools);
        }
    }

    /// Ollama and LM Studio know the window only while the model is loaded, and it may differ at the next load.
    fn read_loaded(&mut self, body: &Value, endpoint: &Endpoint, learned: &mut Learned) {
        self.is_settled = false;
        let is_ours = |name: &str| name == endpoint.model() || name.strip_suffix(":latest") == Some(endpoint.model());
        for model in body.items("models") {
            if is_ours(model.first_text("key name model")) || is_ours(model.text("loaded_instances.0.id")) {
                let window = model.count("loaded_instances.0.config.context_length").or(model.count("context_length"));
                learned.window = window.filter(|window| *window > 0).or(learned.window);
            }
        }
    }
}
