package web

import (
	"context"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/human"
	"pzl/internal/text/lazyregexp"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
)

// DrawPicture runs a set's scorer on a case and an output, as runner.Picture does. Confined says that the output's run was.
type DrawPicture func(ctx context.Context, archive *store.Store, set model.Revision, c model.StoredCase, output model.Content, confined bool) (name string, data []byte, err error)

const maxPictureBytes = 32 << 20

// picturePolicy lets a scorer's picture style itself and hold images of its own, and nothing else.
const picturePolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"

// pictures is the part of a case's page for a set with a scorer.
type pictures struct {
	Frames      []link // a result's label, and its picture's address
	Notices     []string
	Serve, Save string // the commands that get one, where this server draws none
}

// newPictures goes by the scorer that the set has now, since a visualiser may have been added or mended after the run.
func newPictures(r *request, set model.Revision, subjects []subject, draws bool) (p pictures) {
	shown := subjects[len(subjects)-1]
	if set.Settings.Checker.Method != model.CheckScorer || shown.attempt == nil {
		return p
	}
	if !draws {
		no, run := strconv.FormatInt(shown.attempt.Result.CaseNo, 10), ui.RunIDs(shown.attempt.Run)
		return pictures{Serve: r.command("serve", "--pictures"), Save: r.command("show", set.SetName, no, "--run", run, "--picture", "vis.html")}
	}
	for i, s := range subjects {
		label := ui.RunLabel(s.attempt.Run)
		if len(subjects) == 2 {
			label = s.label(subjects[1-i])
		}
		p.Frames = append(p.Frames, link{label, "/case/picture?" + s.pin()})
		if s.attempt.Run.Revision.CheckerDigest != set.CheckerDigest {
			p.Notices = append(p.Notices, fmt.Sprintf("Run %d had another checker, protocol or scoring. Its picture is drawn by today's scorer, and may not fit its result.", s.attempt.Run.ID))
		}
	}
	return p
}

// writePicture answers with a page for a sandboxed frame. If there is no picture, that page says why.
func (s *Site) writePicture(w http.ResponseWriter, r *request) error {
	if s.Picture == nil {
		return model.Unknownf("this server runs no scorer; start it as `%s`", r.command("serve", "--pictures"))
	}
	// Any site can have a browser ask for this address, though it cannot read the answer.
	if site := r.http.Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" {
		return model.Inputf("a scorer is run only for pzl's own pages")
	}
	body, err := s.drawPicture(r)
	if err != nil {
		body = pictureNote("No picture: " + ui.WithFlags(err.Error()))
	}
	w.Header().Set("Content-Security-Policy", picturePolicy)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	// Coming first, this also keeps a byte order mark in the picture from changing how it is read.
	const start = "<!DOCTYPE html><style>body{margin:0;font:15px/1.5 system-ui,sans-serif}" +
		"svg,img{max-width:100%;max-height:100vh;width:auto;height:auto}body>:is(svg,img){display:block;margin:auto}</style>"
	_, _ = io.WriteString(w, start+body) // a visitor who has left cannot be told
	return nil
}

func (s *Site) drawPicture(r *request) (body string, _ error) {
	shown, err := pinned(r)
	if err != nil {
		return "", err
	}
	if shown.attempt == nil {
		return "", model.Inputf("there is no output to draw")
	}
	set, err := r.archive.Set(r.ctx, shown.revision.SetName)
	if err != nil {
		return "", err
	}
	s.drawing.Lock()
	defer s.drawing.Unlock()
	name, data, err := s.Picture(r.ctx, r.archive, set, shown.c, shown.attempt.Result.Output, shown.attempt.Run.Sandbox.On)
	if err != nil {
		return "", err
	}
	switch ending := strings.ToLower(path.Ext(name)); {
	case len(data) > maxPictureBytes:
		return "", model.Inputf("%s has %s, too much for a page; pzl show --picture saves it", name, human.Bytes(int64(len(data))))
	case ending == ".html" || ending == ".htm":
		return inertMarkup(string(data)), nil
	case imageTypes[ending] != "":
		return fmt.Sprintf(`<img alt="The scorer's picture" src="data:image/%s;base64,%s">`, imageTypes[ending], base64.StdEncoding.EncodeToString(data)), nil
	}
	return "", model.Inputf("the scorer wrote %s, which a page cannot show; pzl show --picture saves it", name)
}

// imageTypes are shown as images, in which a browser runs and fetches nothing, even for SVG.
var imageTypes = map[string]string{".svg": "svg+xml", ".png": "png", ".gif": "gif", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp", ".bmp": "bmp"}

func pictureNote(text string) string {
	return `<p style="margin:12px;white-space:pre-wrap;overflow-wrap:anywhere">` + html.EscapeString(safetext.Block(text)) + "</p>"
}

var (
	scripts   = lazyregexp.New(`(?is)<script\b.*?</script\s*>`)
	tagStarts = lazyregexp.New(`</?[A-Za-z][^\s/<>]*`)
	inertTags = strings.Fields(`html head body title style div span p br hr pre code b i u s em strong small sub sup center font h1 h2 h3 h4 h5 h6
		ul ol li dl dt dd table caption colgroup col thead tbody tfoot tr th td details summary figure figcaption img
		svg g defs desc symbol use marker pattern mask clippath lineargradient radialgradient stop image foreignobject
		path rect circle ellipse line polyline polygon text tspan textpath animate animatemotion animatetransform set mpath
		filter feblend fecolormatrix fecomposite fedropshadow feflood fegaussianblur femerge femergenode feoffset`)
)

// inertMarkup turns every element that is not known only to draw into a plain group. The sandbox and the policy
// stop scripts and fetches, but not the connection that a browser opens ahead for a link, a frame or a hint.
func inertMarkup(page string) string {
	return tagStarts.ReplaceAllStringFunc(scripts.ReplaceAllString(page, ""), func(start string) string {
		name := strings.TrimLeft(start, "</")
		if slices.ContainsFunc(inertTags, func(tag string) bool { return len(tag) == len(name) && strings.EqualFold(tag, name) }) {
			return start
		}
		return strings.TrimSuffix(start, name) + "g"
	})
}
