package cluster

import (
	"errors"
	"sync"
	"testing"
	"time"
)

func TestABuildIsBlamedOnlyWhenNoWorkerMayFinishIt(t *testing.T) {
	const silence = time.Hour
	c := newConnectedWorkers("sol@1", silence, func(string) {}, &sync.Map{})
	fallSilent := func(names ...string) {
		for _, name := range names {
			c.hear(status{Worker: name})
			m := c.members[name]
			m.heard = m.heard.Add(-2 * silence)
			c.members[name] = m
		}
	}
	want := func(blamed bool, when string) {
		t.Helper()
		if _, got := errors.AsType[deadlyBuild](c.review(silence)); got != blamed {
			t.Fatalf("%s, blame is %t", when, got)
		}
	}
	fallSilent("a", "b", "c")
	want(false, "after the coordinator's own silence")
	c.hear(status{Worker: "large"})
	fallSilent("a", "b", "c")
	want(false, "while an early worker still builds")
	c.hear(status{Worker: "large", Slots: 1})
	c.hear(status{Worker: "large", Left: true})
	want(false, "after a worker has built it")
	fallSilent("a", "b")
	want(false, "after two losses")
	c.hear(status{Worker: "a", Left: true})
	fallSilent("c")
	want(false, "after one of three came back")
	fallSilent("d")
	want(true, "after three losses")
	c.hear(status{Worker: "restarted"})
	want(true, "with a worker that came later")
}
