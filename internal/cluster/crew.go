package cluster

import (
	"fmt"
	"sync"
	"time"

	"pzl/internal/human"
	"pzl/internal/safetext"
)

// crew is what a coordinator knows of one run's workers. It sizes the window and informs the user; JetStream shares out the work.
type crew struct {
	engine  string
	silence time.Duration // after which a worker counts as lost
	tell    func(string)
	grew    chan struct{}

	mutex       sync.Mutex
	members     map[string]member // those that are building or ready
	unable      map[string]bool
	ready       int
	slots       int
	saidWaiting bool
}

type member struct {
	slots int
	heard time.Time
}

func newCrew(engine string, silence time.Duration, tell func(string)) *crew {
	return &crew{engine: engine, silence: silence, tell: tell, grew: make(chan struct{}, 1), members: map[string]member{}, unable: map[string]bool{}}
}

func (c *crew) hear(s status) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	name := safetext.Line(s.Worker)
	before := c.drop(name)
	switch {
	case s.Unable != "":
		if !c.unable[name] {
			c.unable[name] = true
			c.tell(fmt.Sprintf("Worker %s cannot run %s: %s", name, c.engine, s.Unable))
		}
	case s.Left:
		c.tell(fmt.Sprintf("Worker %s has left", name))
	default:
		c.members[name] = member{slots: max(s.Slots, 0), heard: time.Now()}
		if s.Slots > 0 {
			c.ready, c.slots, c.saidWaiting = c.ready+1, c.slots+s.Slots, false
		}
		if s.Slots > before.slots {
			c.tell(fmt.Sprintf("Worker %s joined with %s", name, human.Plural(s.Slots, "job")))
			signal(c.grew)
		}
	}
}

func (c *crew) drop(name string) member {
	m := c.members[name]
	if delete(c.members, name); m.slots > 0 {
		c.ready, c.slots = c.ready-1, c.slots-m.slots
	}
	return m
}

// review gives up on the silent, and says so once if nobody is left.
func (c *crew) review() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for name, m := range c.members {
		if time.Since(m.heard) > c.silence {
			c.drop(name)
			c.tell(fmt.Sprintf("Worker %s has gone silent; its work goes to others", name))
		}
	}
	if len(c.members) == 0 && !c.saidWaiting {
		c.saidWaiting = true
		c.tell(fmt.Sprintf("%s is waiting for a worker that can run it", c.engine))
	}
}

func (c *crew) totalSlots() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.slots
}

func (c *crew) String() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case c.ready > 0:
		return human.Plural(c.ready, "worker") + ", " + human.Plural(c.slots, "job")
	case len(c.members) > 0:
		return human.Plural(len(c.members), "worker") + " building"
	default:
		return "waiting for workers"
	}
}
