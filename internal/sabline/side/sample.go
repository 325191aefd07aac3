package side

import (
	"fmt"
	"math/big"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
)

// FromSample returns the input of a generator's sample.
func FromSample(s *gen.Sample) *Input {
	in := Defaults()
	in.Entry, in.Allow, in.Deny, in.Profile = gen.Entry, s.Allow, s.Deny, s.Profile
	in.Args, in.Stdin, in.Env, in.Seed = s.Args, s.Input, s.Env, new(big.Int).SetUint64(s.Seed)
	in.Steps, in.Size = gen.Limits(s)
	in.Test = s.Test
	for _, f := range s.Sources {
		in.AddSource(f.Name, f.Text)
	}
	for i, text := range s.Ceilings {
		in.Ceilings = append(in.Ceilings, fmt.Sprintf("ceiling%d.json", i+1))
		in.AddSource(in.Ceilings[i], text)
	}
	if s.Manifest != "" {
		in.Manifest = "manifest.json"
		in.AddSource(in.Manifest, s.Manifest)
	}
	for _, f := range s.Data {
		in.Files = append(in.Files, gate.File{Name: strings.TrimSuffix(f.Name, "/"), Data: []byte(f.Text), Type: gen.TypeOf(f)})
	}
	for _, a := range s.Answers {
		answer := protocol.Answer{Text: a.Text, Fail: a.Fail}
		if a.HandleID != 0 {
			answer = protocol.Answer{Handle: &protocol.Handle{ID: a.HandleID, Type: a.Text}}
		}
		in.Answers = append(in.Answers, answer)
	}
	return &in
}
