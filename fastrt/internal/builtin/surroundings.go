package builtin

import (
	"math/rand/v2"
	"time"

	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

var surroundings = []*Builtin{
	{Name: "env", Effect: "env", Params: []Role{Text, Text}, Result: SecretText, run: env},
	{Name: "now", Effect: "clock", Result: Int, run: now},
	{Name: "random", Effect: "rand", Params: []Role{Int}, Result: Int, run: random},
}

func env(c *call) (vm.Value, error) {
	if value, set := c.Request.Env[c.text(0)]; set {
		return vm.NewText(value), nil
	}
	return c.args[1].Share(), nil
}

func now(c *call) (vm.Value, error) {
	if frozen := c.Request.FreezeTime; frozen != nil {
		return vm.Value{Num: *frozen}, nil
	}
	return vm.Value{Num: time.Now().Unix()}, nil
}

func random(c *call) (vm.Value, error) {
	switch {
	case c.int(0) < 1:
		return vm.Value{}, vm.Fault(lang.BadRandomBound(c.int(0)))
	case c.Request.Seed == nil:
		return vm.Value{Num: rand.Int64N(c.int(0))}, nil
	case c.twister == nil:
		c.twister = newTwister(c.Request.Seed.Bytes())
	}
	return vm.Value{Num: int64(c.twister.below(uint64(c.int(0))))}, nil
}
