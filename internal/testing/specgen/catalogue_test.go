package main

// These tests read messages.json by the rules of messages.md, as a runtime in
// another language would, and compare the outcome with package lang's.

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"lockstep/lang"
)

func loadCatalogue(t *testing.T) (c catalogue) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(moduleRoot, specDir, "messages.json"))
	if err != nil {
		t.Fatal(err)
	}
	err = json.Unmarshal(data, &c)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestConstantsAreThoseOfLang(t *testing.T) {
	want := map[string]string{}
	for name, value := range langConstants {
		want[name] = fmt.Sprint(value)
	}
	if diff := cmp.Diff(want, loadCatalogue(t).Constants); diff != "" {
		t.Error(diff)
	}
}

func TestTemplatesGiveTheTextsOfLang(t *testing.T) {
	c := loadCatalogue(t)
	for name, function := range langFunctions {
		m := c.Messages[name]
		fn := reflect.ValueOf(function)
		random := rand.New(rand.NewPCG(1, 2))
		unused := slices.Repeat([]bool{true}, len(m.Forms))
		for try := 0; try < 25*len(m.Parameters) || slices.Contains(unused, true); try++ {
			if try == 10_000 {
				t.Fatalf("%s: no arguments reach form %d", name, slices.Index(unused, true))
			}
			var in []reflect.Value
			args := arguments{}
			for i, param := range m.Parameters {
				value := reflect.ValueOf(sample(random, param.Type, m)).Convert(fn.Type().In(i))
				in = append(in, value)
				args[param.Name] = value
			}
			result := fn.Call(in)[0]
			want, coded := result.Interface().(lang.Message)
			if !coded {
				want.Text = result.String()
			}
			chosen := slices.IndexFunc(m.Forms, args.fit)
			unused[chosen] = false
			if got := args.word(m.Forms[chosen]); !reflect.DeepEqual(want, got) {
				t.Fatalf("%s (-lang +catalogue):\n%.2000s", name, cmp.Diff(want, got))
			}
		}
	}
}

// edgeTexts stand on both sides of each length at which a value is cut.
var edgeTexts = []string{
	"", "a", "geo.area.x", "${a} %s", strings.Repeat("é", 301), strings.Repeat("é", 1000), strings.Repeat("é", 1001),
	strings.Repeat("n", 16384), strings.Repeat("é", 8193),
}

// sample returns a value of the catalogue's type typ. Some texts are those that m tests for.
func sample(random *rand.Rand, typ string, m message) any {
	texts := slices.Clone(edgeTexts)
	for _, f := range m.Forms {
		for _, c := range f.When {
			texts = append(texts, c.Right, "x"+c.Right, c.Right+"x")
		}
	}
	text := func() string { return pick(random, texts...) }
	length := pick(random, 0, 1, 2, 1001)
	switch typ {
	case "character":
		return pick(random, 'a', ' ', 0, '\f', 0x7f, 0xa0, 'é', 0xad, 0x301, 0x378, 0x2028, 0xe000, 0xfeff, 0xfffd, 0x1f600)
	case "integer":
		return pick(random, -1, 0, 1, 2, 1<<24, 1<<30+5)
	case "bool":
		return pick(random, false, true)
	case "seconds":
		return pick(random, time.Minute, 1500*time.Millisecond)
	case "texts":
		return append(slices.Repeat([]string{"item"}, max(length-1, 0)), text())[:length]
	case "bindings":
		return append(make([]lang.Binding, max(length-1, 0)), lang.Binding{Name: text(), Value: text()})[:length]
	case "excess":
		return lang.Excess{Effect: text(), Grant: text(), Limit: text()}
	case "message":
		return lang.Message{Code: "E310", Text: text(), Fixes: []string{"advice"}}
	}
	return text()
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// arguments holds the value of each parameter of a message.
type arguments map[string]reflect.Value

func (a arguments) fit(f form) bool {
	tests := map[string]func(left, right string) bool{
		"is":          func(left, right string) bool { return left == right },
		"contains":    strings.Contains,
		"starts_with": strings.HasPrefix,
		"ends_with":   strings.HasSuffix,
	}
	for _, c := range f.When {
		if !tests[c.Test](a.fill(c.Left), a.fill(c.Right)) {
			return false
		}
	}
	return true
}

func (a arguments) word(f form) lang.Message {
	m := lang.Message{Code: a.fill(f.Code), Text: a.fill(f.Text)}
	for _, fix := range f.Fixes {
		m.Fixes = append(m.Fixes, a.fill(fix))
	}
	return m
}

var hole = regexp.MustCompile(`\$\{[^}]*\}`)

func (a arguments) fill(template string) string {
	return hole.ReplaceAllStringFunc(template, func(match string) string {
		steps := strings.Split(match[2:len(match)-1], "|")
		name, field, hasField := strings.Cut(steps[0], ".")
		argument := a[name]
		if hasField {
			argument = argument.FieldByName(field)
		}
		value := argument.Interface()
		for _, filter := range steps[1:] {
			value = applyFilter(filter, value)
		}
		return written(value)
	})
}

func written(value any) string {
	switch value := value.(type) {
	case rune:
		return string(value)
	case time.Duration:
		return fmt.Sprint(value.Seconds())
	}
	return fmt.Sprint(value)
}

func applyFilter(filter string, value any) string {
	name, operand, _ := strings.Cut(filter, ":")
	switch name {
	case "clip":
		return clip(written(value))
	case "cap":
		if len(written(value)) > 16384 {
			return clip(written(value))
		}
		return written(value)
	case "first":
		n, _ := strconv.Atoi(operand)
		return string(first([]rune(written(value)), n))
	case "before":
		before, _, _ := strings.Cut(written(value), operand)
		return before
	case "prefix":
		return operand + written(value)
	case "suffix":
		return written(value) + operand
	case "mib":
		return fmt.Sprint(reflect.ValueOf(value).Int() >> 20)
	case "unicode":
		r := value.(rune)
		if r == ' ' || unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S) {
			return fmt.Sprintf("U+%04X '%c'", r, r)
		}
		return fmt.Sprintf("U+%04X", r)
	case "join":
		return strings.Join(value.([]string), operand)
	case "commas":
		return strings.Join(first(value.([]string), 1000), ", ")
	case "bindings":
		var pairs []string
		for _, b := range first(value.([]lang.Binding), 1000) {
			pairs = append(pairs, clip(b.Name)+" = "+clip(b.Value))
		}
		if pairs == nil {
			return ""
		}
		return " (" + strings.Join(pairs, ", ") + ")"
	}
	panic("messages.md defines no filter " + filter)
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

func clip(text string) string {
	if runes := []rune(text); len(runes) > 1000 {
		return string(runes[:1000]) + "..."
	}
	return text
}
