package main

import (
	"fmt"
	"time"
)

const wholeLibraryDoubler = `#include <bits/stdc++.h>
using namespace std;
int main() {
	long long n;
	cin >> n;
	vector<long long> twice{n, n};
	sort(twice.begin(), twice.end());
	cout << accumulate(twice.begin(), twice.end(), 0LL) << "\n";
	cerr << "edit %d\n";
}
`

// header measures the wait after an edit, once pzl has its precompiled header.
func (b *bench) header() {
	const cases, editsToWarm = 10, 4
	const work = "Editing a C++ file that includes `bits/stdc++.h` and judging 10 cases, beside `g++ -O2 -std=gnu++20` alone"
	if !b.have("g++", work) {
		return
	}
	b.doublingCases("edited", cases)
	edits := 0
	editAndJudge := func() time.Duration {
		edits++
		b.write("edited.cpp", fmt.Sprintf(wholeLibraryDoubler, edits))
		return b.on("header.db", "run", "./edited", "--engine", "./edited.cpp").
			saying(fmt.Sprintf("edited@%d ", edits)).saying(allAccepted(cases)).wall
	}
	for range editsToWarm {
		editAndJudge()
	}
	b.atMost(work, pair(b.rounds, editAndJudge, func() time.Duration {
		used := b.exec("g++", "-O2", "-std=gnu++20", "-DONLINE_JUDGE", "-o", "by-hand", "edited.cpp")
		b.pipe("edited/7.in", "", "./by-hand").saying("14\n")
		return used.wall
	}), 0.4)
}
