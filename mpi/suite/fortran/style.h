! What differs between the three styles. The build defines STYLE_MPIF, STYLE_MPI or STYLE_F08.
! It also defines OWN_BINDINGS for those of Rankwire, and MPICH_4_0 for those of that version.
#ifdef STYLE_F08
#define COMM_T type(MPI_Comm)
#define DATATYPE_T type(MPI_Datatype)
#define ERRHANDLER_T type(MPI_Errhandler)
#define FILE_T type(MPI_File)
#define GROUP_T type(MPI_Group)
#define INFO_T type(MPI_Info)
#define MESSAGE_T type(MPI_Message)
#define OP_T type(MPI_Op)
#define REQUEST_T type(MPI_Request)
#define WIN_T type(MPI_Win)
#define STATUS_T type(MPI_Status)
#define STATUSES_T(n) type(MPI_Status), dimension(n)
#define FIELD(status, field) status%field
#define FIELD_AT(statuses, index, field) statuses(index)%field
#define AS_INTEGER(handle) handle%MPI_VAL
#else
#define COMM_T integer
#define DATATYPE_T integer
#define ERRHANDLER_T integer
#define FILE_T integer
#define GROUP_T integer
#define INFO_T integer
#define MESSAGE_T integer
#define OP_T integer
#define REQUEST_T integer
#define WIN_T integer
#define STATUS_T integer, dimension(MPI_STATUS_SIZE)
#define STATUSES_T(n) integer, dimension(MPI_STATUS_SIZE, n)
#define FIELD(status, field) status(field)
#define FIELD_AT(statuses, index, field) statuses(field, index)
#define AS_INTEGER(handle) handle
#endif

! For a variable that a later call may read or write. Without an interface it cannot be volatile.
#ifdef STYLE_MPIF
#define IN_FLIGHT target
#else
#define IN_FLIGHT volatile
#endif

#define CHECK(condition) call check(condition, __LINE__)
