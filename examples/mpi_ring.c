/* Passes blocks around a ring of MPI ranks. Each transfer is a detached task, which a progress
   thread completes when its request does, so no OpenMP thread ever blocks in MPI.

       mpicc -fopenmp mpi_ring.c -o mpi_ring && mpirun -n 4 fjrun ./mpi_ring */
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { BLOCKS = 200, LENGTH = 256, TRANSFERS = 2 * BLOCKS };

static int outgoing[BLOCKS][LENGTH], incoming[BLOCKS][LENGTH];

static struct transfer {
    MPI_Request request;
    omp_event_handle_t event;
    atomic_bool pending; /* publishes the other fields to the progress thread */
} transfers[TRANSFERS];

static void *make_progress(void *unused)
{
    for (int left = TRANSFERS; left > 0; sched_yield())
        for (struct transfer *transfer = transfers; transfer < transfers + TRANSFERS; transfer++) {
            int complete = 0;
            if (transfer->pending)
                MPI_Test(&transfer->request, &complete, MPI_STATUS_IGNORE);
            if (complete) {
                transfer->pending = 0;
                omp_fulfill_event(transfer->event);
                left--;
            }
        }
    return unused;
}

static int value_of(int rank, int block, int i)
{
    return (rank * BLOCKS + block) * LENGTH + i;
}

static void exchange(int block, int rank, int ranks, int *wrong)
{
    int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
    struct transfer *sending = &transfers[block], *receiving = &transfers[BLOCKS + block];
    omp_event_handle_t sent = 0, received = 0;

#pragma omp task depend(out : outgoing[block])
    for (int i = 0; i < LENGTH; i++)
        outgoing[block][i] = value_of(rank, block, i);

#pragma omp task depend(in : outgoing[block]) detach(sent)
    {
        MPI_Isend(outgoing[block], LENGTH, MPI_INT, next, block, MPI_COMM_WORLD, &sending->request);
        sending->event = sent;
        sending->pending = 1;
    }

#pragma omp task depend(out : incoming[block]) detach(received)
    {
        MPI_Irecv(incoming[block], LENGTH, MPI_INT, previous, block, MPI_COMM_WORLD,
                  &receiving->request);
        receiving->event = received;
        receiving->pending = 1;
    }

#pragma omp task depend(in : incoming[block])
    for (int i = 0; i < LENGTH; i++)
        if (incoming[block][i] != value_of(previous, block, i)) {
#pragma omp atomic
            ++*wrong;
        }
}

int main(int argc, char **argv)
{
    int support, rank, ranks, wrong = 0;
    pthread_t progress;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (support < MPI_THREAD_MULTIPLE || pthread_create(&progress, NULL, make_progress, NULL)) {
        fputs("cannot start a progress thread under MPI_THREAD_MULTIPLE\n", stderr);
        return MPI_Abort(MPI_COMM_WORLD, 1);
    }

#pragma omp parallel
#pragma omp single
    for (int block = 0; block < BLOCKS; block++)
        exchange(block, rank, ranks, &wrong);

    pthread_join(progress, NULL);
    printf("rank %d received %d blocks, with %d wrong values\n", rank, BLOCKS, wrong);
    MPI_Finalize();
    return wrong != 0;
}
