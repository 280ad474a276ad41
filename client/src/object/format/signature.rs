//! Hashes of what a type calls in serde, which stand for its shape.
//!
//! The compiler works them out beforehand, so comparing one costs next to nothing. At least 55 bits of each are compared.

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn mix(signature: u64, part: u64) -> u64 {
    (signature.rotate_left(23) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// From the name's bytes, since each copy of a generic function may have it at another address.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn name_signature(name: &str) -> u64 {
    name.bytes().fold(name.len() as u64, |signature, byte| mix(signature, byte.into()))
}
