#include "game.h"

FJ_DEFINE_TASK(struct games, noughts_move, struct board, board)
{
    if (has_line(board.crosses))
        return (struct games){.won = 1};
    struct games games = {.drawn = !free_squares(board)};
    fj_handle(crosses_move) replies[SQUARES];
    int count = 0;
    for (unsigned left = free_squares(board); left; left &= left - 1)
        replies[count++] =
            fj_fork(crosses_move, (struct board){board.crosses, board.noughts | (left & -left)});
    while (count > 0)
        games = add_games(games, fj_join(crosses_move, replies[--count]));
    return games;
}
