use crate::support::*;
use alidade_llm::*;
use proptest::prelude::*;
use serde_json::{Value, json};

fn calls(turn: &Turn) -> Vec<(&str, Value)> {
    turn.calls.iter().map(|call| (&*call.name, call.args().unwrap())).collect()
}

#[test]
fn every_dialect_gives_the_same_turn_at_any_split_and_with_any_line_end() {
    for (dialect, fixture) in FIXTURES {
        let body = fixture.replace('\n', "\r\n");
        let halves = (0..body.len()).map(|at| body.as_bytes().split_at(at));
        let old_mac = fixture.replace('\n', "\r");
        for (first, second) in halves.chain([(fixture.as_bytes(), &[][..]), (b"\xef\xbb\xbf", old_mac.as_bytes())]) {
            let turn = Run::plain(dialect).reply_in_pieces(200, &[first, second]).turn();
            assert_eq!((&*turn.text, &*turn.reasoning), ("Buffering Tromsø.", "Brønnøy 🌍"));
            assert_eq!(calls(&turn), [("buffer", json!({ "layer": "wells" })), ("list", json!({}))]);
            assert_eq!((turn.finish, turn.usage), (Finish::Calls, Usage { input: 120, cached: 100, output: 30 }));
        }
    }
}

#[test]
fn a_stream_cut_before_its_finish_is_never_a_turn() {
    for (dialect, fixture) in FIXTURES {
        let finish = ["\"finish_reason", "\"stop_reason", "response.completed"].map(|mark| fixture.find(mark));
        for end in 0..finish.into_iter().flatten().next().unwrap() {
            let mut run = Run::plain(dialect);
            run.reply_in_pieces(200, &[&fixture.as_bytes()[..end]]);
            assert_eq!((&run.outcome, &*run.text), (&None, ""), "{dialect:?} cut at {end}");
            assert_eq!(run.retries[0].1.kind, "stream_cut");
        }
    }
}

#[test]
fn a_whole_body_is_read_like_a_stream() {
    let function = json!({ "name": "buffer", "arguments": "{\"n\":1}" });
    let bodies = [
        json!({ "choices": [{ "message": { "content": "Hi", "tool_calls": [{ "id": "a", "function": function }] } }] }),
        json!({ "content": [{ "type": "text", "text": "Hi" }, { "type": "tool_use", "name": "buffer", "input": { "n": 1 } }] }),
        json!({ "error": null, "output": [
            { "type": "message", "content": [{ "type": "output_text", "text": "Hi" }] },
            { "type": "function_call", "call_id": "a", "name": "buffer", "arguments": "{\"n\":1}" },
        ] }),
    ];
    for ((dialect, _), body) in FIXTURES.into_iter().zip(bodies) {
        let turn = Run::plain(dialect).reply(200, &format!("\n{body:#}")).turn();
        assert_eq!((&*turn.text, calls(&turn)), ("Hi", vec![("buffer", json!({ "n": 1 }))]));
        assert!(turn.usage.input > 20 && turn.usage.output > 0, "usage is estimated");
    }
}

#[test]
fn calls_without_ids_or_with_a_repeated_one_get_their_own() {
    let call = |id: &str, n: u8| json!({ "tool_calls": [{ "id": id, "function": { "name": "buffer", "arguments": format!("{{\"n\":{n}}}") } }] });
    let earlier =
        Turn { calls: vec![Call { id: "x".into(), name: "buffer".into(), ..Call::default() }], ..Turn::default() };
    let mut run = Run::new(local(Dialect::Chat), inspected(&[]), prompt(vec![user("Go."), Said::Assistant(earlier)]));
    let turn = run.reply(200, &deltas(&[call("", 1), call("", 2), call("x", 3), call("x", 4)], "stop")).turn();
    assert_eq!(calls(&turn), [1, 2, 3, 4].map(|n| ("buffer", json!({ "n": n }))));
    let ids: std::collections::HashSet<_> = turn.calls.iter().map(|call| &*call.id).chain(["", "x"]).collect();
    assert_eq!(ids.len(), 6);
}

#[test]
fn arguments_that_were_cut_short_never_pass() {
    for arguments in ["", "{\"layer\": \"we"] {
        let call = json!({ "tool_calls": [{ "id": "a", "function": { "name": "buffer", "arguments": arguments } }] });
        let turn = Run::plain(Dialect::Chat).reply(200, &deltas(&[call], "length")).turn();
        let stored: Turn = serde_json::from_value(json!(turn)).unwrap();
        assert_eq!((stored.finish, &*stored.calls[0].args().unwrap_err().kind), (Finish::Length, "arguments_cut"));
    }
    for arguments in ["[1]", "{'a': 1}", "{} {}"] {
        assert_eq!(Call { arguments: arguments.into(), ..Call::default() }.args().unwrap_err().kind, "bad_arguments");
    }
}

#[test]
fn reasoning_is_read_once_from_whichever_field_has_it() {
    let details = json!([{ "type": "reasoning.text", "text": "Hm." }]);
    for delta in [
        json!({ "reasoning_content": "Hm.", "reasoning": "Hm." }),
        json!({ "reasoning_content": "", "reasoning": "Hm.", "reasoning_details": details }),
        json!({ "reasoning_details": details }),
        json!({ "content": [{ "type": "thinking", "thinking": [{ "type": "text", "text": "Hm." }] }] }),
    ] {
        assert_eq!(Run::plain(Dialect::Chat).reply(200, &deltas(&[delta], "stop")).turn().reasoning, "Hm.");
    }
}

#[test]
fn an_answer_may_talk_about_think_tags() {
    for text in ["Write <think> and </think> around it.", "The tag `</think>` ends it.", "a < b <", "<th"] {
        assert_eq!(Run::plain(Dialect::Chat).reply(200, &says(text)).turn().text, text);
    }
}

#[test]
fn usage_is_found_where_each_host_puts_it() {
    let usage = json!({ "prompt_tokens": 9, "completion_tokens": 2, "prompt_cache_hit_tokens": 4 });
    for chunk in [json!({ "choices": [], "x_groq": { "usage": usage } }), json!({ "choices": [{ "usage": usage }] })] {
        let turn = Run::plain(Dialect::Chat).reply(200, &(stream(&[chunk]) + &says("Hi"))).turn();
        assert_eq!(turn.usage, Usage { input: 9, cached: 4, output: 2 });
    }
}

fn in_deltas(text: &str, size: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    let pieces: Vec<Value> = letters.chunks(size).map(|piece| json!({ "content": String::from_iter(piece) })).collect();
    deltas(&pieces, "stop")
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn think_tags_may_be_split_anywhere(thought in "[a-zé<>/ ]{0,20}", text in "[a-z][a-z🌍</ ]{0,20}", opens: bool, size in 1..9usize) {
        let written = format!("{}{thought}</think>\n\n{text}", if opens { "\n<think>" } else { "" });
        let turn = Run::plain(Dialect::Chat).reply(200, &in_deltas(&written, size)).turn();
        prop_assert_eq!((turn.reasoning, turn.text), (thought, text));
    }

    #[test]
    fn a_protocol_answer_streams_without_its_json(answer in "[a-z\"\\\\\n{}é🌍\u{1}]{0,30}", size in 1..9usize) {
        let written = json!({ "answer": answer }).to_string().replace('🌍', "\\ud83c\\udf0d");
        let body = in_deltas(&written, size);
        let mut run = Run::new(local(Dialect::Chat), inspected(&[Quirk::NoTools]), prompt(vec![user("Go.")]));
        run.open(200, body.strip_suffix("data: [DONE]\n\n").unwrap());
        prop_assert_eq!(&run.text, &answer);
        prop_assert_eq!(run.feed(Incoming::End).turn().text, answer);
    }

    #[test]
    fn a_damaged_stream_ends_the_same_however_it_is_split(
        which in 0..3usize,
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..4),
        size in 1..40usize,
    ) {
        let (dialect, fixture) = FIXTURES[which];
        let mut body = fixture.as_bytes().to_vec();
        for (at, byte) in damage {
            *at.get_mut(&mut body) = byte;
        }
        let play = |size: usize| {
            let mut run = Run::plain(dialect);
            run.reply_in_pieces(200, &body.chunks(size).collect::<Vec<_>>());
            assert!(run.outcome.is_some() || run.retries.len() == 1, "stuck");
            run.outcome.map(|outcome| outcome.map_err(|error| error.kind.clone()))
        };
        prop_assert_eq!(play(size), play(body.len()));
    }
}
