// Package safetext keeps users' text from acting as anything but text in a
// terminal, a spreadsheet, Markdown or a shell. It imports nothing of pzl.
package safetext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pzl/internal/text/lazyregexp"
)

// Line spells out control characters, line breaks included, and bytes that are not UTF-8.
func Line(s string) string { return escape(s, false) }

// Block is Line for text of many lines: newlines and tabs stay.
func Block(s string) string { return escape(s, true) }

func escape(s string, keepLayout bool) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case keepLayout && (r == '\n' || r == '\t'):
			out.WriteRune(r)
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\ufeff':
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}

// Quote shows a piece of a file inside a message: quoted, escaped, and cut if long.
func Quote(piece []byte) string {
	const limit = 40
	if len(piece) <= limit {
		return strconv.Quote(string(piece))
	}
	cut := limit
	for cut > limit-utf8.UTFMax && !utf8.RuneStart(piece[cut]) {
		cut--
	}
	return strconv.Quote(string(piece[:cut])) + "…"
}

var plainNumber = lazyregexp.New(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*$`)

// Cell is Block for a CSV field, with an apostrophe before anything a spreadsheet would run as a formula.
func Cell(s string) string {
	s = Block(strings.ReplaceAll(s, "\r\n", "\n"))
	start := strings.TrimLeft(s, " \t\n")
	if start != "" && strings.IndexByte("=+-@", start[0]) >= 0 && !plainNumber.MatchString(s) {
		return "'" + s
	}
	return s
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
)

// Markdown is Line for a Markdown table cell or the middle of a sentence.
func Markdown(s string) string { return markdownEscaper.Replace(Line(s)) }

var plainWord = lazyregexp.New(`^[\pL\pN_@%+=:,./-]+$`)

// Shell quotes one word of a command that is printed for the user to paste.
func Shell(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(Line(word), "'", `'\''`) + "'"
}
