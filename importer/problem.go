package importer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"pzl/engine"
	"pzl/store/model"
)

// Problem is one test set, found and paired but not yet read. The caller closes it.
type Problem struct {
	// Origin is the absolute path with links resolved; inside an archive, the archive's
	// path and the inner folder. It is empty for standard input.
	Origin   string
	Kind     string
	Settings model.Settings // what the package declares
	Files    []model.File   // the pairing, in case order, without Order

	rules     engine.Puzzle
	order     string
	skipBad   bool
	shown     string
	warn      func(message string)
	contents  *contents
	resources []io.Closer
}

// test is an input file and its answer, which may be nil.
type test struct {
	model.File
	input, answer *node
}

// contents is what the reader of one format makes of a problem.
type contents struct {
	settings  model.Settings
	tests     []test
	solutions func() []Solution // nil if the format has none
}

func (c *contents) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.settings.Notes, note) {
		c.settings.Notes = append(c.settings.Notes, note)
	}
}

// unsupported keeps the first reason why the set cannot be run.
func (c *contents) unsupported(format string, args ...any) {
	c.settings.Unsupported = cmp.Or(c.settings.Unsupported, fmt.Sprintf(format, args...))
}

func (op opener) newProblem(home *node, c *contents) (*Problem, error) {
	if len(c.tests) == 0 {
		return nil, model.Inputf("%s: found no tests; if they are named in an unusual way, %s", home.shown, settleHint)
	}
	p := &Problem{Origin: home.origin, Settings: c.settings, skipBad: op.SkipBad, shown: home.shown, warn: op.Warn, contents: c}
	var unanswered []string
	for _, t := range c.tests {
		p.Files = append(p.Files, t.File)
		err := t.input.readable()
		if t.answer == nil {
			unanswered = append(unanswered, t.Name)
		} else {
			err = cmp.Or(err, t.answer.readable())
		}
		if err != nil {
			return nil, err
		}
	}
	err := checkSharing(home, c.tests)
	if err != nil {
		return nil, err
	}
	if p.rules, p.order, err = op.settleKind(home, c); err != nil {
		return nil, err
	}
	p.Kind = p.rules.Name()
	p.Settings.Objective = cmp.Or(p.Settings.Objective, p.rules.Traits().Objective, model.Exact)
	if len(unanswered) > 0 && !p.Settings.Objective.Scored() {
		if !home.isDir() {
			op.Warn("found no answers for " + unanswered[0])
		} else {
			op.Warn(fmt.Sprintf("%s: no answer for %s", home.shown, some(unanswered)))
		}
	}
	return p, nil
}

// Digest is a SHA-256, in hex, of all that decides the cases: while it is equal, importing again
// changes none. It does not depend on where the problem lives.
func (p *Problem) Digest(ctx context.Context) (string, error) {
	all, one := sha256.New(), sha256.New()
	fmt.Fprintf(all, "%q %q %t\n", p.Kind, p.order, p.skipBad)
	buffer := make([]byte, 64<<10)
	for _, t := range p.contents.tests {
		err := t.stream(ctx, func(input, answer io.Reader) error {
			fmt.Fprintf(all, "%q %q %q %q\n", t.Name, t.AnswerName, t.Group, t.CheckerArgs)
			if !t.IsZero() {
				if err := json.NewEncoder(all).Encode(t.Extras); err != nil {
					return err
				}
			}
			for _, r := range []io.Reader{input, answer} {
				if r == nil {
					continue
				}
				one.Reset()
				if _, err := io.CopyBuffer(one, r, buffer); err != nil {
					return err
				}
				fmt.Fprintf(all, "%x\n", one.Sum(nil))
			}
			return nil
		})
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(all.Sum(nil)), nil
}

// stream holds a test's files open while use runs. The answer is nil if there is none.
func (t test) stream(ctx context.Context, use func(input, answer io.Reader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	input, err := t.input.open()
	if err != nil {
		return err
	}
	defer input.Close()
	if t.answer == nil {
		return use(interruptible{ctx, input}, nil)
	}
	answer, err := t.answer.open()
	if err != nil {
		return err
	}
	defer answer.Close()
	return use(interruptible{ctx, input}, interruptible{ctx, answer})
}

// Solutions loads the programs that the package ships. One that cannot be used is reported through Options.Warn.
func (p *Problem) Solutions() []Solution {
	if p.contents.solutions == nil {
		return nil
	}
	return p.contents.solutions()
}

// Close releases the archives and temporary files behind the problem.
func (p *Problem) Close() error {
	var err error
	for _, resource := range p.resources {
		err = errors.Join(err, resource.Close())
	}
	p.resources = nil
	return err
}
