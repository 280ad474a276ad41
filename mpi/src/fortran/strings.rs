//! Strings on their way between Fortran, which pads them with blanks, and C, which ends them with a zero.

use std::ffi::CStr;
use std::slice;

use super::sentinels::{ARGV_NULL, ARGVS_NULL};
use crate::abi::STANDARD;
use crate::args::{Text, VoidPtr};

/// The length of a string, which compilers pass after a procedure's own arguments. Most pass 64
/// bits, but gfortran before version 8 and NVIDIA's compiler set only the low 32.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct HiddenLength(usize);

impl HiddenLength {
    fn get(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Item `index` of an array of strings, without its trailing blanks.
fn read(strings: VoidPtr, len: HiddenLength, index: usize) -> Vec<u8> {
    if len.get() == 0 {
        return Vec::new();
    }
    // SAFETY: by the caller's contract, the array has this item, of the length that the compiler gave.
    let item =
        unsafe { slice::from_raw_parts(strings.pointer().add(index * len.get()), len.get()) };
    let end = item.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
    item[..end].to_vec()
}

/// A string that the call reads, with its terminator.
pub struct InString(Vec<u8>);

impl InString {
    fn new(text: &[u8]) -> Self {
        Self([text, b"\0"].concat())
    }

    fn item(strings: VoidPtr, len: HiddenLength, index: usize) -> Self {
        let text = read(strings, len, index);
        Self::new(&text[text.iter().take_while(|&&byte| byte == b' ').count()..])
    }

    /// Without leading or trailing blanks.
    pub fn trimmed(string: VoidPtr, len: HiddenLength) -> Self {
        Self::item(string, len, 0)
    }

    /// Without trailing blanks.
    pub fn verbatim(string: VoidPtr, len: HiddenLength) -> Self {
        Self::new(&read(string, len, 0))
    }

    pub fn for_c(&mut self) -> Text {
        Text::to(&mut self.0)
    }
}

/// A string that the call may write. Dropping the `OutString` copies the result to Fortran.
pub struct OutString {
    string: VoidPtr,
    len: usize,
    /// Has no terminator unless the call has written a string.
    written: Vec<u8>,
}

impl OutString {
    pub fn new(string: VoidPtr, len: HiddenLength) -> Self {
        // No call writes a longer string than the library's version.
        let room = STANDARD.max_library_version_string as usize;
        Self { string, len: len.get(), written: vec![b' '; room] }
    }

    pub fn for_c(&mut self) -> Text {
        Text::to(&mut self.written)
    }
}

impl Drop for OutString {
    fn drop(&mut self) {
        let Ok(text) = CStr::from_bytes_until_nul(&self.written) else { return };
        let padded = text.to_bytes().iter().copied().chain(std::iter::repeat(b' '));
        for (index, byte) in padded.take(self.len).enumerate() {
            // SAFETY: by the caller's contract, the string has the length that the compiler gave.
            unsafe { self.string.pointer().add(index).write(byte) };
        }
    }
}

/// C's array of pointers to some values that the call reads, and those values.
pub struct PointerArray<T> {
    _values: Vec<T>,
    /// Ends with a null pointer. Empty for `MPI_ARGV_NULL` and `MPI_ARGVS_NULL`.
    pointers: Vec<VoidPtr>,
}

impl<T> PointerArray<T> {
    const NULL: Self = Self { _values: Vec::new(), pointers: Vec::new() };

    fn of(values: impl Iterator<Item = T>, pointer: fn(&mut T) -> VoidPtr) -> Self {
        let mut values: Vec<T> = values.collect();
        let pointers = values.iter_mut().map(pointer).chain([VoidPtr::NULL]).collect();
        Self { _values: values, pointers }
    }

    pub fn for_c(&mut self) -> VoidPtr {
        let first = VoidPtr::new(self.pointers.as_mut_ptr());
        if self.pointers.is_empty() { VoidPtr::NULL } else { first }
    }
}

pub type Strings = PointerArray<InString>;

impl Strings {
    fn new(texts: impl Iterator<Item = InString>) -> Self {
        Self::of(texts, |text| VoidPtr::new(text.0.as_mut_ptr()))
    }

    pub fn counted(strings: VoidPtr, len: HiddenLength, count: i32) -> Self {
        Self::new((0..count.max(0) as usize).map(|index| InString::item(strings, len, index)))
    }

    /// A program's arguments, which end at the first blank one.
    pub fn arguments(strings: VoidPtr, len: HiddenLength) -> Self {
        if ARGV_NULL.is_at(strings.value()) {
            return Self::NULL;
        }
        Self::until_blank(strings, len, 0..)
    }

    fn until_blank(strings: VoidPtr, len: HiddenLength, at: impl Iterator<Item = usize>) -> Self {
        let texts = at.map(|index| InString::item(strings, len, index));
        Self::new(texts.take_while(|text| text.0 != b"\0"))
    }
}

/// The arguments of several programs. Each has a row of a Fortran array, which is stored by columns.
pub type ArgumentLists = PointerArray<Strings>;

impl ArgumentLists {
    pub fn new(strings: VoidPtr, len: HiddenLength, programs: i32) -> Self {
        if ARGVS_NULL.is_at(strings.value()) {
            return Self::NULL;
        }
        let rows = programs.max(0) as usize;
        let row = |row| Strings::until_blank(strings, len, (row..).step_by(rows));
        Self::of((0..rows).map(row), Strings::for_c)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> VoidPtr {
        VoidPtr::new(text.as_ptr().cast_mut())
    }

    fn words(list: VoidPtr) -> Vec<String> {
        let pointers = (0..).map(|index| list.pointee().get_at(index).ok().unwrap());
        let pointers = pointers.take_while(|word| word.value() != 0);
        // SAFETY: each pointer is to a terminated string in a `Strings` that is alive.
        let word = |word: VoidPtr| unsafe { CStr::from_ptr(word.pointer().cast()) };
        pointers.map(|it| word(it).to_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn arguments_lose_their_blanks_and_end_at_a_blank_one() {
        let mut arguments = Strings::arguments(at(" -v a b     late"), HiddenLength(4));
        assert_eq!(words(arguments.for_c()), ["-v", "a b"]);
        let none = VoidPtr::new(ARGV_NULL.address());
        assert_eq!(Strings::arguments(none, HiddenLength(1)).for_c().value(), 0);
    }

    #[test]
    fn each_program_takes_its_arguments_from_a_row() {
        let mut lists = ArgumentLists::new(at("a1b1a2    xx"), HiddenLength(2), 2);
        let lists = lists.for_c().pointee().to_vec(2).ok().unwrap().into_iter().map(words);
        assert_eq!(lists.collect::<Vec<_>>(), [vec!["a1", "a2"], vec!["b1"]]);
    }

    #[test]
    fn a_result_is_cut_or_padded_and_an_unwritten_one_is_left_alone() {
        let after = |written: Option<&[u8]>| {
            let mut string = *b"xxxx|";
            let mut result = OutString::new(VoidPtr::new(&raw mut string), HiddenLength(4));
            assert!(written.is_none_or(|text| result.for_c().set(text, 100).is_ok()));
            drop(result);
            string
        };
        assert_eq!(&after(Some(b"ab")), b"ab  |");
        assert_eq!(&after(Some(b"abcdef")), b"abcd|");
        assert_eq!(&after(None), b"xxxx|");
    }
}
