#include "game.h"

FJ_DEFINE_TASK(struct games, crosses_move, struct board, board)
{
    struct games games = {.lost = has_line(board.noughts)};
    fj_handle(noughts_move) replies[SQUARES];
    int count = 0;
    for (unsigned left = games.lost ? 0 : free_squares(board); left; left &= left - 1)
        replies[count++] =
            fj_fork(noughts_move, (struct board){board.crosses | (left & -left), board.noughts});
    while (count > 0)
        games = add_games(games, fj_join(noughts_move, replies[--count]));
    return games;
}
