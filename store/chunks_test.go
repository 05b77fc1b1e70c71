package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pzl/store/model"
)

func numbers(size int) []byte {
	var text []byte
	for i := 7; len(text) < size; i++ {
		text = fmt.Appendln(text, i, i%1000)
	}
	return text[:size]
}

// recordOutputs makes a set with a case for each output, and a run that gives them.
func recordOutputs(t *testing.T, s *Store, outputs ...[]byte) model.Run {
	inputs := strings.Fields("1 2 3 4 5")[:len(outputs)]
	return recordRun(t, s, importCases(t, s, "s", inputs...), func(c model.Case) model.Result {
		return model.Result{Verdict: model.Unjudged, Output: model.Content{Bytes: outputs[c.No-1]}}
	})
}

func wantContent(t *testing.T, s *Store, stored model.Content, want []byte) {
	t.Helper()
	if got, err := io.ReadAll(s.OpenContent(t.Context(), stored)); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%d bytes came back as %d: %v", len(want), len(got), err)
	}
}

func TestLargeOutputsAreCompressedAndComeBackWhole(t *testing.T) {
	noise := make([]byte, chunkSize+2*keptRaw)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	outputs := [][]byte{numbers(chunkSize), numbers(chunkSize + 1), numbers(2 * chunkSize), noise, numbers(2 * chunkSize)}
	s, merged := newStore(t), newStore(t)
	run := recordOutputs(t, s, outputs...)
	_, err := merged.Merge(t.Context(), s, MergeOptions{})
	check(t, err)
	backup := filepath.Join(t.TempDir(), "backup.db")
	check(t, s.Backup(t.Context(), backup))

	for _, s := range []*Store{s, merged, openAt(t, backup, Options{Write: true})} {
		for r, err := range s.Results(t.Context(), run, model.ResultFilter{}) {
			check(t, err)
			wantContent(t, s, r.Output, outputs[r.CaseNo-1])
		}
		forms := get[string](t, s, `SELECT group_concat(form, ' ') FROM (
			SELECT CASE WHEN packed IS NULL THEN 'raw' WHEN length(packed) < 524288 THEN 'halved' END AS form FROM chunks ORDER BY blob_id, seq)`)
		if want := "raw halved raw halved halved raw raw"; forms != want {
			t.Errorf("the chunks are %s, want %s", forms, want)
		}
		shown := get[string](t, s, "SELECT group_concat(coalesce(length(output), 'null'), ' ') FROM run_results")
		if want := "1048576 null null null null"; shown != want {
			t.Errorf("the view has %s, want %s", shown, want)
		}
		wantSound(t, s)
		check(t, s.RemoveRuns(t.Context(), []int64{run.ID}))
		if chunks := get[int](t, s, "SELECT count(*) FROM chunks"); chunks != 0 {
			t.Errorf("%d chunks outlive their run", chunks)
		}
	}
}

func TestACompressedOutputServesAsAnInputAndAnAnswer(t *testing.T) {
	s, text := newStore(t), numbers(chunkSize+5000)
	run := recordOutputs(t, s, text)
	blessed, err := s.Bless(t.Context(), run.Revision, "test@1", func(yield func(model.Result, error) bool) {
		yield(model.Result{CaseID: allCases(t, s, run.Revision)[0].ID, Output: model.Content{Bytes: text}}, nil)
	})
	check(t, err)
	in := casesOf("other", string(text))
	in.Chosen.Features = &[]string{"N", "M", "K"}
	other, _, err := s.Import(t.Context(), in)
	check(t, err)
	check(t, s.RemoveRuns(t.Context(), []int64{run.ID}))

	if packed, all := get[int](t, s, "SELECT count(packed) FROM chunks"), get[int](t, s, "SELECT count(*) FROM chunks"); packed != 2 || all != 2 {
		t.Errorf("%d of %d chunks are compressed, want the output's two alone", packed, all)
	}
	wantContent(t, s, allCases(t, s, blessed)[0].Answer, text)
	wantContent(t, s, allCases(t, s, other)[0].Input, text)
	if got := get[string](t, s, "SELECT group_concat(name || '=' || value, ' ') FROM case_features"); got != "N=7 M=7 K=8" {
		t.Errorf("the features are %s", got)
	}
	wantSound(t, s)
}

func verifyCountingBytes(t *testing.T, s *Store) (problems []string, allocated uint64) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	problems, err := s.Verify(t.Context())
	runtime.ReadMemStats(&after)
	check(t, err)
	return problems, after.TotalAlloc - before.TotalAlloc
}

func TestADamagedCompressedChunkIsCaught(t *testing.T) {
	text := numbers(chunkSize + 1)
	sound, err := packChunk(text[:chunkSize])
	check(t, err)
	flipped := slices.Clone(sound.Packed)
	flipped[len(flipped)/2] ^= 4
	// A frame of 1,000 blocks that each repeat a byte 128 Ki times, with a window of 1 MiB and no stated size.
	swelling := slices.Concat([]byte("\x28\xb5\x2f\xfd\x00\x50"), bytes.Repeat([]byte("\x02\x00\x10x"), 999), []byte("\x03\x00\x10x"))
	for name, packed := range map[string][]byte{"a flipped bit": flipped, "cut short": sound.Packed[:100], "125 MiB": swelling} {
		s := newStore(t)
		run := recordOutputs(t, s, text)
		_, whenSound := verifyCountingBytes(t, s) // under the race detector, SQLite alone allocates some 200 MB
		_, err := s.writer.Exec("UPDATE chunks SET packed = ? WHERE seq = 0", packed)
		check(t, err)
		problems, allocated := verifyCountingBytes(t, s)
		if len(problems) != 1 || !strings.Contains(problems[0], "does not match its digest") || allocated > whenSound+25<<20 {
			t.Errorf("%s: verify allocated %d bytes, against %d when sound, and gave %q", name, allocated, whenSound, problems)
		}
		result, err := s.Result(t.Context(), run, 1)
		check(t, err)
		_, readErr := io.ReadAll(s.OpenContent(t.Context(), result.Output))
		_, mergeErr := newStore(t).Merge(t.Context(), s, MergeOptions{})
		if !errors.Is(readErr, ErrDamaged) || !errors.Is(mergeErr, ErrDamaged) {
			t.Errorf("%s: reading gave %v, and merging %v", name, readErr, mergeErr)
		}
	}
}
