package web

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"pzl/store/model"
)

// addTuned makes a generic set whose inputs start with the features N, which is 7 times the case's number modulo 101, and SHAPE.
func (f *fixture) addTuned(name string, cases int, settings model.Settings) model.Revision {
	set, _, err := f.archive().Import(f.t.Context(), model.Import{
		Name: name, Origin: name, Kind: "generic", SourceDigest: fmt.Sprint(name, cases), Declared: settings,
		Chosen: model.Choices{Features: &[]string{"N", "SHAPE"}, RankBy: settings.RankBy},
		Fill: func(sink model.CaseSink) (err error) {
			for no := 1; no <= cases && err == nil; no++ {
				input := fmt.Sprintln(7*no%101, []string{"tree", "grid", "ring"}[no%3], no)
				err = errors.Join(sink.File(model.File{Name: fmt.Sprintf("%04d.in", no)}), sink.WholeFile(strings.NewReader(input), strings.NewReader("yes\n")))
			}
			return err
		},
	})
	f.check(err)
	return set
}

// runAs records a run with the revision, parameters and selection of plan.
func (f *fixture) runAs(plan model.Run, engine, source string, adjust func(*model.Result), grades ...model.Grade) {
	var err error
	plan.Engine, _, err = f.writer.AddEngine(f.t.Context(), model.NewEngine{Name: engine, Program: &model.Program{
		Language: "python", Main: "sol.py", Files: []model.ProgramFile{{Name: "sol.py", Data: []byte(source)}},
	}})
	f.check(err)
	plan.Jobs = 1
	recorder, err := f.writer.StartRun(f.t.Context(), plan, false)
	f.check(err)
	status, spans := model.Partial, plan.Selection
	if spans == nil {
		status, spans = model.Complete, model.Selection{{First: 1, Last: plan.Revision.Cases}}
	}
	for _, span := range spans {
		f.record(recorder, span, adjust)
	}
	if grades != nil {
		recorder.SetGrades(grades)
	}
	f.check(recorder.Finish(f.t.Context(), status))
}

// scoring gives case N the score base + step × N, and the metric steps = 1000 − N.
func scoring(base, step float64) func(*model.Result) {
	return func(r *model.Result) {
		r.HasScore, r.Score = true, base+step*float64(r.CaseNo)
		r.Metrics = model.Vars{{Name: "steps", Value: strconv.FormatInt(1000-r.CaseNo, 10)}}
		r.Process = &model.Process{Wall: time.Second, MemoryKB: 1024 * (1 + r.CaseNo%50)}
	}
}

// addMarked has two runs of a set with groups, of which the second loses the large one.
func (f *fixture) addMarked() {
	marked := f.addTuned("marked", 4, model.Settings{Objective: model.Exact, Scoring: &model.Scoring{Bounded: true, Groups: []model.Group{
		{Aggregate: model.SumOfParts}, {Name: "small", Aggregate: model.AllOrNothing}, {Name: "large", Aggregate: model.AllOrNothing},
	}}})
	grade := func(group string, verdict model.Verdict, points, most float64) model.Grade {
		return model.Grade{Group: group, Verdict: verdict, HasPoints: true, Points: points, Max: &most}
	}
	f.runAs(model.Run{Revision: marked}, "ioi", "1", nil, grade("", model.AC, 100, 100), grade("small", model.AC, 30, 30), grade("large", model.AC, 70, 70))
	f.runAs(model.Run{Revision: marked}, "ioi", "2", failEvery(4, "no"), grade("", model.WA, 30, 100), grade("small", model.AC, 30, 30), grade("large", model.WA, 0, 70))
}

const longName = "simulated-annealing-with-restarts-and-a-long-name"

// addListExamples makes the runs that the tests of lists and charts know by number.
func (f *fixture) addListExamples() {
	f.archive()
	many := f.addSet("many", 400, model.Exact) // 1 to 3
	f.run(many, "sol", "1", nil)
	f.run(many, "sol", "2", failEvery(3, "no"))
	f.runAs(model.Run{Revision: many, Selection: model.Selection{{First: 11, Last: 40}, {First: 301, Last: 390}}}, "sol", "3", failEvery(10, "no"))

	wide := f.addTuned("wide", 60, model.Settings{Objective: model.Maximise}) // 4 to 8
	for version := range 4 {
		f.run(wide, longName+"-A", strconv.Itoa(version), scoring(4_612_345_678, float64(-1000*version)))
	}
	f.run(wide, longName+"-B", "B", func(r *model.Result) {
		scoring(4_612_000_000, 12345)(r)
		if r.CaseNo == 9 {
			r.Verdict, r.HasScore, r.Score, r.Message = model.RE, false, 0, "exit code 1"
		}
	})

	swept := f.addTuned("swept", 4, model.Settings{Objective: model.Minimise}) // 9 to 14
	for k := 1; k <= 2; k++ {
		for _, temperature := range []float64{20, 5, 10} {
			params := model.Vars{{Name: "T", Value: fmt.Sprint(temperature)}, {Name: "K", Value: strconv.Itoa(k)}, {Name: "SAME", Value: "1"}}
			f.runAs(model.Run{Revision: swept, Params: params}, "tune", "1", scoring(temperature*float64(k), 0))
		}
	}

	f.addMarked() // 15 and 16

	// 17 to 19: the first version ran on other cases.
	f.run(f.addTuned("revised", 2, model.Settings{Objective: model.Maximise}), "grow", "1", scoring(10, 0))
	revised := f.addTuned("revised", 3, model.Settings{Objective: model.Maximise})
	f.run(revised, "grow", "2", scoring(60, 0))
	f.run(revised, "grow", "3", scoring(50, 0))

	large := f.addSet("large", 1500, model.Maximise) // 20 and 21
	f.run(large, "big", "1", scoring(5, 0))
	f.run(large, "big", "2", scoring(6, 0))
	f.addSet("unrun", 1, model.Exact)
}
