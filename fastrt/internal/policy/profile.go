package policy

import (
	"errors"
	"slices"
	"strings"

	"lockstep/fastrt/internal/jsondoc"
	"lockstep/lang"
	"lockstep/protocol"
)

var profileFormat = format{[]string{"lockstep.profile/1"}, []string{"name", "allow", "unsafe"}}

var builtInProfiles = map[string]struct {
	allow      string
	alwaysSafe bool // whether a file of this name may not be unsafe
}{
	"locked-down": {"io", true},
	"default":     {"io,clock,rand,fs:read:.", true},
	"trusted":     {"io,env,clock,rand,fs:read,fs:write:.,net,tool", false},
}

// systemModules can run any program. So can the insides of one, whose names start with "_".
var systemModules = strings.Fields(`asyncio bdb builtins cProfile cffi cgitb code concurrent ctypes distutils doctest
	ensurepip gc idlelib imaplib imp importlib inspect logging mailcap marshal multiprocessing nt operator os pdb pickle
	pip pipes pkgutil platform posix profile pty pydoc rlcompleter runpy setuptools shelve signal site subprocess sys
	timeit tkinter trace turtle types typing unittest venv webbrowser winreg zipimport`)

func (p *Policy) builtInProfile(name string) (err error) {
	profile, ok := builtInProfiles[name]
	if !ok {
		return errors.New(lang.UnknownProfile(name))
	}
	p.Profile = name
	p.Budget, err = p.Parse(profile.allow)
	return err
}

func (p *Policy) readProfile(file *protocol.File) error {
	doc, err := profileFormat.read(file)
	if err == nil {
		err = p.adoptProfile(doc)
	}
	if err != nil {
		return errors.New(lang.BadProfile(file.Path, err.Error()))
	}
	return nil
}

func (p *Policy) adoptProfile(doc jsondoc.Value) (err error) {
	name := doc.Field("name")
	if name.Kind() != jsondoc.String || name.Text() == "" {
		return wrongShape("name", lang.ShapeName)
	}
	p.Profile = name.Text()
	if p.Budget, err = p.allowOf(doc); err != nil {
		return err
	}
	switch doc.Field("unsafe").Kind() {
	case jsondoc.Missing, jsondoc.False:
		return p.needSafe()
	case jsondoc.True:
		if builtInProfiles[p.Profile].alwaysSafe {
			return errors.New(lang.MayNotBeUnsafe(p.Profile))
		}
		return nil
	}
	return wrongShape("unsafe", lang.ShapeBool)
}

// needSafe refuses a budget that reaches the whole system.
func (p *Policy) needSafe() error {
	modules := p.Budget.Modules()
	if modules == nil && p.Budget.Grants("ffi") {
		return errors.New(lang.NeedsUnsafe("ffi"))
	}
	for _, module := range modules {
		if slices.Contains(systemModules, module) || strings.HasPrefix(module, "_") {
			return errors.New(lang.NeedsUnsafe("ffi:" + module))
		}
	}
	return nil
}

// override narrows the profile's budget to allow.
func (p *Policy) override(allow string) error {
	asked, err := p.Parse(allow)
	if err != nil {
		return err
	}
	if excess := asked.Excess(p.Budget); excess != nil {
		return errors.New(lang.LoosensProfile(p.Profile, p.Budget.String(), *excess))
	}
	for _, g := range asked.Paths() {
		if root := p.CredentialRoot(g.Path); root != "" && !p.Budget.Names(root, g.Path, g.Direction) {
			return errors.New(lang.OverrideNamesCredentials(p.Profile, g.String()))
		}
	}
	p.Budget = asked.Meet(p.Budget)
	return nil
}
