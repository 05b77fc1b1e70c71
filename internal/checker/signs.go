package checker

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// sign is what a runtime prints when a checker fails with an exit code that could also be a rejection.
type sign struct {
	word    string // the pattern cannot match without it
	pattern *lazyregexp.Regexp
}

// newSign takes a pattern for the start of a line, in which @ stands for the word.
func newSign(word, pattern string) sign {
	return sign{word, lazyregexp.New(`(?m)^` + strings.Replace(pattern, "@", word, 1))}
}

const pythonTraceback = "Traceback (most recent call last)"

// startFailures leave out syntax errors in what eval, JSON.parse or a shell's arithmetic reads, which may be the output.
var startFailures = []sign{
	// Python
	newSign("Error", `(ModuleNotFound|Import)@\b`),
	newSign("Error", `  File "[^<].*", line \d+\r?\n(    .*\n)*(Syntax|Indentation|Tab)@: `),
	newSign("Errno", `\S+: can't open file .*\[@ `),
	newSign("module", `\S+: No @ named `),
	newSign("shared", `OSError: .*cannot open @ object file`),
	// Node
	newSign("Error", `@: Cannot find module `),
	newSign("ERR_", `\w*Error \[@(MODULE_NOT_FOUND|REQUIRE_ESM|UNKNOWN_BUILTIN_MODULE|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT|PACKAGE_PATH_NOT_EXPORTED)\]`),
	newSign("ERR_", `  code: '@DLOPEN_FAILED'`),
	newSign("Error", `Syntax@: .*\n(.+\n|\n)*?    at .*(wrapSafe|[cC]ompileFunction|compileSourceTextModule|moduleStrategy|_instantiate)\b`),
	newSign("Error", `Reference@: (require|module|exports) is not defined in ES module scope`),
	// Java
	newSign("Error", `@: (Could not find or load main class|Main method|LinkageError|Unable to (access jarfile|initialize main class)|Invalid or corrupt jarfile)`),
	newSign("Error", `@ occurred during initialization of `),
	newSign("Exception", `@ in thread "main" java\.lang\.(ClassNotFoundException|(NoClassDefFound|UnsupportedClassVersion|UnsatisfiedLink|NoSuchMethod|ExceptionInInitializer)Error)`),
	newSign("compilation", `error: @ failed`),
	// Shells
	newSign("error", `[^:\n]+: (line )?\d+: (Syntax|syntax) @(: ["A-Z]| near unexpected|: (unexpected|end of file|word unexpected|newline unexpected|redirection unexpected))`),
	newSign("EOF", `[^:\n]+: line \d+: unexpected @ while looking`),
	newSign("found", `[^:\n]+: (line )?\d+: (\.: )?[^:\n]+: (command )?not @\r?$`),
	newSign("open", `[^:\n]+: \d+: \.: cannot @ `),
	// Perl
	newSign("locate", `Can't @ \S+ in \x40INC`),
	newSign("compilation", `.* aborted due to @ errors`),
	// The dynamic loader
	newSign("shared", `.*: error while loading @ libraries: `),
	newSign("found", `.*: version \S+ not @ \(required by `),
}

// crashes has also any stack trace of Python, Java, Go or Node.
var crashes = slices.Concat(startFailures, []sign{
	newSign("Traceback", `@ \(most recent call last\)`),
	newSign("Exception", `@ in thread "`),
	newSign("goroutine", `@ \d+ .*\[running`),
	newSign("Node", `@\.js v\d`),
})

func (r reply) shows(signs []sign) bool {
	// An earlier exception was survived, as with an optional import.
	printed := r.printed[max(0, strings.LastIndex(r.printed, "\n"+pythonTraceback)):]
	return slices.ContainsFunc(signs, func(s sign) bool { return strings.Contains(printed, s.word) && s.pattern.MatchString(printed) })
}

// failedByItself reports whether a reply shows one of the signs, and not because it quotes the output.
// If the output has any of their words, the checker is asked again about a copy without them.
func (s *Session) failedByItself(ctx context.Context, k Case, r reply, signs []sign) (bool, error) {
	if !r.shows(signs) {
		return false, nil
	}
	output, err := whole(k.Output)
	if err != nil {
		return false, err
	}
	quotable := false
	for _, sign := range signs {
		if word := []byte(sign.word); bytes.Contains(output, word) {
			output, quotable = bytes.ReplaceAll(output, word, bytes.Repeat([]byte("x"), len(word))), true
		}
	}
	if !quotable {
		return true, nil
	}
	k.Output = model.Content{Bytes: output}
	again, err := s.run(ctx, k, true)
	return again.shows(signs), err
}

func whole(content model.Content) ([]byte, error) {
	if content.Large == nil {
		return content.Bytes, nil
	}
	return os.ReadFile(content.Large.Path)
}
