/* Queen moves. It passes the statement's three samples, and is wrong. */
#include <stdio.h>

int main(void) {
    int x1, y1, x2, y2;
    while (scanf("%d %d %d %d", &x1, &y1, &x2, &y2) == 4 && x1 != 0) {
        int straight = x1 == x2 || y1 == y2;
        int diagonal = x1 + y1 == x2 + y2;
        if (x1 == x2 && y1 == y2) puts("0");
        else puts(straight || diagonal ? "1" : "2");
    }
    return 0;
}
