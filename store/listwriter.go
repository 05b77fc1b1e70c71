package store

import (
	"context"
	"errors"
	"io"

	"pzl/store/model"
)

// listWriter is the CaseSink that writes a new case list.
type listWriter struct {
	ctx    context.Context
	tx     tx
	setID  int64
	listID int64
	file   *model.File // written with its first case, so that an empty file takes no number
	ids    *idGuesser
	rows   *inserter
	files  *inserter
	totals listTotals
}

const insertCases = "INSERT OR FAIL INTO cases (list_id, case_no, case_id, line, input, answer, input_blob, answer_blob, blessed_by)"

// caseRow is a case as its list holds it.
type caseRow struct {
	no, id, line  int64
	input, answer cell
	blessedBy     string
}

// caseRowOf takes the caseColumns.
func caseRowOf(c []field) caseRow {
	return caseRow{c[0].bits, c[1].bits, c[2].bits, cellOf(c[3], c[4]), cellOf(c[5], c[6]), c[7].text}
}

func (c caseRow) hash() int64 { return hashCase(c.no, c.id, c.line, c.input, c.answer) }

// insert takes an inserter of insertCases.
func (c caseRow) insert(rows *inserter, listID int64) error {
	return rows.add(integer(listID), integer(c.no), integer(c.id), integer(c.line), c.input.inlineField(), c.answer.inlineField(),
		c.input.blobField(), c.answer.blobField(), text(c.blessedBy).nonZero())
}

type listTotals struct{ cases, answered, checksum int64 }

func (l *listTotals) add(c caseRow) {
	l.cases++
	l.checksum += c.hash()
	if c.answer.present {
		l.answered++
	}
}

// writeList reads the previous list over another connection, so that the writing need not pause for it.
func (s *Store) writeList(ctx context.Context, t tx, setID int64, previous *revisionRow, in model.Import) (int64, error) {
	w, err := t.startList(ctx, setID, previous, s.scan, in)
	if err != nil {
		return 0, err
	}
	defer w.Close()
	if err := in.Fill(w); err != nil {
		return 0, err
	}
	return w.listID, w.finish(previous != nil)
}

// startList reads only the import's kind and digest.
func (t tx) startList(ctx context.Context, setID int64, previous *revisionRow, scanPrevious scanner, in model.Import) (*listWriter, error) {
	ids := &idGuesser{scan: scanPrevious, previous: previous, passed: map[cell][]passedCase{}, doubted: map[cell]int64{}}
	if previous != nil {
		err := t.GetContext(ctx, &ids.hasOlder, "SELECT EXISTS (SELECT 1 FROM case_lists WHERE set_id = ? AND id <> ?)", setID, previous.ListID)
		if err != nil {
			return nil, err
		}
	}
	listID, firstNewID, err := t.createList(ctx, setID, in.Kind, in.OwnCheck, in.SourceDigest)
	ids.firstNewID = firstNewID
	return &listWriter{
		ctx: ctx, tx: t, setID: setID, listID: listID, ids: ids,
		rows:  newInserter(t, insertCases),
		files: newInserter(t, "INSERT OR FAIL INTO files (list_id, first_no, name, answer_name, group_name, field_order, checker_args, extras)"),
	}, err
}

func (w *listWriter) Close() error { return errors.Join(w.rows.Close(), w.files.Close()) }

// finish gives a revised list's cases their old identities and, withBlessings, their blessed answers.
func (w *listWriter) finish(withBlessings bool) (err error) {
	ctx, t := w.ctx, w.tx
	if err := errors.Join(w.rows.flush(), w.files.flush()); err != nil {
		return err
	}
	if err := t.exec(ctx, "UPDATE case_id_counter SET next = ?", w.ids.firstNewID+w.totals.cases); err != nil {
		return err
	}
	if doubted, unsure := w.ids.doubts(); unsure {
		err = w.matchCases(ctx, doubted)
	}
	var blessed int64
	if err == nil && withBlessings && w.totals.answered < w.totals.cases {
		blessed, err = t.applyBlessings(ctx, w.setID, w.listID)
	}
	if err != nil {
		return err
	}
	if blessed > 0 {
		return t.countAndSealList(ctx, w.listID)
	}
	return t.sealList(ctx, w.listID, w.totals, w.rows.sum+w.files.sum)
}

func (t tx) createList(ctx context.Context, setID int64, kind string, ownCheck model.OwnCheck, sourceDigest string) (listID, firstNewID int64, err error) {
	if err := t.GetContext(ctx, &firstNewID, "SELECT next FROM case_id_counter"); err != nil {
		return 0, 0, err
	}
	listID, err = t.insert(ctx, "INSERT INTO case_lists (set_id, kind, own_check, source_digest, first_new_id) VALUES (?, ?, ?, ?, ?)",
		setID, kind, ownCheck, sourceDigest, firstNewID)
	return listID, firstNewID, err
}

func (t tx) sealList(ctx context.Context, listID int64, totals listTotals, seal int64) error {
	return t.exec(ctx, "UPDATE case_lists SET cases = ?, answered = ?, checksum = ?, seal = ? WHERE id = ?",
		totals.cases, totals.answered, totals.checksum, seal, listID)
}

func (t tx) countAndSealList(ctx context.Context, listID int64) error {
	totals, seal, err := t.countList(ctx, listID)
	if err != nil {
		return err
	}
	return t.sealList(ctx, listID, totals, seal)
}

// caseColumns are all that belong to a case, in the order that readList gives them.
const caseColumns = "case_no, case_id, line, input, input_blob, answer, answer_blob, blessed_by, list_id"

// readList shows a list's cases in order, and returns the sum that its seal should be.
func (t tx) readList(ctx context.Context, listID int64, visit func([]field) error) (int64, error) {
	files, err := t.sumRows(ctx, "SELECT * FROM files WHERE list_id = ?", listID, nil)
	if err != nil {
		return 0, err
	}
	cases, err := t.sumRows(ctx, "SELECT "+caseColumns+" FROM cases WHERE list_id = ? ORDER BY case_no", listID, visit)
	return files + cases, err
}

func (t tx) countList(ctx context.Context, listID int64) (totals listTotals, seal int64, err error) {
	seal, err = t.readList(ctx, listID, func(c []field) error {
		totals.add(caseRowOf(c))
		return nil
	})
	return totals, seal, err
}

func (w *listWriter) File(file model.File) error {
	w.file = &file
	return w.ctx.Err()
}

func (w *listWriter) Case(c *model.Case) error {
	input, err := w.tx.putContent(w.ctx, c.Input)
	var answer cell
	if err == nil && c.HasAnswer {
		answer, err = w.tx.putContent(w.ctx, c.Answer)
	}
	if err != nil {
		return err
	}
	return w.add(c.Line, input, answer, "")
}

func (w *listWriter) WholeFile(inputFile, answerFile io.Reader) error {
	input, err := w.tx.putStream(w.ctx, inputFile)
	var answer cell
	if err == nil && answerFile != nil {
		answer, err = w.tx.putStream(w.ctx, answerFile)
	}
	if err != nil {
		return err
	}
	return w.add(1, input, answer, "")
}

func (w *listWriter) add(line int64, input, answer cell, blessedBy string) error {
	no := w.totals.cases + 1
	if w.file != nil {
		if err := w.addFile(no, w.file); err != nil {
			return err
		}
		w.file = nil
	}
	id, err := w.ids.next(w.ctx, no, input)
	if err != nil {
		return err
	}
	c := caseRow{no, id, line, input, answer, blessedBy}
	w.totals.add(c)
	return c.insert(w.rows, w.listID)
}

func (w *listWriter) addFile(firstNo int64, f *model.File) error {
	args, argsErr := asJSON(f.CheckerArgs).Value()
	extras, err := asJSON(f.Extras).Value()
	if err = errors.Join(argsErr, err); err != nil {
		return err
	}
	err = w.files.add(integer(w.listID), integer(firstNo), text(f.Name), text(f.AnswerName), text(f.Group), text(f.Order), fieldOf(args), fieldOf(extras))
	if err == nil && len(f.Files) > 0 { // these may be large
		err = w.files.flush()
	}
	return err
}
