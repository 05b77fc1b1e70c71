package runner

import (
	"context"
	"strings"

	"pzl/internal/program"
	"pzl/store"
	"pzl/store/model"
)

const commitPrefix = "git:"

// commitEngine is fileEngine for git:REV:PATH. Without a label the engine is REV:NAME, which leaves NAME to the working file.
func commitEngine(ctx context.Context, archive *store.Store, label, argument string, options program.Options) (candidate, error) {
	revision, file, _ := strings.Cut(strings.TrimPrefix(argument, commitPrefix), ":")
	if revision == "" || file == "" {
		return candidate{}, model.Inputf("%q needs a revision and a path, as in git:origin/main:sol.cpp", argument)
	}
	pending, err := newEngine(label, file)
	if err != nil {
		return candidate{}, err
	}
	if label == "" {
		// It is built as the working file is, so that the two differ only in their sources.
		if pending, options, err = inherit(ctx, archive, pending, options); err != nil {
			return candidate{}, err
		}
		pending = namedAfter(revision, pending)
	}
	if pending, options, err = inherit(ctx, archive, pending, options); err != nil {
		return candidate{}, err
	}
	if pending.Program, pending.GitCommit, err = program.LoadCommit(ctx, revision, file, options); err != nil {
		return candidate{}, err
	}
	return candidate{label: argument, program: pending.Program, gitCommit: pending.GitCommit, pending: pending}, nil
}

func namedAfter(revision string, working model.NewEngine) model.NewEngine {
	if revision == "@" || strings.HasPrefix(revision, "@~") || strings.HasPrefix(revision, "@^") {
		revision = "HEAD" + revision[1:]
	}
	named := model.NewEngine{Origin: working.Origin}
	for _, name := range working.Names {
		named.Names = append(named.Names, strings.ReplaceAll(revision, "@", "_")+":"+name)
	}
	return named
}
