/* How a kernel is measured, by machine/meter.c on simulated cores and by real.c on real ones. */
#ifndef BENCH_SCALING_METER_H
#define BENCH_SCALING_METER_H

/* Computes for NS nanoseconds, and touches no shared memory. */
void work(double ns);

/* Starts to count work after SETTLE_NS, and calls machine_stop once LIMIT_NS more have passed. */
void machine_start(double settle_ns, double limit_ns);

/* Prints the nanoseconds that have passed and those of work, and ends the process. */
_Noreturn void machine_stop(void);

#endif
