package runner

import (
	"fmt"
	"os"
	"slices"

	"pzl/internal/program"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

var placeholder = lazyregexp.New(`(?:^|[^$])\{([A-Za-z_]\w*)\}`)

// checkParamsOf warns of a parameter that the program cannot be using, and of one that it lacks.
func (s *session) checkParamsOf(c *candidate, params model.Vars) error {
	if c.program == nil {
		if len(params) > 0 {
			return model.Inputf("%s is built in, and takes no parameters", c.label)
		}
		return nil
	}
	for _, param := range params {
		if program.OnlyBuildReads(c.program, param.Name) {
			s.Warn(fmt.Sprintf("%s reads %s only when it is built, and a parameter reaches it only when it runs, so the parameter has no effect", c.label, param.Name))
		} else if !program.Mentions(c.program, param.Name) {
			s.Warn(fmt.Sprintf("%s does not mention %s; a parameter reaches it as that environment variable, or as {%[2]s} in its arguments", c.label, param.Name))
		}
	}
	for _, arg := range c.program.Args {
		for _, match := range placeholder.FindAllStringSubmatch(arg, -1) {
			if _, given := params.Get(match[1]); !given {
				s.warnOnce(fmt.Sprintf("%s gets {%s} in its arguments as it stands; option Params %[2]s=VALUE would fill it in", c.label, match[1]))
			}
		}
	}
	return nil
}

// ambient names the variables of this process that the program or its build reads and would inherit. Workers have their own,
// and a sandbox passes on none.
func (s *session) ambient(c *candidate, params model.Vars) (names []string) {
	if c.program == nil {
		return nil
	}
	forBuild := program.SetForBuild(c.program)
	for _, name := range forBuild {
		if s.Sandbox.On {
			s.Warn(fmt.Sprintf("the build of %s reads %s, which is set here but does not reach a confined build; put the value in the program's files", c.label, name))
			continue
		}
		if s.Cluster != nil {
			s.Warn(fmt.Sprintf("the build of %s reads %s, which is set here but does not reach a worker; put the value in the program's files", c.label, name))
			continue
		}
		names = append(names, name)
		s.Warn(fmt.Sprintf("the build of %s reads %s, which is set; its value is not recorded, so the run stands apart and nothing is reused. "+
			"Put the value in the program's files instead", c.label, name))
	}
	for _, name := range program.VariablesRead(c.program) {
		_, set := os.LookupEnv(name)
		_, given := params.Get(name)
		switch {
		case !set || given || slices.Contains(forBuild, name):
		case name == seedVariable || s.Cluster != nil || s.Sandbox.On:
			s.Warn(fmt.Sprintf("%s reads %s, which is set here but does not reach it; give it as option Params %[2]s=VALUE", c.label, name))
		default:
			names = append(names, name)
			s.Warn(fmt.Sprintf("%s reads %s, which is set; its value is not recorded, so the run stands apart and nothing is reused. "+
				"Give it as option Params %[2]s=VALUE instead", c.label, name))
		}
	}
	slices.Sort(names)
	return names
}
