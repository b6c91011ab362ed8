/* Noughts and crosses. Each player's turn is a task in a file of its own, and forks the other's. */
#ifndef GAME_H
#define GAME_H

#include <fj.h>

enum { SQUARES = 9 };

struct board {
    unsigned crosses, noughts; /* a bit for each square */
};

struct games {
    long won, lost, drawn; /* by crosses */
};

/* Each counts the ways in which the game can go on, when it is that player's turn. */
FJ_DECLARE_TASK(struct games, crosses_move, struct board, board);
FJ_DECLARE_TASK(struct games, noughts_move, struct board, board);

static inline bool has_line(unsigned marks)
{
    static const unsigned lines[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        if ((marks & lines[i]) == lines[i])
            return true;
    return false;
}

static inline unsigned free_squares(struct board board)
{
    return 0777 & ~(board.crosses | board.noughts);
}

static inline struct games add_games(struct games a, struct games b)
{
    return (struct games){a.won + b.won, a.lost + b.lost, a.drawn + b.drawn};
}

#endif
