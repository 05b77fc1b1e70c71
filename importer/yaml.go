package importer

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"pzl/store/model"
)

// maxYAML is far above any real package's. The parser takes about a hundred times a text's size.
const maxYAML = 512 << 10

// decodeYAML reads a metadata file's text, passing over keys that into has no field for.
func decodeYAML(shown string, text []byte, into any) error {
	if len(text) > maxYAML {
		return model.Inputf("%s: it has more than %d KiB, the limit for a YAML file", shown, maxYAML>>10)
	}
	err := yaml.Unmarshal(text, into)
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
