package store

import (
	"context"
	"fmt"
	"iter"

	"github.com/jmoiron/sqlx"

	"pzl/store/model"
)

// Long reads go a page at a time. An open cursor would keep the log from being reset while a run writes.
const (
	pageRows  = 4096
	pageBytes = 4 << 20
)

type fileRow struct {
	First       int64                    `db:"first_no"`
	Name        string                   `db:"name"`
	AnswerName  string                   `db:"answer_name"`
	Group       string                   `db:"group_name"`
	Order       string                   `db:"field_order"`
	CheckerArgs jsonColumn[[]string]     `db:"checker_args"`
	Extras      jsonColumn[model.Extras] `db:"extras"`
}

const selectFiles = "SELECT first_no, name, answer_name, group_name, field_order, checker_args, extras FROM files WHERE list_id = ?"

func (f fileRow) file() model.File {
	return model.File{Name: f.Name, AnswerName: f.AnswerName, Group: f.Group, Order: f.Order, CheckerArgs: f.CheckerArgs.value, Extras: f.Extras.value}
}

// Files lists a revision's source files in case order.
func (s *Store) Files(ctx context.Context, revision model.Revision) ([]model.FileSpan, error) {
	files, err := findFiles(ctx, s.reader, revision)
	return files, s.explain(err)
}

func findFiles(ctx context.Context, q queryer, revision model.Revision) ([]model.FileSpan, error) {
	var rows []fileRow
	err := sqlx.SelectContext(ctx, q, &rows, selectFiles+" ORDER BY first_no", revision.ListID)
	files := make([]model.FileSpan, len(rows))
	for i, row := range rows {
		files[i] = model.FileSpan{File: row.file(), First: row.First, Last: revision.Cases}
		if i > 0 {
			files[i-1].Last = row.First - 1
		}
	}
	return files, err
}

// Cases streams a span of a revision's cases in order. A large input or answer has no Path: use OpenContent.
func (s *Store) Cases(ctx context.Context, revision model.Revision, span model.Span) iter.Seq2[*model.Case, error] {
	query := fmt.Sprintf("SELECT case_id, line, %s, %s FROM cases WHERE list_id = ? AND case_no BETWEEN ? AND ? ORDER BY case_no",
		contentSQL("input"), contentSQL("answer"))
	return func(yield func(*model.Case, error) bool) {
		var page []model.Case
		var texts arena
		for next, last := span.First, min(span.Last, revision.Cases); next <= last; {
			page = page[:0]
			size := 0
			err := s.scan(ctx, query, values(revision.ListID, next, last), func(r row) error {
				c := model.Case{ID: r.integer(0), No: next, Line: r.integer(1), Input: texts.contentAt(r, 2), HasAnswer: !r.null(3)}
				if c.HasAnswer {
					c.Answer = texts.contentAt(r, 3)
				}
				page = append(page, c)
				next++
				size += len(c.Input.Bytes) + len(c.Answer.Bytes)
				if size > pageBytes || len(page) == pageRows {
					return errEnough
				}
				return nil
			})
			if err == nil && len(page) == 0 {
				err = s.caseIsGone(next, revision)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range page {
				if !yield(&page[i], nil) {
					return
				}
			}
		}
	}
}

func (s *Store) caseIsGone(no int64, revision model.Revision) error {
	return fmt.Errorf("case %d of %s is gone: the set was removed, or %s %w", no, revision.SetName, s.name, ErrDamaged)
}

// Case returns one case of a revision by its number.
func (s *Store) Case(ctx context.Context, revision model.Revision, no int64) (model.StoredCase, error) {
	var stored model.StoredCase
	if no < 1 || no > revision.Cases {
		return stored, model.Unknownf("%s has no case %d; its cases go from 1 to %d", revision.SetName, no, revision.Cases)
	}
	for c, err := range s.Cases(ctx, revision, model.Span{First: no, Last: no}) {
		if err != nil {
			return stored, err
		}
		stored.Case = *c
	}
	var file fileRow
	err := s.reader.GetContext(ctx, &file, selectFiles+" AND first_no <= ? ORDER BY first_no DESC LIMIT 1", revision.ListID, no)
	if err == nil {
		stored.File = file.file()
		err = s.reader.GetContext(ctx, &stored.BlessedBy,
			"SELECT coalesce(blessed_by, '') FROM cases WHERE list_id = ? AND case_no = ?", revision.ListID, no)
	}
	return stored, s.explain(err)
}

// fileOfCase is the name of the file that holds a case c.
const fileOfCase = "(SELECT name FROM files WHERE list_id = c.list_id AND first_no <= c.case_no ORDER BY first_no DESC LIMIT 1)"

// Places calls visit with the file and line of each of some cases of a revision. It reads no input.
func (s *Store) Places(ctx context.Context, revision model.Revision, caseNos []int64, visit func(no int64, file string, line int64)) error {
	numbers, err := asJSON(caseNos).Value()
	if err != nil {
		return err
	}
	return s.scan(ctx, "SELECT case_no, "+fileOfCase+`, line
		FROM cases c WHERE list_id = ? AND case_no IN (SELECT value FROM json_each(?))`, values(revision.ListID, numbers), func(r row) error {
		visit(r.integer(0), r.text(1), r.integer(2))
		return nil
	})
}
