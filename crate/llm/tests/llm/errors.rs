use crate::support::*;
use alidade_llm::*;
use serde_json::json;

/// Gives the same reply until the exchange gives up.
fn insist(status: u16, body: &str) -> Run {
    let mut run = Run::plain(Dialect::Chat);
    while run.reply(status, body).outcome.is_none() {
        run.feed(Incoming::Timer);
    }
    assert!(run.requests.iter().all(|request| request == run.last()), "{body} changed the request");
    run
}

#[test]
fn each_failure_has_its_kind_and_turns_nothing_off() {
    let cases = [
        (401, "Key not valid for streaming or tools", "bad_key", 1),
        (400, "API key not valid. Please pass a valid API key.", "bad_key", 1),
        (401, "CORS requests are not allowed for this Organization", "unreachable", 1),
        (400, "Your credit balance is too low", "no_credit", 1),
        (402, "Pay", "no_credit", 1),
        (429, "Reduce the length or stop using tools: not supported at this rate", "rate_limit", 4),
        (529, "Overloaded", "overloaded", 4),
        (503, "streaming tools not available", "overloaded", 4),
        (500, "upstream connect error", "overloaded", 4),
        (408, "Slow", "timeout", 4),
        (404, "The model `m` does not exist", "unknown_model", 1),
        (400, "Invalid model: m", "unknown_model", 1),
        (404, "Not found", "bad_address", 1),
        (400, "prompt is too long: 210000 tokens > 200000 maximum", "context_overflow", 1),
        (400, "The input token count (9) exceeds the maximum", "context_overflow", 1),
        (400, "Please reduce the length of the messages", "context_overflow", 1),
        (400, "The prompt triggered our content management policy", "content_refused", 1),
        (400, "Unknown tool_call_id", "bad_request", 1),
        (400, "Invalid schema for function 'buffer': not supported", "bad_request", 1),
    ];
    for (status, words, kind, requests) in cases {
        let run = insist(status, &complaint(words));
        assert_eq!((&*run.error().kind, run.error().server.as_deref()), (kind, Some(words)));
        assert_eq!((run.requests.len(), run.log.len(), run.quirks()), (requests, requests, vec![]), "{words}");
    }
    assert_eq!(insist(429, r#"{"error":{"message":"Quota","code":"insufficient_quota"}}"#).error().kind, "no_credit");
    assert_eq!(insist(200, "<!doctype html><html></html>").error().kind, "unreadable_reply");
    assert_eq!(insist(200, "data: {oops\n\n").error().kind, "unreadable_reply");
    assert_eq!(insist(200, &deltas(&[json!({ "refusal": "No." })], "stop")).error().kind, "content_refused");
    assert_eq!(insist(200, &deltas(&[], "content_filter")).error().kind, "content_refused");
    assert_eq!(insist(200, &deltas(&[], "insufficient_system_resource")).error().kind, "overloaded");
}

#[test]
fn the_servers_words_are_found_in_every_shape_of_body() {
    for body in [
        json!([{ "error": { "code": 400, "message": "Odd." } }]),
        json!({ "code": "x", "error": "Odd." }),
        json!({ "message": "Odd." }),
        json!({ "message": { "detail": [{ "msg": "Odd." }] } }),
        json!({ "detail": "Odd." }),
        json!({ "error": { "message": "Provider returned error", "metadata": { "raw": complaint("Odd.") } } }),
    ] {
        assert!(insist(400, &body.to_string()).error().server.as_deref().unwrap().contains("Odd."));
    }
    assert_eq!(insist(400, "Odd.").error().server.as_deref().unwrap(), "Odd.");
    assert_eq!(insist(400, "").error().server, None);
}

#[test]
fn back_off_doubles_and_honours_retry_after_up_to_a_minute() {
    assert_eq!(insist(503, "").retries.iter().map(|retry| retry.0).collect::<Vec<_>>(), [1000, 2000, 4000]);
    for (name, value, wait) in
        [("Retry-After", "7", Some(7000)), ("retry-after-ms", "250", Some(250)), ("retry-after", "61", None)]
    {
        let mut run = Run::plain(Dialect::Chat);
        run.feed(Incoming::Head { status: 429, headers: vec![(name.into(), value.into())] }).feed(Incoming::End);
        assert_eq!((run.retries.first().map(|retry| retry.0), run.outcome.is_some()), (wait, wait.is_none()));
    }
}

#[test]
fn an_error_after_status_200_restarts_the_text() {
    let mut run = Run::plain(Dialect::Messages);
    run.open(
        200,
        &stream(&[json!({ "type": "content_block_start", "content_block": { "type": "text", "text": "Hal" } })]),
    );
    assert_eq!(run.text, "Hal");
    run.feed(Incoming::Bytes(
        r#"event: error|data: {"error":{"type":"overloaded_error"}}||"#.replace('|', "\n").into(),
    ));
    assert_eq!((&*run.text, &*run.retries[0].1.kind), ("", "overloaded"));
    run.feed(Incoming::End).feed(Incoming::Timer).reply(200, FIXTURES[1].1);
    assert_eq!(run.turn().text, "Buffering Tromsø.");
}

#[test]
fn an_unreachable_host_gets_its_own_fix() {
    let mut run = Run::new(endpoint(Dialect::Chat, "localhost:11434"), inspected(&[]), prompt(vec![user("Go.")]));
    while run.feed(Incoming::Unreachable("Failed to fetch".into())).outcome.is_none() {
        run.feed(Incoming::Timer);
    }
    assert_eq!((&*run.error().kind, &run.learned), ("unreachable", &None));
    assert!(run.error().to_string().contains("OLLAMA_ORIGINS"));
}

#[test]
fn a_stalled_or_endless_stream_ends() {
    let words =
        |text: &str| Incoming::Bytes(stream(&[json!({ "choices": [{ "delta": { "content": text } }] })]).into());
    let mut run = Run::plain(Dialect::Chat);
    run.open(200, ": keep-alive\n\n").feed(words("")).feed(words("A")).feed(Incoming::Bytes(b": again\n\n".into()));
    assert_eq!(run.timers, [600_000, 180_000]);
    assert_eq!(run.feed(Incoming::Timer).error().kind, "timeout");

    let mut run = Run::plain(Dialect::Chat);
    run.open(200, "");
    for _ in 0..11 {
        run.feed(words(&"la ".repeat(33_000)));
    }
    assert_eq!(run.error().kind, "endless_reply");
    assert!(run.log[0].response.len() < 140_000);

    let mut run = Run::plain(Dialect::Chat);
    run.open(200, says("Hi").strip_suffix("data: [DONE]\n\n").unwrap()).feed(Incoming::Timer);
    assert_eq!(run.turn().text, "Hi", "a finished reply needs no closing event");
}

#[test]
fn an_overflow_teaches_the_window() {
    let llama = r#"{"error":{"message":"Too big","type":"exceed_context_size_error","n_ctx":2048}}"#;
    assert_eq!(insist(400, llama).learned.unwrap().window, Some(2048));
    let stated = complaint("This model's maximum context length is 8192 tokens. However, you requested 9000");
    assert_eq!(insist(400, &stated).learned.unwrap().window, Some(8192));
}

#[test]
fn a_cap_that_does_not_fit_the_window_is_lowered() {
    let mut run = Run::plain(Dialect::Chat);
    run.reply(400, &complaint("'max_tokens' is too large: 16384. This model's maximum context length is 8192 tokens"));
    assert_eq!(run.body()["max_tokens"], 2048);
}

#[test]
fn a_prompt_that_ollama_would_cut_silently_is_not_sent() {
    let learned = Learned { window: Some(4096), ..inspected(&[]) };
    let run = Run::new(endpoint(Dialect::Chat, "localhost:11434"), learned, prompt(vec![user(&"word ".repeat(4000))]));
    assert_eq!((&*run.error().kind, run.requests.len()), ("context_overflow", 0));
}

#[test]
fn a_call_that_groq_rejected_reaches_the_model_as_a_failed_call() {
    let generation = r#"{"name":"buffer","arguments":{"lair":"wells"}}"#;
    let error =
        json!({ "error": { "message": "missing layer", "code": "tool_use_failed", "failed_generation": generation } });
    for (status, body) in [(400, error.to_string()), (200, stream(&[error]))] {
        let mut run = Run::plain(Dialect::Chat);
        let call = run.reply(status, &body).turn().calls.remove(0);
        assert_eq!((&*call.name, run.quirks()), ("buffer", vec![]));
        assert!(call.args().unwrap_err().to_string().contains("missing layer"));
    }
}

#[test]
fn the_key_is_only_ever_in_a_header() {
    let run = insist(401, &complaint(&format!("Bad key {KEY}, that is {}****{}.", &KEY[..6], &KEY[28..])));
    let seen = format!("{:?} {:?} {:?} {:?}", run.error(), run.log, run.requests, local(Dialect::Chat));
    assert!(!seen.contains(&KEY[..6]) && !seen.contains(&KEY[28..]), "{seen}");
    assert!(run.last().headers.contains(&("authorization".into(), format!("Bearer {KEY}"))));

    let broken = Endpoint { api_key: Some("a\r\nx-evil: 1".into()), ..local(Dialect::Chat) };
    assert_eq!(Run::new(broken, Learned::default(), Prompt::default()).error().kind, "bad_key");
}
