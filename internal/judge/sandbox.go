package judge

import (
	"cmp"
	"context"
	"strings"

	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/store/model"
)

type sandboxKey struct{}

// Confining has every judge that is made under the context use a sandbox, if that is on, even for a free task.
// It is for a machine that takes tasks from others, who must neither lift its sandbox nor widen it.
func Confining(ctx context.Context, sandbox model.Sandbox) context.Context {
	return context.WithValue(ctx, sandboxKey{}, sandbox)
}

// sandboxUnder refuses a confined task whose folders are not the imposed ones, since its results are recorded with its own.
func (t Task) sandboxUnder(ctx context.Context) (model.Sandbox, error) {
	imposed, _ := ctx.Value(sandboxKey{}).(model.Sandbox)
	if !imposed.On {
		return t.Sandbox, nil
	}
	if here, asked := process.Resolved(imposed), process.Resolved(t.Sandbox); asked.On && !here.Equal(asked) {
		return imposed, program.Unavailablef("the worker's sandbox opens %s, and the run's opens %s; give both the same option Read",
			opened(here), opened(asked))
	}
	return imposed, nil
}

func opened(sandbox model.Sandbox) string {
	return cmp.Or(strings.Join(sandbox.Read, " and "), "no folder")
}

// noteDenial adds to the message of a failed case if the sandbox seems to be the cause.
func (j *Judge) noteDenial(r *model.Result) {
	if !j.task.Sandbox.On || j.task.Rechecking || strings.HasSuffix(r.Message, process.DenialNote) {
		return
	}
	if r.Process != nil && process.LooksDenied(string(r.Process.Stderr)) || r.Verdict == model.JE && process.LooksDenied(r.Message) {
		r.Message += process.DenialNote
	}
}
