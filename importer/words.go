package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"pzl/internal/held"
	"pzl/internal/text/lazyregexp"
)

// role is what a word in a path says about the file.
type role uint8

const (
	roleNone role = iota
	roleInput
	roleAnswer
	roleFiller // says only that this is test data
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	inputWords  = set("in inp input inputs stdin dat entrada entradas ent question questions")
	answerWords = set("out ou oup outp output outputs stdout ans answer answers sol solution solutions expected exp ok res result results " +
		"saida saidas saída saídas sai salida salidas gabarito resposta respostas")
	// Letters and abbreviations are often just a name, as in A_1.in, so they count only where no word does.
	inputLetters  = set("i q")
	answerLetters = set("a o")
	fillerWords   = set("test tests testcase testcases case cases data testdata testset files testes casos judge")

	gluedPattern = lazyregexp.New(`(?i)^(input|output|answer|in|out|ans)?(.*?)(input|output|answer|in|out|ans)?$`)
	digitPattern = lazyregexp.New(`[0-9]+`)
)

func roleOf(word string) role {
	word = strings.ToLower(word)
	switch {
	case inputWords[word]:
		return roleInput
	case answerWords[word]:
		return roleAnswer
	}
	return roleNone
}

// splitter cuts one element of a path into words, numbers and single other characters.
type splitter func(element string) []string

// splitWords also cuts where a capital follows a small letter, as in inName.
func splitWords(element string) []string {
	isLetter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }
	words := make([]string, 0, 4)
	start, previous := 0, rune(0)
	for i, r := range element {
		sameNumber := unicode.IsDigit(previous) && unicode.IsDigit(r)
		sameWord := isLetter(previous) && isLetter(r) && (unicode.IsUpper(previous) || !unicode.IsUpper(r))
		if i > 0 && !sameNumber && !sameWord {
			words, start = append(words, element[start:i]), i
		}
		previous = r
	}
	if start < len(element) {
		words = append(words, element[start:])
	}
	return words
}

// splitGlued also takes "in" and "out" off the ends of words, as in sumin.txt and outsum.txt.
func splitGlued(element string) []string {
	var words []string
	for _, word := range splitWords(element) {
		if parts := gluedPattern.FindStringSubmatch(word); parts != nil && roleOf(word) == roleNone {
			words = append(words, slices.DeleteFunc(parts[1:], func(part string) bool { return part == "" })...)
		} else {
			words = append(words, word)
		}
	}
	return words
}

// splitUnpadded also drops leading zeros, so that 1.in meets 01.out.
func splitUnpadded(element string) []string {
	words := splitWords(element)
	for i, word := range words {
		words[i] = cmp.Or(strings.TrimLeft(word, "0"), "0")
	}
	return words
}

// splitters are tried in turn, the strictest first.
var splitters = []splitter{splitWords, splitGlued, splitUnpadded}

const separators = "._- "

func isSeparator(word string) bool { return len(word) == 1 && strings.ContainsAny(word, separators) }

// marker is a word by which an input's path may differ from its answer's.
type marker struct {
	word     string
	role     role
	inFolder bool
}

// reading is a path taken apart into its markers and the rest.
type reading struct {
	name     string
	skeleton string // the rest, in lower case and without separators: an input and its answer share it
	spelling string // the rest as written
	markers  []marker
	last     role // of the last input or answer word
	ending   role // of the extension
}

func readName(name string, split splitter) reading {
	words := make([]marker, 0, 16)
	r := reading{name: name, ending: roleOf(strings.TrimPrefix(path.Ext(name), "."))}
	elements := strings.Split(decodeName(name), "/")
	for i, element := range elements {
		for _, word := range split(element) {
			m := marker{word: word, role: roleOf(word), inFolder: i < len(elements)-1}
			if m.role != roleNone {
				r.last = m.role
			}
			words = append(words, m)
		}
	}
	var skeleton, spelling strings.Builder
	for i, m := range words {
		lower := strings.ToLower(m.word)
		letter := !m.inFolder && (inputLetters[lower] || answerLetters[lower])
		counts := r.last == roleNone || i > 0 && i == len(words)-1 && words[i-1].word == "."
		switch {
		case m.role != roleNone:
		case letter && counts && inputLetters[lower]:
			m.role = roleInput
		case letter && counts:
			m.role = roleAnswer
		case letter: // out of the skeleton, so that A_1 still meets A_1.sol
			spelling.WriteString(m.word)
		case lower == "txt":
			continue
		case m.inFolder && fillerWords[lower]:
			m.role = roleFiller
		default:
			spelling.WriteString(m.word)
			if !isSeparator(m.word) {
				skeleton.WriteString(lower + "/")
			}
			continue
		}
		m.word = lower
		r.markers = append(r.markers, m)
	}
	r.skeleton, r.spelling = skeleton.String(), strings.Trim(spelling.String(), separators)
	return r
}

// folderRole is the role of a folder whose whole name is markers, such as "in", "Test Outputs" or "testdata".
func folderRole(name string) role {
	r := readName(name+"/", splitWords)
	switch {
	case r.skeleton != "" || len(r.markers) == 0:
		return roleNone
	case r.last == roleNone:
		return roleFiller
	}
	return r.last
}

// statedRole is what a path says of a file that has no partner to be compared with.
func statedRole(name string) role {
	r := readName(path.Base(name), splitWords)
	if r.ending != roleNone {
		return r.ending
	}
	for _, dir := range slices.Backward(strings.Split(path.Dir(name), "/")) {
		if stated := folderRole(dir); stated == roleInput || stated == roleAnswer {
			return stated
		}
	}
	return r.last
}

// isCalledTests is true of a name such as cases.txt.
func isCalledTests(name string) bool {
	return fillerWords[strings.ToLower(strings.TrimSuffix(path.Base(name), ".txt"))]
}

// shape is a path without its numbers, which the files of one series share.
func shape(name string) string { return digitPattern.ReplaceAllString(name, "#") }

// groupOf is the folders of a path that say more than "input" or "tests".
func groupOf(name string) string {
	dirs := slices.DeleteFunc(strings.Split(path.Dir(name), "/"), func(dir string) bool { return dir == "." || folderRole(dir) != roleNone })
	return strings.Join(dirs, "/")
}

var (
	strayNames = set("readme leiame license licence copying notice authors changelog makefile dockerfile cmakelists " +
		"notes todo requirements thumbs seeds statement enunciado")
	strayEndings = set(".c .cc .cpp .cxx .c++ .h .hh .hpp .go .mod .sum .rs .java .kt .scala .py .py2 .py3 .pyc .js .mjs .ts .rb .pl .php " +
		".pas .dpr .cs .hs .ml .lua .swift .sh .bat .cmd .ps1 .exe .dll .so .class .jar .obj .pdb .ipynb " +
		".md .rst .pdf .tex .sty .doc .docx .odt .rtf .xls .xlsx .ppt .pptx .htm .html .css .png .jpg .jpeg .gif .svg .bmp .webp .eps " +
		".ttf .otf .woff .woff2 .eot .pfb .wav .mp3 .ogg .flac .m4a .mid .mp4 .webm .avi .mov .ico .tif .tiff .psd .bash .lisp .prob " +
		".ini .cfg .conf .toml .yaml .yml .xml .json .lock .log .bak .tmp .swp .orig .err .url .lnk .db .db-wal .db-shm .sqlite " +
		".zip .kpp .tar .gz .tgz .bz2 .xz .7z .rar .hint .desc .interaction")
)

// isStray reports whether a name is that of something which often lies beside tests and is not one.
func isStray(name string) bool {
	base := strings.ToLower(path.Base(name))
	ending := path.Ext(base)
	if roleOf(strings.TrimPrefix(ending, ".")) != roleNone {
		return false
	}
	stem, _, _ := strings.Cut(base, ".")
	return strayEndings[ending] || strayNames[stem] && statedRole(base) == roleNone && !digitPattern.MatchString(base) || strings.HasPrefix(base, "pzl.db")
}

// isDatabase looks inside only a file whose size is a whole number of SQLite's pages.
func isDatabase(n *node) bool {
	if !n.archived && n.origin != "" && held.Has(n.origin, n.size) {
		return true
	}
	if n.size == 0 || n.size%512 != 0 {
		return false
	}
	head, _ := n.head(16) // a file that cannot be read is refused if it is a test
	return string(head) == "SQLite format 3\x00"
}

// isProgram tells a built solution from a test that, like it, has no extension.
func isProgram(n *node) bool {
	if n.mode&0o111 == 0 || path.Ext(n.name) != "" && n.name != "a.out" {
		return false
	}
	head, _ := n.head(4) // a file that cannot be read is refused if it is a test
	return slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe"}, string(head)) || strings.HasPrefix(string(head), "#!/")
}
