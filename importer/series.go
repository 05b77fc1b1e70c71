package importer

import (
	"cmp"
	"fmt"
	"path"
	"strings"
)

// series is files that are named alike, each with the key that tells it from the others.
type series struct {
	names []string
	byKey map[string]string
	role  role
}

// bySeries pairs two series that run in step although no marker words link their names:
// 1.in with 1.cor by their stems, then in/test1.txt with out/key01.txt by their numbers.
func (p *pairing) bySeries() error {
	stem := func(name string) string { return withoutEnding(path.Base(name)) }
	ending := func(name string) string { return path.Dir(name) + "/" + path.Ext(name) }
	if err := p.joinSeries(ending, stem); err != nil {
		return err
	}
	return p.joinSeries(func(name string) string { return path.Join(path.Dir(name), shape(path.Base(name))) }, numbersOf)
}

func withoutEnding(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func numbersOf(name string) string {
	var key strings.Builder
	for _, number := range digitPattern.FindAllString(path.Base(name), -1) {
		key.WriteString(strings.TrimLeft(number, "0") + ".")
	}
	return key.String()
}

func (p *pairing) joinSeries(family, key func(name string) string) error {
	// Where markers have paired files, what is left over is not a second naming but odd ones out.
	settled := map[string]bool{}
	for input := range p.answerOf {
		settled[groupOf(input)] = true
	}
	for _, group := range bucket(p.free(), groupOf) {
		families := bucket(group, family)
		if settled[groupOf(group[0])] || len(families) > maxNamesakes {
			continue
		}
		var all []*series
		for _, names := range families {
			s := &series{names: names, byKey: map[string]string{}, role: cmp.Or(p.globs.role(names[0]), statedRole(names[0]))}
			for _, name := range names {
				s.byKey[key(name)] = name
			}
			if _, keyless := s.byKey[""]; !keyless && len(s.byKey) == len(names) {
				all = append(all, s)
			}
		}
		if err := p.joinInStep(all, key); err != nil {
			return err
		}
	}
	return nil
}

func (p *pairing) joinInStep(all []*series, key func(name string) string) error {
	earlier := map[*series][2]string{}
	for _, inputs := range all {
		for _, answers := range all {
			pairs := p.inStep(inputs, answers, key)
			if len(pairs) == 0 {
				continue
			}
			first := pairs[0]
			for _, s := range []*series{inputs, answers} {
				if other, ok := earlier[s]; ok {
					return twoPairings(other[0], other[1], first[0], first[1])
				}
				earlier[s] = first
			}
			for _, pair := range pairs {
				p.join(pair[0], pair[1])
			}
			if p.globs.none() {
				p.guess(first[0], first[1])
			}
		}
	}
	return nil
}

// inStep lists the pairs of two series, provided that most files of each have a partner.
func (p *pairing) inStep(inputs, answers *series, key func(name string) string) (pairs [][2]string) {
	if inputs == answers || inputs.role == roleAnswer || answers.role == roleInput {
		return nil
	}
	for _, input := range inputs.names {
		if answer, ok := answers.byKey[key(input)]; ok && p.globs.allow(input, roleInput) && p.globs.allow(answer, roleAnswer) {
			pairs = append(pairs, [2]string{input, answer})
		}
	}
	if 2*len(pairs) <= max(len(inputs.names), len(answers.names)) {
		return nil
	}
	// small1.txt and large1.txt are just two inputs, and one shared number is no evidence.
	sameStem := withoutEnding(pairs[0][0]) == withoutEnding(pairs[0][1])
	bothStated := inputs.role == roleInput && answers.role == roleAnswer
	apart := path.Dir(pairs[0][0]) != path.Dir(pairs[0][1])
	if sameStem || bothStated && (len(pairs) > 1 || apart || !p.globs.none()) || answers.role == roleAnswer && len(pairs) > 1 {
		return pairs
	}
	return nil
}

func (p *pairing) guess(input, answer string) {
	p.guesses = append(p.guesses, fmt.Sprintf("inferred that %s is the answer to %s; if that is wrong, %s", answer, input, settleHint))
}

// joinLonePair pairs the only two files where one is called nothing but "answers", as beside cases.txt,
// or where each has its own folder and no number says that they differ.
func (p *pairing) joinLonePair() {
	if len(p.names) != 2 || len(p.taken) > 0 {
		return
	}
	for i, answer := range p.names {
		input := p.names[1-i]
		nameless := readName(answer, splitWords).spelling == ""
		apart := path.Dir(input) != path.Dir(answer) && statedRole(input) == roleInput && numbersOf(input)+numbersOf(answer) == ""
		if (nameless || apart) && statedRole(answer) == roleAnswer && statedRole(input) != roleAnswer && groupOf(input) == groupOf(answer) &&
			p.globs.allow(input, roleInput) && p.globs.allow(answer, roleAnswer) {
			p.join(input, answer)
			p.guess(input, answer)
		}
	}
}
