package model

import (
	"cmp"
	"time"
)

// ReadOptions are those that a set's files were read with. Later imports of the same path reuse them.
type ReadOptions struct {
	Order      string `json:"order,omitempty"`
	Answers    string `json:"answers,omitempty"`
	InputGlob  string `json:"input_glob,omitempty"`
	AnswerGlob string `json:"answer_glob,omitempty"`
	// Recipe is a digest of what the tests were generated from, if they were. While it holds, imports keep them.
	Recipe string `json:"recipe,omitempty"`
}

// Revision is a set as it stood at one time.
type Revision struct {
	ID      int64
	SetID   int64
	SetName string
	Origin  string
	Reading ReadOptions
	Number  int64

	// ListID is equal for revisions that have the same cases and answers.
	ListID int64
	// Checksum covers the cases, their places and their answers, so it also matches a set that has changed and changed back.
	Checksum     int64
	Kind         string
	OwnCheck     OwnCheck
	SourceDigest string
	Cases        int64
	Answered     int64

	// Settings are those in force. Their programs have only a name and a language here, not their files.
	Settings      Settings
	CheckerDigest string
	// CasesDigest is equal for a set's revisions whose checkers see the same cases in the same order.
	CasesDigest uint64
	CreatedAt   time.Time
}

// Import is a set about to be stored.
type Import struct {
	// Name is the set to create or revise. If it is empty, the set that came from Origin
	// is revised or, failing that, the first free one of Names is created.
	Name    string
	Names   []string
	Origin  string
	Reading ReadOptions

	Kind         string
	OwnCheck     OwnCheck
	SourceDigest string
	Declared     Settings
	Chosen       Choices
	// Fill streams the cases. It is not called if the set already has this SourceDigest.
	Fill func(CaseSink) error
	// Solutions, unless nil, gives those that replace the set's own. They are stored with it, or nothing is.
	Solutions func(setName string) []NewSolution
}

// StoredCase is a case with its place in the archive.
type StoredCase struct {
	Case
	File      File
	BlessedBy string
}

// EngineVersion is a built-in or a kept program under its name.
type EngineVersion struct {
	ID        int64
	Name      string
	Version   string
	Language  string
	Builtin   bool
	Kept      bool
	Digest    string
	Args      string // those kept with the program, as one would type them
	Origin    string
	GitCommit string
	CreatedAt time.Time
	// Recency is highest, among a name's versions, for the content that was given last.
	Recency int64
	// Superseded says that its file has had other content since, or may have, which is not on record as the latest.
	Superseded bool
}

// Label is name@version.
func (e EngineVersion) Label() string { return e.Name + "@" + e.Version }

// Compare orders versions by when they were first kept, in whichever archive.
func (e EngineVersion) Compare(other EngineVersion) int {
	return cmp.Or(e.CreatedAt.Compare(other.CreatedAt), cmp.Compare(e.ID, other.ID))
}

// FindVersion finds name@version or, for a bare name, the content that was last given under it.
// That need not be the highest version, since an edit may be undone.
func FindVersion(versions []EngineVersion, name string) (found EngineVersion, ok bool) {
	for _, version := range versions {
		if (version.Name == name || version.Label() == name) && (!ok || version.Recency > found.Recency) {
			found, ok = version, true
		}
	}
	return found, ok
}

// NewEngine is a program about to be kept.
type NewEngine struct {
	// Name is the engine to add a version to. If it is empty, that is the first of Names
	// that is free or has had a version from Origin.
	Name      string
	Names     []string
	Version   string // empty for the next number
	Origin    string
	GitCommit string
	Program   *Program // nil for a built-in
}

// NewSolution is one of a package's solutions, about to be kept.
type NewSolution struct {
	Engine  NewEngine
	Promise Promise
}

// Solution is one of a package's solutions, once kept.
type Solution struct {
	Engine  EngineVersion
	Promise Promise
}
