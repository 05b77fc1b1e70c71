package program

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"sync"

	"pzl/store/model"
)

// Watcher tells when a program's file or folder has come to hold another program. It notes each path that Load looks
// at, whether or not anything is there, and loads again only when one of those is touched. So it needs no knowledge
// of languages, and sees a header that is added later or saved by renaming. It is safe for concurrent use.
type Watcher struct {
	file    string
	options Options

	mutex  sync.Mutex
	stamps map[string]stamp
	home   string // the folder of the main file, once the program has loaded
	// The contents have the digest of the program under "", and those of the files that only a compiler finds under their paths.
	reported, latest map[string]string
	unsteady         bool
}

// NewWatcher starts from what the file holds now, which need not be a program.
func NewWatcher(file string, o Options) *Watcher {
	w := &Watcher{file: file, options: o}
	w.latest = w.read()
	w.reported = maps.Clone(w.latest)
	return w
}

// WatchNew is NewWatcher for a file that has just appeared, which is a change once it holds a program.
func WatchNew(file string) *Watcher {
	return &Watcher{file: file, reported: map[string]string{}, latest: map[string]string{}, unsteady: true}
}

// Changed is to be asked at intervals. It reports new content once two calls in a row have found it,
// since an editor may empty or remove a file before it writes it.
func (w *Watcher) Changed() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !w.unsteady && !w.touched() {
		return false
	}
	now := w.read()
	w.latest, w.unsteady = now, !maps.Equal(now, w.latest)
	if w.unsteady || maps.Equal(now, w.reported) {
		return false
	}
	w.reported = maps.Clone(now)
	return true
}

// Follow adds the files that a build of the program read and Load does not find, such as a header named by a macro.
func (w *Watcher) Follow(settled *model.Program) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var files []string
	for _, f := range settled.Files {
		files = append(files, path.Join(w.home, between(path.Dir(settled.Main), f.Name)))
	}
	for _, f := range settled.Unkept {
		files = append(files, f.Path)
	}
	for _, file := range files {
		if _, known := w.stamps[file]; !known && w.home != "" {
			w.stamps[file] = stampOf(file)
			w.latest[file] = sumOf(file)
			w.reported[file] = w.latest[file]
		}
	}
}

func (w *Watcher) touched() bool {
	for file, before := range w.stamps {
		if stampOf(file) != before {
			return true
		}
	}
	return false
}

func (w *Watcher) read() map[string]string {
	// The file as it was given may lead through a link that is later pointed elsewhere.
	w.stamps = map[string]stamp{w.file: stampOf(w.file)}
	host, contents := stampingFS{stamps: w.stamps}, map[string]string{}
	if p, err := loadOnHost(host, w.file, w.options); err == nil {
		contents[""] = p.Digest()
		if from := originOf(p); from != nil {
			w.home = path.Join(from.dir, path.Dir(from.main))
		}
		for _, f := range p.Unkept {
			host.note(f.Path)
		}
	}
	for file := range w.latest {
		if file != "" {
			host.note(file)
			contents[file] = sumOf(file)
		}
	}
	return contents
}

// stampingFS takes a path's stamp before the path is first read, so that no later write goes unseen.
type stampingFS struct {
	hostFS
	stamps map[string]stamp
}

func (s stampingFS) note(name string) {
	if _, known := s.stamps[name]; !known {
		s.stamps[name] = stampOf(filepath.FromSlash(name))
	}
}

func (s stampingFS) Open(name string) (fs.File, error) {
	s.note(name)
	return s.hostFS.Open(name)
}

func (s stampingFS) Stat(name string) (fs.FileInfo, error) {
	s.note(name)
	return s.hostFS.Stat(name)
}
