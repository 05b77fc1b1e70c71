package export

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"pzl/internal/scratch"
	"pzl/store/model"
)

// staged is a folder that is filled under another name, so that a killed export leaves nothing in the way of the next.
type staged struct {
	dir, target string
	inside      bool // the target was there already, and may be a mount point or someone's current folder
}

const hiddenStage = ".pzl-export"

func stage(target string) (*staged, error) {
	s := &staged{target: filepath.Clean(target)}
	info, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		s.dir = scratch.Unfinished(s.target)
	case err != nil:
		return nil, model.Inputf("cannot export: %w", err)
	case !info.IsDir():
		return nil, model.Inputf("%s is a file; export into a new or empty folder", target)
	default:
		s.dir, s.inside = scratch.Unfinished(filepath.Join(target, hiddenStage)), true
		if err := os.RemoveAll(filepath.Join(target, hiddenStage)); err != nil { // as an older pzl left it
			return nil, err
		}
		if entries, err := os.ReadDir(target); err != nil {
			return nil, err
		} else if len(entries) > 0 {
			return nil, model.Inputf("%s is not empty, as it holds %s; export into a new or empty folder", target, entries[0].Name())
		}
	}
	return s, os.MkdirAll(s.dir, 0o777)
}

func (s *staged) publish() error {
	if !s.inside {
		return os.Rename(s.dir, s.target)
	}
	entries, err := os.ReadDir(s.dir)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = os.Rename(filepath.Join(s.dir, entries[i].Name()), filepath.Join(s.target, entries[i].Name()))
	}
	if err != nil {
		return err
	}
	return os.Remove(s.dir)
}
