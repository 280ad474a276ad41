//! Making a window: the ranks learn each other's parts, and those of one node map their common memory.
//!
//! ```text
//! | header | a part | its lock | the next rank's part | ...      if the library allocates the parts apart
//! | header | a lock for each rank | any parts, end to end |      otherwise
//! ```

use std::ptr::null_mut;
use std::sync::Arc;

use rankwire_sys::memory::page_size;

use super::{Epochs, Part, Window};
use crate::access::{Exposed, LockWords, NodeMemory, Registration, Resolver};
use crate::buffer::{Element, RecvBuf, Region};
use crate::call::Call;
use crate::collective::Agreement;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, Error, ErrorKind, Result};

/// Where a rank's part of a window lies. All ranks must choose the same variant.
pub enum WindowMemory {
    /// Zeros that the node's ranks share. Each part begins on a page, unless some rank asks for each to follow the last.
    Allocated { bytes: usize, is_contiguous: bool },
    /// The application's own, which it lends until the window is freed.
    Existing(RecvBuf<'static>),
    /// Whatever is attached later. Displacements are addresses.
    Dynamic,
}

pub struct WindowOptions {
    pub memory: WindowMemory,
    /// The bytes that one step of a displacement into this rank's part stands for.
    pub displacement_unit: usize,
    /// Whether an access is allowed only in one of MPI's epochs.
    pub has_epochs: bool,
    pub resolver: Resolver,
}

pub(super) fn contiguous_base(memory: &Region) -> Result<*mut u8> {
    let scattered =
        || Error::new(ErrorKind::InvalidArgument, "a window's memory must be contiguous");
    memory.as_contiguous().ok_or_else(scattered)
}

/// The ranks of `comm` on this rank's node.
pub(super) fn neighbours(comm: &Comm) -> &[usize] {
    let locality = &comm.collectives().locality;
    &locality.nodes[locality.my_node()]
}

/// Has each node's first rank reserve `bytes`, and maps them. The outer error is known to all ranks, and the inner only
/// to this one, which must pass it to the next exchange.
pub(super) fn map_on_node(
    ranks: &Agreement,
    bytes: usize,
    step: Fingerprint,
    call: Call,
) -> Result<Result<NodeMemory>> {
    let (segment, first) = (&ranks.comm.engine().segment, neighbours(&ranks.comm)[0]);
    let reserved =
        if ranks.comm.rank() == first { NodeMemory::reserve(segment, bytes) } else { Ok(0) };
    Ok(NodeMemory::map(segment, ranks.exchange(step, reserved, call)?[first], bytes))
}

/// Checks that the items of all parts, which come in rank order, have one primitive type at most.
fn check_types(comm: &Comm, items: impl Iterator<Item = Element>, call: Call) -> Result<()> {
    let mut primitives = comm.group().world_ranks().zip(items).filter(|(_, item)| item.code() != 0);
    let Some((first, item)) = primitives.next() else { return Ok(()) };
    primitives.find(|(_, other)| other.conflicts_with(item)).map_or(Ok(()), |(rank, other)| {
        let (item, other) = (item.name(), other.name());
        let problem =
            format_args!("rank {first} asks for items of {item}, but rank {rank} of {other}");
        Err(call.error(ErrorKind::TypeMismatch, problem).blaming(rank))
    })
}

impl Window {
    pub fn create(comm: &Comm, options: WindowOptions, call: Call) -> Result<Self> {
        Self::create_for(Element::BYTES, comm, options, call)
    }

    /// As [`create`](Self::create), and fails on all ranks if two name different primitive types.
    pub fn create_of<T: 'static>(comm: &Comm, options: WindowOptions, call: Call) -> Result<Self> {
        Self::create_for(Element::of::<T>(), comm, options, call)
    }

    fn create_for(
        element: Element,
        comm: &Comm,
        options: WindowOptions,
        call: Call,
    ) -> Result<Self> {
        let _slice = comm.trace(call);
        let WindowOptions { memory, displacement_unit, has_epochs, .. } = &options;
        let (variant, bytes, is_contiguous) = match memory {
            &WindowMemory::Allocated { bytes, is_contiguous } => (0, Ok(bytes), is_contiguous),
            WindowMemory::Existing(memory) => {
                (1, contiguous_base(memory).map(|_| memory.len()), false)
            }
            WindowMemory::Dynamic => (2, Ok(0), false),
        };
        let ranks = Agreement::new(comm.dup_for_library(call)?, &[]);
        let step = Fingerprint::of(CallKind::CreateWindow).list([variant, (*has_epochs).into()]);
        let mine = bytes.map(|bytes| (element.code(), bytes, *displacement_unit, is_contiguous));
        let all = ranks.exchange(step, mine, call)?;
        check_types(comm, all.iter().map(|&(code, ..)| Element::from_code(code)), call)?;
        let is_contiguous = all.iter().any(|&(.., is_contiguous)| is_contiguous);
        let part =
            |&(_, bytes, displacement_unit, _)| Part { base: null_mut(), bytes, displacement_unit };
        let parts = Box::from_iter(all.iter().map(part));

        let allocated = neighbours(&ranks.comm).iter().filter(|_| variant == 0);
        let sizes = Vec::from_iter(allocated.map(|&rank| parts[rank].bytes));
        let layout = NodeLayout::new(&ranks.comm, &sizes, is_contiguous);
        let mapped = map_on_node(&ranks, layout.bytes, step, call)?;
        // Accesses may come as soon as any rank has left the last exchange, so the window is registered before that.
        let window =
            mapped.and_then(|memory| Self::register(&ranks.comm, options, parts, memory, &layout));
        let confirmed = ranks.confirm(step, window.as_ref().map(drop).map_err(Error::clone), call);
        if let (Err(_), Ok(window)) = (&confirmed, &window) {
            window.retire();
        }
        confirmed.and(window)
    }

    fn register(
        comm: &Comm,
        WindowOptions { memory, has_epochs, resolver, .. }: WindowOptions,
        mut parts: Box<[Part]>,
        node_memory: NodeMemory,
        layout: &NodeLayout,
    ) -> Result<Self> {
        let (neighbours, mapping, size) = (neighbours(comm), &node_memory.mapping, comm.size());
        for (&rank, &offset) in neighbours.iter().zip(&layout.parts) {
            parts[rank].base = mapping.span(offset, parts[rank].bytes).as_ptr();
        }
        let own = &mut parts[comm.rank()];
        if let WindowMemory::Existing(memory) = &memory {
            own.base = contiguous_base(memory)?;
        }
        let is_dynamic = matches!(memory, WindowMemory::Dynamic);
        let exposed = match is_dynamic {
            true => Exposed::Dynamic(Default::default()),
            false => Exposed::Fixed(Region::contiguous(own.base, own.bytes)),
        };
        let lock_words = neighbours.iter().zip(&layout.locks).map(|(&rank, &offset)| {
            (comm.group().world_rank(rank) as u32, LockWords::at(mapping, offset, size))
        });
        let (lock_words, node_memory) = (lock_words.collect(), Arc::new(node_memory));
        let is_served = size > 1 && layout.parts.len() < size;
        let (group, _memory) = (comm.group().clone(), node_memory.clone());
        let registration =
            Registration { group, exposed, resolver, lock_words, is_served, has_epochs, _memory };

        let mut guard = comm.engine().enter()?;
        let (windows, endpoint) = guard.windows();
        windows.register(endpoint, comm.context(), registration);
        if is_served {
            comm.engine().wake_helper();
        }
        Ok(Self {
            comm: comm.clone(),
            engine: comm.engine().clone(),
            is_all_mapped: parts.iter().all(|part| !part.base.is_null()),
            has_short_cuts: endpoint.may_cut_short(),
            parts,
            is_dynamic,
            resolver,
            epochs: Epochs::new(size, has_epochs),
            _memory: node_memory,
        })
    }
}

/// The offsets of the locks and the parts in a node's memory, in the order of its ranks.
struct NodeLayout {
    locks: Vec<usize>,
    /// Empty unless the library allocates the parts.
    parts: Vec<usize>,
    /// The size of it all, which saturates.
    bytes: usize,
}

impl NodeLayout {
    fn new(comm: &Comm, part_sizes: &[usize], is_contiguous: bool) -> Self {
        let (lock_bytes, mut end) = (LockWords::bytes(comm.size()), NodeMemory::HEADER_BYTES);
        let to_page =
            |offset: usize| offset.checked_next_multiple_of(page_size()).unwrap_or(usize::MAX);
        let (mut locks, mut parts) = (Vec::new(), Vec::new());
        if is_contiguous || part_sizes.is_empty() {
            locks.extend((0..neighbours(comm).len()).map(|index| end + index * lock_bytes));
            end += locks.len() * lock_bytes;
        }
        end = to_page(end);
        for &bytes in part_sizes {
            parts.push(end);
            end = end.saturating_add(bytes);
            // A lock ends its part's last page, so that to lock and access a small part takes one entry of the TLB.
            if !is_contiguous {
                end = to_page(end.saturating_add(lock_bytes));
                locks.push(end - lock_bytes);
            }
        }
        Self { locks, parts, bytes: end }
    }
}
