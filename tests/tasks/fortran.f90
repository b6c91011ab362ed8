! Tasks from Fortran.
module task_cases
  use omp_lib
  use tap
  implicit none
contains

  recursive integer function fibonacci(n) result(total)
    integer, value :: n
    integer :: a, b
    total = n
    if (n < 2) return
    !$omp task shared(a) final(n < 4)
    a = fibonacci(n - 1)
    !$omp end task
    !$omp task shared(b)
    b = fibonacci(n - 2)
    !$omp end task
    !$omp taskwait
    total = a + b
  end function

  subroutine recursion() bind(c)
    !$omp parallel master
    call check_eq(fibonacci(20), 6765, 'fibonacci')
    !$omp end parallel master
  end subroutine

  subroutine allocatable_captures() bind(c)
    integer, allocatable :: values(:)
    integer :: i
    !$omp parallel master private(values, i)
    do i = 1, 2000
      values = spread(i, 1, 1 + mod(i, 50))
      !$omp task firstprivate(values, i)
      call check_eq(sum(values), i * (1 + mod(i, 50)), 'copy')
      !$omp end task
    end do
    !$omp end parallel master
  end subroutine

  subroutine dependences() bind(c)
    integer(omp_event_handle_kind) :: event
    integer(omp_depend_kind) :: object
    integer :: next, i
    next = -1
    !$omp parallel master private(event, i)
    !$omp depobj(object) depend(inout: next)
    !$omp task detach(event) depend(out: next)
    call check(.not. omp_in_final(), 'final')
    !$omp end task
    do i = 1, 40
      !$omp task depend(depobj: object)
      next = next + 1
      !$omp end task
      !$omp task depend(in: next) firstprivate(i)
      call check_eq(next, i, 'order')
      !$omp end task
    end do
    next = 0
    call omp_fulfill_event(event)
    !$omp taskwait depend(in: next)
    call check_eq(next, 40, 'all writers')
    !$omp depobj(object) destroy
    !$omp end parallel master
  end subroutine

  subroutine taskloops() bind(c)
    integer :: total, i
    total = 0
    !$omp parallel master
    !$omp taskgroup task_reduction(+:total)
    !$omp taskloop in_reduction(+:total) grainsize(7)
    do i = 999, 1, -2
      total = total + i
    end do
    !$omp end taskgroup
    !$omp end parallel master
    call check_eq(total, 250000, 'sum')
  end subroutine
end module

program tasks
  use task_cases
  call test_teams('recursion', recursion)
  call test_teams('allocatable_captures', allocatable_captures)
  call test_teams('dependences', dependences)
  call test_teams('taskloops', taskloops)
end program
