package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Verify checks SQLite's own structure, the schema, the foreign keys, and every row against
// a stored digest. It returns what is wrong; an error means that it could not look.
func (s *Store) Verify(ctx context.Context) (problems []string, err error) {
	checks := []func(context.Context, tx) ([]string, error){verifyStructure, s.verifySchema, verifyForeignKeys, verifyBlobs, verifySeals, verifyLists, verifyRuns}
	err = s.explain(s.snapshot(ctx, func(t tx) error {
		for _, check := range checks {
			found, err := check(ctx, t)
			problems = append(problems, found...)
			if err != nil && len(problems) > 0 && ctx.Err() == nil && !errors.Is(err, ErrDamaged) { // what was found explains it
				return nil
			} else if err != nil {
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

// verifySchema sets the tables, indexes and views beside those of a new archive. The user may have added others.
func (s *Store) verifySchema(ctx context.Context, t tx) (problems []string, err error) {
	type object struct {
		Name string `db:"name"`
		SQL  string `db:"sql"`
	}
	const query = "SELECT name, type || ' ' || tbl_name || ' ' || sql AS sql FROM sqlite_schema WHERE sql IS NOT NULL"
	var wanted, found []object
	fresh := sqlx.MustOpen("sqlite", ":memory:")
	defer fresh.Close()
	fresh.SetMaxOpenConns(1)
	if _, err := fresh.ExecContext(ctx, strings.Join(s.scripts, "\n")); err != nil {
		return nil, err
	}
	if err := errors.Join(fresh.SelectContext(ctx, &wanted, query), t.SelectContext(ctx, &found, query)); err != nil {
		return nil, err
	}
	code := func(o object) string {
		return strings.Join(slices.DeleteFunc(sqlToken.FindAllString(o.SQL, -1), func(token string) bool { return strings.HasPrefix(token, "--") }), "")
	}
	for _, want := range wanted {
		if !slices.ContainsFunc(found, func(o object) bool { return o.Name == want.Name && code(o) == code(want) }) {
			problems = append(problems, "the definition of "+want.Name+" is missing or altered")
		}
	}
	return problems, nil
}

// verifySeals leaves the lists to verifyLists, which reads them anyway.
func verifySeals(ctx context.Context, t tx) ([]string, error) {
	problems, err := t.brokenSeals(ctx, setSeal, blessingsSeal, checksSeal, engineSeal, runSeal, resultsSeal)
	if err != nil {
		return problems, err
	}
	// A counter that has gone back would give a new case the identity, and so the history, of an old one.
	var sound bool
	err = t.GetContext(ctx, &sound, "SELECT count(*) = 1 AND typeof(next) = 'integer' AND next > (SELECT coalesce(max(case_id), 0) FROM cases) FROM case_id_counter")
	if err == nil && !sound {
		problems = append(problems, "the counter of case identities is behind the cases")
	}
	return problems, err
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
		unreadable bool
	)
	finish := func() {
		if id != 0 && (unreadable || read != size || hex.EncodeToString(hash.Sum(nil)) != digest) {
			problems = append(problems, fmt.Sprintf("the stored text %.12s of %d bytes does not match its digest", digest, size))
		}
		hash.Reset()
		read, unreadable = 0, false
	}
	err = t.scan(ctx, "SELECT id, size, sha256, data, CAST(packed AS BLOB) FROM blobs LEFT JOIN chunks ON blob_id = id ORDER BY id, seq", nil, func(r row) error {
		if r.integer(0) != id {
			finish()
			id, size, digest = r.integer(0), r.integer(1), r.text(2)
		}
		var chunk chunkRow
		chunk.Data, _ = r[3].([]byte)
		chunk.Packed, _ = r[4].([]byte)
		data, err := chunk.unpack()
		unreadable = unreadable || err != nil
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
		found, sum, err := t.countList(ctx, revision.ListID)
		seal, sealErr := t.sealOf(ctx, listSeal, revision.ListID)
		if err = errors.Join(err, sealErr); err != nil {
			return problems, err
		}
		if found != stored || sum != seal {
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
			problems = append(problems, fmt.Sprintf("the results of run %d do not add up to its totals (%d found, %d expected)",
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
