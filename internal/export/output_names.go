package export

import (
	"path"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

var (
	inputExtension = lazyregexp.New(`(?i)\.(in|inp|input|dat)(\.txt|\.\d+[a-z]?)?$`)
	inputWord      = lazyregexp.New(`^input([^a-z]|$)`)
)

// outputNames gives each input's output a slash path. Folders stay, other than those that hold all the inputs.
// If two names clash, even only in letter case, all are numbered and put in one folder.
func outputNames(files []model.FileSpan) (names []string, clashed bool) {
	paths := make([][]string, len(files))
	for i, file := range files {
		paths[i] = strings.Split(file.Name, "/")
	}
	shared := 0
	for len(paths) > 0 && !slices.ContainsFunc(paths, func(p []string) bool { return shared == len(p)-1 || p[shared] != paths[0][shared] }) {
		shared++
	}
	isFolder := map[string]bool{}
	for _, elements := range paths {
		name, last := "", len(elements)-1
		elements[last] = outputName(elements[last])
		for i := shared; i <= last; i++ {
			name = path.Join(name, portableWithDots(elements[i]))
			wasFolder, taken := isFolder[strings.ToLower(name)]
			clashed = clashed || taken && (i == last || !wasFolder)
			isFolder[strings.ToLower(name)] = i < last
		}
		names = append(names, name)
	}
	for i := 0; clashed && i < len(names); i++ {
		names[i] = numbered(i, len(names), path.Base(names[i]))
	}
	return names, clashed
}

// outputName follows the contests: 1.in gives 1.out, input3.txt gives output3.txt, and 0027.txt stays.
func outputName(input string) string {
	if inputExtension.MatchString(input) {
		return inputExtension.ReplaceAllString(input, ".out$2")
	}
	return inputWord.ReplaceAllString(input, "output$1")
}

// portableWithDots is portable for a name that is to keep its extension.
func portableWithDots(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' })
	if len(parts) < 2 {
		return portable(name)
	}
	for i := range parts {
		parts[i] = portable(parts[i])
	}
	stem := strings.Join(parts[:len(parts)-1], ".")
	return stem[:min(len(stem), maxStem)] + "." + parts[len(parts)-1]
}
