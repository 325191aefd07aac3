package project

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/workbench/settings"
)

// Stamp gives the result of a shard a digest of all that it was judged with, so
// that it merges only with its fellows: the settings, the accepted differences,
// the sides and the user's own cases. It is the same in any checkout.
func (p *Project) Stamp(result *gate.Result, o Options) {
	if result.Shard.Count <= 1 {
		return
	}
	h := sha256.New()
	given := p.In("").Settings
	given.Path = ""
	for i, side := range p.Sides {
		given.Sides[i].From = ""
		writeScripts(h, &p.Settings, side)
	}
	// They hold nothing that cannot be encoded.
	json.NewEncoder(h).Encode(given)
	json.NewEncoder(h).Encode(o.Accepted)
	fmt.Fprintln(h, max(1, o.Repeat))
	if len(o.Paths)+len(p.Cases) > 0 {
		o.Note = nil
		if cases, err := p.Suite(o); err == nil { // or else the result is broken already
			digest, _ := cases.Digest(p.Dir)
			io.WriteString(h, digest.SHA256)
		}
	}
	result.Setup = fmt.Sprintf("%x", h.Sum(nil)[:8])
}

// maxScript is the most bytes that a file is taken to be a script with.
const maxScript = 1 << 20

// writeScripts writes the text of each of the project's files that a side's
// commands name. A binary is left out, since two builds of one source may differ;
// the side's version stands for it.
func writeScripts(w io.Writer, s *settings.Settings, side settings.Side) {
	for _, line := range []string{side.Compile, side.Command, side.Worker} {
		for _, word := range s.Words(side, line) {
			if !strings.HasPrefix(word, s.Dir+string(filepath.Separator)) {
				continue
			}
			text, err := userfile.Read(word, maxScript)
			if err == nil && !slices.Contains(text, 0) {
				fmt.Fprintf(w, "%d %s", len(text), bytes.ReplaceAll(text, []byte(s.Dir), nil))
			}
		}
	}
}

func (s suite[R]) Digest(dir string) (gate.Digest, error) {
	h := sha256.New()
	digests := map[*byte][]byte{} // of support files, whose bytes the cases share
	for _, c := range s.cases {
		given := struct {
			ID       string
			Files    []gate.File
			Requests []R
		}{ID: c.ID, Files: slices.Clone(c.Files)}
		for i, f := range given.Files {
			if f.Support && len(f.Data) > 0 {
				if digests[&f.Data[0]] == nil {
					sum := sha256.Sum256(f.Data)
					digests[&f.Data[0]] = sum[:]
				}
				given.Files[i].Data = digests[&f.Data[0]]
			}
		}
		for _, trial := range c.Trials {
			given.Requests = append(given.Requests, trial.Request)
		}
		text, err := jsonv2.Marshal(given, jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return gate.Digest{}, fmt.Errorf("taking the digest of %s: %w", c.ID, err)
		}
		h.Write(bytes.ReplaceAll(text, []byte(dir), nil))
	}
	return gate.Digest{Of: "corpus", SHA256: fmt.Sprintf("%x", h.Sum(nil))}, nil
}
