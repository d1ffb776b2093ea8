//! The primitives of a chunk. A reader gives `None` where the bytes run out or make no sense.

pub fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Each as its zigzagged difference from the one `stride` before, so that ids and times take a byte or two.
pub fn put_ints(out: &mut Vec<u8>, ints: &[i64], stride: usize) {
    for (index, int) in ints.iter().enumerate() {
        let step = int.wrapping_sub(index.checked_sub(stride).map_or(0, |before| ints[before]));
        put_varint(out, ((step << 1) ^ (step >> 63)) as u64);
    }
}

pub fn put_floats(out: &mut Vec<u8>, floats: &[f64]) {
    out.reserve(floats.len() * 8);
    floats.iter().for_each(|float| out.extend_from_slice(&float.to_le_bytes()));
}

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let (taken, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(taken)
    }

    #[inline]
    pub fn byte(&mut self) -> Option<u8> {
        Some(self.take(1)?[0])
    }

    #[inline]
    pub fn varint(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    #[inline]
    pub fn size(&mut self) -> Option<usize> {
        Some(u32::try_from(self.varint()?).ok()? as usize)
    }

    pub fn ints(&mut self, count: usize, stride: usize, out: &mut Vec<i64>) -> Option<()> {
        for index in 0..count {
            let zigzag = self.varint()?;
            let before = if index < stride { 0 } else { out[out.len() - stride] };
            out.push(before.wrapping_add((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)));
        }
        Some(())
    }

    pub fn floats(&mut self, count: usize) -> Option<impl ExactSizeIterator<Item = f64> + use<'a>> {
        Some(self.take(count.checked_mul(8)?)?.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)))
    }
}
