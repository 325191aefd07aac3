package casefiles

import (
	"fmt"
	"strings"
	"testing"
)

func TestProposals(t *testing.T) {
	for names, want := range map[string]string{
		"a.awk a.awk.stdin b.awk":                     "[t] stdin= expected=",
		"a.c a.in a.out deep/b.c deep/b.out":          "[t] stdin={stem}.in expected={stem}.out",
		"a.c a.c.expected x.h y.h z.h README":         "[t/**/*.c] stdin= expected={path}.expected",
		"ok/a.toml ok/a.json bad/b.toml bad/b.multi":  "[t/**/*.toml] stdin= expected={stem}.json",
		"1.in 1.out 2.in 2.out 3.in 3.out run.sh":     "[t/**/*.in] stdin= expected={stem}.out",
		"a.json b.json":                               "[t] stdin= expected=",
		"a.lua b.lua LICENSE README Makefile more.md": "[t/**/*.lua] stdin= expected=",
		"one two one.ok two.ok":                       "[t] stdin= expected={path}.ok",
		".keep":                                       "[t] stdin= expected=",
	} {
		files := files{}
		for name := range strings.FieldsSeq(names) {
			files["t/"+name] = ""
		}
		p, err := Propose(tree(t, files), []string{"t"})
		if err != nil {
			t.Fatal(err)
		}
		same(t, names, fmt.Sprintf("%s stdin=%s expected=%s", p.Cases, p.Stdin, p.Expected), want)
	}
}
