// Implementations prints each interface of some packages, and the types of theirs that go/types
// says implement it, by value or by pointer.
//
// Its input is what `go list -deps -json` prints. A line of output is an interface and then its
// types, each as `file:line`, with tabs between. Dependencies, tests and interfaces with no methods
// are left out.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
)

// listed is a package as `go list` describes it.
type listed struct {
	ImportPath string
	Dir        string
	GoFiles    []string
	ImportMap  map[string]string
	DepOnly    bool
}

// checked holds the packages so far, by path. Each is listed after those that it imports.
var checked = map[string]*types.Package{"unsafe": types.Unsafe}

// Import gives the type checker a package that this one imports.
func (importer listed) Import(path string) (*types.Package, error) {
	if vendored, ok := importer.ImportMap[path]; ok {
		path = vendored
	}
	if pkg, ok := checked[path]; ok {
		return pkg, nil
	}
	return nil, fmt.Errorf("%s was not listed", path)
}

// check reads a package from source, since a compiled one lacks the types that are not exported.
func check(positions *token.FileSet, source listed) (*types.Package, error) {
	var files []*ast.File
	for _, name := range source.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(source.Dir, name), nil, 0)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	config := types.Config{Importer: source, IgnoreFuncBodies: true}
	return config.Check(source.ImportPath, positions, files, nil)
}

// namedTypes lists the named types at the top level of a package.
func namedTypes(pkg *types.Package) []*types.Named {
	var found []*types.Named
	for _, name := range pkg.Scope().Names() {
		object, isType := pkg.Scope().Lookup(name).(*types.TypeName)
		if !isType || object.IsAlias() {
			continue
		}
		if named, ok := object.Type().(*types.Named); ok {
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
	var all []*types.Named
	for listing := json.NewDecoder(os.Stdin); listing.More(); {
		var source listed
		if err := listing.Decode(&source); err != nil {
			log.Fatal(err)
		}
		if checked[source.ImportPath] != nil {
			continue
		}
		pkg, err := check(positions, source)
		if err != nil {
			log.Fatal(err)
		}
		checked[source.ImportPath] = pkg
		if !source.DepOnly {
			all = append(all, namedTypes(pkg)...)
		}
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
