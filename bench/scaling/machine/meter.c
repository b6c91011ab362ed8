/* meter.h, in simulated time. */
#include "bench/scaling/meter.h"

#include "bench/scaling/machine/machine.h"

#include <stdio.h>
#include <unistd.h>

static double began, work_done;

void work(double ns)
{
    await_loads();
    work_done += MAX(0, MIN(self->now + ns, deadline) - MAX(self->now, began));
    spend(ns);
}

void machine_start(double settle_ns, double limit_ns)
{
    spend(0);
    began = self->now + settle_ns;
    deadline = began + limit_ns;
    work_done = 0;
}

void machine_stop(void)
{
    double elapsed = MIN(self->now, deadline) - began;
    self = NULL;
    dprintf(STDOUT_FILENO, "%.0f %.0f\n", elapsed, work_done);
    _exit(0);
}
