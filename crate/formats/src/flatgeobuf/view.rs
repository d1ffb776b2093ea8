//! A table of a FlatBuffer, read in place with every offset checked. The `flatbuffers` crate reads only through `unsafe`.

use alidade_message::{Error, Result, error};

pub fn damaged() -> Error {
    error!("invalid_file", "It is damaged or cut short.")
}

/// Takes the next bytes off `rest`.
pub fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N]> {
    let (head, tail) = rest.split_first_chunk().ok_or_else(damaged)?;
    *rest = tail;
    Ok(*head)
}

/// Takes a count, and so many items of `size` bytes.
pub fn take_counted<'a>(rest: &mut &'a [u8], size: usize) -> Result<&'a [u8]> {
    let length = (u32::from_le_bytes(take(rest)?) as usize).checked_mul(size);
    length.and_then(|length| rest.split_off(..length)).ok_or_else(damaged)
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    buffer: &'a [u8],
    at: usize,
    /// Two bytes for each field: how far into the table it is, or 0.
    fields: &'a [u8],
}

impl<'a> View<'a> {
    pub fn root(buffer: &'a [u8]) -> Result<View<'a>> {
        View::pointed_at(buffer, 0)
    }

    fn pointed_at(buffer: &'a [u8], pointer: usize) -> Result<View<'a>> {
        let at = follow(buffer, pointer)?;
        let start = at as i64 - i64::from(i32::from_le_bytes(read(buffer, at)?));
        let start = usize::try_from(start).map_err(|_| damaged())?;
        let length = usize::from(u16::from_le_bytes(read(buffer, start)?));
        Ok(View { buffer, at, fields: buffer[start..].get(4..length).ok_or_else(damaged)? })
    }

    fn place(&self, slot: u16) -> Option<usize> {
        let offset = u16::from_le_bytes(*self.fields.as_chunks().0.get(usize::from(slot))?);
        (offset != 0).then(|| self.at + usize::from(offset))
    }

    pub fn scalar<const N: usize>(&self, slot: u16) -> Result<Option<[u8; N]>> {
        self.place(slot).map(|at| read(self.buffer, at)).transpose()
    }

    /// 0 if it is absent.
    pub fn byte(&self, slot: u16) -> Result<u8> {
        Ok(self.scalar::<1>(slot)?.unwrap_or_default()[0])
    }

    /// The items of a vector. None if it is absent.
    pub fn items<const N: usize>(&self, slot: u16) -> Result<&'a [[u8; N]]> {
        let Some(pointer) = self.place(slot) else { return Ok(&[]) };
        Ok(take_counted(&mut &self.buffer[follow(self.buffer, pointer)?..], N)?.as_chunks().0)
    }

    pub fn text(&self, slot: u16) -> Result<String> {
        Ok(String::from_utf8_lossy(self.items::<1>(slot)?.as_flattened()).into())
    }

    pub fn table(&self, slot: u16) -> Result<Option<View<'a>>> {
        self.place(slot).map(|pointer| View::pointed_at(self.buffer, pointer)).transpose()
    }

    pub fn tables(&self, slot: u16) -> Result<impl ExactSizeIterator<Item = Result<View<'a>>> + use<'a>> {
        let (buffer, count) = (self.buffer, self.items::<4>(slot)?.len());
        let vector = self.place(slot).map_or(Ok(0), |pointer| follow(buffer, pointer))?;
        Ok((1..count + 1).map(move |index| View::pointed_at(buffer, vector + 4 * index)))
    }
}

fn read<const N: usize>(buffer: &[u8], at: usize) -> Result<[u8; N]> {
    take(&mut buffer.get(at..).unwrap_or_default())
}

fn follow(buffer: &[u8], pointer: usize) -> Result<usize> {
    let target = pointer.checked_add(u32::from_le_bytes(read(buffer, pointer)?) as usize);
    target.filter(|&target| target < buffer.len()).ok_or_else(damaged)
}
