// Check prints each file of a module, and each type error in it. Unlike `go build` and `go vet`,
// it goes on to the packages that import a faulty one.
//
// Its argument is a file with the output of `go list -deps -test -export -json`.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// listed is a package as `go list` describes it.
type listed struct {
	ImportPath string
	Dir        string
	Export     string
	GoFiles    []string
	ImportMap  map[string]string
	Module     struct{ Main bool }
}

type importerFunc func(path string) (*types.Package, error)

func (find importerFunc) Import(path string) (*types.Package, error) { return find(path) }

func parse(positions *token.FileSet, pkg listed) []*ast.File {
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		path := filepath.Join(pkg.Dir, name)
		fmt.Println("read", path)
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			fmt.Println(err)
		}
		files = append(files, file)
	}
	return files
}

func main() {
	listing, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	positions := token.NewFileSet()
	exports := map[string]string{}
	compiled := importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	checked := map[string]*types.Package{}

	// A package is listed after those that it imports.
	for decoder := json.NewDecoder(listing); decoder.More(); {
		var pkg listed
		if err := decoder.Decode(&pkg); err != nil {
			log.Fatal(err)
		}
		exports[pkg.ImportPath] = pkg.Export
		isGenerated := strings.HasSuffix(pkg.ImportPath, ".test")
		if !pkg.Module.Main || isGenerated {
			continue
		}
		find := func(path string) (*types.Package, error) {
			if variant, ok := pkg.ImportMap[path]; ok && checked[variant] != nil {
				return checked[variant], nil
			}
			if own, ok := checked[path]; ok {
				return own, nil
			}
			return compiled.Import(path)
		}
		config := types.Config{
			Importer: importerFunc(find),
			Error:    func(err error) { fmt.Println(err) },
		}
		path, _, _ := strings.Cut(pkg.ImportPath, " ")
		checked[pkg.ImportPath], _ = config.Check(path, positions, parse(positions, pkg), nil)
	}
}
