package checker

import (
	"context"
	"fmt"

	"pzl/engine"
	"pzl/internal/text/lazyregexp"
)

// A shell's exit codes for a command that it cannot run, and for one that is not there. The dynamic loader uses the second.
const notRunnable, notFound = 126, 127

var (
	scoreLine = lazyregexp.New(`(?m)^[ \t]*Score[ \t]*=[ \t]*([-+.\d∞]\S*|(?i:nan(?:\(\w*\))?|inf|infinity))[ \t\r]*$`)
	// C, C++ and Rust end with SIGABRT where other languages have an exit code.
	abortNotice = lazyregexp.New(`Assertion .*failed|terminate called after throwing|terminating .*uncaught exception|panicked at`)
)

func (r reply) abortedOnPurpose() bool {
	return r.signal == "SIGABRT" && abortNotice.MatchString(r.printed)
}

// lastScore is what the last "Score = N" line says, if there is one.
func (r reply) lastScore(allowZero bool) (_ engine.Judgement, found bool) {
	lines := scoreLine.FindAllStringSubmatch(r.printed, -1)
	if lines == nil {
		return engine.Judgement{}, false
	}
	o := withScore(accepted, lines[len(lines)-1][1])
	if o.HasScore && o.Score == 0 && !allowZero {
		r.printed = scoreLine.ReplaceAllString(r.printed, "")
		return wrong("%s", r.explain("Score = 0 marks an invalid output")), true
	}
	return o, true
}

func (s *Session) scorer(ctx context.Context, k Case, r reply) (engine.Judgement, error) {
	if o, found := r.lastScore(s.settings.AllowZero); found && r.code == 0 {
		return o, nil
	}
	if r.code == notRunnable || r.code == notFound {
		return broken("%s", r.explain(fmt.Sprintf("the scorer failed to start (exit code %d)", r.code))), nil
	}
	failed, err := s.failedByItself(ctx, k, r, startFailures)
	switch {
	case err != nil:
		return engine.Judgement{}, err
	case failed:
		return broken("%s", r.explain("the scorer failed to start")), nil
	case r.code != 0:
		return wrong("%s", r.explain(fmt.Sprintf("the scorer ended with exit code %d", r.code))), nil
	}
	return wrong("%s", r.explain(`the scorer printed no "Score = N" line`)), nil
}
