package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"pzl/store/model"
)

// mergeEngines matches versions by name and content. Two people's equal files stay two engines, so that a run keeps its author.
func (m *merger) mergeEngines(ctx context.Context) error {
	ours, err := findEngines(ctx, m.here, "true")
	if err != nil {
		return err
	}
	theirs, err := findEngines(ctx, m.there, "true")
	if err != nil {
		return err
	}
	ourNames, theirNames := byName(ours), byName(theirs)
	claimed := make(map[int64]bool)
	for _, sameLabel := range []bool{true, false} {
		for _, their := range theirs {
			candidates := ourNames[their.Name]
			at := slices.IndexFunc(candidates, func(our model.EngineVersion) bool {
				return !claimed[our.ID] && our.Digest == their.Digest && (our.Version == their.Version || !sameLabel && !our.Builtin)
			})
			if _, matched := m.engines[their.ID]; !matched && at >= 0 {
				m.engines[their.ID], claimed[candidates[at].ID] = candidates[at], true
			}
		}
	}
	labels := make(map[string]bool)
	for _, version := range slices.Concat(ours, theirs) {
		labels[version.Label()] = true
	}
	for _, their := range theirs {
		if _, matched := m.engines[their.ID]; matched {
			continue
		}
		added := their
		if namesakes := ourNames[their.Name]; len(namesakes) > 0 {
			added.Recency += lowestRecency(namesakes) - highestRecency(theirNames[their.Name]) - 1
			if slices.ContainsFunc(namesakes, func(our model.EngineVersion) bool { return our.Version == their.Version }) {
				added.Version = freeVersion(their, labels)
			}
		}
		// A file here goes on making versions of the engine that it has been making.
		if slices.ContainsFunc(ours, func(our model.EngineVersion) bool { return our.Origin == their.Origin && our.Name != their.Name }) {
			added.Origin = ""
		}
		if err := m.copyEngine(ctx, their, added); err != nil {
			return err
		}
	}
	return nil
}

func byName(versions []model.EngineVersion) map[string][]model.EngineVersion {
	named := make(map[string][]model.EngineVersion)
	for _, version := range versions {
		named[version.Name] = append(named[version.Name], version)
	}
	return named
}

func byRecency(a, b model.EngineVersion) int { return int(a.Recency - b.Recency) }

func lowestRecency(versions []model.EngineVersion) int64 {
	return slices.MinFunc(versions, byRecency).Recency
}

func highestRecency(versions []model.EngineVersion) int64 {
	return slices.MaxFunc(versions, byRecency).Recency
}

// freeVersion takes a label that neither archive has: a higher number for a number, or else the label with one added.
func freeVersion(version model.EngineVersion, labels map[string]bool) string {
	format := "%[1]s-%[2]d"
	next, err := strconv.Atoi(version.Version)
	if err == nil && next >= 0 && next < 1<<30 {
		format = "%[2]d"
	} else {
		next = 2
	}
	for first := version.Version; labels[version.Label()]; next++ {
		version.Version = fmt.Sprintf(format, first, next)
	}
	labels[version.Label()] = true
	return version.Version
}

func (m *merger) copyEngine(ctx context.Context, their, added model.EngineVersion) error {
	var blob int64
	if err := m.there.GetContext(ctx, &blob, "SELECT coalesce(program, 0) FROM engine_versions WHERE id = ?", their.ID); err != nil {
		return err
	}
	program, err := m.copyBlob(ctx, integer(blob).nonZero())
	if err != nil {
		return err
	}
	added.ID, err = m.here.insertEngine(ctx, engineRow{
		Name: added.Name, Version: added.Version, Language: added.Language, Program: program.bits, Kept: added.Kept, Args: added.Args, Origin: added.Origin,
		GitCommit: added.GitCommit, CreatedAt: timeColumn{added.CreatedAt}, Recency: added.Recency, Superseded: added.Superseded,
	})
	m.engines[their.ID] = added
	m.Versions++
	m.noteLabel(their)
	return err
}

// noteLabel lists a version among the renamed ones, if it is that.
func (m *merger) noteLabel(their model.EngineVersion) {
	if r := (Renaming{their.Label(), m.engines[their.ID].Label()}); r.There != r.Here && !slices.Contains(m.RenamedVersions, r) {
		m.RenamedVersions = append(m.RenamedVersions, r)
	}
}
