package web

import (
	"cmp"
	"strings"

	"pzl/internal/text/lazyregexp"
)

// stressFinding says how pzl stress came by a case.
type stressFinding struct {
	Seed string
	Set  link   // the set that was being stressed, if the archive has it
	For  string // otherwise the kind, or the path of the set or the reference
}

// findingFile is a finding's name. A second one from the same seed has a count too.
var findingFile = lazyregexp.New(`^seed-(\d+)(?:-\d+)?\.in$`)

// newStressFinding is nil for any other case.
func newStressFinding(r *request, s subject) (*stressFinding, error) {
	target, isFindings := strings.CutPrefix(s.revision.Origin, "stress:")
	name := findingFile.FindStringSubmatch(s.c.File.Name)
	if !isFindings || name == nil {
		return nil, nil
	}
	finding := &stressFinding{Seed: name[1], For: target}
	sets, err := r.archive.Sets(r.ctx)
	for _, set := range sets {
		if cmp.Or(set.Origin, set.SetName) == target {
			finding.Set = setLink(set.SetName)
		}
	}
	return finding, err
}
