package program

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"pzl/internal/process"
)

func (b *builder) findTool(ctx context.Context) (identity string, err error) {
	for _, name := range b.language.tools {
		b.tool, err = exec.LookPath(name)
		if err == nil {
			break
		}
	}
	if err != nil {
		return "", Unavailablef("%s is %s and needs %s, which is not installed or not on PATH",
			b.name, b.language.title, strings.Join(b.language.tools, " or "))
	}
	if b.language.version == nil {
		return fileIdentity(b.tool), nil
	}
	o, err := b.start(ctx, process.Spec{Argv: append([]string{b.tool}, b.language.version...), Limits: buildLimits})
	if err != nil {
		return "", err
	}
	if o.Verdict != 0 {
		return "", Unavailablef("%s does not work here (%s): %s", b.tool, o.Message, strings.TrimSpace(string(o.Process.Stderr)))
	}
	// Python names its real executable, which saves going through a slow shim for every case.
	if named, _, _ := strings.Cut(string(o.Output.Bytes), "\n"); filepath.IsAbs(named) {
		b.tool = strings.TrimSpace(named)
	}
	return fileIdentity(b.tool) + string(o.Output.Bytes), nil
}

// fileIdentity changes when a tool is upgraded or its link is pointed elsewhere.
func fileIdentity(tool string) string {
	target, _ := filepath.EvalSymlinks(tool)
	info, err := os.Stat(tool)
	if err != nil {
		return tool
	}
	return fmt.Sprint(tool, target, info.Size(), info.ModTime().UnixNano())
}
