package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pzl/store/model"
)

// Whatever is imported in whatever order, the nth occurrence of an input keeps one id, and no other case gets it.
func TestIdentityIsInputAndOccurrence(t *testing.T) {
	defer func(usual int64) { lookAhead = usual }(lookAhead)
	for _, lookAhead = range []int64{lookAhead, 2 * sizeInMemory(cell{})} {
		testIdentities(t)
	}
}

func testIdentities(t *testing.T) {
	s := newStore(t)
	random := rand.New(rand.NewPCG(1, 1))
	inputs := []string{"a", "b", "c", "", "a\x00b", "a\x00c", strings.Repeat("x", maxInline+1), strings.Repeat("y", maxInline+1)}
	owners := map[int64]string{}
	for set := range 8 {
		ids := map[string]int64{}
		var cases []string
		for range 12 {
			cases = cases[:random.IntN(len(cases)+1)]
			if random.IntN(3) == 0 {
				random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
			}
			for more := random.IntN(6); more > 0 || len(cases) == 0; more-- {
				cases = append(cases, inputs[random.IntN(len(inputs))])
			}
			seen := map[string]int{}
			for i, c := range allCases(t, s, importCases(t, s, fmt.Sprint(set), cases...)) {
				seen[cases[i]]++
				identity := fmt.Sprintf("set %d, %.5q #%d", set, cases[i], seen[cases[i]])
				if string(c.Input.Bytes) != cases[i] || ids[identity] != 0 && ids[identity] != c.ID || owners[c.ID] != "" && owners[c.ID] != identity {
					t.Fatalf("%s has id %d, which belongs to %q; it had %d", identity, c.ID, owners[c.ID], ids[identity])
				}
				ids[identity], owners[c.ID] = c.ID, identity
			}
		}
	}
	wantSound(t, s)
}

func TestIdentityOutlastsFarMoves(t *testing.T) {
	const far = 12 // more cases than an import then looks ahead
	defer func(usual int64) { lookAhead = usual }(lookAhead)
	lookAhead = 10 * sizeInMemory(cell{})
	all := numbered(5 * far)
	var sparse []string
	for i := 0; i < len(all); i += 8 {
		sparse = append(sparse, all[i])
	}
	s := newStore(t)
	for name, revised := range map[string][]string{
		"one moves to the front":        slices.Concat(all[far:far+1], all[:far], all[far+1:]),
		"only a far one stays":          all[far : far+1],
		"one is new":                    slices.Concat([]string{"new"}, all),
		"many move to the front":        slices.Concat(all[2*far:], all[:2*far]),
		"a forgotten one comes at last": slices.Concat(sparse, all[len(all)-1:], all[1:2]),
	} {
		ids := map[string]int64{}
		var highest int64
		for _, c := range allCases(t, s, importCases(t, s, name, all...)) {
			ids[string(c.Input.Bytes)], highest = c.ID, c.ID
		}
		for _, c := range allCases(t, s, importCases(t, s, name, revised...)) {
			if want := cmp.Or(ids[string(c.Input.Bytes)], highest+c.No); c.ID != want {
				t.Errorf("%s: case %d has id %d, want %d", name, c.No, c.ID, want)
			}
		}
	}
	wantSound(t, s)
}

func TestBlessTakesAnswersInAnyOrder(t *testing.T) {
	for _, order := range [][]int{{0, 2, 3}, {3, 0, 2}, {0, 1, 2, 3}, {0, 2, 3, 2}} {
		s := newStore(t)
		set := importCases(t, s, "s", "a", "b=own", "c", "d")
		cases := allCases(t, s, set)
		for _, engine := range []string{"ref@1", "ref@2"} {
			var err error
			set, err = s.Bless(t.Context(), set, engine, func(yield func(model.Result, error) bool) {
				for _, i := range order {
					if !yield(model.Result{CaseID: cases[i].ID, Output: content(fmt.Sprint(i))}, nil) {
						return
					}
				}
			})
			check(t, err)
			got := get[string](t, s, "SELECT group_concat(answer || coalesce(':' || blessed_by, ''), ' ') FROM set_cases")
			if want := fmt.Sprintf("0:%s own 2:%[1]s 3:%[1]s", engine); got != want || set.Answered != 4 {
				t.Errorf("%v: got %s, want %s; %d answered", order, got, want, set.Answered)
			}
			wantSound(t, s)
		}
	}
}

func TestTheSameCasesMakeNoRevision(t *testing.T) {
	s := newStore(t)
	importCases(t, s, "s", "1=a", "2=b")
	resaved := casesOf("s", "1=a", "2=b")
	resaved.SourceDigest = "other line ends"
	set, changed, err := s.Import(t.Context(), resaved)
	if err != nil || changed || set.Number != 1 || get[int](t, s, "SELECT count(*) FROM cases") != 2 {
		t.Fatalf("changed %v, revision %d, %v", changed, set.Number, err)
	}
	resaved.Fill = func(model.CaseSink) error { return errors.New("the files were read again") }
	_, _, err = s.Import(t.Context(), resaved)
	check(t, err)
	if set := importCases(t, s, "s", "1=a", "2=c"); set.Number != 2 {
		t.Errorf("another answer gave revision %d", set.Number)
	}
}

func TestAFailedImportLeavesNothing(t *testing.T) {
	s := newStore(t)
	in := casesOf("s", strings.Split(strings.Repeat("x", 1000), "")...)
	fill, failure := in.Fill, errors.New("a fault in the last case")
	in.Fill = func(sink model.CaseSink) error { return errors.Join(fill(sink), failure) }
	if _, _, err := s.Import(t.Context(), in); !errors.Is(err, failure) {
		t.Fatal(err)
	}
	if rows := get[int](t, s, "SELECT (SELECT count(*) FROM cases) + (SELECT count(*) FROM sets)"); rows != 0 {
		t.Errorf("%d rows are left", rows)
	}
}

func TestBytesStayExactAtEverySize(t *testing.T) {
	s := newStore(t)
	var files [][]byte
	for _, size := range []int{0, 1, maxInline, maxInline + 1, chunkSize, chunkSize + 1, 2 * chunkSize} {
		files = append(files, bytes.Repeat([]byte("\xff\x00\r\né1"), size)[:size])
	}
	set, _, err := s.Import(t.Context(), model.Import{Name: "s", Fill: func(sink model.CaseSink) (err error) {
		for _, file := range files {
			err = errors.Join(err, sink.File(model.File{Name: fmt.Sprint(len(file))}), sink.WholeFile(bytes.NewReader(file), bytes.NewReader(file)))
		}
		return err
	}})
	check(t, err)
	for i, c := range allCases(t, s, set) {
		for _, stored := range []model.Content{c.Input, c.Answer} {
			data, err := io.ReadAll(s.OpenContent(t.Context(), stored))
			if err != nil || !c.HasAnswer || !bytes.Equal(data, files[i]) {
				t.Errorf("%d bytes came back as %d: %v", len(files[i]), len(data), err)
			}
		}
	}
	got := get[string](t, s, "SELECT group_concat(input_bytes || ':' || typeof(input), ' ') FROM set_cases")
	if want := "0:text 1:text 1024:text 1025:text 1048576:text 1048577:null 2097152:null"; got != want {
		t.Errorf("the view has %s, want %s", got, want)
	}
	if blobs := get[int](t, s, "SELECT count(*) FROM blobs"); blobs != 4 {
		t.Errorf("%d blobs for 4 different long texts", blobs)
	}
	wantSound(t, s)
	check(t, s.RemoveSets(t.Context(), []model.Revision{set}))
	if chunks := get[int](t, s, "SELECT count(*) FROM chunks"); chunks != 0 {
		t.Errorf("%d chunks outlive their set", chunks)
	}
}

func TestDigitsStayText(t *testing.T) {
	s := newStore(t)
	texts := []string{"0", "7", "00", "07", "-1", "+1", "1.0", "1e3", "1 ", "1:", "/", "999999999999999999", "9999999999999999999"}
	for _, list := range [][]string{texts, texts[1:2]} {
		importCases(t, s, "s", list...)
		got := get[string](t, s, "SELECT group_concat(quote(input)) FROM set_cases")
		if want := "'" + strings.Join(list, "','") + "'"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	wantSound(t, s)
}

func TestChoicesOutlastNewDeclarations(t *testing.T) {
	s := newStore(t)
	program := &model.Program{Language: "c", Main: "check.c", Files: []model.ProgramFile{{Name: "check.c", Data: []byte("int main;")}}}
	in := casesOf("s", "1")
	in.Declared = model.Settings{Limits: model.Limits{Time: 1, MemoryMB: 1}, Checker: model.Checker{Method: model.CheckMissing}}
	in.Chosen = model.Choices{Limits: model.Limits{Time: 5}, Checker: &model.Checker{Method: model.CheckTestlib, Program: program}}
	_, _, err := s.Import(t.Context(), in)
	check(t, err)

	in.Declared.Limits, in.Chosen = model.Limits{Time: 2, MemoryMB: 2}, model.Choices{}
	set, changed, err := s.Import(t.Context(), in)
	check(t, err)
	settings, err := s.Settings(t.Context(), set)
	check(t, err)
	if !changed || settings.Limits != (model.Limits{Time: 5, MemoryMB: 2}) || settings.Checker.Program.Digest() != program.Digest() {
		t.Errorf("changed %v: %+v", changed, settings)
	}
	check(t, s.RemoveSets(t.Context(), []model.Revision{importCases(t, s, "other", "1")}))
	wantSound(t, s)
}
