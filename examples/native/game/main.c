/* Counts every game of noughts and crosses, with tasks that are declared in a header.
   Build: cc -O2 main.c crosses.c noughts.c $(pkg-config --cflags --libs libfj) */
// test-sources: examples/native/game/crosses.c examples/native/game/noughts.c
#include "game.h"

#include <fj.h>
#include <stdio.h>

int main(void)
{
    struct games games = fj_invoke(fj_common_pool(), crosses_move, (struct board){0, 0});
    printf("crosses win %ld games, lose %ld and draw %ld\n", games.won, games.lost, games.drawn);
    return games.won != 131184 || games.lost != 77904 || games.drawn != 46080;
}
