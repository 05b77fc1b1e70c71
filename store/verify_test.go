package store

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pzl/store/model"
)

var flips = flag.Int("flips", 100, "how many bits TestAFlippedBitIsCaughtOrChangesNothing flips")

// contentsOf is every row and every view, and so all that a later verdict could depend on.
func contentsOf(t *testing.T, s *Store) (lines []string) {
	t.Helper()
	var tables []string
	// The counters may only skip ahead, which changes numbers and no verdict.
	check(t, s.reader.Select(&tables, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('case_id_counter', 'sqlite_sequence')"))
	for _, table := range tables {
		columns := get[string](t, s, fmt.Sprintf(`SELECT group_concat('"' || name || '"') FROM pragma_table_info('%s') WHERE name NOT LIKE '%%seal'`, table))
		lines = append(lines, rowsOf(t, s, "SELECT "+columns+" FROM "+table)...)
	}
	return append(lines, viewsOf(t, s)...)
}

func TestAFlippedBitIsCaughtOrChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "flipped.db")
	s := filledStore(t)
	want := contentsOf(t, s)
	check(t, s.Backup(t.Context(), path))
	sound, err := os.ReadFile(path)
	check(t, err)
	random, caught := rand.New(rand.NewPCG(1, 1)), 0
	for range *flips {
		// Most of a small archive is the zeros of unused space.
		at, bit := random.IntN(len(sound)-3), random.IntN(8)
		for string(sound[at:at+4]) == "\x00\x00\x00\x00" {
			at = random.IntN(len(sound) - 3)
		}
		flipped := slices.Clone(sound)
		flipped[at] ^= 1 << bit
		check(t, os.WriteFile(path, flipped, 0o600))
		s, err := Open(t.Context(), path, Options{})
		if err != nil {
			caught++
			continue
		}
		if problems, err := s.Verify(t.Context()); err != nil || len(problems) > 0 {
			caught++
		} else if !slices.Equal(contentsOf(t, s), want) {
			t.Errorf("bit %d of byte %d changed the contents unseen, near %q", bit, at, sound[max(at-20, 0):at+4])
		}
		check(t, s.Close())
	}
	t.Logf("%d of %d flips were caught", caught, *flips)
	if caught < *flips/4 {
		t.Error("too few of the flips hit data to show anything")
	}
}

// Flips seldom hit a rare column, so each is also changed on purpose.
func TestVerifySeesAChangeToAnyColumn(t *testing.T) {
	s := filledStore(t)
	var columns []struct{ Table, Name string }
	check(t, s.reader.Select(&columns, `SELECT t.name AS "table", c.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT IN ('case_id_counter', 'sqlite_sequence') AND t.name || c.name <> 'chunksseq'`))
	for _, c := range columns {
		conn, err := s.writer.Connx(t.Context())
		check(t, err)
		change := fmt.Sprintf(`PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON; BEGIN;
			UPDATE %s SET "%s" = CASE typeof("%[2]s") WHEN 'integer' THEN "%[2]s" + 1000 WHEN 'null' THEN 1 ELSE "%[2]s" || ' ' END`, c.Table, c.Name)
		_, err = conn.ExecContext(t.Context(), change)
		check(t, err)
		var problems []string
		for _, verify := range []func() ([]string, error){
			func() ([]string, error) { return tx{Conn: conn}.brokenSeals(t.Context(), allSeals...) },
			func() ([]string, error) { return verifyBlobs(t.Context(), tx{Conn: conn}) },
			func() ([]string, error) { return verifyForeignKeys(t.Context(), tx{Conn: conn}) },
		} {
			found, err := verify()
			check(t, err)
			problems = append(problems, found...)
		}
		if len(problems) == 0 {
			t.Errorf("a change to %s.%s goes unseen", c.Table, c.Name)
		}
		_, err = conn.ExecContext(t.Context(), "ROLLBACK")
		check(t, err)
		check(t, conn.Close())
	}
}

func TestALaterWriteDoesNotHideDamage(t *testing.T) {
	s := newStore(t)
	set := importCases(t, s, "s", "1=1")
	_, err := s.writer.Exec(`UPDATE revisions SET declared = replace(declared, '"limits":{}', '"limits":{"time_ns":5}')`)
	check(t, err)
	importCases(t, s, set.SetName, "2=2")
	if problems, err := s.Verify(t.Context()); err != nil || len(problems) != 1 || !strings.Contains(problems[0], "settings") {
		t.Errorf("got %q, %v", problems, err)
	}
}

func TestDamageIsNotCopiedUnderANewDigest(t *testing.T) {
	s := newStore(t)
	set := importCases(t, s, "s", "1=1", "2")
	run := recordRun(t, s, set, func(model.Case) model.Result { return model.Result{Verdict: model.AC, Output: content("1")} })
	_, err := s.writer.Exec("UPDATE results SET output = '9'; UPDATE cases SET line = 9")
	check(t, err)
	_, reuseErr := s.StartRun(t.Context(), run, true)
	_, blessErr := s.Bless(t.Context(), set, "ref@1", func(func(model.Result, error) bool) {})
	if !errors.Is(reuseErr, ErrDamaged) || !errors.Is(blessErr, ErrDamaged) {
		t.Errorf("reuse gave %v, and bless %v", reuseErr, blessErr)
	}
}
