// Signatures writes the signature of each builtin, as a JSON object by name. It is
// how internal/testing/specgen, which may not import the table, gets them for the
// specification.
package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"

	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/types"
)

func main() {
	signatures := map[string]string{}
	for _, row := range builtin.Table() {
		b := builtin.Named(row.Name)
		var forms []string
		for _, form := range b.Forms {
			forms = append(forms, "`"+signature(b, form)+"`")
		}
		signatures[b.Name] = strings.Join(forms, "<br>")
		if b.Yields {
			signatures[b.Name] += " †"
		}
	}
	err := json.NewEncoder(os.Stdout).Encode(signatures)
	if err != nil {
		log.Fatal(err)
	}
}

// literals spells the parameters that take only a Text literal.
var literals = map[types.Type]string{builtin.Currency: `"C"`, builtin.Rounding: `"MODE"`}

// signature spells a form as a declaration would, from its parameters on.
func signature(b *builtin.Builtin, form builtin.Form) string {
	var params []string
	for _, param := range form.Params {
		spelling, isLiteral := literals[param]
		if !isLiteral {
			spelling = param.String()
		}
		params = append(params, spelling)
	}
	if b.Rule == builtin.Template {
		params = append(params, "...")
	}
	text := "(" + strings.Join(params, ", ") + ")"
	if form.Result != types.Unit {
		text += " -> " + form.Result.String()
	}
	if b.Effect != "" {
		text += " uses " + b.Effect
	}
	if b.CanFail || form.CanFail {
		text += " or fail"
	}
	return text
}
