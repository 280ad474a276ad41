//! What the predefined datatypes are made of. `table/constants.txt` gives each one its `Primitive`.

use rankwire_engine::Layout;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Int {
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Float {
    F16,
    BF16,
    F32,
    F64,
    /// The x87's 80 bits, padded to 16 bytes.
    F80,
    F128,
}

pub const CHAR: Int = if std::ffi::c_char::MIN == 0 { Int::U8 } else { Int::I8 };
pub const LONG_DOUBLE: Float = if cfg!(target_arch = "x86_64") { Float::F80 } else { Float::F128 };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Integer(Int),
    /// C's `long`, which differs from other integers in having 4 bytes in `external32`.
    Long(Int),
    Logical(Int),
    Real(Float),
    Complex(Float),
    /// A value and an index, laid out as a C struct.
    Pair(&'static Primitive, &'static Primitive),
    Byte,
    WideChar,
    /// `MPI_PACKED`.
    Opaque,
    /// The markers of MPI-1, which set a struct's bounds.
    LowerBound,
    UpperBound,
}

impl Int {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 => 4,
            Self::I64 | Self::U64 => 8,
            Self::I128 => 16,
        }
    }
}

impl Float {
    pub fn size(self) -> usize {
        match self {
            Self::F16 | Self::BF16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
            Self::F80 | Self::F128 => 16,
        }
    }
}

impl Primitive {
    /// The number of bytes when packed.
    pub fn size(self) -> usize {
        match self {
            Self::Integer(int) | Self::Long(int) | Self::Logical(int) => int.size(),
            Self::Real(float) => float.size(),
            Self::Complex(float) => 2 * float.size(),
            Self::Pair(value, index) => value.size() + index.size(),
            Self::Byte | Self::Opaque => 1,
            Self::WideChar => size_of::<libc::wchar_t>(),
            Self::LowerBound | Self::UpperBound => 0,
        }
    }

    /// The number of bytes in the `external32` representation.
    pub fn external_size(self) -> usize {
        match self {
            Self::Long(_) => 4,
            Self::WideChar => 2,
            Self::Pair(value, index) => value.external_size() + index.external_size(),
            _ => self.size(),
        }
    }

    pub fn layout(self) -> Layout {
        match self {
            Self::Pair(value, index) => {
                let index_at = value.size().next_multiple_of(index.size()) as isize;
                Layout::structure([(0, 1, &value.layout()), (index_at, 1, &index.layout())])
                    .expect("a pair is small")
            }
            Self::Complex(float) => Layout::primitive(self.size(), float.size()),
            _ => Layout::primitive(self.size(), self.size()),
        }
    }
}
