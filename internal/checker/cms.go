package checker

import (
	"context"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

func parseShare(text string) (float64, bool) {
	share, ok := parseFloat([]byte(strings.TrimSpace(text)))
	return share, ok && share >= 0 && share <= 1
}

func (r reply) cms() ruling {
	share, ok := parseShare(r.stdout)
	switch {
	case r.code != 0:
		return ruling{Judgement: r.unexpected("checker", "a CMS checker always exits with 0")}
	case !ok:
		return ruling{Judgement: broken("%s", r.explain("the checker printed "+safetext.Quote([]byte(r.stdout))+", and not a share from 0 to 1"))}
	case share == 0:
		return ruling{Judgement: decided(model.WA, r.printed, "the checker gave a share of 0")}
	}
	found := ruling{Judgement: decided(model.AC, r.printed, ""), isShare: true, mayBePartial: true}
	found.HasScore, found.Score = true, share
	return found
}

var testlibAcceptance = lazyregexp.New(`(?m)^ok\b`)

// isCMSInDisguise looks at the stdout alone of a checker that has exited with 0 and not said "ok", as testlib does.
func (s *Session) isCMSInDisguise(ctx context.Context, k Case, r reply) (bool, error) {
	if !strings.ContainsAny(r.printed, "01") || testlibAcceptance.MatchString(r.printed) {
		return false, nil
	}
	apart, err := s.run(ctx, k, false)
	_, disguised := parseShare(apart.stdout)
	return disguised, err
}
