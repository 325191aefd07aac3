package gen

// features is a set of parts of the language. A program has only a few, since a
// fault that needs two of them to meet often is lost among all the rest.
type features uint64

const (
	withFloats features = 1 << iota
	withTexts           // the builtins on texts
	withLists
	withMaps
	withRecords
	withMoney
	withJSON
	withDigests
	withLambdas
	withGenerics
	withFailures
	withContracts
	withLoops
	withRecursion
	withAliasing // old values that outlive updates
	withNesting  // updates of values inside others
	withRetyping
	withUnset    // variables that are read outside the block that binds them
	withOddNames // locals named as builtins, functions and contextual words
	withEdges    // numbers at boundaries
	withUnicode
	withEmpties
	withLong  // containers of dozens of items
	withScale // something as large as 2^8, 2^12 or 2^16
	withSecrets
	withLibraries // the program's own
	withStandard  // the standard library
	withConsole
	withChance // the clock and random numbers
	withFiles
	withNetwork
	withPython
	withTools
	withFault // a statement that is meant to end the run
)

// shares says how many programs in a hundred choose each feature. Some bring another.
var shares = []struct {
	feature features
	percent int
}{
	{withFloats, 25}, {withTexts, 25}, {withLists, 40}, {withMaps, 28}, {withRecords, 28},
	{withMoney, 12}, {withJSON, 9}, {withDigests, 6}, {withLambdas, 25}, {withGenerics, 18},
	{withFailures, 28}, {withContracts, 18}, {withLoops, 45}, {withRecursion, 12},
	{withAliasing | withLists, 30}, {withRetyping, 12}, {withUnset, 5}, {withOddNames, 8},
	{withEdges, 25}, {withUnicode, 25}, {withEmpties, 20}, {withLong | withLists, 7},
	{withSecrets, 9}, {withLibraries, 10}, {withStandard, 10}, {withConsole, 8}, {withChance, 6},
	{withFiles, 7}, {withNetwork, 8}, {withPython, 5}, {withTools, 8}, {withFault, 7},
	{withNesting, 15}, {withScale, 5},
}

func chooseFeatures(c *Choices) features {
	var set features
	for _, share := range shares {
		if c.chance(share.percent) {
			set |= share.feature
		}
	}
	return set
}

func (set features) with(all features) bool { return set&all == all }

// effects is a set of effects.
type effects uint16

const (
	ioEffect effects = 1 << iota
	envEffect
	fsEffect
	netEffect
	clockEffect
	randEffect
	ffiEffect
	declassifyEffect
	toolEffect
)

// effectNames is in the order of the bits.
var effectNames = []string{"io", "env", "fs", "net", "clock", "rand", "ffi", "declassify", "tool"}

func (set effects) within(other effects) bool { return set&^other == 0 }

func (set effects) names() []string {
	var names []string
	for i, name := range effectNames {
		if set&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
