package model

// Scoring is a problem's own way to turn the results of its cases into points.
type Scoring struct {
	// Groups starts with the whole problem, whose name is empty. A case counts in the group named by its File.
	Groups []Group `json:"groups"`
	// Bounded says that the points are marks, where any loss is a regression. Otherwise they measure, and differ by chance too.
	Bounded  bool     `json:"bounded,omitempty"`
	Minimise bool     `json:"minimise,omitempty"`
	Grader   *Program `json:"grader,omitempty"` // for the groups with AskGrader
}

// Group folds its parts, the cases and the groups directly in it, into one verdict and its points.
type Group struct {
	Name      string    `json:"name"`
	Parent    string    `json:"parent,omitempty"`
	Aggregate Aggregate `json:"aggregate"`
	Max       *float64  `json:"max,omitempty"` // nil if unbounded
	// Requires names the groups that must be accepted for this one to count.
	Requires []string `json:"requires,omitempty"`
	// Ignored keeps it out of its parent, as samples are.
	Ignored bool `json:"ignored,omitempty"`

	// The rest is for Kattis's legacy format.
	StopAtFailure bool        `json:"stop_at_failure,omitempty"` // the parts after the first failed one, in name order, do not count
	Verdict       VerdictRule `json:"verdict,omitempty"`
	AcceptIfAny   bool        `json:"accept_if_any,omitempty"`
	FailedPoints  float64     `json:"failed_points,omitempty"` // of a failed case
	AskGrader     bool        `json:"ask_grader,omitempty"`
	GraderArgs    []string    `json:"grader_args,omitempty"`
}

// Aggregate is how a group's points come from those of its parts. Archives store these names.
type Aggregate string

// The aggregates.
const (
	SumOfParts   Aggregate = "sum"
	MeanOfParts  Aggregate = "avg"
	LeastOfParts Aggregate = "min"
	MostOfParts  Aggregate = "max"
	AllOrNothing Aggregate = "pass-fail" // Group.Max if every part is accepted
)

// VerdictRule is how a group's verdict comes from those of its parts. Archives store these names.
type VerdictRule string

// The verdict rules.
const (
	WorstFailure VerdictRule = ""
	FirstFailure VerdictRule = "first_error"
	AlwaysAccept VerdictRule = "always_accept"
)

// Worth is what one case can earn in a set with Scoring.
type Worth struct {
	// Points go to an accepted output for which the checker gives no number.
	Points float64 `json:"points,omitempty"`
	// Capped says that no score may be above Points, and that a share is one of Points.
	Capped  bool      `json:"capped,omitempty"`
	Percent bool      `json:"percent,omitempty"` // the checker's number is a percentage of Points
	Given   ScoreRule `json:"given,omitempty"`
}

// ScoreRule says whether a checker gives a number for an accepted output. Archives store these names.
type ScoreRule string

// The score rules. A checker that breaks one gives JE.
const (
	ScoreOptional  ScoreRule = ""
	ScoreRequired  ScoreRule = "required"
	ScoreForbidden ScoreRule = "forbidden"
	ScoreIgnored   ScoreRule = "ignored" // whatever it gives, the case earns Worth.Points, as a sample does
)

// Grade is what a complete run earned in one group.
type Grade struct {
	Group   string
	Verdict Verdict // 0 if a group that it requires failed
	// HasPoints is false where a JE or UNJUDGED case leaves them open.
	HasPoints bool
	Points    float64
	Max       *float64
}
