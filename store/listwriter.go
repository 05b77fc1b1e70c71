package store

import (
	"context"
	"io"

	"pzl/store/model"
)

// listWriter is the CaseSink that writes a new case list.
type listWriter struct {
	ctx    context.Context
	tx     tx
	listID int64
	file   *model.File // written with its first case, so that an empty file takes no number
	ids    *idGuesser
	rows   *inserter
	totals listTotals
}

type listTotals struct{ cases, answered, checksum int64 }

func (l *listTotals) add(no, id, line int64, input, answer cell) {
	l.cases++
	l.checksum += hashCase(no, id, line, input, answer)
	if answer.present {
		l.answered++
	}
}

func (t tx) writeList(ctx context.Context, setID int64, previous *revisionRow, in model.Import) (int64, error) {
	listID, firstNewID, err := t.createList(ctx, setID, in.Kind, in.OwnCheck, in.SourceDigest)
	if err != nil {
		return 0, err
	}
	w := &listWriter{
		ctx: ctx, tx: t, listID: listID, ids: newIDGuesser(t, previous, firstNewID),
		rows: newInserter(t, "INSERT OR FAIL INTO cases (list_id, case_no, case_id, line, input, answer, input_blob, answer_blob)"),
	}
	defer w.rows.Close()
	if err := in.Fill(w); err != nil {
		return 0, err
	}
	if err := w.rows.flush(); err != nil {
		return 0, err
	}
	if err := t.exec(ctx, "UPDATE case_id_counter SET next = ?", firstNewID+w.totals.cases); err != nil {
		return 0, err
	}
	if previous == nil {
		return listID, t.sealList(ctx, listID, w.totals)
	}
	return listID, t.inherit(ctx, setID, w)
}

// inherit gives a revised list's cases their old identities and blessed answers.
func (t tx) inherit(ctx context.Context, setID int64, w *listWriter) (err error) {
	var corrected int64
	if !w.ids.certain {
		if corrected, err = t.matchCases(ctx, setID, w.listID, w.ids.firstNewID); err != nil {
			return err
		}
	}
	blessed, err := t.applyBlessings(ctx, setID, w.listID)
	if err != nil {
		return err
	}
	if corrected+blessed > 0 {
		if w.totals, err = countList(ctx, t.Conn, w.listID); err != nil {
			return err
		}
	}
	return t.sealList(ctx, w.listID, w.totals)
}

func (t tx) createList(ctx context.Context, setID int64, kind string, ownCheck model.OwnCheck, sourceDigest string) (listID, firstNewID int64, err error) {
	if err := t.GetContext(ctx, &firstNewID, "SELECT next FROM case_id_counter"); err != nil {
		return 0, 0, err
	}
	listID, err = t.insert(ctx, "INSERT INTO case_lists (set_id, kind, own_check, source_digest, first_new_id) VALUES (?, ?, ?, ?, ?)",
		setID, kind, ownCheck, sourceDigest, firstNewID)
	return listID, firstNewID, err
}

func (t tx) sealList(ctx context.Context, listID int64, totals listTotals) error {
	return t.exec(ctx, "UPDATE case_lists SET cases = ?, answered = ?, checksum = ? WHERE id = ?",
		totals.cases, totals.answered, totals.checksum, listID)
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
	return w.add(c.Line, input, answer)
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
	return w.add(1, input, answer)
}

func (w *listWriter) add(line int64, input, answer cell) error {
	no := w.totals.cases + 1
	if f := w.file; f != nil {
		w.file = nil
		err := w.tx.exec(context.WithoutCancel(w.ctx),
			"INSERT INTO files (list_id, first_no, name, answer_name, group_name, field_order, checker_args, extras) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
			w.listID, no, f.Name, f.AnswerName, f.Group, f.Order, asJSON(f.CheckerArgs), asJSON(f.Extras))
		if err != nil {
			return err
		}
	}
	id, err := w.ids.next(w.ctx, no, input)
	if err != nil {
		return err
	}
	w.totals.add(no, id, line, input, answer)
	return w.rows.add(integer(w.listID), integer(no), integer(id), integer(line), input.inlineField(), answer.inlineField(), input.blobField(), answer.blobField())
}
