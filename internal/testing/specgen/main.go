// Specgen keeps the specification in docs/sabline/spec and the source in step. It
// writes the catalogue of messages from package lang, the signatures of the builtins
// and of the library, and a case for each example. In the module's root:
//
//	go run ./internal/testing/specgen
//
// A test fails while any of them is out of date.
package main

import (
	"log"
	"os"
	"path/filepath"
)

const specDir = "docs/sabline/spec"

// outputs gives, for each generated file, what makes its content from the module in root.
var outputs = map[string]func(root string) ([]byte, error){
	specDir + "/builtins.md":                     builtinsPage,
	specDir + "/library.md":                      libraryPage,
	"corpus/cases/spec.txtar":                    exampleCases,
	specDir + "/messages.json":                   catalogueJSON,
	"internal/testing/specgen/functions_test.go": functionTable,
}

func main() {
	log.SetFlags(0)
	for path, generate := range outputs {
		content, err := generate(".")
		if err != nil {
			log.Fatalf("making %s: %v", path, err)
		}
		err = os.WriteFile(filepath.FromSlash(path), content, 0o666)
		if err != nil {
			log.Fatal(err)
		}
	}
}
