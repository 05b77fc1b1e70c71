package web

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

const pageLength = 50

// request is one visit to a page.
type request struct {
	ctx     context.Context
	archive *store.Store
	http    *http.Request
	query   url.Values
	command func(words ...string) string
}

func parseNumber(name, text string) (int64, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil || n < 0 {
		return 0, model.Inputf("%s is %q, and must be a whole number that is not negative", name, text)
	}
	return n, nil
}

// number reads a parameter that may be left out.
func (r *request) number(name string, otherwise int64) (int64, error) {
	if r.query.Get(name) == "" {
		return otherwise, nil
	}
	return parseNumber(name, r.query.Get(name))
}

func (r *request) required(name string) (string, error) {
	if r.query.Get(name) == "" {
		return "", model.Inputf("the address lacks its %q parameter", name)
	}
	return r.query.Get(name), nil
}

func (r *request) set(parameter string) (model.Revision, error) {
	name, err := r.required(parameter)
	if err != nil {
		return model.Revision{}, err
	}
	return r.archive.Set(r.ctx, name)
}

func (r *request) run() (model.Run, error) {
	id, err := parseNumber("the run", r.http.PathValue("run"))
	if err != nil {
		return model.Run{}, err
	}
	return r.archive.Run(r.ctx, id)
}

// with is this page's address with one parameter changed.
func (r *request) with(name string, value int64) string {
	query := maps.Clone(r.query)
	query.Set(name, strconv.FormatInt(value, 10))
	return r.http.URL.EscapedPath() + "?" + query.Encode()
}

// pager is the line under a list. An empty address is a way that is not open.
type pager struct {
	Shown                 string
	First, Previous, Next string
}

// paginate cuts out the part of a list in memory that the page parameter names.
func paginate[T any](r *request, all []T) ([]T, pager, error) {
	page, err := r.number("page", 1)
	if err != nil {
		return nil, pager{}, err
	}
	pages := int64(max(len(all)-1, 0)/pageLength + 1)
	if page < 1 || page > pages {
		return nil, pager{}, model.Unknownf("there is no page %d; this list has %s", page, human.Plural(pages, "page"))
	}
	from, to := int(page-1)*pageLength, min(int(page)*pageLength, len(all))
	var p pager
	if pages > 1 {
		p.Shown = fmt.Sprintf("%s to %s of %s", human.Count(from+1), human.Count(to), human.Count(len(all)))
	}
	if page > 1 {
		p.First, p.Previous = r.with("page", 1), r.with("page", page-1)
	}
	if page < pages {
		p.Next = r.with("page", page+1)
	}
	return all[from:to], p, nil
}

// caseWindow is a page of a list in case order. It starts from a case number, not from
// a count of rows, so that the last page of a million costs no more than the first.
type caseWindow struct {
	from, total int64
	dense       bool // no case is missing from the list, so the page before is known
}

// cut takes the rows that start the window, of which there is one too many if another page follows.
func cut[T any](r *request, w caseWindow, rows []T, caseNo func(T) int64) ([]T, pager) {
	var p pager
	if len(rows) > pageLength {
		p.Next, rows = r.with("from", caseNo(rows[pageLength])), rows[:pageLength]
	}
	if w.from > 1 {
		p.First = r.with("from", 1)
	}
	if w.from > 1 && w.dense {
		p.Previous = r.with("from", max(1, min(w.from, w.total+1)-pageLength))
	}
	if int64(len(rows)) < w.total {
		p.Shown = fmt.Sprintf("%d of %s", len(rows), human.Plural(w.total, "case"))
	}
	return rows, p
}

// from is the case number at which a list starts.
func (r *request) from() (int64, error) {
	from, err := r.number("from", 1)
	return max(from, 1), err
}
