package checker

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"pzl/internal/process"
	"pzl/store/model"
)

// pictureTypes are the endings of pictures, the best first: a page may hold an animation.
var pictureTypes = []string{".html", ".htm", ".svg", ".png", ".gif", ".jpg", ".jpeg", ".webp", ".bmp", ".ppm", ".pdf"}

// IsPictureName reports whether a file's name ends as a picture's does.
func IsPictureName(name string) bool {
	return slices.Contains(pictureTypes, strings.ToLower(path.Ext(name)))
}

// Picture runs a scorer, and returns the picture that it leaves in its working folder. Of several, it prefers one with the given ending.
func (c *Checker) Picture(ctx context.Context, k Case, ending string) (name string, data []byte, err error) {
	s, err := c.Begin()
	if err != nil {
		return "", nil, err
	}
	defer s.Close()
	spec, err := s.prepare(ctx, k)
	if err != nil {
		return "", nil, err
	}
	spec.Dir, spec.MergeStderr = s.dir, true // so a picture beside the output file is found too
	o, err := s.built.Run(ctx, s.runner, spec)
	defer process.Discard(o.Output)
	r, err := replyOf(o, err, true)
	if err != nil {
		return "", nil, err
	}
	scorer := "the checker " + Describe(c.checker)
	if r.failure != "" { // it may have got halfway through the picture
		return "", nil, model.Inputf("%s", r.explain(scorer+" failed: "+r.failure))
	}
	folder := os.DirFS(s.dir)
	name = bestPicture(folder, ending)
	if name == "" {
		return "", nil, model.Inputf("%s", r.explain(scorer+" wrote no picture, such as vis.html or out.svg, in its working folder"))
	}
	data, err = fs.ReadFile(folder, name)
	return name, data, err
}

// bestPicture is empty if there is none.
func bestPicture(folder fs.FS, ending string) (best string) {
	preferred := append([]string{strings.ToLower(ending)}, pictureTypes...)
	rank := func(name string) int { return slices.Index(preferred, strings.ToLower(path.Ext(name))) }
	entries, _ := fs.ReadDir(folder, ".") // a folder that the scorer has spoilt holds none
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || !IsPictureName(entry.Name()) {
			continue
		}
		if best == "" || rank(entry.Name()) < rank(best) {
			best = entry.Name()
		}
	}
	return best
}
