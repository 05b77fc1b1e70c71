package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"modernc.org/sqlite"

	"pzl/store/model"
)

func TestARecoveredPanicLetsGoOfTheArchive(t *testing.T) {
	s := newStore(t)
	in := casesOf("broken")
	in.Fill = func(model.CaseSink) error { panic("a fault in a kind") }
	func() {
		defer func() {
			if recover() == nil {
				t.Error("the panic did not reach the caller")
			}
		}()
		_, _, _ = s.Import(t.Context(), in)
	}()

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, writer := range []*Store{openAt(t, s.path, Options{Write: true}), s} {
		_, _, err := writer.Import(ctx, casesOf("whole", "1"))
		check(t, err)
	}
	if names := get[string](t, s, "SELECT group_concat(name) FROM sets"); names != "whole" {
		t.Errorf("the sets are %s", names)
	}
}

func TestAPanicAmongTheAnswersEndsBless(t *testing.T) {
	s := newStore(t)
	set := importCases(t, s, "s", numbered(pageRows)...) // more than are read ahead
	first := allCases(t, s, set)[0]
	defer func() {
		if recover() == nil || get[int](t, s, "SELECT count(*) FROM revisions") != 1 {
			t.Error("the panic did not reach the caller, or left a revision")
		}
	}()
	_, _ = s.Bless(t.Context(), set, "ref@1", func(yield func(model.Result, error) bool) {
		yield(model.Result{CaseID: first.ID}, nil)
		panic("a fault in the caller")
	})
}

// The trigger ends the transaction as a full disk does. Few rows fail as they are flushed, and many in the background.
func TestAFailedBulkInsertLeavesNothing(t *testing.T) {
	s := newStore(t)
	_, err := s.writer.Exec("CREATE TRIGGER refuse BEFORE INSERT ON cases WHEN new.case_no = 5 BEGIN SELECT RAISE(ROLLBACK, 'refused'); END")
	check(t, err)
	for _, count := range []int{5, rowsPerStatement * statementsPerJob} {
		cases := append(numbered(count), strings.Repeat("x", maxInline+1))
		if _, _, err := s.Import(t.Context(), casesOf("s", cases...)); err == nil || !strings.Contains(err.Error(), "refused") {
			t.Fatal(err)
		}
		if rows := get[int](t, s, "SELECT (SELECT count(*) FROM cases) + (SELECT count(*) FROM blobs) + (SELECT count(*) FROM files)"); rows != 0 {
			t.Errorf("of %d cases, %d rows are left", count, rows)
		}
	}
	importCases(t, s, "s", "1")
}

// Even a read can end the transaction, if it has to make room in the cache and the disk is full.
func TestInsertsThatOutliveTheirTransactionLeaveNothing(t *testing.T) {
	s := newStore(t)
	in := casesOf("s", numbered(rowsPerStatement*statementsPerJob)...)
	fill := in.Fill
	in.Fill = func(sink model.CaseSink) error {
		check(t, sink.(*listWriter).tx.exec(t.Context(), "ROLLBACK"))
		return errors.Join(io.ErrShortWrite, fill(sink))
	}
	if _, _, err := s.Import(t.Context(), in); !errors.Is(err, io.ErrShortWrite) {
		t.Error(err)
	}
	if rows := get[int](t, s, "SELECT count(*) FROM cases"); rows != 0 {
		t.Errorf("%d cases are left", rows)
	}
}

func TestNothingIsAddedWithoutAName(t *testing.T) {
	s := newStore(t)
	_, _, engineErr := s.AddEngine(t.Context(), model.NewEngine{})
	_, _, importErr := s.Import(t.Context(), casesOf("", "1"))
	for _, err := range []error{engineErr, importErr} {
		if !model.IsInput(err) || !strings.Contains(err.Error(), "needs a name") {
			t.Errorf("got %v", err)
		}
	}
}

func TestALockThatCannotBeReadIsNotDeath(t *testing.T) {
	s := newStore(t)
	run := recordRun(t, s, importCases(t, s, "s", "1"), accept)
	_, err := s.writer.Exec("UPDATE runs SET status = 'running'")
	check(t, err)
	// A link to itself fails to open even for root.
	lock := s.lockPath(run.ID)
	if err := os.Symlink(lock, lock); err != nil {
		t.Skip(err)
	}
	wantStatus := func(want model.Status) {
		t.Helper()
		got, err := openAt(t, s.path, Options{Write: true}).Run(t.Context(), run.ID)
		if err != nil || got.Status != want {
			t.Errorf("the run is %s, want %s: %v", got.Status, want, err)
		}
	}
	wantStatus(model.Running)
	if err := s.RemoveRuns(t.Context(), []int64{run.ID}); err == nil || !strings.Contains(err.Error(), lock) {
		t.Errorf("removing it: %v", err)
	}
	check(t, os.Remove(lock))
	wantStatus(model.Interrupted)
}

// meanwhile is what the SQL function of that name does, in the middle of a query.
var meanwhile func() error

func init() {
	sqlite.MustRegisterScalarFunction("meanwhile", 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
		return true, meanwhile()
	})
}

func TestARunRemovedWhileItIsReadComesWhole(t *testing.T) {
	s := newStore(t)
	set := importCases(t, s, "s", "1")
	recordRun(t, s, set, accept)
	meanwhile = func() error { return s.RemoveSets(t.Context(), []model.Revision{set}) }
	runs, err := s.findLiveRuns(t.Context(), "meanwhile()")
	if err != nil || len(runs) != 1 || runs[0].Revision.SetName != "s" || runs[0].Engine.Name != "test" {
		t.Errorf("got %+v, %v", runs, err)
	}
	if left := get[int](t, s, "SELECT count(*) FROM runs"); left != 0 {
		t.Error("the run was not removed")
	}
}

func accept(model.Case) model.Result { return model.Result{Verdict: model.AC} }
