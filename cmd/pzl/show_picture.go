package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"pzl/engine/runner"
	"pzl/internal/checker"
	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// savePicture uses the scorer that the set has now, since a visualiser may have been added or mended after the run.
func (a *app) savePicture(ctx context.Context, setName string, c model.StoredCase, attempt *report.Attempt, file string, sandbox model.Sandbox) error {
	target, err := a.pictureTarget(file)
	if err != nil {
		return err
	}
	if attempt == nil {
		return model.Inputf("case %d has not been run as the set now stands, so there is no output to draw; --run picks an earlier run", c.No)
	}
	set, err := a.findSet(ctx, setName, store.Options{})
	if err != nil {
		return err
	}
	sandbox.On = sandbox.On || attempt.Run.Sandbox.On // or the scorer would read a confined program's output free
	name, data, err := runner.Picture(ctx, a.archive, set, c, attempt.Result.Output, filepath.Ext(file), sandbox)
	if err != nil {
		return err
	}
	if file == "-" {
		_, err := a.Write(data)
		return err
	}
	if err := replaceFile(target, string(data)); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	if !strings.EqualFold(filepath.Ext(name), filepath.Ext(file)) {
		a.Warn(fmt.Sprintf("the scorer wrote %s, so %s may not open until its name ends in %s", safetext.Line(name), file, filepath.Ext(name)))
	}
	a.Say("Wrote %s (%s): case %d in run %d of %s, %s.", file, human.Bytes(int64(len(data))), c.No, attempt.Run.ID, attempt.Run.Engine.Label(), attempt.Result.Verdict)
	return nil
}

// pictureTarget follows links to the file to write, and refuses one that must not be replaced.
func (a *app) pictureTarget(file string) (string, error) {
	switch file {
	case "":
		return "", model.Inputf("name the file to write, as in `--picture vis.html`")
	case "-":
		return file, nil
	}
	target, err := a.fileTarget(file, "vis.html")
	if start := startOf(target); err == nil && start != "" && (!checker.IsPictureName(target) || strings.HasPrefix(start, "SQLite format")) {
		err = model.Inputf("%s exists and is not a picture, so it is not replaced; name another, such as vis.html", file)
	}
	return target, err
}
