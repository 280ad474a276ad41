#include "style.h"
! One-sided communication.
module window_procedures
  use common
  implicit none
  integer :: handled_code = MPI_SUCCESS
  integer(aint) :: deleted_value = 0
  WIN_T :: handled_window
contains
  subroutine note_window_error(win, code)
    WIN_T :: win
    integer :: code
    handled_window = win
    handled_code = code
  end subroutine

  subroutine note_window_deletion(win, key, value, state, ierror)
    WIN_T :: win
    integer :: key, ierror
    integer(aint) :: value, state
    if (win /= MPI_WIN_NULL .and. key /= MPI_KEYVAL_INVALID) deleted_value = value + state
    ierror = MPI_SUCCESS
  end subroutine
end module

subroutine windows
  use, intrinsic :: iso_c_binding
  use window_procedures
  implicit none

  call fences_and_attributes
  call allocated_counter
  call shared_parts
  call dynamic_with_handler
#if defined(STYLE_F08) && defined(OWN_BINDINGS)
  call sections
#endif
contains
  integer(aint) function attribute(win, key)
    WIN_T :: win
    integer :: key
    logical :: flag
    call MPI_Win_get_attr(win, key, attribute, flag, ierr)
    CHECK(flag)
  end function

  subroutine fences_and_attributes
    integer, IN_FLIGHT :: cells(4), sent(2), fetched(2)
    integer :: key, length
    integer(aint) :: address, values(5)
    character(MPI_MAX_OBJECT_NAME) :: name
    WIN_T :: win

    cells = 0
    sent = [rank + 1, 7]
    call MPI_Win_create(cells, 16_aint, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win, ierr)
    call MPI_Win_fence(MPI_MODE_NOPRECEDE, win, ierr)
    call MPI_Put(sent, 2, MPI_INTEGER, next, 1_aint, 2, MPI_INTEGER, win, ierr)
    call MPI_Accumulate(sent, 1, MPI_INTEGER, 0, 3_aint, 1, MPI_INTEGER, MPI_MAX, win, ierr)
    call MPI_Win_fence(0, win, ierr)
    call MPI_Get(fetched, 2, MPI_INTEGER, 0, 2_aint, 2, MPI_INTEGER, win, ierr)
    call MPI_Win_fence(MPI_MODE_NOSUCCEED, win, ierr)
    CHECK(all(cells(:3) == [0, previous + 1, 7]) .and. all(fetched == [7, ranks]))

    call MPI_Get_address(cells, address, ierr)
    values(1) = attribute(win, MPI_WIN_BASE)
    values(2) = attribute(win, MPI_WIN_SIZE)
    values(3) = attribute(win, MPI_WIN_DISP_UNIT)
    values(4) = attribute(win, MPI_WIN_CREATE_FLAVOR)
    values(5) = attribute(win, MPI_WIN_MODEL)
    CHECK(values(1) == address .and. all(values(2:) == [16, 4, MPI_WIN_FLAVOR_CREATE, MPI_WIN_UNIFIED]))

    call MPI_Win_set_name(win, 'halo  ', ierr)
    call MPI_Win_get_name(win, name, length, ierr)
    CHECK(name == 'halo' .and. length == 4)
    call MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, note_window_deletion, key, 5_aint, ierr)
    call MPI_Win_set_attr(win, key, 2_aint**40, ierr)
    values(1) = attribute(win, key)
    call MPI_Win_free(win, ierr)
    CHECK(values(1) == 2_aint**40 .and. deleted_value == 2_aint**40 + 5 .and. win == MPI_WIN_NULL)
    call MPI_Win_free_keyval(key, ierr)
  end subroutine

  subroutine allocated_counter
    integer, pointer :: counter
    integer, IN_FLIGHT :: one, ticket, expected, seen
    integer :: tickets
    type(c_ptr) :: memory
    REQUEST_T :: request
    WIN_T :: win

    call MPI_Win_allocate(4_aint, 4, MPI_INFO_NULL, MPI_COMM_WORLD, memory, win, ierr)
    call c_f_pointer(memory, counter)
    counter = 0
    one = 1
    call MPI_Barrier(MPI_COMM_WORLD, ierr)
    call MPI_Win_lock_all(0, win, ierr)
    call MPI_Fetch_and_op(one, ticket, MPI_INTEGER, 0, 0_aint, MPI_SUM, win, ierr)
    call MPI_Win_flush(0, win, ierr)
    call MPI_Allreduce(ticket, tickets, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr)
    CHECK(tickets == ranks * (ranks - 1) / 2)

    expected = merge(ranks, 0, next == 0)
    call MPI_Compare_and_swap(one, expected, seen, MPI_INTEGER, next, 0_aint, win, ierr)
    call MPI_Win_flush_all(win, ierr)
    call MPI_Rget(ticket, 1, MPI_INTEGER, next, 0_aint, 1, MPI_INTEGER, win, request, ierr)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
    CHECK(seen == expected .and. ticket == 1)
    call MPI_Win_unlock_all(win, ierr)
    call MPI_Win_free(win, ierr)
  end subroutine

  subroutine shared_parts
    real(8), pointer :: whole(:)
    integer :: me, neighbours, unit, i
    integer(aint) :: bytes
    type(c_ptr) :: own, first
    COMM_T :: node
    WIN_T :: win

    call MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, node, ierr)
    call MPI_Comm_rank(node, me, ierr)
    call MPI_Comm_size(node, neighbours, ierr)
    call MPI_Win_allocate_shared(8_aint, 8, MPI_INFO_NULL, node, own, win, ierr)
    call MPI_Win_shared_query(win, MPI_PROC_NULL, bytes, unit, first, ierr)
    call c_f_pointer(first, whole, [neighbours])
    CHECK(bytes == 8 .and. unit == 8 .and. c_associated(own, c_loc(whole(me + 1))))
    whole(me + 1) = me + 1
    call MPI_Win_fence(0, win, ierr)
    CHECK(all(whole == [(i, i = 1, neighbours)]))
    call MPI_Win_free(win, ierr)
    call MPI_Comm_free(node, ierr)
  end subroutine

  subroutine dynamic_with_handler
    integer, IN_FLIGHT :: cell, sent
    integer(aint) :: addresses(0:ranks - 1), own
    logical :: is_over
    ERRHANDLER_T :: handler
    GROUP_T :: everybody
    WIN_T :: win

    sent = rank + 1
    call MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, win, ierr)
    call MPI_Win_attach(win, cell, 4_aint, ierr)
    call MPI_Get_address(cell, own, ierr)
    call MPI_Allgather(own, 1, MPI_AINT, addresses, 1, MPI_AINT, MPI_COMM_WORLD, ierr)
    call MPI_Win_get_group(win, everybody, ierr)
    call MPI_Win_post(everybody, 0, win, ierr)
    call MPI_Win_start(everybody, 0, win, ierr)
    call MPI_Put(sent, 1, MPI_INTEGER, next, addresses(next), 1, MPI_INTEGER, win, ierr)
    call MPI_Win_complete(win, ierr)
    is_over = .false.
    do while (.not. is_over)
      call MPI_Win_test(win, is_over, ierr)
    end do
    CHECK(cell == previous + 1)
    call MPI_Win_detach(win, cell, ierr)

    call MPI_Win_create_errhandler(note_window_error, handler, ierr)
    call MPI_Win_set_errhandler(win, handler, ierr)
    call MPI_Win_unlock(next, win, ierr)
    handled_code = class_of(handled_code)
    CHECK(handled_window == win .and. handled_code == MPI_ERR_RMA_SYNC)
    call MPI_Errhandler_free(handler, ierr)
    call MPI_Group_free(everybody, ierr)
    call MPI_Win_free(win, ierr)
  end subroutine

#if defined(STYLE_F08) && defined(OWN_BINDINGS)
  ! A copy of a section would be gone before the fence.
  subroutine sections
    integer, asynchronous :: cells(4), table(3, 4)
    type(MPI_Win) :: win

    table = 0
    table(1, :) = rank + [1, 2, 3, 4]
    call MPI_Win_create(cells, 16_aint, 4_aint, MPI_INFO_NULL, MPI_COMM_WORLD, win)
    call MPI_Win_fence(0, win)
    call MPI_Put(table(1, :), 4, MPI_INTEGER, next, 0_aint, 4, MPI_INTEGER, win)
    call MPI_Win_fence(0, win)
    call MPI_Get_accumulate(table(1, :), 4, MPI_INTEGER, table(2, 4:1:-1), 4, MPI_INTEGER, next, 0_aint, 4, &
                            MPI_INTEGER, MPI_SUM, win)
    call MPI_Win_fence(0, win)
    call MPI_Get(table(3, :), 4_MPI_COUNT_KIND, MPI_INTEGER, next, 0_aint, 4_MPI_COUNT_KIND, MPI_INTEGER, win)
    call MPI_Win_fence(0, win)
    CHECK(all(table(2, :) == rank + [4, 3, 2, 1]) .and. all(table(3, :) == 2 * table(1, :)))
    call MPI_Win_free(win)

    call MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN)
    call MPI_Win_create(table(1, :), 16_aint, 4, MPI_INFO_NULL, MPI_COMM_SELF, win, ierr)
    CHECK(ierr == MPI_ERR_BUFFER)
    call MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL)
  end subroutine
#endif
end subroutine
