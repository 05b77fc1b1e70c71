package model

// Task is all that a machine needs, beside the batches, to judge one run.
type Task struct {
	Kind     string
	Engine   string   // name@version, for messages
	Builtin  int      // the kind's built-in version, or 0 for Program
	Program  *Program // nil for a built-in
	Settings Settings // with the run's own limits, defaults filled in
	Isolate  bool     // one case a process, even where the kind allows many
	Blessing bool     // outputs are to become answers, so no checker program is asked
}
