package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pzl/importer"
	"pzl/internal/text/naming"
	"pzl/store"
	"pzl/store/model"
)

// find gives the set. Whatever is said of a stored one's files goes in the report, since the conclusion is then not about them.
func (c *check) find(ctx context.Context, archive *store.Store) (_ *store.Store, set model.Revision, err error) {
	options := Options{Target: c.options.Target, Import: c.options.Import, Control: c.options.Control}
	if archive != nil && !naming.AlwaysPath(options.Target) && naming.Exists(options.Target) {
		set, err = archive.Set(ctx, options.Target)
		if err != nil && !errors.Is(err, model.ErrUnknown) {
			return nil, set, err
		}
		if set.Origin == naming.Origin(options.Target) {
			options.Target = "./" + options.Target
		}
	}
	warn, imported := c.options.Warn, false
	if c.options.Import.Warn != nil {
		warn = c.options.Import.Warn
	}
	options.Import.Warn = c.catchLeftOut(warn)
	options.Warn = func(message string) { c.flag(Flaw{Kind: FlawStale, Severity: Unchecked, Detail: message}) }
	options.Imported = func(done importer.Imported) {
		imported = true
		c.options.Imported(done)
	}
	if options.Import.SkipBad {
		c.flag(Flaw{Kind: FlawUnread, Severity: Unchecked, Detail: "any cases that option SkipBad left out"})
	}
	archive, set, err = findOrImport(ctx, archive, options)
	if err == nil && !imported && (set.Settings.Format != "" || naming.Exists(set.Origin)) {
		err = c.compareWithFiles(ctx, archive, set)
	}
	return archive, set, err
}

// catchLeftOut puts in the report the solutions that could not be read and the files that were passed over, and passes on any other warning.
// The archive keeps no trace of those.
func (c *check) catchLeftOut(warn func(string)) func(string) {
	return func(message string) {
		_, why, leftOut := strings.Cut(message, ": a solution was left out: ")
		why, _, _ = strings.Cut(why, "; say how to run it") // which a package's solution cannot be told
		flaw := Flaw{Kind: FlawSolutionUnusable, Severity: Unchecked, Detail: why}
		if isPassedOver(message) {
			flaw, leftOut = Flaw{Kind: FlawUnread, Severity: Unchecked, Detail: message}, true
		}
		if !leftOut {
			warn(message)
		} else if !slices.Contains(c.report.Flaws, flaw) {
			c.flag(flaw)
		}
	}
}

func isPassedOver(warning string) bool {
	return strings.Contains(warning, ": passed over as ") || strings.Contains(warning, ": no input for the answer in ")
}

// flagNotes lists what the package has and the import passed over, such as tests. A missing time limit has its own part.
func (c *check) flagNotes() {
	for _, note := range c.settings.Notes {
		heeded := strings.Contains(note, "lies beside the tests") && cmp.Or(c.settings.Checker.Program, c.settings.Interactor.Program) != nil
		if !heeded && !strings.Contains(note, "stores no time limit") {
			c.flag(Flaw{Kind: FlawUnread, Severity: Unchecked, Detail: note})
		}
	}
}

// compareWithFiles looks at what a stored set came from, for all that a check of the set alone would miss.
func (c *check) compareWithFiles(ctx context.Context, archive *store.Store, set model.Revision) error {
	flagStale := func(detail string) { c.flag(Flaw{Kind: FlawStale, Severity: Unchecked, Detail: detail}) }
	knownStale := slices.ContainsFunc(c.report.Flaws, func(f Flaw) bool { return f.Kind == FlawStale })
	now := importer.ReadAgain(ctx, archive, set, c.catchLeftOut(func(string) {}))
	switch {
	case !now.Readable && naming.Exists(set.Origin):
		c.flag(Flaw{Kind: FlawStale, Severity: Missing, Detail: fmt.Sprintf("the set's files are at %s, and can no longer be imported: %v", set.Origin, now.Err)})
	case !now.Readable:
		flagStale("the set's files cannot be read at " + set.Origin + ", so only what the archive has of them was checked")
	case !now.SameTests && !knownStale:
		flagStale(set.SetName + " is the stored set, and its tests have changed since; to import them first, give " + set.Origin)
	}
	kept, err := archive.Solutions(ctx, set)
	if len(kept) == 0 && now.Solutions > 0 {
		flagStale("the package's solutions, which " + set.SetName + " was imported without; to import them first, give " + set.Origin)
	}
	return err
}

// flagReplaced lists the package's own programs that are not tried. The set keeps a choice long after the user has forgotten it.
func (c *check) flagReplaced() {
	if c.declared.Format == "" {
		return
	}
	flag := func(role, name string) {
		c.flag(Flaw{Kind: FlawReplaced, Severity: Unchecked, Subject: role, Place: Place{File: name}})
	}
	for _, own := range cmp.Or(c.declared.Vetting, &model.Vetting{}).Validators {
		inForce := func(v model.Validator) bool { return v.Method == own.Method && isSameProgram(v.Program, own.Program) }
		if !slices.ContainsFunc(c.vetting.Validators, inForce) {
			flag("validator", own.Name)
		}
	}
	if !isSameChecker(c.declared.Checker, c.settings.Checker) {
		flag("checker", "")
	}
	if c.declared.Interactor.Method != model.CheckDefault && !isSameChecker(c.declared.Interactor, c.settings.Interactor) {
		flag("interactor", "")
	}
}

func isSameChecker(a, b model.Checker) bool {
	return a.Method == b.Method && slices.Equal(a.Args, b.Args) && isSameProgram(a.Program, b.Program)
}

func isSameProgram(a, b *model.Program) bool {
	return a == b || a != nil && b != nil && a.Digest() == b.Digest()
}
