package main

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
)

func toUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// savings are the ways in which editors and shells save a text.
var savings = map[string]func(string) string{
	"CRLF":                 func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"a byte-order mark":    func(s string) string { return "\uFEFF" + s },
	"blank lines":          func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n\n") },
	"UTF-16":               func(s string) string { return toUTF16(binary.LittleEndian, "\uFEFF"+s) },
	"UTF-16, big-endian":   func(s string) string { return toUTF16(binary.BigEndian, "\uFEFF"+s) },
	"UTF-16, with no mark": func(s string) string { return toUTF16(binary.LittleEndian, s) },
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const sends = `fn main() uses io, tool { check tool("send", "{}") { ok r { print(r) } fail why { print(why) } } }`
	const manifest = "{\"schema\": \"sabline.tools/1\",\n\"tools\": {\"send\": {\"arguments\": {}}}}\n"
	p := newPlace(t, "hello.vel", hello, "imports.vel", `import "saved.vel" fn main() uses io { print(one()) }`,
		"sends.vel", sends, "tools.json", manifest)
	p.run("run", "hello.vel", "--receipt", "receipt.json")
	tests := []struct {
		format, text, command string
		env                   string
		want                  string // in what the clean file gives
		blankLines            string // in what blank lines give, where they count
	}{
		{format: "program", text: "fn main() uses io {\n// a note\nprint(\"é\")\n}\n", command: "run saved.vel", want: "é"},
		{format: "import", text: "fn one() -> Int {\nreturn 1\n}\n", command: "run imports.vel", want: "1"},
		{format: "profile", text: "{\"schema\": \"lockstep.profile/1\",\n\"name\": \"p\", \"allow\": \"io\"}\n", command: "run hello.vel --profile saved.vel", want: "hello"},
		{format: "ceiling", text: "{\"schema\": \"sabline.ceiling/1\",\n\"allow\": \"io\"}\n", env: "SABLINE_CEILING=saved.vel", command: "ceiling", want: "allows 'io'"},
		{format: "manifest", text: manifest, command: "run hello.vel --allow io,tool --tools saved.vel", want: `"tools":["send"]`},
		{format: "tool replies", text: "{\"id\": 1, \"result\": \"sent\"}\n", command: "run sends.vel --allow io,tool --tools tools.json", want: `"text":"sent"`, blankLines: "a blank line"},
		{format: "receipt", text: p.read("receipt.json"), command: "replay saved.vel", want: "same"},
		{format: "responses", text: "{\"schema\": \"sabline.responses/1\",\n\"calls\": []}\n", command: "replay receipt.json --responses saved.vel", want: "same"},
		{format: "expected output", text: "hello\n", command: "replay receipt.json --expect-output saved.vel", want: "same", blankLines: `"\nhello\n\n"`},
		{format: "token", text: "word\n", command: "serve --token-file saved.vel --listen=", want: "--listen needs"},
	}
	digests := regexp.MustCompile(`[0-9a-f]{64}`) // which are of the bytes as they are
	for _, tt := range tests {
		// The text is both in a file and on standard input.
		outcome := func(text string) string {
			p.write("saved.vel", text)
			p.env = strings.Fields(tt.env)
			cmd := p.command(strings.Fields(tt.command)...)
			cmd.Stdin = strings.NewReader(text)
			output, err := cmd.CombinedOutput()
			return fmt.Sprintf("%s(%v)", digests.ReplaceAll(output, nil), err)
		}
		clean := outcome(tt.text)
		if !strings.Contains(clean, tt.want) {
			t.Errorf("a clean %s gives %s", tt.format, clean)
		}
		for way, save := range savings {
			got := outcome(save(tt.text))
			var ok bool
			switch {
			case strings.HasPrefix(way, "UTF-16"):
				ok = strings.Contains(got, "UTF-16") || strings.Contains(got, "not UTF-8")
			case way == "blank lines" && tt.blankLines != "":
				ok = strings.Contains(got, tt.blankLines)
			default:
				ok = got == clean
			}
			if !ok {
				t.Errorf("%s with %s gives %s", tt.format, way, got)
			}
		}
	}
}
