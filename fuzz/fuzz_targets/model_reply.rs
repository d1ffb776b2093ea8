//! Any bytes as a model's reply, in every dialect: nothing panics, the way they are split changes nothing, what was
//! shown is the turn, and the turn can be sent back.

#![no_main]

use alidade_llm::{
    Action, Dialect, Endpoint, Exchange, Incoming, Learned, Prompt, Quirk, Said, ToolSpec, Turn, redact,
};
use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};

fuzz_target!(|body: &[u8]| {
    let quirks = if body.len().is_multiple_of(2) { vec![] } else { vec![Quirk::NoTools] };
    let learned = Learned { quirks, inspected: true, ..Learned::default() };
    let status = if body.len().is_multiple_of(7) { 400 } else { 200 };
    for dialect in [Dialect::Chat, Dialect::Messages, Dialect::Responses] {
        let start = |messages| {
            let endpoint = Endpoint { dialect, base_url: "localhost".into(), ..Endpoint::default() };
            let tools = vec![ToolSpec { name: "buffer".into(), description: String::new(), schema: json!({}) }];
            Exchange::start(endpoint, learned.clone(), Prompt { system: String::new(), tools, messages, not_now: None })
                .0
        };
        let whole = read(start(vec![]), status, body, body.len().max(1));
        assert_eq!(whole, read(start(vec![]), status, body, 1 + body.len() % 13));
        if let Ok(turn) = whole {
            assert!(turn.calls.iter().all(|call| !call.id.is_empty()));
            start(vec![Said::Assistant(turn)]);
        }
    }
    if let Ok(text) = str::from_utf8(body) {
        let is_json = |text: &str| serde_json::from_str::<Value>(text).is_ok();
        assert!(is_json(&redact(text)) || !is_json(text));
        assert!(is_json(&redact(&json!({ "note": text }).to_string())));
    }
});

/// The turn, or the kind of failure.
fn read(mut exchange: Exchange, status: u16, body: &[u8], piece: usize) -> Result<Turn, String> {
    let head = Incoming::Head { status, headers: Vec::new() };
    let pieces = body.chunks(piece).map(|bytes| Incoming::Bytes(bytes.into()));
    let mut shown = (String::new(), String::new());
    for action in [head].into_iter().chain(pieces).chain([Incoming::End]).flat_map(|input| exchange.step(input)) {
        match action {
            Action::Text(text) => shown.0 += &text,
            Action::Reasoning(reasoning) => shown.1 += &reasoning,
            Action::Restart => shown = Default::default(),
            Action::Done(turn) => {
                assert_eq!((&shown.0, &shown.1), (&turn.text, &turn.reasoning));
                return Ok(turn);
            }
            Action::Failed(cause) | Action::Retrying { cause, .. } => return Err(cause.kind.to_string()),
            Action::Send(_) => return Err("asked again".into()),
            _ => {}
        }
    }
    panic!("the exchange is stuck");
}
