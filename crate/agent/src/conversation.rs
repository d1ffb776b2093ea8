//! A conversation is a list that only grows, until it is rewound. What the model is sent and what the chat shows
//! are two sides of its entries.

use crate::protocol::{ConversationInfo, Item, Tokens};
use alidade_llm::{Call, Said};
use alidade_project::ChangeId;
use alidade_tools::ChecklistItem;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub sent: Option<Said>,
    pub shown: Option<Item>,
    /// Whether `sent` was written while values were sent to the model.
    pub values: bool,
    /// Whether `sent` holds a request of the person's with its context. A window needs one such.
    pub briefs: bool,
    /// The skills whose rules it carries.
    pub skills: Vec<String>,
    /// For a person's message: the project at that time.
    pub change: Option<ChangeId>,
    /// It opens a new window, which goes on with the entries from this place.
    pub window_from: Option<usize>,
}

impl Entry {
    pub fn showing(item: Item) -> Self {
        Entry { shown: Some(item), ..Entry::default() }
    }

    /// Words for the model, in the person's turn.
    pub fn telling(text: String) -> Self {
        Entry { sent: Some(Said::User { text, images: Vec::new() }), ..Entry::default() }
    }

    /// The snapshots that it can bring back.
    pub fn pinned(&self) -> impl Iterator<Item = ChangeId> + use<> {
        let card = match &self.shown {
            Some(Item::Card(card)) => card.changes,
            _ => None,
        };
        self.change.into_iter().chain(card.into_iter().flat_map(<[ChangeId; 2]>::from))
    }
}

/// The part of a conversation that is rewritten as it goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub info: ConversationInfo,
    pub tokens: Tokens,
    pub checklist: Vec<ChecklistItem>,
}

pub struct Conversation {
    pub heading: Heading,
    entries: Vec<Entry>,
    /// The place of the entry that opened the window.
    opening: Option<usize>,
    /// The first place that has changed since it was last stored and shown, and the length then.
    unsaved: Option<(usize, usize)>,
}

impl Conversation {
    pub fn new(id: u32, time: f64) -> Self {
        let info = ConversationInfo { id, title: String::new(), time };
        Conversation::restore(Heading { info, tokens: Tokens::default(), checklist: Vec::new() }, Vec::new())
    }

    pub fn restore(heading: Heading, entries: Vec<Entry>) -> Self {
        Conversation { heading, opening: last_opening(&entries), entries, unsaved: None }
    }

    pub fn id(&self) -> u32 {
        self.heading.info.id
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn push(&mut self, entry: Entry) {
        self.touch(self.entries.len());
        self.opening = entry.window_from.map(|_| self.entries.len()).or(self.opening);
        self.entries.push(entry);
    }

    pub fn show_instead(&mut self, place: usize, item: Item) {
        self.touch(place);
        self.entries[place].shown = Some(item);
    }

    pub fn truncate(&mut self, length: usize) {
        self.touch(length);
        self.entries.truncate(length);
        self.opening = last_opening(&self.entries);
    }

    fn touch(&mut self, place: usize) {
        let (first, length) = self.unsaved.unwrap_or((place, self.entries.len()));
        self.unsaved = Some((first.min(place), length));
    }

    /// The first place that has changed since the last call, and the length then.
    pub fn take_unsaved(&mut self) -> Option<(usize, usize)> {
        self.unsaved.take()
    }

    /// What the model is sent, with each entry's place: the last summary, and the messages after what it covers.
    pub fn window(&self) -> impl DoubleEndedIterator<Item = (usize, &Entry, &Said)> {
        let from = self.opening.and_then(|place| self.entries[place].window_from).unwrap_or(0);
        let rest = (from..self.entries.len()).filter(|&place| self.entries[place].window_from.is_none());
        let places = self.opening.into_iter().chain(rest);
        places.filter_map(|place| Some((place, &self.entries[place], self.entries[place].sent.as_ref()?)))
    }

    /// Whether the entry at `place` came after the window was opened.
    pub fn is_recent(&self, place: usize) -> bool {
        self.opening.is_none_or(|opening| place > opening)
    }

    /// In the order of loading.
    pub fn skills(&self) -> Vec<&str> {
        let mut skills = Vec::new();
        for name in self.window().flat_map(|(_, entry, _)| &entry.skills) {
            if !skills.contains(&name.as_str()) {
                skills.push(name);
            }
        }
        skills
    }

    /// The first call of the model's last turn that has no result. Calls are answered in order.
    pub fn next_call(&self) -> Option<&Call> {
        let mut answered = 0;
        for (_, _, said) in self.window().rev() {
            match said {
                Said::Result { .. } => answered += 1,
                Said::Assistant(turn) => return turn.calls.get(answered),
                Said::User { .. } => break,
            }
        }
        None
    }

    pub fn model_spoke_last(&self) -> bool {
        matches!(self.window().next_back(), Some((_, _, Said::Assistant(_))))
    }
}

fn last_opening(entries: &[Entry]) -> Option<usize> {
    entries.iter().rposition(|entry| entry.window_from.is_some())
}
