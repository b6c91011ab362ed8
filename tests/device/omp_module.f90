! Every procedure of gfortran 12's omp_lib but the locks, and target and teams from Fortran.
! test-env: OMP_PLACES=threads;OMP_PROC_BIND=close;OMP_MAX_TASK_PRIORITY=9;OMP_CANCELLATION=true
module cases
  use, intrinsic :: iso_fortran_env, only: int64
  use omp_lib
  use tap
  implicit none
  integer(int64), parameter :: wraps_to_1 = 2_int64**32 + 1
contains
  subroutine settings() bind(c)
    call check(omp_get_cancellation(), 'cancellation')
    call check_eq(omp_get_max_task_priority(), 9, 'priority')
    call check_eq(omp_get_proc_bind(), omp_proc_bind_close, 'binding')
    call check_eq(omp_get_thread_limit(), huge(1), 'thread limit')
    call check(omp_get_num_procs() >= 1, 'processors')
    call check(omp_get_wtime() > 0, 'time')
    call check(omp_get_wtick() > 0 .and. omp_get_wtick() < 1, 'tick')

    call omp_set_dynamic(.true._int64)
    call check(omp_get_dynamic(), 'dynamic, 64 bits')
    call omp_set_dynamic(.false.)
    call check(.not. omp_get_dynamic(), 'dynamic')
    call omp_set_nested(.true._int64)
    call check(omp_get_nested(), 'nested, 64 bits')
    call omp_set_nested(.false.)
    call check(.not. omp_get_nested(), 'nested')
    call omp_set_max_active_levels(wraps_to_1)
    call check_eq(omp_get_max_active_levels(), omp_get_supported_active_levels(), 'levels, 64 bits')
    call omp_set_max_active_levels(2)
    call check_eq(omp_get_max_active_levels(), 2, 'levels')
    call omp_set_num_threads(5_int64)
    call check_eq(omp_get_max_threads(), 5, 'threads, 64 bits')
    call omp_set_num_threads(3)
    call check_eq(omp_get_max_threads(), 3, 'threads')
  end subroutine

  subroutine schedules() bind(c)
    integer(omp_sched_kind) :: kind
    integer :: chunk
    integer(int64) :: wide_chunk
    call omp_set_schedule(ibset(omp_sched_guided, 31), 7)
    wide_chunk = -1
    call omp_get_schedule(kind, wide_chunk)
    call check(kind == omp_sched_guided .and. wide_chunk == 7, 'no monotonic bit')
    call omp_set_schedule(omp_sched_dynamic, wraps_to_1)
    call omp_get_schedule(kind, chunk)
    call check(kind == omp_sched_dynamic .and. chunk == huge(1), 'a huge chunk')
  end subroutine

  subroutine team_queries() bind(c)
    !$omp parallel
    call check_eq(omp_get_num_threads(), tap_threads, 'size')
    call check(omp_in_parallel() .eqv. tap_threads > 1, 'in parallel')
    call check_eq(omp_get_level(), 1, 'level')
    call check_eq(omp_get_active_level(), min(tap_threads - 1, 1), 'active level')
    call check_eq(omp_get_team_size(1), tap_threads, 'team size')
    call check_eq(omp_get_team_size(wraps_to_1), -1, 'team size, 64 bits')
    call check_eq(omp_get_ancestor_thread_num(1), omp_get_thread_num(), 'ancestor')
    call check_eq(omp_get_ancestor_thread_num(1_int64), omp_get_thread_num(), 'ancestor, 64 bits')
    !$omp end parallel
  end subroutine

  subroutine tasks() bind(c)
    integer(omp_event_handle_kind) :: event
    !$omp parallel num_threads(2)
    !$omp single
    !$omp task detach(event)
    call check(.not. omp_in_final(), 'not final')
    !$omp end task
    call omp_fulfill_event(event)
    !$omp task final(.true.)
    call check(omp_in_final(), 'final')
    !$omp end task
    !$omp end single
    !$omp end parallel
    call check_eq(omp_pause_resource(omp_pause_soft, omp_get_initial_device()), 0, 'pause')
    call check_eq(omp_pause_resource(omp_pause_soft, 5), -1, 'pause an absent device')
    call check_eq(omp_pause_resource_all(omp_pause_soft), 0, 'pause all')
  end subroutine

  subroutine places() bind(c)
    integer, allocatable :: numbers(:)
    integer(int64), allocatable :: wide(:)
    integer :: count, i
    count = omp_get_num_places()
    allocate (numbers(count + 1), source=-7)
    allocate (wide(count + 1), source=-7_int64)
    call check_eq(omp_get_place_num(), 0, 'first place')
    call check_eq(omp_get_partition_num_places(), count, 'partition')
    call omp_get_partition_place_nums(numbers)
    call omp_get_partition_place_nums(wide)
    call check(all(numbers == [(i, i = 0, count - 1), -7]) .and. all(wide == numbers), 'its places')
    call check_eq(omp_get_place_num_procs(0), 1, 'processors')
    call check_eq(omp_get_place_num_procs(wraps_to_1), 0, 'processors of no place')
    call omp_get_place_proc_ids(count - 1, numbers)
    call omp_get_place_proc_ids(count - 1_int64, wide)
    call check(numbers(1) >= count - 1 .and. all(wide == numbers), 'processor numbers')
  end subroutine

  subroutine affinity_strings() bind(c)
    character(12) :: roomy
    character(3) :: tight
    call omp_set_affinity_format('L%L of %N')
    call check_eq(omp_get_affinity_format(roomy), 9, 'length of the format')
    call check_eq(omp_get_affinity_format(tight), 9, 'length of a cut format')
    call check(roomy == 'L%L of %N' .and. tight == 'L%L', 'padded and cut formats')
    call check_eq(omp_capture_affinity(roomy, ''), 7, 'length of the default')
    call check_eq(omp_capture_affinity(tight, '%0.5n'), 5, 'length of a cut text')
    call check(roomy == 'L0 of 1' .and. tight == '000', 'padded and cut texts')
  end subroutine

  subroutine allocators() bind(c)
    type(omp_alloctrait), parameter :: traits(1) = omp_alloctrait(omp_atk_alignment, 256)
    type(omp_alloctrait), parameter :: bad(1) = omp_alloctrait(omp_atk_alignment, 3)
    integer(omp_allocator_handle_kind) :: handle
    handle = omp_init_allocator(omp_default_mem_space, 1_int64, bad)
    call check(handle == omp_null_allocator, 'a bad trait')
    handle = omp_init_allocator(omp_default_mem_space, 1, traits)
    call omp_set_default_allocator(handle)
    call check(handle /= omp_null_allocator .and. omp_get_default_allocator() == handle, 'default')
    call omp_set_default_allocator(omp_default_mem_alloc)
    call omp_destroy_allocator(handle)
  end subroutine

  subroutine devices() bind(c)
    call check(omp_is_initial_device(), 'on the host')
    call check(all([omp_get_num_devices(), omp_get_initial_device(), omp_get_device_num()] == 0), &
               'numbers')
    call omp_set_default_device(wraps_to_1)
    call check_eq(omp_get_default_device(), huge(1), 'default, 64 bits')
    call omp_set_default_device(0)
    call check_eq(omp_get_default_device(), 0, 'default')
  end subroutine

  subroutine leagues() bind(c)
    integer :: total
    call omp_set_num_teams(9_int64)
    call omp_set_teams_thread_limit(8_int64)
    call check(omp_get_max_teams() == 9 .and. omp_get_teams_thread_limit() == 8, '64 bits')
    call omp_set_num_teams(4)
    call omp_set_teams_thread_limit(2)
    call check(omp_get_max_teams() == 4 .and. omp_get_teams_thread_limit() == 2, '32 bits')
    total = 0
    !$omp teams reduction(+: total)
    total = total + omp_get_team_num() * omp_get_num_teams()
    !$omp end teams
    call check_eq(total, (0 + 1 + 2 + 3) * 4, 'four teams')
  end subroutine

  subroutine add_up(total, extra)
    integer, intent(inout) :: total
    integer, optional :: extra(2)
    !$omp target firstprivate(extra) map(tofrom: total) nowait
    total = total + 1
    if (present(extra)) total = total + sum(extra)
    !$omp end target
    !$omp taskwait
  end subroutine

  subroutine optional_arguments() bind(c)
    integer :: total
    total = 0
    call add_up(total)
    call add_up(total, [10, 20])
    call check_eq(total, 32, 'an absent argument stays absent')
  end subroutine
end module

program omp_module
  use cases
  call test('settings', settings)
  call test('schedules', schedules)
  call test_teams('team queries', team_queries)
  call test('places', places)
  call test('affinity strings', affinity_strings)
  call test('tasks', tasks)
  call test('allocators', allocators)
  call test('devices', devices)
  call test('leagues', leagues)
  call test('optional arguments', optional_arguments)
end program
