package builtin

import (
	"os"
	"strings"
	"unicode/utf8"

	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
	"lockstep/protocol"
)

var files = []*Builtin{
	{Name: "read_file", Effect: "fs", Params: []Role{Text}, Result: Text, Fallible: true, run: readFile},
	{Name: "read_file_secret", Effect: "fs", Params: []Role{Text}, Result: SecretText, Fallible: true, Yields: true, run: readFile},
	{Name: "write_file", Effect: "fs", Params: []Role{Text, Any}, run: writeFile},
	{Name: "file_exists", Effect: "fs", Params: []Role{Text}, Result: Bool, run: fileExists},
}

func hasNUL(path string) bool { return strings.Contains(path, "\x00") }

// permitPath holds the path in the first argument to the budget, for use in any of
// the directions, and returns it resolved.
func (c *call) permitPath(directions ...budget.Direction) (resolved string, err error) {
	granted := c.Policy.Budget
	path := c.text(0)
	resolved = c.Policy.Dir.Resolve(path)
	if directions[0] == budget.Read {
		// No grant lets credentials into a plain Text.
		if root := c.Policy.CredentialRoot(resolved); root != "" && (c.Result == Text || !granted.Names(root, resolved, directions...)) {
			return "", c.refuse(lang.CredentialsGuarded(c.Name, path, resolved))
		}
	}
	grant, ok := granted.PermitsPath(resolved, directions...)
	if !ok {
		return "", c.refuse(lang.PathNotGranted(c.Name, path, resolved))
	}
	c.Audit.Grant(grant)
	return resolved, c.count()
}

func readFile(c *call) (vm.Value, error) {
	path := c.text(0)
	limit := c.Policy.MaxRead
	if hasNUL(path) {
		return vm.Value{}, vm.Failure(lang.CannotRead(path, lang.CauseNUL))
	}
	resolved, err := c.permitPath(budget.Read)
	if err != nil {
		return vm.Value{}, err
	}
	if info, err := os.Stat(resolved); err == nil && !info.IsDir() && info.Size() > limit {
		return vm.Value{}, c.refuse(lang.FileTooLarge(path, info.Size(), limit))
	}
	const hopeless = 2 * vm.MaxText // more is too long for a Text even if it is all CR LF
	file := protocol.ReadFile(resolved, min(limit, hopeless))
	switch size := int64(len(file.Data)); {
	case file.Fault != "":
		return vm.Value{}, vm.Failure(lang.CannotRead(path, file.Fault))
	case size > limit:
		return vm.Value{}, c.refuse(lang.FileTooLarge(path, size, limit))
	case size <= hopeless && !utf8.Valid(file.Data):
		return vm.Value{}, vm.Failure(lang.CannotRead(path, lang.CauseNotUTF8))
	}
	return c.bounded(strings.ReplaceAll(strings.ReplaceAll(string(file.Data), "\r\n", "\n"), "\r", "\n"))
}

func writeFile(c *call) (nothing vm.Value, err error) {
	path := c.text(0)
	if hasNUL(path) {
		return nothing, vm.Fault(lang.CannotWrite(path, lang.CauseNUL))
	}
	resolved, err := c.permitPath(budget.Write)
	if err != nil {
		return nothing, err
	}
	text, err := c.WriteAside(func(w *vm.Writer) { w.Value(c.args[1]) })
	if err != nil {
		return nothing, err
	}
	if c.Policy.IsCeiling(resolved) {
		return nothing, vm.Fault(lang.CannotWrite(path, lang.CauseCeiling))
	}
	if err := os.WriteFile(resolved, []byte(text.Text().String()), 0o666); err != nil {
		return nothing, vm.Fault(lang.CannotWrite(path, protocol.Fault(err)))
	}
	return nothing, nil
}

func fileExists(c *call) (vm.Value, error) {
	if hasNUL(c.text(0)) {
		return vm.Value{Num: vm.Bool(false)}, nil
	}
	resolved, err := c.permitPath(budget.Read, budget.Write)
	if err != nil {
		return vm.Value{}, err
	}
	_, err = os.Stat(resolved)
	return vm.Value{Num: vm.Bool(err == nil)}, nil
}
