package numeric

import (
	"fmt"

	"pzl/engine"
	"pzl/engine/picture"
	"pzl/internal/text/safetext"
)

// Unreadable is the drawing of an input that is no case of the kind.
func Unreadable(kind string, scene engine.Scene) picture.Drawing {
	return picture.Drawing{Steps: 1, Caption: fmt.Sprintf("%s is not a %s case.", safetext.Quote(scene.Input), kind)}
}

// Claims is a note of the scene's answer and output, to stand under the drawn solution.
func Claims(scene engine.Scene) string {
	shown := func(text []byte) string {
		_, isNumber := parseScore(text)
		return printed(text, isNumber)
	}
	switch {
	case scene.HasAnswer && scene.HasOutput:
		return fmt.Sprintf("answer %s, output %s", shown(scene.Answer), shown(scene.Output))
	case scene.HasAnswer:
		return "answer " + shown(scene.Answer)
	case scene.HasOutput:
		return "output " + shown(scene.Output)
	}
	return ""
}
