//! Server-sent events. Lines are split as bytes, since a read may end inside a character.

#[derive(Default)]
pub(crate) struct Events {
    line: Vec<u8>,
    after_return: bool,
    event: Event,
}

#[derive(Default)]
pub(crate) struct Event {
    pub name: String,
    pub data: String,
}

impl Events {
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Event> {
        let mut events = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' if self.after_return => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.after_return = byte == b'\r';
        }
        events
    }

    fn end_line(&mut self) -> Option<Event> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}');
        if line.is_empty() {
            return Some(std::mem::take(&mut self.event)).filter(|event| !event.data.trim().is_empty());
        }
        let (field, value) = line.split_once(':')?;
        match field {
            "event" => self.event.name = value.trim().into(),
            // Older llama.cpp servers send an `error` field in place of an event of that name.
            "data" | "error" => {
                if field == "error" {
                    self.event.name = field.into();
                }
                self.event.data.push_str(value);
                self.event.data.push('\n');
            }
            _ => {}
        }
        None
    }
}
