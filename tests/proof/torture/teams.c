/* Parallel regions, as a series of phases with a barrier after each. */
#include "tests/proof/torture/torture.h"

enum { MOST_PHASES = 12, MOST_SHARES = 20 };

struct team {
    int size, phases;
    uint64_t sinks[MOST_PHASES], results[LARGEST_TEAM], words[MOST_PHASES][SHARED_WORDS];
    int arrived[2][LARGEST_TEAM];
    struct ancestor implicit_tasks[LARGEST_TEAM];
};

static int choose_size(struct scope *scope)
{
    static const int sizes[] = {1, 2, 2, 2, 3, 3, 3, 8, 8, 17, 17, 64};
    if (large_team && scope->level == 0 && !one_in(scope, 4))
        return large_team - (one_in(scope, 2) ? below(scope, large_team / 2) : 0);
    for (;;) {
        int size = sizes[below(scope, COUNT_OF(sizes))];
        if (size <= scope->room)
            return size;
    }
}

static void contribute(const struct scope *scope, int number, int parts)
{
    pour(scope->sink, within_task(part_of(scope, number, parts), work));
}

static void share_out_work(struct scope *scope)
{
    int shares = 1 + below(scope, MOST_SHARES);
    switch (below(scope, 5)) {
    case 0:
#pragma omp for schedule(static, 1) nowait
        for (int i = 0; i < shares; i++)
            contribute(scope, i, shares);
        break;
    case 1:
#pragma omp sections nowait
    {
        contribute(scope, 0, 2);
#pragma omp section
        contribute(scope, 1, 2);
    } break;
    case 2:
#pragma omp master
        contribute(scope, 0, 1);
        break;
    default:
        for (int i = 0; i <= shares % 3; i++) {
#pragma omp single nowait
            contribute(scope, i, shares % 3 + 1);
        }
    }
}

static uint64_t broadcast(struct scope *scope)
{
    uint64_t value = 0;
#pragma omp single copyprivate(value)
    value = within_task(*scope, work);
    return value;
}

static uint64_t reduce(struct scope *scope, uint64_t *words)
{
    int count = below(scope, 100);
    if (one_in(scope, 2)) {
#pragma omp for schedule(guided) reduction(+ : words[:2])
        for (int i = 0; i < count; i++)
            words[i % 2] += mix(scope->dice + i);
    } else {
#pragma omp for schedule(dynamic, 3) reduction(task, + : words[:2])
        for (int i = 0; i < count; i++) {
#pragma omp task in_reduction(+ : words[:2])
            words[i % 2] += mix(scope->dice + i);
        }
    }
    return mix(words[0]) + words[1];
}

/* Returns the same on every thread. */
static uint64_t run_phase(struct scope scope, uint64_t *words)
{
    switch (below(&scope, 19)) {
    case 0:
        return ordered_loop(&scope, words);
    case 1:
        return doacross_loop(&scope, words);
    case 2:
        return broadcast(&scope);
    case 3:
        return reduce(&scope, words);
    case 4:
        nowait_loops(&scope);
        return 0;
    case 5:
        return 0;
    case 6:
    case 7:
        blocked_owners(&scope);
        return 0;
    case 8:
        rendezvous(&scope, words);
        return 0;
    case 9:
        orphans_under_taskwait(&scope);
        return 0;
    case 10:
        tiny_chunks(&scope);
        return 0;
    case 11:
        contend(&scope, words);
        return 0;
    case 12:
        contend_once(&scope, words);
        return 0;
    default:
        share_out_work(&scope);
        return 0;
    }
}

static uint64_t take_part(struct team *team, struct scope scope)
{
    uint64_t result = 0;
    EXPECT(THREADS == team->size);
    scope.task = &team->implicit_tasks[THREAD];
    for (int phase = 0;; phase++) {
        scope.sink = &team->sinks[phase];
        result += run_phase(part_of(&scope, phase, (team->phases + 1) / 2), team->words[phase]);
        dawdle(mix(scope.dice + phase + ((uint64_t)THREAD << 8)));
        if (phase == team->phases - 1)
            return result;
        team->arrived[phase % 2][THREAD] = phase + 1;
#pragma omp barrier
        for (int i = 0; i < THREADS; i++)
            EXPECT(team->arrived[phase % 2][i] == phase + 1);
        result = mix(result) + team->sinks[phase];
    }
}

uint64_t region(struct scope *scope)
{
    struct team *team = calloc(1, sizeof *team);
    team->size = choose_size(scope);
    team->phases = 1 + below(scope, one_in(scope, 4) ? MOST_PHASES : 3);
    struct scope inner = part_of(scope, 0, 1);
    inner.level++;
    inner.room /= team->size;
    inner.final = false;
    int members = 0;
    const struct ancestor *outer = suspend(NULL);
#pragma omp parallel num_threads(team->size) reduction(+ : members)
    {
        team->results[THREAD] = take_part(team, inner);
        members++;
    }
    suspend(outer);
    EXPECT(members == team->size);
    for (int i = 1; i < members; i++)
        EXPECT(team->results[i] == team->results[0]);
    uint64_t result = mix(team->results[0]) + team->sinks[team->phases - 1];
    free(team);
    return result;
}

/* One thread cancels a loop in each round, and the region in one of them. */
uint64_t cancelled_region(struct scope *scope)
{
    int size = choose_size(scope), last_round = below(scope, 4), culprit = below(scope, size);
    int started = 0, ended = 0, finishers = 0, rounds = 0;
    uint64_t dice = roll(scope);
#pragma omp parallel num_threads(size)
    {
        for (int round = 0; round <= last_round; round++) {
#pragma omp task
            {
                BUMP(started);
                fibonacci(round + 2); /* whose tasks may be discarded */
                dawdle(mix(dice + THREAD));
                BUMP(ended);
            }
            if (THREAD == culprit % THREADS && rounds++ == last_round) {
#pragma omp cancel parallel
            }
#pragma omp for schedule(dynamic)
            for (int i = 0; i < 50; i++) {
                dawdle(mix(dice + i));
#pragma omp cancel for if (i == culprit)
#pragma omp cancellation point for
            }
        }
        BUMP(finishers);
    }
    EXPECT(started == ended && finishers == (omp_get_cancellation() ? 0 : size));
    return rounds;
}
