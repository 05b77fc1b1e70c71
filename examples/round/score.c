// The scorer: score INPUT OUTPUT prints the length of the round trip, or why there is none.
#include <math.h>
#include <stdio.h>

enum { MAX_STOPS = 200 };

static int reject(const char *why) {
    puts(why);
    return 1;
}

int main(int argc, char **argv) {
    FILE *input = argc == 3 ? fopen(argv[1], "r") : NULL, *output = input ? fopen(argv[2], "r") : NULL;
    int n, side, x[MAX_STOPS], y[MAX_STOPS], order[MAX_STOPS], visited[MAX_STOPS] = {0};
    if (!output || fscanf(input, "%d %d", &n, &side) != 2 || n > MAX_STOPS) return reject("usage: score INPUT OUTPUT");
    for (int i = 0; i < n; i++) {
        if (fscanf(input, "%d %d", &x[i], &y[i]) != 2) return reject("the input is cut short");
        if (fscanf(output, "%d", &order[i]) != 1) return reject("too few stops");
        if (order[i] < 0 || order[i] >= n || visited[order[i]]++) return reject("a stop is unknown, or is visited twice");
    }
    char more;
    if (fscanf(output, " %c", &more) == 1) return reject("too many stops");

    double length = 0;
    for (int i = 0; i < n; i++) {
        int from = order[i], to = order[(i + 1) % n];
        length += hypot(x[from] - x[to], y[from] - y[to]);
    }
    printf("Score = %.0f\n", length);
}
