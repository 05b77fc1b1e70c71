package main

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

// pages times `pzl serve` on an archive whose set "queen" has a million cases and so many runs.
func (b *bench) pages(archive string, runs int) {
	b.queenFiles("few", 200)
	for range runs {
		b.on("few.db", "run", "few.in", "--set", "queen")
	}
	site := func(archive string) (get func(path string) time.Duration, stop func()) {
		server := b.start(b.pzl, "serve", "--db", archive, "--addr", "127.0.0.1:0")
		address := server.await(regexp.MustCompile(`http://[\d.:]+`))
		return func(path string) time.Duration { return fetch(address + path) }, server.stop
	}
	large, stopLarge := site(archive)
	defer stopLarge()
	small, stopSmall := site("few.db")
	defer stopSmall()

	for _, page := range []struct{ name, path string }{
		{"A set's", "/set?name=queen&%.0s"}, {"A run's", "/runs/1?from=%s"}, {"A case's", "/case?set=queen&no=%s"},
		{"A matrix's", "/matrix?set=queen&from=%s"},
	} {
		b.atMost(page.name+" page on 1,000,000 cases, beside 200", pair(4*b.rounds+1,
			func() time.Duration { return large(fmt.Sprintf(page.path, "999000")) },
			func() time.Duration { return small(fmt.Sprintf(page.path, "1")) }), 2)
	}
	last := strconv.Itoa(runs)
	b.atMost("A comparison's page on 1,000,000 cases, beside `pzl compare`", pair(2*b.rounds+1,
		func() time.Duration { return large("/compare?run=1&run=" + last) },
		func() time.Duration { return b.on(archive, "compare", "1", last).wall }), 1)
}

func fetch(url string) time.Duration {
	start := time.Now()
	response, err := http.Get(url)
	must(err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	must(err)
	if response.StatusCode != http.StatusOK {
		must(fmt.Errorf("%s: %s", url, response.Status))
	}
	return time.Since(start)
}
