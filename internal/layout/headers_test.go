package layout

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// hasSideEffect reports whether an if or a switch does more in its header than
// declare variables, or make a call and test its error: `x, err = f(); err != nil`.
func hasSideEffect(node ast.Node) bool {
	var first ast.Stmt
	var condition string
	switch n := node.(type) {
	case *ast.IfStmt:
		first, condition = n.Init, types.ExprString(n.Cond)
	case *ast.SwitchStmt:
		first = n.Init
	case *ast.TypeSwitchStmt:
		first = n.Init
	}
	assignment, ok := first.(*ast.AssignStmt)
	if !ok {
		return first != nil
	}
	last := types.ExprString(assignment.Lhs[len(assignment.Lhs)-1])
	testsError := assignment.Tok == token.ASSIGN && strings.HasSuffix(strings.ToLower(last), "err") && condition == last+" != nil"
	return assignment.Tok != token.DEFINE && !testsError
}

// Files are parsed, not loaded, so that tests and other systems' files are seen too.
func TestHeadersHaveNoSideEffects(t *testing.T) {
	positions := token.NewFileSet()
	for _, path := range goFiles(t, root) {
		file, err := parser.ParseFile(positions, filepath.Join(root, path), nil, parser.SkipObjectResolution)
		must(t, err)
		for node := range ast.Preorder(file) {
			if hasSideEffect(node) {
				t.Errorf("%s:%d: give this header's first statement a line of its own", path, positions.Position(node.Pos()).Line)
			}
		}
	}
}

func TestASideEffectIsFound(t *testing.T) {
	for header, expected := range map[string]bool{
		"if stop(); err != nil":       true,
		"if n++; n > 1":               true,
		"if n += 2; err != nil":       true,
		"if x, ok = f(); !ok":         true,
		"if x, err = f(); err == nil": true,
		"if p = f(); p != nil":        true,
		"switch x = f(); x":           true,
		"switch f(); x.(type)":        true,
		"if x, err = f(); err != nil": false,
		"if x, ok := f(); ok":         false,
		"switch x := x.(type)":        false,
	} {
		function, err := parser.ParseExpr("func() { " + header + " {} }")
		must(t, err)
		if got := slices.ContainsFunc(slices.Collect(ast.Preorder(function)), hasSideEffect); got != expected {
			t.Errorf("%s: got %v", header, got)
		}
	}
}
