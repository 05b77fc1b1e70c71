package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strings"
)

// Verify checks SQLite's own structure, the foreign keys, and every stored digest
// and total against the rows. It returns what is wrong; an error means that it could not look.
func (s *Store) Verify(ctx context.Context) (problems []string, err error) {
	checks := []func(context.Context, tx) ([]string, error){verifyStructure, verifyForeignKeys, verifyBlobs, verifyLists, verifyRuns}
	err = s.explain(s.snapshot(ctx, func(t tx) error {
		for _, check := range checks {
			found, err := check(ctx, t)
			problems = append(problems, found...)
			if err != nil {
				return err
			}
		}
		return nil
	}))
	if errors.Is(err, ErrDamaged) {
		return append(problems, err.Error()), nil
	}
	return problems, err
}

func verifyStructure(ctx context.Context, t tx) ([]string, error) {
	var findings []string
	if err := t.SelectContext(ctx, &findings, "PRAGMA integrity_check(20)"); err != nil || findings[0] == "ok" {
		return nil, err
	}
	return strings.Split(strings.Join(findings, "\n"), "\n"), nil
}

func verifyForeignKeys(ctx context.Context, t tx) (problems []string, err error) {
	err = t.SelectContext(ctx, &problems, `
		SELECT count(*) || ' rows of ' || "table" || ' refer to missing rows of ' || parent
		FROM pragma_foreign_key_check GROUP BY "table", parent`)
	return problems, err
}

func verifyBlobs(ctx context.Context, t tx) (problems []string, err error) {
	var (
		id, size   int64
		digest     string
		hash, read = sha256.New(), int64(0)
	)
	finish := func() {
		if id != 0 && (read != size || hex.EncodeToString(hash.Sum(nil)) != digest) {
			problems = append(problems, fmt.Sprintf("the stored text %.12s of %d bytes does not match its digest", digest, size))
		}
		hash.Reset()
		read = 0
	}
	err = scan(ctx, t.Conn, "SELECT id, size, sha256, data FROM blobs LEFT JOIN chunks ON blob_id = id ORDER BY id, seq", nil, func(r row) error {
		if r.integer(0) != id {
			finish()
			id, size, digest = r.integer(0), r.integer(1), r.text(2)
		}
		data, _ := r[3].([]byte)
		hash.Write(data)
		read += int64(len(data))
		return ctx.Err()
	})
	if err == nil {
		finish()
	}
	return problems, err
}

func verifyLists(ctx context.Context, t tx) (problems []string, err error) {
	revisions, err := findRevisions(ctx, t, "v.id IN (SELECT min(id) FROM revisions GROUP BY list_id)")
	if err != nil {
		return nil, damagedUnless(ctx, err)
	}
	for _, revision := range revisions {
		stored := listTotals{cases: revision.Cases, answered: revision.Answered, checksum: revision.Checksum}
		found, err := countList(ctx, t.Conn, revision.ListID)
		if err != nil {
			return problems, err
		}
		if found != stored {
			problems = append(problems, fmt.Sprintf("the cases of %s, revision %d, do not match their digest (%d found, %d expected)",
				revision.SetName, revision.Number, found.cases, stored.cases))
		}
	}
	return problems, nil
}

func verifyRuns(ctx context.Context, t tx) (problems []string, err error) {
	runs, err := findRuns(ctx, t, "true")
	if err != nil {
		return nil, damagedUnless(ctx, err)
	}
	for _, run := range runs {
		found, err := countRun(ctx, t.Conn, run.ID)
		if err != nil {
			return problems, err
		}
		// A sum of fractions depends a little on the order in which they were added.
		rounding := 1e-9 * float64(run.Scored) * max(math.Abs(run.LowestScore), math.Abs(run.HighestScore))
		if math.Abs(found.Score-run.Score) <= rounding {
			found.Score = run.Score
		}
		if found != run.Totals {
			problems = append(problems, fmt.Sprintf("the results of run %d do not match their digest and totals (%d found, %d expected)",
				run.ID, found.Tally.Total(), run.Tally.Total()))
		}
	}
	return problems, nil
}

// damagedUnless takes a row that cannot be decoded for damage, unless SQLite or an interrupt was the cause.
func damagedUnless(ctx context.Context, err error) error {
	if code(err) != 0 || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("a record %w: %w", ErrDamaged, err)
}
