package web

import (
	"context"
	"html/template"
	"slices"
	"strings"

	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// These keep a report small enough to mail.
const (
	maxDrawnCases = 30
	maxDrawnSteps = 12
	maxDrawnBytes = 5 << 20
)

// drawnCase is a case's section of a report: the baseline's result beside a later run's.
type drawnCase struct {
	report.Difference
	ID, Baseline, Later string
	Notices             []string
	Results             []resultDetails
	Parting             ui.Parting
	Steps               int
	Frames              []template.HTML
	Opening, Last       int // indexes into Frames
}

// drawCases draws the listed cases from those that matter most, until the report is full.
func drawCases(ctx context.Context, archive *store.Store, c *report.Comparison) (cases []drawnCase, _ error) {
	size := 0
	for _, chosen := range mostImportant(c) {
		if len(cases) == maxDrawnCases || size > maxDrawnBytes {
			break
		}
		drawn := drawnCase{Difference: chosen.Difference, Baseline: ui.Label(c, &c.Runs[0]), Later: ui.Label(c, chosen.later)}
		if err := drawn.draw(ctx, archive, c.Runs[0].Run, chosen.later.Run); err != nil {
			return nil, err
		}
		cases, size = append(cases, drawn), size+drawn.size()
	}
	return cases, nil
}

// candidate is a case of a later run that may be drawn.
type candidate struct {
	report.Difference
	later *report.Figures
}

// mostImportant has the later runs take turns, so that the first one's regressions do not crowd out the second's.
func mostImportant(c *report.Comparison) (candidates []candidate) {
	lists := make([][][]report.Difference, len(c.Runs)-1)
	for i := range lists {
		lists[i] = byImportance(c.Runs[i+1].Delta)
	}
	for rank := range lists[0] {
		for place := range maxDrawnCases {
			for i := range lists {
				if place >= len(lists[i][rank]) {
					continue
				}
				next := candidate{lists[i][rank][place], &c.Runs[i+1]}
				if !slices.ContainsFunc(candidates, func(earlier candidate) bool {
					return earlier.later == next.later && earlier.After.CaseNo == next.After.CaseNo
				}) {
					candidates = append(candidates, next)
				}
			}
		}
	}
	return candidates
}

// byImportance lets regressions fill the report; any other sort leaves room for the next.
// In a scored set Drops starts with the regressions, from the one that lost most. In an exact set one is as bad as another.
func byImportance(v *report.Delta) [][]report.Difference {
	regressed := 0
	for regressed < len(v.Drops) && v.Drops[regressed].Change == report.Regressed {
		regressed++
	}
	lists := [][]report.Difference{v.Drops[:regressed], v.Examples[report.Regressed]}
	for _, list := range [][]report.Difference{
		v.Drops[regressed:], v.Gains, v.Examples[report.Fixed], v.Examples[report.Changed], v.Examples[report.AnswerChanged], v.Examples[report.TermsChanged],
	} {
		lists = append(lists, list[:min(len(list), examplesShown)])
	}
	return lists
}

func (d *drawnCase) draw(ctx context.Context, archive *store.Store, baseline, later model.Run) (err error) {
	baseline, later = tellingRepeats(baseline, later, d.Before, d.After)
	d.ID = sectionID(later.ID, d.After.CaseNo)
	subjects := make([]subject, 2)
	for i, run := range []model.Run{baseline, later} {
		if subjects[i], err = inRun(ctx, archive, run, []int64{d.Before.CaseNo, d.After.CaseNo}[i]); err != nil {
			return err
		}
		if subjects[i].attempt == nil {
			return removedMeanwhile(run)
		}
	}
	if d.Notices, err = termsNotice(ctx, archive, subjects); err != nil {
		return err
	}
	steps, err := newReel(ctx, archive, subjects...)
	if err != nil {
		return err
	}
	d.Results, d.Parting = detailsOf(subjects), steps.parting
	return d.drawSteps(steps)
}

func (d *drawnCase) drawSteps(steps reel) error {
	opening := steps.opening()
	kept := keptSteps(opening.Steps, opening.Step)
	d.Steps, d.Last, d.Opening = opening.Steps, len(kept)-1, slices.Index(kept, opening.Step)
	for _, step := range kept {
		var html strings.Builder
		if err := templates().ExecuteTemplate(&html, "frame", steps.frame(step)); err != nil {
			return err
		}
		d.Frames = append(d.Frames, template.HTML(html.String())) // the template has escaped it
	}
	return nil
}

// keptSteps are all of a few. Of many they are both ends, the opening with its neighbours, and more that halve the widest gaps.
func keptSteps(steps, opening int) []int {
	kept := slices.Compact([]int{0, max(opening-1, 0), opening, min(opening+1, steps-1), steps - 1})
	for len(kept) < min(steps, maxDrawnSteps) {
		widest := 1
		for i := 2; i < len(kept); i++ {
			if kept[i]-kept[i-1] > kept[widest]-kept[widest-1] {
				widest = i
			}
		}
		kept = slices.Insert(kept, widest, (kept[widest-1]+kept[widest])/2)
	}
	return kept
}

// size is about the bytes that the section takes.
func (d *drawnCase) size() (bytes int) {
	const lineMarkup = 64
	for _, html := range d.Frames {
		bytes += len(html)
	}
	for _, result := range d.Results {
		bytes += len(result.Stderr)
		for _, line := range result.Transcript {
			bytes += lineMarkup + len(line.Text)
		}
	}
	return bytes
}
