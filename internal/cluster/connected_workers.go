package cluster

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
)

// connectedWorkers is what a coordinator knows of one run's workers. It sizes the window and informs the user; JetStream shares out the work.
type connectedWorkers struct {
	engine  string
	silence time.Duration // after which a worker counts as lost
	tell    func(string)
	changed chan struct{}
	// announced has the names of those whose joining has been told, in any of the coordinator's runs. A sweep has many.
	announced *sync.Map
	// These are read without the mutex: tell holds it while it waits for the progress bar, which reads them.
	building, ready, slots atomic.Int64

	mutex       sync.Mutex
	members     map[string]connectedWorker // those that are building or ready
	unable      map[string]bool
	lost        lostBuilders // since a worker last had the run built
	reviewed    time.Time
	saidWaiting bool
}

type connectedWorker struct {
	slots         int
	joined, heard time.Time
}

func newConnectedWorkers(engine string, silence time.Duration, tell func(string), announced *sync.Map) *connectedWorkers {
	return &connectedWorkers{
		engine: engine, silence: silence, tell: tell, announced: announced,
		changed: make(chan struct{}, 1), members: map[string]connectedWorker{}, unable: map[string]bool{}, lost: lostBuilders{},
	}
}

func (c *connectedWorkers) hear(s status) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	name := safetext.Line(s.Worker)
	before, known := c.members[name]
	delete(c.members, name)
	delete(c.lost, name)
	switch {
	case s.Unable != "":
		if !c.unable[name] {
			c.unable[name] = true
			c.tell(fmt.Sprintf("Worker %s cannot run %s: %s", name, c.engine, s.Unable))
		}
	case s.Left:
		c.tell(fmt.Sprintf("Worker %s has left", name))
	default:
		c.members[name] = connectedWorker{slots: s.Slots, joined: cmp.Or(before.joined, time.Now()), heard: time.Now()}
		if s.Slots > 0 {
			clear(c.lost)
		}
		if s.Slots > before.slots {
			c.saidWaiting = false
			c.announce(name, s.Slots)
		}
	}
	if after, present := c.members[name]; present != known || after.slots != before.slots {
		c.recount()
	}
}

func (c *connectedWorkers) announce(name string, slots int) {
	_, known := c.announced.LoadOrStore(name, true)
	if !known {
		c.tell(fmt.Sprintf("Worker %s joined with %s", name, human.Plural(slots, "job")))
	}
}

func (c *connectedWorkers) recount() {
	var ready, slots int64
	for _, m := range c.members {
		if m.slots > 0 {
			ready, slots = ready+1, slots+int64(m.slots)
		}
	}
	c.building.Store(int64(len(c.members)) - ready)
	c.ready.Store(ready)
	c.slots.Store(slots)
	signal(c.changed)
}

// review gives up on the silent, and says so once if nobody is left. Its error ends a run whose build has taken the workers with it.
func (c *connectedWorkers) review(patience time.Duration) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// Reviews pause while the coordinator is stalled or without its server, and that silence is not the workers'.
	wasDeaf := time.Since(c.reviewed) > c.silence/2
	c.reviewed = time.Now()
	for name, m := range c.members {
		switch {
		case wasDeaf:
			m.heard = c.reviewed
			c.members[name] = m
		case time.Since(m.heard) > c.silence:
			c.giveUp(name, m)
		}
	}
	if len(c.members) == 0 && !c.saidWaiting {
		c.saidWaiting = true
		c.tell(fmt.Sprintf("%s is waiting for a worker that can run it", c.engine))
	}
	if c.ready.Load() > 0 {
		return nil
	}
	return c.lost.outcome(c.engine, c.members, patience)
}

func (c *connectedWorkers) giveUp(name string, m connectedWorker) {
	delete(c.members, name)
	c.announced.Delete(name)
	c.recount()
	if m.slots > 0 {
		c.tell(fmt.Sprintf("Worker %s has gone silent; its work goes to others", name))
		return
	}
	c.lost[name] = c.reviewed
	c.tell(fmt.Sprintf("Worker %s has gone silent while building %s", name, c.engine))
}

func (c *connectedWorkers) String() string {
	switch ready, building := c.ready.Load(), c.building.Load(); {
	case ready > 0:
		return human.Plural(ready, "worker") + ", " + human.Plural(c.slots.Load(), "job")
	case building > 0:
		return human.Plural(building, "worker") + " building"
	default:
		return "waiting for workers"
	}
}
