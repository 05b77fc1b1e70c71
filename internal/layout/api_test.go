package layout

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func isInternal(p *types.Package) bool {
	return p != nil && strings.HasPrefix(p.Path(), "pzl/") && strings.Contains(p.Path()+"/", "/internal/")
}

// exported lists the exported names at the top of the public packages.
func exported(t *testing.T, dir string) (objects []types.Object) {
	t.Helper()
	for _, p := range load(t, dir, packages.NeedTypes, "./engine/...", "./importer/...", "./migrations/...", "./store/...") {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() && !isInternal(p.Types) {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// members lists the fields and methods of a type that another module can reach.
func members(of types.Type) (found []types.Object) {
	if structure, ok := of.Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			if field.Exported() || field.Embedded() {
				found = append(found, field)
			}
		}
	}
	if !types.IsInterface(of) {
		of = types.NewPointer(of)
	}
	for method := range types.NewMethodSet(of).Methods() {
		if method.Obj().Exported() {
			found = append(found, method.Obj())
		}
	}
	return found
}

// parts lists the types that one is made of, as far as another module can see.
func parts(whole types.Type) (found []types.Type) {
	if generic, ok := whole.(interface{ TypeParams() *types.TypeParamList }); ok {
		for parameter := range generic.TypeParams().TypeParams() {
			found = append(found, parameter.Constraint())
		}
	}
	switch whole := whole.(type) {
	case *types.Alias:
		found = append(found, whole.Rhs())
	case *types.Named:
		found = append(slices.AppendSeq(found, whole.TypeArgs().Types()), whole.Underlying())
	case *types.Signature:
		found = append(found, whole.Params(), whole.Results())
	case *types.Tuple:
		for variable := range whole.Variables() {
			found = append(found, variable.Type())
		}
	case *types.Interface:
		found = slices.AppendSeq(found, whole.EmbeddedTypes())
	case *types.Union:
		for term := range whole.Terms() {
			found = append(found, term.Type())
		}
	case *types.Map:
		found = append(found, whole.Key(), whole.Elem())
	case interface{ Elem() types.Type }:
		found = append(found, whole.Elem())
	}
	for _, member := range members(whole) {
		found = append(found, member.Type())
	}
	return found
}

// leaks lists the internal types that each exported name leads to. It looks through
// unexported types, and stops at other exported ones, which answer for themselves.
func leaks(objects []types.Object) (found []string) {
	for _, object := range objects {
		seen := map[types.Type]bool{}
		var visit func(types.Type)
		visit = func(current types.Type) {
			if seen[current] {
				return
			}
			seen[current] = true
			next := parts(current)
			if named, ok := current.(interface {
				Obj() *types.TypeName
				TypeArgs() *types.TypeList
			}); ok && named.Obj() != object {
				if isInternal(named.Obj().Pkg()) {
					found = append(found, fullName(object)+" names "+fullName(named.Obj()))
					return
				}
				if named.Obj().Exported() {
					next = slices.Collect(named.TypeArgs().Types())
				}
			}
			for _, part := range next {
				visit(part)
			}
		}
		visit(object.Type())
	}
	return found
}

func fullName(object types.Object) string { return object.Pkg().Path() + "." + object.Name() }

func TestPublicSignaturesNameNoInternalType(t *testing.T) {
	want(t, leaks(exported(t, root)))
}

func TestAnInternalTypeIsFound(t *testing.T) {
	dir := madeUp(t, map[string]string{
		"internal/x":        "type T struct{}; type I interface{ M() }",
		"engine/internal/y": `import "pzl/internal/x"; func Fine(x.T) {}`,
		"importer":          "", "migrations": "",
		"store": `import "pzl/internal/x"
			type Alias = x.T
			func Constraint[T x.I]() {}
			type Embedded struct{ *x.T }
			type Field struct{ F map[string][]x.T }
			func Hidden() hidden { return hidden{} }
			type hidden struct{ F x.T }
			type Interface interface{ x.I }
			type Method struct{}
			func (*Method) M(func(x.T)) {}
			var Variable Fine[x.T]
			type Fine[T any] struct{ f x.T; Next *Fine[T] }
			func (Fine[T]) m(x.T) {}`,
	})
	want(t, leaks(exported(t, dir)),
		"pzl/store.Alias names pzl/internal/x.T", "pzl/store.Constraint names pzl/internal/x.I",
		"pzl/store.Embedded names pzl/internal/x.T", "pzl/store.Field names pzl/internal/x.T",
		"pzl/store.Hidden names pzl/internal/x.T", "pzl/store.Interface names pzl/internal/x.I",
		"pzl/store.Method names pzl/internal/x.T", "pzl/store.Variable names pzl/internal/x.T")
}
