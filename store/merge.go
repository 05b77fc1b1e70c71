package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"pzl/store/model"
)

// MergeOptions steer Merge.
type MergeOptions struct {
	DryRun bool // work it all out, and then undo it
	// Progress, unless nil, is told how many of the results to be copied are done.
	Progress func(done, total int64)
}

// Merged is what a merge added.
type Merged struct {
	Sets, Versions, Results int64
	Runs                    []int64 // the numbers that they have here
	Extended                []int64 // runs that were here, and had gone further there
	// RenamedSets and RenamedVersions are those that are called something else here.
	RenamedSets, RenamedVersions []Renaming
	// OtherRevisions names the sets for which runs came that are not of their current revision.
	OtherRevisions []string
}

// Renaming is a name in the other archive, and the name here.
type Renaming struct{ There, Here string }

// merger copies rows from one archive to another, under this one's ids.
type merger struct {
	Merged
	MergeOptions
	store, other *Store
	here, there  tx
	thereBlobs   tx // a second connection, for use during a scan of the first

	sets     map[int64]int64 // this and the next three give our id for theirs
	lists    map[int64]int64
	runs     map[int64]int64
	engines  map[int64]model.EngineVersion
	lastBlob struct{ there, here int64 }

	ourPrints, theirPrints listPrints
	revisions              map[int64]revisionRow // ours, by their id
	copiedSets             []int64
	isExtended             map[int64]bool
	done, total            int64 // results
}

var errDryRun = errors.New("only a dry run")

// Merge brings in the sets, versions and runs of another archive, in one transaction. It renumbers and rewrites
// nothing here, keeps each set's current revision and each bare name's meaning, and adds nothing twice.
// Open the other archive with Untouched.
func (s *Store) Merge(ctx context.Context, other *Store, options MergeOptions) (Merged, error) {
	if sameFile(s.path, other.path) {
		return Merged{}, model.Inputf("%s is the archive itself; name another to merge into it", other.name)
	}
	m := &merger{
		MergeOptions: options, store: s, other: other, sets: map[int64]int64{}, lists: map[int64]int64{}, runs: map[int64]int64{},
		engines: map[int64]model.EngineVersion{}, ourPrints: listPrints{}, theirPrints: listPrints{}, revisions: map[int64]revisionRow{}, isExtended: map[int64]bool{},
	}
	if m.Progress == nil {
		m.Progress = func(_, _ int64) {}
	}
	err := other.snapshot(ctx, func(there tx) error {
		return other.snapshot(ctx, func(blobs tx) error {
			m.there, m.thereBlobs = there, blobs
			if err := m.checkOther(ctx); err != nil {
				return err
			}
			return s.writeBulk(ctx, func(here tx) error {
				m.here = here
				return m.mergeAll(ctx)
			})
		})
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return Merged{}, other.explain(err)
	}
	return m.Merged, nil
}

// checkOther keeps damage from coming in under new digests. Cases, results and long texts are checked as they are copied.
func (m *merger) checkOther(ctx context.Context) error {
	problems, err := m.other.verifySchema(ctx, m.there)
	if err == nil && len(problems) == 0 {
		problems, err = m.there.brokenSeals(ctx, setSeal, blessingsSeal, checksSeal, engineSeal, runSeal)
	}
	if len(problems) > 0 {
		return m.damaged(problems[0])
	}
	return err
}

func (m *merger) damaged(finding string) error {
	return fmt.Errorf("%s %w (%s), so nothing was merged", m.other.name, ErrDamaged, finding)
}

// checkSeal compares the sum of the rows that were read there with their seal.
func (m *merger) checkSeal(ctx context.Context, s *sealed, id, sum int64) error {
	seal, err := m.there.sealOf(ctx, s, id)
	if err == nil && seal != sum {
		return m.damaged("some cases or results do not match their digest")
	}
	return err
}

func (m *merger) mergeAll(ctx context.Context) error {
	for _, step := range []func(context.Context) error{m.mergeEngines, m.mergeSets, m.mergeBuildFailures, m.mergeRuns, m.here.digestRevisions} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if m.DryRun {
		return errDryRun
	}
	return nil
}

// copyBlob gives the id here of a blob there, and passes on a NULL.
func (m *merger) copyBlob(ctx context.Context, id field) (field, error) {
	if id.kind == nullKind || id.bits == m.lastBlob.there {
		return integer(m.lastBlob.here).when(id.kind != nullKind), nil
	}
	var (
		large    model.Large
		isOutput bool
	)
	err := m.thereBlobs.QueryRowContext(context.WithoutCancel(ctx),
		"SELECT size, sha256, EXISTS (SELECT 1 FROM results WHERE output_blob = blobs.id) FROM blobs WHERE id = ?", id.bits).Scan(&large.Size, &large.Digest, &isOutput)
	if errors.Is(err, sql.ErrNoRows) {
		return field{}, m.damaged("a stored text is missing")
	} else if err != nil {
		return field{}, m.other.explain(err)
	}
	ours, err := m.here.findBlob(ctx, large.Digest)
	if err == nil && ours == 0 {
		_, err = m.here.putChunks(ctx, openContent(ctx, m.thereBlobs, model.Content{Large: &large}, m.other.explain), isOutput && large.Size > chunkSize)
		if errors.Is(err, errBadChunk) {
			err = m.damaged("a stored text cannot be decompressed")
		}
		if err == nil {
			ours, err = m.here.findBlob(ctx, large.Digest)
		}
	}
	if err == nil && ours == 0 {
		err = m.damaged("a stored text does not match its digest")
	}
	m.lastBlob.there, m.lastBlob.here = id.bits, ours
	return integer(ours), err
}

// copyBlobs replaces the ids in some fields of a row.
func (m *merger) copyBlobs(ctx context.Context, row []field, at ...int) (err error) {
	for _, i := range at {
		if row[i], err = m.copyBlob(ctx, row[i]); err != nil {
			return err
		}
	}
	return nil
}
