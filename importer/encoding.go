package importer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// fromLatin1 reads text that is not UTF-8 as Windows saves it in western Europe and the Americas.
func fromLatin1(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	decoded, _ := charmap.Windows1252.NewDecoder().Bytes(text) // every byte has a meaning
	return decoded
}

// decodeName reads a slash path that is not UTF-8 in the DOS or the Windows code page. An archive does not say
// which, so the likelier spelling wins. Each element is judged alone, so that a folder has one name in every path.
func decodeName(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	elements := strings.Split(name, "/")
	for i, element := range elements {
		if utf8.ValidString(element) {
			continue
		}
		elements[i], _ = charmap.CodePage850.NewDecoder().String(element) // every byte has a meaning
		if windows := string(fromLatin1([]byte(element))); likelyLetters(windows) > likelyLetters(elements[i]) {
			elements[i] = windows
		}
	}
	return strings.Join(elements, "/")
}

// likelyLetters counts the usual accented letters, but not a capital that follows a small letter.
func likelyLetters(text string) (n int) {
	var previous rune
	for _, r := range text {
		if strings.ContainsRune("áàâãäåçéèêëíìîïñóòôõöøúùûüªº", unicode.ToLower(r)) && (!unicode.IsUpper(r) || !unicode.IsLower(previous)) {
			n++
		}
		previous = r
	}
	return n
}
