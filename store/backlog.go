package store

import "sync/atomic"

// backlog does a transaction's bulk inserts in order on another goroutine, so that SQLite
// does not stand idle while the next rows are made. After a failure it does nothing more.
type backlog struct {
	jobs    chan func() error // nil while it is idle
	done    chan struct{}
	failure atomic.Pointer[error]
}

// backlogDepth is how many jobs may wait.
const backlogDepth = 2

// add may return the failure of an earlier job.
func (b *backlog) add(job func() error) error {
	if b.jobs == nil {
		b.jobs, b.done = make(chan func() error, backlogDepth), make(chan struct{})
		go b.work()
	}
	b.jobs <- job
	return b.err()
}

func (b *backlog) work() {
	defer close(b.done)
	for job := range b.jobs {
		if b.err() != nil {
			continue
		}
		if err := job(); err != nil {
			b.failure.Store(&err)
		}
	}
}

// wait returns when every job is done. A transaction that only reads has a nil backlog.
func (b *backlog) wait() error {
	if b == nil {
		return nil
	}
	if b.jobs != nil {
		close(b.jobs)
		<-b.done
		b.jobs = nil
	}
	return b.err()
}

func (b *backlog) err() error {
	if failure := b.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}
