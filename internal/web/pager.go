package web

import (
	"fmt"
	"slices"

	"pzl/internal/text/human"
	"pzl/store/model"
)

const pageLength = 50

// pager is the line under a list. An empty address is a way that is not open.
type pager struct {
	Shown                       string
	First, Previous, Next, Last string
}

// window is the part of a list that one page shows.
type window struct{ skipped, total int64 }

func (w window) end() int64 { return min(w.skipped+pageLength, w.total) }

// pager leads to other windows, given the address of the one that starts at a row.
func (w window) pager(startingAt func(row int64) string) (p pager) {
	switch {
	case w.skipped == 0 && w.end() == w.total:
	case w.skipped == w.total:
		p.Shown = "Past the last of " + human.Count(w.total)
	default:
		p.Shown = fmt.Sprintf("%s to %s of %s", human.Count(w.skipped+1), human.Count(w.end()), human.Count(w.total))
	}
	if w.skipped > 0 {
		p.First, p.Previous = startingAt(0), startingAt(max(0, w.skipped-pageLength))
	}
	if w.end() < w.total {
		p.Next, p.Last = startingAt(w.end()), startingAt(max(w.end(), (w.total-1)/pageLength*pageLength))
	}
	return p
}

// numberedPage is the window that the page parameter names.
func (r *request) numberedPage(total int64) (window, pager, error) {
	page, err := r.number("page", 1)
	if err != nil {
		return window{}, pager{}, err
	}
	if pages := max(total-1, 0)/pageLength + 1; page < 1 || page > pages {
		return window{}, pager{}, model.Unknownf("there is no page %d; this list has %s", page, human.Plural(pages, "page"))
	}
	w := window{(page - 1) * pageLength, total}
	return w, w.pager(func(row int64) string { return r.with("page", row/pageLength+1) }), nil
}

// paginate cuts a numbered page out of a list in memory.
func paginate[T any](r *request, all []T) ([]T, pager, error) {
	w, p, err := r.numberedPage(int64(len(all)))
	return all[w.skipped:w.end()], p, err
}

// caseList is the cases of a list that is in their order.
type caseList struct {
	length  int64
	numbers []int64 // nil if it has every case from the first, so that no number need be read
}

func listOf(numbers []int64) caseList { return caseList{int64(len(numbers)), numbers} }

func (l caseList) at(row int64) int64 {
	if l.numbers == nil {
		return row + 1
	}
	return l.numbers[row]
}

// windowFrom starts at a case, or at the next that the list has.
func (l caseList) windowFrom(no int64) window {
	if l.numbers == nil {
		return window{min(no-1, l.length), l.length}
	}
	row, _ := slices.BinarySearch(l.numbers, no)
	return window{int64(row), l.length}
}

// pagerFrom leads on by case numbers, which keep their meaning while a list grows.
func (r *request) pagerFrom(no int64, list caseList, dropped ...string) pager {
	return list.windowFrom(no).pager(func(row int64) string {
		if row == 0 {
			return r.without(append(dropped, "from")...)
		}
		return r.with("from", list.at(row), dropped...)
	})
}

// from is the case number at which a list starts.
func (r *request) from() (int64, error) {
	from, err := r.number("from", 1)
	return max(from, 1), err
}
