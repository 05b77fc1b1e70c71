package checker

import (
	"cmp"
	"fmt"

	"pzl/engine"
	"pzl/store/model"
)

// ruling is what a checker has said, before it is set against what the case is worth.
type ruling struct {
	engine.Judgement
	isShare bool // its score is a share of the case's worth, from 0 to 1
	// mayBePartial says that less than full marks are no acceptance. In the Kattis format they are one.
	mayBePartial bool
}

// award turns a ruling into the case's verdict and score. The worth is nil unless the set has points.
func (c *Checker) award(r ruling, worth *model.Worth) engine.Judgement {
	if r.Verdict != model.AC {
		return r.Judgement
	}
	if worth != nil {
		return r.outOf(*worth)
	}
	full := cmp.Or(c.settings.FullMarks, 1) // on no usual scale are they less
	if r.isShare {
		r.Score *= full
	}
	if r.mayBePartial && !c.settings.Objective.Scored() && r.Score < full && (r.Score != 0 || !c.settings.AllowZero) {
		return r.partial(full)
	}
	return r.Judgement
}

func (r ruling) partial(full float64) engine.Judgement {
	r.Verdict, r.Message = model.WA, cmp.Or(r.Message, fmt.Sprintf("it earned %g of %g", r.Score, full))
	return r.Judgement
}

func (r ruling) outOf(worth model.Worth) engine.Judgement {
	if r.HasScore && worth.Percent && !r.isShare {
		r.Score, r.isShare = r.Score/100, true
	}
	given := r.Score
	switch {
	case worth.Given == model.ScoreIgnored && r.mayBePartial && given < 1:
		r.HasScore, r.Score = false, 0
		r.Verdict, r.Message = model.WA, cmp.Or(r.Message, "it earned less than full marks")
		return r.Judgement
	case !r.HasScore && worth.Given == model.ScoreRequired:
		return broken("the validator accepted the output and wrote no score.txt, which a case with no maximum needs")
	case !r.HasScore || worth.Given == model.ScoreIgnored:
		r.HasScore, r.Score = true, worth.Points
		return r.Judgement
	case worth.Given == model.ScoreForbidden:
		return broken("the validator wrote a score for a case that the package has as pass or fail")
	case r.isShare && (given < 0 || given > 1):
		return broken("the checker gave a share of %g, which is not from 0 to 1", given)
	case r.isShare && worth.Given == model.ScoreRequired:
		return broken("the validator wrote score_multiplier.txt for a case with no maximum, which needs score.txt")
	case r.isShare:
		r.Score = given * worth.Points
	case worth.Capped && (given < 0 || given > worth.Points*(1+1e-9)):
		return broken("the checker gave %g points, and the package allows from 0 to %g for the case", given, worth.Points)
	}
	if r.mayBePartial && r.Score < worth.Points*(1-1e-9) {
		return r.partial(worth.Points)
	}
	return r.Judgement
}
