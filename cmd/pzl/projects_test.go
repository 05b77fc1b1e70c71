package main

import (
	"os/exec"
	"testing"
)

// This is no script, since cargo needs the user's own environment to find its toolchain.
func TestCargoProjectsAsSolutionAndScorer(t *testing.T) {
	if _, err := exec.LookPath("cargo"); err != nil {
		t.Skip("cargo is not installed")
	}
	f := newFolder(t)
	for name, text := range map[string]string{
		"tools/Cargo.toml":     "[package]\nname = \"tools\"\nversion = \"0.1.0\"\nedition = \"2021\"",
		"tools/src/lib.rs":     `pub fn score(file: &str) -> String { std::fs::read_to_string(file).unwrap() }`,
		"tools/src/bin/vis.rs": `fn main() { println!("Score = {}", tools::score(&std::env::args().nth(2).unwrap())) }`,
		"tools/src/bin/gen.rs": "fn main() {}",
		"tools/in/0000.txt":    "a\n",
		"sol/Cargo.toml":       "[package]\nname = \"sol\"\nversion = \"0.1.0\"\nedition = \"2021\"",
		"sol/src/main.rs":      `fn main() { print!("5") }`,
	} {
		f.write(name, text)
	}
	f.pzl("run", "tools", "--engine", "./sol", "--checker", "scorer:tools/src/bin/vis.rs", "--objective", "max")

	byHand := exec.Command("cargo", "build")
	byHand.Dir = f.path("sol")
	if said, err := byHand.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	f.write("tools/vis.html", "a picture")
	f.pzl("run", "./tools", "--engine", "./sol")
	f.write("sol/src/main.rs", `fn main() { print!("6") }`)
	f.pzl("run", "./tools", "--engine", "./sol")
	f.wantRows("SELECT engine, revision, CAST(total_score AS INTEGER) FROM run_summaries ORDER BY run_id", "sol@1,1,5 / sol@1,1,5 / sol@2,1,6")
}
