//! Hands half of the job each to real HDF5, FFTW and PETSc, built for MPICH, and takes a communicator back.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::ptr::{null, null_mut};

use rankwire::{ANY_SOURCE, ANY_TAG, Comm, Result, op};
use rankwire_mpi::MpiComm;

const MPI_INFO_NULL: c_int = 0x1c00_0000;

fn main() -> Result<()> {
    let world = rankwire::init()?;
    let color = world.rank() % 2;
    let half = world.split(Some(color), 0)?.unwrap();
    // This would take a library's message if it shared the communicator.
    let wildcard = half.irecv(vec![0], ANY_SOURCE, ANY_TAG)?;
    let handed = MpiComm::new(&half)?;
    hdf5::write(&format!("half{color}.h5"), &half, handed.as_raw(), world.rank() as c_int);
    fftw::transform_ones(handed.as_raw());
    petsc::sum_halves(&half, handed.as_raw())?;
    half.send(&[7], half.rank(), 0)?;
    assert_eq!(wildcard.wait()?.0, [7]);
    world.finalize()
}

mod hdf5 {
    use super::*;

    type Id = i64;
    const DEFAULT: Id = 0;
    const TRUNCATE: c_uint = 2;
    const COLLECTIVE: c_int = 1;

    #[link(name = "hdf5")]
    unsafe extern "C" {
        static H5P_CLS_FILE_ACCESS_ID_g: Id;
        static H5P_CLS_DATASET_XFER_ID_g: Id;
        static H5T_NATIVE_INT_g: Id;
        fn H5open() -> c_int;
        fn H5Pcreate(class: Id) -> Id;
        fn H5Pset_fapl_mpio(list: Id, comm: c_int, info: c_int) -> c_int;
        fn H5Pset_dxpl_mpio(list: Id, mode: c_int) -> c_int;
        fn H5Fcreate(name: *const c_char, flags: c_uint, creation: Id, access: Id) -> Id;
        fn H5Screate_simple(axes: c_int, shape: &u64, most: *const u64) -> Id;
        fn H5Sselect_elements(space: Id, how: c_int, count: usize, places: &u64) -> c_int;
        fn H5Dcreate2(
            file: Id,
            name: *const c_char,
            item: Id,
            space: Id,
            _: Id,
            _: Id,
            _: Id,
        ) -> Id;
        fn H5Dwrite(set: Id, item: Id, memory: Id, file: Id, transfer: Id, data: &c_int) -> c_int;
        fn H5Dclose(set: Id) -> c_int;
        fn H5Fclose(file: Id) -> c_int;
    }

    /// The property lists stay open, with a communicator in one: HDF5 closes them when MPI is finalized.
    pub fn write(path: &str, comm: &Comm, handle: c_int, value: c_int) {
        let path = CString::new(path).unwrap();
        // SAFETY: the declarations are those of `hdf5.h`, and each space has one axis.
        unsafe {
            assert_eq!(H5open(), 0);
            let (access, transfer) =
                (H5Pcreate(H5P_CLS_FILE_ACCESS_ID_g), H5Pcreate(H5P_CLS_DATASET_XFER_ID_g));
            assert_eq!(H5Pset_fapl_mpio(access, handle, MPI_INFO_NULL), 0);
            assert_eq!(H5Pset_dxpl_mpio(transfer, COLLECTIVE), 0);
            let file = H5Fcreate(path.as_ptr(), TRUNCATE, DEFAULT, access);
            let [one, all] = [1, comm.size() as u64].map(|len| H5Screate_simple(1, &len, null()));
            let int = H5T_NATIVE_INT_g;
            let set = H5Dcreate2(file, c"ranks".as_ptr(), int, all, DEFAULT, DEFAULT, DEFAULT);
            assert_eq!(H5Sselect_elements(all, 0, 1, &(comm.rank() as u64)), 0);
            assert_eq!(H5Dwrite(set, int, one, all, transfer, &value), 0);
            assert_eq!([H5Dclose(set), H5Fclose(file)], [0, 0]);
        }
    }
}

mod fftw {
    use super::*;

    type Complex = [f64; 2];
    const FORWARD: c_int = -1;
    const ESTIMATE: c_uint = 1 << 6;

    #[link(name = "fftw3_mpi")]
    #[link(name = "fftw3")]
    unsafe extern "C" {
        fn fftw_mpi_init();
        fn fftw_mpi_local_size_2d(
            _: isize,
            _: isize,
            comm: c_int,
            rows: &mut isize,
            first: &mut isize,
        ) -> isize;
        fn fftw_mpi_plan_dft_2d(
            _: isize,
            _: isize,
            from: *mut Complex,
            to: *mut Complex,
            comm: c_int,
            sign: c_int,
            flags: c_uint,
        ) -> *mut c_void;
        fn fftw_execute(plan: *mut c_void);
        fn fftw_destroy_plan(plan: *mut c_void);
    }

    pub fn transform_ones(handle: c_int) {
        let (mut rows, mut first) = (0, 0);
        // SAFETY: the declarations are those of `fftw3-mpi.h`, and the array has the room that FFTW asks for.
        let cells = unsafe {
            fftw_mpi_init();
            let room = fftw_mpi_local_size_2d(8, 8, handle, &mut rows, &mut first);
            let mut cells = vec![[1.0, 0.0]; room as usize];
            let array = cells.as_mut_ptr();
            let plan = fftw_mpi_plan_dft_2d(8, 8, array, array, handle, FORWARD, ESTIMATE);
            fftw_execute(plan);
            fftw_destroy_plan(plan);
            cells
        };
        assert_eq!((rows, cells[0]), (4, [if first == 0 { 64.0 } else { 0.0 }, 0.0]));
    }
}

mod petsc {
    use super::*;

    const DETERMINE: c_int = -1;

    #[link(name = "petsc")]
    unsafe extern "C" {
        static mut PETSC_COMM_WORLD: c_int;
        fn PetscInitializeNoArguments() -> c_int;
        fn PetscFinalize() -> c_int;
        fn PetscObjectGetComm(object: *mut c_void, comm: &mut c_int) -> c_int;
        fn VecCreateMPI(comm: c_int, mine: c_int, all: c_int, vector: &mut *mut c_void) -> c_int;
        fn VecSet(vector: *mut c_void, value: f64) -> c_int;
        fn VecSum(vector: *mut c_void, sum: &mut f64) -> c_int;
        fn VecDestroy(vector: &mut *mut c_void) -> c_int;
    }

    pub fn sum_halves(comm: &Comm, handle: c_int) -> Result<()> {
        let (mut vector, mut sum, mut inner) = (null_mut(), 0.0, 0);
        // SAFETY: the declarations are those of `petscvec.h` with its default types, and there is no other thread.
        let taken = unsafe {
            PETSC_COMM_WORLD = handle;
            assert_eq!(PetscInitializeNoArguments(), 0);
            assert_eq!(VecCreateMPI(handle, 3, DETERMINE, &mut vector), 0);
            assert_eq!([VecSet(vector, 0.5), VecSum(vector, &mut sum)], [0, 0]);
            assert_eq!(PetscObjectGetComm(vector, &mut inner), 0);
            let taken = rankwire_mpi::comm_from_raw(inner)?;
            assert_eq!([VecDestroy(&mut vector), PetscFinalize()], [0, 0]);
            taken
        };
        // It outlives the communicator that it came from.
        let mut expected = [1.5];
        taken.allreduce(&mut expected, op::Sum)?;
        assert_eq!(([sum], taken.compare(comm)), (expected, rankwire::Comparison::Congruent));
        Ok(())
    }
}
