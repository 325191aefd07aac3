package guard

import (
	"errors"
	"math"
	"strconv"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/jsondoc"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/policy"
	"lockstep/reference/internal/value"
)

// maxArguments is the length in bytes of the longest arguments of a tool.
const maxArguments = 1 << 20

// A ToolCall is a call of a tool that a program asks for.
type ToolCall struct {
	Site
	Name, Arguments string
	TakesSecret     bool // the builtin can give a secret
}

// Tool permits, counts and records a call, and returns what to send.
func (g *Guard) Tool(call ToolCall) (*protocol.ToolCall, error) {
	manifest := g.policy.Manifest
	if manifest == nil {
		return nil, g.refuse(call.Site, lang.NoManifest(call.Builtin, call.Name))
	}
	tool, offered := manifest.Tools[call.Name]
	if !offered {
		return nil, g.refuse(call.Site, lang.ToolNotOffered(call.Builtin, call.Name, manifest.Names()))
	}
	arguments, err := readArguments(call.Arguments, tool)
	if err != nil {
		return nil, g.refuse(call.Site, lang.BadToolArguments(call.Name, err.Error()))
	}
	if tool.Secret && !call.TakesSecret {
		return nil, g.refuse(call.Site, lang.SecretTool(call.Name))
	}
	heldTo, err := g.permitTool(call, arguments)
	if err != nil {
		return nil, err
	}
	if err := g.countTool(call, tool); err != nil {
		return nil, err
	}
	sent := &protocol.ToolCall{ID: int(g.spent["tool"]), Name: call.Name, Arguments: jsondoc.Write(arguments.Map)}
	return sent, g.recorder.Tool(call.Name, call.Line, tool.Secret, heldTo)
}

// readArguments returns the object in text, which must fit the tool's schema.
func readArguments(text string, tool policy.Tool) (arguments jsondoc.Object, err error) {
	switch {
	case len(text) > maxArguments:
		return arguments, errors.New(lang.PolicyTooLarge(maxArguments))
	case lexical.IsBlank(text):
		text = "{}"
	}
	if arguments, err = jsondoc.ReadObject(text, jsondoc.Strict); err != nil {
		return arguments, err
	}
	return arguments, tool.Arguments.Check(jsondoc.Write(arguments.Map))
}

// A grantor is one of the two budgets that must allow a tool call.
type grantor struct {
	*budget.Budget
	name lang.Grantor
}

func (g *Guard) grantors() []grantor {
	return []grantor{{g.budget, lang.TheBudget}, {g.policy.Manifest.Allow, lang.TheManifest}}
}

// permitTool permits a tool and its arguments. It returns the grants whose patterns
// they matched, without repeats.
func (g *Guard) permitTool(call ToolCall, arguments jsondoc.Object) (heldTo []string, err error) {
	listed := map[string]bool{}
	for _, by := range g.grantors() {
		holds, granted := by.Tool(call.Name)
		if !granted {
			return nil, g.refuse(call.Site, lang.ToolNotGranted(call.Name, by.name))
		}
		for _, argument := range holds.Arguments() {
			matched := match(holds[argument], arguments.Field(argument))
			if matched == nil {
				return nil, g.refuse(call.Site, lang.ArgumentNotHeld(call.Name, argument, holds[argument].All, by.name))
			}
			for _, pattern := range matched {
				if grant := budget.HoldGrant(call.Name, argument, pattern); !listed[grant] {
					heldTo = append(heldTo, grant)
					listed[grant] = true
				}
			}
		}
	}
	return heldTo, nil
}

// match returns the patterns that a scalar, or the items of a list, match
// first. It returns nil unless there are some and all match.
func match(patterns budget.Patterns, v value.Value) (matched []string) {
	scalars := []value.Value{v}
	if list, ok := v.(*value.List); ok {
		scalars = list.Items
	}
	for _, scalar := range scalars {
		switch scalar.(type) {
		case nil, value.Null, *value.List, *value.Map:
			return nil
		}
		pattern, ok := patterns.Match(jsondoc.Content(scalar))
		if !ok {
			return nil
		}
		matched = append(matched, pattern)
	}
	return matched
}

// countTool spends one call of a tool, if every count and the cost allow it.
func (g *Guard) countTool(call ToolCall, tool policy.Tool) error {
	counts := []struct {
		name  string
		spent func(tool string, number, limit int64, by lang.Grantor) lang.Message
	}{
		{budget.ToolGrant(call.Name), lang.ToolCountSpent},
		{"tool", lang.ToolTotalSpent},
	}
	for _, count := range counts {
		number := g.spent[count.name] + 1
		for _, by := range g.grantors() {
			if limit, exhausted := by.Exhausted(count.name, number); exhausted {
				return g.refuse(call.Site, count.spent(call.Name, number, limit, by.name))
			}
		}
	}
	m := g.policy.Manifest
	if number := g.spent["tool"] + 1; m.MaxCalls != nil && number > *m.MaxCalls {
		return g.refuse(call.Site, lang.ToolTotalSpent(call.Name, number, *m.MaxCalls, lang.TheManifest))
	}
	if total := addCosts(g.cost, tool.Cost); m.MaxCost != nil && total > *m.MaxCost {
		return g.refuse(call.Site, lang.ToolCostSpent(call.Name, value.Float(total).String(), value.Float(*m.MaxCost).String(), m.Unit))
	}
	for _, count := range counts {
		g.spent[count.name]++
	}
	return nil
}

// addCosts returns a sum to six decimals, so that three times 0.1 is 0.3.
func addCosts(a, b float64) float64 {
	sum, _ := strconv.ParseFloat(strconv.FormatFloat(min(a+b, math.MaxFloat64), 'f', 6, 64), 64)
	return sum
}

// A ToolReply is what a reply says of its call, apart from the result.
type ToolReply struct {
	Cost              *float64 // nil for the manifest's
	Secret, Untrusted bool
}

// Replied charges for a call, and permits the program to see its reply.
func (g *Guard) Replied(call ToolCall, reply ToolReply) error {
	tool := g.policy.Manifest.Tools[call.Name]
	cost := tool.Cost
	if reply.Cost != nil {
		cost = *reply.Cost
	}
	g.cost = addCosts(g.cost, cost)
	g.recorder.Cost(g.cost)
	if (reply.Untrusted || tool.Untrusted) && g.taintedAt == 0 {
		if err := g.taint(call.Line); err != nil {
			return err
		}
	}
	if reply.Secret && !call.TakesSecret {
		return g.refuse(call.Site, lang.SecretTool(call.Name))
	}
	return nil
}

// afterTaint is the most that a run may do once it has had an untrusted answer.
const afterTaint = "io,clock,rand,fs:read,tool:files.read,tool:files.open"

func (g *Guard) taint(line int) error {
	bound, _ := budget.Parse(afterTaint, g.req.Dir) // it has no path, so it parses anywhere
	g.budget = budget.Meet(g.budget, bound)
	g.taintedAt = line
	return g.recorder.Taint(line, g.budget)
}
