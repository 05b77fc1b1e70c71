package store

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
)

// mergeSets finds or makes a set here for each of theirs. The surest matches go first, so that no other takes their place.
func (m *merger) mergeSets(ctx context.Context) error {
	theirs, err := findRevisions(ctx, m.there, isCurrent+" ORDER BY s.id")
	if err != nil {
		return err
	}
	for _, place := range []func(context.Context, revisionRow) error{m.matchIdentity, m.placeUnderOwnName, m.placeUnderNewName} {
		for _, their := range theirs {
			if m.sets[their.SetID] != 0 {
				continue
			}
			if err := place(ctx, their); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t tx) identitiesOf(ctx context.Context, setID int64) (identities []string, err error) {
	return identities, t.SelectContext(ctx, &identities, "SELECT identity FROM set_identities WHERE set_id = ?", setID)
}

// matchIdentity knows a set that has been here before, whatever either archive has done to it since.
func (m *merger) matchIdentity(ctx context.Context, their revisionRow) error {
	identities, err := m.there.identitiesOf(ctx, their.SetID)
	if err != nil {
		return err
	}
	var ours []int64
	err = m.here.SelectContext(ctx, &ours, `SELECT set_id FROM set_identities JOIN sets s ON s.id = set_id
		WHERE identity IN (SELECT value FROM json_each(?)) ORDER BY s.name <> ?, s.id`, asJSON(identities), their.SetName)
	if err != nil || len(ours) == 0 {
		return err
	}
	return m.joinSets(ctx, their, ours[0])
}

func (m *merger) joinSets(ctx context.Context, their revisionRow, setID int64) error {
	m.sets[their.SetID] = setID
	identities, err := m.there.identitiesOf(ctx, their.SetID)
	if err == nil {
		err = m.here.willChange(ctx, setSeal, setID)
	}
	for i := 0; i < len(identities) && err == nil; i++ {
		err = m.here.addIdentity(ctx, setID, identities[i])
	}
	return err
}

func (m *merger) placeUnderOwnName(ctx context.Context, their revisionRow) error {
	return m.placeUnder(ctx, their, their.SetName)
}

func (m *merger) placeUnderNewName(ctx context.Context, their revisionRow) error {
	for i := 2; ; i++ {
		name := fmt.Sprintf("%s-%d", their.SetName, i)
		if err := m.placeUnder(ctx, their, name); err != nil || m.sets[their.SetID] != 0 {
			m.RenamedSets = append(m.RenamedSets, Renaming{their.SetName, name})
			return err
		}
	}
}

// placeUnder does nothing if the name stands for other cases here, or for another of their sets.
func (m *merger) placeUnder(ctx context.Context, their revisionRow, name string) error {
	our, err := findCurrent(ctx, m.here, "s.name = ?", name)
	switch {
	case err != nil:
		return err
	case our == nil:
		return m.copySet(ctx, their, name)
	case slices.Contains(slices.Collect(maps.Values(m.sets)), our.SetID):
		return nil
	}
	shared, err := m.shareInputs(ctx, their.SetID, our.SetID)
	if err != nil || !shared {
		return err
	}
	return m.joinSets(ctx, their, our.SetID)
}

// copySet brings a set that is new here, with all its revisions under their own numbers.
func (m *merger) copySet(ctx context.Context, their revisionRow, name string) error {
	// A path here goes on revising the set that it has been revising.
	if taken, err := findCurrent(ctx, m.here, "s.origin = ?", their.Origin); err != nil {
		return err
	} else if taken != nil && !slices.Contains(m.copiedSets, taken.SetID) {
		their.Origin = ""
	}
	setID, err := m.here.createSet(ctx, name, their.Origin, their.Reading.value)
	if err != nil {
		return err
	}
	m.Sets, m.copiedSets = m.Sets+1, append(m.copiedSets, setID)
	if err := m.joinSets(ctx, their, setID); err != nil {
		return err
	}
	revisions, err := findRevisions(ctx, m.there, "s.id = ? ORDER BY v.number", their.SetID)
	for i := 0; i < len(revisions) && err == nil; i++ {
		err = m.copyRevision(ctx, revisions[i])
	}
	if err != nil {
		return err
	}
	solutions, err := m.there.findSolutions(ctx, their.SetID)
	if err != nil {
		return err
	}
	for i := range solutions {
		solutions[i].Engine = m.engines[solutions[i].Engine.ID]
	}
	if err := m.here.putPromises(ctx, setID, solutions); err != nil {
		return err
	}
	checked, err := m.there.findChecked(ctx, their.SetID)
	if err == nil {
		err = m.here.putChecked(ctx, setID, checked)
	}
	if err != nil {
		return err
	}
	return m.copyBlessings(ctx, their.SetID)
}

func (m *merger) copyRevision(ctx context.Context, their revisionRow) (err error) {
	our := their
	our.SetID = m.sets[their.SetID]
	settings, err := m.settingsOf(ctx, their)
	if err != nil {
		return err
	}
	if our.ListID, err = m.listFor(ctx, their); err != nil {
		return err
	}
	our.ID, err = m.here.putRevision(ctx, our, settings)
	m.revisions[their.ID] = our
	return err
}

// settingsOf first copies the programs' blobs, which checks them.
func (m *merger) settingsOf(ctx context.Context, their revisionRow) (layers, error) {
	var programs []int64
	err := m.there.SelectContext(ctx, &programs, "SELECT program FROM revision_programs WHERE revision_id = ?", their.ID)
	for i := 0; i < len(programs) && err == nil; i++ {
		_, err = m.copyBlob(ctx, integer(programs[i]))
	}
	if err != nil {
		return layers{}, err
	}
	return their.layers(ctx, m.there)
}

// revisionFor finds the revision here with the cases and settings of one of theirs, or adds it beside the current one.
func (m *merger) revisionFor(ctx context.Context, theirID int64) (revisionRow, error) {
	if our, known := m.revisions[theirID]; known {
		return our, nil
	}
	rows, err := findRevisions(ctx, m.there, "v.id = ?", theirID)
	if err != nil {
		return revisionRow{}, err
	}
	their := rows[0]
	settings, err := their.layers(ctx, m.there)
	if err != nil {
		return revisionRow{}, err
	}
	listID, err := m.listFor(ctx, their)
	if err != nil {
		return revisionRow{}, err
	}
	ours, err := findRevisions(ctx, m.here, "v.list_id = ? ORDER BY v.merged, v.number DESC", listID)
	if err != nil {
		return revisionRow{}, err
	}
	for _, our := range ours {
		own, err := our.layers(ctx, m.here)
		if err != nil || bytes.Equal(encode(own.judging()), encode(settings.judging())) {
			m.revisions[theirID] = our
			return our, err
		}
	}
	their.Number, their.Merged = 0, true
	err = m.copyRevision(ctx, their)
	return m.revisions[theirID], err
}

// copyBlessings goes by the list in which each case first appeared, since a blessing outlasts its case.
func (m *merger) copyBlessings(ctx context.Context, theirSet int64) error {
	setID := m.sets[theirSet]
	m.here.created(blessingsSeal, setID)
	if blessed, err := m.there.hasBlessings(ctx, theirSet); err != nil || !blessed {
		return err
	}
	lists, err := m.there.listsOf(ctx, theirSet)
	if err != nil {
		return err
	}
	blessings := newInserter(m.here, insertBlessings)
	defer blessings.Close()
	for _, list := range lists {
		var ids caseIDs
		_, err := m.there.sumRows(ctx, `SELECT c.case_no, b.answer, b.answer_blob, b.engine FROM case_lists l
			CROSS JOIN cases c ON c.list_id = l.id AND c.case_id >= l.first_new_id
			CROSS JOIN blessings b ON b.set_id = l.set_id AND b.case_id = c.case_id
			WHERE l.id = ?`, list.ListID, func(b []field) (err error) {
			if ids == nil {
				ids, err = m.caseIDsOf(ctx, m.lists[list.ListID])
			}
			if err == nil {
				err = m.copyBlobs(ctx, b, 2)
			}
			if err != nil {
				return err
			}
			return blessings.add(integer(setID), integer(ids.of(b[0].bits)), b[1], b[2], b[3])
		})
		if err != nil {
			return err
		}
	}
	return blessings.flush()
}
