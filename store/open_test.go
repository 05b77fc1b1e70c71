package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"pzl/migrations"
)

func TestOtherFilesAreLeftAlone(t *testing.T) {
	withSQL := func(script string) func(string) {
		return func(path string) {
			db := connect(path)
			_, err := db.Exec(script)
			check(t, errors.Join(err, db.Close()))
		}
	}
	for want, create := range map[string]func(path string){
		"is not a SQLite database": func(path string) { check(t, os.WriteFile(path, []byte("1 2\n"), 0o644)) },
		"another program's":        withSQL("CREATE TABLE notes (text); PRAGMA user_version = 1"),
		"newer pzl": func(path string) {
			s, err := Open(t.Context(), path, Options{Create: true})
			check(t, err)
			check(t, s.Close())
			withSQL("PRAGMA user_version = 999")(path)
		},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "file")
		create(path)
		before, _ := os.ReadFile(path)
		for _, options := range []Options{{}, {Create: true}} {
			if _, err := Open(t.Context(), path, options); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		after, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(dir); !bytes.Equal(before, after) || len(files) != 1 {
			t.Errorf("%s: the file changed, or got company: %v", want, files)
		}
	}
}

func TestAWriterThatHasToWaitSaysSo(t *testing.T) {
	first := newStore(t)
	told := make(chan string, 1)
	second := openAt(t, first.path, Options{Write: true, Notify: func(message string) { told <- message }})
	done := make(chan error, 1)
	check(t, first.write(t.Context(), func(tx) error {
		go func() {
			_, _, err := second.Import(t.Context(), casesOf("s", "1"))
			done <- err
		}()
		if message := <-told; !strings.Contains(message, "waiting") {
			t.Error(message)
		}
		_, err := second.Sets(t.Context()) // a reader does not wait
		return err
	}))
	check(t, <-done)
}

// nextSchema is today's with one more migration.
func nextSchema(t *testing.T, script string) fs.FS {
	scripts, err := readMigrations(migrations.Files)
	check(t, err)
	schema := fstest.MapFS{}
	for i, script := range append(scripts, script) {
		schema[strings.Repeat("n", i+1)+".sql"] = &fstest.MapFile{Data: []byte(script)}
	}
	return schema
}

func closedArchive(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pzl.db")
	s, err := Open(t.Context(), path, Options{Create: true})
	check(t, err)
	importCases(t, s, "s", "1=2")
	check(t, s.Close())
	return path
}

func TestAnOlderArchiveIsUpgradedWholeOrNotAtAll(t *testing.T) {
	path := closedArchive(t)
	if _, err := open(t.Context(), path, Options{}, nextSchema(t, "DELETE FROM cases; NOT SQL")); err == nil {
		t.Fatal("a broken migration passed")
	}
	s, err := open(t.Context(), path, Options{}, nextSchema(t, "ALTER TABLE sets ADD colour DEFAULT 'red'"))
	check(t, err)
	if got := get[string](t, s, "SELECT colour || answer FROM sets, set_cases"); got != "red2" {
		t.Errorf("got %q", got)
	}
	check(t, s.Close())
	if _, err := Open(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), "newer pzl") {
		t.Errorf("the upgrade was not kept: %v", err)
	}
}

// Root can write to any file, so the test states that this one is read-only instead of making it so.
func TestAnOlderReadOnlyArchiveIsReadThroughACopy(t *testing.T) {
	path := closedArchive(t)
	before, _ := os.ReadFile(path)
	scripts, err := readMigrations(nextSchema(t, "ALTER TABLE sets ADD colour DEFAULT 'red'"))
	check(t, err)
	s := &Store{name: path, path: path, scripts: scripts}
	check(t, s.openForReading(t.Context(), fileState{writable: false}, false))
	if got := get[string](t, s, "SELECT colour || answer FROM sets, set_cases"); got != "red2" {
		t.Errorf("got %q", got)
	}
	check(t, s.Close())
	after, _ := os.ReadFile(path)
	if _, err := os.Stat(s.scratch); err == nil || !bytes.Equal(before, after) {
		t.Error("the archive changed, or its copy was left")
	}
}

func FuzzOnlyStatement(f *testing.F) {
	for _, seed := range []string{"SELECT 1", "SELECT ';' -- ;", "/* ; */ SELECT [;]; ", "SELECT 1; DROP TABLE sets", "SELECT 'it''s;"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		statement, err := onlyStatement(query)
		if err != nil {
			return
		}
		if again, err := onlyStatement(statement); err != nil || again != statement || !strings.Contains(query, statement) {
			t.Errorf("%q gave %q, then %q, %v", query, statement, again, err)
		}
	})
}
