package program

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"pzl/internal/scratch"
	"pzl/store/model"
)

var fullDiskWords = []string{"no space left on device", "disk quota exceeded", "file size limit exceeded", "not enough space on the disk"}

// lackedRoom returns an error if a failed build is the machine's fault and not the program's.
func (b *builder) lackedRoom(output string) error {
	for _, words := range fullDiskWords {
		quoted := func(f model.ProgramFile) bool { return bytes.Contains(bytes.ToLower(f.Data), []byte(words)) }
		if strings.Contains(strings.ToLower(output), words) && !slices.ContainsFunc(b.Files, quoted) {
			return fmt.Errorf("there is no room to build %s (%s); free some in %s and in %s", b.name, words, os.TempDir(), b.root)
		}
	}
	// The compiler may speak another language, or have blamed a file that it could not finish.
	probe, err := scratch.File("probe")
	if err == nil {
		_, err = probe.Write(make([]byte, 32<<10))
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return fmt.Errorf("cannot build %s, since the temporary folder takes no file: %w", b.name, err)
	}
	return nil
}
