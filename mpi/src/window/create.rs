//! The four calls that make a window.

use std::sync::atomic::AtomicI64;

use rankwire_engine::{self as engine, Call, WindowMemory, WindowOptions};

use super::{Flavor, Window, checked_size, exposed, hints};
use crate::abi::abi;
use crate::args::VoidPtr;
use crate::attribute::Labels;
use crate::comm::{self, Communicator};
use crate::errhandler::HandlerSetting;
use crate::error::{Result, ensure};
use crate::info::Info;
use crate::object::{Handle, HandlePtr};
use crate::op::update;

impl Flavor {
    fn number(self) -> i32 {
        match self {
            Self::Created => abi().win_flavor_create,
            Self::Allocated => abi().win_flavor_allocate,
            Self::Shared => abi().win_flavor_shared,
            Self::Dynamic => abi().win_flavor_dynamic,
        }
    }
}

fn new(
    call: Call,
    flavor: Flavor,
    memory: WindowMemory,
    unit: i64,
    info: Handle<Info>,
    comm: Handle<Communicator>,
) -> Result<Window> {
    let (comm, is_shared) = (comm.get()?, flavor == Flavor::Shared);
    let (comm, hints) = (comm.intra()?, hints::initial(info, is_shared)?);
    ensure!(unit > 0, Disp, "the displacement unit {unit} is not positive");
    ensure!(
        !(is_shared && comm::spans_nodes(comm)),
        RmaShared,
        "the ranks are on several nodes: split the communicator with MPI_COMM_TYPE_SHARED"
    );
    let options = WindowOptions {
        memory,
        displacement_unit: unit as usize,
        has_epochs: true,
        resolver: update::resolve,
    };
    let raw = engine::Window::create(comm, options, call)?;
    let own = raw.part(comm.rank())?;
    let numbers = [own.bytes as i64, unit, flavor.number().into(), abi().win_unified.into()];
    Ok(Window {
        raw,
        flavor,
        base: VoidPtr::new(own.base),
        numbers: numbers.map(AtomicI64::new),
        hints,
        labels: Labels::default(),
        errhandler: HandlerSetting::default(),
    })
}

pub fn over(
    call: Call,
    base: VoidPtr,
    size: i64,
    unit: i64,
    info: Handle<Info>,
    comm: Handle<Communicator>,
    handle: HandlePtr<Window>,
) -> Result {
    handle.clear()?;
    let memory = WindowMemory::Existing(exposed(base, size)?);
    handle.create(Window { base, ..new(call, Flavor::Created, memory, unit, info, comm)? })
}

pub fn allocated(
    call: Call,
    flavor: Flavor,
    size: i64,
    unit: i64,
    info: Handle<Info>,
    comm: Handle<Communicator>,
    base: VoidPtr,
    handle: HandlePtr<Window>,
) -> Result {
    handle.clear()?;
    base.pointee().require()?;
    let is_contiguous = flavor == Flavor::Shared && !hints::allows_gaps(info)?;
    let memory = WindowMemory::Allocated { bytes: checked_size(size)?, is_contiguous };
    let window = new(call, flavor, memory, unit, info, comm)?;
    base.pointee().set(window.base)?;
    handle.create(window)
}

pub fn dynamic(
    call: Call,
    info: Handle<Info>,
    comm: Handle<Communicator>,
    handle: HandlePtr<Window>,
) -> Result {
    handle.clear()?;
    handle.create(new(call, Flavor::Dynamic, WindowMemory::Dynamic, 1, info, comm)?)
}
