// Tries every number below n.
#include <stdio.h>

int main(void) {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    for (long long d = 2; d < n; d++) {
        if (n % d == 0) {
            printf("%lld %lld\n", d, n / d);
            return 0;
        }
    }
    puts("none");
}
