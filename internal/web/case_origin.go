package web

import (
	"net/url"

	"pzl/internal/text/lazyregexp"
)

// listPaths are the pages that link to cases. Nothing else may be a way back, least of all another site.
var listPaths = lazyregexp.New(`^/(?:runs/(\d+)(/plot)?|([a-z]+))$`)

// cameFrom is the list that the from parameter names, or nil.
func cameFrom(r *request) *url.URL {
	list, err := url.Parse(r.query.Get("from"))
	if err != nil || list.Scheme != "" || list.Host != "" || list.User != nil || !listPaths.MatchString(list.Path) {
		return nil
	}
	return list
}

// listCameFrom is the breadcrumb to the list as the reader left it.
func listCameFrom(r *request, otherwise link) link {
	list := cameFrom(r)
	if list == nil {
		return otherwise
	}
	back := link{URL: list.RequestURI()}
	switch parts := listPaths.FindStringSubmatch(list.Path); {
	case parts[2] != "":
		back.Text = "Plot of run " + parts[1]
	case parts[1] != "":
		back.Text = "Run " + parts[1]
	case parts[3] == "compare":
		back.Text = "Comparison"
	case parts[3] == "set":
		back.Text = "Overview"
	default:
		back.Text = capital(parts[3])
	}
	return back
}

// baselineCameFrom is the first run of the comparison that the reader came from, as its address names it.
func baselineCameFrom(r *request) string {
	if list := cameFrom(r); list != nil && list.Path == "/compare" {
		return list.Query().Get("run")
	}
	return ""
}

// onwards is the address of another case page that keeps the way back to the list, and is set against a run unless that is empty.
func onwards(r *request, address, against string) string {
	target, _ := url.Parse(address) // pzl wrote it
	query := target.Query()
	if against != "" {
		query.Set("against", against)
	}
	if list := cameFrom(r); list != nil {
		query.Set("from", list.RequestURI())
	}
	if len(query) > len(target.Query()) {
		target.RawQuery = query.Encode()
	}
	return target.String()
}
