package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestManPagesSayWhatHelpSays(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.pzl("man", "pages")
	unescape := strings.NewReplacer(`\e`, `\`, `\-`, "-", `\(aq`, "'", `\(dq`, `"`, `\(ga`, "`", `\(ti`, "~", `\(ha`, "^", `\&`, "")
	for _, command := range []string{"run", "compare", "engine add", "completion zsh"} {
		page, err := os.ReadFile(f.path(filepath.Join("pages", "pzl-"+strings.ReplaceAll(command, " ", "-")+".1")))
		if err != nil {
			t.Fatal(err)
		}
		text := strings.Join(strings.Fields(unescape.Replace(string(page))), " ")
		for line := range strings.Lines(f.pzl(append(strings.Fields(command), "--help")...)) {
			words := strings.Join(strings.Fields(line), " ")
			if !strings.HasSuffix(words, ":") && !strings.HasPrefix(words, "-h,") && !strings.Contains(text, words) {
				t.Errorf("the page of %s lacks %q", command, words)
			}
		}
	}
	index, err := os.ReadFile(f.path("pages/pzl.1"))
	if err != nil || !strings.Contains(string(index), `pzl\-leaderboard(1)`) {
		t.Errorf("pzl.1 does not list the commands: %v\n%s", err, index)
	}
}

func TestRoffKeepsTextFromBeingARequest(t *testing.T) {
	t.Parallel()
	if got, want := roff(".so x\n.in\n'a\\b"), "\\&.so x\n\\&.in\n\\(aqa\\eb\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
