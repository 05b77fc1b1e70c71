/* The best places for one tetromino. It is right unless BUG is one of these:
 *   1  prints only the first of the best placements
 *   2  never tries a piece against the right wall
 *   3  counts the old holes with the new ones
 *   4  lifts the piece from the floor to the first place where it fits, even under an overhang
 *   5  prefers fewer holes to more lines
 *   6  counts a row that was full already as a line
 *   7  does not let a piece rest in the top row
 *   8  stops counting lines at the first gap between them
 */
#include <stdio.h>
#include <string.h>

#ifndef BUG
#define BUG 0
#endif

enum { WIDTH = 10, HEIGHT = 18 };

/* Cells as row and column, from the top left. */
typedef struct { int row[4], col[4]; } Shape;
typedef struct { char cell[HEIGHT][WIDTH + 2]; } Field;

static const char letters[] = "IOTSZLJ";
static const int different_turns[] = {2, 1, 4, 2, 2, 4, 4};
static const Shape shapes[] = {
    {{0, 0, 0, 0}, {0, 1, 2, 3}}, {{0, 0, 1, 1}, {0, 1, 0, 1}}, {{0, 0, 0, 1}, {0, 1, 2, 1}}, {{0, 0, 1, 1}, {1, 2, 0, 1}},
    {{0, 0, 1, 1}, {0, 1, 1, 2}}, {{0, 1, 2, 2}, {0, 0, 0, 1}}, {{0, 1, 2, 2}, {1, 1, 0, 1}},
};

static Field field, best[40];

static int extent(const int *four) {
    int most = 0;
    for (int i = 0; i < 4; i++)
        if (four[i] > most) most = four[i];
    return most + 1;
}

static Shape turned(Shape s) {
    Shape next;
    for (int i = 0; i < 4; i++) {
        next.row[i] = s.col[i];
        next.col[i] = extent(s.row) - 1 - s.row[i];
    }
    return next;
}

static int fits(const Shape *s, int top, int left) {
    for (int i = 0; i < 4; i++) {
        int row = top + s->row[i];
        if (row >= HEIGHT || (row >= 0 && field.cell[row][left + s->col[i]] != ' ')) return 0;
    }
    return 1;
}

static int resting_row(const Shape *s, int left) {
    int top = BUG == 4 ? HEIGHT : -4;
    if (BUG == 4)
        while (!fits(s, top, left)) top--;
    while (fits(s, top + 1, left)) top++;
    return top;
}

static int count_lines(const Field *f) {
    int lines = 0;
    for (int row = 0; row < HEIGHT; row++) {
        int full = !memchr(f->cell[row], ' ', WIDTH), touched = memchr(f->cell[row], '#', WIDTH) != NULL;
        if (full && (touched || BUG == 6)) lines++;
        else if (BUG == 8 && lines > 0) break;
    }
    return lines;
}

static int count_holes(const Field *f) {
    int holes = 0;
    for (int col = 0; col < WIDTH; col++)
        for (int row = 0, covered = 0; row < HEIGHT; row++) {
            if (f->cell[row][col] != ' ') covered = 1;
            else holes += covered;
        }
    return holes;
}

int main(void) {
    char letter[8];
    if (!fgets(letter, sizeof letter, stdin)) return 1;
    for (int row = 0; row < HEIGHT; row++)
        if (!fgets(field.cell[row], WIDTH + 2, stdin)) return 1;
    int piece = (int)(strchr(letters, letter[0]) - letters), old_holes = BUG == 3 ? 0 : count_holes(&field);
    int ties = 0, best_lines = 0, best_holes = 0;
    Shape s = shapes[piece];
    for (int turn = 0; turn < different_turns[piece]; turn++, s = turned(s))
        for (int left = 0; left + extent(s.col) <= WIDTH - (BUG == 2); left++) {
            int top = resting_row(&s, left);
            if (top < (BUG == 7)) continue;
            Field after = field;
            for (int i = 0; i < 4; i++) after.cell[top + s.row[i]][left + s.col[i]] = '#';
            int lines = count_lines(&after), holes = count_holes(&after) - old_holes;
            int gain = lines != best_lines ? lines - best_lines : best_holes - holes;
            if (BUG == 5 && holes != best_holes) gain = best_holes - holes;
            if (ties == 0 || gain > 0) {
                ties = 0;
                best_lines = lines;
                best_holes = holes;
            } else if (gain < 0 || BUG == 1) {
                continue;
            }
            best[ties++] = after;
        }
    for (int i = 0; i < ties; i++) {
        printf("%s%c\n", i > 0 ? "\n" : "", letter[0]);
        for (int row = 0; row < HEIGHT; row++) fputs(best[i].cell[row], stdout);
        printf("%dL %dH\n", best_lines, best_holes);
    }
    return 0;
}
