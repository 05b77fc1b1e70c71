package runner

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"sync"

	"pzl/store"
	"pzl/store/model"
)

// question is all that the word of a validator or a checker on one file depends on. Texts and programs are digests.
type question struct {
	Program       string
	Input, Answer string
	Output        string
	Args          []string
	Extras        model.Extras
}

func (q question) digest() string {
	encoded, _ := json.Marshal(q) //nolint:errchkjson // the importer lets no infinity or NaN into the extras
	return digestOf(model.Content{Bytes: encoded})
}

func digestOf(content model.Content) string {
	if content.Large != nil {
		return content.Large.Digest
	}
	sum := sha256.Sum256(content.Bytes)
	return hex.EncodeToString(sum[:])
}

// memo spares validators and checkers the questions that they have answered in an earlier check. It is safe for concurrent use.
type memo struct {
	earlier map[string]model.Checked

	mutex       sync.Mutex
	found       map[string]map[string]model.Checked // by program
	accepts     map[string]bool                     // the programs that have accepted something
	ran, reused int64
}

func newMemo(ctx context.Context, archive *store.Store, set model.Revision, fresh bool) (m *memo, err error) {
	m = &memo{found: make(map[string]map[string]model.Checked), accepts: make(map[string]bool)}
	if !fresh {
		m.earlier, err = archive.Checked(ctx, set)
	}
	return m, err
}

// ask calls run unless the answer is known. A JE is never kept, since it may be the machine's doing.
func (m *memo) ask(q question, run func() (model.Checked, error)) (said model.Checked, err error) {
	digest := q.digest()
	said, known := m.earlier[digest]
	if !known {
		if said, err = run(); err != nil {
			return said, err
		}
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.accepts[q.Program] = m.accepts[q.Program] || said.Verdict == model.AC
	if known {
		m.reused++
		return said, nil
	}
	m.ran++
	if m.found[q.Program] == nil {
		m.found[q.Program] = make(map[string]model.Checked)
	}
	if said.Verdict != model.JE {
		m.found[q.Program][digest] = said
	}
	return said, nil
}

// trust says that a program has accepted something elsewhere.
func (m *memo) trust(program string) { m.accepts[program] = true }

// keep passes over a program that accepted nothing, as one does that lacks something on this machine.
func (m *memo) keep(ctx context.Context, archive *store.Store, set model.Revision) error {
	trusted := make(map[string]model.Checked)
	for program, found := range m.found {
		if m.accepts[program] {
			maps.Copy(trusted, found)
		}
	}
	if len(trusted) == 0 {
		return nil
	}
	return archive.KeepChecked(ctx, set, trusted)
}
