! Test cases for Fortran, on top of tap.c. A case is a bind(c) subroutine with no arguments.
module tap
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: test, test_teams, check, check_eq, tap_plan, tap_threads

  integer(c_int), bind(c) :: tap_threads

  type, bind(c) :: tap_case
    type(c_ptr) :: name
    type(c_funptr) :: body
    logical(c_bool) :: on_teams
    type(c_ptr) :: settings = c_null_ptr
    integer(c_int) :: line = 0
    type(c_ptr) :: next = c_null_ptr
  end type

  abstract interface
    subroutine case_body() bind(c)
    end subroutine
  end interface

  interface
    subroutine tap_plan() bind(c)
    end subroutine

    subroutine tap_run(test) bind(c)
      import
      type(tap_case), intent(in) :: test
    end subroutine

    logical(c_bool) function tap_check_equal(got, want, text, file, line) bind(c)
      import
      integer(c_long_long), value :: got, want
      character(kind=c_char), intent(in) :: text(*), file(*)
      integer(c_int), value :: line
    end function
  end interface

contains

  subroutine run(name, body, on_teams)
    character(*), intent(in) :: name
    procedure(case_body) :: body
    logical, intent(in) :: on_teams
    character(kind=c_char), target :: text(len(name) + 1)
    text = transfer(name // c_null_char, text)
    call tap_run(tap_case(c_loc(text), c_funloc(body), logical(on_teams, c_bool)))
  end subroutine

  subroutine test(name, body)
    character(*), intent(in) :: name
    procedure(case_body) :: body
    call run(name, body, .false.)
  end subroutine

  subroutine test_teams(name, body)
    character(*), intent(in) :: name
    procedure(case_body) :: body
    call run(name, body, .true.)
  end subroutine

  recursive subroutine check_eq(got, want, what)
    integer, intent(in) :: got, want
    character(*), intent(in) :: what
    if (tap_check_equal(int(got, c_long_long), int(want, c_long_long), what // c_null_char, &
                        'Fortran' // c_null_char, 0)) continue
  end subroutine

  recursive subroutine check(passed, what)
    logical, intent(in) :: passed
    character(*), intent(in) :: what
    call check_eq(merge(1, 0, passed), 1, what)
  end subroutine
end module
