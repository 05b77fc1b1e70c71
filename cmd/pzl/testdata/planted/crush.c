/* The points of one swap, from board-first input. It is right unless BUG is one of these:
 *   1  stops after the first wave
 *   2  goes on adding 60 for each piece of a run longer than five
 *   3  removes the rows' runs before it looks at the columns, so a cross counts once
 *   4  lets each piece fall by one cell at most in a wave
 *   5  misses a run that ends at the last column
 *   6  stops after three waves
 *   7  looks for the runs of later waves only from the swap's row down
 *   8  scores a run of five as a run of four
 *   9  takes the swap's first cell to be the upper or left one
 */
#include <stdio.h>

#ifndef BUG
#define BUG 0
#endif

static int rows, cols, board[100][100];
static char gone[100][100];

static int points(int length) {
    if (BUG == 2) return 60 * (length - 2);
    if (BUG == 8 && length == 5) return 120;
    return length == 3 ? 60 : length == 4 ? 120 : 180;
}

/* Marks and scores the runs that go in one direction and start at or below the row top. */
static int mark(int down, int across, int top) {
    int total = 0;
    for (int i = top; i < rows; i++)
        for (int j = 0; j < cols; j++) {
            int piece = board[i][j], length = 1;
            if (piece == 0 || (i >= down && j >= across && board[i - down][j - across] == piece)) continue;
            while (i + length * down < rows && j + length * across < cols &&
                   board[i + length * down][j + length * across] == piece)
                length++;
            if (length < 3 || (BUG == 5 && across && j + length == cols)) continue;
            total += points(length);
            for (int k = 0; k < length; k++) gone[i + k * down][j + k * across] = 1;
        }
    return total;
}

static void remove_marked(void) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++)
            if (gone[i][j]) board[i][j] = gone[i][j] = 0;
}

static void fall(void) {
    for (int j = 0; j < cols; j++)
        for (int i = rows - 1, free_row = rows - 1; i >= 0; i--) {
            int piece = board[i][j];
            if (piece == 0) continue;
            if (BUG == 4 && free_row > i + 1) free_row = i + 1;
            board[i][j] = 0;
            board[free_row--][j] = piece;
        }
}

int main(void) {
    while (scanf("%d %d", &rows, &cols) == 2) {
        int i1, j1, i2, j2, total = 0;
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < cols; j++)
                if (scanf("%d", &board[i][j]) != 1) return 1;
        if (scanf("%d %d %d %d", &i1, &j1, &i2, &j2) != 4) return 1;
        if (BUG == 9 && i1 == i2) j2 = j1 + 1 < cols ? j1 + 1 : j1;
        if (BUG == 9 && i1 != i2) i2 = i1 + 1 < rows ? i1 + 1 : i1;
        int held = board[i1][j1];
        board[i1][j1] = board[i2][j2];
        board[i2][j2] = held;
        for (int wave = 1;; wave++) {
            int top = BUG == 7 && wave > 1 ? i1 : 0;
            int earned = mark(0, 1, top);
            if (BUG == 3) remove_marked();
            earned += mark(1, 0, top);
            remove_marked();
            fall();
            total += earned;
            if (earned == 0 || BUG == 1 || (BUG == 6 && wave == 3)) break;
        }
        printf("%d\n", total);
    }
    return 0;
}
