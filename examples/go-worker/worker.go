// Worker puts Go's regexp package before the gate, as "grep -E -f FILE".
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// encoding/json reads and writes a []byte as base64.
type request struct {
	ID          int      `json:"id"`
	Dir         string   `json:"dir"`
	Path        string   `json:"path"`
	Args        []string `json:"args"`
	Stdin       string   `json:"stdin"`
	StdinBase64 []byte   `json:"stdin_base64"`
}

type reply struct {
	ID     int    `json:"id"`
	Stdout []byte `json:"stdout_base64"`
	Stderr []byte `json:"stderr_base64"`
	Status int    `json:"status"`
}

func main() {
	requests := json.NewDecoder(os.Stdin)
	replies := json.NewEncoder(os.Stdout)
	for requests.More() {
		var r request
		if err := requests.Decode(&r); err != nil {
			log.Fatal(err)
		}
		program, err := os.ReadFile(filepath.Join(r.Dir, r.Path))
		if err != nil {
			log.Fatal(err)
		}
		var stdout, stderr bytes.Buffer
		status := run(string(program), append(r.StdinBase64, r.Stdin...), &stdout, &stderr)
		if err := replies.Encode(reply{r.ID, stdout.Bytes(), stderr.Bytes(), status}); err != nil {
			log.Fatal(err)
		}
	}
}

// run does what a command would do for one case, and returns its exit status.
func run(program string, stdin []byte, stdout, stderr io.Writer) (status int) {
	pattern, err := regexp.CompilePOSIX(strings.TrimSuffix(program, "\n"))
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 2
	}
	status = 1
	for line := range bytes.Lines(stdin) {
		if pattern.Match(bytes.TrimSuffix(line, []byte("\n"))) {
			stdout.Write(line)
			status = 0
		}
	}
	return status
}
