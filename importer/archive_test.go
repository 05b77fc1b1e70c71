package importer

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

type entry struct{ name, content string }

// entries lists the files backwards, since an archive's order means nothing.
func (files tree) entries(prefix string) (all []entry) {
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		all = append(all, entry{prefix + name, files[name]})
	}
	return all
}

func zipped(t testing.TB, entries []entry) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name}
		content, isLink := strings.CutPrefix(e.content, "-> ")
		if isLink {
			header.SetMode(fs.ModeSymlink)
		}
		file, err := w.CreateHeader(header)
		must(t, err)
		_, err = file.Write([]byte(content))
		must(t, err)
	}
	must(t, w.Close())
	return packed.String()
}

// tarred makes a hard link of a content that starts with "=> ".
func tarred(t testing.TB, entries []entry) string {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	w := tar.NewWriter(z)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Size: int64(len(e.content))}
		for prefix, flag := range map[string]byte{"-> ": tar.TypeSymlink, "=> ": tar.TypeLink} {
			if target, ok := strings.CutPrefix(e.content, prefix); ok {
				header.Typeflag, header.Linkname, header.Size = flag, target, 0
			}
		}
		must(t, w.WriteHeader(header))
		_, err := w.Write([]byte(e.content)[:header.Size])
		must(t, err)
	}
	must(t, w.Close())
	must(t, z.Close())
	return packed.String()
}

func pack(t testing.TB, name string, entries []entry) string {
	if isZip(name) {
		return saved(t, name, zipped(t, entries))
	}
	return saved(t, name, tarred(t, entries))
}

func saved(t testing.TB, name, content string) string {
	return filepath.Join(tree{name: content}.write(t), name)
}

func TestArchives(t *testing.T) {
	files := namedFiles("1.in 1.out 10.in 10.out 2.out").with(tree{"2.in": "-> ./1.in"})
	for _, name := range []string{"t.zip", "T.ZIP", "t.kpp", "t.tar.gz", "t.tgz"} {
		for _, wrapper := range []string{"", "./", "one/", `one\two\`} {
			path := pack(t, name, append(files.entries(wrapper), entry{"__MACOSX/one/._1.in", "x"}))
			got := mustImport(t, path, Options{})
			wantEqual(t, name+wrapper, pairsOf(got.Files), "1.in=1.out 2.in=2.out 10.in=10.out")
			wantEqual(t, "linked input", got.cases[1].input, "file 1.in\n")
			origin, err := realPath(path)
			must(t, err)
			wantEqual(t, "origin", got.Origin, filepath.Join(origin, entryName(wrapper)))
		}
	}
}

func TestArchiveNamesAndHardLinks(t *testing.T) {
	wantEqual(t, "DOS name", mustImport(t, pack(t, "t.zip", []entry{{"1\xa6.in", "x"}}), Options{}).Files[0].Name, "1ª.in")
	got := mustImport(t, pack(t, "t.tgz", []entry{{"1.in", "same"}, {"2.in", "=> 1.in"}}), Options{})
	wantEqual(t, "hard link", got.cases[1].input, "same")
}

func TestNamesInCodePages(t *testing.T) {
	for _, name := range []string{"1ª fase/Questão", "Ações/saída", "Análise/2º", "Árvore/ÍNDICE"} {
		for _, page := range []*charmap.Charmap{charmap.CodePage850, charmap.Windows1252} {
			encoded, err := page.NewEncoder().String(name)
			must(t, err)
			wantEqual(t, page.String(), entryName(encoded), name)
		}
	}
	got := mustImport(t, pack(t, "t.zip", []entry{{"entrada/1.txt", "x"}, {"sa\xedda/1.txt", "y"}}), Options{})
	wantEqual(t, "pairing", pairsOf(got.Files), "entrada/1.txt=saída/1.txt")
	wantEqual(t, "unpacked folder", folderRole("sa\xedda"), roleAnswer)
}

func TestArchiveRefusals(t *testing.T) {
	for want, entries := range map[string][]entry{
		`"../1.in" points outside`:          {{"../1.in", ""}},
		`"a/../../1.in" points outside`:     {{`a\..\..\1.in`, ""}},
		`"/1.in" points outside`:            {{"/1.in", ""}},
		`"C:/1.in" points outside`:          {{`C:\1.in`, ""}},
		`collide at "1.in"`:                 {{"1.in", "a"}, {"./1.in", "b"}},
		`collide at "a"`:                    {{"a", "-> b"}, {"a/1.in", ""}},
		`collide at "b"`:                    {{"b/1.in", ""}, {"b", ""}},
		"1.in is a link that leads outside": {{"1.in", "-> ../beside"}},
		"2.in is a link that leads outside": {{"2.in", "-> /beside"}},
		"3.in is a link that leads outside": {{"p/3.in", "-> ../x.md"}, {"x.md", ""}},
		"round in a circle":                 {{"1.in", "-> 1.out"}, {"1.out", "-> 1.in"}},
		"32 levels":                         {{strings.Repeat("a/", 40) + "1.in", ""}},
	} {
		for _, name := range []string{"t.zip", "t.tgz"} {
			_, err := tryImport(t, pack(t, name, entries), Options{})
			wantRefusal(t, err, name, want)
		}
	}
}

func TestDamagedArchives(t *testing.T) {
	entries := namedFiles("1.in 1.out").entries("")
	wholeZip, wholeTar := zipped(t, entries), tarred(t, entries)
	for name, content := range map[string]string{
		"text.zip": "<html>", "cut.zip": wholeZip[:len(wholeZip)/2], "flipped.zip": strings.Replace(wholeZip, "file", "File", 1),
		"text.tar": strings.Repeat("<html>", 100), "cut.tgz": wholeTar[:len(wholeTar)/2], "trailer.tgz": wholeTar[:len(wholeTar)-2], "other.7z": "7z",
	} {
		_, err := tryImport(t, saved(t, name, content), Options{})
		wantRefusal(t, err, name)
	}
}

// The headers alone must be enough to refuse: these archives have no bodies.
func TestExpansionIsRefusedFromHeaders(t *testing.T) {
	var packed bytes.Buffer
	z := zip.NewWriter(&packed)
	for _, name := range []string{"1.in", "2.in"} {
		_, err := z.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: 300 << 20})
		must(t, err)
	}
	must(t, z.Close())
	_, err := tryImport(t, saved(t, "t.zip", packed.String()), Options{})
	wantRefusal(t, err, "expands past the limit of 512 MiB")

	packed.Reset()
	must(t, tar.NewWriter(&packed).WriteHeader(&tar.Header{Name: "1.in", Size: 1 << 30}))
	_, err = tryImport(t, saved(t, "t.tar", packed.String()), Options{})
	wantRefusal(t, err, "expands past the limit of 512 MiB")
}

func TestExpansionThroughLinksIsRefused(t *testing.T) {
	entries := []entry{{"0.in", strings.Repeat("x", 4<<20)}}
	for i := range 1100 {
		entries = append(entries, entry{fmt.Sprintf("%d.in", i+1), "-> 0.in"})
	}
	_, err := Open(t.Context(), pack(t, "t.zip", entries), Options{})
	wantRefusal(t, err, "through its links")
}

func TestEntryLimitSpansNestedArchives(t *testing.T) {
	n, err := onDisk(pack(t, "t.zip", namedFiles("1.in 1.out").entries("")))
	must(t, err)
	_, err = openArchive(t.Context(), n, &archive{allowance: &allowance{limit: minExpansion, entries: maxEntries - 1}})
	wantRefusal(t, err, "200000 entries")
}

func TestNestedArchives(t *testing.T) {
	inner := zipped(t, namedFiles("1.in 1.out").entries(""))
	wantEqual(t, "pairing", pairsOf(mustImport(t, pack(t, "t.tgz", []entry{{"a.zip", inner}}), Options{}).Files), "1.in=1.out")
	_, err := tryImport(t, pack(t, "t.zip", []entry{{"b.zip", zipped(t, []entry{{"a.zip", inner}})}}), Options{})
	wantRefusal(t, err, "inside 2 other archives")
}

func TestNoTemporaryFileIsLeft(t *testing.T) {
	path, scratch := pack(t, "t.tgz", namedFiles("1.in").entries("")), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	must(t, mustImport(t, path, Options{}).Close())
	left, err := os.ReadDir(scratch)
	must(t, err)
	wantEqual(t, "files left", len(left), 0)
}
