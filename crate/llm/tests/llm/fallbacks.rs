//! Try, and remember.

use crate::support::*;
use alidade_llm::{Dialect::*, Quirk::*, *};
use serde_json::{Value, json};

fn demanding(dialect: Dialect) -> Run {
    let messages = vec![Said::User { text: "Go.".into(), images: picture() }];
    Run::new(Endpoint { reasoning: true, ..local(dialect) }, inspected(&[]), prompt(messages))
}

fn fixture(dialect: Dialect) -> &'static str {
    FIXTURES.iter().find(|fixture| fixture.0 == dialect).unwrap().1
}

#[test]
fn a_refusal_changes_one_thing_and_is_remembered_once_that_works() {
    let cases = [
        (Chat, 500, "tools param requires --jinja flag", NoTools, "\"tools\""),
        (Chat, 404, "No endpoints found that support tool use", NoTools, "\"tools\""),
        (Chat, 400, "\"auto\" tool choice requires --enable-auto-tool-choice", NoTools, "\"tools\""),
        (Chat, 400, "library/m does not support tools", NoTools, "\"tools\""),
        (Messages, 400, "tools: not supported by this model", NoTools, "\"tools\""),
        (Chat, 500, "image input is not supported", NoImages, "base64"),
        (Chat, 400, "unknown variant `image_url`, expected `text`", NoImages, "base64"),
        (Chat, 400, "\"m\" does not support thinking", NoReasoning, "reasoning_effort"),
        (Chat, 400, "reasoning_effort is not supported when streaming", NoReasoning, "reasoning_effort"),
        (Chat, 400, "Function tools with reasoning_effort are not supported; use /v1/responses", EffortNone, "medium"),
        (Chat, 400, "'max_tokens' is not supported. Use 'max_completion_tokens'", OtherCapName, "max_tokens"),
        (Chat, 400, "max_tokens is too large: 16384", SmallCap, "16384"),
        (Chat, 422, "stream_options: Extra inputs are not permitted", NoStreamUsage, "stream_options"),
        (Chat, 400, "Your organization must be verified to stream this model", NoStreaming, "stream"),
        (Chat, 500, "System role not supported", NoSystem, "system"),
        (Messages, 400, "adaptive thinking is not supported on this model", ThinkingBudget, "adaptive"),
        (Messages, 400, "cache_control: Extra inputs are not permitted", NoCache, "cache_control"),
        (
            Dialect::Responses,
            400,
            "Encrypted content is not supported with this model.",
            NoEncryptedReasoning,
            "include",
        ),
        (
            Dialect::Responses,
            400,
            "You must be verified to generate reasoning summaries",
            NoReasoningSummary,
            "summary",
        ),
    ];
    for (dialect, status, words, quirk, gone) in cases {
        let mut run = demanding(dialect);
        assert!(run.raw().contains(gone), "{words}");
        run.reply(status, &complaint(words));
        assert!(!run.raw().contains(gone) && run.learned.is_none() && run.retries.is_empty(), "{words}");
        assert_eq!(run.reply(200, fixture(dialect)).quirks(), [quirk], "{words}");

        let mut failing = demanding(dialect);
        failing.reply(status, &complaint(words)).reply(401, "");
        assert_eq!(failing.learned, None);
    }
}

#[test]
fn a_complaint_about_reasoning_never_turns_off_tools_or_streaming() {
    let mut run = demanding(Chat);
    while run.reply(400, &complaint("reasoning is not supported with tools and stream")).outcome.is_none() {
        assert!(run.body()["tools"].is_array() && run.body()["stream"] == true);
    }
    assert_eq!(run.error().kind, "bad_request");
}

#[test]
fn a_model_that_takes_tools_only_over_responses_is_asked_there() {
    let mut run = Run::plain(Chat);
    run.reply(400, &complaint("Function tools with reasoning_effort are not supported. Please use /v1/responses."));
    assert_eq!(run.body()["reasoning_effort"], "none");
    run.reply(400, &complaint("'reasoning_effort' does not support 'none' with this model."));
    assert_eq!(run.last().url, "http://127.0.0.1:9/v1/responses");
    assert_eq!(run.reply(200, fixture(Dialect::Responses)).quirks(), [Quirk::Responses]);
}

#[test]
fn a_refused_schema_leaves_the_protocol_unconstrained() {
    let mut run = Run::plain(Chat);
    run.reply(400, &complaint("m does not support tools"));
    assert_eq!(
        run.body()["response_format"]["json_schema"]["schema"]["anyOf"][0]["properties"]["tool"]["enum"],
        json!(["buffer"])
    );
    run.reply(400, &complaint("This response_format type is unavailable"));
    assert!(run.body()["messages"][0]["content"].as_str().unwrap().contains("buffer: Buffers a layer."));
    assert_eq!(run.reply(200, &says("Hello.")).quirks(), [NoTools, NoSchema]);
}

fn through_protocol(reply: &str) -> Turn {
    Run::new(local(Chat), inspected(&[NoTools]), prompt(vec![user("Go.")])).reply(200, &says(reply)).turn()
}

#[test]
fn the_protocol_reads_calls_as_models_write_them() {
    let call = r#"{"tool":"buffer","arguments":{"layer":"a}"}}"#;
    for (reply, text, count) in [
        (call.into(), "", 1),
        (format!("On it.\n```json\n{call}\n```"), "On it.", 1),
        (format!("[{call}, {call}]"), "", 2),
        (format!("{call}\n{{\"answer\":\"Done!\"}}"), "", 1),
        (r#"<tool_call>{"name":"buffer","parameters":{"layer":"a}"}}</tool_call>"#.into(), "", 1),
        (r#"{"tool":"buffer","layer":"a}"}"#.into(), "", 1),
        (r#"The row is {"name":"Oslo"}."#.into(), r#"The row is {"name":"Oslo"}."#, 0),
        (r#"{"answer":"Cut sh"#.into(), "Cut sh", 0),
    ] {
        let turn = through_protocol(&reply);
        let args: Vec<Value> = turn.calls.iter().map(|call| call.args().unwrap()).collect();
        assert_eq!((&*turn.text, args), (text, vec![json!({ "layer": "a}" }); count]), "{reply}");
    }
    assert_eq!(through_protocol(&call[..30]).calls[0].args().unwrap_err().kind, "arguments_cut");
    assert_eq!(through_protocol("{tool: buffer}").calls[0].args().unwrap_err().kind, "bad_arguments");
}

#[test]
fn a_call_that_the_server_left_in_the_text_is_still_a_call() {
    let turn = Run::plain(Chat).reply(200, &says("Sure.\n<tool_call>\n{\"name\":\"buffer\",\"arguments\":{}}")).turn();
    assert_eq!((&*turn.text, &*turn.calls[0].name), ("Sure.", "buffer"));
    let quoted = r#"You could send {"tool":"buffer","arguments":{}}"#;
    assert_eq!(Run::plain(Chat).reply(200, &says(quoted)).turn().calls, []);
}

#[test]
fn llama_cpp_tells_that_it_would_drop_tools_before_any_completion() {
    let props = |tools| json!({ "chat_template_caps": { "supports_tools": tools }, "default_generation_settings": { "n_ctx": 8192 } });
    let mut run = Run::new(local(Chat), Learned::default(), prompt(vec![user("Go.")]));
    run.reply(404, "");
    assert_eq!((&*run.last().method, &*run.last().url), ("GET", "http://127.0.0.1:9/props"));
    run.reply(200, &props(false).to_string());
    assert!(run.body()["tools"].is_null());
    let learned = run.reply(200, include_str!("../fixtures/protocol.sse")).learned.clone().unwrap();
    assert_eq!(
        (&*run.turn().text, learned.window, learned.tools_in_prompt()),
        ("Three \"wells\"\n🌍", Some(8192), true)
    );

    let mut restarted = Run::new(local(Chat), learned, prompt(vec![user("Go.")]));
    assert!(restarted.reply(200, &props(true).to_string()).body()["tools"].is_array());
}

#[test]
fn a_server_that_was_still_loading_is_inspected_again() {
    let mut run = Run::new(local(Chat), Learned::default(), prompt(vec![user("Go.")]));
    run.reply(503, "").reply(503, "").reply(503, &complaint("Loading model")).feed(Incoming::Timer);
    run.reply(404, "").reply(200, r#"{"chat_template_caps":{"supports_tools":false}}"#);
    assert!(run.body()["tools"].is_null());
}

#[test]
fn few_prompt_tokens_mean_dropped_tools_only_from_llama_cpp() {
    let reply = |tokens: u32, timings: Value| {
        let mut asked = prompt(vec![user("Go.")]);
        asked.tools[0].description = "Buffers. ".repeat(200);
        let mut run = Run::new(local(Chat), Learned::default(), asked);
        run.feed(Incoming::Timer).feed(Incoming::Unreachable("blocked".into()));
        let usage = json!({ "choices": [], "usage": { "prompt_tokens": tokens }, "timings": timings });
        run.reply(200, &(stream(&[usage]) + &says("Hi")));
        run.body()["tools"].is_null()
    };
    assert!(reply(20, json!({ "prompt_n": 20 })));
    assert!(!reply(500, json!({ "prompt_n": 500 })));
    assert!(!reply(1, Value::Null));
}
