package checker

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"pzl/store/model"
)

// View is what one set's checker sees of a case. Two cases that look the same to it get the same
// verdict for any output. Nothing is known of how a checker program reads, so it sees every byte.
type View struct {
	checker model.Checker
}

// ViewOf is the view of a revision's checker.
func ViewOf(revision model.Revision) View {
	c := revision.Settings.Checker
	if interactor := revision.Settings.Interactor; interactor.Program != nil {
		c = interactor // it is given the answer too
	}
	if c.Method == model.CheckTester {
		c.Method = model.CheckScorer // neither is given the answer
	}
	if c.Method == model.CheckDefault {
		switch revision.OwnCheck {
		case model.ReadsTokens:
			c.Method = model.CheckTokens
		case model.ReadsNever:
			c.Method = model.CheckScorer
		default:
			c.Method = model.CheckExact
		}
	}
	return View{c}
}

// SeesEveryByte reports whether any change of an answer is one to the checker.
func (v View) SeesEveryByte() bool {
	switch v.checker.Method {
	case model.CheckTokens, model.CheckLines, model.CheckStock, model.CheckScorer:
		return false
	default:
		return true
	}
}

// Terms digests one case of a file. The answer is nil if there is none.
func (v View) Terms(ctx context.Context, file *model.File, answer io.Reader) (model.CaseTerms, error) {
	terms := v.FileTerms(file)
	if answer == nil || v.checker.Method == model.CheckScorer {
		return terms, nil
	}
	digest := xxhash.New()
	var err error
	if v.SeesEveryByte() {
		_, err = io.Copy(digest, answer)
	} else {
		err = v.writeSeen(ctx, digest, answer, file.CheckerArgs)
	}
	terms.Answer = digest.Sum64()
	return terms, err
}

// FileTerms is Terms without the answer.
func (v View) FileTerms(file *model.File) model.CaseTerms {
	terms := model.CaseTerms{Input: xxhash.Sum64String(file.Order)}
	if v.checker.Method == model.CheckTokens || v.checker.Method == model.CheckKattis {
		terms.Flags = xxhash.Sum64String(strings.Join(file.CheckerArgs, "\x00"))
	}
	terms.Input += digestOf(model.Extras{Args: file.Args, Files: file.Files})
	if file.Worth != nil {
		terms.Flags += digestOf(model.Extras{Worth: file.Worth, Args: []string{file.Group}})
	}
	return terms
}

// digestOf is 0 for no extras.
func digestOf(extras model.Extras) uint64 {
	if extras.IsZero() {
		return 0
	}
	encoded, _ := json.Marshal(extras) //nolint:errchkjson // the importer lets no infinity or NaN into them
	return xxhash.Sum64(encoded)
}

// writeSeen writes what a built-in comparison takes from an answer.
func (v View) writeSeen(ctx context.Context, digest *xxhash.Digest, answer io.Reader, fileArgs []string) error {
	s := newStreamScanner(ctx, answer)
	switch stockName := strings.Join(v.checker.Args, " "); {
	case v.checker.Method == model.CheckTokens:
		rulesOf(v.checker.Args, fileArgs).writeSeen(digest, s)
	case v.checker.Method == model.CheckLines:
		byLines.writeSeen(digest, s)
	case stockName == "fcmp":
		s.readAsTestlib()
		for !s.atEnd() {
			writePiece(digest, s.wholeLine())
		}
	default:
		s.readAsTestlib()
		tokenRules{
			caseSensitive: !strings.HasSuffix(stockName, "yesno"), sameLines: stockName == "lcmp", floats: stockReadsFloats(stockName),
		}.writeSeen(digest, s)
	}
	return s.failure()
}

func stockReadsFloats(name string) bool {
	return strings.HasPrefix(name, "r") || name == "dcmp" || name == "acmp"
}

func (r tokenRules) writeSeen(digest *xxhash.Digest, answer *scanner) {
	answer.fold = !r.caseSensitive
	for {
		if r.spaceSensitive {
			writePiece(digest, answer.gap())
		}
		token := answer.token()
		if len(token) == 0 {
			return
		}
		if r.sameLines {
			writeNumber(digest, uint64(answer.line))
		}
		if r.floats {
			if value, isFloat := parseFloat(token); isFloat {
				writeNumber(digest, math.MaxUint64) // no piece is that long
				writeNumber(digest, math.Float64bits(value+0))
				continue
			}
		}
		if !r.caseSensitive {
			for i, b := range token {
				token[i] = lower(b)
			}
		}
		writePiece(digest, token)
	}
}

func writePiece(digest *xxhash.Digest, piece []byte) {
	writeNumber(digest, uint64(len(piece)))
	_, _ = digest.Write(piece) // a hash takes anything
}

func writeNumber(digest *xxhash.Digest, n uint64) {
	var encoded [8]byte
	binary.LittleEndian.PutUint64(encoded[:], n)
	_, _ = digest.Write(encoded[:]) // a hash takes anything
}

// newStreamScanner sizes its buffer to a text in memory, as there may be millions of short ones.
func newStreamScanner(ctx context.Context, text io.Reader) *scanner {
	size := longRun
	if short, ok := text.(*bytes.Reader); ok {
		size = min(size, short.Len()+len(byteOrderMark))
	}
	return &scanner{ctx: ctx, space: kattisSpace, line: 1, buffer: make([]byte, size), file: io.NopCloser(text)}
}
