// Implementations prints each interface of some packages, and the types of theirs that go/types
// says implement it, by value or by pointer.
//
// Its arguments are the packages' import paths. A line of output is an interface and then its
// types, each as `file:line`, with tabs between. Tests, generic types and interfaces with no
// methods are left out.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"log"
	"os"
)

// namedTypes lists the plain named types at the top level of a package.
func namedTypes(pkg *types.Package) []*types.Named {
	var found []*types.Named
	for _, name := range pkg.Scope().Names() {
		object, isType := pkg.Scope().Lookup(name).(*types.TypeName)
		if !isType || object.IsAlias() {
			continue
		}
		if named, ok := object.Type().(*types.Named); ok && named.TypeParams().Len() == 0 {
			found = append(found, named)
		}
	}
	return found
}

func main() {
	positions := token.NewFileSet()
	place := func(named *types.Named) string {
		position := positions.Position(named.Obj().Pos())
		return fmt.Sprintf("%s:%d", position.Filename, position.Line)
	}
	// Compiled packages would lack the types that are not exported.
	sources := importer.ForCompiler(positions, "source", nil)
	var all []*types.Named
	for _, path := range os.Args[1:] {
		pkg, err := sources.Import(path)
		if err != nil {
			log.Fatal(err)
		}
		all = append(all, namedTypes(pkg)...)
	}
	for _, wanted := range all {
		methods, isInterface := wanted.Underlying().(*types.Interface)
		if !isInterface || methods.NumMethods() == 0 {
			continue
		}
		fmt.Print(place(wanted))
		for _, named := range all {
			if !types.IsInterface(named) && types.Implements(types.NewPointer(named), methods) {
				fmt.Print("\t", place(named))
			}
		}
		fmt.Println()
	}
}
