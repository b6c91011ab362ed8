/* Pieces made of dependences and events. */
#include "tests/proof/torture/torture.h"

#include <pthread.h>

/* As GCC numbers them in a depend object. */
enum kind { READ = 1, WRITE = 3, MUTEX = 4, SET_WRITE = 5, KINDS };
enum { MOST_CELLS = 40, MOST_ACCESSES = 3, LARGE_GRAPH = 5000 };

struct step {
    struct scope scope;
    int count, cell[MOST_ACCESSES];
    enum kind kind[MOST_ACCESSES];
    bool writes_all, has_work;
};

struct graph {
    int cell_count, readers_per_writer;
    uint64_t cells[MOST_CELLS];
};

static struct step plan_step(const struct graph *graph, struct scope scope)
{
    static const enum kind writes[] = {WRITE, WRITE, MUTEX, SET_WRITE, SET_WRITE};
    struct step step = {scope, .writes_all = one_in(&scope, 200), .has_work = scope.budget > 0};
    for (int cell = below(&scope, graph->cell_count);
         cell < graph->cell_count && step.count < MOST_ACCESSES; cell += 1 + below(&scope, 12)) {
        step.cell[step.count] = cell;
        step.kind[step.count++] =
            one_in(&scope, graph->readers_per_writer + 1) ? writes[below(&scope, 5)] : READ;
    }
    if (step.kind[0] == WRITE && step.count < MOST_ACCESSES && one_in(&scope, 4)) {
        step.cell[step.count] = step.cell[0];
        step.kind[step.count++] = READ;
    }
    return step;
}

static uint64_t take_step(struct graph *graph, const struct step *step)
{
    uint64_t name = step->scope.dice, seen = step->has_work ? as_task(step->scope, work) : 0;
    check_may_start(step->scope.task);
    for (int i = 0; i < step->count; i++) {
        uint64_t *cell = &graph->cells[step->cell[i]];
        if (step->kind[i] == READ)
            seen = mix(seen) + *cell;
        else if (step->kind[i] == WRITE)
            *cell = mix(*cell) + name;
        else if (step->kind[i] == MUTEX)
            *cell += name;
        else
            pour(cell, name);
    }
    for (int i = 0; step->writes_all && i < graph->cell_count; i++)
        graph->cells[i] = mix(graph->cells[i]);
    return seen;
}

/* Depend objects can name the kinds that this compiler may be too old to spell. */
#ifdef __clang__
static void submit_with_objects(struct graph *graph, struct step step, uint64_t *result)
{
    /* An object points to a list, which follows its length. */
    static const uint8_t flags[] = {[READ] = 1, [WRITE] = 3, [MUTEX] = 4, [SET_WRITE] = 8};
    struct {
        uintptr_t address, length;
        uint8_t flags;
    } list[1 + MOST_ACCESSES] = {{1}, {.flags = 0x80}};
    for (int i = 0; i < step.count && !step.writes_all; i++) {
        list[0].address = step.count;
        list[1 + i].address = (uintptr_t)&graph->cells[step.cell[i]];
        list[1 + i].flags = flags[step.kind[i]];
    }
    omp_depend_t object;
    memcpy(&object, &(void *){&list[1]}, sizeof(void *));
#pragma omp task depend(depobj : object)
    *result = take_step(graph, &step);
}
#else
static void submit_with_objects(struct graph *graph, struct step step, uint64_t *result)
{
    union {
        omp_depend_t object;
        uintptr_t word[2];
    } objects[MOST_ACCESSES] = {{.word = {0, WRITE}}};
    int count = step.writes_all ? 1 : step.count;
    for (int i = 0; i < count && !step.writes_all; i++) {
        objects[i].word[0] = (uintptr_t)&graph->cells[step.cell[i]];
        objects[i].word[1] = step.kind[i];
    }
#pragma omp task depend(iterator(i = 0 : count), depobj : objects[i].object)
    *result = take_step(graph, &step);
}
#endif

static void submit(struct graph *graph, struct step step, uint64_t *result)
{
    uint64_t *cells[KINDS][MOST_ACCESSES], dice = mix(step.scope.dice);
    int counts[KINDS] = {0};
    for (int i = 0; i < step.count; i++)
        cells[step.kind[i]][counts[step.kind[i]]++] = &graph->cells[step.cell[i]];
    if (step.writes_all || counts[SET_WRITE] || dice % 5 == 0) {
        submit_with_objects(graph, step, result);
        return;
    }
#define ON(type, kind) depend(iterator(i = 0 : counts[kind]), type : *cells[kind][i])
#define EXPANDED_PRAGMA(...) PRAGMA(__VA_ARGS__)
    EXPANDED_PRAGMA(omp task if (!step.has_work || dice % 16 != 0) priority(dice % 3) ON(in, READ)
                        ON(inout, WRITE) ON(mutexinoutset, MUTEX))
    *result = take_step(graph, &step);
}

/* Everything waits for an event that the maker fulfils last, or for one slow task. */
static omp_event_handle_t make_first_task(struct graph *graph, bool with_event)
{
    omp_event_handle_t event = 0;
    if (with_event) {
#pragma omp task detach(event) depend(iterator(i = 0 : MOST_CELLS), out : graph->cells[i])
        dawdle(1);
    } else {
#pragma omp task depend(iterator(i = 0 : MOST_CELLS), out : graph->cells[i])
        dawdle(0);
    }
    return event;
}

uint64_t graph(struct scope *scope)
{
    struct graph graph = {.cell_count = 1 + below(scope, one_in(scope, 2) ? 4 : MOST_CELLS)};
    graph.readers_per_writer = one_in(scope, 3) ? 60 : below(scope, 3);
    bool large = scope->budget > 100 && one_in(scope, 2), held_back = large && one_in(scope, 2);
    int count = large ? LARGE_GRAPH : 1 + below(scope, scope->budget);
    uint64_t *results = calloc(count, sizeof *results), result = 0;
    omp_event_handle_t event =
        held_back ? make_first_task(&graph, one_in(scope, 2) & !scope->final) : 0;
    for (int i = 0; i < count; i++) {
        submit(&graph, plan_step(&graph, part_of(scope, i, count)), &results[i]);
        if (!held_back && one_in(scope, large ? 1000 : 30)) {
            uint64_t *cell = &graph.cells[below(scope, graph.cell_count)];
#pragma omp taskwait depend(in : *cell)
            result += *cell;
        }
    }
    if (event) {
        OPENMP(omp_fulfill_event(event));
    }
#pragma omp taskwait
    for (int i = 0; i < count; i++)
        result = mix(result) + results[i];
    for (int i = 0; i < graph.cell_count; i++)
        result = mix(result) + graph.cells[i];
    free(results);
    return result;
}

/* What must be written before an event is fulfilled. */
struct delivery {
    omp_event_handle_t event;
    uint64_t *to, value;
    struct delivery *next;
};

static void deliver(struct delivery delivery)
{
    dawdle(delivery.value);
    *delivery.to = delivery.value; // NOLINT(clang-analyzer-unix.Malloc): freed after the event
    OPENMP(omp_fulfill_event(delivery.event));
}

/* A thread that belongs to no team. */
static struct {
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    struct delivery *first;
    bool stopping;
} outsider = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void *serve_as_outsider(void *unused)
{
    for (;;) {
        pthread_mutex_lock(&outsider.mutex);
        while (!outsider.first && !outsider.stopping)
            pthread_cond_wait(&outsider.changed, &outsider.mutex);
        struct delivery *delivery = outsider.first;
        outsider.first = delivery ? delivery->next : NULL;
        pthread_mutex_unlock(&outsider.mutex);
        if (!delivery)
            return unused;
        deliver(*delivery);
        free(delivery);
    }
}

/* NULL stops it. */
static void tell_outsider(const struct delivery *delivery)
{
    pthread_mutex_lock(&outsider.mutex);
    outsider.stopping = !delivery;
    if (delivery) {
        struct delivery *copy = malloc(sizeof *copy);
        *copy = *delivery;
        copy->next = outsider.first;
        outsider.first = copy;
    }
    pthread_cond_signal(&outsider.changed);
    pthread_mutex_unlock(&outsider.mutex);
}

void start_outsider(void)
{
    if (pthread_create(&outsider.thread, NULL, serve_as_outsider, NULL) != 0)
        fail("a new thread", __FILE__, __LINE__);
}

void stop_outsider(void)
{
    tell_outsider(NULL);
    pthread_join(outsider.thread, NULL);
}

uint64_t detached(struct scope *scope)
{
    enum { ITSELF, OUTSIDER, MAKER, SIBLING } by = below(scope, 4);
    struct scope child = part_of(scope, 0, 1);
    uint64_t *words = calloc(2, sizeof *words), value = roll(scope);
    omp_event_handle_t event = 0;
    bool deferred = !one_in(scope, 8);
    /* In a final task, the reader below holds up the maker until the event. */
    by = scope->final ? by % MAKER : by;
#ifndef _OPENMP
    by = ITSELF;
#endif
#pragma omp task detach(event) if (deferred) depend(out : *words)
    {
        struct delivery delivery = {event, &words[0], value, NULL};
        if (by == ITSELF)
            deliver(delivery);
        else if (by == OUTSIDER)
            tell_outsider(&delivery);
        words[1] = as_task(child, work);
    }
#pragma omp task depend(in : *words)
    {
        pour(child.sink, mix(words[0]) + words[1]);
        free(words);
    }
    struct delivery delivery = {event, words, value, NULL};
    if (by == MAKER) {
        deliver(delivery);
    } else if (by == SIBLING) {
#pragma omp task
        deliver(delivery);
    }
    return value;
}
