//! Which IP addresses are on the public internet, after IANA's registries of special-purpose addresses.

use std::net::{IpAddr, Ipv4Addr};

/// As network and prefix length.
const SPECIAL_V4: [([u8; 4], u32); 15] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    // Not IANA's: every Azure machine reaches its host here.
    ([168, 63, 129, 16], 32),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

/// On a network with IPv6 alone, every IPv4 site has an address under 64:ff9b::/96. This gives the real one.
pub fn behind_nat64(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(v6) if v6.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            Ipv4Addr::from(v6.to_bits() as u32).into()
        }
        _ => address,
    }
}

pub fn is_public(address: IpAddr) -> bool {
    match behind_nat64(address) {
        IpAddr::V4(v4) => !SPECIAL_V4
            .iter()
            .any(|(network, length)| (v4.to_bits() ^ u32::from_be_bytes(*network)) >> (32 - length) == 0),
        IpAddr::V6(v6) => match v6.segments() {
            // Teredo, 6to4 and ISATAP carry an IPv4 address inside; the others are for protocols and examples.
            [0x2001, ..0x200 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, ..0x1000, ..] => false,
            [.., 0 | 0x200, 0x5efe, _, _] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}
