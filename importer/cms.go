package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pzl/internal/program"
	"pzl/internal/text/natural"
	"pzl/store/model"
)

const cmsConfig = "task.yaml"

// cmsTask has the keys of CMS's Italian format, some under their older names too.
type cmsTask struct {
	Name       string  `yaml:"name"`
	Title      string  `yaml:"title"`
	OldTitle   string  `yaml:"nome"`
	Time       limit   `yaml:"time_limit"`
	OldTime    limit   `yaml:"timeout"`
	Memory     limit   `yaml:"memory_limit"`
	OldMemory  limit   `yaml:"memlimit"`
	InputFile  *string `yaml:"infile"`
	OutputFile *string `yaml:"outfile"`
	OutputOnly bool    `yaml:"output_only"`
}

func isCMS(f folder) bool { return f.has(cmsConfig) && f.hasDir("input") }

func readCMS(ctx context.Context, f folder) (c *contents, err error) {
	var task cmsTask
	if err := readYAMLFile(f, cmsConfig, &task); err != nil {
		return nil, err
	}
	c = &contents{settings: model.Settings{
		Format: "cms", Title: cmp.Or(task.Title, task.OldTitle, task.Name), Checker: model.Checker{Method: model.CheckLines},
		Limits: model.Limits{Time: seconds(float64(cmp.Or(task.Time, task.OldTime))), MemoryMB: mebibytes(float64(cmp.Or(task.Memory, task.OldMemory)))},
	}}
	c.tests, err = pairFolders(ctx, f, "input", "output", func(input string) string { return strings.Replace(input, "input", "output", 1) })
	if err != nil {
		return nil, err
	}
	slices.SortFunc(c.tests, func(a, b test) int { return natural.Compare(a.Name, b.Name) })
	// CMS takes a task that names no files to use these.
	c.useFiles(*cmp.Or(task.InputFile, new("input.txt")), *cmp.Or(task.OutputFile, new("output.txt")))
	if c.settings.Limits.Time == 0 {
		c.note(noTimeLimit)
	}
	if f.has("gen/GEN") {
		c.note(noGroupScoring)
	}
	if checker := cmsProgram(f, "check/checker", "cor/correttore"); checker != "" {
		c.settings.Checker = loadChecker(f, model.CheckCMS, checker, program.Declared{})
	}
	if task.OutputOnly || cmsProgram(f, "check/manager", "cor/manager") != "" {
		c.unsupported("it is an output-only or communication task")
	}
	return c, readCMSGraders(f, c)
}

// cmsProgram prefers a source to the executable that CMS wants, which may be for another machine.
func cmsProgram(f folder, stems ...string) string {
	for _, ending := range []string{".cpp", ".c", ".py", ""} {
		for _, stem := range stems {
			if f.has(stem + ending) {
				return stem + ending
			}
		}
	}
	return ""
}

func readCMSGraders(f folder, c *contents) error {
	names := f.names("sol")
	for _, name := range names {
		if withoutEnding(name) != "grader" || !program.IsSource(name) {
			continue
		}
		grader, err := program.LoadFS(f, "sol/"+name)
		if err != nil {
			return err
		}
		c.settings.Included = append(c.settings.Included, grader)
	}
	return nil
}
