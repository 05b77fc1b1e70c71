package layout

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"
)

var release = flag.Bool("release", false, "add today's exported names to "+releasedFile)

const releasedFile = "testdata/released.txt"

// spell writes a type without the names of its parameters, which are free to change.
func spell(of types.Type) string {
	text := types.TypeString(of, (*types.Package).Name)
	expression, err := parser.ParseExpr(text)
	if err != nil { // "untyped int", or a generic function
		return text
	}
	for node := range ast.Preorder(expression) {
		if function, ok := node.(*ast.FuncType); ok {
			for inner := range ast.Preorder(function) {
				if parameter, ok := inner.(*ast.Field); ok {
					parameter.Names = nil
				}
			}
		}
	}
	return types.ExprString(expression)
}

// describe gives a line for each name, field and method.
func describe(objects []types.Object) (lines []string) {
	for _, object := range objects {
		kind, _, _ := strings.Cut(object.String(), " ")
		shape := spell(object.Type())
		if kind == "type" {
			var names []string
			for _, member := range members(object.Type()) {
				if member.Exported() {
					names = append(names, member.Name())
					lines = append(lines, fmt.Sprintf("%s.%s %s", fullName(object), member.Name(), spell(member.Type())))
				}
			}
			switch underlying := object.Type().Underlying().(type) {
			case *types.Struct:
				shape = "struct"
			case *types.Interface: // one more method would break those who implement it
				shape = fmt.Sprintf("interface of %d: %s", underlying.NumMethods(), strings.Join(names, ", "))
			default:
				shape = spell(underlying)
			}
		}
		lines = append(lines, fullName(object)+" "+kind+" "+shape)
	}
	return lines
}

func missing(released, today []string) []string {
	return slices.DeleteFunc(slices.Clone(released), func(line string) bool { return slices.Contains(today, line) })
}

func TestReleasedNamesKeepTheirSignatures(t *testing.T) {
	text, err := os.ReadFile(releasedFile)
	must(t, err)
	released := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	today := describe(exported(t, root))
	want(t, missing(released, today))
	if *release && !t.Failed() {
		slices.Sort(today)
		must(t, os.WriteFile(releasedFile, []byte(strings.Join(today, "\n")+"\n"), 0o644))
	}
}

func TestABrokenPromiseIsFound(t *testing.T) {
	apiOf := func(store string) []string {
		return describe(exported(t, madeUp(t, map[string]string{"engine": "", "importer": "", "migrations": "", "store": store})))
	}
	before := apiOf("func Gone() {}; func Kept(a int) {}; type I interface{ A() }; type S struct{ F int }; func (S) M(int) {}")
	after := apiOf("func Kept(b int) {}; type I interface{ A(); B() }; type S struct{ F int64; G int }; func (S) M(...int) {}")
	want(t, missing(before, after),
		"pzl/store.Gone func func()", "pzl/store.I type interface of 1: A", "pzl/store.S.F int", "pzl/store.S.M func(int)")
}
