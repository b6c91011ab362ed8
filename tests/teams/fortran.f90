! Teams, locks and worksharing from Fortran.
module team_cases
  use omp_lib
  use tap
  implicit none
  integer :: stamp
  !$omp threadprivate(stamp)
contains

  subroutine regions() bind(c)
    integer :: members
    members = 0
    stamp = 7
    !$omp parallel reduction(+:members) copyin(stamp)
    members = members + 1
    call check_eq(stamp, 7, 'copyin')
    call check_eq(omp_get_num_threads(), tap_threads, 'team size')
    call check_eq(omp_get_team_size(1_8), tap_threads, 'team size by level')
    call check(omp_in_parallel() .eqv. tap_threads > 1, 'in parallel')
    !$omp single
    stamp = 9
    !$omp end single copyprivate(stamp)
    call check_eq(stamp, 9, 'copyprivate')
    !$omp end parallel
    call check_eq(members, tap_threads, 'members')
  end subroutine

  subroutine exclusion() bind(c)
    integer(omp_lock_kind) :: lock
    integer(omp_nest_lock_kind) :: nest
    integer :: counts(3), i
    complex(8) :: wide
    counts = 0
    wide = 0
    call omp_init_lock(lock)
    call omp_init_nest_lock(nest)
    !$omp parallel private(i)
    do i = 1, 50
      if (.not. omp_test_lock(lock)) call omp_set_lock(lock)
      counts(1) = counts(1) + 1
      call omp_unset_lock(lock)
      call omp_set_nest_lock(nest)
      call check_eq(omp_test_nest_lock(nest), 2, 'depth')
      call omp_unset_nest_lock(nest)
      counts(2) = counts(2) + 1
      call omp_unset_nest_lock(nest)
      !$omp critical (counting)
      counts(3) = counts(3) + 1
      !$omp end critical (counting)
      !$omp atomic
      wide = wide + (1, 2)
    end do
    !$omp end parallel
    call omp_destroy_lock(lock)
    call omp_destroy_nest_lock(nest)
    call check(all(counts == 50 * tap_threads), 'counts')
    call check_eq(nint(aimag(wide)), 100 * tap_threads, 'atomic')
  end subroutine

  subroutine worksharing() bind(c)
    integer :: values(0:300), i, next, total
    next = 300
    call omp_set_schedule(omp_sched_guided, 2)
    !$omp parallel
    !$omp workshare
    values = 1
    total = sum(values)
    !$omp end workshare
    !$omp do schedule(runtime) ordered
    do i = 300, 1, -3
      !$omp ordered
      call check_eq(i, next, 'ordered')
      next = next - 3
      !$omp end ordered
    end do
    !$omp do schedule(dynamic, 4) ordered(1)
    do i = 1, 300
      !$omp ordered depend(sink: i - 1)
      values(i) = values(i) + values(i - 1)
      !$omp ordered depend(source)
    end do
    !$omp sections reduction(+:total)
    total = total + 1000
    !$omp section
    total = total + 2000
    !$omp end sections
    !$omp end parallel
    call check_eq(next, 0, 'ordered iterations')
    call check_eq(values(300), 301, 'doacross')
    call check_eq(total, 3301, 'workshare and sections')
  end subroutine
end module

program teams
  use team_cases
  call test_teams('regions', regions)
  call test_teams('exclusion', exclusion)
  call test_teams('worksharing', worksharing)
end program
