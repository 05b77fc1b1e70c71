package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"pzl/internal/scratch"
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/web"
	"pzl/store/model"
)

func (a *app) reportCommand() *cobra.Command {
	var set, file string
	cmd := &cobra.Command{
		Use:   "report [A B...] -o FILE.html",
		Short: "Write a comparison as one HTML file that works offline",
		Long: `Write a comparison as one HTML file that works offline and can be mailed, with
plots and with drawings of the cases that matter most. Runs are named as for
compare; with none, they are the last two runs of the set most recently run.`,
		Example: `  pzl report -o change.html
  pzl report sol@1 sol@2 --set week3 -o change.html`,
		ValidArgsFunction: a.completeEngines(),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.writeReport(cmd.Context(), args, set, file) },
	}
	cmd.Flags().StringVar(&set, "set", "", "the set (default: the latest that all of them have run)")
	cmd.Flags().StringVarP(&file, "output", "o", "", "the `file` to write, or - for stdout")
	completeFlag(cmd, "set", a.completeSets())
	return cmd
}

func (a *app) writeReport(ctx context.Context, names []string, set, file string) error {
	if file == "" {
		return model.Inputf("name the file to write, as in `-o report.html`")
	}
	runs, err := a.pickRuns(ctx, names, set)
	if err != nil {
		return err
	}
	target, err := a.reportTarget(file)
	if err != nil {
		return err
	}
	html, c, err := web.Report(ctx, a.archive, runs)
	if err != nil {
		return err
	}
	for _, warning := range ui.Warnings(c) {
		a.Warn(warning)
	}
	if file == "-" {
		_, err := io.WriteString(a, html)
		return err
	}
	if err := replaceFile(target, html); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	for i := range c.Runs[1:] {
		a.Say("%s", ui.Headline(c, &c.Runs[i+1]))
	}
	a.Say("Wrote %s (%s).", file, human.Bytes(int64(len(html))))
	return nil
}

// reportTarget follows links to the file to write, and refuses one that must not be replaced.
func (a *app) reportTarget(file string) (string, error) {
	if file == "-" {
		return file, nil
	}
	target, err := a.fileTarget(file, "report.html")
	if err != nil {
		return "", err
	}
	// What is empty, ends like a page or starts like one was meant for this. Anything else is a slip of the hand.
	if start := startOf(target); len(start) > 0 && !strings.HasPrefix(strings.ToLower(filepath.Ext(target)), ".htm") &&
		!strings.HasPrefix(strings.ToLower(start), "<!doctype html") {
		return "", model.Inputf("%s exists and is not an HTML file, so it is not replaced; name another, such as report.html", file)
	}
	return target, nil
}

// fileTarget follows links, and refuses what is no ordinary file or belongs to the archive. The example is a better name.
func (a *app) fileTarget(file, example string) (string, error) {
	target := followLinks(file)
	if folder, err := os.Stat(filepath.Dir(target)); err != nil || !folder.IsDir() {
		return "", model.Inputf("cannot write %s: there is no folder %s", file, filepath.Dir(target))
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return "", model.Inputf("%s is not an ordinary file; name one, such as %s, or - for stdout", file, example)
	}
	// SQLite keeps side files under the archive's name, which may not exist just now.
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if base, ok := strings.CutSuffix(target, suffix); ok && sameFile(base, a.archivePath()) {
			return "", model.Inputf("%s is the archive, or a part of it; name another file, such as %s", file, example)
		}
	}
	return target, nil
}

// startOf is empty for a file that is not there.
func startOf(path string) string {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return ""
	} else if err != nil {
		return "?"
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 32)) // what cannot be read is no report
	return string(start)
}

func followLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// replaceFile gives the text its name only once it is all on the disk.
func replaceFile(path, text string) error {
	unfinished := scratch.Unfinished(path)
	file, err := os.OpenFile(unfinished, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(unfinished)
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(unfinished, path)
}
