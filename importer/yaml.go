package importer

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"pzl/store/model"
)

// decodeYAML reads a metadata file's text, passing over keys that into has no field for.
func decodeYAML(shown string, text []byte, into any) error {
	if len(text) > maxMetadataSize {
		return tooLarge(shown, maxMetadataSize)
	}
	var document yaml.Node
	err := yaml.Unmarshal(text, &document)
	if room := 4 * maxMetadataSize; err == nil && !fitsExpanded(&document, &room, maxLevels) {
		return model.Inputf("%s nests deeper than the limit of %d levels, or its aliases make it too large", shown, maxLevels)
	}
	if err == nil && document.Kind != 0 {
		err = document.Decode(into)
	}
	if bad, ok := errors.AsType[*yaml.LoadError](err); ok && bad.Mark.Line > 0 {
		var hint string
		if lines := strings.Split(string(text), "\n"); bad.Mark.Line <= len(lines) && strings.HasPrefix(strings.TrimLeft(lines[bad.Mark.Line-1], " "), "\t") {
			hint = "; YAML is indented with spaces, not tabs"
		}
		return model.Inputf("%s:%d: %s%s", shown, bad.Mark.Line, bad.Message, hint)
	}
	if err != nil {
		return model.Inputf("%s: %w", shown, err)
	}
	return nil
}

// fitsExpanded takes from room what a node comes to with its aliases written out.
func fitsExpanded(n *yaml.Node, room *int, levels int) bool {
	*room -= len(n.Value) + 4
	if *room < 0 || levels < 0 || n.Alias != nil && !fitsExpanded(n.Alias, room, levels-1) {
		return false
	}
	for _, child := range n.Content {
		if !fitsExpanded(child, room, levels-1) {
			return false
		}
	}
	return true
}

// readYAMLFile passes over a file that is absent.
func readYAMLFile(f folder, name string, into any) error {
	if !f.has(name) {
		return nil
	}
	text, err := f.text(name)
	if err != nil {
		return err
	}
	return decodeYAML(f.show(name), fromLatin1(text), into)
}
