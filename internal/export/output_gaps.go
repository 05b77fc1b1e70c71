package export

import (
	"fmt"
	"slices"
	"strings"

	"pzl/internal/text/human"
	"pzl/store/model"
)

// lack is what is amiss with a case's output. Its text has a place for the count.
type lack string

const (
	notRun      lack = "no output for %s that the run has not judged"
	noOutput    lack = "no output for %s that failed"
	cutShort    lack = "the output may be cut short for %s that crashed or broke a limit"
	notAccepted lack = "the output was not accepted for %s"
)

const spansNamed = 10

// gap is the cases with one lack.
type gap struct {
	lack         lack
	count, named int64
	spans        []model.Span // the first of them
}

func (w *outputWriter) note(what lack, caseNo int64) {
	at := slices.IndexFunc(w.gaps, func(g *gap) bool { return g.lack == what })
	if at < 0 {
		at, w.gaps = len(w.gaps), append(w.gaps, &gap{lack: what})
	}
	g := w.gaps[at]
	g.count++
	switch last := len(g.spans) - 1; {
	case last >= 0 && g.spans[last].Last == caseNo-1:
		g.spans[last].Last = caseNo
	case len(g.spans) < spansNamed:
		g.spans = append(g.spans, model.Span{First: caseNo, Last: caseNo})
	default:
		return
	}
	g.named++
}

func (g *gap) describe(files []model.FileSpan) string {
	var places []string
	for _, span := range g.spans {
		names := model.FileOf(files, span.First).Name
		if last := model.FileOf(files, span.Last).Name; last != names {
			names += " to " + last
		}
		places = append(places, fmt.Sprintf("%s (%s)", model.Selection{span}, names))
	}
	list := strings.Join(places, ", ")
	if g.count > g.named {
		list += " and " + human.Count(g.count-g.named) + " more"
	}
	return fmt.Sprintf(string(g.lack), human.Plural(g.count, "case")) + ": " + list
}

// remarks say where the files are not a whole, accepted output of the program.
func (w *outputWriter) remarks() (remarks []string) {
	for _, g := range w.gaps {
		remarks = append(remarks, g.describe(w.files))
	}
	if w.heldPlaces {
		remarks = append(remarks, fmt.Sprintf("in a file of several answers, a line %q stands for each that is missing", noAnswer))
	}
	switch settings := w.run.Revision.Settings; {
	case settings.Interactor.Method == model.CheckTestlib:
		remarks = append(remarks, "the outputs are what the interactor wrote for the checker")
	case settings.Passes > 1:
		remarks = append(remarks, "each output is that of its case's last pass")
	}
	return remarks
}
