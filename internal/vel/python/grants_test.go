package python

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhatIsNotGrantedIsReached(t *testing.T) {
	s := open(t, Config{})
	for _, c := range []struct{ granted, module, name, reached string }{
		{"math", "json", "dumps", "json"},
		{"random", "random", "_os.getcwd", "os"},
		{"random", "random._os", "getcwd", "os"},
		{"random", "random", "_urandom", "os"},
		{"shlex", "shlex", "os.getcwd", "os"},
		{"shlex", "shlex", "StringIO", "io"},
		{"logging", "logging.os", "system", "os"},
		{"logging", "logging", "lastResort.stream.write", "io"},
		{"os", "os.path", "sys.getrecursionlimit", "sys"},
		{"shutil", "shutil", "os.path.join", "os"},
		{"tarfile", "tarfile", "bltn_open", "io"},
		{"codecs", "codecs", "builtins.abs", "builtins"},
		{"uuid", "uuid", "int_", "builtins"},
		{"statistics", "statistics", "sqrt", "math"},
		{"statistics", "statistics", "Fraction", "fractions"},
		{"glob os", "glob", "os.sys.getrecursionlimit", "sys"},
	} {
		expect(t, s, c.granted, step{py(c.module, c.name), "reached " + c.reached})
	}
}

func TestOrdinaryUseNeedsOneGrant(t *testing.T) {
	s := open(t, Config{})
	for _, c := range []step{
		{py("math", "sqrt", "4"), "2.0"},
		{py("math", "pi.is_integer"), "False"},
		{py("datetime", "date.today"), "2..."},
		{py("os", "path.join", "a", "b"), filepath.Join("a", "b")},
		{py("os", "path.exists", "no such file"), "False"},
		{py("os", "environ.get", "UNSET"), "None"},
		{py("os", "strerror", "2"), "No such file..."},
		{py("random", "randint", "3", "3"), "3"},
		{py("secrets", "choice", "a"), "a"},
		{py("hmac", "compare_digest", "a", "a"), "True"},
		{py("string", "digits.find", "7"), "7"},
		{py("decimal", "Decimal", "3"), "3"},
		{py("_csv", "field_size_limit"), "131072"},
		{py("builtins", "str.upper", "a"), "A"},
	} {
		expect(t, s, c.call.Module, c)
	}
	expect(t, s, "os shlex", step{py("shlex", "os.path.basename", "a/b"), "b"})
	expect(t, s, "", step{py("shlex", "os.path.basename", "a/b"), "b"})
}

func TestAHandlesMethodsNeedNoGrantOfTheirOwn(t *testing.T) {
	s := open(t, Config{Dir: t.TempDir()})
	expect(t, s, "sqlite3",
		step{pyNew("sqlite3", "connect", `[":memory:"]`), "<Connection #2>"},
		step{pyDo(2, "execute", `["SELECT 1, 'a'"]`), `{"handle": 3}`},
		step{pyJSON("sqlite3", "Cursor.fetchall", `[{"handle": 3}]`), `[[1, "a"]]`},
		step{pyField(2, "total_changes"), "0"},
	)
	expect(t, s, "tempfile",
		step{pyNew("tempfile", "TemporaryFile", `["w+", {"dir": "."}]`), "<..."},
		step{pyDo(4, "write", `["abc"]`), "3"},
	)
	expect(t, s, "collections",
		step{pyNew("collections", "Counter", `["aab"]`), "<Counter #5>"},
		step{pyDo(5, "get", `["a"]`), "2"},
	)
}

func TestAHandleLeadsToNoOtherModule(t *testing.T) {
	s := open(t, Config{})
	expect(t, s, "importlib",
		step{pyNew("importlib", "import_module", `["os"]`), "reached os"},
		step{pyJSON("importlib", "import_module", `["os"]`), "reached os"},
	)
	expect(t, s, "importlib shlex",
		step{pyNew("importlib", "import_module", `["shlex"]`), "<module #2>"},
		step{pyDo(2, "quote", `["a b"]`), `"'a b'"`},
		step{pyField(2, "os"), "reached os"},
		step{pyDo(2, "os.getcwd", `[]`), "reached os"},
	)
	expect(t, s, "importlib",
		step{pyDo(2, "quote", `["a b"]`), "reached shlex"},
		step{pyJSON("importlib", "reload", `[{"handle": 2}]`), "reached shlex"},
	)
	expect(t, s, "difflib",
		step{pyNew("difflib", "unified_diff", `[[], []]`), "<generator #3>"},
		step{pyDo(3, "gi_frame.f_builtins.get", `["abs"]`), "reached builtins"},
	)
	expect(t, s, "sys", step{pyNew("sys", "modules.get", `["os"]`), "reached os"})
	expect(t, s, "pydoc", step{pyNew("pydoc", "locate", `["os.getcwd"]`), "reached os"})
}

func TestAnUngrantedModuleIsNotImported(t *testing.T) {
	s := open(t, Config{})
	expect(t, s, "math", step{py("colorsys", "rgb_to_hsv"), "reached colorsys"})
	expect(t, s, "", step{eval("'colorsys' in __import__('sys').modules"), "False"})
}

func TestNothingIsImportedFromTheWorkingDirectory(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"json.py", "shlex.py", "local.py"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("def dumps(x): return 'local'\nquote = dumps\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, open(t, Config{Dir: dir, Env: []string{"PYTHONPATH=" + dir}}), "json local shlex",
		step{py("json", "dumps", "1"), "1"},
		step{py("shlex", "quote", "a"), "a"},
		step{py("local", "dumps", "1"), "fail: ModuleNotFoundError: ..."},
	)
}
