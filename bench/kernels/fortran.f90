! The constructs as gfortran compiles them. fortran_table.c names and describes these kernels.

integer(c_int64_t) function fortran_do(rounds) bind(c) result(total)
  use iso_c_binding, only: c_int64_t
  implicit none
  integer(c_int64_t), value :: rounds
  integer(c_int64_t) :: round, i

  total = 0
  do round = 1, rounds
    !$omp parallel do reduction(+:total)
    do i = 1, 256
      total = total + ieor(i, round)
    end do
  end do
end function

integer(c_int64_t) function fortran_workshare(rounds) bind(c) result(total)
  use iso_c_binding, only: c_int64_t
  implicit none
  integer(c_int64_t), value :: rounds
  integer(c_int64_t) :: round, a(512), b(512)

  a = 1
  total = 0
  !$omp parallel private(round)
  do round = 1, rounds
    !$omp workshare
    b = iand(3 * a + round, 65535_c_int64_t)
    a = b(512:1:-1) + 1
    total = total + a(7)
    !$omp end workshare
  end do
  !$omp end parallel
end function

integer(c_int64_t) function fortran_locks(items) bind(c) result(total)
  use iso_c_binding, only: c_int64_t
  !$ use omp_lib
  implicit none
  integer(c_int64_t), value :: items
  integer(c_int64_t) :: i, bin, counts(0:255)
  !$ integer(omp_lock_kind) :: locks(0:255)

  counts = 0
  !$ do bin = 0, 255
  !$   call omp_init_lock(locks(bin))
  !$ end do
  !$omp parallel do private(bin)
  do i = 1, items
    bin = ibits(i * 40503, 7, 8)
    !$ call omp_set_lock(locks(bin))
    counts(bin) = counts(bin) + bin
    !$ call omp_unset_lock(locks(bin))
  end do
  !$ do bin = 0, 255
  !$   call omp_destroy_lock(locks(bin))
  !$ end do
  total = sum(counts)
end function

integer(c_int64_t) function fortran_fib(rounds) bind(c) result(total)
  use iso_c_binding, only: c_int64_t
  implicit none
  integer(c_int64_t), value :: rounds
  integer(c_int64_t) :: round

  total = 0
  !$omp parallel
  !$omp single
  do round = 1, rounds
    total = total + fib(25)
  end do
  !$omp end single
  !$omp end parallel
contains
  recursive integer function fib(n) result(number)
    integer, value :: n
    integer :: left, right

    number = n
    if (n < 2) return
    !$omp task shared(left)
    left = fib(n - 1)
    !$omp end task
    !$omp task shared(right)
    right = fib(n - 2)
    !$omp end task
    !$omp taskwait
    number = left + right
  end function
end function

integer(c_int64_t) function fortran_allocatable(tasks) bind(c) result(total)
  use iso_c_binding, only: c_int64_t
  implicit none
  integer(c_int64_t), value :: tasks
  integer(c_int64_t) :: i
  integer(c_int64_t), allocatable :: window(:), sums(:)

  allocate (window(0:63), sums(tasks))
  window = 0
  !$omp parallel
  !$omp single
  do i = 1, tasks
    window(iand(i, 63_c_int64_t)) = i
    !$omp task firstprivate(window, i)
    sums(i) = sum(window)
    !$omp end task
  end do
  !$omp end single
  !$omp end parallel
  total = sum(sums)
end function

integer(c_int64_t) function fortran_depend(rounds) bind(c) result(total)
  use iso_c_binding, only: c_int64_t
  implicit none
  integer(c_int64_t), value :: rounds
  integer(c_int64_t) :: round, j
  integer(c_int64_t), save :: a(256, 0:64)

  a = 1
  !$omp parallel
  !$omp single
  do round = 1, rounds
    do j = 1, 64
      !$omp task firstprivate(j, round) depend(in: a(:, j - 1)) depend(inout: a(:, j))
      a(:, j) = iand(3 * a(:, j) + a(:, j - 1) + round, 1048575_c_int64_t)
      !$omp end task
    end do
  end do
  !$omp end single
  !$omp end parallel
  total = sum(a)
end function
