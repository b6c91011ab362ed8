/* Counts the ways to place N queens on a chessboard, with a task for every move. */
#include <stdio.h>

enum { N = 11, KNOWN_COUNT = 2680 };

/* Each mask has a bit for every square of this row that is attacked from one direction. */
static long count_ways(int row, unsigned above, unsigned from_left, unsigned from_right)
{
    if (row == N)
        return 1;
    long ways[N] = {0}, total = 0;
    for (int column = 0; column < N; column++) {
        unsigned queen = 1U << column;
        if (queen & (above | from_left | from_right))
            continue;
#pragma omp task shared(ways)
        ways[column] =
            count_ways(row + 1, above | queen, (from_left | queen) << 1, (from_right | queen) >> 1);
    }
#pragma omp taskwait
    for (int column = 0; column < N; column++)
        total += ways[column];
    return total;
}

int main(void)
{
    long ways = 0;
#pragma omp parallel
#pragma omp single
    ways = count_ways(0, 0, 0, 0);

    int wrong = ways != KNOWN_COUNT;
    printf("%d queens can stand in %ld ways%s\n", N, ways, wrong ? ", which is WRONG" : "");
    return wrong;
}
