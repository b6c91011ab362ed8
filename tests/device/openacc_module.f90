! Every procedure of gfortran 12's openacc module, and a compute region.
! test-flags: -fopenacc
module cases
  use, intrinsic :: iso_fortran_env, only: int64
  use openacc
  use tap
  implicit none
contains
  subroutine the_device() bind(c)
    character(6) :: roomy
    character(2) :: tight
    call acc_init(acc_device_host)
    call acc_shutdown(acc_device_host)
    call acc_set_device_type(acc_device_host)
    call acc_set_device_num(0, acc_device_host)
    call check_eq(acc_get_device_type(), acc_device_host, 'type')
    call check_eq(acc_get_device_num(acc_device_host), 0, 'number')
    call check_eq(acc_get_num_devices(acc_device_host), 1, 'hosts')
    call check_eq(acc_get_num_devices(acc_device_nvidia), 0, 'GPUs')
    call check(acc_get_property(0, acc_device_host, acc_property_memory) == 0, 'memory')
    call acc_get_property_string(0, acc_device_host, acc_property_name, roomy)
    call acc_get_property_string(0, acc_device_host, acc_property_vendor, tight)
    call check(roomy == 'GOMP' .and. tight == 'GN', 'padded and cut strings')
    call acc_get_property_string(0, acc_device_host, acc_property_memory, roomy)
    call check(roomy == '', 'no string')
  end subroutine

  subroutine where_code_runs() bind(c)
    call check(acc_on_device(acc_device_host), 'on the host')
    call check(.not. acc_on_device(acc_device_not_host), 'nowhere else')
  end subroutine

  subroutine presence() bind(c)
    integer :: scalar, grid(2, 3), empty(2, 0)
    call check(acc_is_present(scalar) .and. acc_is_present(grid), 'any rank')
    call check(.not. acc_is_present(empty), 'an empty array')
    call check(acc_is_present(grid, 4) .and. .not. acc_is_present(grid, 0), '32-bit sizes')
    call check(acc_is_present(grid, 2_int64**32), '64-bit sizes')
  end subroutine

  subroutine data_routines() bind(c)
    integer :: grid(2, 3)
    grid = 7
    call acc_copyin(grid); call acc_copyin(grid, 24); call acc_copyin(grid, 24_int64)
    call acc_present_or_copyin(grid); call acc_present_or_copyin(grid, 24)
    call acc_present_or_copyin(grid, 24_int64)
    call acc_create(grid); call acc_create(grid, 24); call acc_create(grid, 24_int64)
    call acc_present_or_create(grid); call acc_present_or_create(grid, 24)
    call acc_present_or_create(grid, 24_int64)
    call acc_update_device(grid); call acc_update_device(grid, 24); call acc_update_device(grid, 24_int64)
    call acc_update_self(grid); call acc_update_self(grid, 24); call acc_update_self(grid, 24_int64)
    call acc_copyout(grid); call acc_copyout(grid, 24); call acc_copyout(grid, 24_int64)
    call acc_copyout_finalize(grid); call acc_copyout_finalize(grid, 24)
    call acc_copyout_finalize(grid, 24_int64)
    call acc_delete(grid); call acc_delete(grid, 24); call acc_delete(grid, 24_int64)
    call acc_delete_finalize(grid); call acc_delete_finalize(grid, 24)
    call acc_delete_finalize(grid, 24_int64)
    call check(acc_is_present(grid) .and. all(grid == 7), 'the data stays')
  end subroutine

  subroutine queues() bind(c)
    integer :: grid(2, 3), i
    !$acc parallel loop async(1) copyout(grid)
    do i = 1, 3
      grid(:, i) = i
    end do
    call acc_copyin_async(grid, 1); call acc_copyin_async(grid, 24, 1)
    call acc_copyin_async(grid, 24_int64, 1)
    call acc_create_async(grid, 1); call acc_create_async(grid, 24, 1)
    call acc_create_async(grid, 24_int64, 1)
    call acc_update_device_async(grid, 1); call acc_update_device_async(grid, 24, 1)
    call acc_update_device_async(grid, 24_int64, 1)
    call acc_update_self_async(grid, 1); call acc_update_self_async(grid, 24, 1)
    call acc_update_self_async(grid, 24_int64, 1)
    call acc_copyout_async(grid, 1); call acc_copyout_async(grid, 24, 1)
    call acc_copyout_async(grid, 24_int64, 1)
    call acc_delete_async(grid, 1); call acc_delete_async(grid, 24, 1)
    call acc_delete_async(grid, 24_int64, 1)
    call acc_wait_async(1, 2)
    call acc_wait_all_async(2)
    call acc_wait(2)
    call acc_wait_all()
    call check(acc_async_test(1), 'the queue is empty')
    call check(acc_async_test_all(), 'all queues are empty')
    call check_eq(sum(grid), 12, 'the result')
  end subroutine
end module

program openacc_module
  use cases
  call test('the device', the_device)
  call test('where code runs', where_code_runs)
  call test('presence', presence)
  call test('data routines', data_routines)
  call test('queues', queues)
end program
