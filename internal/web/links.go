package web

import (
	"fmt"
	"net/url"

	"pzl/internal/ui"
	"pzl/store/model"
)

// These addresses are promised for ever. Names go in the query, never in the
// path, where a browser would resolve a name such as ".." however it was escaped.

func setURL(name string) string { return "/set?name=" + url.QueryEscape(name) }

func casesURL(set string) string { return "/cases?set=" + url.QueryEscape(set) }

func matrixURL(set string) string { return "/matrix?set=" + url.QueryEscape(set) }

func caseURL(set string, no int64) string {
	return fmt.Sprintf("/case?set=%s&no=%d", url.QueryEscape(set), no)
}

func runsURL(set string) string { return "/runs?set=" + url.QueryEscape(set) }

func runURL(id int64) string { return fmt.Sprintf("/runs/%d", id) }

func runCaseURL(id, no int64) string { return fmt.Sprintf("/runs/%d/cases/%d", id, no) }

func runPlotURL(id int64, by string) string { return runURL(id) + "/plot?by=" + url.QueryEscape(by) }

func engineURL(e model.EngineVersion) string { return "/engine?name=" + url.QueryEscape(e.Label()) }

func compareURL(runs ...model.Run) string {
	query := url.Values{}
	for _, run := range runs {
		query.Add("run", ui.RunIDs(run))
	}
	return "/compare?" + query.Encode()
}

// link is a text that leads somewhere, unless its URL is empty.
type link struct{ Text, URL string }

func setLink(name string) link { return link{name, setURL(name)} }

func runLink(id int64) link { return link{fmt.Sprintf("Run %d", id), runURL(id)} }
