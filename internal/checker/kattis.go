package checker

import (
	"os"
	"strings"

	"pzl/store/model"
)

// feedback is the start of a file that the validator wrote.
func (s *Session) feedback(name string) (text string, written bool) {
	path := s.path("feedback", name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	text, _ = endOf(model.Content{Large: &model.Large{Path: path}}) // with no size, this reads the start
	return strings.TrimSpace(text), true
}

func (s *Session) kattis(k Case, r reply) (ruling, error) {
	forJudges, _ := s.feedback("judgemessage.txt")
	forTeam, _ := s.feedback("teammessage.txt")
	if said := strings.TrimSpace(forJudges + " " + forTeam); said != "" {
		r.printed = said
	}
	score, hasScore := s.feedback("score.txt")
	share, hasShare := s.feedback("score_multiplier.txt")
	_, hasNext := s.feedback("nextpass.in")
	strict := k.Worth != nil && k.Worth.Given != model.ScoreIgnored
	found := ruling{Judgement: decided(model.AC, r.printed, "")}
	switch {
	case r.code != 42 && r.code != 43:
		found.Judgement = r.unexpected(s.role, "a Kattis validator accepts with 42 and rejects with 43")
	case r.code == 43 && hasNext:
		found.Judgement = broken("%s", r.explain("the validator rejected the output, and yet wrote nextpass.in"))
	case r.code == 43 && strict && (hasScore || hasShare):
		found.Judgement = broken("%s", r.explain("the validator rejected the output, and yet wrote a score"))
	case r.code == 43:
		found.Judgement = decided(model.WA, r.printed, s.rejected())
	case hasNext && s.settings.Passes < 2:
		found.Judgement = broken("the validator asks for another pass, and the problem's type is not multi-pass")
	case hasNext && s.pass+1 >= s.settings.Passes:
		found.Judgement = broken("the validator asks for more than the %d passes that validation_passes allows", s.settings.Passes)
	case hasNext:
		return found, s.takeNextInput()
	case strict && hasScore && hasShare:
		found.Judgement = broken("the validator wrote both score.txt and score_multiplier.txt")
	case score != "" || strict && hasScore:
		found.Judgement = withScore(found.Judgement, score)
	case share != "" || strict && hasShare:
		found.Judgement, found.isShare = withScore(found.Judgement, share), true
	}
	return found, nil
}

func (s *Session) takeNextInput() error {
	moved := s.path("next-input")
	if err := os.Rename(s.path("feedback", "nextpass.in"), moved); err != nil {
		return err
	}
	info, err := os.Stat(moved)
	if err == nil {
		s.next = &model.Content{Large: &model.Large{Size: info.Size(), Path: moved}}
	}
	return err
}
