use super::schema::Node;
use alidade_message::{Error, Result, error};

pub fn damaged() -> Error {
    error!("invalid_file", "Its values do not fit its schema: it is damaged.")
}

/// What the service sends. The parent module describes it.
pub struct Stream<'a>(pub &'a [u8]);

/// A value by its physical type.
#[derive(Clone, Copy)]
pub enum Raw<'a> {
    Int(i64),
    Float(f64),
    Bytes(&'a [u8]),
}

impl<'a> Stream<'a> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk().ok_or_else(damaged)?;
        self.0 = rest;
        Ok(*head)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = u32::from_le_bytes(self.take()?) as usize;
        self.0.split_off(..length).ok_or_else(damaged)
    }

    /// How many times the node occurs here.
    pub fn count(&mut self, node: &Node) -> Result<usize> {
        let count = match node.is_repeated {
            true => u32::from_le_bytes(self.take()?) as usize,
            false => usize::from(self.take()? != [0]),
        };
        if count > self.0.len() { Err(damaged()) } else { Ok(count) }
    }

    /// One occurrence of a leaf.
    pub fn raw(&mut self, node: &Node) -> Result<Raw<'a>> {
        Ok(match &*node.physical {
            "BOOLEAN" | "INT32" | "INT64" => Raw::Int(i64::from_le_bytes(self.take()?)),
            "FLOAT" | "DOUBLE" => Raw::Float(f64::from_le_bytes(self.take()?)),
            _ => Raw::Bytes(self.bytes()?),
        })
    }

    /// A leaf that is not repeated.
    pub fn optional(&mut self, node: &Node) -> Result<Option<Raw<'a>>> {
        (self.count(node)? > 0).then(|| self.raw(node)).transpose()
    }
}
