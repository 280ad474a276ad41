//! What all ranks must agree on about a collective call, in the 64 bits that its messages carry.
//!
//! ```text
//! | kind: 6 | operation: 8 | root: 16 | form of size: 2 | size: 32 |
//! ```

use crate::buffer::Reduction;

/// Each kind has a name, and may have a [`common_argument`](CallKind::common_argument).
macro_rules! kinds {
    ($($kind:ident = $name:literal $(with the same $argument:literal)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum CallKind {
            $($kind,)*
        }

        const KINDS: &[(CallKind, &str, &[&str])] = &[$((CallKind::$kind, $name, &[$($argument)?]),)*];
    };
}

kinds! {
    Barrier = "barrier",
    Bcast = "bcast",
    Gather = "gather",
    Gatherv = "gatherv",
    Scatter = "scatter",
    Scatterv = "scatterv",
    Allgather = "allgather",
    Allgatherv = "allgatherv",
    Alltoall = "alltoall",
    Alltoallv = "alltoallv",
    AlltoallInPlace = "alltoall in place",
    Reduce = "reduce",
    Allreduce = "allreduce",
    ReduceScatter = "reduce_scatter",
    Scan = "scan",
    Exscan = "exscan",
    Neighbors = "a neighbourhood collective",
    BcastObject = "bcast_object",
    GatherObject = "gather_object",
    ScatterObject = "scatter_object",
    AllgatherObject = "allgather_object",
    AlltoallObject = "alltoall_object",
    AllreduceObject = "allreduce_object",
    Farm = "farm",
    AlltoallBytes = "alltoall_bytes",
    AllgatherVec = "allgather_vec",
    AlltoallVec = "alltoall_vec",
    MultiGather = "a multi-gather" with the same "sources",
    Dup = "dup",
    Split = "split",
    Create = "create",
    CreateGroup = "create_group" with the same "members",
    Grid = "grid" with the same "dimensions",
    Subgrid = "subgrid" with the same "dimensions",
    Halo = "the making of a halo",
    IntercommCreate = "intercomm_create",
    IntercommMerge = "intercomm_merge",
    Spawn = "spawn",
    Accept = "accept",
    Connect = "connect",
    CreateWindow = "the making of a window" with the same "kind of window",
    SharedSlice = "shared_slice" with the same "length",
    Fence = "fence",
    FreeWindow = "win_free",
    Partitioned = "a partitioned transfer",
    // The calls on files come last.
    Open = "open" with the same "access mode",
    Close = "close",
    SetSize = "set_size" with the same "size",
    Preallocate = "preallocate" with the same "size",
    Sync = "sync",
    SetHints = "set_hints",
    SetAtomic = "set_atomicity" with the same "flag",
    SetView = "set_view" with the same "size of element",
    SeekShared = "seek_shared" with the same "offset",
    ReadAll = "read_all",
    WriteAll = "write_all",
    ReadOrdered = "read_ordered",
    WriteOrdered = "write_ordered",
}

impl CallKind {
    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub fn is_on_file(self) -> bool {
        self as u8 >= CallKind::Open as u8
    }

    /// The argument that the size field of the call's fingerprint stands for, where that is not the call's data.
    pub fn common_argument(self) -> Option<&'static str> {
        KINDS[self as usize].2.first().copied()
    }
}

const KIND_SHIFT: u32 = 58;
const OPERATION_SHIFT: u32 = 50;
const ROOT_SHIFT: u32 = 34;
const FORM_SHIFT: u32 = 32;

const EXACT_BYTES: u64 = 1;
/// The size field holds the low bits of a size of 4 GiB or more, mixed with the high bits.
const HUGE_BYTES: u64 = 2;
const HASHED_LIST: u64 = 3;

/// Never zero, which marks a message that is not a collective's. The root and the operation are
/// stored plus one, so that zero means none; the highest possible root therefore goes unnamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint(pub u64);

impl Fingerprint {
    #[inline]
    pub fn of(kind: CallKind) -> Self {
        Self((kind as u64 + 1) << KIND_SHIFT)
    }

    #[inline]
    pub fn root(self, root: usize) -> Self {
        Self(self.0 | u64::from((root + 1) as u16) << ROOT_SHIFT)
    }

    #[inline]
    pub fn operation(self, reduction: &Reduction) -> Self {
        Self(self.0 | u64::from(reduction.signature() + 1) << OPERATION_SHIFT)
    }

    #[inline]
    pub fn bytes(self, bytes: usize) -> Self {
        let (high, low) = ((bytes as u64 >> 32) as u32, bytes as u32);
        let form = if high == 0 { EXACT_BYTES } else { HUGE_BYTES };
        Self(self.0 | form << FORM_SHIFT | u64::from(low ^ high.wrapping_mul(0x9E37_79B9)))
    }

    /// A list that every rank passes alike, such as counts.
    pub fn list(self, values: impl IntoIterator<Item = usize>) -> Self {
        let hash = values.into_iter().fold(0u64, |hash, value| {
            let mixed = (hash ^ value as u64).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            mixed ^ mixed >> 29
        });
        Self(self.0 | HASHED_LIST << FORM_SHIFT | hash >> 32)
    }

    pub fn without_size(self) -> Self {
        Self(self.0 >> ROOT_SHIFT << ROOT_SHIFT)
    }

    pub fn has_size(self, bytes: usize) -> bool {
        self == self.without_size().bytes(bytes)
    }

    /// False if it holds no exact size.
    pub fn has_size_below(self, bytes: usize) -> bool {
        self.0 >> FORM_SHIFT & 3 == EXACT_BYTES && (self.0 as u32 as usize) < bytes
    }

    /// Whether ranks may differ in the size that they give this call, where short blocks are allowed.
    pub fn may_differ_in_size(self) -> bool {
        use CallKind::{Allgather, Allgatherv, Alltoall, Gather, Scatter};
        matches!(self.kind(), Some(Gather | Scatter | Allgather | Allgatherv | Alltoall))
    }

    pub fn kind(self) -> Option<CallKind> {
        Some(KINDS.get(((self.0 >> KIND_SHIFT) as usize).checked_sub(1)?)?.0)
    }
}

/// The call that a fingerprint stands for, such as `bcast (root 1, 8 bytes)`.
pub fn describe(fingerprint: u64) -> String {
    let Some(kind) = Fingerprint(fingerprint).kind() else {
        return "an unknown collective".to_owned();
    };
    let mut details = Vec::new();
    if let Some(signature) = ((fingerprint >> OPERATION_SHIFT) as u8).checked_sub(1) {
        details.push(Reduction::describe(signature));
    }
    if let Some(root) = ((fingerprint >> ROOT_SHIFT) as u16).checked_sub(1) {
        details.push(format!("root {root}"));
    }
    let size = fingerprint as u32;
    let (name, listed) = (kind.name(), kind.common_argument().unwrap_or("counts"));
    match fingerprint >> FORM_SHIFT & 3 {
        EXACT_BYTES if size == 1 => details.push("1 byte".to_owned()),
        EXACT_BYTES => details.push(format!("{size} bytes")),
        HUGE_BYTES => details.push(format!("4 GiB or more, with size checksum {size:08x}")),
        HASHED_LIST => details.push(format!("{listed} with checksum {size:08x}")),
        _ => {}
    }
    if details.is_empty() { name.to_owned() } else { format!("{name} ({})", details.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::buffer::{Number, Operator};

    #[test]
    fn a_fingerprint_reads_back_as_its_call() {
        let sum = Reduction::builtin(Operator::Sum, Number::I8).unwrap();
        let reduce = Fingerprint::of(CallKind::Reduce).operation(&sum).root(0).bytes(80);
        assert_eq!(describe(reduce.0), "reduce (Sum of i8, root 0, 80 bytes)");
        assert_eq!(describe(Fingerprint::of(CallKind::Barrier).0), "barrier");
        assert_eq!(describe(0), "an unknown collective");
        assert_eq!(describe(u64::MAX), "an unknown collective");
    }

    #[test]
    fn sizes_and_lists_that_nearly_agree_differ() {
        let bcast = Fingerprint::of(CallKind::Bcast);
        assert_ne!(bcast.bytes(8), bcast.bytes(8 + (1 << 32)));
        assert_ne!(bcast.bytes(1 << 32), bcast.bytes(2 << 32));
        assert_ne!(bcast.list([1, 2]), bcast.list([2, 1]));
        assert_ne!(bcast.list([0]), bcast.list([0, 0]));
    }
}
