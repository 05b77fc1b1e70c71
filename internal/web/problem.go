package web

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/internal/ui"
	"pzl/store"
)

type problemView struct {
	layout
	Message []phrase
}

// phrase is a part of a message.
type phrase struct {
	link
	Code bool
}

// misspelling is an error of model.Unknown.
type misspelling interface {
	error
	Suggestions() (typed string, names []string)
}

// misdirection is a mistake in an address, with the address that was probably meant.
type misdirection struct {
	error
	meant string
}

func (m misdirection) Unwrap() error { return m.error }

func newProblem(status int, address *url.URL, err error) view {
	v := problemView{layout: layout{Template: "problem", Title: "Something went wrong"}}
	switch status {
	case http.StatusNotFound:
		v.Title = "Not found"
	case http.StatusBadRequest:
		v.Title = "That cannot be shown"
	}
	if errors.Is(err, store.ErrNoArchive) {
		v.Live = awaitingArchive
	}
	message := ui.WithFlags(err.Error())
	var suggestions []phrase
	if wrong, ok := errors.AsType[misspelling](err); ok {
		message, suggestions = cutSuggestions(message, wrong, address)
	}
	if wrong, ok := errors.AsType[misdirection](err); ok {
		suggestions = []phrase{plain("; did you mean "), {link: link{wrong.meant, wrong.meant}}, plain("?")}
	}
	v.Message = append(markCommands(message), suggestions...)
	return v
}

func plain(text string) phrase { return phrase{link: link{Text: text}} }

// cutSuggestions takes the names off the end of a message, as links to the address with each in place of what was typed.
func cutSuggestions(message string, wrong misspelling, address *url.URL) (start string, end []phrase) {
	typed, names := wrong.Suggestions()
	for _, name := range slices.Backward(names) {
		if at := strings.LastIndex(message, name); at >= 0 {
			end = slices.Insert(end, 0, phrase{link: link{name, corrected(address, typed, name)}}, plain(message[at+len(name):]))
			message = message[:at]
		}
	}
	return message, end
}

// corrected is empty if no parameter has what was typed. A minus may come before that, and a run's parameters after it.
func corrected(address *url.URL, typed, name string) string {
	pattern := regexp.MustCompile(`^\s*-?\.?` + regexp.QuoteMeta(strings.ToValidUTF8(typed, "\ufffd")) + `( |$)`)
	query := address.Query()
	for _, parameter := range []string{"no", "sort", "by", "run", "against", "name", "set"} { // the narrowest first, as two may be spelled alike
		if at := slices.IndexFunc(query[parameter], pattern.MatchString); at >= 0 {
			query[parameter][at] = strings.Replace(query[parameter][at], typed, name, 1)
			return address.EscapedPath() + "?" + query.Encode()
		}
	}
	return ""
}

// backticked also matches text in quotes, which is the user's and so is passed over.
var backticked = lazyregexp.New(`"(?:\\.|[^"\\])*"|` + "`([^`]+)`")

// pageOf has the pages that show what a command lists.
var pageOf = map[string]string{"pzl sets": "/", "pzl runs": "/runs", "pzl engines": "/engines"}

func markCommands(message string) (phrases []phrase) {
	done := 0
	for _, match := range backticked.FindAllStringSubmatchIndex(message, -1) {
		if match[2] >= 0 {
			command := message[match[2]:match[3]]
			phrases, done = append(phrases, plain(message[done:match[0]]), phrase{link{command, pageOf[command]}, true}), match[1]
		}
	}
	return append(phrases, plain(message[done:]))
}
