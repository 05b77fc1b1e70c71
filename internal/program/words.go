package program

import (
	"github.com/mattn/go-shellwords"

	"pzl/store/model"
)

// SplitWords reads quotes as a shell would, and refuses what only a shell could do.
func SplitWords(text string) ([]string, error) {
	parser := &shellwords.Parser{}
	words, err := parser.Parse(text)
	if err != nil || parser.Position >= 0 {
		return nil, model.Inputf("cannot split %q into arguments; close each quote, and put quotes around any of ; & | < > ( )", text)
	}
	return words, nil
}
