package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pzl/store/model"
)

func TestHostileMetadataIsRefused(t *testing.T) {
	many := strings.Repeat
	for name, c := range map[string]struct{ file, text string }{
		"a long list":    {"problem.yaml", "keywords: [" + many("a,", 200_000) + "]"},
		"deep lists":     {"problem.yaml", "keywords: " + many("[", 5000) + many("]", 5000)},
		"aliases":        {"problem.yaml", "a: &a " + many("x ", 20_000) + "\nb: [" + many("*a,", 20_000) + "]"},
		"an alias loop":  {"problem.yaml", "a: &a [*a]"},
		"long constants": {"data/secret/testdata.yaml", many("{{long}}", 30_000)},
		"deep XML":       {"problem.xml", many("<a>", 100_000)},
		"wide XML":       {"problem.xml", "<problem><judging>" + many("<testset/>", 300_000)},
		"deep TOML":      {"info.toml", "timelimit = 1\na = " + many("[", 100_000)},
		"long TOML":      {"info.toml", "timelimit = 1\n" + many("#\n", 200_000)},
		"wide JSON":      {"p.json", `{"timeLimit":1,"tests":[` + many("{},", 300_000) + "{}]}"},
		"long INI":       {"domjudge-problem.ini", many("a=b\n", 100_000)},
	} {
		dir := t.TempDir()
		files := map[string]string{c.file: c.text}
		if strings.HasPrefix(c.file, "data/") {
			files["problem.yaml"], files["data/secret/1.in"] = "constants: {long: "+many("x", 100_000)+"}", "1"
		}
		for file, text := range files {
			path := filepath.Join(dir, file)
			if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
				t.Fatal("cannot write", path)
			}
		}
		_, err := Open(t.Context(), dir, Options{})
		if !model.IsInput(err) || !strings.Contains(err.Error(), "limit") || !strings.Contains(err.Error(), filepath.FromSlash(c.file)) {
			t.Errorf("%s: %.200v", name, err)
		}
	}
}
