package launcher

import (
	"os"
	"os/exec"
	"slices"
	"testing"
)

func TestBothWaysFindAChild(t *testing.T) {
	child := exec.CommandContext(t.Context(), "sleep", "60")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = child.Wait() })
	for _, found := range [][]int{Descendants(os.Getpid()), childrenByParent()[os.Getpid()]} {
		if !slices.Equal(found, []int{child.Process.Pid}) {
			t.Errorf("found %v, want only %d", found, child.Process.Pid)
		}
	}
}
