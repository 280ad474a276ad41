//! Communicates, and has `with_c.c` do so too. The arguments say what happens in which order.

use rankwire::{ANY_SOURCE, ANY_TAG, ErrorKind, op};

#[link(name = "with_c")]
unsafe extern "C" {
    safe fn library_init();
    safe fn library_is_funneled() -> std::ffi::c_int;
    safe fn library_communicate();
    safe fn library_use_session();
    safe fn library_finalize();
    safe fn library_finalize_at_exit();
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    #[cfg(feature = "rankwire-mpi")]
    rankwire_mpi::share_process()?;
    for step in std::env::args().skip(1) {
        match step.as_str() {
            "c-init" => library_init(),
            "c" => library_communicate(),
            "c-session" => communicate(|| library_use_session())?,
            "c-lone-session" => library_use_session(),
            "c-finalize" => library_finalize(),
            "c-at-exit" => library_finalize_at_exit(),
            "init" => drop(rankwire::init()?),
            "funnel" => drop(rankwire::Init::new().funneled(true).join()?),
            "c-is-funneled" => assert_eq!(library_is_funneled(), 1),
            "deadlock-beside-a-thread" => {
                std::thread::spawn(|| {
                    loop {
                        std::thread::park()
                    }
                });
                rankwire::init()?.recv(&mut [0], ANY_SOURCE, 0)?;
            }
            "rust" => communicate(|| ())?,
            "both" => communicate(|| library_communicate())?,
            "finalize" => rankwire::init()?.finalize()?,
            "closed" => assert_eq!(rankwire::init().unwrap_err().kind(), ErrorKind::Closed),
            #[cfg(feature = "rankwire-mpi")]
            "hand-pointer" => handing::there_and_back::<*mut std::ffi::c_void>()?,
            #[cfg(feature = "rankwire-mpi")]
            "hand-int" => handing::there_and_back::<std::ffi::c_int>()?,
            _ => panic!("{step} is no step"),
        }
    }
    Ok(())
}

#[cfg(feature = "rankwire-mpi")]
mod handing {
    use std::mem::transmute;

    use rankwire::ErrorKind::InvalidArgument;
    use rankwire_mpi::{MpiComm, RawComm, comm_from_raw};

    // The type of their `MPI_Comm` depends on how the library was built.
    unsafe extern "C" {
        fn library_reverse();
        fn library_watch();
        fn library_free();
    }

    pub fn there_and_back<H: RawComm>() -> rankwire::Result<()> {
        let world = rankwire::init()?;
        let handed = MpiComm::<H>::new(&world)?;
        // SAFETY: `new` has checked that `H` is the library's `MPI_Comm`.
        let (reverse, watch, free) = unsafe {
            (
                transmute::<*const (), extern "C" fn(H) -> H>(library_reverse as _),
                transmute::<*const (), extern "C" fn(H)>(library_watch as _),
                transmute::<*const (), extern "C" fn(H)>(library_free as _),
            )
        };
        // SAFETY: there is no other thread.
        let take = |handle| unsafe { comm_from_raw(handle) };
        let mut reversed = handed.as_raw();
        super::communicate(|| reversed = reverse(handed.as_raw()))?;
        let taken = take(reversed)?;
        free(reversed);
        assert_eq!(take(reversed).unwrap_err().kind(), InvalidArgument);
        let mut ranks = vec![0; world.size()];
        taken.allgather(&[world.rank()], &mut ranks)?;
        assert!(ranks.into_iter().eq((0..world.size()).rev()));

        // The drop of one that the library has freed must spare the communicator that is made next.
        free(handed.as_raw());
        let next = MpiComm::<H>::new(&taken)?;
        drop(handed);
        watch(next.as_raw());

        let of_threads = rankwire::local(1, |world| MpiComm::<H>::new(&world).map(drop));
        assert_eq!(of_threads.unwrap_err().kind(), InvalidArgument);
        Ok(())
    }
}

/// Wildcard receives are open during `meanwhile`, and would take its messages if the contexts were the same.
fn communicate(meanwhile: impl FnOnce()) -> rankwire::Result<()> {
    let world = rankwire::init()?;
    let (rank, size, copy) = (world.rank(), world.size(), world.dup()?);
    let receives = [&world, &copy].map(|comm| comm.irecv(vec![0], ANY_SOURCE, ANY_TAG));
    meanwhile();
    for (comm, receive) in [&world, &copy].into_iter().zip(receives) {
        comm.send(&[rank], (rank + 1) % size, 7)?;
        assert_eq!(receive?.wait()?.0, [(rank + size - 1) % size]);
    }
    let mut ranks = [1];
    world.allreduce(&mut ranks, op::Sum)?;
    assert_eq!(ranks, [size]);
    Ok(())
}
