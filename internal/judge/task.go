package judge

import "pzl/store/model"

// Task is all that a machine needs, beside the batches, to judge one run.
type Task struct {
	Kind     string
	Engine   string         // name@version, for messages
	Builtin  string         // the label of an engine in the registry, or empty for Program
	Program  *model.Program // nil for a built-in
	Settings model.Settings // with the run's own limits, defaults filled in
	Params   model.Vars     // for the program: each is an environment variable, and replaces {NAME} in its arguments
	Seed     int            // for the program, as PZL_SEED; 0 for none
	Isolate  bool           // one case a process, even where the kind allows many
	Blessing bool           // outputs are to become answers, so no checker program is asked
	// Rechecking says that the judge is for Recheck, which needs no engine.
	Rechecking bool
	Sandbox    model.Sandbox // for every program of the task, and its build
}
