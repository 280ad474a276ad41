//! Which of MPI's epochs a rank has open on a window, and which calls they allow.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::{Mutex, MutexGuard};

use crate::{Error, ErrorKind, Result};

/// The bits that say what may be done to a target.
const ACCESS: u8 = 1;
const FLUSH: u8 = 2;

/// The access epoch. A fence's is open only until another kind begins.
#[derive(Default)]
pub(super) enum AccessEpoch {
    #[default]
    None,
    Fence,
    /// With its targets.
    Start(Vec<usize>),
    /// With the number of ranks that are locked.
    Locks(usize),
    LockAll {
        holds_locks: bool,
    },
}

#[derive(Default)]
pub(super) struct OpenEpochs {
    pub access: AccessEpoch,
    /// The origins of the epoch that `post` opened.
    pub exposure: Option<Vec<usize>>,
    /// By rank, while it is locked singly: whether the lock is really held, which `MPI_MODE_NOCHECK` spares.
    pub locked: Vec<Option<bool>>,
}

pub(super) struct Epochs {
    open: Mutex<OpenEpochs>,
    /// What `open` allows, for accesses to read without its lock: for all targets, and for each.
    allowed_to_all: AtomicU8,
    allowed_to: Box<[AtomicU8]>,
    is_checked: bool,
}

impl Epochs {
    pub fn new(ranks: usize, is_checked: bool) -> Self {
        Self {
            open: Mutex::new(OpenEpochs { locked: vec![None; ranks], ..OpenEpochs::default() }),
            allowed_to_all: AtomicU8::new(if is_checked { 0 } else { ACCESS | FLUSH }),
            allowed_to: (0..ranks).map(|_| AtomicU8::new(0)).collect(),
            is_checked,
        }
    }

    pub fn open(&self) -> MutexGuard<'_, OpenEpochs> {
        self.open.lock()
    }

    #[inline(always)]
    fn allows(&self, bit: u8, rank: usize) -> bool {
        self.allowed_to_all.load(Relaxed) & bit != 0
            || self.allowed_to.get(rank).is_some_and(|bits| bits.load(Relaxed) & bit != 0)
    }

    #[inline(always)]
    pub fn allows_access(&self, rank: usize) -> bool {
        self.allows(ACCESS, rank)
    }

    #[inline(always)]
    pub fn allows_flush(&self, rank: usize) -> bool {
        self.allows(FLUSH, rank)
    }

    pub fn allows_flush_of_all(&self) -> bool {
        !self.is_checked
            || matches!(self.open().access, AccessEpoch::Locks(_) | AccessEpoch::LockAll { .. })
    }

    /// Replaces the access epoch, and gives the old one.
    pub fn enter(&self, open: &mut OpenEpochs, access: AccessEpoch) -> AccessEpoch {
        let allowed = match access {
            _ if !self.is_checked => ACCESS | FLUSH,
            AccessEpoch::LockAll { .. } => ACCESS | FLUSH,
            AccessEpoch::Fence => ACCESS,
            _ => 0,
        };
        self.allowed_to_all.store(allowed, Relaxed);
        for (epoch, allowed) in [(&open.access, 0), (&access, ACCESS)] {
            if let AccessEpoch::Start(targets) = epoch {
                targets.iter().for_each(|&rank| self.allowed_to[rank].store(allowed, Relaxed));
            }
        }
        std::mem::replace(&mut open.access, access)
    }

    pub fn begin_lock(&self, rank: usize, holds_lock: bool) -> Result<()> {
        let mut open = self.open();
        let others = match open.access {
            AccessEpoch::Locks(_) if open.locked[rank].is_some() => {
                return Err(refusal(format_args!("lock rank {rank}"), "it is locked already"));
            }
            AccessEpoch::Locks(others) => others,
            _ => open.check_no_access(format_args!("lock rank {rank}")).map(|()| 0)?,
        };
        self.enter(&mut open, AccessEpoch::Locks(others + 1));
        open.locked[rank] = Some(holds_lock);
        self.allowed_to[rank].store(ACCESS | FLUSH, Relaxed);
        Ok(())
    }

    /// Says whether the lock is really held.
    pub fn end_lock(&self, rank: usize) -> Result<bool> {
        let mut open = self.open();
        let (Some(holds_lock), &AccessEpoch::Locks(count)) =
            (open.locked[rank].take(), &open.access)
        else {
            return Err(refusal(
                format_args!("unlock rank {rank}"),
                "MPI_Win_lock has not locked it",
            ));
        };
        open.access = if count > 1 { AccessEpoch::Locks(count - 1) } else { AccessEpoch::None };
        self.allowed_to[rank].store(0, Relaxed);
        Ok(holds_lock)
    }

    /// Fails if any epoch but a fence's is open.
    pub fn check_closed(&self, action: &str) -> Result<()> {
        let open = self.open();
        open.check_no_access(action)?;
        open.check_no_exposure(action)
    }

    pub fn close_for_good(&self) {
        self.allowed_to_all.store(0, Relaxed);
    }
}

impl OpenEpochs {
    /// Fails if an access epoch other than a fence's is open.
    pub fn check_no_access(&self, action: impl std::fmt::Display) -> Result<()> {
        let cause = match self.access {
            AccessEpoch::None | AccessEpoch::Fence => return Ok(()),
            AccessEpoch::Start(_) => {
                "MPI_Win_start has opened an epoch; call MPI_Win_complete first"
            }
            AccessEpoch::Locks(_) => "a rank is locked; call MPI_Win_unlock first",
            AccessEpoch::LockAll { .. } => "all ranks are locked; call MPI_Win_unlock_all first",
        };
        Err(refusal(action, cause))
    }

    pub fn check_no_exposure(&self, action: &str) -> Result<()> {
        let cause = "MPI_Win_post has opened an epoch; call MPI_Win_wait first";
        if self.exposure.is_some() { Err(refusal(action, cause)) } else { Ok(()) }
    }
}

#[cold]
pub(super) fn refusal(action: impl std::fmt::Display, cause: &str) -> Error {
    Error::new(ErrorKind::Epoch, format!("cannot {action}: {cause}"))
}
