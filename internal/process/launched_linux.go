package process

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"pzl/internal/process/launcher"
)

const (
	// tick is how often a running program's use is read, and ctx looked at.
	tick = 20 * time.Millisecond
	// suspension is a silence that means pzl itself was stopped, as by Ctrl-Z. It is not the program's wall time.
	suspension = 2 * time.Second
	// leastGrace lets an interpreter get through its start on a busy machine, to show whether the program then blocks.
	leastGrace = 2 * time.Second
)

// launchedProcess is a Process that a launcher runs.
type launchedProcess struct {
	*execution
	pool       *launcherPool
	slot       *slot
	standard   *standardFiles
	reusable   bool // the launcher will take another program
	stopAsked  atomic.Bool
	worked     atomic.Int64
	launcherID int
	bounds     *bounds // nil unless it is confined
}

func (p *launchedProcess) start(c *confiner) (err error) {
	p.launcherID = p.slot.launcher.Pid
	p.standard, err = p.slot.files.take()
	if err != nil {
		return err
	}
	if p.files.Stdin == nil {
		if err := p.standard.setInput(p.ctx, p.Stdin); err != nil {
			return fmt.Errorf("preparing a program's input: %w", err)
		}
	}
	files := []int{int(cmp.Or(p.files.Stdin, p.standard.input).Fd()), p.standard.stdout.writeEnd, p.standard.stderr.writeEnd}
	if p.files.Stdout != nil {
		files[1] = int(p.files.Stdout.Fd())
	}
	if p.MergeStderr {
		files[2] = files[1]
	}
	sizes := launcher.Sizes{Stack: uint64(mebibytes(p.Limits.MemoryMB))}
	if c != nil {
		rules, err := p.confine(c)
		if err != nil {
			return err
		}
		defer rules.close()
		files, sizes.File = append(files, int(rules)), p.bounds.largestFile()
	}
	err = launcher.Start(p.slot.socket, cmp.Or(p.Dir, p.slot.scratch), p.Argv, p.Env, sizes, files)
	if err != nil {
		return fmt.Errorf("pzl's launcher has gone: %w", err)
	}
	return nil
}

// Stop leaves the launcher's socket to watch, since after Wait it may be another program's.
func (p *launchedProcess) Stop() { p.stopAsked.Store(true) }

func (p *launchedProcess) IsWorking() bool {
	// A program that has ended may leave a child asleep, until the launcher gets a core to notice.
	return !isAsleep(launcher.Descendants(p.launcherID)) || !isAsleep([]int{p.launcherID})
}

func (p *launchedProcess) Worked() time.Duration { return time.Duration(p.worked.Load()) }

func (p *launchedProcess) Wait() (Outcome, error) {
	defer p.release()
	p.slot.files.restock()
	return p.outcome(p.awaitEnd())
}

func (p *launchedProcess) release() {
	if p.standard != nil {
		p.slot.files.giveBack(p.standard)
	}
	p.pool.giveBack(p.slot, p.reusable)
}

func (p *launchedProcess) awaitEnd() error {
	usage := meter{root: p.slot.launcher.Pid}
	defer usage.unwaited.close()
	stopped, err := p.watch(&usage)
	if err != nil {
		return err
	}
	reply, err := launcher.Wait(p.slot.socket)
	if err != nil {
		return fmt.Errorf("pzl's launcher was killed while it ran %s: %w", p.Argv[0], err)
	}
	if reply.StartError != 0 {
		return &StartError{p.Argv[0], reply.StartError, p.bounds != nil}
	}
	p.standard.stdout.drain(&p.stdout, p.slot.buffer[:])
	p.standard.stderr.drain(&p.stderr, p.slot.buffer[:])
	p.cpu = max(p.cpu, reply.CPU, usage.unwaited.total())
	p.process.Wall = reply.Wall
	p.process.MemoryKB = max(p.process.MemoryKB, reply.MemoryKB)
	p.process.ExitCode, p.process.Signal = decode(reply.Status)
	if p.bounds != nil {
		p.bounds.finish(p.execution)
	}
	p.reusable = !reply.Last && !stopped
	return nil
}

// watch takes the program's output and reads its use until it ends or has to be stopped.
func (p *launchedProcess) watch(usage *meter) (stopped bool, err error) {
	s, e := p.slot, p.execution
	files := []unix.PollFd{
		{Fd: int32(s.socket), Events: unix.POLLIN},
		{Fd: int32(p.standard.stdout.readEnd), Events: unix.POLLIN},
		{Fd: int32(p.standard.stderr.readEnd), Events: unix.POLLIN},
	}
	now := time.Now()
	deadline, lastReading, nextReading := now.Add(e.Limits.Wall), now, now.Add(min(tick, e.Limits.Wall))
	var excused time.Duration
	// A quick program's output fits in the pipes, so at first only its end is worth waking for.
	if launcher.Replied(s.socket) {
		return false, nil
	}
	for {
		wait := nextReading.Sub(now)
		if p.bounds != nil {
			wait = max(0, min(wait, p.bounds.nextCount.Sub(now)))
		}
		if _, err := unix.Ppoll(files, new(unix.NsecToTimespec(int64(wait))), nil); err != nil && !errors.Is(err, unix.EINTR) {
			return false, fmt.Errorf("waiting for a program: %w", err)
		}
		if files[0].Revents != 0 {
			return false, nil
		}
		if files[1].Revents != 0 {
			p.standard.stdout.read(&p.stdout, s.buffer[:])
		}
		if files[2].Revents != 0 {
			p.standard.stderr.read(&p.stderr, s.buffer[:])
		}
		before := now
		now = time.Now()
		if now.Sub(before) > suspension {
			deadline, lastReading = deadline.Add(now.Sub(before)), lastReading.Add(now.Sub(before))
		}
		timeIsUp := false
		if p.bounds != nil {
			p.bounds.check(e, now)
		}
		if !now.Before(nextReading) && e.breach.verdict == 0 {
			usage.read(e, now.Sub(lastReading))
			lastReading, nextReading = now, now.Add(usage.interval())
			p.worked.Store(int64(max(e.cpu, usage.threads.awake)))
			if partner := p.files.Partner; partner != nil {
				worked := partner.Worked()
				deadline, excused = deadline.Add(worked-excused), worked
			}
			e.measureOutputFile()
			if !now.Before(deadline) {
				e.blocked = !usage.threads.runnable && e.cpu < e.Limits.Wall/2
				late := now.Sub(deadline)
				e.overWall, e.starvedFor = true, usage.threads.starvedFor(e, late)
				// It gets back what it waited. If it does not end even then, load was not the cause, and it need not run again.
				timeIsUp = e.starvedFor == 0 || usage.threads.runnable && late > max(e.Limits.Wall, leastGrace)
			} else if deadline.Before(nextReading) {
				nextReading = deadline
			}
		}
		if timeIsUp || e.overOwnLimit() || p.stopAsked.Load() || p.ctx.Err() != nil {
			return true, unix.Shutdown(s.socket, unix.SHUT_WR)
		}
	}
}
