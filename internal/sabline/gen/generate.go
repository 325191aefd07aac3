package gen

import (
	"slices"
	"strconv"
)

// A generator makes one sample. It emits statements in the order of the source,
// and knows at each point which variables hold what, so it never has to go back.
type generator struct {
	*Choices
	features
	frame // of the function being written
	world
	scale

	sample *Sample
	file   *Node // the one being written
	// fuel is how many more expressions may be other than the simplest. It bounds
	// the program, whatever the choices.
	fuel int

	// palette is the few types that most values have, so that they often meet.
	palette    []*typ
	records    []*typ
	currencies []*typ

	builtins  []*signature // that the features allow
	functions []*signature // the program's own and the standard library's
	uncalled  []*signature // the program's own that nothing calls yet
	declared  int          // functions so far
	forms     []form
}

// Generate makes a well-typed program, with all that it needs to run. Most such
// programs run to their end in a few hundred steps, printing what they compute.
func Generate(c *Choices) *Sample { return generate(c, &Sample{}) }

// GenerateTests is [Generate] with test functions added, which call main and the
// program's other functions. They end in every way that a test can.
func GenerateTests(c *Choices) *Sample { return generate(c, &Sample{Test: true}) }

func generate(c *Choices, sample *Sample) *Sample {
	g := &generator{Choices: c, features: chooseFeatures(c), sample: sample, file: node("file", ""), fuel: 400}
	g.sample.Sources = []File{{Name: Entry}}
	g.sample.trees = []*Node{g.file}
	g.network = networkBuiltins
	g.chooseScale()
	if g.with(withStandard) {
		g.importStandard()
	}
	for _, f := range builtins {
		if g.with(f.needs) {
			g.builtins = append(g.builtins, f.signatures...)
		}
	}
	if g.mayBeSlow() {
		g.builtins = slices.DeleteFunc(g.builtins, walks)
	}
	g.forms = slices.DeleteFunc(statementForms(), func(f form) bool { return !g.with(f.needs) })

	g.choosePalette()
	if g.with(withLibraries) {
		g.library(oneOf(c, "shapes.vel", "lib/shapes.vel"), "shapes")
		if g.chance(25) {
			g.library("extras.vel", "extras")
		}
	}
	g.declareFunctions()
	main := g.function("main", nil, unitType, g.ambient(), false, g.mainBody)
	used := main.effects
	if sample.Test {
		used |= g.declareTests(main)
	}

	g.provide()
	if g.with(withScale) {
		g.provideScale()
	}
	g.grant(used)
	for i, tree := range g.sample.trees {
		g.sample.Sources[i].Text = Print(tree)
	}
	return g.sample
}

// ambient returns the effects that may be had anywhere, as those of external calls may not.
func (g *generator) ambient() effects {
	set := ioEffect
	if g.with(withSecrets) {
		set |= envEffect
	}
	if g.features&(withSecrets|withFiles|withTools) != 0 {
		set |= declassifyEffect
	}
	if g.with(withChance) {
		set |= clockEffect | randEffect
	}
	return set
}

func (g *generator) importStandard() {
	m := pick(g.Choices, standardModules)
	g.features |= m.brings
	alias := m.name
	if m.name == "std" && !g.chance(20) {
		alias = ""
	}
	g.addImport(m.name+".vel", alias)
	for _, s := range m.signatures {
		s = s.under(alias)
		if s.effects == netEffect {
			g.network = append(slices.Clip(g.network), s)
		} else {
			g.functions = append(g.functions, s)
		}
	}
	g.uncalled = append(g.uncalled, pick(g.Choices, g.functions), pick(g.Choices, g.functions))
}

// library writes a file of functions, and imports it flat or under the alias.
func (g *generator) library(path, alias string) {
	importer := g.file
	known := len(g.functions)
	g.file = node("file", "")
	g.sample.Sources = append(g.sample.Sources, File{Name: path})
	g.sample.trees = append(g.sample.trees, g.file)
	g.ordinaryFunction()
	if g.chance(50) {
		g.declareFunctions()
	}
	g.file = importer

	if !g.chance(55) {
		alias = ""
	}
	g.addImport(path, alias)
	for _, s := range g.functions[known:] {
		*s = *s.under(alias)
	}
}

func (g *generator) addImport(path, alias string) {
	n := node("import", path)
	if alias != "" {
		n.add(node("alias", alias))
	}
	g.file.Children = slices.Insert(g.file.Children, 0, n)
}

// under returns s as it is seen through an import with the alias, if there is one.
func (s *signature) under(alias string) *signature {
	if alias == "" {
		return s
	}
	seen := *s
	seen.name = alias + "." + s.name
	seen.value = nil
	return &seen
}

// mainBody writes statements with the external calls among them, and sees that every
// function is called.
func (g *generator) mainBody() {
	if g.with(withSecrets) {
		g.bind(g.secret(secretText, 0), secretText)
	}
	for range g.between(1, 2) {
		g.letStatement()
	}
	if g.with(withScale) {
		g.largeThings()
	}
	if g.with(withNesting) {
		g.nestedUpdates()
	}
	calls := g.chooseExternalCalls()
	for _, write := range calls {
		g.statements(0, 1)
		write()
	}
	g.statements(max(2-len(calls), 0), max(5-len(calls), 1))
	for len(g.uncalled) > 0 {
		s := g.uncalled[len(g.uncalled)-1]
		g.uncalled = g.uncalled[:len(g.uncalled)-1]
		g.perform(s)
	}
	g.showVariables(0)
	switch {
	case g.with(withFault):
		g.fault()
	case g.with(withConsole) && g.chance(15):
		g.perform(exitBuiltin[0])
	}
}

// functionName returns a name that no function or variable has.
func (g *generator) functionName(stem string) string {
	g.declared++
	return stem + "_" + strconv.Itoa(g.declared)
}
