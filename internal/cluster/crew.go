package cluster

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
)

// crew is what a coordinator knows of one run's workers. It sizes the window and informs the user; JetStream shares out the work.
type crew struct {
	engine  string
	silence time.Duration // after which a worker counts as lost
	tell    func(string)
	changed chan struct{}
	// These are read without the mutex: tell holds it while it waits for the progress bar, which reads them.
	building, ready, slots atomic.Int64

	mutex       sync.Mutex
	members     map[string]member // those that are building or ready
	unable      map[string]bool
	saidWaiting bool
}

type member struct {
	slots int
	heard time.Time
}

func newCrew(engine string, silence time.Duration, tell func(string)) *crew {
	return &crew{engine: engine, silence: silence, tell: tell, changed: make(chan struct{}, 1), members: map[string]member{}, unable: map[string]bool{}}
}

func (c *crew) hear(s status) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	name := safetext.Line(s.Worker)
	before, known := c.members[name]
	delete(c.members, name)
	switch {
	case s.Unable != "":
		if !c.unable[name] {
			c.unable[name] = true
			c.tell(fmt.Sprintf("Worker %s cannot run %s: %s", name, c.engine, s.Unable))
		}
	case s.Left:
		c.tell(fmt.Sprintf("Worker %s has left", name))
	default:
		c.members[name] = member{slots: s.Slots, heard: time.Now()}
		if s.Slots > before.slots {
			c.saidWaiting = false
			c.tell(fmt.Sprintf("Worker %s joined with %s", name, human.Plural(s.Slots, "job")))
		}
	}
	if after, present := c.members[name]; present != known || after.slots != before.slots {
		c.recount()
	}
}

func (c *crew) recount() {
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

// review gives up on the silent, and says so once if nobody is left.
func (c *crew) review() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for name, m := range c.members {
		if time.Since(m.heard) > c.silence {
			delete(c.members, name)
			c.recount()
			c.tell(fmt.Sprintf("Worker %s has gone silent; its work goes to others", name))
		}
	}
	if len(c.members) == 0 && !c.saidWaiting {
		c.saidWaiting = true
		c.tell(fmt.Sprintf("%s is waiting for a worker that can run it", c.engine))
	}
}

func (c *crew) String() string {
	switch ready, building := c.ready.Load(), c.building.Load(); {
	case ready > 0:
		return human.Plural(ready, "worker") + ", " + human.Plural(c.slots.Load(), "job")
	case building > 0:
		return human.Plural(building, "worker") + " building"
	default:
		return "waiting for workers"
	}
}
