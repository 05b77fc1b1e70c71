package numeric

import (
	"bytes"
	"fmt"
	"strconv"

	"pzl/engine"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// Judge gives a puzzle the Check and Expand of an answer that is one number.
type Judge struct{}

// Check accepts an output of one token that is the answer, letter for letter.
func (Judge) Check(_, answer, output []byte) engine.Judgement {
	for len(output) > 0 && isBlank(output[len(output)-1]) {
		output = output[:len(output)-1]
	}
	for len(output) > 0 && isBlank(output[0]) {
		output = output[1:]
	}
	score, isNumber := parseScore(output)
	verdict, message := model.WA, ""
	switch {
	case answer == nil && isNumber:
		verdict = model.Unjudged
	case answer == nil:
		message = fmt.Sprintf("printed %s, expected a number", printed(output, isNumber))
	case bytes.Equal(output, answer):
		verdict = model.AC
	default:
		message = fmt.Sprintf("printed %s, expected %s", printed(output, isNumber), safetext.Line(string(answer)))
	}
	return engine.Judgement{Verdict: verdict, Message: message, HasScore: isNumber, Score: score, Kept: output}
}

// Expand has nothing to do: the number is kept as it was printed.
func (Judge) Expand(_, kept []byte) []byte { return kept }

func parseScore(text []byte) (score float64, ok bool) {
	if whole, ok := parseWhole(text); ok {
		return float64(whole), true
	}
	// ParseFloat alone would also take "nan", "inf" and hexadecimal.
	const longest = 40
	if len(text) > longest || len(bytes.Trim(text, "0123456789+-.eE")) > 0 {
		return 0, false
	}
	score, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return 0, false
	}
	return score, true
}

func printed(output []byte, isNumber bool) string {
	switch {
	case len(output) == 0:
		return "nothing"
	case isNumber:
		return string(output)
	}
	return safetext.Quote(output)
}
