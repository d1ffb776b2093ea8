//! Model bytes, job results, approvals, edits, Stop, failures and reloads, in seeded random orders.

use crate::host::{Host, Pending, send, settings};
use alidade_agent::protocol::{CardState, Command, Item, Mode, Settings, State, Status};
use alidade_agent::{Input, Ticket};
use alidade_llm::{Endpoint, Incoming};
use alidade_message::error;
use alidade_tools::{Safety, find_any};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const SEEDS: u8 = 60;
const MOVES: usize = 250;

fn pick<T: Clone>(random: &mut TestRng, options: &[T]) -> T {
    options[random.random_range(0..options.len())].clone()
}

fn any_call(random: &mut TestRng) -> Value {
    let (layer, output) = (pick(random, &["wells", "wells", "zones", "a", "b"]), pick(random, &["a", "b", "c"]));
    let filter = json!({ "algorithm": "filter", "params": { "layer": layer, "where": "1 = 1" }, "output": output });
    let calls = [
        json!(["run_algorithm", filter]),
        json!(["run_algorithm", filter]),
        json!(["style_layer", { "layer": layer, "color": pick(random, &["#112233", "#445566"]) }]),
        json!(["set_layer_visibility", { "layer": layer, "visible": random.random_bool(0.5) }]),
        json!(["rename_layer", { "layer": layer, "name": output }]),
        json!(["delete_features", { "layer": "wells", "where": format!("depth > {}", random.random_range(0..300_000)) }]),
        json!(["remove_layer", { "layer": output }]),
        json!(["export_layer", { "layer": layer, "file_name": "out.csv" }]),
        json!(["describe_layer", { "layer": layer }]),
        json!(["fetch_page", { "url": format!("https://example.org/{}", random.random_range(0..1000)) }]),
        json!(["ask_person", { "question": "Which?" }]),
        json!(["request_apply", {}]),
        json!(["render_map", {}]),
        json!(["withdraw_step", { "step": format!("s{}", random.random_range(0..30)) }]),
        json!([pick(random, &["load_skill", "no_such_tool"]), { "name": "style" }]),
    ];
    pick(random, &calls)
}

fn any_turn(random: &mut TestRng) -> Value {
    match random.random_range(0..20) {
        0 => json!(pick(random, &[401, 429, 500])),
        1 => json!("This model's maximum context length is exceeded."),
        2..8 => json!([]),
        _ => (0..random.random_range(1..4)).map(|_| any_call(random)).collect(),
    }
}

struct Chaos {
    host: Host,
    random: TestRng,
    /// The arguments of the network calls that the person has approved, and the jobs seen so far.
    approved: Vec<Value>,
    seen: BTreeSet<Ticket>,
    confirmed: BTreeSet<String>,
    /// The person's calls, undos and redos that have not been answered.
    own_edits: BTreeSet<u32>,
    /// The person pressed Apply, and the agent has not rested since.
    pressed_apply: bool,
    cards: usize,
    tally: BTreeMap<&'static str, usize>,
}

impl Chaos {
    fn any_command(&mut self) -> Command {
        let (random, run) = (&mut self.random, self.host.state().run.clone());
        let ids: Vec<String> = run.batch.iter().map(|step| step.id.clone()).chain(["s0".into()]).collect();
        let approval = run.approval.filter(|_| random.random_bool(0.9)).map_or("s0".into(), |step| step.id);
        let place = random.random_range(0..=self.host.items.len());
        let model = Endpoint { context_window: Some(pick(random, &[3000, 100_000])), ..settings().model.unwrap() };
        match random.random_range(0..26) {
            0..5 => send("Work", pick(random, &[None, Some(Mode::Ask), Some(Mode::Auto), Some(Mode::Plan)])),
            5..9 => Command::Apply {
                confirm: ids.iter().filter(|_| random.random_bool(0.7)).cloned().collect(),
                only: random.random_bool(0.3).then(|| vec![pick(random, &ids)]),
            },
            9..12 => Command::Approve(approval),
            12..15 => {
                let call = any_call(random);
                let tool = call[0].as_str().unwrap().replace("fetch_page", "list_layers");
                Command::Call { tool, args: call[1].clone() }
            }
            15 => Command::Reject(pick(random, &ids)),
            16 => Command::Configure(Settings {
                model: Some(model),
                send_values: random.random_bool(0.7),
                max_steps: pick(random, &[2, 40]),
                token_budget: pick(random, &[4000, 300_000]),
                ..settings()
            }),
            17 => Command::Look(Some([0.0, 0.0, 1.0, 1.0])),
            18 => pick(random, &[Command::UndoCard(place), Command::Rewind(place), Command::Cancel(place as u32)]),
            19 => {
                pick(random, &[Command::Deny(approval), Command::Discard, Command::Compact, Command::NewConversation])
            }
            20..22 => Command::Resume,
            22..24 => Command::Stop,
            _ => pick(random, &[Command::Undo, Command::Redo]),
        }
    }

    fn command(&mut self) -> bool {
        let command = self.any_command();
        let approval = self.host.state().run.approval.clone();
        match &command {
            Command::Approve(id) => self.approved.extend(approval.filter(|step| step.id == *id).map(|step| step.args)),
            Command::Apply { confirm, .. } => {
                self.confirmed.extend(confirm.iter().cloned());
                self.pressed_apply = true;
            }
            Command::Configure(settings) => self.host.settings = settings.clone(),
            _ => {}
        }
        let edits = matches!(
            command,
            Command::Call { .. } | Command::Undo | Command::Redo | Command::UndoCard(_) | Command::Rewind(_)
        );
        let request = self.host.command(command);
        self.own_edits.extend(edits.then_some(request));
        edits
    }

    fn serve(&mut self) {
        let is_due =
            |pending: &Pending, random: &mut TestRng| !matches!(pending, Pending::Timer) || random.random_bool(0.05);
        let due: Vec<Ticket> = self
            .host
            .pending
            .iter()
            .filter(|(_, pending)| is_due(pending, &mut self.random))
            .map(|(&ticket, _)| ticket)
            .collect();
        if due.is_empty() || (self.host.unconfirmed_writes > 0 && self.random.random_bool(0.1)) {
            while self.host.unconfirmed_writes > 0 {
                self.host.confirm_write(if self.random.random_bool(0.9) {
                    Ok(())
                } else {
                    Err(error!("storage_full", "Full."))
                });
            }
            return;
        }
        let ticket = pick(&mut self.random, &due);
        if self.random.random_bool(0.96) {
            let piece_bytes = pick(&mut self.random, &[150, 10_000]);
            return self.host.advance(ticket, piece_bytes, &mut || any_turn(&mut self.random));
        }
        let input = match self.host.pending.remove(&ticket).unwrap() {
            Pending::Job { .. } => Input::JobDone(ticket, Err(error!("crashed", "The worker died."))),
            Pending::Picture => Input::Picture(ticket, Err(error!("no_picture", "The map is hidden."))),
            Pending::Fetch { .. } => Input::Wire(ticket, Incoming::Unreachable("reset".into())),
            Pending::Timer => Input::Wire(ticket, Incoming::Timer),
        };
        self.host.feed(input);
    }

    /// Input for something that has been cancelled or has ended must change nothing.
    fn deliver_late(&mut self) {
        let ticket = self.random.random_range(0..200);
        if !self.host.pending.contains_key(&ticket) {
            let before = (self.host.state.clone(), self.host.items.len());
            self.host.feed(Input::JobDone(ticket, Ok(Box::default())));
            self.host.feed(Input::Picture(ticket, Err(error!("late", "Late."))));
            assert_eq!((self.host.state.clone(), self.host.items.len()), before);
        }
    }

    fn make_move(&mut self) {
        let (before, requests) = (self.host.state().clone(), self.host.requests.len());
        self.own_edits.retain(|request| self.host.unanswered.contains(request));
        let mut by_person = !self.own_edits.is_empty();
        let is_idle = self.host.pending.is_empty();
        match self.random.random_range(0..100) {
            0 => {
                self.host.reload();
                self.seen.clear();
                assert_eq!(
                    (&self.host.state().project, &self.host.state().run.batch),
                    (&before.project, &before.run.batch)
                );
            }
            1..3 => self.deliver_late(),
            roll if roll < 14 || (is_idle && roll < 80) => by_person |= self.command(),
            _ => self.serve(),
        }
        self.check_changes(&before, by_person);
        self.check_jobs();
        self.host.requests[requests..].iter().for_each(check_calls_are_answered);
        let state = self.host.state();
        assert!(state.activity.is_none() || !self.host.pending.is_empty(), "the run has nothing to wake it");
        let drafted = state.draft.iter().flat_map(|draft| draft.lists());
        assert!(
            state.project.lists().chain(drafted).all(|list| self.host.live.contains(&list)),
            "live data was collected"
        );
    }

    fn check_changes(&mut self, before: &State, by_person: bool) {
        let state = self.host.state().clone();
        let cards: Vec<_> = self
            .host
            .items
            .iter()
            .flatten()
            .filter_map(|item| if let Item::Card(card) = item { Some(card) } else { None })
            .collect();
        let new_cards =
            cards.get(self.cards..).filter(|_| state.conversation == before.conversation).unwrap_or_default();
        let applied: Vec<_> = new_cards.iter().filter(|card| card.state == CardState::Applied).collect();
        assert!(state.project == before.project || by_person || !applied.is_empty(), "the project changed by itself");
        for step in applied.iter().flat_map(|card| &card.steps) {
            assert!(
                self.pressed_apply || before.mode == Mode::Auto || state.mode == Mode::Auto,
                "nobody pressed Apply"
            );
            assert!(
                step.safety != Safety::Destructive || self.confirmed.contains(&step.id),
                "{} was not confirmed",
                step.id
            );
            *self.tally.entry(if step.safety == Safety::Destructive { "destroyed" } else { "applied" }).or_default() +=
                1;
        }
        if before.mode == Mode::Plan && state.mode == Mode::Plan {
            assert!(state.run.batch.len() <= before.run.batch.len() || before.activity.is_some(), "Plan queued a step");
        }
        self.cards = cards.len();
        self.pressed_apply &= state.activity.is_some();
    }

    fn check_jobs(&mut self) {
        for (&ticket, pending) in &self.host.pending {
            let Pending::Job { job, network } = pending else { continue };
            assert_eq!(*network, find_any(&job.tool).unwrap().network);
            if *network && self.seen.insert(ticket) {
                let place = self.approved.iter().position(|args| *args == job.args);
                self.approved.remove(place.expect("a request was made without approval"));
                *self.tally.entry("fetched").or_default() += 1;
            }
        }
    }
}

/// The model layer would fill a gap by itself, so the results must also be ours, which are JSON.
fn check_calls_are_answered(request: &Value) {
    let mut waiting: Vec<&Value> = Vec::new();
    for message in request["messages"].as_array().unwrap() {
        if message["role"] == "tool" {
            assert_eq!(&message["tool_call_id"], waiting.remove(0));
            assert!(serde_json::from_str::<Value>(message["content"].as_str().unwrap()).unwrap().is_object());
        } else {
            assert_eq!(waiting, [&Value::Null; 0]);
            waiting.extend(message["tool_calls"].as_array().into_iter().flatten().map(|call| &call["id"]));
        }
    }
    assert_eq!(waiting, [&Value::Null; 0]);
}

#[test]
fn no_order_of_events_gives_an_unapproved_change_or_request_an_unanswered_call_or_a_stuck_run() {
    let mut tally = BTreeMap::new();
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut chaos = Chaos {
            host: Host::with_layers(settings()),
            random: TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]),
            approved: Vec::new(),
            seen: BTreeSet::new(),
            confirmed: BTreeSet::new(),
            own_edits: BTreeSet::new(),
            pressed_apply: false,
            cards: 0,
            tally,
        };
        (0..MOVES).for_each(|_| chaos.make_move());
        let host = &mut chaos.host;
        host.drain(&mut || json!([]));
        assert_eq!((host.unanswered.len(), &host.state().activity), (0, &None));
        host.command(Command::Configure(settings()));
        host.run(Command::Stop, &[]);
        host.run(Command::Discard, &[]);
        assert_eq!(host.run(send("Still there?", None), &[]).status, Status::Done);
        tally = chaos.tally;
    }
    // The checks above mean little unless these happen.
    assert!(["applied", "destroyed", "fetched"].iter().all(|what| tally.get(what) >= Some(&5)), "{tally:?}");
}
