package guard

import (
	"strings"

	"lockstep/lang"
	"lockstep/reference/internal/budget"
)

// Modules returns the modules to which ffi is scoped, sorted.
func (g *Guard) Modules() []string { return g.budget.Modules() }

// Module permits the use of a Python module, which may go on into attributes.
func (g *Guard) Module(at Site, dotted string) error {
	module, attributes, _ := strings.Cut(dotted, ".")
	if !g.permits(budget.Module(module)) {
		return g.RefuseModule(at, module)
	}
	return g.Attributes(at, attributes)
}

// Attributes permits a chain of Python attributes, of which none may be private.
func (g *Guard) Attributes(at Site, dotted string) error {
	for attribute := range strings.SplitSeq(dotted, ".") {
		if strings.HasPrefix(attribute, "_") {
			return g.refuse(at, lang.PrivateAttribute(at.Builtin, attribute))
		}
	}
	return nil
}

// RefuseModule ends the run for reaching a module that is not granted.
func (g *Guard) RefuseModule(at Site, module string) error {
	return g.refuse(at, lang.ModuleNotGranted(at.Builtin, module))
}
