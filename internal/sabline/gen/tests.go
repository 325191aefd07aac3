package gen

import "strconv"

// declareTests declares a few test functions that call what the program has, and
// one among them that calls main. It returns their effects.
func (g *generator) declareTests(main *signature) (used effects) {
	g.fuel += 100
	count := g.between(2, 4)
	callsMain := g.below(count)
	for i := range count {
		result, allowed := oneOf(g.Choices, boolType, boolType, boolType, unitType, g.paletteType()), g.ambient()
		body := g.testBody
		if i == callsMain {
			allowed |= main.effects
			body = func() {
				g.perform(main)
				g.finish()
			}
		}
		// The names count down, so that source order is not their sorted order.
		used |= g.function("test_"+strconv.Itoa(count-i), nil, result, allowed, g.with(withFailures), body).effects
	}
	return used
}

// testBody often ends a test early, since what that leaves behind must not reach the next.
func (g *generator) testBody() {
	g.letStatement()
	g.performOrPrint(g.functions)
	g.statements(0, 2)
	switch {
	case g.chance(25):
		g.fault()
	case g.fallible:
		g.earlyExit()
	}
	g.finish()
}
