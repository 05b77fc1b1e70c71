package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store/model"
)

// maxListedBytes bounds the source on a page, and the difference too.
const maxListedBytes = 256 << 10

type enginesView struct {
	layout
	Engines []model.EngineVersion
	Pager   pager
}

func enginesPage(r *request) (view, error) {
	all, err := r.archive.Engines(r.ctx)
	if err != nil {
		return nil, err
	}
	slices.Reverse(all)
	engines, p, err := paginate(r, all)
	return enginesView{layout{Template: "engines", Title: "Engines", Section: "Engines"}, engines, p}, err
}

type engineView struct {
	layout
	Engine       model.EngineVersion
	Facts        []ui.Fact
	Older, Newer *model.EngineVersion
	Against      *model.EngineVersion // what Diff starts from
	Asked        bool                 // for that difference, so it comes first
	Others       []model.EngineVersion
	Diff         *listing
	Files        []listing
	Runs         runTable
	Pager        pager
}

// listing is a source file or a unified diff.
type listing struct {
	Name  string
	Lines []listedLine
	Cut   string // says how to see the rest
}

type listedLine struct{ Class, Text string }

func enginePage(r *request) (view, error) {
	name, err := r.required("name")
	if err != nil {
		return nil, err
	}
	all, err := r.archive.Engines(r.ctx)
	if err != nil {
		return nil, err
	}
	e, err := findEngine(all, name)
	if err != nil {
		return nil, err
	}
	v := engineView{layout: layout{Template: "engine", Title: e.Label(), Section: "Engines", Trail: []link{{"Engines", "/engines"}}}, Engine: e}
	runs, err := r.archive.Runs(r.ctx, model.RunFilter{EngineName: e.Name, Version: e.Version})
	if err != nil {
		return nil, err
	}
	if v.Live, err = r.followUnfinished(runs...); err != nil {
		return nil, err
	}
	if e.Builtin && r.query.Get("against") != "" {
		return nil, builtinHasNoSource(e)
	}
	if e.Builtin {
		v.Facts = given(fact("About", ui.About(e)), fact("Source", "built into pzl, so the archive holds none"))
	} else if err := v.addSource(r, all); err != nil {
		return nil, err
	}
	slices.Reverse(runs)
	v.Runs.Runs, v.Pager, err = paginate(r, runs)
	return v, err
}

func findEngine(all []model.EngineVersion, name string) (model.EngineVersion, error) {
	if e, ok := model.FindVersion(all, name); ok {
		return e, nil
	}
	var labels []string
	for _, e := range slices.Backward(all) {
		labels = append(labels, e.Label())
	}
	return model.EngineVersion{}, model.Unknown("engine version in the archive", name, labels)
}

func (v *engineView) addSource(r *request, all []model.EngineVersion) error {
	e := v.Engine
	program, err := r.archive.Program(r.ctx, e)
	if err != nil {
		return err
	}
	v.Facts = given(append(ui.ProgramFacts(program),
		fact("Added", human.Moment(e.CreatedAt)), fact("From", e.Origin), fact("Git commit", e.GitCommit))...)
	room := maxListedBytes
	for _, file := range program.Files {
		text := ui.FileText(file)
		v.Files = append(v.Files, newListing(file.Name, text, room, r.command("engine", "show", e.Label())))
		room = max(0, room-len(text))
	}
	for i, other := range all {
		switch {
		case other.Name != e.Name || other.Builtin:
		case other.Compare(e) < 0:
			v.Older = &all[i]
		case other.Compare(e) > 0 && v.Newer == nil:
			v.Newer = &all[i]
		}
	}
	return v.addDifference(r, all, program)
}

func differenceURL(from, to model.EngineVersion) string {
	return engineURL(to) + "&against=" + url.QueryEscape(from.Label())
}

// addDifference starts from the version that the against parameter names, or else from the one before.
func (v *engineView) addDifference(r *request, all []model.EngineVersion, program *model.Program) error {
	e := v.Engine
	v.Against, v.Asked, v.Others = v.Older, r.query.Get("against") != "", otherVersions(all, e)
	if v.Asked {
		against, err := findEngine(all, r.query.Get("against"))
		if err != nil {
			return err
		}
		if against.Builtin {
			return builtinHasNoSource(against)
		}
		v.Against = &against
	}
	if v.Against == nil {
		return nil
	}
	if !slices.Contains(v.Others, *v.Against) {
		v.Others = append(v.Others, *v.Against)
	}
	from, err := r.archive.Program(r.ctx, *v.Against)
	if err != nil {
		return err
	}
	diff := ui.ProgramDiff(v.Against.Label(), from, e.Label(), program)
	v.Diff = new(newListing("", diff, maxListedBytes, r.command("engine", "diff", v.Against.Label(), e.Label())))
	markDiff(v.Diff.Lines)
	return nil
}

func builtinHasNoSource(e model.EngineVersion) error {
	return model.Inputf("%s is built into pzl, so the archive holds no source to set against another", e.Label())
}

// otherVersions offers all of the engine's own versions, and then the latest of other engines; each from the newest.
func otherVersions(all []model.EngineVersion, e model.EngineVersion) []model.EngineVersion {
	const maxForeign = 200
	var own, foreign []model.EngineVersion
	for _, other := range slices.Backward(all) {
		switch {
		case other.Builtin || other.ID == e.ID:
		case other.Name == e.Name:
			own = append(own, other)
		case len(foreign) < maxForeign:
			foreign = append(foreign, other)
		}
	}
	return append(own, foreign...)
}

func newListing(name, text string, room int, command string) listing {
	l := listing{Name: name}
	if len(text) > room {
		l.Cut = fmt.Sprintf("Only %s of %s is shown. For all of it: %s", human.Bytes(int64(room)), human.Bytes(int64(len(text))), command)
		text = text[:room]
	}
	for line := range strings.Lines(text) {
		l.Lines = append(l.Lines, listedLine{Text: safetext.Block(strings.TrimSuffix(line, "\n"))})
	}
	return l
}

func markDiff(lines []listedLine) {
	starts := func(i int, prefix string) bool { return i < len(lines) && strings.HasPrefix(lines[i].Text, prefix) }
	for i := range lines {
		switch {
		// A removed line may itself start with dashes, so a file's heading is told by what follows it.
		case starts(i, "@@"), starts(i, "+++ ") && starts(i+1, "@@"), starts(i, "--- ") && starts(i+1, "+++ ") && starts(i+2, "@@"):
			lines[i].Class = "hunk"
		case starts(i, "+"):
			lines[i].Class = "added"
		case starts(i, "-"):
			lines[i].Class = "removed"
		}
	}
}
