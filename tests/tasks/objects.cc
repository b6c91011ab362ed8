// C++ objects in tasks, loops and teams: each copy is made once, in place, and destroyed once.
// test-env: OMP_CANCELLATION=false
// test-env: OMP_CANCELLATION=true
#include "tests/harness/helpers.h"

#include <atomic>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace
{
std::atomic<int> alive, copies;

// It knows its own address, so moving its bytes is caught.
template <size_t Alignment, size_t Padding> struct alignas(Alignment) Object {
    explicit Object(int initial = 0) : value(initial)
    {
        alive++;
    }
    Object(const Object &other) : Object(other.get())
    {
        copies++;
    }
    Object &operator=(const Object &other)
    {
        if (this != &other)
            value = other.get();
        return *this;
    }
    ~Object()
    {
        get();
        self = nullptr;
        alive--;
    }
    int get() const
    {
        CHECK(self == this && reinterpret_cast<uintptr_t>(self) % Alignment == 0);
        return value;
    }
    int value;
    const Object *volatile self = this;
    char padding[Padding] = {};
};

using Tracked = Object<128, 1>;

void check_copies(int expected)
{
    CHECK_EQ(copies.exchange(0), expected);
    CHECK_EQ(alive.load(), 0);
}

// Enough of them to pass the mark.
template <typename Captured> void copy_into_many_tasks()
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 9000; i++) {
        Captured object(i);
#pragma omp task firstprivate(object)
        CHECK_EQ(object.get(), i);
        object.value = -1;
    }
    check_copies(9000);
}

// Its copy constructor uses the runtime, while the runtime is creating a task.
struct Busy {
    Busy() = default;
    Busy(const Busy &) : value(fibonacci(5))
    {
    }
    long value = 0;
};
} // namespace

TEST_TEAMS(a_task_gets_one_copy)
{
    int next = 0;
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 4000; i++) {
        Tracked object(i);
#pragma omp task firstprivate(object) if (i % 9) final(i % 11 == 0)
        CHECK_EQ(object.get(), i);
#pragma omp task firstprivate(object) depend(inout : next) if (i % 99)
        CHECK_EQ(object.get(), next++);
        object.value = -1;
    }
    check_copies(8000);
}

TEST_TEAMS(objects_of_any_size_and_alignment)
{
    copy_into_many_tasks<Object<8, 1>>();
    copy_into_many_tasks<Object<32, 1000>>();
    copy_into_many_tasks<Object<64, 1>>();
    copy_into_many_tasks<Object<8, 9000>>();
}

TEST_TEAMS(taskloop_copies_before_its_creator_goes_on)
{
    for (int tasks = 1; tasks <= 1000; tasks *= 10) {
        ON_ONE_THREAD_OF_A_TEAM
        {
            Tracked object(7);
#pragma omp taskloop firstprivate(object) num_tasks(tasks) nogroup
            for (int i = 0; i < 1000; i++)
                CHECK_EQ(object.get(), 7);
            object.value = -1;
        }
        check_copies(tasks + BY_CLANG); // clang makes a pattern too
    }
}

TEST_TEAMS(taskloop_copies_the_value_from_before_the_loop)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int deferred = 0; deferred < 2; deferred++) {
        Tracked object(7), *original = &object;
#pragma omp taskloop firstprivate(object) grainsize(1) if (deferred)
        for (int i = 0; i < 500; i++) {
            CHECK_EQ(object.get(), 7);
            if (i == 0)
                original->value = -1;
        }
    }
    check_copies(1000 + 2 * BY_CLANG);
}

TEST_TEAMS(cancelled_tasks_destroy_their_copies)
{
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskgroup
    for (int i = 0; i < 200; i++) {
        Tracked object(i);
#pragma omp task firstprivate(object)
        {
#pragma omp cancel taskgroup if (object.get() >= 20)
        }
    }
    copies = 0;
    check_copies(0);
}

TEST_TEAMS(a_copy_constructor_may_create_tasks)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 300; i++) {
        Busy object;
#pragma omp task firstprivate(object)
        CHECK_EQ(object.value, 5);
    }
}

TEST_TEAMS(exceptions_caught_inside_a_task_stay_there)
{
    int caught = 0;
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 100; i++) {
#pragma omp task
        try {
            throw std::runtime_error("inside");
        } catch (const std::runtime_error &) {
            CHECK_EQ(fibonacci(5), 5);
            BUMP(caught);
        }
    }
    CHECK_EQ(caught, 100);
}

#pragma omp declare reduction(add:Tracked : omp_out.value += omp_in.get())

TEST_TEAMS(task_reductions_construct_and_destroy)
{
    {
        Tracked sum(1);
        ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskloop reduction(add : sum) grainsize(1)
        for (int i = 0; i < 100; i++)
            sum.value += i;
        CHECK_EQ(sum.get(), 4951);
    }
    check_copies(0);
}

TEST_TEAMS(loops_over_iterators_with_private_objects)
{
    std::vector<int> values(1000);
    std::iota(values.begin(), values.end(), 0);
    {
        Tracked last(-1);
#pragma omp parallel
        {
#pragma omp for schedule(guided)
            for (int &value : values)
                value *= 2;
#pragma omp for schedule(dynamic, 7) firstprivate(last) lastprivate(last)
            for (auto place = values.rbegin(); place < values.rend(); place += 3)
                last.value = *place + 1;
            Tracked shared;
#pragma omp single copyprivate(shared)
            shared.value = last.get();
            CHECK_EQ(shared.get(), 1);
        }
    }
    CHECK_EQ(std::accumulate(values.begin(), values.end(), 0), 999000);
    check_copies(tap_threads);
}
