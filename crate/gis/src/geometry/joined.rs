//! Which of some numbered things are joined to which, directly or through others.

pub struct Joined {
    /// For each, one of its group with a number no higher.
    parents: Vec<usize>,
}

impl Joined {
    pub fn new(count: usize) -> Joined {
        Joined { parents: (0..count).collect() }
    }

    /// The lowest number in its group.
    pub fn first(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            self.parents[item] = self.parents[self.parents[item]];
            item = self.parents[item];
        }
        item
    }

    /// Whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.first(a), self.first(b));
        self.parents[a.max(b)] = a.min(b);
        a != b
    }
}
