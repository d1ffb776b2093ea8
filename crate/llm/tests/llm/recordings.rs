//! Real hosts' responses, read against what their official SDKs make of them.

use crate::support::*;
use alidade_llm::*;
use serde_json::{Value, json};
use std::{fs, path::Path};

#[test]
fn recordings_give_their_expected_reading_however_they_are_split() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/wire/recordings");
    let Ok(index) = fs::read_to_string(folder.join("expected.json")) else {
        return eprintln!("Skipped: there are no recordings in ../shared.");
    };
    let index: Value = serde_json::from_str(&index).unwrap();
    let recordings = index["recordings"].as_array().unwrap();
    assert_eq!(recordings.len(), 30);
    for recording in recordings {
        let name = recording["file"].as_str().unwrap();
        println!("{name}");
        let dialect = if recording["dialect"] == "messages" { Dialect::Messages } else { Dialect::Chat };
        let mut body = fs::read_to_string(folder.join(name)).unwrap();
        if recording["framing"] == "json_lines" {
            body = body.lines().map(|line| format!("data: {line}\n\n")).collect();
            body += if dialect == Dialect::Chat { "data: [DONE]\n\n" } else { "" };
        }
        let play = |pieces: &[&[u8]]| {
            let mut run = Run::plain(dialect);
            run.reply_in_pieces(recording["status"].as_u64().unwrap() as u16, pieces);
            run
        };
        let bytes = body.as_bytes();
        let whole = play(&[bytes]);
        check(&whole, dialect, &recording["expected"]);
        // Single bytes make every possible cut at once; the other sizes mix cuts with whole events.
        for size in [1, 2, 3, 7, 64, 251, 1021] {
            let split = play(&bytes.chunks(size).collect::<Vec<_>>());
            assert_eq!((&split.outcome, &split.requests), (&whole.outcome, &whole.requests), "in pieces of {size}");
        }
    }
}

fn check(run: &Run, dialect: Dialect, expected: &Value) {
    assert_eq!((&json!(run.text), &json!(run.reasoning)), (&expected["text"], &expected["reasoning"]));
    let error = &expected["error"];
    if error["param"] == "max_tokens" {
        return assert!(run.body()["max_completion_tokens"].is_number() && run.body()["max_tokens"].is_null());
    } else if error["type"] == "server_error" {
        return assert!(run.body()["tools"].is_null() && run.body()["response_format"].is_object());
    } else if error["code"] == "tool_use_failed" {
        let call = &run.turn().calls[0];
        assert_eq!(call.name, "get_something_by_name");
        return assert!(call.args().unwrap_err().to_string().contains(error["message"].as_str().unwrap()));
    } else if let Some(words) = error["message"].as_str().or(expected["refusal"].as_str()) {
        return assert_eq!(run.error().server.as_deref(), Some(words));
    }

    let turn = run.turn();
    let read = |call: &Call| json!({ "id": call.id, "name": call.name, "arguments": call.args().ok(), "arguments_raw": call.arguments });
    assert_eq!(json!(turn.calls.iter().map(read).collect::<Vec<_>>()), expected["tool_calls"]);
    let finish = match expected["finish_reason"].as_str() {
        Some("length" | "max_tokens") => Finish::Length,
        Some("tool_calls" | "tool_use") => Finish::Calls,
        _ => Finish::Stop,
    };
    assert_eq!(turn.finish, finish);

    let tokens = |path: &str| expected["usage"].pointer(path).and_then(Value::as_u64).unwrap_or(0) as u32;
    let usage = if dialect == Dialect::Chat {
        let input = tokens("/prompt_tokens");
        Usage { input, cached: tokens("/prompt_tokens_details/cached_tokens"), output: tokens("/total_tokens") - input }
    } else {
        let cached = tokens("/cache_read_input_tokens");
        let input = tokens("/input_tokens") + tokens("/cache_creation_input_tokens") + cached;
        Usage { input, cached, output: tokens("/output_tokens") }
    };
    if expected["usage"].is_null() {
        assert!(turn.usage.input > 0 && turn.usage.output > 0);
    } else {
        assert_eq!(turn.usage, usage);
    }

    let next = Run::new(local(dialect), inspected(&[]), prompt(vec![user("Go."), Said::Assistant(turn), user("On.")]));
    let listed = |key: &str| expected[key].as_array().cloned().unwrap_or_default();
    for opaque in ["signatures", "redacted_thinking", "citation_urls"].into_iter().flat_map(listed) {
        assert!(next.raw().contains(&opaque.to_string()), "{opaque} is not sent back");
    }
    if dialect == Dialect::Messages {
        let blocks = next.body()["messages"][1]["content"].as_array().unwrap().clone();
        assert_eq!(blocks.iter().map(|block| block["type"].clone()).collect::<Vec<_>>(), listed("block_types"));
        for call in listed("server_tool_calls") {
            assert!(blocks.iter().any(|block| block["id"] == call["id"] && block["input"] == call["arguments"]));
        }
    }
}
