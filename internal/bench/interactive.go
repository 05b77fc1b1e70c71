package main

import (
	"fmt"
	"os"
	"time"

	"pzl/internal/text/human"
)

const asker = `#include <stdio.h>
int main(void) { int n; while (scanf("%d", &n) == 1 && n) { printf("%d\n", n); fflush(stdout); } return 0; }
`

const replier = `#include <stdio.h>
int main(int argc, char **argv) {
	int left, said;
	if (argc < 2 || fscanf(fopen(argv[1], "r"), "%d", &left) != 1) return 1;
	for (; left; left--) { printf("%d\n", left); fflush(stdout); if (scanf("%d", &said) != 1 || said != left) return 43; }
	puts("0");
	return 42;
}
`

func (b *bench) interactive() {
	const queries = 200_000
	work := human.Count(queries) + " queries and replies in an interactive case, beside bare pipes"
	if !b.have("gcc", work) {
		return
	}
	b.write("asker.c", asker)
	b.write("replier.c", replier)
	must(os.MkdirAll(b.path("talk"), 0o755))
	b.write("talk/1.in", fmt.Sprintln(queries))
	b.exec("sh", "-c", "gcc -O2 -o asker asker.c && gcc -O2 -o replier replier.c && mkfifo back")
	b.on("talk.db", "run", "./talk", "--engine", "asker.c", "--interactor", "kattis:replier.c") // imports and builds
	b.atMost(work, pair(b.rounds, func() time.Duration {
		return b.on("talk.db", "run", "talk", "--engine", "asker@1").saying(allAccepted(1)).wall
	}, func() time.Duration {
		return b.exec("sh", "-c", `./asker < back | ./replier talk/1.in > back; echo "exit $?"`).saying("exit 42").wall
	}), 1.5)
}
