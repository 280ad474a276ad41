//! The type of a buffer's values, as far as a receive can check it against the sender's.

use std::any::TypeId;

/// A value's size in bytes, above its [code](Self::code) in the lowest byte, so that both fit one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Element(u64);

/// The code after those of the primitive types.
const OBJECT_CODE: u8 = 14;

macro_rules! primitives {
    ($($code:literal $type:ty),*) => {
        #[inline]
        fn code_of(id: TypeId) -> u8 {
            $(if id == TypeId::of::<$type>() { return $code; })*
            0
        }

        /// The name of the type that an envelope's code stands for.
        fn type_name(code: u8) -> &'static str {
            match code {
                $($code => stringify!($type),)*
                OBJECT_CODE => "an object",
                _ => "bytes",
            }
        }
    };
}

primitives!(1 i8, 2 i16, 3 i32, 4 i64, 5 i128, 6 isize, 7 u16, 8 u32, 9 u64, 10 u128, 11 usize, 12 f32, 13 f64);

impl Element {
    /// Matches anything.
    pub const BYTES: Self = Self::from_code(0);
    /// A serialised value, which matches only bytes.
    pub const OBJECT: Self = Self::from_code(OBJECT_CODE);

    #[inline]
    pub fn of<T: 'static>() -> Self {
        Self((size_of::<T>() as u64) << 8 | u64::from(code_of(TypeId::of::<T>())))
    }

    /// The same type in a layout, which may take parts of a compound value.
    pub fn in_parts(self) -> Self {
        Self::from_code(self.code())
    }

    /// The same type in a layout that is made of `items`, which are then what counts refer to.
    pub fn counted_in(self, items: Self) -> Self {
        Self((items.size().max(1) as u64) << 8 | u64::from(self.code()))
    }

    /// Whether the two are different primitive types. Bytes and compound types conflict with nothing.
    pub fn conflicts_with(self, other: Self) -> bool {
        self.code() != 0 && other.code() != 0 && self.code() != other.code()
    }

    /// This type if it is primitive, and else `other`.
    pub fn or(self, other: Self) -> Self {
        if self.code() == 0 { other } else { self }
    }

    /// The name of a primitive type.
    pub fn name(self) -> &'static str {
        type_name(self.code())
    }

    /// The size of a value in bytes.
    #[inline]
    pub fn size(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// Checks a message's primitive type, and not its length.
    #[inline]
    pub const fn from_code(code: u8) -> Self {
        Self(1 << 8 | code as u64)
    }

    /// What travels in the envelope: 0 for bytes and compound types, else the number of a primitive type or of objects.
    #[inline]
    pub fn code(self) -> u8 {
        self.0 as u8
    }

    /// Whether `len` bytes that were sent as the type numbered `sent` can be received as this type.
    #[inline]
    pub fn accepts(self, sent: u8, len: u64) -> bool {
        match (sent, self.code()) {
            (0, _) | (_, 0) => {
                self.size() <= 1
                    || (len.is_multiple_of(self.size() as u64) && (sent != OBJECT_CODE || len == 0))
            }
            _ => sent == self.code() || len == 0,
        }
    }

    /// Why [`Element::accepts`] has refused a message.
    pub fn objection(self, sent: u8) -> String {
        if sent == OBJECT_CODE && self.code() == 0 {
            format!("was sent as an object and received as {}-byte values", self.size())
        } else if sent == 0 || self.code() == 0 {
            format!("is not a whole number of the receiver's {}-byte values", self.size())
        } else {
            format!("was sent as {} and received as {}", type_name(sent), type_name(self.code()))
        }
    }
}
