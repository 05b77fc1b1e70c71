package report

import (
	"bytes"
	"context"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/internal/fault"
	"pzl/internal/model"
	"pzl/store"
)

// FindCase returns the case that a user means by its number or by its file's name.
func FindCase(ctx context.Context, archive *store.Store, revision model.Revision, name string) (model.StoredCase, error) {
	if no, err := strconv.ParseInt(strings.ReplaceAll(name, ",", ""), 10, 64); err == nil {
		return archive.Case(ctx, revision, no)
	}
	files, err := archive.Files(ctx, revision)
	if err != nil {
		return model.StoredCase{}, err
	}
	var names []string
	var found []model.FileSpan
	for _, file := range files {
		names = append(names, file.Name)
		if base := path.Base(file.Name); name == file.Name || name == base || name+path.Ext(base) == base {
			found = append(found, file)
		}
	}
	switch {
	case len(found) == 0:
		return model.StoredCase{}, fault.Unknown("file of "+revision.SetName, name, names)
	case len(found) > 1:
		return model.StoredCase{}, fault.Inputf("%q could be %s or %s; give the whole name", name, found[0].Name, found[1].Name)
	case found[0].First != found[0].Last:
		return model.StoredCase{}, fault.Inputf("%s holds cases %d to %d; name one by its number", found[0].Name, found[0].First, found[0].Last)
	}
	return archive.Case(ctx, revision, found[0].First)
}

// Attempt is one run's result on a case.
type Attempt struct {
	Run    model.Run
	Result *model.StoredResult
	Change Change // from the attempt before it, by the same engine's name if there is one
	First  bool   // there is no attempt before it, and so no Change
	Best   bool   // in a scored set: no attempt under the set's checker has a better score
}

// Remark says what happened at an attempt, if anything did.
func (a Attempt) Remark() string {
	var remarks []string
	if remark := [...]string{AnswerChanged: "answer changed", Fixed: "fixed here", Regressed: "broke here"}[a.Change]; remark != "" {
		remarks = append(remarks, remark)
	}
	if a.Best {
		remarks = append(remarks, "best")
	}
	return strings.Join(remarks, ", ")
}

// CaseHistory returns every result on record for a case, in version order.
func CaseHistory(ctx context.Context, archive *store.Store, set model.Revision, caseID int64) ([]Attempt, error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	if err != nil {
		return nil, err
	}
	var (
		attempts  []Attempt
		attempted []model.Run
		results   = make(map[int64]*model.StoredResult) // by run
		answers   = make(map[int64]model.Case)          // by case list
	)
	for _, run := range inVersionOrder(runs) {
		result, err := archive.Result(ctx, run, caseID)
		if err != nil {
			return nil, err
		}
		if result == nil {
			continue
		}
		if _, known := answers[run.Revision.ListID]; !known {
			stored, err := archive.Case(ctx, run.Revision, result.CaseNo)
			if err != nil {
				return nil, err
			}
			answers[run.Revision.ListID] = stored.Case
		}
		attempt := Attempt{Run: run, Result: result, First: len(attempts) == 0}
		if before := predecessor(attempted, run); before != nil {
			if attempt.Change = changeBetween(results[before.ID], result); !sameAnswer(answers[before.Revision.ListID], answers[run.Revision.ListID]) {
				attempt.Change = AnswerChanged
			}
		}
		attempts, attempted, results[run.ID] = append(attempts, attempt), append(attempted, run), result
	}
	markBest(attempts, set)
	return attempts, nil
}

// changeBetween is classify for whole results.
func changeBetween(before, after *model.StoredResult) Change {
	change := classify(&model.Outcome{Verdict: before.Verdict, Score: before.Score}, &model.Outcome{Verdict: after.Verdict, Score: after.Score})
	if change == Unchanged && (after.Verdict == model.WA || after.Verdict == model.Unjudged) && !sameContent(before.Output, after.Output) {
		return Changed
	}
	return change
}

func sameAnswer(a, b model.Case) bool {
	return a.HasAnswer == b.HasAnswer && sameContent(a.Answer, b.Answer)
}

func sameContent(a, b model.Content) bool {
	if a.Large != nil && b.Large != nil {
		return a.Large.Digest == b.Large.Digest
	}
	return a.Size() == b.Size() && bytes.Equal(a.Bytes, b.Bytes)
}

func markBest(attempts []Attempt, set model.Revision) {
	scale := Scale{Objective: set.Settings.Objective}
	counts := func(a Attempt) bool {
		return scale.Objective.Scored() && a.Result.Verdict == model.AC && a.Result.HasScore && a.Run.Revision.CheckerDigest == set.CheckerDigest
	}
	for i, attempt := range attempts {
		attempts[i].Best = counts(attempt) && !slices.ContainsFunc(attempts, func(other Attempt) bool {
			return counts(other) && scale.Gain(other.Result.Score-attempt.Result.Score) > 0
		})
	}
}

// LatestOn returns the newest result on one of a revision's cases, or nil. It passes over
// those that were judged by another answer, whose verdicts would not fit beside this one.
func LatestOn(ctx context.Context, archive *store.Store, revision model.Revision, c model.Case) (*Attempt, error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: revision.SetID})
	for _, run := range slices.Backward(runs) {
		result, err := archive.Result(ctx, run, c.ID)
		if err != nil {
			return nil, err
		}
		if result == nil {
			continue
		}
		then, err := archive.Case(ctx, run.Revision, result.CaseNo)
		if err != nil {
			return nil, err
		}
		if sameAnswer(then.Case, c) {
			return &Attempt{Run: run, Result: result}, nil
		}
	}
	return nil, err
}

// maxSceneBytes is how much of each text is drawn: all of any built-in kind's, and the start of a huge generic file.
const maxSceneBytes = 16 << 20

// Scene gathers what a kind needs to draw a case, with a result unless that is nil.
func Scene(ctx context.Context, archive *store.Store, revision model.Revision, c model.Case, result *model.StoredResult) (engine.Kind, engine.Scene, error) {
	scene := engine.Scene{HasAnswer: c.HasAnswer}
	kind, err := registry.Find(revision.Kind)
	read := func(content model.Content) (data []byte) {
		if scene.Cut = scene.Cut || content.Size() > maxSceneBytes; err == nil {
			data, err = io.ReadAll(io.LimitReader(archive.OpenContent(ctx, content), maxSceneBytes))
		}
		return data
	}
	scene.Input = read(c.Input)
	if c.HasAnswer {
		scene.Answer = read(c.Answer)
	}
	if result != nil {
		scene.Output, scene.HasOutput, scene.Accepted = read(result.Output), true, result.Verdict == model.AC
	}
	return kind, scene, err
}
