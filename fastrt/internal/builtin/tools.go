package builtin

import (
	"math"
	"slices"
	"strconv"

	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/jsondoc"
	"lockstep/fastrt/internal/policy"
	"lockstep/fastrt/internal/scalar"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
	"lockstep/protocol"
)

var tools = yielding([]*Builtin{
	{Name: "tool", Effect: "tool", Params: []Role{Text, Text}, Result: Text, Fallible: true, run: callTool},
	{Name: "tool_secret", Effect: "tool", Params: []Role{Text, Text}, Result: SecretText, Fallible: true, run: callTool},
})

// toolUse is what a run's tool calls have come to.
type toolUse struct {
	calls     int64
	callsOf   map[string]int64
	spent     float64
	taintedAt int32 // the line of the first untrusted answer, or 0
}

func callTool(c *call) (vm.Value, error) {
	name := c.text(0)
	manifest := c.Policy.Manifest
	if manifest == nil {
		return vm.Value{}, c.refuse(lang.NoManifest(c.Name, name))
	}
	offer, offered := manifest.Offers[name]
	if !offered {
		return vm.Value{}, c.refuse(lang.ToolNotOffered(c.Name, name, manifest.Names))
	}
	arguments, rewritten, err := offer.Arguments(c.text(1))
	switch {
	case err != nil:
		return vm.Value{}, c.refuse(lang.BadToolArguments(name, err.Error()))
	case offer.Secret && c.Result != SecretText:
		return vm.Value{}, c.refuse(lang.SecretTool(name))
	}
	heldTo, err := c.permitTool(name, arguments)
	if err == nil {
		err = c.spendCall(name, offer.Cost)
	}
	if err != nil {
		return vm.Value{}, err
	}
	c.Audit.Tool(name, c.Line(), offer.Secret, heldTo)
	answer, err := c.Host.Call(protocol.Call{Tool: &protocol.ToolCall{ID: int(c.calls), Name: name, Arguments: rewritten}})
	if err != nil {
		return vm.Value{}, err
	}
	r, why := readReply(answer, c.calls, offer.Cost)
	if why != "" {
		return vm.Value{}, vm.Fault(lang.ExchangeBroken(int(c.calls), why))
	}
	r.untrusted = r.untrusted || offer.Untrusted
	return c.accept(name, r)
}

// A grantor is one of the two budgets that bind a tool call.
type grantor struct {
	*budget.Budget
	by lang.Grantor
}

func (c *call) grantors() [2]grantor {
	return [...]grantor{{c.Policy.Budget, lang.TheBudget}, {c.Policy.Manifest.Allow, lang.TheManifest}}
}

// permitTool holds a call to the grants, and returns the patterns that it matched.
func (c *call) permitTool(name string, arguments jsondoc.Value) (heldTo []string, err error) {
	listed := map[string]bool{}
	for _, g := range c.grantors() {
		tool, granted := g.Tool(name)
		if !granted {
			return nil, c.refuse(lang.ToolNotGranted(name, g.by))
		}
		for _, hold := range tool.Holds {
			patterns := matchAll(hold, arguments.Field(hold.Argument))
			if patterns == nil {
				return nil, c.refuse(lang.ArgumentNotHeld(name, hold.Argument, hold.Patterns, g.by))
			}
			for _, pattern := range patterns {
				if grant := hold.Grant(name, pattern); !listed[grant] {
					listed[grant] = true
					heldTo = append(heldTo, grant)
				}
			}
		}
	}
	return heldTo, nil
}

// matchAll returns the pattern that a scalar matches, or one for each distinct
// item of a list. It returns nil if anything does not match.
func matchAll(hold budget.Hold, argument jsondoc.Value) (patterns []string) {
	values := []jsondoc.Value{argument}
	if argument.Kind() == jsondoc.Array {
		values = slices.Collect(argument.Items())
	}
	tried := map[string]bool{}
	for _, v := range values {
		switch v.Kind() {
		case jsondoc.Missing, jsondoc.Null, jsondoc.Array, jsondoc.Object:
			return nil
		}
		if text := v.Text(); !tried[text] {
			pattern, ok := hold.Match(text)
			if !ok {
				return nil
			}
			tried[text] = true
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// spendCall counts one more call of a tool, unless that would pass a limit.
func (c *call) spendCall(name string, cost float64) error {
	own, total, manifest := c.callsOf[name]+1, c.calls+1, c.Policy.Manifest
	for _, g := range c.grantors() {
		tool, _ := g.Tool(name)
		if limit, refuses := tool.Count.Refuses(own); refuses {
			return c.refuse(lang.ToolCountSpent(name, own, limit, g.by))
		}
	}
	for _, g := range c.grantors() {
		if limit, refuses := g.Count("tool").Refuses(total); refuses {
			return c.refuse(lang.ToolTotalSpent(name, total, limit, g.by))
		}
	}
	if limit := manifest.Calls; limit != nil && total > *limit {
		return c.refuse(lang.ToolTotalSpent(name, total, *limit, lang.TheManifest))
	}
	if sum, limit := addCost(c.spent, cost), manifest.Cost; limit != nil && sum > *limit {
		return c.refuse(lang.ToolCostSpent(name, scalar.FormatFloat(sum), scalar.FormatFloat(*limit), manifest.Unit))
	}
	if c.callsOf == nil {
		c.callsOf = map[string]int64{}
	}
	c.callsOf[name] = own
	c.calls = total
	return nil
}

// addCost returns a + b to six decimals, and no more than the largest Float.
func addCost(a, b float64) float64 {
	sum, _ := strconv.ParseFloat(strconv.FormatFloat(min(a+b, math.MaxFloat64), 'f', 6, 64), 64)
	return sum
}

// A reply is what a tool said.
type reply struct {
	text                      string
	cost                      float64
	failed, secret, untrusted bool
}

// readReply reads the answer to call id, or says why that cannot be done. cost
// is what a reply that names none is charged.
func readReply(answer protocol.Answer, id int64, cost float64) (r reply, why string) {
	if answer.Fail != "" {
		return r, answer.Fail
	}
	object, err := jsondoc.Parse(answer.Text, jsondoc.Strict)
	if err != nil || object.Kind() != jsondoc.Object {
		return r, lang.ReplyNotObject
	}
	if given, ok := object.Field("id").Int(); !ok || given != id {
		return r, lang.ReplyWrongID
	}
	holds := func(key string, blanks ...jsondoc.Kind) bool {
		kind := object.Field(key).Kind()
		return kind != jsondoc.Missing && !slices.Contains(blanks, kind)
	}
	r = reply{
		cost:      cost,
		failed:    holds("error"),
		secret:    holds("secret", jsondoc.Null, jsondoc.False),
		untrusted: holds("untrusted", jsondoc.Null, jsondoc.False),
	}
	switch {
	case r.failed == holds("result"):
		return r, lang.ReplyAmbiguous
	case r.failed:
		r.text = object.Field("error").Text()
	default:
		r.text = object.Field("result").Text()
	}
	if holds("cost", jsondoc.Null) {
		var ok bool
		if r.cost, ok = policy.Cost(object.Field("cost")); !ok {
			return r, lang.ReplyBadCost
		}
	}
	return r, ""
}

// accept charges for a reply, and gives it to the program if it may have it.
func (c *call) accept(name string, r reply) (vm.Value, error) {
	c.spent = addCost(c.spent, r.cost)
	c.Audit.Cost(c.spent)
	if r.untrusted && c.taintedAt == 0 {
		c.taintedAt = c.Line()
		c.Policy.Taint()
		c.Audit.Taint(c.taintedAt, c.Policy.Budget.String())
	}
	switch {
	case r.secret && c.Result != SecretText:
		return vm.Value{}, c.refuse(lang.SecretTool(name))
	case r.failed:
		return vm.Value{}, vm.Failure(lang.ToolFailed(name, r.text))
	}
	return vm.NewText(r.text), nil
}
