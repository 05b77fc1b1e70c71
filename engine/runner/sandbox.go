package runner

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pzl/importer"
	"pzl/internal/held"
	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/internal/text/human"
	"pzl/internal/text/naming"
	"pzl/store/model"
)

// checkSandbox fails before anything is imported or built. A coordinator leaves that to its workers.
func (c Control) checkSandbox() error {
	if c.Cluster != nil {
		return nil
	}
	return process.CheckSandbox(c.Sandbox)
}

// mentionSandbox is for programs that are likely to be other people's.
func (c Control) mentionSandbox() {
	if !c.Sandbox.On {
		c.Notify("These programs run with your own rights, and can read the answers; option Sandbox confines them.")
	}
}

// fenceFor is how the programs that are to run on a set are gathered.
func fenceFor(set model.Revision, sandbox model.Sandbox) program.Options {
	if !sandbox.On {
		return program.Options{}
	}
	return program.Options{Sandbox: sandbox, Tests: sourcesOf(set)}
}

// sourcesOf lists the files and folders that a set was read from.
func sourcesOf(set model.Revision) []string {
	sources := filepath.SplitList(set.Origin)
	if set.Reading.Answers != "" {
		return append(sources, set.Reading.Answers)
	}
	for _, source := range slices.Clone(sources) {
		if answer := answerNear(source, set); answer != "" {
			sources = append(sources, answer)
		}
	}
	return sources
}

// answerNear is the answer that an import finds for a source that is a single input file, or else empty.
func answerNear(source string, set model.Revision) string {
	info, err := os.Stat(source)
	isPacked := slices.Contains([]string{".zip", ".kpp", ".tar", ".gz", ".tgz"}, strings.ToLower(filepath.Ext(source)))
	if err != nil || !info.Mode().IsRegular() || isPacked {
		return ""
	}
	// It only lists a folder or two, so there is nothing to cancel.
	problem, err := importer.Open(context.Background(), source,
		importer.Options{Kind: set.Kind, Order: set.Reading.Order, InputGlob: set.Reading.InputGlob, AnswerGlob: set.Reading.AnswerGlob})
	if err != nil {
		return ""
	}
	defer problem.Close()
	if name := problem.Files[0].AnswerName; name != "" {
		return naming.Origin(filepath.Join(filepath.Dir(source), filepath.FromSlash(name)))
	}
	return ""
}

// gitCommitUnder is empty in a sandbox, since git runs the commands that a repository's own settings name.
func gitCommitUnder(sandbox model.Sandbox, file string) string {
	if sandbox.On {
		return ""
	}
	return program.GitCommit(file)
}

// checkHidden makes sure that the sandbox keeps programs from the answers. A folder that the user has opened gets only a warning.
func checkHidden(set model.Revision, sandbox model.Sandbox, warn func(string)) error {
	if !sandbox.On {
		return nil
	}
	readable := process.Readable(sandbox)
	for _, secret := range append(sourcesOf(set), held.Paths()...) {
		at := slices.IndexFunc(readable, func(dir string) bool { return naming.Holds(dir, secret) })
		switch {
		case !naming.Exists(secret):
		case at < 0:
			if part := slices.IndexFunc(sandbox.Read, func(dir string) bool { return naming.Holds(secret, dir) }); part >= 0 {
				warn(fmt.Sprintf("option Read %s lets programs read a part of %s, which has the answers", sandbox.Read[part], secret))
			}
		case slices.Contains(sandbox.Read, readable[at]):
			warn(fmt.Sprintf("option Read %s lets programs read %s, which has the answers", readable[at], secret))
		default:
			return model.Inputf("option Sandbox cannot keep programs from %s, which has the answers, since their languages need %s; move it elsewhere", secret, readable[at])
		}
	}
	warnOfCopies(sandbox, warn)
	return nil
}

// warnOfCopies is for a folder that holds pzl's own copies: of a case's files for its checker, and of every program.
func warnOfCopies(sandbox model.Sandbox, warn func(string)) {
	places := []string{os.TempDir()}
	if cache, err := program.CacheDir(); err == nil {
		places = append(places, cache)
	}
	for _, dir := range sandbox.Read {
		for _, place := range places {
			if naming.Holds(dir, naming.Origin(place)) {
				warn(fmt.Sprintf("option Read %s lets programs read %s, where pzl puts copies of answers and of other programs", dir, place))
			}
		}
	}
}

// warnOfLeftOut explains the build that is likely to fail next.
func (c candidate) warnOfLeftOut(warn func(string)) {
	files := make(map[string][]string)
	for _, withheld := range program.LeftOut(c.program) {
		files[withheld.Why] = append(files[withheld.Why], withheld.File)
	}
	for _, why := range slices.Sorted(maps.Keys(files)) {
		shown := files[why][0]
		if others := len(files[why]) - 1; others > 0 {
			shown += " and " + human.Plural(others, "other file")
		}
		warn(fmt.Sprintf("option Sandbox keeps %s from %s: %s", shown, c.label, why))
	}
}

// checkKept refuses a version from the archive that holds more than the sandbox would have let it gather.
func (c candidate) checkKept(set model.Revision, sandbox model.Sandbox) error {
	if c.known == nil || c.pending.Program != nil {
		return nil
	}
	inPackage := set.Settings.Format != "" && set.Origin != "" && naming.Holds(set.Origin, c.known.Origin)
	return program.CheckKept(c.program, c.known.Origin, inPackage, fenceFor(set, sandbox))
}

// sandboxToResume keeps a confined run confined. Its folders must be asked for again, since the archive may be someone else's.
func sandboxToResume(run model.Run, asked model.Sandbox) (model.Sandbox, error) {
	switch {
	case !run.Sandbox.On:
		return asked, nil
	case slices.Equal(run.Sandbox.Read, asked.Read):
		return run.Sandbox, nil
	case len(run.Sandbox.Read) == 0:
		return asked, model.Inputf("run %d began without option Read, and a run goes on as it began", run.ID)
	}
	return asked, model.Inputf("run %d began with option Read %s; give just that again to resume it", run.ID, strings.Join(run.Sandbox.Read, " option Read "))
}

// sandboxOfBoth is what can be said of a run whose outputs were made in one sandbox and judged in another.
func sandboxOfBoth(first, second model.Sandbox) model.Sandbox {
	if !first.On || !second.On {
		return model.Sandbox{}
	}
	return model.Sandbox{On: true, Read: slices.Compact(slices.Sorted(slices.Values(slices.Concat(first.Read, second.Read))))}
}
