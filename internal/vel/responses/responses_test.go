package responses

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/protocol"
)

type (
	call   = protocol.PythonCall
	answer = protocol.Answer
)

var sqrt = call{Builtin: "py_float", Module: "math", Name: "sqrt", Texts: []string{"4"}}

// exchanges are the run of which testdata/run.json is the record.
var exchanges = []struct {
	call   call
	answer answer
}{
	{sqrt, answer{Text: "2.0"}},
	{call{Builtin: "py_new", Module: "io", Name: "StringIO", JSON: "[]"}, answer{Handle: &protocol.Handle{ID: 2, Type: "StringIO"}}},
	{call{Builtin: "py_do", Handle: 2, Name: "read", JSON: "[]"}, answer{Text: `""`}},
	{call{Builtin: "py_field", Handle: 2, Name: "closed"}, answer{Text: "false"}},
	{call{Builtin: "py_close", Handle: 2}, answer{}},
	{call{Builtin: "py", Module: "builtins", Name: "str"}, answer{}},
	{call{Builtin: "py_json", Module: "html", Name: "unescape", JSON: `["&lt;é"]`}, answer{Text: `"<é"`}},
	{call{Builtin: "py_int", Module: "math", Name: "nothing"}, answer{Fail: "AttributeError: nothing"}},
	{call{Builtin: "py", Module: "shlex", Name: "os.getcwd", Modules: []string{"shlex"}}, answer{Reached: "os"}},
}

func sample(t *testing.T) string {
	data, err := os.ReadFile("testdata/run.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, content string) (path string) {
	path = filepath.Join(t.TempDir(), "responses.json")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, content string) *Player {
	p, err := Load(write(t, content))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestRecord(t *testing.T) {
	var r Recorder
	for _, e := range exchanges {
		got := r.Answer(e.call, func() answer { return e.answer })
		if diff := cmp.Diff(e.answer, got); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", e.call, diff)
		}
	}
	if data, err := r.Marshal(); string(data) != sample(t) {
		t.Errorf("error %v, file:\n%s", err, data)
	}
}

func TestReplay(t *testing.T) {
	for _, content := range []string{sample(t), "\uFEFF\r\n" + strings.ReplaceAll(sample(t), "\n", "\r\n\r\n")} {
		p := load(t, content)
		if p.Left() != 5 {
			t.Errorf("%d responses, want 5", p.Left())
		}
		var live []string
		for _, e := range exchanges {
			got := p.Answer(e.call, func() answer {
				live = append(live, e.call.Builtin)
				return e.answer
			})
			if diff := cmp.Diff(e.answer, got); diff != "" {
				t.Errorf("%+v (-want +got):\n%s", e.call, diff)
			}
		}
		if got := strings.Join(live, " "); got != "py_new py_do py_field py_close" || p.Left() != 0 {
			t.Errorf("live calls: %s; %d responses left", got, p.Left())
		}
		if got := p.Answer(sqrt, nil); got.Unrecorded != "call 6 was not recorded" {
			t.Errorf("an extra call gave %+v", got)
		}
	}
}

func TestARunWithNoCallsReplays(t *testing.T) {
	data, err := new(Recorder).Marshal()
	if err != nil {
		t.Fatal(err)
	}
	if got := load(t, string(data)).Answer(sqrt, nil); got.Unrecorded != "call 1 was not recorded" {
		t.Errorf("got %+v", got)
	}
}

func TestADifferentCallIsUnrecorded(t *testing.T) {
	const other, arguments = "recorded call 1 was py_float math sqrt", "recorded call 1 gave other arguments to py_float math sqrt"
	for _, c := range []struct {
		change func(*call)
		want   string
	}{
		{func(c *call) { c.Builtin = "py" }, other},
		{func(c *call) { c.Module = "cmath" }, other},
		{func(c *call) { c.Name = "exp" }, other},
		{func(c *call) { c.Texts = []string{"4.0"} }, arguments},
		{func(c *call) { c.Texts = nil }, arguments},
		{func(c *call) { c.JSON = "[4]" }, arguments},
	} {
		p := load(t, sample(t))
		changed := sqrt
		c.change(&changed)
		if diff := cmp.Diff(answer{Unrecorded: c.want}, p.Answer(changed, nil)); diff != "" || p.Left() != 5 {
			t.Errorf("%+v left %d responses (-want +got):\n%s", changed, p.Left(), diff)
		}
	}
}

func TestBadFiles(t *testing.T) {
	calls := func(list string) string { return `{"schema": "sabline.responses/1",` + "\n" + `"calls": ` + list + "}" }
	const start = `[{"builtin": "py", "call": {"module": "m", "function": "f"}`
	huge := write(t, "")
	if err := os.Truncate(huge, MaxSize+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		filepath.Join(t.TempDir(), "missing"): "no such file",
		t.TempDir():                           "it is a directory",
		huge:                                  "it is longer than 256 MiB",

		write(t, " \r\n"):              "it is empty",
		write(t, "\xff\xfe{\x00}\x00"): "it is saved as UTF-16",
		write(t, "{\xe9}"):             "it is not UTF-8",
		write(t, "\uFEFF\uFEFF{}"):     "line 1: it is not strict JSON",
		write(t, "[]"):                 "it is not a JSON object",
		write(t, "null"):               `its schema is ""`,
		write(t, `{"schema": "sabline.responses/2", "x": 1}`): `its schema is "sabline.responses/2", and must be "sabline.responses/1"`,

		write(t, calls("[")):                                      "line 2: it is not strict JSON",
		write(t, calls("[]")+"{}"):                                "line 2: it is not strict JSON",
		write(t, calls(`[], "calls": []`)):                        "line 2: it is not strict JSON: duplicate",
		write(t, calls(strings.Repeat("[", 1<<20))):               "line 2: it is not strict JSON",
		write(t, calls(`[], "Calls": []`)):                        `line 2: unknown key "Calls"`,
		write(t, calls("null")):                                   `it has no list of "calls"`,
		write(t, calls(start+`, "result": 2}]`)):                  "line 2: /calls/0/result has the wrong type",
		write(t, calls(`[{"builtin": "py_new"}]`)):                `call 1: its builtin is "py_new"`,
		write(t, calls(`[{"builtin": "py", "result": ""}]`)):      `call 1: it has no "call"`,
		write(t, calls(start+`}]`)):                               "call 1: it must have exactly one of",
		write(t, calls(start+`, "result": "", "failed": "no"}]`)): "call 1: it must have exactly one of",
	} {
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), path+": "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
