//! What is sent back.

use crate::support::*;
use alidade_llm::{Dialect::*, *};
use proptest::prelude::*;
use serde_json::{Value, json};

fn sent(endpoint: Endpoint, prompt: Prompt) -> Run {
    Run::new(endpoint, inspected(&[]), prompt)
}

fn calling(ids: &[&str]) -> Said {
    let call =
        |id: &&str| Call { id: id.to_string(), name: "buffer".into(), arguments: "{\"cut".into(), ..Call::default() };
    Said::Assistant(Turn { calls: ids.iter().map(call).collect(), ..Turn::default() })
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// A conversation whose one turn was signed, stored and loaded again.
fn signed(dialect: Dialect, fixture: &str) -> Prompt {
    let turn = Run::plain(dialect).reply(200, fixture).turn();
    let stored = serde_json::from_value(json!(Said::Assistant(turn))).unwrap();
    prompt(vec![user("Go."), stored, result("call_a", vec![]), result("call_b", vec![])])
}

#[test]
fn signatures_go_back_to_their_own_model_only() {
    for (dialect, fixture) in FIXTURES {
        let asked = signed(dialect, fixture);
        for (other, _) in FIXTURES {
            assert_eq!(sent(local(other), asked.clone()).raw().contains("SIGNED"), other == dialect);
        }
        assert!(!sent(Endpoint { model: "other".into(), ..local(dialect) }, asked).raw().contains("SIGNED"));
    }
    let body = sent(local(Messages), signed(Messages, FIXTURES[1].1)).body();
    let blocks = &body["messages"][1]["content"];
    assert_eq!(each(blocks, "type"), json!(["thinking", "text", "tool_use", "redacted_thinking", "tool_use"]));
    assert_eq!(blocks[0], json!({ "type": "thinking", "thinking": "Brønnøy 🌍", "signature": "SIGNED" }));
}

#[test]
fn a_changed_prefix_strips_claudes_thinking_but_not_other_signatures() {
    let changes: [fn(&mut Prompt); 3] = [
        |asked| asked.system.push('!'),
        |asked| asked.tools.push(ToolSpec { name: "clip".into(), description: String::new(), schema: json!({}) }),
        |asked| asked.messages[0] = user("A summary."),
    ];
    for ((dialect, fixture), change) in FIXTURES.into_iter().flat_map(|fixture| changes.map(|change| (fixture, change)))
    {
        let mut asked = signed(dialect, fixture);
        change(&mut asked);
        let mut run = sent(local(dialect), asked.clone());
        assert_eq!(run.raw().contains("SIGNED"), dialect != Messages);
        asked.messages.push(Said::Assistant(run.reply(200, &fixture.replace("SIGNED", "LATER")).turn()));
        assert!(sent(local(dialect), asked).raw().contains("LATER"));
    }
}

#[test]
fn a_tool_loop_that_lost_its_thinking_goes_on_without_a_budget() {
    let thinking = |asked| {
        Run::new(Endpoint { reasoning: true, ..local(Messages) }, inspected(&[Quirk::ThinkingBudget]), asked).body()["thinking"].take()
    };
    let asked = signed(Messages, FIXTURES[1].1);
    assert_eq!(thinking(asked.clone()), json!({ "type": "enabled", "budget_tokens": 8192 }));
    assert_eq!(thinking(Prompt { system: "New.".into(), ..asked }), Value::Null);
}

#[test]
fn a_refused_signature_is_left_out_of_the_retry() {
    let mut run = sent(local(Messages), signed(Messages, FIXTURES[1].1));
    run.reply(400, &complaint("Invalid `signature` in `thinking` block"));
    assert!(!run.raw().contains("SIGNED"));
    assert_eq!(run.reply(200, FIXTURES[1].1).quirks(), []);
}

#[test]
fn each_chat_host_gets_the_reasoning_that_it_requires_and_no_other() {
    let detail = |fields: Value| json!({ "reasoning_details": [fields] });
    let reply = deltas(
        &[
            detail(json!({ "type": "reasoning.text", "index": 0, "text": "H", "signature": "" })),
            detail(json!({ "type": "reasoning.text", "index": 0, "text": "m." })),
            detail(json!({ "type": "reasoning.text", "index": 0, "signature": "S" })),
            json!({ "content": "Hi" }),
        ],
        "stop",
    );
    let router = endpoint(Chat, "openrouter.ai");
    let turn = sent(router.clone(), prompt(vec![user("Go.")])).reply(200, &reply).turn();
    let asked = prompt(vec![user("Go."), Said::Assistant(turn), user("On."), calling(&["a"])]);
    let messages = |endpoint| sent(endpoint, asked.clone()).body()["messages"].take();
    let details = json!([{ "type": "reasoning.text", "index": 0, "text": "Hm.", "signature": "S" }]);
    assert_eq!(messages(router)[2]["reasoning_details"], details);
    let deepseek = messages(endpoint(Chat, "api.deepseek.com"));
    assert_eq!(each(&deepseek, "reasoning_content"), json!([null, null, "Hm.", null, "", null]));
    assert_eq!(messages(endpoint(Chat, "api.groq.com"))[2], json!({ "role": "assistant", "content": "Hi" }));
    let gemini = messages(endpoint(Chat, "generativelanguage.googleapis.com"));
    assert!(gemini[4]["tool_calls"][0]["extra_content"]["google"]["thought_signature"].is_string());
}

#[test]
fn pictures_follow_all_the_results_and_mistral_gets_its_own_order_and_ids() {
    let asked = prompt(vec![user("Go."), calling(&["call_1", "call_2"]), result("call_1", picture()), user("Stop.")]);
    let messages = sent(local(Chat), asked.clone()).body()["messages"].take();
    assert_eq!(each(&messages, "role"), json!(["system", "user", "assistant", "tool", "tool", "user", "user"]));
    assert_eq!(messages[5]["content"][1]["image_url"]["url"], "data:image/png;base64,UElDVFVSRQ==");

    let messages = sent(endpoint(Chat, "api.mistral.ai"), asked.clone()).body()["messages"].take();
    assert_eq!(each(&messages, "role"), json!(["system", "user", "assistant", "tool", "tool", "assistant", "user"]));
    assert_eq!(messages[3]["tool_call_id"].as_str().unwrap().len(), 9);
    assert_eq!(messages[3]["tool_call_id"], messages[2]["tool_calls"][0]["id"]);

    let mut run = sent(local(Messages), asked);
    assert_eq!(run.body()["messages"][2]["content"][0]["content"][1]["source"]["data"], "UElDVFVSRQ==");
    assert!(!run.reply(200, FIXTURES[1].1).log[0].request.contains("UElDVFVSRQ=="));
}

#[test]
fn schemas_are_flattened() {
    let schema = json!({
        "$schema": "x",
        "$defs": { "Unit": { "oneOf": [{ "const": "m" }, { "type": "null" }] } },
        "properties": {
            "title": { "$ref": "#/$defs/Unit", "description": "Unit." },
            "at": { "type": ["array", "null"], "prefixItems": [{ "type": "number" }, { "type": "number" }] },
        },
        "oneOf": [{ "properties": { "op": { "const": "a" } } }, { "properties": { "op": { "const": "b" } } }],
    });
    let tools = vec![ToolSpec { name: "t".into(), description: String::new(), schema }];
    let flat = json!({ "type": "object", "properties": {
        "title": { "enum": ["m"], "description": "Unit." },
        "at": { "type": "array", "items": { "type": "number" } },
        "op": { "enum": ["a", "b"] },
    } });
    assert_eq!(sent(local(Messages), Prompt { tools, ..Prompt::default() }).body()["tools"][0]["input_schema"], flat);
}

fn any_said() -> impl Strategy<Value = Said> {
    let id =
        || prop::sample::select(vec!["a", "b", "", "functions.buffer:0", "0123456789012345678901234567890123456789x"]);
    prop_oneof![
        "[a-c ]{0,2}".prop_map(|text| user(&text)),
        prop::collection::vec(id(), 0..3).prop_map(|ids| calling(&ids)),
        "[a ]{0,2}".prop_map(|text| Said::Assistant(Turn { text, ..Turn::default() })),
        (id(), any::<bool>()).prop_map(|(id, shows)| result(id, if shows { picture() } else { vec![] })),
    ]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_history_is_sent_as_one_that_anthropic_accepts(messages in prop::collection::vec(any_said(), 0..10)) {
        let body = sent(local(Messages), prompt(messages)).body();
        let (mut seen, mut open) = (Vec::new(), Vec::new());
        let messages = body["messages"].as_array().unwrap();
        prop_assert_eq!(messages.len() % 2, 1);
        for (index, message) in messages.iter().enumerate() {
            prop_assert_eq!(&message["role"], ["user", "assistant"][index % 2]);
            let blocks = message["content"].as_array().unwrap();
            prop_assert!(!blocks.is_empty() && blocks.len() >= open.len());
            let (results, rest) = blocks.split_at(open.len());
            prop_assert_eq!(each(&json!(results), "tool_use_id"), json!(std::mem::take(&mut open)));
            for block in rest {
                prop_assert!(block["type"] != "tool_result" && block["text"].as_str().is_none_or(|text| !text.trim().is_empty()));
                if let Some(id) = block["id"].as_str() {
                    prop_assert!(!id.is_empty() && !id.contains(['.', ':']) && !seen.contains(&id) && block["input"].is_object());
                    seen.push(id);
                    open.push(id);
                }
            }
        }
    }

    #[test]
    fn a_longer_prompt_extends_the_request_byte_for_byte(
        earlier in prop::collection::vec(any_said(), 0..8),
        later in prop::collection::vec(any_said(), 0..4),
        in_prompt: bool,
    ) {
        let quirks = if in_prompt { vec![Quirk::NoTools] } else { vec![] };
        let earlier = [earlier, vec![user("Now.")]].concat();
        let grown = [earlier.clone(), vec![calling(&["a"])], later].concat();
        for (dialect, _) in FIXTURES {
            let raw = |messages: &[Said]| Run::new(local(dialect), inspected(&quirks), prompt(messages.into())).raw();
            let (before, after) = (raw(&earlier), raw(&grown));
            prop_assert!(after.starts_with(before.strip_suffix("]}").unwrap()), "{} then {}", before, after);
        }
    }
}
