use alidade_message::Result;
use alidade_project::Hash;
use std::{any::Any, collections::HashMap, rc::Rc};

/// In bytes. One request may go beyond it, since what it uses is dropped only when the next begins.
const BUDGET: usize = 384 << 20;

/// What has been worked out from chunks, by the hash of all that it depends on.
#[derive(Default)]
pub struct Cache {
    entries: HashMap<Hash, Entry>,
    bytes: usize,
    request: u64,
}

struct Entry {
    value: Rc<dyn Any>,
    bytes: usize,
    used: u64,
}

pub trait Weigh: Any {
    fn bytes(&self) -> usize;
}

impl Weigh for Vec<u32> {
    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

impl Cache {
    /// Drops what was used longest ago, but never what the last request used: the next is likely its neighbour.
    pub fn begin_request(&mut self) {
        while self.bytes > BUDGET {
            let uses = self.entries.values().map(|entry| entry.used);
            let Some(oldest) = uses.min().filter(|&used| used < self.request) else { break };
            self.entries.retain(|_, entry| entry.used != oldest);
            self.bytes = self.entries.values().map(|entry| entry.bytes).sum();
        }
        self.request += 1;
    }

    pub fn get_or_make<T: Weigh>(&mut self, key: &str, make: &mut dyn FnMut(&mut Cache) -> Result<T>) -> Result<Rc<T>> {
        let key = Hash::of(key.as_bytes());
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.used = self.request;
            return Ok(entry.value.clone().downcast().unwrap_or_else(|_| unreachable!("a key names one type")));
        }
        let value = Rc::new(make(self)?);
        let bytes = value.bytes() + size_of::<(Hash, Entry, T)>();
        self.bytes += bytes;
        self.entries.insert(key, Entry { value: value.clone(), bytes, used: self.request });
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Half;

    impl Weigh for Half {
        fn bytes(&self) -> usize {
            BUDGET / 2 - 1000
        }
    }

    #[test]
    fn what_was_used_longest_ago_goes_first() {
        let mut cache = Cache::default();
        let mut made = String::new();
        for key in ["a", "b", "a", "c", "a", "b"] {
            cache.begin_request();
            let mut make = |_: &mut Cache| {
                made.push_str(key);
                Ok(Half)
            };
            cache.get_or_make(key, &mut make).unwrap();
        }
        assert_eq!(made, "abcb");
    }
}
