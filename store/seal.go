package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A seal is the wrapping sum of the hashes of some rows, kept in the row that owns them. A write adds what it
// changes and never works the sum out again, so damage stays visible. Archives store seals: the recipe never changes.
// A NULL adds nothing to a hash, so a migration may add such a column. One that changes sealed rows sets their seal to NULL.

// sealed says which rows a seal covers. Every table but those of blobs, which have digests, is in one of these.
type sealed struct {
	owner, column string
	parts         []string // each a table and the condition for the owner's rows in it
	describe      string   // SQL over the owner's row, for a finding
}

var (
	setSeal = &sealed{"sets", "seal", []string{
		"sets WHERE id = ?", "set_identities WHERE set_id = ?", "case_lists WHERE set_id = ?", "revisions WHERE set_id = ?", "promises WHERE set_id = ?",
		"revision_programs WHERE revision_id IN (SELECT id FROM revisions WHERE set_id = ?)", "build_failures WHERE set_id = ?",
	}, "'the settings, revisions or promises of ' || name"}
	blessingsSeal = &sealed{"sets", "blessings_seal", []string{"blessings WHERE set_id = ?"}, "'the blessed answers of ' || name"}
	checksSeal    = &sealed{"sets", "checks_seal", []string{"checks WHERE set_id = ?"}, "'the kept checks of ' || name"}
	listSeal      = &sealed{"case_lists", "seal", []string{"files WHERE list_id = ?", "cases WHERE list_id = ?"}, "'some cases'"}
	engineSeal    = &sealed{"engine_versions", "seal", []string{"engine_versions WHERE id = ?"}, "'the records of ' || name || '@' || version"}
	runSeal       = &sealed{"runs", "seal", []string{"runs WHERE id = ?", "run_workers WHERE run_id = ?", "grades WHERE run_id = ?"},
		"'the terms, totals or points of run ' || id"}
	resultsSeal = &sealed{"runs", "results_seal", []string{"results WHERE run_id = ?", "placements WHERE run_id = ?"}, "'the results of run ' || id"}

	allSeals = []*sealed{setSeal, blessingsSeal, checksSeal, listSeal, engineSeal, runSeal, resultsSeal}
)

// rowHasher has a key for each column, made from its name. That of a seal is 0, which leaves it out.
type rowHasher []uint64

func newRowHasher(columns []string) rowHasher {
	keys := make(rowHasher, len(columns))
	for i, column := range columns {
		if !strings.HasSuffix(column, "seal") {
			keys[i] = xxhash.Sum64String(strings.Trim(column, `" `))
		}
	}
	return keys
}

func (keys rowHasher) hash(fields []field) int64 {
	var sum uint64
	for i, f := range fields {
		value := uint64(f.bits)
		switch {
		case f.kind == nullKind || keys[i] == 0:
			continue
		case f.kind >= textKind:
			value = xxhash.Sum64String(f.text)
		case f.kind == realKind:
			// A NUMERIC column may turn a whole number into an integer.
			if x := math.Float64frombits(value); x == math.Trunc(x) && math.Abs(x) < 1<<63 {
				f.kind, value = integerKind, uint64(int64(x))
			}
		}
		sum += scramble(scramble(value) + keys[i] + uint64(f.kind))
	}
	return int64(scramble(sum))
}

// scramble is one to one, so any change to a single value changes its row's hash.
func scramble(x uint64) uint64 {
	x = bits.RotateLeft64(x*0x9e3779b97f4a7c15, 29)
	x *= 0xbf58476d1ce4e5b9
	return x ^ x>>32
}

// sumRows hashes the rows that a query gives, and shows each to visit unless that is nil.
func (t tx) sumRows(ctx context.Context, query string, id int64, visit func([]field) error) (sum int64, err error) {
	var (
		keys   rowHasher
		fields []field
	)
	start := func(columns []string) { keys, fields = newRowHasher(columns), make([]field, len(columns)) }
	err = scanNamed(ctx, t.Conn, query, values(id), start, func(r row) error {
		for i := range fields {
			fields[i] = fieldOf(r[i])
		}
		sum += keys.hash(fields)
		if visit == nil {
			return nil
		}
		return visit(fields)
	})
	return sum, err
}

func (t tx) sumOf(ctx context.Context, s *sealed, id int64) (sum int64, err error) {
	for _, part := range s.parts {
		some, err := t.sumRows(ctx, "SELECT * FROM "+part, id, nil)
		if err != nil {
			return 0, err
		}
		sum += some
	}
	return sum, nil
}

// sealOf is 0 for a row that has none yet.
func (t tx) sealOf(ctx context.Context, s *sealed, id int64) (seal int64, err error) {
	err = t.GetContext(ctx, &seal, fmt.Sprintf("SELECT CAST(coalesce(%s, 0) AS INTEGER) FROM %s WHERE id = ?", s.column, s.owner), id)
	return seal, err
}

// addToSeal takes the hashes of the rows that a write has added, less those of the rows that it has removed.
func (t tx) addToSeal(ctx context.Context, s *sealed, id, change int64) error {
	seal, err := t.sealOf(ctx, s, id)
	if errors.Is(err, sql.ErrNoRows) { // the owner was removed
		return nil
	} else if err != nil {
		return err
	}
	return t.exec(ctx, fmt.Sprintf("UPDATE %s SET %s = ? WHERE id = ?", s.owner, s.column), seal+change, id)
}

type sealKey struct {
	*sealed
	id int64
}

// willChange must come before a change to sealed rows. The commit then brings their seal up to date.
func (t tx) willChange(ctx context.Context, s *sealed, id int64) (err error) {
	if _, known := t.before[sealKey{s, id}]; !known {
		t.before[sealKey{s, id}], err = t.sumOf(ctx, s, id)
	}
	return err
}

// created is willChange for an owner that has just been inserted.
func (t tx) created(s *sealed, id int64) { t.before[sealKey{s, id}] = 0 }

func (t tx) updateSeals(ctx context.Context) error {
	for key, before := range t.before {
		after, err := t.sumOf(ctx, key.sealed, key.id)
		if err == nil && after != before {
			err = t.addToSeal(ctx, key.sealed, key.id, after-before)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sealUnsealed vouches for the rows of an older archive as they stand.
func (t tx) sealUnsealed(ctx context.Context) error {
	for _, s := range allSeals {
		var ids []int64
		if err := t.SelectContext(ctx, &ids, fmt.Sprintf("SELECT id FROM %s WHERE %s IS NULL", s.owner, s.column)); err != nil {
			return err
		}
		for _, id := range ids {
			t.created(s, id)
		}
	}
	return nil
}

// checkSeal comes before rows are copied, so that the copies do not get a sound seal for damaged values.
func (t tx) checkSeal(ctx context.Context, s *sealed, id int64, what string) error {
	seal, sealErr := t.sealOf(ctx, s, id)
	sum, err := t.sumOf(ctx, s, id)
	err = errors.Join(sealErr, err)
	if err == nil && sum != seal {
		return brokenSeal(what)
	}
	return err
}

func brokenSeal(what string) error {
	return fmt.Errorf("the archive %w: %s do not match their digest; see `pzl verify`", ErrDamaged, what)
}

// brokenSeals describes the rows that do not match, among those of some kinds of seal.
func (t tx) brokenSeals(ctx context.Context, seals ...*sealed) (problems []string, err error) {
	for _, s := range seals {
		var owners []struct {
			ID   int64  `db:"id"`
			What string `db:"what"`
		}
		if err := t.SelectContext(ctx, &owners, fmt.Sprintf("SELECT id, coalesce(%s, 'some rows') AS what FROM %s", s.describe, s.owner)); err != nil {
			return problems, err
		}
		for _, owner := range owners {
			seal, sealErr := t.sealOf(ctx, s, owner.ID)
			sum, err := t.sumOf(ctx, s, owner.ID)
			if err = errors.Join(sealErr, err); err != nil {
				return problems, err
			}
			if sum != seal {
				problems = append(problems, owner.What+" do not match their digest")
			}
		}
	}
	return problems, nil
}
