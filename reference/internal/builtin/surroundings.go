package builtin

import (
	"math/rand/v2"
	"time"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/twister"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var surroundings = []*Builtin{
	{Name: "env", Effect: "env", Forms: []Form{takes(types.Text, types.Text).gives(secretText)}, Run: env},
	{Name: "now", Effect: "clock", Forms: []Form{takes().gives(types.Int)}, Run: now},
	{Name: "random", Effect: "rand", Forms: []Form{takes(types.Int).gives(types.Int)}, Run: random},
}

func env(c Call, args Args) (value.Value, error) {
	if setting, set := c.Request.Env[args.text(0)]; set {
		return value.NewText(setting), nil
	}
	return args[1], nil
}

func now(c Call, _ Args) (value.Value, error) {
	if frozen := c.Request.FreezeTime; frozen != nil {
		return value.Int(*frozen), nil
	}
	return value.Int(time.Now().Unix()), nil
}

func random(c Call, args Args) (value.Value, error) {
	bound := args.int(0)
	switch {
	case bound < 1:
		return nil, problem.New(lang.BadRandomBound(bound))
	case c.Request.Seed == nil:
		return value.Int(rand.Int64N(bound)), nil
	case c.seeded == nil:
		c.seeded = twister.New(c.Request.Seed)
	}
	return value.Int(c.seeded.Below(bound)), nil
}
