package checker

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"pzl/engine"
	"pzl/store/model"
)

const (
	pointsCode = 7
	// partialBase is added to a partial verdict's exit code in a checker built with TESTSYS.
	partialBase = 50
)

// testlibMessage matches the words with which testlib starts its message.
var testlibMessage = regexp.MustCompile(
	`(?m)^(?:(?:ok|wrong answer|wrong output format|unexpected eof|FAIL)\b|points[ \t]+(\S+)|partially correct \((\d+)\))`)

// claim is what the start of a testlib checker's message says. At most one field is set.
type claim struct {
	points, partial string
	rejects         bool
}

// claim reads the message's start. What follows may quote the output, and so may
// any lines that the checker printed first: after those, the output's own words do not count.
func (r reply) claim(output model.Content) (claim, error) {
	at := testlibMessage.FindStringIndex(r.printed)
	if at == nil {
		return claim{}, nil
	}
	said := testlibMessage.FindStringSubmatch(r.printed[at[0]:at[1]])
	c := claim{points: said[1], rejects: at[0] == 0 && strings.HasPrefix(said[0], "wrong")}
	n, err := strconv.Atoi(said[2])
	exact := r.code == n || r.code == n+partialBase
	if err == nil && (exact || r.code == n%256 || r.code == (n+partialBase)%256) { // Unix keeps a code's last byte
		c.partial = said[2]
	}
	if c.partial == "" && c.points == "" || at[0] == 0 && (exact || c.points != "") {
		return c, nil
	}
	text, err := whole(output)
	if err != nil || hasWords(string(text), said[0]) {
		return claim{}, err
	}
	return c, nil
}

// hasWords reports whether a text holds a phrase, however either is spaced.
func hasWords(text, phrase string) bool {
	unspaced := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "")
	return strings.Contains(unspaced.Replace(text), unspaced.Replace(phrase))
}

func (c *Checker) testlib(ctx context.Context, dir string, k Case, r reply) (engine.Judgement, error) {
	said, err := r.claim(k.Output)
	scored := c.settings.Objective.Scored()
	switch {
	case err != nil:
		return engine.Judgement{}, err
	// A partial verdict's exit code can be any of the others, so it comes first.
	case said.partial != "" && scored:
		return withScore(decided(model.AC, r.printed, ""), said.partial), nil
	case said.partial != "":
		return decided(model.WA, r.printed, ""), nil
	case r.code == 0:
		return decided(model.AC, r.printed, ""), nil
	case r.code == pointsCode && said.points != "":
		o := withScore(decided(model.AC, r.printed, ""), said.points)
		if o.HasScore && o.Score <= 0 && !scored && !c.settings.AllowZero {
			o.Verdict = model.WA
		}
		return o, nil
	case r.code != 1 && r.code != 2 && r.code != 4 && r.code != 8:
		return r.unexpected("a testlib checker accepts with 0, rejects with 1 or 2, and gives points with 7"), nil
	case said.rejects:
		return decided(model.WA, r.printed, rejected), nil
	}
	crashed, err := c.failedByItself(ctx, dir, k, r, crashes)
	if crashed {
		return broken("%s", r.explain("the checker crashed")), err
	}
	return decided(model.WA, r.printed, rejected), err
}
