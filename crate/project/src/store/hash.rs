use serde::{Deserialize, Serialize};
use std::fmt;
use ts_rs::TS;

/// The name of a chunk: XXH3-128 of its bytes. It finds damage; it is no signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(into = "String", try_from = "String")]
#[ts(type = "string")]
pub struct Hash(pub(super) [u8; 16]);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Hash(xxhash_rust::xxh3::xxh3_128(bytes).to_be_bytes())
    }

    pub fn parse(hex: &str) -> Option<Self> {
        let number = u128::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 32)?;
        Some(Hash(number.to_be_bytes()))
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> String {
        hash.to_string()
    }
}

impl TryFrom<String> for Hash {
    type Error = &'static str;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        Hash::parse(&hex).ok_or("a hash is 32 hexadecimal digits")
    }
}
