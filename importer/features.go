package importer

import (
	"slices"
	"strings"

	"pzl/internal/text/naming"
	"pzl/store/model"
)

// maxFeatures tokens fit in the start of an input, which is all that the archive reads for them.
const maxFeatures = 32

func featureNames(text string) (*[]string, error) {
	if text == "none" {
		return &[]string{}, nil
	}
	names := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(names) == 0 || len(names) > maxFeatures {
		return nil, model.Inputf("option Features has %d names; give from 1 to %d, such as 'N M', or none", len(names), maxFeatures)
	}
	for i, name := range names {
		switch {
		case !naming.IsVariable(name):
			return nil, model.Inputf("%q cannot name a feature: use letters, digits and _, with no digit first", name)
		case name != "_" && slices.Contains(names[:i], name):
			return nil, model.Inputf("the feature %s is named twice", name)
		case slices.Contains([]string{"file", "group", "size"}, name):
			return nil, model.Inputf("a comparison can already be broken down by %s; give the feature another name, such as %s", name, strings.ToUpper(name))
		}
	}
	return &names, nil
}
