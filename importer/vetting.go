package importer

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"pzl/internal/program"
	"pzl/store/model"
)

// The folders of model.Vetting.Examples.
const (
	invalidInput  = "invalid_input"
	validInput    = "valid_input"
	invalidOutput = "invalid_output"
	validOutput   = "valid_output"
)

// vetting gathers what a package gives for checking itself. No fault in that stops an import, since the tests do not need it.
type vetting struct {
	model.Vetting
	examples     []model.ProgramFile
	exampleNames map[string]bool
	exampleBytes int64
	leftOut      map[string][]string // examples, by the reason
	args         argLists
	checkerArgs  argLists
}

// maxUnread bounds the list, which is kept in the set's settings.
const maxUnread = 50

func (v *vetting) unread(format string, args ...any) {
	switch what := fmt.Sprintf(format, args...); {
	case slices.Contains(v.Unread, what):
	case len(v.Unread) < maxUnread:
		v.Unread = append(v.Unread, what)
	default:
		v.Unread[maxUnread-1] = "and more"
	}
}

func (v *vetting) addValidator(f folder, method model.Method, name string, declared program.Declared) {
	p, err := loadTool(f, "validator", name, declared)
	if err != nil {
		v.addMissingValidator(name, err.Error())
		return
	}
	v.Validators = append(v.Validators, model.Validator{Name: path.Base(name), Method: method, Program: p})
}

func (v *vetting) addMissingValidator(name, reason string) {
	v.Validators = append(v.Validators, model.Validator{Name: path.Base(name), Method: model.CheckMissing, Reason: reason})
}

// addExample keeps all of an example's files or none. They are given by the ending that each is to have after name.
func (v *vetting) addExample(f folder, name string, files map[string]string) (kept bool) {
	var (
		read []model.ProgramFile
		size int64
	)
	for _, ending := range slices.Sorted(maps.Keys(files)) {
		n, err := f.find(files[ending])
		var data []byte
		switch {
		case err != nil:
		case v.exampleNames[name]:
			v.leaveOut(files[".in"], "another example has the same name")
			return false
		case v.exampleBytes+size+n.size > maxExampleBytes || len(v.examples)+len(files) > maxExampleFiles:
			v.leaveOut(files[".in"], fmt.Sprintf("the examples are over the limit of %d MiB or %d files", maxExampleBytes>>20, maxExampleFiles))
			return false
		default:
			data, err = n.head(n.size)
		}
		if err != nil {
			v.unread("the example %s", f.reason(err, files[ending]))
			return false
		}
		read, size = append(read, model.ProgramFile{Name: name + ending, Data: data}), size+n.size
	}
	if v.exampleNames == nil {
		v.exampleNames = map[string]bool{}
	}
	v.examples, v.exampleBytes, v.exampleNames[name] = append(v.examples, read...), v.exampleBytes+size, true
	return true
}

func (v *vetting) leaveOut(example, why string) {
	if v.leftOut == nil {
		v.leftOut = map[string][]string{}
	}
	v.leftOut[why] = append(v.leftOut[why], example)
}

// result is never nil, which tells a package that has nothing from one that an older pzl imported.
func (v *vetting) result() *model.Vetting {
	for _, why := range slices.Sorted(maps.Keys(v.leftOut)) {
		v.unread("%s: %s", some(v.leftOut[why]), why)
	}
	if len(v.examples) > 0 {
		v.Examples = &model.Program{Files: v.examples}
	}
	v.Args, v.CheckerArgs = v.args.lists, v.checkerArgs.lists
	return new(v.Vetting)
}

// argLists puts together the inputs that have the same arguments.
type argLists struct {
	lists []model.ValidatorArgs
	index map[string]int
}

func (a *argLists) add(input, validator string, args []string) {
	if len(args) == 0 {
		return
	}
	key := fmt.Sprintf("%q %q", validator, args)
	if _, known := a.index[key]; !known {
		if a.index == nil {
			a.index = map[string]int{}
		}
		a.index[key], a.lists = len(a.lists), append(a.lists, model.ValidatorArgs{Validator: validator, Args: args})
	}
	list := &a.lists[a.index[key]]
	list.Inputs = append(list.Inputs, input)
}
