/* Plays each piece where it lies lowest and covers least. Its moves are legal unless BUG is one of these:
 *   1  lets a piece stick out of the top by a row
 *   2  turns anticlockwise
 *   3  clears rows before it checks that the piece is inside
 *   4  plays the newline as one more piece
 *   5  takes every field to be 18 high
 *   6  has L and J the wrong way round
 *   7  has room for 1,000 pieces, and an assertion says so
 */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#ifndef BUG
#define BUG 0
#endif

enum { WIDTH = 10, FULL = (1 << WIDTH) - 1, ROOM = 32 };

/* Cells as row and column, from the bottom left. */
typedef struct { int row[4], col[4]; } Shape;

static const Shape shapes[] = {
    {{0, 0, 0, 0}, {0, 1, 2, 3}}, {{0, 0, 1, 1}, {0, 1, 0, 1}}, {{1, 1, 1, 0}, {0, 1, 2, 1}}, {{1, 1, 0, 0}, {1, 2, 0, 1}},
    {{1, 1, 0, 0}, {0, 1, 1, 2}}, {{2, 1, 0, 0}, {0, 0, 0, 1}}, {{2, 1, 0, 0}, {1, 1, 0, 1}},
};

static char pieces[1000003];
static int height, field[ROOM];

static int extent(const int *four) {
    int most = 0;
    for (int i = 0; i < 4; i++)
        if (four[i] > most) most = four[i];
    return most + 1;
}

static Shape turned(Shape s) {
    Shape next;
    for (int i = 0; i < 4; i++) {
        next.row[i] = BUG == 2 ? s.col[i] : extent(s.col) - 1 - s.col[i];
        next.col[i] = BUG == 2 ? extent(s.row) - 1 - s.row[i] : s.row[i];
    }
    return next;
}

static int fits(const Shape *s, int bottom, int left) {
    for (int i = 0; i < 4; i++)
        if (bottom < 0 || field[bottom + s->row[i]] >> (left + s->col[i]) & 1) return 0;
    return 1;
}

/* Puts the piece on a copy of the field, clears that, and returns the number of rows that went. */
static int put(int *after, const Shape *s, int bottom, int left) {
    int kept = 0;
    memcpy(after, field, sizeof field);
    for (int i = 0; i < 4; i++) after[bottom + s->row[i]] |= 1 << (left + s->col[i]);
    for (int row = 0; row < ROOM; row++)
        if (after[row] != FULL) after[kept++] = after[row];
    for (int row = kept; row < ROOM; row++) after[row] = 0;
    return ROOM - kept;
}

static int count_holes(const int *rows) {
    int holes = 0;
    for (int row = ROOM - 1, above = 0; row >= 0; above |= rows[row--])
        for (int open = above & ~rows[row]; open; open &= open - 1) holes++;
    return holes;
}

/* Prints the best move and makes it, or returns 0 if there is none. */
static int play(Shape s) {
    int best[ROOM], after[ROOM], best_turns = -1, best_left = 0, best_cost = 0;
    for (int turns = 0; turns < 4; turns++, s = turned(s))
        for (int left = 0; left + extent(s.col) <= WIDTH; left++) {
            int bottom = height + 1;
            while (fits(&s, bottom - 1, left)) bottom--;
            int cleared = put(after, &s, bottom, left), top = bottom + extent(s.row);
            if (top - (BUG == 3 ? cleared : 0) > height + (BUG == 1)) continue;
            int cost = 4 * count_holes(after) + bottom + top - 3 * cleared;
            if (best_turns >= 0 && cost >= best_cost) continue;
            best_turns = turns;
            best_left = left;
            best_cost = cost;
            memcpy(best, after, sizeof best);
        }
    if (best_turns < 0) return 0;
    printf("%d:%d ", best_turns, best_left);
    memcpy(field, best, sizeof field);
    return 1;
}

int main(void) {
    const char *letters = BUG == 6 ? "IOTSZJL" : "IOTSZLJ";
    if (scanf("%d ", &height) != 1 || !fgets(pieces, sizeof pieces, stdin)) return 1;
    if (BUG != 4) pieces[strcspn(pieces, "\n")] = '\0';
    if (BUG == 5) height = 18;
    if (BUG == 7) assert(strlen(pieces) <= 1000);
    for (const char *p = pieces; *p; p++) {
        const char *known = strchr(letters, *p);
        if (!play(shapes[known ? known - letters : 0])) break;
    }
    putchar('\n');
    return 0;
}
