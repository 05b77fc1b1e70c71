package importer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"pzl/store/model"
)

// maxNamesakes bounds the files that are compared each with each.
const maxNamesakes = 200

const settleHint = "choose with option InputGlob and option AnswerGlob"

// pairing works out which of a list of paths are inputs and which is each one's answer. It reads no file.
type pairing struct {
	globs    globs
	names    []string
	answerOf map[string]string // by input; empty for one without an answer
	taken    map[string]bool
	guesses  []string // pairings that no marker word confirms, for the user to see
	orphans  []string // answers without an input
	unknown  []string // files that are neither
}

// pairUp tries the surest evidence first, and each step sees only the files that are still free.
func pairUp(names []string, g globs) (*pairing, error) {
	p := newPairing(names, g)
	for _, step := range []func() error{p.byGlobs, p.byMarkers, p.bySeries} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	p.joinLonePair()
	p.sortOutRest()
	return p, nil
}

func newPairing(names []string, g globs) *pairing {
	return &pairing{globs: g, names: names, answerOf: map[string]string{}, taken: map[string]bool{}}
}

func (p *pairing) join(input, answer string) {
	p.answerOf[input] = answer
	p.taken[input], p.taken[answer] = true, true
}

func (p *pairing) free() []string {
	return slices.DeleteFunc(slices.Clone(p.names), func(name string) bool { return p.taken[name] })
}

func twoPairings(input, answer, otherInput, otherAnswer string) error {
	return model.Inputf("two pairings are plausible: %s with %s, or %s with %s; %s", input, answer, otherInput, otherAnswer, settleHint)
}

// bucket groups files by key, keeping their order.
func bucket[File string | *reading](files []File, key func(File) string) [][]File {
	var buckets [][]File
	index := map[string]int{}
	for _, file := range files {
		k := key(file)
		if _, seen := index[k]; !seen {
			index[k] = len(buckets)
			buckets = append(buckets, nil)
		}
		buckets[index[k]] = append(buckets[index[k]], file)
	}
	return buckets
}

// byMarkers pairs files whose paths differ only in words that mean "input" and "answer".
func (p *pairing) byMarkers() error {
	for _, split := range splitters {
		var readings []*reading
		for _, name := range p.free() {
			readings = append(readings, new(readName(name, split)))
		}
		for _, namesakes := range bucket(readings, func(r *reading) string { return r.skeleton }) {
			if len(namesakes) > maxNamesakes {
				return model.Inputf("%d files are named almost like %s; %s", len(namesakes), namesakes[0].name, settleHint)
			}
			if err := p.choose(p.matches(namesakes)); err != nil {
				return err
			}
		}
	}
	return nil
}

// match is a possible pair.
type match struct {
	input, answer string
	unmarked      int // 1 if only the answer's path says which is which
	markers       int // input and answer words that differ
	inName        int // those of them that are in the input's own name
	noise         int // other differences
}

// matches lists the possible pairs among files with one skeleton, the closest first.
func (p *pairing) matches(namesakes []*reading) []match {
	var found []match
	for _, input := range namesakes {
		for _, answer := range namesakes {
			if input == answer {
				continue
			}
			if m, ok := compare(*input, *answer); ok && p.globs.allow(input.name, roleInput) && p.globs.allow(answer.name, roleAnswer) {
				m.input, m.answer = input.name, answer.name
				found = append(found, m)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.unmarked, b.unmarked), cmp.Compare(a.markers+a.noise, b.markers+b.noise))
	})
	return found
}

// without is the markers of a that b does not account for.
func without(a, b []marker) []marker {
	rest := slices.Clone(a)
	for _, m := range b {
		if i := slices.IndexFunc(rest, func(r marker) bool { return r.word == m.word && r.inFolder == m.inFolder }); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return rest
}

func compare(input, answer reading) (m match, ok bool) {
	onlyInput, onlyAnswer := without(input.markers, answer.markers), without(answer.markers, input.markers)
	count := func(markers []marker, r role) (n int) {
		for _, m := range markers {
			if m.role == r {
				n++
			}
		}
		return n
	}
	inputs, answers := count(onlyInput, roleInput), count(onlyAnswer, roleAnswer)
	m.markers, m.noise = inputs+answers, count(onlyInput, roleFiller)+count(onlyAnswer, roleFiller)
	inAnswerFolder := slices.ContainsFunc(onlyAnswer, func(m marker) bool { return m.role == roleAnswer && m.inFolder })
	switch {
	case answers == 0, m.markers+m.noise < len(onlyInput)+len(onlyAnswer):
		return m, false
	case input.ending == roleAnswer, inputs == 0 && input.last == roleAnswer:
		return m, false
	case answer.ending == roleInput && !inAnswerFolder && !isDat(answer):
		return m, false // x_in.in and x_out.in are two inputs, though in/1.in and out/1.in are a pair
	}
	m.inName = count(slices.DeleteFunc(onlyInput, func(m marker) bool { return m.inFolder }), roleInput)
	if inputs == 0 {
		m.unmarked = 1
	}
	if input.spelling != answer.spelling {
		m.noise++
	}
	return m, true
}

// isDat is true of output1.dat, whose extension says nothing against its being an answer.
func isDat(r reading) bool { return r.markers[len(r.markers)-1].word == "dat" }

// choose takes the closest matches, and refuses if a file left over has as good a claim as one that was taken.
func (p *pairing) choose(matches []match) error {
	byInput, byAnswer := map[string]match{}, map[string]match{}
	for _, m := range matches {
		if !p.taken[m.input] && !p.taken[m.answer] {
			p.join(m.input, m.answer)
			byInput[m.input], byAnswer[m.answer] = m, m
		}
	}
	for _, m := range matches {
		if won, ok := byInput[m.input]; ok && !p.taken[m.answer] && m.noise <= won.noise {
			return twoPairings(won.input, won.answer, m.input, m.answer)
		}
		if won, ok := byAnswer[m.answer]; ok && !p.taken[m.input] && m.unmarked <= won.unmarked && m.inName+m.noise <= won.inName+won.noise {
			return twoPairings(won.input, won.answer, m.input, m.answer)
		}
	}
	return nil
}

// sortOutRest gives each file without a partner the role of the paired files that it resembles, or the one that its name states.
func (p *pairing) sortOutRest() {
	rest := p.free()
	if len(rest) == 0 {
		return
	}
	like := map[string]role{}
	for input, answer := range p.answerOf {
		like[shape(answer)] = cmp.Or(like[shape(answer)], roleAnswer)
		like[shape(input)] = roleInput
	}
	plain := map[string]bool{} // folders and extensions of inputs that have no marker, as in tests/01 with tests/01.a
	for input := range p.answerOf {
		if statedRole(input) == roleNone {
			plain[path.Dir(input)+"/"+path.Ext(input)] = true
		}
	}
	for _, name := range rest {
		stated := cmp.Or(p.globs.role(name), like[shape(name)], statedRole(name))
		if stated == roleNone && plain[path.Dir(name)+"/"+path.Ext(name)] && digitPattern.MatchString(path.Base(name)) {
			stated = roleInput
		}
		switch {
		case stated == roleNone && p.globs.allow(name, roleInput):
			p.unknown = append(p.unknown, name)
		case !p.globs.allow(name, stated):
		case stated == roleInput:
			p.answerOf[name] = ""
		case stated == roleAnswer:
			p.orphans = append(p.orphans, name)
		}
	}
}

// some names the first few of a list.
func some(names []string) string {
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
