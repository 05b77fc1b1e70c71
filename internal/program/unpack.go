package program

import (
	"errors"
	"os"
	"path/filepath"

	"pzl/store/model"
)

// WriteFiles writes a program's files below dir.
func WriteFiles(p *model.Program, dir string) error {
	for _, f := range p.Files {
		// The archive may be someone else's.
		name := filepath.FromSlash(f.Name)
		if !filepath.IsLocal(name) {
			return model.Inputf("the kept file %q would lie outside its program's folder", f.Name)
		}
		file, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if f.Executable {
			mode = 0o755
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, f.Data, mode)); err != nil {
			return err
		}
	}
	return nil
}
