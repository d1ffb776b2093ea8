use alidade_message::{Message, count, msg};

/// How many rows something happened to, and where first.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub rows: usize,
    pub first: usize,
    last: usize,
}

impl Tally {
    /// Rows count from 0 and come in order. Each is counted once.
    pub fn add(&mut self, row: usize) {
        if self.rows == 0 {
            self.first = row;
        }
        self.rows += usize::from(self.rows == 0 || row != self.last);
        self.last = row;
    }

    /// Adds `what` to `lines`, with the count and the first row, if it happened at all.
    pub fn report(self, lines: &mut Vec<Message>, what: Message) {
        if self.rows > 0 {
            let rows = count(self.rows, "row", "rows");
            lines.push(what.then(msg!("This concerns {rows}, first row {row}.", rows = rows, row = self.first + 1)));
        }
    }
}
