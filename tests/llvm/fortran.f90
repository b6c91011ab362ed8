! Code from flang, with LLVM's omp_lib.
! test-needs: llvm
module cases
  use omp_lib
  use tap
  implicit none
  integer :: own = 7
  !$omp threadprivate(own)
contains

  subroutine loops_and_reductions() bind(c)
    integer :: i, last, bins(5)
    integer(8) :: total
    total = 0
    bins = 0
    !$omp parallel
    !$omp do schedule(dynamic, 3) reduction(+: total) lastprivate(last)
    do i = 100, 1, -3
      total = total + i
      last = i
    end do
    !$omp do reduction(+: bins)
    do i = 1, 100
      bins(1 + mod(i, 5)) = bins(1 + mod(i, 5)) + 1
    end do
    !$omp end parallel
    call check(total == 1717 .and. last == 1, 'sum and last')
    call check(all(bins == 20), 'bins')
  end subroutine

  subroutine threadprivate_and_copies() bind(c)
    integer :: value
    own = 100
    !$omp parallel copyin(own) private(value)
    own = own + omp_get_thread_num()
    !$omp single
    value = 42
    !$omp end single copyprivate(value)
    call check(value == 42, 'broadcast')
    !$omp end parallel
    !$omp parallel
    call check(own == 100 + omp_get_thread_num(), 'own copy')
    !$omp end parallel
  end subroutine

  recursive integer function fibonacci(n) result(sum)
    integer, value :: n
    integer :: a, b
    sum = n
    if (n < 2) return
    !$omp task shared(a)
    a = fibonacci(n - 1)
    !$omp end task
    !$omp task shared(b) if(n > 4)
    b = fibonacci(n - 2)
    !$omp end task
    !$omp taskwait
    sum = a + b
  end function

  subroutine tasks() bind(c)
    integer :: i, chain
    chain = 0
    !$omp parallel
    !$omp single
    call check(fibonacci(15) == 610, 'fibonacci')
    !$omp taskgroup
    do i = 1, 10
      !$omp task depend(inout: chain) firstprivate(i)
      chain = 2 * chain + i
      !$omp end task
    end do
    !$omp end taskgroup
    call check(chain == 2036, 'chain')
    !$omp end single
    !$omp end parallel
  end subroutine

  subroutine locks() bind(c)
    integer(omp_nest_lock_kind) :: lock(2)
    integer :: members
    members = 0
    lock(2) = 42
    call omp_init_nest_lock(lock(1))
    !$omp parallel
    call omp_set_nest_lock(lock(1))
    members = members + omp_test_nest_lock(lock(1)) - 1
    call omp_unset_nest_lock(lock(1))
    call omp_unset_nest_lock(lock(1))
    !$omp end parallel
    call omp_destroy_nest_lock(lock(1))
    call check(members == tap_threads .and. lock(2) == 42, 'members, and the next word')
  end subroutine

  subroutine strings_and_allocators() bind(c)
    character(12) :: text
    integer(omp_allocator_handle_kind) :: allocator
    call omp_set_affinity_format('n=%0.3n')
    call check(omp_capture_affinity(text, '') == 5, 'length')
    call check(text == 'n=000', 'text')
    allocator = omp_init_allocator(omp_default_mem_space, 1, [omp_alloctrait(omp_atk_alignment, 64)])
    call check(allocator /= omp_null_allocator, 'allocator')
    call omp_destroy_allocator(allocator)
  end subroutine
end module

program main
  use cases
  call test_teams('loops_and_reductions', loops_and_reductions)
  call test_teams('threadprivate_and_copies', threadprivate_and_copies)
  call test_teams('tasks', tasks)
  call test_teams('locks', locks)
  call test('strings_and_allocators', strings_and_allocators)
  call tap_plan()
end program
