package importer

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pzl/internal/program"
)

const (
	paramsHeader = "params.h"
	// commonHeaders is where the repository's common/ appears inside a problem. No listing shows such a name.
	commonHeaders = ".common"
)

var withCommonHeaders = program.Declared{IncludeDirs: []string{commonHeaders}}

// supplyHeaders adds to the view of a problem what its sources include and its folder lacks. Nothing is written to disk.
func (about libraryCheckerInfo) supplyHeaders(f folder) {
	if common := findCommonHeaders(f.root); common != nil {
		f.root.children[commonHeaders] = common
	}
	var defines []string
	for _, name := range slices.Sorted(maps.Keys(about.Params)) {
		if value, ok := paramInC(string(about.Params[name])); ok {
			defines = append(defines, fmt.Sprintf("#define %s %s\n", name, value))
		} else {
			f.warn(fmt.Sprintf("%s: the parameter %.40q is neither a number nor a string, so %s lacks it", f.show(libraryCheckerConfig), name, paramsHeader))
		}
	}
	// One that the repository's own script wrote stays while it is up to date, so that the checker remains the same.
	written, err := f.text(paramsHeader)
	lines := slices.Collect(strings.Lines(string(written)))
	if err == nil && !slices.ContainsFunc(defines, func(define string) bool { return !slices.Contains(lines, define) }) {
		return
	}
	text := strings.Join(defines, "")
	f.root.add(paramsHeader, 0, int64(len(text))).content = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
}

// findCommonHeaders looks as far up as the repository's root can be. It gives nil for a problem that was copied out by itself.
func findCommonHeaders(dir *node) *node {
	const mostLevels = 3
	for range mostLevels {
		above := dir.parent
		if above == nil && !dir.archived {
			above, _ = dir.folderOnDisk()
		}
		if above == nil {
			return nil
		}
		dir = above
		if f := (folder{root: dir}); f.has("common/testlib.h") || f.has("common/random.h") {
			common, _ := f.find("common")
			return common
		}
	}
	return nil
}

// paramInC spells a TOML value as the repository's generate.py does.
func paramInC(raw string) (value string, ok bool) {
	if whole, err := strconv.ParseInt(raw, 0, 64); err == nil {
		return fmt.Sprint("(long long)", whole), true
	}
	if x, err := strconv.ParseFloat(strings.ReplaceAll(raw, "_", ""), 64); err == nil {
		if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e16) {
			return strconv.FormatFloat(x, 'e', -1, 64), true
		} else if x == math.Trunc(x) {
			return strconv.FormatFloat(x, 'f', 1, 64), true
		}
		return strconv.FormatFloat(x, 'f', -1, 64), true
	}
	var text struct{ Value string }
	err := toml.Unmarshal([]byte("Value = "+raw), &text)
	return `"` + text.Value + `"`, err == nil
}
