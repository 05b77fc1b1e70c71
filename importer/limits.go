package importer

import (
	"bytes"
	"encoding/json"
	"encoding/xml"

	"pzl/store/model"
)

// These are far above any real package's. A parser may take several hundred times a text's size.
const (
	maxMetadataSize    = 256 << 10 // of a YAML, TOML or INI file, or a script that is read as text
	maxXMLSize         = 4 << 20
	maxCompanionSize   = 16 << 20 // it holds its tests
	maxPackageMetadata = 4 << 20  // of all its YAML, and what its constants add
	maxPackagePrograms = 32 << 20 // of its checker, and again of its validators, its generators and its solutions
	maxExampleBytes    = 16 << 20 // of all the examples for its validators and checker
	maxExampleFiles    = 5000
	maxArguments       = 4 << 10 // bytes in one list of flags, which every test of a group then has
	maxGenerated       = 10_000  // the tests that info.toml may declare and not hold
	maxTestName        = 255
	maxPoints          = 1e15
	maxTitle           = 200
	maxLevels          = 64
	maxValues          = 200_000 // the elements of an XML file, or the tokens of a JSON one
)

func tooIntricate(shown string) error {
	return model.Inputf("%s is beyond the limits for such a file: %d levels of nesting, and %d values", shown, maxLevels, maxValues)
}

// xmlFits leaves syntax errors to the parser, as the next two do.
func xmlFits(decoder *xml.Decoder) bool {
	for depth, elements := 0, 0; depth <= maxLevels && elements <= maxValues; {
		token, err := decoder.RawToken()
		if err != nil {
			return true
		}
		switch token.(type) {
		case xml.StartElement:
			depth, elements = depth+1, elements+1
		case xml.EndElement:
			depth--
		}
	}
	return false
}

func jsonFits(text []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for depth, tokens := 0, 0; depth <= maxLevels && tokens <= maxValues; tokens++ {
		token, err := decoder.Token()
		switch {
		case err != nil:
			return true
		case token == json.Delim('{') || token == json.Delim('['):
			depth++
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		}
	}
	return false
}

// tomlFits counts what could open a level, in strings too, so that no quoting can hide any.
func tomlFits(text []byte) bool {
	const mostOpenings = 20_000
	return bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{"))+bytes.Count(text, []byte(".")) <= mostOpenings
}
