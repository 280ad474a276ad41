//! The byte with which each value starts, and what follows it. Numbers are little-endian, and a length is written as an
//! unsigned integer is, with its tag.
//!
//! An integer is written by its value and not by its type, so any type that can hold it reads it.

/// The tags up to this one are the integers themselves.
pub const LAST_SMALL: u8 = 0x7F;
/// Plus the length. Then UTF-8.
pub const SHORT_STRING: u8 = 0x80;
pub const LAST_SHORT_STRING: u8 = 0xA7;
/// Plus `!n`, for the integers from -1 down.
pub const SMALL_NEGATIVE: u8 = 0xA8;
pub const LAST_SMALL_NEGATIVE: u8 = 0xC5;
/// These two stand in the place of an item of [`RECORDS`], and begin its records.
pub const RUN: u8 = 0xC6;
pub const BROKEN_RUN: u8 = 0xC7;
/// Plus the length. Then the items. A longer tuple or array is written as a sequence.
pub const TUPLE: u8 = 0xC8;
pub const LAST_TUPLE: u8 = 0xD7;
/// Plus the number of bytes that follow, less one.
pub const UNSIGNED: u8 = 0xD8;
pub const LAST_UNSIGNED: u8 = 0xDF;
/// The same for `!n`.
pub const NEGATIVE: u8 = 0xE0;
pub const LAST_NEGATIVE: u8 = 0xE7;
/// Only for values that 64 bits do not hold.
pub const U128: u8 = 0xE8;
pub const I128: u8 = 0xE9;
pub const U8: u8 = UNSIGNED;
pub const I8: u8 = 0xEA;
pub const F32: u8 = 0xEB;
pub const F64: u8 = 0xEC;
pub const FALSE: u8 = 0xED;
pub const TRUE: u8 = 0xEE;
pub const UNIT: u8 = 0xEF;
pub const NONE: u8 = 0xF0;
/// Then the value.
pub const SOME: u8 = 0xF1;
/// Then a length, and UTF-8.
pub const STRING: u8 = 0xF2;
/// Then a length, and the bytes.
pub const BYTES: u8 = 0xF3;
/// Then a length, and the items.
pub const SEQUENCE: u8 = 0xF4;
/// A sequence in which only the first item has a tag, which is one with a [`packed_width`].
pub const PACKED: u8 = 0xF5;
/// Then a length, and each key with its value.
pub const MAP: u8 = 0xF6;
/// Then three bytes with the number of its last field's name, and the values of the fields.
pub const STRUCT: u8 = 0xF7;
/// Then the number of its name, as an unsigned integer, and its content: a value, a tuple or a struct.
pub const VARIANT: u8 = 0xF8;
/// The same, with no content. It is packed only where the number takes one byte.
pub const UNIT_VARIANT: u8 = 0xF9;
/// Stands for a key and its value while a map is read as a sequence.
pub const ENTRY: u8 = 0xFA;
/// Stands for a byte while a string is read as a sequence. Only `u8` reads it.
pub const STRING_BYTE: u8 = 0xFB;
/// A sequence that has [records](super::records).
pub const RECORDS: u8 = 0xFC;
/// A `Some` or a variant with data in a record.
pub const CHOICE: u8 = 0xFD;
/// Stands for the end of the message.
pub const END: u8 = 0xFE;

/// Stands for no tag, where only those with a [`packed_width`] are expected.
pub const UNPACKED: u8 = 0xFF;

/// The size of a value without its tag, for the types that are packed.
#[inline]
pub fn packed_width(tag: u8) -> Option<usize> {
    match tag {
        U8 | I8 | UNIT_VARIANT => Some(1),
        F32 => Some(4),
        F64 => Some(8),
        _ => None,
    }
}

/// What an error calls a value with this tag.
pub fn describe(tag: u8) -> &'static str {
    match tag {
        0..=LAST_SMALL | SMALL_NEGATIVE..=LAST_SMALL_NEGATIVE | UNSIGNED..=I8 => "an integer",
        SHORT_STRING..=LAST_SHORT_STRING | STRING | STRING_BYTE => "a string",
        TUPLE..=LAST_TUPLE => "a tuple or an array",
        F32 => "an f32",
        F64 => "an f64",
        FALSE | TRUE => "a bool",
        UNIT => "()",
        NONE | SOME => "an Option",
        BYTES => "bytes",
        SEQUENCE | PACKED | RECORDS => "a sequence",
        MAP => "a map",
        STRUCT => "a struct",
        VARIANT => "an enum's variant with data",
        UNIT_VARIANT => "an enum's variant without data",
        ENTRY => "an entry of a map",
        _ => "damaged bytes",
    }
}
