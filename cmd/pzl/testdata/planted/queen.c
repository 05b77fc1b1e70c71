/* The fewest queen moves. It is right unless BUG is one of these:
 *   1  sees only the diagonals that fall to the right
 *   2  takes one move to stay where she is
 *   3  forgets that she moves along columns
 *   4  tests a diagonal by integer division, so 3 down and 2 across passes for one
 *   5  slides at most six squares
 *   6  takes a knight's jump for one move
 */
#include <stdio.h>
#include <stdlib.h>

#ifndef BUG
#define BUG 0
#endif

static int moves(int down, int across) {
    int rows = abs(down), cols = abs(across);
    if (BUG != 2 && rows == 0 && cols == 0) return 0;
    if (BUG == 5 && (rows > 6 || cols > 6)) return 2;
    if (BUG == 6 && rows * cols == 2) return 1;
    if (rows == 0) return 1;
    if (cols == 0) return BUG == 3 ? 2 : 1;
    if (BUG == 1) return down == across ? 1 : 2;
    if (BUG == 4) return rows / cols == 1 ? 1 : 2;
    return rows == cols ? 1 : 2;
}

int main(void) {
    int x1, y1, x2, y2;
    while (scanf("%d %d %d %d", &x1, &y1, &x2, &y2) == 4 && x1 != 0)
        printf("%d\n", moves(x2 - x1, y2 - y1));
    return 0;
}
