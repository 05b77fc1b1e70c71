package checker

import (
	"path/filepath"
	"slices"

	"pzl/internal/program"
	"pzl/store/model"
)

// ParseValidator reads kattis:PATH or testlib:PATH, with any arguments. The program is loaded, not built or run.
func ParseValidator(spec string) (v model.ChosenValidator, err error) {
	c, file, err := parseSpec(spec)
	isBare := c.Method == model.CheckDefault && exists(file)
	if file == "" || !isBare && c.Method != model.CheckKattis && c.Method != model.CheckTestlib {
		return v, notValidator(spec)
	}
	if err != nil {
		return v, err
	}
	if v.Program, err = program.Load(file, program.Options{Args: c.Args}); err != nil {
		return v, err
	}
	v.Method = c.Method
	if isBare {
		if !slices.ContainsFunc(v.Program.Files, func(f model.ProgramFile) bool { return includesTestlib.Match(f.Data) }) {
			return v, notValidator(spec)
		}
		v.Method = model.CheckTestlib
	}
	v.File, err = filepath.Abs(file)
	v.Name = filepath.Base(v.File)
	return v, err
}

func notValidator(spec string) error {
	return model.Inputf("%q is not a validator; write kattis:PATH for one that accepts an input with exit code 42, "+
		"testlib:PATH for one that accepts with 0, or none by itself", spec)
}
