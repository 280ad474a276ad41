program crash
    implicit none
    integer :: error
    integer, pointer :: nowhere => null()
    call MPI_Init(error)
    nowhere = 1
end program
