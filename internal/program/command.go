package program

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pzl/store/model"
)

// Command describes a bare command. Its files are fingerprinted, not kept.
// Programs run in a scratch folder, so arguments that are paths are made absolute.
func Command(argv []string) (*model.Program, error) {
	if len(argv) == 0 {
		return nil, model.Inputf("the command is empty")
	}
	tool, err := exec.LookPath(argv[0])
	if err != nil {
		return nil, model.Inputf("cannot run the command %q: %w", argv[0], errors.Unwrap(err))
	}
	p := &model.Program{Language: command, Exec: []string{absolute(tool)}}
	for i, word := range argv[1:] {
		p.Exec = append(p.Exec, anchor(word, argv[i]))
	}
	if p.Fingerprint, err = fingerprint(p.Exec); err != nil {
		return nil, model.Inputf("cannot fingerprint the command: %w", err)
	}
	return p, nil
}

func absolute(file string) string {
	if full, err := filepath.Abs(file); err == nil {
		return full
	}
	return file
}

// splitOption parts "--name=value" before the value. Any other word is all value.
func splitOption(word string) (option, value string) {
	if i := strings.IndexByte(word, '='); i > 0 && word[0] == '-' {
		return word[:i+1], word[i+1:]
	}
	return "", word
}

// anchor makes an argument absolute if it names a file, or plainly names a folder.
// A word such as "fast" stays as it is though a folder has that name.
func anchor(word, previous string) string {
	if slices.Contains([]string{"-cp", "-classpath", "--class-path"}, previous) {
		entries := filepath.SplitList(word)
		for i, entry := range entries {
			entries[i] = absolute(entry)
		}
		return strings.Join(entries, string(filepath.ListSeparator))
	}
	option, value := splitOption(word)
	info, err := os.Stat(value)
	if err != nil || filepath.IsAbs(value) || info.IsDir() && !strings.ContainsAny(value, `./\`) {
		return word
	}
	return option + absolute(value)
}

// fingerprint hashes the files that a command names, and the code directly inside the folders that it names.
func fingerprint(argv []string) (string, error) {
	sum := sha256.New()
	for i, word := range argv {
		_, value := splitOption(word)
		for _, file := range codeAt(value) {
			fmt.Fprintf(sum, "\x00%d %s\x00", i, filepath.Base(file))
			if err := hashFile(sum, file); err != nil {
				return "", err
			}
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

func codeAt(place string) (files []string) {
	if !filepath.IsAbs(place) {
		return nil
	}
	info, err := os.Stat(place)
	switch {
	case err != nil && strings.ContainsRune(place, filepath.ListSeparator):
		for _, entry := range filepath.SplitList(place) {
			if entry != place {
				files = append(files, codeAt(entry)...)
			}
		}
	case err != nil:
	case info.Mode().IsRegular():
		files = append(files, place)
	case info.IsDir():
		entries, _ := os.ReadDir(place) // a folder that cannot be listed adds nothing
		for _, entry := range entries {
			if name := entry.Name(); entry.Type().IsRegular() && (IsSource(name) || filepath.Ext(name) == ".class") {
				files = append(files, filepath.Join(place, name))
			}
		}
	}
	return files
}

func hashFile(sum io.Writer, file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(sum, f)
	return err
}

// watchedCommand notices a change to a bare command's files, without reading them for every case.
type watchedCommand struct {
	program *model.Program
	mutex   sync.Mutex
	checked string // the files' stamps when they last had the right fingerprint
}

// check is checkCommand, and returns a stamp that stays the same while the files are untouched.
func (w *watchedCommand) check() (string, error) {
	var stamps strings.Builder
	for _, word := range w.program.Exec {
		_, value := splitOption(word)
		for _, file := range codeAt(value) {
			fmt.Fprint(&stamps, file, stampOf(file))
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.checked == "" || w.checked != stamps.String() {
		if err := checkCommand(w.program); err != nil {
			return "", err
		}
		w.checked = stamps.String()
	}
	return w.checked, nil
}

// checkCommand refuses a bare command that is no longer what was registered.
func checkCommand(p *model.Program) error {
	if len(p.Exec) == 0 {
		return model.Inputf("the program has neither files nor a command")
	}
	if _, err := exec.LookPath(p.Exec[0]); err != nil {
		return Unavailablef("%s is not there to run, and a bare command is not kept in the archive", p.Exec[0])
	}
	now, err := fingerprint(p.Exec)
	if err != nil {
		return Unavailablef("cannot fingerprint the command: %v", err)
	}
	if now != p.Fingerprint {
		return Unavailablef("the files of the command %q have changed since this version was added, and a bare command "+
			"is not kept in the archive; add it again as a new version with pzl engine add", strings.Join(p.Exec, " "))
	}
	return nil
}
