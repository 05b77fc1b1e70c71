package checker

import (
	"context"
	"strconv"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

const (
	pointsCode = 7
	// partialBase is added to a partial verdict's exit code in a checker built with TESTSYS.
	partialBase = 50
)

// testlibMessage matches the words with which testlib starts its message.
var testlibMessage = lazyregexp.New(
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

func (s *Session) testlib(ctx context.Context, k Case, r reply) (ruling, error) {
	said, err := r.claim(k.Output)
	found := ruling{Judgement: decided(model.AC, r.printed, "")}
	info, isInfo := strings.CutPrefix(said.points, "points_info=")
	_, isNumber := parseFloat([]byte(info))
	s.gavePoints = said.partial != "" || r.code == pointsCode
	switch {
	case err != nil:
	// A partial verdict's exit code can be any of the others, so it comes first.
	case said.partial != "" && k.Worth != nil:
		found = ruling{Judgement: withScore(found.Judgement, said.partial), isShare: true, mayBePartial: true}
		found.Score /= 100
	case said.partial != "" && s.settings.Objective.Scored():
		found.Judgement = withScore(found.Judgement, said.partial)
	case said.partial != "":
		found.Verdict = model.WA
	case r.code == 0 && s.role == checkerRole:
		return s.acceptUnlessCMS(ctx, k, r)
	case r.code == 0, r.code == pointsCode && isInfo && !isNumber:
	case r.code == pointsCode && said.points != "":
		found = ruling{Judgement: withScore(found.Judgement, info), mayBePartial: true}
	case r.code != 1 && r.code != 2 && r.code != 4 && r.code != 8:
		found.Judgement = r.unexpected(s.role, "a testlib "+s.role+" accepts with 0, rejects with 1 or 2, and gives points with 7")
	default:
		found.Judgement = decided(model.WA, r.printed, s.rejected())
		var crashed bool
		if !said.rejects {
			crashed, err = s.failedByItself(ctx, k, r, crashes)
		}
		if crashed {
			found.Judgement = broken("%s", r.explain("the "+s.role+" crashed"))
		}
	}
	return found, err
}

func (s *Session) acceptUnlessCMS(ctx context.Context, k Case, r reply) (ruling, error) {
	disguised, err := s.isCMSInDisguise(ctx, k, r)
	if disguised {
		return ruling{Judgement: broken("the checker prints a share from 0 to 1 and exits with 0, as a CMS checker does, " +
			"and as a testlib one would accept any output; give it as cms:PATH")}, err
	}
	return ruling{Judgement: decided(model.AC, r.printed, "")}, err
}

// GavePoints reports whether a testlib program ended with points of its own, and not with a plain verdict.
func (s *Session) GavePoints() bool { return s.gavePoints }
