package model

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Program is a user's solution or checker, with all that is needed to build and run it again.
// Archives store it as JSON, so its field names and meanings never change.
type Program struct {
	Language string        `json:"language"`
	Main     string        `json:"main,omitempty"` // the entry among Files
	Files    []ProgramFile `json:"files,omitempty"`
	Build    []string      `json:"build,omitempty"` // replaces the language's build command
	Exec     []string      `json:"exec,omitempty"`  // replaces the language's run command; all there is of a bare command
	Args     []string      `json:"args,omitempty"`
	// Dialect is the standard or the interpreter that a package asks for, such as "gnu++17" or "pypy3", and Entry the class.
	Dialect string `json:"dialect,omitempty"`
	Entry   string `json:"entry,omitempty"`
	// Fingerprint stands in for the files of a bare command, which are not kept.
	Fingerprint string `json:"fingerprint,omitempty"`

	Search []SearchDir  `json:"search,omitempty"`
	Moved  []MovedPath  `json:"moved,omitempty"`
	Unkept []UnkeptFile `json:"unkept,omitempty"`
}

// SearchDir is a folder of kept files that stands in for an entry of a variable such as CPATH.
type SearchDir struct {
	Variable string `json:"variable"`
	Dir      string `json:"dir"`
}

// MovedPath is a path as a source or the build command spells it, and the kept file or folder that stands in for it.
type MovedPath struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// UnkeptFile is a file that a program or its build reads from its own place, because that cannot be pointed at a copy.
type UnkeptFile struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// ProgramFile is one kept file. Its name is slash-separated and stays below the program's folder.
type ProgramFile struct {
	Name       string `json:"name"`
	Data       []byte `json:"data"`
	Executable bool   `json:"executable,omitempty"`
	// Library marks a file that was reached through a search path, an absolute path or the build command.
	Library bool `json:"library,omitempty"`
}

// Kept reports whether the program can be rebuilt from the archive alone.
func (p *Program) Kept() bool { return len(p.Files) > 0 }

// Digest identifies the program's content: SHA-256 in hex.
func (p *Program) Digest() string {
	encoded, _ := json.Marshal(p) //nolint:errchkjson // strings, bytes and booleans always encode
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}
