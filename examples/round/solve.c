// The solver: simulated annealing that joins a stop to a near one by reversing the stretch between them.
// T is the first temperature, as a share of the usual gap between stops. NEAR is how many neighbours a stop may be joined to.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_STOPS = 200, STEPS = 40000 };

static int n, order[MAX_STOPS], place[MAX_STOPS], nearest[MAX_STOPS][MAX_STOPS];
static double gap[MAX_STOPS][MAX_STOPS];
static uint64_t state;

static double parameter(const char *text, double fallback) { return text ? atof(text) : fallback; }

static double draw(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 11) * 0x1p-53;
}

static void find_nearest(int stop, int count) {
    int *list = nearest[stop], found = 0;
    for (int other = 0; other < n; other++) {
        if (other == stop) continue;
        int at = found;
        for (; at > 0 && gap[stop][list[at - 1]] > gap[stop][other]; at--) list[at] = list[at - 1];
        list[at] = other;
        if (found < count) found++;
    }
}

static void reverse(int first, int last) {
    for (; first < last; first++, last--) {
        int stop = order[first];
        order[first] = order[last];
        order[last] = stop;
        place[order[first]] = first;
        place[stop] = last;
    }
}

int main(void) {
    double heat = parameter(getenv("T"), 0.01);
    int near = parameter(getenv("NEAR"), 3);
    state = parameter(getenv("PZL_SEED"), 0);

    int side, x[MAX_STOPS], y[MAX_STOPS];
    if (scanf("%d %d", &n, &side) != 2 || n > MAX_STOPS || near < 1) return 1;
    if (near >= n) near = n - 1;
    for (int i = 0; i < n; i++) {
        if (scanf("%d %d", &x[i], &y[i]) != 2) return 1;
        order[i] = place[i] = i;
        for (int j = 0; j < i; j++) {
            double across = x[i] - x[j], up = y[i] - y[j];
            gap[i][j] = gap[j][i] = sqrt(across * across + up * up);
        }
    }
    for (int i = 0; i < n; i++) find_nearest(i, near);

    int moves = 0;
    for (int step = 0; step < STEPS; step++) {
        double temperature = heat * side / sqrt(n) * (STEPS - step) / STEPS;
        int i = draw() * n, j = place[nearest[order[i]][(int)(draw() * near)]];
        int a = order[i], b = order[j], after_a = order[(i + 1) % n], after_b = order[(j + 1) % n];
        double change = gap[a][b] + gap[after_a][after_b] - gap[a][after_a] - gap[b][after_b];
        if (change < 0 || draw() < exp(-change / temperature)) {
            reverse((i < j ? i : j) + 1, i < j ? j : i);
            moves++;
        }
    }
    for (int i = 0; i < n; i++) printf("%d\n", order[i]);
    fprintf(stderr, "[DATA] moves = %d\n", moves);
}
