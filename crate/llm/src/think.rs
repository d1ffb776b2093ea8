//! Parts reasoning between `<think>` tags from the text, wherever the chunks are split.

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

#[derive(Default)]
pub(crate) struct Words {
    pub text: String,
    pub reasoning: String,
    /// Text that had been given out turned out to be reasoning.
    pub revised: bool,
    /// What may be the start of a tag.
    held: String,
    place: Place,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Inside,
    /// No tag has been seen, but the chat template may have written the opening one.
    Untagged,
    JustClosed,
    Text,
}

impl Words {
    pub fn push(&mut self, chunk: &str) {
        let mut joined = std::mem::take(&mut self.held);
        joined.push_str(chunk);
        let mut rest = &*joined;
        loop {
            match self.place {
                Place::Start => {
                    let start = rest.trim_start();
                    if let Some(after) = start.strip_prefix(OPEN) {
                        (rest, self.place) = (after, Place::Inside);
                    } else if OPEN.starts_with(start) && rest.len() - start.len() < 64 {
                        break;
                    } else {
                        self.place = if self.reasoning.is_empty() { Place::Untagged } else { Place::Text };
                    }
                }
                Place::Inside | Place::Untagged => {
                    let is_inside = self.place == Place::Inside;
                    let into = if is_inside { &mut self.reasoning } else { &mut self.text };
                    let Some((before, after)) = rest.split_once(CLOSE) else {
                        let partial = rest.rfind('<').filter(|at| CLOSE.starts_with(&rest[*at..]));
                        let (sure, unsure) = rest.split_at(partial.unwrap_or(rest.len()));
                        into.push_str(sure);
                        rest = unsure;
                        break;
                    };
                    into.push_str(before);
                    if !is_inside && (self.text.contains(OPEN) || self.text.ends_with(['`', '"'])) {
                        // The answer is talking about the tags.
                        (rest, self.place) = (&rest[before.len()..], Place::Text);
                        continue;
                    }
                    self.revised |= !self.text.is_empty();
                    self.reasoning.push_str(&std::mem::take(&mut self.text));
                    (rest, self.place) = (after, Place::JustClosed);
                }
                Place::JustClosed => {
                    rest = rest.trim_start();
                    if rest.is_empty() {
                        break;
                    }
                    self.place = Place::Text;
                }
                Place::Text => return self.text.push_str(rest),
            }
        }
        self.held = rest.into();
    }

    pub fn flush(&mut self) {
        let into = if self.place == Place::Inside { &mut self.reasoning } else { &mut self.text };
        into.push_str(&std::mem::take(&mut self.held));
    }
}
