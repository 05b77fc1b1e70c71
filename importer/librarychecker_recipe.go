package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"pzl/store/model"
)

const libraryCheckerHashes = "hash.json"

// recipe takes the tests as arrange lists them.
func (about libraryCheckerInfo) recipe(f folder, tests []test) (_ *recipe, err error) {
	r := &recipe{generators: map[string]*model.Program{}, copies: map[int]*node{}, hashFile: libraryCheckerHashes}
	lacking := map[string]int{}
	for i, t := range tests {
		if t.input == nil {
			lacking[t.Name] = i
		}
	}
	for _, listed := range about.Tests {
		for number := 0; number < listed.Number && err == nil; number++ {
			name := libraryCheckerInput(listed.Name, number)
			at, lacks := lacking[name]
			delete(lacking, name)
			switch generator := "gen/" + listed.Name; {
			case !lacks:
			case path.Ext(listed.Name) == ".in":
				r.copies[at], err = f.find("gen/" + path.Base(name))
			default:
				err = r.loadGenerator(f, generator, withCommonHeaders)
				seed := strconv.Itoa(number)
				r.commands = append(r.commands, command{Line: generator + " " + seed, Generator: generator, Args: []string{seed}, Outputs: []commandOutput{{Test: at}}})
			}
		}
	}
	if err == nil {
		err = r.loadSolution(f, "sol/correct.cpp", withCommonHeaders)
	}
	if err == nil && f.has(libraryCheckerHashes) {
		r.hashes, err = readHashes(f)
	}
	return r, err
}

func libraryCheckerInput(generator string, number int) string {
	return fmt.Sprintf("in/%s_%02d.in", withoutEnding(path.Base(generator)), number)
}

func libraryCheckerAnswer(input string) string { return strings.TrimSuffix(input, ".in") + ".out" }

func readHashes(f folder) (map[string]string, error) {
	text, err := f.text(libraryCheckerHashes)
	if err != nil {
		return nil, err
	}
	hashes := map[string]string{}
	err = json.Unmarshal(text, &hashes)
	var offset int64
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = bad.Offset
	} else if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = bad.Offset, fmt.Errorf("found a JSON %s", bad.Value)
	}
	if err != nil {
		line := 1 + strings.Count(string(text[:min(offset, int64(len(text)))]), "\n")
		return nil, model.Inputf("%s:%d: %w; expected an object with a hash for each file's name", f.show(libraryCheckerHashes), line, err)
	}
	return hashes, nil
}
