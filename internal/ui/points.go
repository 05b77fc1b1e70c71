package ui

import (
	"cmp"

	"pzl/internal/text/human"
	"pzl/store/model"
)

// Points is what a run earned, such as "50/100". It is empty if that is unknown.
func Points(grade model.Grade) string {
	switch {
	case !grade.HasPoints:
		return ""
	case grade.Max == nil:
		return human.Score(grade.Points)
	default:
		return human.Score(grade.Points) + "/" + human.Score(*grade.Max)
	}
}

// DescribeGrade is a group's verdict with its points.
func DescribeGrade(grade model.Grade) string {
	verdict := cmp.Or(grade.Verdict.String(), "skipped")
	if !grade.HasPoints || grade.Points == 0 && *cmp.Or(grade.Max, new(0.0)) == 0 {
		return verdict
	}
	return verdict + " " + Points(grade)
}

// DescribeRanking says how a set ranks versions.
func DescribeRanking(settings model.Settings) string {
	switch scoring := settings.Scoring; {
	case settings.Objective.Scored() && settings.RankBy == model.ByRelative:
		return DescribeObjective(settings.Objective) + ", ranked by share of the best"
	case settings.Objective.Scored() && settings.RankBy == model.ByLog:
		return DescribeObjective(settings.Objective) + ", ranked by geometric mean"
	case scoring == nil || !scoring.Bounded:
		return DescribeObjective(settings.Objective)
	case scoring.Minimise:
		return "fewer points are better"
	default:
		return "more points are better"
	}
}
