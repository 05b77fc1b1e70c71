package model

// Terms are all that a result depends on, beside the engine. Results compare only under the same terms.
type Terms struct {
	CaseTerms
	Checker string // a digest of the checker, the protocol, their programs, the objective and the scoring
	Limits  Limits
}

// CaseTerms are the terms that differ from case to case, as digests. They are set side by side
// only for one case identity, which settles what the input says.
type CaseTerms struct {
	Input  uint64 // the form in which a program gets it, with its arguments and files
	Answer uint64 // as the checker reads it: what the checker cannot tell apart has one digest
	Flags  uint64 // what the case's group adds to the checker's arguments, and what the case is worth
}

// Mismatch is a set of the ways in which terms differ.
type Mismatch uint8

// The mismatches.
const (
	OtherInput Mismatch = 1 << iota
	OtherAnswer
	OtherFlags
	OtherChecker
	OtherLimits
)

// Has reports whether any of some mismatches is among these.
func (m Mismatch) Has(some Mismatch) bool { return m&some != 0 }

// Unlike says what differs between two terms, which is nothing if they compare.
func (t Terms) Unlike(other Terms) (m Mismatch) {
	if t.Input != other.Input {
		m |= OtherInput
	}
	if t.Answer != other.Answer {
		m |= OtherAnswer
	}
	if t.Flags != other.Flags {
		m |= OtherFlags
	}
	if t.Checker != other.Checker {
		m |= OtherChecker
	}
	if t.Limits != other.Limits {
		m |= OtherLimits
	}
	return m
}

// Terms are those of a run of the whole revision under its own limits.
// One digest of every case's terms stands as the input.
func (r Revision) Terms() Terms {
	return Terms{CaseTerms{Input: r.CasesDigest}, r.CheckerDigest, r.Settings.Limits.WithDefaults()}
}

// Terms are those of the run as a whole.
func (r Run) Terms() Terms {
	terms := r.Revision.Terms()
	terms.Limits = r.Limits.WithDefaults()
	return terms
}

// Of narrows the terms of a whole run to one case.
func (t Terms) Of(c CaseTerms) Terms {
	t.CaseTerms = c
	return t
}

// OwnCheck is how a kind reads an answer where the set has no other checker. Archives store these names.
type OwnCheck string

// The ways of reading an answer.
const (
	ReadsBytes  OwnCheck = "" // a kind with one spelling for each answer
	ReadsTokens OwnCheck = "tokens"
	ReadsNever  OwnCheck = "never"
)
