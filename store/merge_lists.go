package store

import (
	"context"
	"errors"
	"sort"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"pzl/store/model"
)

// listPrint is a list's content as digests that hold no id, and so are the same in any archive.
type listPrint struct {
	inputs uint64 // in any order
	whole  int64
}

// portableSQL selects a cell as its text, or else as its blob's digest.
func portableSQL(column string) string {
	return "coalesce(" + column + ", (SELECT sha256 FROM blobs WHERE id = " + column + "_blob))"
}

// listPrints remembers those of one archive, by list.
type listPrints map[int64]listPrint

func (known listPrints) of(ctx context.Context, t tx, listID int64) (p listPrint, err error) {
	if p, ok := known[listID]; ok {
		return p, nil
	}
	files, err := t.sumRows(ctx, selectFiles, listID, nil)
	if err != nil {
		return p, err
	}
	cases, err := t.sumRows(ctx, "SELECT "+portableSQL("input")+" AS input, "+portableSQL("answer")+" AS answer, case_no, line, blessed_by FROM cases WHERE list_id = ?", listID,
		func(c []field) error {
			p.inputs += xxhash.Sum64String(c[0].text)
			return nil
		})
	p.whole = files + cases
	known[listID] = p
	return p, err
}

// listsOf gives a revision for each of a set's lists, the current one first.
func (t tx) listsOf(ctx context.Context, setID int64) ([]revisionRow, error) {
	return findRevisions(ctx, t, "s.id = ? GROUP BY v.list_id ORDER BY min(v.merged), max(v.number) DESC", setID)
}

// findList gives the list of a set here that matches one of theirs, or 0.
func (m *merger) findList(ctx context.Context, their revisionRow, setID int64, match func(a, b listPrint) bool) (int64, error) {
	ours, err := m.here.listsOf(ctx, setID)
	if err != nil {
		return 0, err
	}
	for _, our := range ours {
		if our.Kind != their.Kind || our.Cases != their.Cases {
			continue
		}
		var (
			a    listPrint
			both errgroup.Group
		)
		both.Go(func() (err error) {
			a, err = m.theirPrints.of(ctx, m.there, their.ListID)
			return err
		})
		b, err := m.ourPrints.of(ctx, m.here, our.ListID)
		err = errors.Join(err, both.Wait())
		if err != nil || match(a, b) {
			return our.ListID, err
		}
	}
	return 0, nil
}

// shareInputs reports whether two sets have had the same inputs, at any revision of each.
func (m *merger) shareInputs(ctx context.Context, theirSet, ourSet int64) (bool, error) {
	theirs, err := m.there.listsOf(ctx, theirSet)
	var found int64
	for i := 0; i < len(theirs) && found == 0 && err == nil; i++ {
		found, err = m.findList(ctx, theirs[i], ourSet, func(a, b listPrint) bool { return a.inputs == b.inputs })
	}
	return found != 0, err
}

// listFor finds or copies the list of one of their revisions.
func (m *merger) listFor(ctx context.Context, their revisionRow) (id int64, err error) {
	if known := m.lists[their.ListID]; known != 0 {
		return known, nil
	}
	id, err = m.findList(ctx, their, m.sets[their.SetID], func(a, b listPrint) bool { return a == b })
	if err == nil && id == 0 {
		id, err = m.copyList(ctx, their)
	}
	m.lists[their.ListID] = id
	return id, err
}

// copyList goes through the importer's writer, which gives each case the identity that its input has here.
func (m *merger) copyList(ctx context.Context, their revisionRow) (int64, error) {
	setID := m.sets[their.SetID]
	previous, err := findCurrent(ctx, m.here, "s.id = ?", setID)
	if err != nil {
		return 0, err
	}
	files, err := findFiles(ctx, m.there, their.revision())
	if err != nil {
		return 0, err
	}
	w, err := m.here.startList(ctx, setID, previous, m.here.scan, model.Import{Kind: their.Kind, OwnCheck: their.OwnCheck, SourceDigest: their.SourceDigest})
	if err != nil {
		return 0, err
	}
	defer w.Close()
	sum, err := readAhead(func(visit func([]field) error) (int64, error) { return m.there.readList(ctx, their.ListID, visit) }, func(c []field) error {
		if len(files) > 0 && files[0].First == c[0].bits {
			w.file, files = &files[0].File, files[1:]
		}
		if err := m.copyBlobs(ctx, c, 4, 6); err != nil {
			return err
		}
		return w.add(c[2].bits, cellOf(c[3], c[4]), cellOf(c[5], c[6]), c[7].text)
	})
	if err == nil {
		err = m.checkSeal(ctx, listSeal, their.ListID, sum)
	}
	if err != nil {
		return 0, err
	}
	return w.listID, w.finish(false)
}

// caseIDs gives a list's case identities by number. It holds only the places where they stop counting up by one.
type caseIDs []struct{ no, id int64 }

// caseIDsOf takes a list here.
func (m *merger) caseIDsOf(ctx context.Context, listID int64) (ids caseIDs, err error) {
	var first struct{ Least, Most int64 }
	// All the cases of a set's first list are new, and so count up.
	err = m.here.GetContext(ctx, &first.Least, `SELECT iif(id = (SELECT min(id) FROM case_lists WHERE set_id = l.set_id), first_new_id, 0)
		FROM case_lists l WHERE id = ?`, listID)
	if err != nil || first.Least != 0 {
		return caseIDs{{1, first.Least}}, err
	}
	err = m.here.GetContext(ctx, &first, "SELECT min(case_id - case_no) + 1 AS least, max(case_id - case_no) + 1 AS most FROM cases WHERE list_id = ?", listID)
	if err != nil || first.Least == first.Most {
		return caseIDs{{1, first.Least}}, err
	}
	err = m.here.scan(ctx, "SELECT case_no, case_id FROM cases WHERE list_id = ? ORDER BY case_no", values(listID), func(r row) error {
		if last := len(ids) - 1; last < 0 || ids[last].id-ids[last].no != r.integer(1)-r.integer(0) {
			ids = append(ids, struct{ no, id int64 }{r.integer(0), r.integer(1)})
		}
		return nil
	})
	return ids, err
}

func (ids caseIDs) of(no int64) int64 {
	from := ids[sort.Search(len(ids)-1, func(i int) bool { return ids[i+1].no > no })]
	return from.id + no - from.no
}
