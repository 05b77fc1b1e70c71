package main

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pzl/importer"
	"pzl/internal/text/naming"
	"pzl/internal/ui/table"
	"pzl/store/model"
)

func suggestFlag(cmd *cobra.Command, err error) error {
	if malformed, ok := errors.AsType[*strconv.NumError](err); ok {
		return errors.New(strings.TrimSuffix(err.Error(), malformed.Error()) + expectedBy(malformed))
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return model.Unknown("flag", "--"+unknown.GetSpecifiedName(), names)
}

// expectedBy words what strconv refused in a flag.
func expectedBy(refusal *strconv.NumError) string {
	switch {
	case errors.Is(refusal, strconv.ErrRange):
		return "the number is out of range"
	case refusal.Func == "ParseBool":
		return "expected true or false"
	case refusal.Func == "ParseUint":
		return "expected a whole number, 0 or more"
	default:
		return "expected a whole number"
	}
}

// wantArgs checks the number of arguments; a negative most means any.
func wantArgs(least, most int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return errors.New("an argument is missing")
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q", args[most])
		default:
			return nil
		}
	}
}

func addFormatFlag(cmd *cobra.Command, options *table.Options) {
	options.Format = table.Aligned
	cmd.Flags().Var(&options.Format, "format", "how to write the result")
	completeFlag(cmd, "format", fixed(table.Formats...))
}

func addListFlags(cmd *cobra.Command, options *table.Options) {
	addFormatFlag(cmd, options)
	addRowsFlag(cmd, options)
}

func addRowsFlag(cmd *cobra.Command, options *table.Options) {
	cmd.Flags().IntVar(&options.Limit, "limit", 50, "the most `rows` in a table, or 0 for all; other formats always have all")
}

func addJobsFlag(cmd *cobra.Command, jobs *int) {
	*jobs = runtime.NumCPU()
	cmd.Flags().VarP((*jobsValue)(jobs), "jobs", "j", "how many cases or batches run at once (default: one for each core)")
	cmd.Flags().Lookup("jobs").DefValue = "" // a man page is read on other machines than it was made on
}

type jobsValue int

func (v *jobsValue) Type() string   { return "N" }
func (v *jobsValue) String() string { return strconv.Itoa(int(*v)) }

func (v *jobsValue) Set(text string) error {
	jobs, err := strconv.Atoi(text)
	if err != nil || jobs < 1 || jobs > 4096 {
		return errors.New("expected a number from 1 to 4096")
	}
	*v = jobsValue(jobs)
	return nil
}

// timeValue is a time limit: "500ms", "2s", or a bare number of seconds as judges write it.
type timeValue time.Duration

func (v *timeValue) Type() string { return "time" }

func (v *timeValue) String() string {
	if *v == 0 {
		return ""
	}
	return time.Duration(*v).String()
}

func (v *timeValue) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || limit < time.Millisecond || limit > 30*24*time.Hour {
		return errors.New("expected a time of at least 1ms, such as 2, 1.5s or 500ms")
	}
	*v = timeValue(limit)
	return nil
}

// sizeValue is a limit in MiB: "256", "256MB" or "2G".
type sizeValue int64

func (v *sizeValue) Type() string   { return "MB" }
func (v *sizeValue) String() string { return strconv.FormatInt(int64(*v), 10) }

func (v *sizeValue) Set(text string) error {
	digits := strings.TrimRight(strings.ToLower(text), "mgib ")
	size, err := strconv.ParseInt(digits, 10, 24)
	switch strings.ToLower(strings.TrimSpace(text[min(len(digits), len(text)):])) {
	case "", "m", "mb", "mib":
	case "g", "gb", "gib":
		size <<= 10
	default:
		size = 0
	}
	if err != nil || size < 1 {
		return errors.New("expected a number of MiB, such as 256, 256MB or 2G")
	}
	*v = sizeValue(size)
	return nil
}

func addLimitFlags(cmd *cobra.Command, limits *model.Limits) {
	flags := cmd.Flags()
	flags.Var((*timeValue)(&limits.Time), "time-limit", "CPU time for each process, such as 2 or 500ms (default: the set's, or 10s)")
	flags.Var((*timeValue)(&limits.Wall), "wall-limit", "wall time for each process (default: twice the CPU limit, plus 1s)")
	flags.Var((*sizeValue)(&limits.MemoryMB), "memory-limit", "memory in MiB (default: the set's, or 1024)")
	flags.Var((*sizeValue)(&limits.OutputMB), "output-limit", "output in MiB (default: the set's, or 256)")
}

func addJudgingFlags(cmd *cobra.Command, judging *importer.Judging) {
	flags := cmd.Flags()
	flags.StringVar(&judging.Checker, "checker", "", "how outputs are judged: default, tokens [FLAG...], lines, exact, a stock testlib\n"+
		"name such as rcmp6, or testlib:FILE, kattis:FILE, cms:FILE, boca:FILE, scorer:FILE;\nown goes back to the package's")
	flags.StringVar(&judging.Interactor, "interactor", "", "the `program` that talks to a solution: kattis:FILE, testlib:FILE, tester:FILE, none, or own")
	flags.StringVar(&judging.InputFile, "input-file", "", "the `name` under which a solution opens its input, or - for stdin")
	flags.StringVar(&judging.OutputFile, "output-file", "", "the `name` under which a solution writes its output, or - for stdout")
	flags.StringVar((*string)(&judging.Objective), "objective", "", "how versions rank: exact, max or min")
	flags.Func("full-marks", "the `score` of an output that the checker accepts without giving a number", func(text string) error {
		full, err := strconv.ParseFloat(text, 64)
		judging.FullMarks = &full
		return err
	})
	flags.BoolFunc("allow-zero", "take a scorer's or tester's \"Score = 0\" as a valid output", func(text string) error {
		allowed, err := strconv.ParseBool(text)
		judging.AllowZero = &allowed
		return err
	})
	addRankByFlag(cmd, &judging.RankBy, "how scores add up, kept with the set")
	flags.StringVar(&judging.Features, "features", "", "`names` for the first tokens of each input, such as 'N M'; or none")
	completeFlag(cmd, "objective", fixed(string(model.Exact), string(model.Maximise), string(model.Minimise)))
}

func addRankByFlag(cmd *cobra.Command, rankBy *model.RankBy, purpose string) {
	cmd.Flags().StringVar((*string)(rankBy), "rank-by", "", purpose+": total, relative or log")
	completeFlag(cmd, "rank-by", fixed(string(model.ByTotal), string(model.ByRelative), string(model.ByLog)))
}

// checkSetName refuses a flag's value that other commands could not take as the name of a set.
func checkSetName(cmd *cobra.Command, flag string) error {
	name, _ := cmd.Flags().GetString(flag)
	if cmd.Flags().Changed(flag) && (strings.TrimSpace(name) == "" || name[0] == '-' || naming.AlwaysPath(name)) {
		return model.Inputf("--%s is %q; a set's name cannot be blank, or start with -, / or ./ as a flag or a path does", flag, name)
	}
	return nil
}

func parseRunID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, model.Inputf("%q is not a run's number; `pzl runs` lists them", text)
	}
	return id, nil
}
