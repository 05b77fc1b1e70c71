package tetris

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"pzl/engine"
	"pzl/store/model"
)

// read lists what a reader yields: "input", "input=answer", "fault: …" or a last "final: …".
func read(input, answers string) []string {
	src := engine.Source{Name: "in", Input: strings.NewReader(input)}
	if answers != "" {
		src.AnswerName, src.Answers = "ans", strings.NewReader(answers)
	}
	return readSource(src)
}

func readSource(src engine.Source) (got []string) {
	for r := Kind.Read(src); ; {
		var c model.Case
		var bad *model.Fault
		switch err := r.Next(&c); {
		case errors.Is(err, io.EOF):
			return got
		case errors.As(err, &bad):
			got = append(got, "fault: "+err.Error())
		case err != nil:
			return append(got, "final: "+err.Error())
		case c.HasAnswer:
			got = append(got, string(c.Input.Bytes)+"="+string(c.Answer.Bytes))
		default:
			got = append(got, string(c.Input.Bytes))
		}
	}
}

func wantPrefixes(t *testing.T, name string, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("%s: got %.150q, want %.150q", name, got[:min(len(got), 9)], want[:min(len(want), 9)])
	}
}

func TestSpellings(t *testing.T) {
	const plain = "T\n  +       \n+++  ++++ \nO\n"
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(plain)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for name, text := range map[string]string{
		"plain":            plain,
		"all rows":         "T\n" + strings.Repeat("          \n", 16) + plain[2:] + strings.Repeat("          \n", 18),
		"a line above all": "T\n\n" + strings.Repeat("..........\n", 16) + plain[2:],
		"spaces cut":       "T\n" + strings.Repeat("\n", 16) + "  +\n+++  ++++\n\nO\n\n\n",
		"lower case":       strings.ToLower(plain),
		"dots":             strings.ReplaceAll(plain, " ", "."),
		"commas":           "T,..+,+++..++++.\nO,\n",
		"commas, spaces":   "T,          ,  +       ,+++  ++++ ,\n          \nO",
		"commas below":     "T\n..+,+++..++++\nO",
		"CRLF":             strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(plain, "\n", "\r"),
		"BOM":              "\ufeff" + plain,
		"UTF-16":           wide,
		"no-break spaces":  strings.ReplaceAll(plain, " ", "\u00a0"),
		"trailing blanks":  strings.ReplaceAll(plain, "\n", " \t \n"),
		"blank lines":      "\n \n" + strings.Replace(plain, "O", "\n\t\n  \nO", 1),
		"no final newline": plain[:len(plain)-1],
		"Ctrl-Z":           plain + "\x1a",
	} {
		want := []string{"T,..+.......,+++..++++.", "O"}
		slow := readSource(engine.Source{Input: iotest.OneByteReader(strings.NewReader(text))})
		if got := read(text, ""); !slices.Equal(got, want) || !slices.Equal(slow, want) {
			t.Errorf("%s: got %q and, a byte at a time, %q", name, got, slow)
		}
	}
	wantPrefixes(t, "blank rows", read("O\n+\n\n+\n          \n\n", ""), "O,+.........,..........,+.........,..........")
}

func TestBadCasesSpoilOnlyThemselves(t *testing.T) {
	for text, want := range map[string]string{
		"X\n+++":                               `in:2: case 2: found "X", expected a piece letter`,
		"+++,+++":                              `in:2: case 2: found "+++", expected a piece letter`,
		"T\n+\t+":                              "in:3: case 2: found a tab",
		"T\n+\n++x+":                           `in:4: case 2: found "x" in the row "++x+"`,
		"T\n+#":                                `in:3: case 2: found "#"`,
		"T,+++++++++++":                        "in:2: case 2: found a row 11 wide",
		"T" + strings.Repeat("\n+", 19):        "in:2: case 2: found a field of 19 rows",
		"  T\n  +++":                           "in:2: case 2: found a letter and rows that are all indented",
		"O" + strings.Repeat(",+++++++++", 17): "in:2: case 2: found a field with no room",
	} {
		wantPrefixes(t, text, read(notchCase+"\n"+text+"\nS\n", ""), notchCase, "fault: "+want, "S")
	}
	wantPrefixes(t, "long line", read("O\n"+strings.Repeat("+", maxLine+1), ""), "final: in:2: found a line of over 64 KiB")
	broken := io.MultiReader(strings.NewReader("O\n++"), iotest.ErrReader(io.ErrClosedPipe))
	wantPrefixes(t, "failed read", readSource(engine.Source{Name: "in", Input: broken}), "final: read in:")
}

func TestCollapsedSpacesWarn(t *testing.T) {
	spaced := strings.NewReplacer(",", "\n", ".", " ").Replace(tetrisCase)
	collapsed := strings.NewReplacer("       ", " ", "    ", " ").Replace(spaced)
	for text, want := range map[string]int{collapsed: 1, spaced: 0, tetrisCase: 0, "O\n+ +\n++": 0} {
		var warnings []string
		readSource(engine.Source{Name: "in", Input: strings.NewReader(text), Warn: func(w string) { warnings = append(warnings, w) }})
		wantPrefixes(t, text, warnings, slices.Repeat([]string{"in:2: this row is short"}, want)...)
	}
	if out, _ := filter(2, collapsed); strings.Count(out, "0L 0H") != 10 {
		t.Errorf("want ten ties, got\n%s", out)
	}
}

func blocksOf(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n\n") }

func TestShuffledAnswers(t *testing.T) {
	input := "O\nO\nS\n" + notchCase + "\n" + notchCase + "\nO\n" + generate(t, 10, 1)
	answers, _ := filter(2, input)
	want := read(input, answers)
	for i, c := range read(input, "") {
		if whole := c + "=" + strings.TrimSuffix(solve(t, 1, c), "\n"); want[i] != whole {
			t.Fatalf("case %d is %q, want %q", i+1, want[i], whole)
		}
	}
	blocks, random := blocksOf(answers), rand.New(rand.NewPCG(1, 1))
	for range 200 {
		random.Shuffle(len(blocks), func(i, k int) { blocks[i], blocks[k] = blocks[k], blocks[i] })
		if got := read(input, strings.Join(blocks, "\n")); !slices.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	}
}

func TestAnswersThatDoNotMatch(t *testing.T) {
	const notch = notchCase + "\n"
	o, s := solve(t, 2, "O"), solve(t, 2, "S")
	short := strings.Join(blocksOf(o)[1:], "\n\n")
	edit := func(old, with string) string { return strings.Replace(notchBlock, old, with, 1) }

	wantPrefixes(t, "too few", read("O\nS\nT\n", o), "O=", "final: in has 3 cases but ans has 1 answer; no block shows case 2")
	wantPrefixes(t, "too many", read("O\n", o+s+notchBlock), "O=", "final: in has 1 case but ans has 3 answers")
	wantPrefixes(t, "one left out", read("O\nT\nS\n", o+s),
		"O=", "fault: in:2: case 2: found no block", "S=", "final: in has 3 cases but ans has 2 answers")
	wantPrefixes(t, "another field", read(notch+"O\n", edit("+ \n", "  \n")+o), "fault: in:1: case 1: found no block", "O=")
	wantPrefixes(t, "edited counts", read(notch, edit("1L", "2L")), notchCase+"="+strings.TrimSpace(edit("1L", "2L")))
	wantPrefixes(t, "a tie missing", read("O\nS\nO\n", short+"\n"+s+o), "O="+short, "S=", "O="+o[:len(o)-1])
	wantPrefixes(t, "bad counts", read(notch+"O\n", edit("1H", "1X")+o), `fault: ans:5: case 1: found "1L 1X"`, "O=")
	wantPrefixes(t, "no counts", read(notch+"O\n", edit("1L 1H", "")+o), "fault: ans:1: case 1: found a block that stops", "O=")
	wantPrefixes(t, "bad cell", read(notch+"O\n", edit("+", "x")+o), `fault: ans:3: case 1: found "x"`, "O=")
	wantPrefixes(t, "bad case", read("O\nO,+x\nS\n", o+notchBlock+s), "O=", "fault: in:2", "S=")
	wantPrefixes(t, "bad case, bad block", read("O\nO,+x\nS\n", o+edit("+", "x")+s), "O=", "fault: in:2", "S=")
	wantPrefixes(t, "bad case, no block", read("O\nX\nS\n", o+s), "O=", "fault: in:2", "S=")
	wantPrefixes(t, "bad case, short file", read("X\nO\nS\n", notchBlock+o), "fault: in:1", "O=", "fault: in:3: case 3: found no block")
	wantPrefixes(t, "bad case, shorter file", read("X\nO\nS\n", o), "fault: in:1", "O=", "final: in has 3 cases but ans has 1")
}

func TestAnswersBeyondTheLookAhead(t *testing.T) {
	const many = lookAhead + 500
	o, filler := solve(t, 2, "O"), strings.Repeat(notchBlock, many)
	got := read("O\n"+strings.Repeat(notchCase+"\n", many), filler+o)
	wantPrefixes(t, "late", got[:2], "fault: in:1: case 1: found no block in ans that shows this piece and field, "+
		"expected one for each best placement, within 20000 blocks", notchCase+"=")
	got = read(strings.Repeat("X\n", many)+"O\n", filler+o)
	wantPrefixes(t, "after many bad cases", got[many:], "O="+o[:len(o)-1])
}

func TestRecognize(t *testing.T) {
	input := generate(t, 3, 1)
	answers, _ := filter(2, input)
	for _, c := range []struct {
		input, answer string
		want          bool
	}{
		{input, "", true},
		{input[:300], answers[:500], true},
		{"\ufeff" + notchCase + "\r\n", "", true},
		{"X" + input[1:], "", true},
		{"O\n++\t++\n+++x+\n+++++++++++\n++ ++\n", "", true},
		{"O\n", solve(t, 2, "O"), true},
		{"O\n", "", true},
		{"S\n", "12.5\n", false},
		{"S\n1.5\n2.5\n", "", false},
		{"I\nII\nIV\nL\n", "", false},
		{"S\n3 4\n+ +\n", "", false},
		{"T\n#..#\n....\n", "", false},
		{"+++\n+ +\n", "", false},
		{notchCase, "YES\n", false},
		{"", "", false},
	} {
		if got := Kind.Recognize([]engine.Sample{{Input: []byte(c.input), Answer: []byte(c.answer)}}); got != c.want {
			t.Errorf("%.60q with %.30q: got %v", c.input, c.answer, got)
		}
	}
}

func TestRecognizeLeavesOtherProblemsAlone(t *testing.T) {
	data := os.DirFS("../../../shared/data")
	if _, err := fs.Stat(data, "."); err != nil {
		t.Skip("needs the folder of other problems' data")
	}
	err := fs.WalkDir(data, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(data, name)
		if Kind.Recognize([]engine.Sample{{Input: text[:min(len(text), 1<<14)]}}) {
			t.Errorf("%s passes for tetris", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(notchCase+"\nO\n  +       \n++++ +++++\n\nX\n", notchBlock+solve(f, 2, "O"))
	f.Add("O\nO\n", solve(f, 2, "O")+solve(f, 2, "O"))
	f.Fuzz(func(t *testing.T, input, answers string) {
		Kind.Recognize([]engine.Sample{{Input: []byte(input), Answer: []byte(answers)}})
		alone, paired := read(input, ""), read(input, answers)
		if ended := len(paired) > 0 && strings.HasPrefix(paired[len(paired)-1], "final: "); !ended && len(paired) != len(alone) {
			t.Fatalf("%d cases became %d without an error", len(alone), len(paired))
		}
		for _, got := range slices.Concat(alone, paired) {
			if strings.HasPrefix(got, "fault: ") || strings.HasPrefix(got, "final: ") {
				continue
			}
			c, answer, _ := strings.Cut(got, "=")
			if again := read(c, answer); !slices.Equal(again, []string{got}) || solve(t, 1, c) != solve(t, 2, c) {
				t.Fatalf("%q reads back as %q, or the versions differ", got, again)
			}
		}
	})
}
