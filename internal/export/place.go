package export

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pzl/importer"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

const maxStem = 100

var (
	unportable  = lazyregexp.New(`[^A-Za-z0-9_-]+`)
	inputEnding = lazyregexp.New(`(?i)\.(in|inp|input|txt|dat)$`)
)

// portable makes one element of a path that every file system, and the Kattis format, takes.
func portable(name string) string {
	name = strings.Trim(unportable.ReplaceAllString(name, "_"), "_-")
	if name == "" {
		return "case"
	}
	return name[:min(len(name), maxStem)]
}

func (p pair) stem() string { return portable(inputEnding.ReplaceAllString(path.Base(p.Name), "")) }

// flatStem has the group in it, for a folder that all groups share.
func (p pair) flatStem() string {
	return portable(strings.TrimPrefix(p.Group+"-"+p.stem(), "-"))
}

// keepOrder reports whether names come back in this order, and stay apart where letter case does not count.
func keepOrder(names []string, compare func(a, b string) int) bool {
	seen := map[string]bool{}
	for _, name := range names {
		seen[strings.ToLower(name)] = true
	}
	return len(seen) == len(names) && slices.IsSortedFunc(names, compare)
}

// numbered starts a name with its place, padded so that natural and lexicographic order agree.
func numbered(index, count int, stem string) string {
	return fmt.Sprintf("%0*d-%s", len(strconv.Itoa(count)), index+1, stem)
}

// prepare makes the folders above a slash path in the export.
func (w *Writer) prepare(name string) (string, error) {
	target := filepath.Join(w.dir, filepath.FromSlash(name))
	return target, os.MkdirAll(filepath.Dir(target), 0o777)
}

func (w *Writer) writeFile(name string, data []byte, mode os.FileMode) error {
	target, err := w.prepare(name)
	if err != nil {
		return err
	}
	return os.WriteFile(target, data, mode)
}

// place gives the staged pairs their names.
func (w *Writer) place(stems []string, answerEnding string) error {
	move := func(from, name string) error {
		target, err := w.prepare(name)
		if err != nil {
			return err
		}
		return os.Rename(from, target)
	}
	for i, stem := range stems {
		err := move(w.waiting(i, ".in"), stem+".in")
		if err == nil && w.pairs[i].answered {
			err = move(w.waiting(i, ".out"), stem+answerEnding)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// stateKind writes down the kind and field order if an import would not arrive at them from the files.
func (w *Writer) stateKind() error {
	var orders []string
	for _, p := range w.pairs {
		if !slices.Contains(orders, p.Order) {
			orders = append(orders, p.Order)
		}
	}
	if w.showsKind(orders) {
		return nil
	}
	statement := w.kind.Name()
	if len(orders) == 1 {
		statement = strings.TrimSpace(statement + " " + orders[0])
	}
	return w.writeFile(".pzl-kind", []byte(statement+"\n"), 0o666)
}

func (w *Writer) showsKind(orders []string) bool {
	ctx := context.Background()
	p, err := importer.Open(ctx, w.dir, importer.Options{})
	if err != nil {
		return false
	}
	defer p.Close()
	if p.Kind != w.kind.Name() || len(w.traits.Orders) == 0 {
		return p.Kind == w.kind.Name()
	}
	summary, err := p.Read(ctx, discard{})
	return err == nil && slices.Equal(summary.Orders, orders)
}

type discard struct{}

func (discard) File(model.File) error          { return nil }
func (discard) Case(*model.Case) error         { return nil }
func (discard) WholeFile(_, _ io.Reader) error { return nil }
