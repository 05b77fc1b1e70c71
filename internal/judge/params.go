package judge

import (
	"slices"
	"strconv"
	"strings"

	"pzl/internal/process"
	"pzl/store/model"
)

// withParams gives the command of the task's program its parameters and its seed.
func (t Task) withParams(spec process.Spec) (process.Spec, error) {
	variables := t.Params
	if t.Seed != 0 {
		variables = variables.With(model.Var{Name: process.SeedVariable, Value: strconv.Itoa(t.Seed)})
	}
	for _, v := range variables {
		if v.Name == "" || strings.ContainsAny(v.Name, "=\x00") || strings.ContainsRune(v.Value, 0) {
			return spec, model.Inputf("the parameter %q with the value %q cannot be an environment variable", v.Name, v.Value)
		}
		spec.Env = append(spec.Env, v.Name+"="+v.Value)
	}
	var pairs []string
	for _, v := range t.Params {
		// ${NAME} is meant for a shell, which finds the same value in its environment.
		pairs = append(pairs, "${"+v.Name+"}", "${"+v.Name+"}", "{"+v.Name+"}", v.Value)
	}
	first := 1
	if len(t.Program.Exec) == 0 { // the words before the user's are the language's, and may be code
		first = len(spec.Argv) - len(t.Program.Args)
	}
	replacer := strings.NewReplacer(pairs...)
	spec.Argv = slices.Clone(spec.Argv)
	for i := first; i < len(spec.Argv); i++ {
		spec.Argv[i] = replacer.Replace(spec.Argv[i])
	}
	return spec, nil
}
