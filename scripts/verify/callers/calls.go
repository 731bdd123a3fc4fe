// Prints the functions and calls of the Go module in the current directory, as go/types resolves them. See label.ts.
package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/packages"
)

func calleeName(callee ast.Expr) *ast.Ident {
	switch node := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.IndexExpr:
		return calleeName(node.X)
	case *ast.IndexListExpr:
		return calleeName(node.X)
	}
	return nil
}

func main() {
	root, _ := os.Getwd()
	files := token.NewFileSet()
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Tests: true, Fset: files}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	place := func(at token.Pos) string {
		position := files.PositionFor(at, false)
		path, _ := filepath.Rel(root, position.Filename)
		return fmt.Sprintf("%s\t%d", path, position.Line)
	}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			ast.Inspect(file, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.FuncDecl:
					fmt.Printf("def\t%s\t%s\n", node.Name.Name, place(node.Name.Pos()))
				case *ast.CallExpr:
					if name := calleeName(node.Fun); name != nil && pkg.TypesInfo.Uses[name] != nil {
						callee := pkg.TypesInfo.Uses[name]
						if function, ok := callee.(*types.Func); ok {
							callee = function.Origin()
						}
						fmt.Printf("call\t%s\t%s\t%s\n", name.Name, place(name.Pos()), place(callee.Pos()))
					}
				}
				return true
			})
		}
	}
}
