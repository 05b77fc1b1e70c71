package console

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"pzl/importer"
	"pzl/internal/text/human"
	"pzl/internal/text/lazyregexp"
	"pzl/internal/text/naming"
	"pzl/internal/text/safetext"
	"pzl/store"
	"pzl/store/model"
)

// heuristicInput matches a case of an AtCoder Heuristic Contest's tools folder.
var heuristicInput = lazyregexp.New(`/in[A-Z]?/\d{4}\.txt$`)

// warnOfUnjudged says what would give a verdict to the cases of a run that have none.
func (out *Console) warnOfUnjudged(ctx context.Context, archive *store.Store, run model.Run) {
	if run.Tally[model.Unjudged] == 0 {
		return
	}
	cases := human.Plural(run.Tally[model.Unjudged], "case")
	if files, err := archive.Files(ctx, run.Revision); err == nil && len(files) > 0 {
		if advice := out.scorerAdvice(run.Revision, files[0].File); advice != "" {
			out.Warn(cases + " UNJUDGED, for lack of a scorer; " + advice)
			return
		}
	}
	out.Warn(fmt.Sprintf("%s UNJUDGED, for lack of an answer; to take a trusted engine's answers: %s",
		cases, out.Command("bless", run.Revision.SetName, "--engine", "ENGINE")))
}

// WarnOfMissingScorer speaks up for a heuristic contest's inputs that were imported with nothing to judge them.
func (out *Console) WarnOfMissingScorer(imported importer.Imported) {
	if len(imported.Files) == 0 {
		return
	}
	if advice := out.scorerAdvice(imported.Set, imported.Files[0]); advice != "" {
		out.Warn(imported.Set.SetName + " looks like a heuristic contest's inputs, and has no scorer; " + advice)
	}
}

// scorerAdvice is empty unless a set lacks a scorer, and not answers: a heuristic problem has no right ones to bless.
func (out *Console) scorerAdvice(set model.Revision, first model.File) string {
	input := filepath.Join(set.Origin, first.Name)
	isJudged := set.Answered > 0 || set.Settings.Checker.Method != model.CheckDefault || set.Settings.Interactor.Method != model.CheckDefault
	if isJudged || set.OwnCheck != model.ReadsTokens || !heuristicInput.MatchString(filepath.ToSlash(input)) {
		return ""
	}
	tools := filepath.Dir(filepath.Dir(input))
	scorer := cmp.Or(firstFile(tools, "src/bin/vis.rs", "src/bin/score.rs", "vis", "vis.exe"), "PATH")
	advice, objective := "give it one: ", set.Settings.Objective
	if !objective.Scored() {
		advice, objective = "give it one, with min for max if lower is better: ", model.Maximise
	}
	advice += out.Command("edit", set.SetName, "--checker", "scorer:"+scorer, "--objective", string(objective))
	if tester := firstFile(tools, "src/bin/tester.rs", "tester", "tester.exe"); tester != "" {
		advice += "\nIf the problem is interactive, give --interactor " + safetext.Shell("tester:"+tester) + " in place of --checker."
	}
	return advice
}

// firstFile is the first of some files below dir that exists, as the user would type it, or empty.
func firstFile(dir string, names ...string) string {
	for _, name := range names {
		file := filepath.Join(dir, name)
		if info, err := os.Stat(file); err != nil || info.IsDir() {
			continue
		}
		if short, err := filepath.Rel(naming.Origin("."), file); err == nil && filepath.IsLocal(short) {
			return short
		}
		return file
	}
	return ""
}
