package userfile

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

type side struct {
	Command string `toml:"command"`
	Weight  uint   `toml:"weight"`
}

type common struct {
	Cases []string `toml:"cases"`
}

type settings struct {
	common
	Memory  Size              `toml:"max_memory"`
	Address netip.Addr        `toml:"address"`
	Sandbox *bool             `toml:"sandbox"`
	Env     map[string]string `toml:"env"`
	Left    side              `toml:"left"`
	Sides   []side            `toml:"side"`
}

func TestAnErrorNamesTheKeyAndWhatIsAllowed(t *testing.T) {
	for document, want := range map[string]string{
		"\ncase = []":                     `line 2: unknown key "case"; the keys there are cases, max_memory, address, sandbox, env, left, side`,
		"[left]\ncomand = ''":             `line 2: unknown key "left.comand"; the keys there are command, weight`,
		"side = [{}, {comand = ''}]":      `line 1: unknown key "side.comand"; the keys there are command, weight`,
		"[[side]]\n[side.extra]":          `line 2: unknown key "side.extra"; the keys there are command, weight`,
		"cases = 'a'":                     "line 1: cases must be a list in [brackets], each item a text in quotes",
		"cases = ['a', 1]":                "line 1: cases must be a list in [brackets], each item a text in quotes",
		"sandbox = 'yes'":                 "line 1: sandbox must be true or false",
		"[env]\nA = 1":                    "line 2: env.A must be a text in quotes",
		"left = 'sh {}'":                  "line 1: left must be a table, headed by its name in [brackets]",
		"[[left]]":                        "line 1: left must be a table, headed by its name in [brackets]",
		"side = 1":                        "line 1: side must be a list of tables, each headed by its name in [[double brackets]]",
		"left = { command = ['sh'] }":     "line 1: left.command must be a text in quotes",
		"left.command.x = 1":              "line 1: left.command must be a text in quotes",
		"[[side]]\n[[side]]\nweight = -1": "line 3: side.weight must be a whole number that is not negative",
		"\naddress = 1":                   `line 2: address: ParseAddr("1"): unable to parse IP`,
		"max_memory = 'lots'":             `line 1: max_memory: "lots" is not a size, such as 1048576 or "500 MiB"`,
		"max_memory = '1,5 GiB'":          `line 1: max_memory: "1,5 GiB" is not a size, such as 1048576 or "500 MiB"`,
		"max_memory = '9 EiB'":            `line 1: max_memory: "9 EiB" is not a size, such as 1048576 or "500 MiB"`,
		"max_memory = '-1 MiB'":           `line 1: max_memory: "-1 MiB" is not a size, such as 1048576 or "500 MiB"`,
		"max_memory = 1.5":                `line 1: max_memory: "1.5" is not a size, such as 1048576 or "500 MiB"`,
		"cases = []\ncases = []":          "line 2: key cases is already defined",
		"\nleft.command = “sh”":           "line 2: the character U+201C '“' may only be inside plain quotes or a comment",
		"cases = [\n":                     "line 1: array is incomplete",
		"\xff\xfec\x00":                   ErrUTF16.Error(),
		"\x00c\x00a":                      ErrUTF16.Error(),
	} {
		if err := DecodeTOML([]byte(document), new(settings)); err == nil || err.Error() != want {
			t.Errorf("%q:\ngot  %v\nwant %s", document, err, want)
		}
	}
}

func TestASizeIsANumberOrHasAUnit(t *testing.T) {
	for value, want := range map[string]Size{"1_000": 1000, "0x10": 16, "'500 MiB'": 500 << 20, "'1.5GiB'": 3 << 29, "'2 kB'": 2000, "'7'": 7} {
		var got settings
		if err := DecodeTOML([]byte("max_memory = "+value), &got); err != nil || got.Memory != want {
			t.Errorf("%s is %d, %v; want %d", value, got.Memory, err, want)
		}
	}
}

func TestAFileIsDecodedAsItWasSaved(t *testing.T) {
	var got struct {
		Schema string
		Left   side
	}
	err := DecodeVersioned([]byte("\uFEFF\r\nschema = 's/1'\r\n\r\n[left]\r\ncommand = '''a\r\nb'''\r\n"), "s/1", &got)
	if diff := cmp.Diff(side{Command: "a\nb"}, got.Left); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestNoDocumentPanicsOrIsAnsweredWithAGoType(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"cases", "left", "side", "env", "max_memory", "address", "weight", "sandbox", "x", ".", " = ", "\n",
		"[", "]", "[[", "]]", "{", "}", ",", "'a'", "1", "-1", "1.5", "true", "2020-01-01", "\u00a0", "\xff", `"`,
	})
	keys := rapid.SliceOfN(rapid.SampledFrom([]string{"cases", "left", "side", "env", "max_memory", "address", "weight"}), 1, 2)
	forms := rapid.SampledFrom([]string{"[%s]", "[[%s]]", "%s = 1", "%s = 'a'", "%s = [[]]", "%s = [{}]", "%s = {a = 1}", "%s = 2020-01-01", "%s"})
	line := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf(forms.Draw(t, "form"), strings.Join(keys.Draw(t, "key"), ".")) + "\n"
	})
	ofGoTypes := regexp.MustCompile(`cannot (decode|store|be stored)`)
	testenv.Property(t, func(t *rapid.T) {
		document := strings.Join(rapid.SliceOfN(rapid.OneOf(line, pieces), 1, 6).Draw(t, "document"), "")
		err := DecodeTOML([]byte(document), new(settings))
		if err != nil && (!strings.HasPrefix(err.Error(), "line ") || ofGoTypes.MatchString(err.Error())) {
			t.Fatalf("%q: %v", document, err)
		}
	})
}
