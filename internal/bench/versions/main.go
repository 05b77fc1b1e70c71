// Command versions writes an archive for the benchmark: a scored set called "tuned", and a run of it by each of many versions.
// It records made-up results, since running a million cases would take far longer than the rows that read them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"strconv"
	"time"

	"pzl/store"
	"pzl/store/model"
)

func main() {
	path := flag.String("db", "versions.db", "the archive to write")
	versions := flag.Int("versions", 100, "how many versions run the set")
	cases := flag.Int("cases", 1000, "how many cases it has")
	flag.Parse()
	if err := write(context.Background(), *path, *versions, *cases); err != nil {
		log.Fatal(err)
	}
}

func write(ctx context.Context, path string, versions, cases int) (err error) {
	archive, err := store.Open(ctx, path, store.Options{Create: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, archive.Close()) }()
	set, _, err := archive.Import(ctx, model.Import{
		Name: "tuned", Kind: "generic", Declared: model.Settings{Objective: model.Maximise},
		Fill: func(sink model.CaseSink) (err error) {
			for i := 0; i < cases && err == nil; i++ {
				err = errors.Join(sink.File(model.File{Name: fmt.Sprintf("%04d.txt", i)}),
					sink.Case(&model.Case{Line: 1, Input: model.Content{Bytes: fmt.Appendln(nil, i)}}))
			}
			return err
		},
	})
	for version := 1; version <= versions && err == nil; version++ {
		err = record(ctx, archive, set, version)
	}
	return err
}

// record gives a version another score on nearly every case, a little better on the whole, and a crash on one in 500.
func record(ctx context.Context, archive *store.Store, set model.Revision, version int) error {
	random := rand.New(rand.NewPCG(uint64(version), 1))
	var results []model.Result
	for c, err := range archive.Cases(ctx, set, model.Span{First: 1, Last: set.Cases}) {
		if err != nil {
			return err
		}
		score := 100_000 + 100*int(c.No) + 50*version + random.IntN(2000)
		spent := time.Millisecond + time.Duration(random.IntN(1e6))
		result := model.Result{
			CaseID: c.ID, CaseNo: c.No, Verdict: model.AC, HasScore: true, Score: float64(score), Time: spent,
			Output: model.Content{Bytes: fmt.Appendln(nil, score)}, Process: &model.Process{Wall: 2 * spent, MemoryKB: 1500},
		}
		if random.IntN(500) == 0 {
			result.Verdict, result.HasScore, result.Score, result.Process.ExitCode = model.RE, false, 0, 1
		}
		results = append(results, result)
	}
	source := model.ProgramFile{Name: "sol.py", Data: []byte("# version " + strconv.Itoa(version))}
	engine, _, err := archive.AddEngine(ctx, model.NewEngine{Name: "sol", Program: &model.Program{Language: "python", Files: []model.ProgramFile{source}}})
	if err != nil {
		return err
	}
	recorder, err := archive.StartRun(ctx, model.Run{Revision: set, Engine: engine, Jobs: 1}, false)
	if err != nil {
		return err
	}
	return errors.Join(recorder.Record(ctx, [][]model.Result{results}), recorder.Finish(ctx, model.Complete))
}
