package web

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"pzl/store"
	"pzl/store/model"
)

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

// at is this page's path with another query, less some of its parameters.
func (r *request) at(query url.Values, dropped ...string) string {
	query = maps.Clone(query)
	for _, name := range dropped {
		query.Del(name)
	}
	return strings.TrimSuffix(r.http.URL.EscapedPath()+"?"+query.Encode(), "?")
}

// without is this page's address less some parameters.
func (r *request) without(names ...string) string { return r.at(r.query, names...) }

// with is this page's address with one parameter changed, and perhaps others dropped.
func (r *request) with(name string, value int64, dropped ...string) string {
	query := maps.Clone(r.query)
	query.Set(name, strconv.FormatInt(value, 10))
	return r.at(query, dropped...)
}

// wayBack is the parameter by which a case's page can return to this list as it is.
func (r *request) wayBack() string { return "from=" + url.QueryEscape(r.at(r.query)) }

// caseInList is the address of a run's case, as this list links to it.
func (r *request) caseInList(runID, no int64) string {
	return runCaseURL(runID, no) + "?" + r.wayBack()
}
