package program

import (
	"io/fs"
	"runtime"
	"sync"
	"weak"

	"pzl/store/model"
)

// origin is a program as it lies on this machine, without its libraries. Names are relative to dir, and may climb.
type origin struct {
	fsys      fs.FS // opens absolute paths
	fence     *fence
	dir, main string
	files     []model.ProgramFile
	moved     []model.MovedPath
}

// origins has the *origin of each program that Load has returned and Settle has not settled. It lies beside
// model.Program because that type is public, is stored and travels to workers. A copy of a program has no origin.
var origins sync.Map

func rememberOrigin(p *model.Program, from *origin) {
	key := weak.Make(p)
	origins.Store(key, from)
	runtime.AddCleanup(p, func(key weak.Pointer[model.Program]) { origins.Delete(key) }, key)
}

func forgetOrigin(p *model.Program) { origins.Delete(weak.Make(p)) }

// originOf is nil for a program that has none.
func originOf(p *model.Program) *origin {
	stored, _ := origins.Load(weak.Make(p))
	from, _ := stored.(*origin)
	return from
}
