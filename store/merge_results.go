package store

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"pzl/internal/bitset"
	"pzl/store/model"
)

// A built-in's results have only the first columns, and reading the others would double the time that they take.
var (
	plainColumns    = strings.Fields("run_id case_id case_no verdict score time_ns output")
	detailColumns   = strings.Fields("output_blob stderr_blob transcript_blob reused_from message worker wall_ns memory_kb exit_code signal batch metrics")
	placementFields = `run_id, case_id, seq, piece, turns, col, "row", lines, holes`
)

// resultCopier brings the results of one run.
type resultCopier struct {
	*merger
	from    int64
	to      *model.Run
	ids     caseIDs
	present bitset.Set
	// read and written are the sums of the rows' hashes, there and here.
	read, written int64
}

func (m *merger) copyResults(ctx context.Context, from model.Run, to *model.Run, present bitset.Set) (err error) {
	c := &resultCopier{merger: m, from: from.ID, to: to, present: present}
	if c.ids, err = m.caseIDsOf(ctx, to.Revision.ListID); err != nil {
		return err
	}
	details := "coalesce(" + strings.Join(detailColumns, ", ") + ")"
	plain, err := c.copyRows(ctx, plainColumns, details+" IS NULL")
	if err == nil && plain < from.Tally.Total() {
		_, err = c.copyRows(ctx, slices.Concat(plainColumns, detailColumns), details+" IS NOT NULL")
	}
	if err == nil && from.Placements > 0 {
		err = c.copyPlacements(ctx)
	}
	if err == nil {
		err = m.checkSeal(ctx, resultsSeal, from.ID, c.read)
	}
	if err != nil {
		return err
	}
	return m.here.addToSeal(ctx, resultsSeal, to.ID, c.written)
}

func (c *resultCopier) copyRows(ctx context.Context, columns []string, condition string) (count int64, err error) {
	list := strings.Join(columns, ", ")
	rows := newInserter(c.here, "INSERT OR FAIL INTO results ("+list+")")
	defer rows.Close()
	sum, err := readAhead(func(visit func([]field) error) (int64, error) {
		return c.there.sumRows(ctx, "SELECT "+list+" FROM results WHERE run_id = ? AND "+condition, c.from, visit)
	}, func(r []field) error {
		count, c.done = count+1, c.done+1
		if c.done%pageRows == 0 {
			c.Progress(c.done, c.total)
		}
		if c.present.Has(r[2].bits) {
			return nil
		}
		if err := c.translate(ctx, r); err != nil {
			return err
		}
		c.Results++
		return rows.add(r...)
	})
	c.read, c.written = c.read+sum, c.written+rows.sum
	return count, errors.Join(err, rows.flush())
}

// translate gives a row our ids, and counts it in its run's checksum.
func (c *resultCopier) translate(ctx context.Context, r []field) (err error) {
	r[0], r[1] = integer(c.to.ID), integer(c.ids.of(r[2].bits))
	output := cellOf(r[6], field{})
	if len(r) > len(plainColumns) {
		if err := c.copyBlobs(ctx, r, 7, 8, 9); err != nil {
			return err
		}
		r[10], err = c.runFor(ctx, r[10])
		output = cellOf(r[6], r[7])
	}
	result := model.Result{CaseID: r[1].bits, Verdict: model.Verdict(r[3].bits), HasScore: r[4].kind != nullKind, Score: float64(r[4].bits)}
	if r[4].kind == realKind {
		result.Score = math.Float64frombits(uint64(r[4].bits))
	}
	c.to.Checksum += hashResult(&result, output)
	return err
}

func (c *resultCopier) copyPlacements(ctx context.Context) error {
	rows := newInserter(c.here, "INSERT OR FAIL INTO placements ("+placementFields+")")
	defer rows.Close()
	// The hash leaves out a column whose name ends so.
	query := "SELECT " + placementFields + `, (SELECT case_no FROM results x WHERE x.run_id = p.run_id AND x.case_id = p.case_id) AS outside_the_seal
		FROM placements p WHERE run_id = ?`
	sum, err := readAhead(func(visit func([]field) error) (int64, error) { return c.there.sumRows(ctx, query, c.from, visit) }, func(p []field) error {
		last := len(p) - 1
		if c.present.Has(p[last].bits) {
			return nil
		}
		p[0], p[1] = integer(c.to.ID), integer(c.ids.of(p[last].bits))
		return rows.add(p[:last]...)
	})
	c.read, c.written = c.read+sum, c.written+rows.sum
	return errors.Join(err, rows.flush())
}
