package judge

import (
	"context"

	"pzl/internal/process"
	"pzl/store/model"
)

type sandboxKey struct{}

// Confining has every judge that is made under the context use a sandbox, if that is on, in place of its task's.
// It is for a machine that takes tasks from others, who must neither lift its sandbox nor widen it.
func Confining(ctx context.Context, sandbox model.Sandbox) context.Context {
	return context.WithValue(ctx, sandboxKey{}, sandbox)
}

func (t Task) sandboxUnder(ctx context.Context) model.Sandbox {
	if imposed, _ := ctx.Value(sandboxKey{}).(model.Sandbox); imposed.On {
		return imposed
	}
	return t.Sandbox
}

// noteDenial adds to the message of a failed case if the sandbox seems to be the cause.
func (j *Judge) noteDenial(r *model.Result) {
	if !j.task.Sandbox.On || j.task.Rechecking {
		return
	}
	if r.Process != nil && process.LooksDenied(string(r.Process.Stderr)) || r.Verdict == model.JE && process.LooksDenied(r.Message) {
		r.Message += "; the sandbox seems to have denied it a file, the network or another process"
	}
}
