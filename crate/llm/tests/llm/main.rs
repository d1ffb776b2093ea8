mod errors;
mod fallbacks;
mod history;
mod recordings;
mod redaction;
mod settings;
mod streams;
mod support;
