package policy

import (
	"errors"
	"slices"
	"strings"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/realpath"
	"lockstep/reference/internal/value"
)

// A profile is a named budget.
type profile struct {
	name   string
	budget *budget.Budget
}

var builtInProfiles = map[string]string{
	"locked-down": "io",
	"default":     "io,clock,rand,fs:read:.",
	"trusted":     "io,env,clock,rand,fs:read,fs:write:.,net,tool",
}

// alwaysSafe holds the names that no unsafe profile may have.
var alwaysSafe = []string{"locked-down", "default"}

// systemModules holds the public Python modules that can run any program.
var systemModules = []string{
	"asyncio", "bdb", "builtins", "cProfile", "cffi", "cgitb", "code", "concurrent", "ctypes", "distutils",
	"doctest", "ensurepip", "gc", "idlelib", "imaplib", "imp", "importlib", "inspect", "logging", "mailcap",
	"marshal", "multiprocessing", "nt", "operator", "os", "pdb", "pickle", "pip", "pipes", "pkgutil",
	"platform", "posix", "profile", "pty", "pydoc", "rlcompleter", "runpy", "setuptools", "shelve",
	"signal", "site", "subprocess", "sys", "timeit", "tkinter", "trace", "turtle", "types", "typing",
	"unittest", "venv", "webbrowser", "winreg", "zipimport",
}

// profileOf returns the profile of a request, or nil if it has none.
func profileOf(req *protocol.Request) (*profile, error) {
	if req.ProfileFile != nil {
		p, err := readProfile(*req.ProfileFile, req.Dir)
		if err != nil {
			return nil, errors.New(lang.BadProfile(req.ProfileFile.Path, err.Error()))
		}
		return p, nil
	}
	if req.Profile == "" {
		return nil, nil
	}
	text, ok := builtInProfiles[req.Profile]
	if !ok {
		return nil, errors.New(lang.UnknownProfile(req.Profile))
	}
	b, err := budget.Parse(text, req.Dir)
	return &profile{req.Profile, b}, err
}

func readProfile(file protocol.File, dir string) (*profile, error) {
	top, err := open(file, []string{"lockstep.profile/1"}, "name", "allow", "unsafe")
	if err != nil {
		return nil, err
	}
	name, _ := top.text("name")
	if name == "" {
		return nil, top.wrongShape("name", lang.ShapeName)
	}
	b, err := top.allow(dir)
	if err != nil {
		return nil, err
	}
	mark, isBool := top.Field("unsafe").(value.Bool)
	switch unsafe, reaching := bool(mark), systemGrant(b); {
	case top.has("unsafe") && !isBool:
		return nil, top.wrongShape("unsafe", lang.ShapeBool)
	case unsafe && slices.Contains(alwaysSafe, name):
		return nil, errors.New(lang.MayNotBeUnsafe(name))
	case !unsafe && reaching != "":
		return nil, errors.New(lang.NeedsUnsafe(reaching))
	}
	return &profile{name, b}, nil
}

// systemGrant returns the first grant of b that reaches the whole system, or "".
func systemGrant(b *budget.Budget) string {
	if b.Grants("ffi") && b.Modules() == nil {
		return "ffi"
	}
	for _, module := range b.Modules() {
		if slices.Contains(systemModules, module) || strings.HasPrefix(module, "_") {
			return budget.Module(module).String()
		}
	}
	return ""
}

// narrow returns what is left of p under an override, which may not loosen it.
// Covering ignores credentials, so a deeper path could otherwise open them up.
func (p *profile) narrow(override *budget.Budget, credentials realpath.Credentials) (*budget.Budget, error) {
	if excess := override.Excess(p.budget); excess != nil {
		return nil, errors.New(lang.LoosensProfile(p.name, p.budget.String(), *excess))
	}
	for _, grant := range override.Paths() {
		if root, guarded := credentials.Root(grant.Path); guarded && !p.budget.Names(root, grant) {
			return nil, errors.New(lang.OverrideNamesCredentials(p.name, grant.String()))
		}
	}
	return budget.Meet(override, p.budget), nil
}
