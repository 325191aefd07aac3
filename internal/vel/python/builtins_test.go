package python

import (
	"fmt"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

// open returns a Session on the real python3, which is closed after the test.
func open(t *testing.T, config Config) *Session {
	testenv.Program(t, "python3")
	s := New(config)
	t.Cleanup(func() { s.Close(t.Context()) })
	return s
}

func withTexts(builtin, module, name string, texts ...string) protocol.PythonCall {
	return protocol.PythonCall{Builtin: builtin, Module: module, Name: name, Texts: texts}
}

func py(module, name string, texts ...string) protocol.PythonCall {
	return withTexts("py", module, name, texts...)
}

func pyJSON(module, name, args string) protocol.PythonCall {
	return protocol.PythonCall{Builtin: "py_json", Module: module, Name: name, JSON: args}
}

func pyNew(module, name, args string) protocol.PythonCall {
	return protocol.PythonCall{Builtin: "py_new", Module: module, Name: name, JSON: args}
}

func pyDo(handle int64, name, args string) protocol.PythonCall {
	return protocol.PythonCall{Builtin: "py_do", Handle: handle, Name: name, JSON: args}
}

func pyField(handle int64, name string) protocol.PythonCall {
	return protocol.PythonCall{Builtin: "py_field", Handle: handle, Name: name}
}

func pyClose(handle int64) protocol.PythonCall {
	return protocol.PythonCall{Builtin: "py_close", Handle: handle}
}

// eval returns a call that gives the text of a Python expression.
func eval(expression string) protocol.PythonCall { return py("builtins", "eval", expression) }

// run returns a call that executes Python statements, and gives "None".
func run(statements string) protocol.PythonCall { return py("builtins", "exec", statements) }

// A step is a call and its answer. A want that ends in "..." is how the answer starts.
type step struct {
	call protocol.PythonCall
	want string
}

// expect makes the calls in order, under the given grants.
func expect(t *testing.T, s *Session, modules string, steps ...step) {
	t.Helper()
	for _, step := range steps {
		step.call.Modules = strings.Fields(modules)
		got := show(s.Do(t.Context(), step.call))
		if start, partial := strings.CutSuffix(step.want, "..."); got != step.want && !(partial && strings.HasPrefix(got, start)) {
			t.Errorf("%.200v:\n got %.200q\nwant %.200q", step.call, got, step.want)
		}
	}
}

func show(a protocol.Answer) string {
	switch {
	case a.Fail != "":
		return "fail: " + a.Fail
	case a.Reached != "":
		return "reached " + a.Reached
	case a.Handle != nil:
		return fmt.Sprintf("<%s #%d>", a.Handle.Type, a.Handle.ID)
	}
	return a.Text
}

func TestTextArguments(t *testing.T) {
	expect(t, open(t, Config{}), "",
		step{py("math", "sqrt", "4"), "2.0"},
		step{py("builtins", "repr", "-007"), "-7"},
		step{py("builtins", "repr", "+.5e1"), "5.0"},
		step{py("builtins", "repr", "nan"), "'nan'"},
		step{py("builtins", "repr", " 1"), "' 1'"},
		step{py("builtins", "repr", "1_0"), "'1_0'"},
		step{py("builtins", "repr", "٣"), "'٣'"},
		step{py("operator", "mul", "ab", "2"), "abab"},
		step{py("os.path", "basename", "007"), "007"},
		step{py("binascii", "crc32", "123456789"), "3421780262"},
		step{py("math", "sqrt", "four"), "fail: TypeError: must be real number, not str"},
		step{py("math", "sqrt", "-1"), "fail: ValueError: ..."},
	)
}

func TestNoArgumentsAreTriedTwice(t *testing.T) {
	expect(t, open(t, Config{}), "",
		step{run("import sys\nsys.seen = []\ndef picky(*args):\n import sys\n sys.seen.append(args)\n raise TypeError('no')\nsys.picky = picky"), "None"},
		step{py("sys", "picky"), "fail: TypeError: no"},
		step{py("sys", "picky", "a"), "fail: TypeError: no"},
		step{py("sys", "picky", "1", "b"), "fail: TypeError: no"},
		step{py("sys", "seen.copy"), "[(), ('a',), (b'a',), (1, 'b'), ('1', 'b'), (b'1', b'b')]"},
	)
}

func TestResults(t *testing.T) {
	expect(t, open(t, Config{}), "",
		step{py("math", "isnan", "1"), "False"},
		step{py("time", "sleep", "0"), "None"},
		step{py("base64", "b64encode", "hi"), "b'aGk='"},
		step{py("builtins", "chr", "55296"), "\uFFFD"},
		step{py("builtins", "str.upper", "é\n\x00😀"), "É\n\x00😀"},
		step{withTexts("py_int", "builtins", "float", "-2.9"), "-2"},
		step{withTexts("py_int", "builtins", "bool", "1"), "1"},
		step{withTexts("py_int", "builtins", "pow", "-2", "63"), "-9223372036854775808"},
		step{withTexts("py_int", "builtins", "pow", "2", "63"), "fail: the result does not fit in 64 bits"},
		step{withTexts("py_int", "builtins", "str", "x"), "fail: ValueError: ..."},
		step{withTexts("py_float", "math", "factorial", "3"), "6.0"},
		step{withTexts("py_float", "builtins", "float", "-inf"), "-inf"},
		step{withTexts("py_float", "builtins", "list"), "fail: TypeError: ..."},
	)
}

func TestNames(t *testing.T) {
	expect(t, open(t, Config{}), "",
		step{py("datetime.date", "fromordinal", "1"), "0001-01-01"},
		step{py("datetime", "date.fromordinal", "1"), "0001-01-01"},
		step{py("xml.sax.saxutils", "escape", "<"), "&lt;"},
		step{py("json.JSONDecoder", "mro"), "[<class 'json.decoder.JSONDecoder'>, <class 'object'>]"},
		step{py("no_such_module", "f"), "fail: ModuleNotFoundError: No module named 'no_such_module'"},
		step{py("xml.nothing", "f"), "fail: AttributeError: ..."},
		step{py("xml.", "f"), "fail: AttributeError: ..."},
		step{py("math", "nothing"), "fail: AttributeError: ..."},
		step{py("math", ""), "fail: AttributeError: ..."},
		step{py("", ""), "fail: ValueError: ..."},
		step{py("math", "pi"), "fail: TypeError: 'float' object is not callable"},
		step{withTexts("py_other", "math", "sqrt"), "fail: there is no builtin 'py_other'"},
		step{py("math", "sqrt", "\xff"), "fail: the call cannot be sent: ..."},
		step{py("math", "sqrt", "9"), "3.0"},
	)
}

func TestJSON(t *testing.T) {
	expect(t, open(t, Config{}), "",
		step{pyJSON("copy", "copy", `[[1.50,null,true,1e-5,NaN,{"b":"é\u001b\u2028/","a":[]}]]`), "[1.5, null, true, 1e-05, NaN, {\"b\": \"é\\u001b\u2028/\", \"a\": []}]"},
		step{pyJSON("builtins", "str", `["\ud800"]`), "\"\uFFFD\""},
		step{pyJSON("builtins", "divmod", `[7, 2]`), "[3, 1]"},
		step{pyJSON("builtins", "sorted", `[[1, 3, 2], {"reverse": true}]`), "[3, 2, 1]"},
		step{pyJSON("builtins", "len", `[{"a": 1}, {}]`), "1"},
		step{pyJSON("builtins", "dict", `[{"handle": "door"}]`), `{"handle": "door"}`},
		step{pyJSON("math", "sqrt", `4`), "fail: the arguments must be a JSON list"},
		step{pyJSON("math", "sqrt", `[4,`), "fail: the arguments are not JSON: ..."},
		step{pyJSON("math", "sqrt", ``), "fail: the arguments are not JSON: ..."},
		step{pyJSON("math", "sqrt", strings.Repeat("[", 1<<20)), "fail: RecursionError: ..."},
		step{pyJSON("math", "sqrt", `["4"]`), "fail: TypeError: ..."},
	)
}

func TestHandles(t *testing.T) {
	expect(t, open(t, Config{}), "",
		step{pyNew("fractions", "Fraction", `[1, 3]`), "<Fraction #2>"},
		step{pyField(2, "denominator"), "3"},
		step{pyDo(2, "denominator.bit_length", `[]`), "2"},
		step{pyJSON("builtins", "sum", `[[{"handle": 2}], {"start": {"handle": 2}}]`), `{"handle": 3}`},
		step{pyJSON("builtins", "str", `[{"handle": 3}]`), `"2/3"`},
		step{pyNew("builtins", "dict", `[{"a": 1}]`), "<dict #4>"},
		step{pyJSON("builtins", "list", `[{"handle": 4}]`), `["a"]`},
		step{pyDo(4, "update", `[{"self": {"handle": 4}}]`), "null"},
		step{pyDo(4, "copy", `[]`), `{"handle": 5}`},
		step{pyNew("builtins", "slice", `[0]`), "<slice #6>"},
		step{pyField(6, "stop"), "0"},
		step{pyField(6, "start"), "fail: the field 'start' is None"},
		step{pyField(6, "middle"), "fail: AttributeError: ..."},
		step{pyClose(6), ""},
		step{pyClose(6), ""},
		step{pyField(6, "stop"), "fail: handle 6 is not open"},
		step{pyJSON("builtins", "str", `[{"handle": 1}]`), "fail: handle 1 is not open"},
		step{pyNew("io", "StringIO", `[]`), "<StringIO #7>"},
		step{pyJSON("builtins", "tuple", `[[{"handle": 7}]]`), `{"handle": 8}`},
		step{pyClose(7), ""},
		step{pyNew("operator", "getitem", `[{"handle": 8}, 0]`), "<StringIO #9>"},
		step{pyField(9, "closed"), "true"},
	)
	expect(t, open(t, Config{}), "",
		step{pyField(2, "denominator"), "fail: handle 2 is not open"},
		step{pyNew("builtins", "list", `[]`), "<list #2>"},
	)
}

func TestLimits(t *testing.T) {
	s := open(t, Config{})
	const tooLong = "fail: the result is longer than the limit of 64 MiB"
	expect(t, s, "",
		step{py("operator", "mul", "x", fmt.Sprint(maxResult)), strings.Repeat("x", maxResult)},
		step{py("operator", "mul", "x", fmt.Sprint(maxResult+1)), tooLong},
		step{py("operator", "mul", "é", fmt.Sprint(maxResult/2+1)), tooLong},
		step{run("raise OSError('x' * 100000)"), ("fail: OSError: " + strings.Repeat("x", 2000))[:len("fail: ")+2000]},
	)
}
