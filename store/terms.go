package store

import (
	"context"
	"io"

	"pzl/internal/checker"
	"pzl/store/model"
)

// termsReader works out the terms of a revision's cases.
type termsReader struct {
	from  queryer
	view  checker.View
	files []model.FileSpan
	texts arena
}

func newTermsReader(ctx context.Context, q queryer, revision model.Revision) (*termsReader, error) {
	files, err := findFiles(ctx, q, revision)
	return &termsReader{from: q, view: checker.ViewOf(revision), files: files}, err
}

// answerAt reads a column that contentSQL selected. It is nil for a case with no answer.
func (t *termsReader) answerAt(r row, i int) *model.Content {
	if r.null(i) {
		return nil
	}
	return new(t.texts.contentAt(r, i))
}

func (t *termsReader) of(ctx context.Context, caseNo int64, answer *model.Content) (model.CaseTerms, error) {
	var text io.Reader
	if answer != nil {
		text = openContent(ctx, t.from, *answer, func(err error) error { return err })
	}
	return t.view.Terms(ctx, &model.FileOf(t.files, caseNo).File, text)
}

// CaseTerms calls visit for each case of a revision, in order of case identity, with a result that has no verdict.
// Without withTerms it says only which cases there are.
func (s *Store) CaseTerms(ctx context.Context, revision model.Revision, withTerms bool, visit func(model.Outcome) error) error {
	terms, err := newTermsReader(ctx, s.reader, revision)
	if err != nil {
		return s.explain(err)
	}
	answer := "NULL"
	if withTerms {
		answer = contentSQL("answer")
	}
	query := "SELECT case_id, case_no, " + answer + " FROM cases WHERE list_id = ? ORDER BY case_id"
	return s.scan(ctx, query, values(revision.ListID), func(r row) (err error) {
		c := model.Outcome{CaseID: r.integer(0), CaseNo: r.integer(1)}
		if withTerms {
			if c.Terms, err = terms.of(ctx, c.CaseNo, terms.answerAt(r, 2)); err != nil {
				return err
			}
		}
		return visit(c)
	})
}

// digestRevisions gives a cases_digest to each revision that lacks one and has another to be told from.
func (t tx) digestRevisions(ctx context.Context) error {
	rows, err := findRevisions(ctx, t, "v.cases_digest IS NULL AND EXISTS (SELECT 1 FROM revisions WHERE set_id = s.id AND number = 2)")
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := t.willChange(ctx, setSeal, row.SetID); err != nil {
			return err
		}
		var known []int64
		err := t.SelectContext(ctx, &known, `SELECT cases_digest FROM revisions
			WHERE set_id = ? AND list_id = ? AND checker_digest = ? AND cases_digest IS NOT NULL`, row.SetID, row.ListID, row.CheckerDigest)
		if err == nil && len(known) == 0 {
			known = []int64{0}
			known[0], err = t.digestCases(ctx, row.revision())
		}
		if err != nil {
			return err
		}
		if err := t.exec(ctx, "UPDATE revisions SET cases_digest = ? WHERE id = ?", known[0], row.ID); err != nil {
			return err
		}
	}
	return nil
}

func (t tx) digestCases(ctx context.Context, revision model.Revision) (digest int64, err error) {
	terms, err := newTermsReader(ctx, t, revision)
	if err != nil {
		return 0, err
	}
	for i := range terms.files {
		shared := terms.view.FileTerms(&terms.files[i].File)
		digest += hashWords(uint64(terms.files[i].First), shared.Input, shared.Flags)
	}
	if terms.view.SeesEveryByte() {
		return digest + revision.Checksum, nil
	}
	type answered struct {
		no, id int64
		answer *model.Content
	}
	// A large answer is read over this same connection, so not while the cases are.
	var large []answered
	add := func(c answered) error {
		own, err := terms.of(ctx, c.no, c.answer)
		digest += hashWords(uint64(c.no), uint64(c.id), own.Answer)
		return err
	}
	err = t.scan(ctx, "SELECT case_no, case_id, "+contentSQL("answer")+" FROM cases WHERE list_id = ?", values(revision.ListID), func(r row) error {
		c := answered{r.integer(0), r.integer(1), terms.answerAt(r, 2)}
		if c.answer != nil && c.answer.Large != nil {
			large = append(large, c)
			return nil
		}
		return add(c)
	})
	for i := 0; i < len(large) && err == nil; i++ {
		err = add(large[i])
	}
	return digest, err
}

// TermsOf returns the terms of one case of a revision.
func (s *Store) TermsOf(ctx context.Context, revision model.Revision, c model.StoredCase) (model.CaseTerms, error) {
	var answer io.Reader
	if c.HasAnswer {
		answer = s.OpenContent(ctx, c.Answer)
	}
	return checker.ViewOf(revision).Terms(ctx, &c.File, answer)
}
