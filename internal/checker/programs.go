package checker

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"pzl/engine"
	"pzl/internal/process"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

const (
	printedKept = 1 << 20 // of the end of what a checker prints
	messageKept = 1000
)

// reply is how a checker program ended.
type reply struct {
	code    int
	printed string // stdout and stderr together, or else the end of stderr
	stdout  string // empty where they are together
	failure string // why it could not end by itself, if it could not
	signal  string
	metrics model.Vars // their lines are in neither printed nor stdout
}

// replyOf takes what a Wait returned. Unless merged, the outcome's output is the program's stdout alone.
// The file of a large one stays the caller's.
func replyOf(o process.Outcome, err error, merged bool) (reply, error) {
	if _, refused := errors.AsType[*process.StartError](err); refused {
		return reply{failure: err.Error()}, nil
	} else if err != nil {
		return reply{}, err
	}
	r := reply{code: o.Process.ExitCode}
	if o.Verdict == model.RE {
		r.signal = o.Process.Signal
	}
	if r.signal != "" || o.Verdict != 0 && o.Verdict != model.RE {
		r.failure = o.Message
	}
	inOutput, err := process.MetricsIn(o.Output)
	if err != nil {
		return r, err
	}
	end, err := endOf(o.Output)
	r.printed, r.metrics = process.WithoutMetrics(end), process.MergeMetrics(o.Metrics, inOutput)
	if !merged {
		r.stdout, r.printed = r.printed, process.WithoutMetrics(string(o.Process.Stderr))
	}
	return r, err
}

func endOf(content model.Content) (string, error) {
	if content.Large == nil {
		return string(content.Bytes), nil
	}
	f, err := os.Open(content.Large.Path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	end, err := io.ReadAll(io.NewSectionReader(f, max(0, content.Size()-printedKept), printedKept))
	if content.Size() > printedKept {
		return "…" + string(end), err // or the cut could pass for the start of a message
	}
	return string(end), err
}

// oneLine makes a checker's words fit in a table's cell.
func oneLine(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > messageKept {
		text = strings.ToValidUTF8(text[:messageKept/2], "") + " … " + strings.ToValidUTF8(text[len(text)-messageKept/2:], "")
	}
	return safetext.Line(text)
}

// explain follows a summary with whatever the checker printed.
func (r reply) explain(summary string) string {
	if said := oneLine(r.printed); said != "" {
		return summary + ": " + said
	}
	return summary
}

// sandboxNote is for the message of a program that did not accept. It is empty unless the sandbox may be the cause.
func (r reply) sandboxNote(sandbox model.Sandbox) string {
	switch {
	case !sandbox.On:
		return ""
	case process.LooksDenied(r.printed):
		return process.DenialNote
	case r.shows(startFailures): // a runtime reports a module that it may not read as missing
		return "; the sandbox may have hidden a file that it needs"
	}
	return ""
}

// decided is a verdict in the checker's own words, or in the fallback's if it is a silent rejection.
func decided(verdict model.Verdict, said, fallback string) engine.Judgement {
	o := engine.Judgement{Verdict: verdict, Message: oneLine(said)}
	if o.Message == "" && verdict != model.AC {
		o.Message = fallback
	}
	return o
}

const rejected = "the checker rejected the output"

func (c *Checker) rejected() string { return "the " + c.role + " rejected the output" }

func (r reply) unexpected(role, convention string) engine.Judgement {
	return engine.Judgement{Verdict: model.JE, Message: r.explain(fmt.Sprintf("the %s ended with exit code %d (%s)", role, r.code, convention))}
}

func withScore(o engine.Judgement, number string) engine.Judgement {
	o.Score, o.HasScore = parseFloat([]byte(strings.TrimSpace(number)))
	if !o.HasScore {
		return broken("the checker gave the score %s, which is not a number", safetext.Quote([]byte(number)))
	}
	return o
}

func (r reply) boca() engine.Judgement {
	printed := strings.TrimSpace(r.printed)
	lastLine := printed[strings.LastIndexByte(printed, '\n')+1:]
	switch r.code {
	case 4:
		return decided(model.AC, lastLine, "")
	case 5:
		return engine.Judgement{Verdict: model.WA, Message: reply{printed: lastLine}.explain("presentation error")}
	case 6:
		return decided(model.WA, lastLine, rejected)
	}
	return r.unexpected("checker", "a BOCA script accepts with 4 and rejects with 5 or 6")
}
