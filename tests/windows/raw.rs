//! The engine's windows with epochs, over each kind of memory, as the C interface makes them.

use bytemuck::Pod;
use rankwire::{Comm, Result};
use rankwire_engine::{
    self as engine, Buffer, Call, Layout, Region, Target, WindowMemory, WindowOptions,
};

pub const CALL: Call = Call::named("test");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    Allocated,
    Existing,
    Dynamic,
}

impl Memory {
    pub const ALL: [Memory; 3] = [Memory::Allocated, Memory::Existing, Memory::Dynamic];
}

pub struct RawWindow {
    window: engine::Window,
    pub base: *mut u8,
    bytes: usize,
    /// For each rank, the displacement of its first byte, and its displacement unit.
    origins: Vec<(usize, usize)>,
}

impl RawWindow {
    /// Collective. This rank's part holds `initial`. A dynamic window has no use for `unit`.
    pub fn new(raw: &engine::Comm, kind: Memory, initial: &[u8], unit: usize) -> Result<Self> {
        let bytes = initial.len();
        // It is leaked, since a test that fails leaves the window open.
        let own = vec![0u128; bytes.div_ceil(16)].leak().as_mut_ptr().cast::<u8>();
        // SAFETY: the memory is never freed, and the test touches it only between epochs.
        let lent = || unsafe { Buffer::from_region(Region::contiguous(own, bytes)) };
        let (memory, start, displacement_unit) = match kind {
            Memory::Allocated => (WindowMemory::Allocated { bytes, is_contiguous: true }, 0, unit),
            Memory::Existing => (WindowMemory::Existing(lent()), 0, unit),
            Memory::Dynamic => (WindowMemory::Dynamic, own.addr(), 1),
        };
        let resolver = engine::resolve_number;
        let options = WindowOptions { memory, displacement_unit, has_epochs: true, resolver };
        let window = engine::Window::create(raw, options, CALL)?;
        if kind == Memory::Dynamic {
            window.attach(lent())?;
        }
        let base = if kind == Memory::Allocated { window.part(raw.rank())?.base } else { own };
        // SAFETY: the part has this many bytes, and nobody accesses it before the exchange below.
        unsafe { base.copy_from(initial.as_ptr(), bytes) };
        let origins = Comm::from(raw.clone()).allgather_object(&(start, displacement_unit))?;
        Ok(Self { window, base, bytes, origins })
    }

    /// `bytes` in one block, from a byte of a rank's part that is a multiple of its unit.
    pub fn at(&self, rank: usize, byte: usize, bytes: usize) -> Target<'static> {
        let (start, unit) = self.origins[rank];
        Target { rank, displacement: ((start + byte) / unit) as i64, bytes, layout: None }
    }

    /// A copy of this rank's part, for when no access to it is in progress.
    pub fn own_part(&self) -> Vec<u8> {
        // SAFETY: the part is valid for as long as the window.
        unsafe { std::slice::from_raw_parts(self.base, self.bytes) }.to_vec()
    }
}

impl std::ops::Deref for RawWindow {
    type Target = engine::Window;

    fn deref(&self) -> &engine::Window {
        &self.window
    }
}

/// Lends `items` with no end, as a C program does: all of them, or some instances of a layout.
///
/// # Safety
/// The caller must leave the items alone, and keep them, until the access is complete.
pub unsafe fn lend<T: Pod, const RECEIVES: bool>(
    items: &mut [T],
    instances: Option<(&Layout, usize)>,
) -> Buffer<'static, RECEIVES> {
    let region = match instances {
        Some((layout, count)) => Region::with_layout(items.as_mut_ptr().cast(), layout, count),
        None => Region::of_mut(items),
    };
    // SAFETY: the caller vouches for it.
    unsafe { Buffer::from_region(region) }
}
