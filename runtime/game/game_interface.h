/* All that the runtime knows of a game. Both back ends fill this table, and every function in it
 * may be called from several threads at once. */
#ifndef FERZ_RUNTIME_GAME_INTERFACE_H
#define FERZ_RUNTIME_GAME_INTERFACE_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A position is `state_words` of these, laid out as the description says. */
typedef uint64_t ferz_word;

/* The action's index in the low 16 bits, then one byte for each chosen square; the rest is 0. */
typedef uint64_t ferz_move;

/* Where a function gives the index of an ending or a claim. */
#define FERZ_NONE (-1)

/* Every move is in one stage: it takes an enemy; or else its action always changes a piece; or neither. */
#define FERZ_CAPTURES 1U
#define FERZ_PROMOTIONS 2U
#define FERZ_QUIETS 4U
#define FERZ_ALL_STAGES 7U

/* The bits of `status`. */
#define FERZ_THREATENED 1U
/* An ending holds, or would if the player had a move. */
#define FERZ_OVER 2U
#define FERZ_HAS_CLAIM 4U

/* How many sums `rescore` keeps. */
#define FERZ_SUMS 8

/* Moves of one action that differ in one square: `first + n * step` for each bit n of `squares`, which has one. */
typedef struct ferz_group {
    ferz_move first;
    ferz_move step;
    ferz_word squares;
    /* The number of moves in this group and those before it. */
    uint64_t end;
} ferz_group;

/* A move that the rules would give, but for a requirement that says why not. */
typedef struct ferz_refusal {
    ferz_move move;
    const char* reason;
    /* False if it stopped at a choice with no square. */
    int32_t has_squares;
    int32_t captures;
} ferz_refusal;

typedef struct ferz_game {
    /* The first argument of every function. */
    const void* context;
    /* A runtime::Description. */
    const void* description;
    uint32_t state_words;
    /* Positions are the same if this many first words are. */
    uint32_t identity_words;
    /* How many positions `count_after` and `sum_after` make at once; and `play_lanes`, if it is there. */
    uint32_t lanes;
    uint32_t playout_lanes;

    /* The number of legal moves, none in a finished game. They are in `moves`, in no set order, if that
     * number is at most `capacity`; if not, call again with more room. `capacity` is at least 1. */
    size_t (*list)(const void* context, const ferz_word* state, ferz_move* moves, size_t capacity);
    /* The legal moves of some stages, as groups; unless `origin` is FERZ_NONE, only those that choose no square or that
     * one first. Gives the number of groups, which are all written if it is less than `capacity`. */
    size_t (*list_groups)(const void* context, const ferz_word* state, uint32_t stages, int32_t origin,
                          ferz_group* groups, size_t capacity);
    uint64_t (*count)(const void* context, const ferz_word* state);
    /* Writes the position after a legal move. `next` does not overlap `state`. */
    void (*make)(const void* context, const ferz_word* state, ferz_move move, ferz_word* next);
    /* The sum of `count` over the positions after these legal moves. `rows` has a row for each word of a position, with
     * a word for each lane. `parents` gives each move's lane, and is read on to a multiple of `lanes`. The first lane's
     * player is to move in all of them. */
    uint64_t (*count_after)(const void* context, const ferz_word* rows, const ferz_move* moves, size_t size,
                            const uint8_t* parents);
    /* Makes each of these legal moves, and gives the wrapping sum of all the words of the positions after them. */
    ferz_word (*sum_after)(const void* context, const ferz_word* state, const ferz_move* moves, size_t size);
    /* Null unless it was asked for. Plays a uniformly random move, or a few, in each of `playout_lanes` games. `rows`
     * has a word for each lane in each row: the words of the positions, then a random state that is not 0, then the
     * plies that may still be played. Gives a bit for each lane that cannot go on: it has no ply left, no move, or a
     * claim.
     */
    uint32_t (*play_lanes)(const void* context, ferz_word* rows);
    /* The first of the player to move's endings that holds. There is one exactly when there is no move. */
    int32_t (*ending)(const void* context, const ferz_word* state);
    /* Whether the game's declared threat holds. */
    int32_t (*threatened)(const void* context, const ferz_word* state);
    /* The first of the player to move's claims that holds in a position that has not stood before, and is not
     * known to be dead. */
    int32_t (*claim)(const void* context, const ferz_word* state);
    /* The same for one that has stood `repetitions` times, and may be `dead`. `history` is `size` positions end to end,
     * from its first occurrence to the present one. */
    int32_t (*repetition_claim)(const void* context, const ferz_word* history, size_t size, int32_t repetitions,
                                int32_t dead);
    /* Whether it is proved that nobody can win from here; never, if no claim asks. The proof is made once for each
     * material. Without `wait` it is made on another thread, and meanwhile the answer is no. */
    int32_t (*dead)(const void* context, const ferz_word* state, int32_t wait);

    /* For the search. A set is as many words as in a position. */

    /* Keeps up sums over the pieces: adds the scores of those that are in `after` and not in `before`, and takes off
     * the scores of those that have gone. Sums wrap. `scores` has FERZ_SUMS numbers for each player, kind and cell,
     * nested in that order, and then as many for a piece in the hand of each player and kind. */
    void (*rescore)(const void* context, const ferz_word* before, const ferz_word* after, const int32_t* scores,
                    int32_t* sums);
    /* Writes the pieces on the board that `rescore` would visit, in no set order, and gives their number, which is at
     * most twice the cells. Each is twice its place among the scores, and one more if it has come. */
    size_t (*changes)(const void* context, const ferz_word* before, const ferz_word* after, uint32_t* pieces);
    /* `make` and `rescore` in one. Gives the `position_key` of the new position. */
    uint64_t (*advance)(const void* context, const ferz_word* state, ferz_move move, ferz_word* next,
                        const int32_t* scores, int32_t* sums);
    /* What can be told of a position without looking for a move. */
    uint32_t (*status)(const void* context, const ferz_word* state);
    /* Its FERZ_THREATENED and FERZ_OVER after a legal move, which is made only as far as those need. */
    uint32_t (*status_after)(const void* context, const ferz_word* state, ferz_move move);
    /* For the pieces on the set `pieces`, whoever is to move and whatever is pinned. `attacks` gets a set for each
     * player and kind: the squares that those attack. `targets` has a set for each cell; a piece's is written with
     * the squares to which its ordinary path leads. */
    void (*attack_maps)(const void* context, const ferz_word* state, const ferz_word* pieces, ferz_word* attacks,
                        ferz_word* targets);
    /* Writes the set of a player's pieces that would attack `square` if those on the set `lifted` were gone. */
    void (*attackers)(const void* context, const ferz_word* state, uint32_t player, uint32_t square,
                      const ferz_word* lifted, ferz_word* found);

    /* Notation, which is never hot. Values are four words: a set, or a number or condition in the first. */

    /* Works out an expression that the description refers to, with the squares of `move` as its choices. */
    void (*evaluate)(const void* context, const ferz_word* state, uint32_t expression, ferz_move move,
                     ferz_word value[4]);
    /* Runs a procedure that the description refers to. Gives null, or why the position is refused. */
    const char* (*run)(const void* context, ferz_word* state, uint32_t procedure, const ferz_word argument[4]);
    /* Writes the player to move's refused moves, up to `capacity` of them, and gives their number. */
    size_t (*list_refused)(const void* context, const ferz_word* state, ferz_refusal* refusals, size_t capacity);
} ferz_game;

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
