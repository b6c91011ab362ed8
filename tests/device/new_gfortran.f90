! The device constructs and Fortran procedures of GCC 13 to 16.
! test-needs: new-gcc
module cases
  use, intrinsic :: iso_fortran_env, only: int64
  use omp_lib
  use openacc
  use tap
  implicit none
contains
  subroutine firstprivate_arrays() bind(c)
    integer, allocatable :: values(:)
    integer :: total
    values = [1, 2, 3]
    total = 0
    !$omp target firstprivate(values) map(tofrom: total)
    values(2) = 20
    total = sum(values)
    !$omp end target
    call check_eq(total, 24, 'the region sees its copy')
    call check_eq(values(2), 2, 'the original')

    !$omp parallel num_threads(1)
    !$omp target firstprivate(values) map(tofrom: total) nowait
    values(2) = 30
    total = sum(values)
    !$omp end target
    values(3) = 300
    !$omp end parallel
    call check_eq(total, 34, 'a deferred region sees its copy')
    call check_eq(values(2), 2, 'the original after a deferred region')
  end subroutine

  subroutine explicit_tasks() bind(c)
    call check(.not. omp_in_explicit_task(), 'outside a task')
    !$omp task
    call check(omp_in_explicit_task(), 'inside a task')
    !$omp end task
    !$omp taskwait
  end subroutine

  subroutine device_uids() bind(c)
    character(:), pointer :: uid
    uid => omp_get_uid_from_device(omp_initial_device)
    call check(uid == 'OMP_INITIAL_DEVICE' .and. len(uid) == 18, 'the host''s uid')
    call check_eq(omp_get_device_from_uid(uid), omp_initial_device, 'its number')
    call check_eq(omp_get_device_from_uid(uid(:3)), omp_invalid_device, 'a part of it')
    call check(associated(omp_get_uid_from_device(0_int64)), 'a 64-bit number')
    call check(.not. associated(omp_get_uid_from_device(2_int64**32)), 'a huge number')
  end subroutine

  subroutine interop_strings() bind(c)
    integer(omp_interop_kind), parameter :: none = omp_interop_none
    integer(omp_interop_rc_kind) :: status
    call check(omp_get_interop_name(none, omp_ipr_vendor) == 'vendor', 'a name')
    call check(omp_get_interop_rc_desc(none, omp_irc_success) == 'successful', 'a status')
    call check(.not. associated(omp_get_interop_type_desc(none, omp_ipr_vendor)), 'no type')
    call check(.not. associated(omp_get_interop_str(none, omp_ipr_fr_name, status)), 'no value')
    call check_eq(status, omp_irc_empty, 'the reason')
  end subroutine

  subroutine finalize_on_a_queue() bind(c)
    integer :: values(3)
    values = 7
    call acc_copyin(values)
    call acc_copyout_finalize_async(values, 1)
    call acc_copyout_finalize_async(values, 12, 1)
    call acc_copyout_finalize_async(values, 12_int64, 1)
    call acc_delete_finalize_async(values, 1)
    call acc_delete_finalize_async(values, 12, 1)
    call acc_delete_finalize_async(values, 12_int64, 1)
    call check(acc_is_present(values) .and. all(values == 7), 'the data stays')
  end subroutine
end module

program new_gfortran
  use cases
  call test('firstprivate arrays', firstprivate_arrays)
  call test('explicit tasks', explicit_tasks)
  call test('device uids', device_uids)
  call test('interop strings', interop_strings)
  call test('finalize on a queue', finalize_on_a_queue)
end program
