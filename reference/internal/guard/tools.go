package guard

import (
	"cmp"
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

// maxArguments is the length, in bytes, of the longest arguments of a tool call.
const maxArguments = 1 << 20

// taintedBudget is the most that a run keeps after an untrusted answer.
const taintedBudget = "io,clock,rand,fs:read,tool:" + protocol.ReadTool + ",tool:" + protocol.OpenTool

// A ToolCall is a call of a tool that a program asks for.
type ToolCall struct {
	Site
	Name, Arguments string
	TakesSecret     bool // the builtin can give a secret
}

// A ToolReply is what a reply says of its call, apart from the result.
type ToolReply struct {
	Cost              *float64 // nil for the manifest's
	Secret, Untrusted bool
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

	byBudget := grantor{lang.TheBudget, g.budget}
	byManifest := grantor{lang.TheManifest, manifest.Allow}
	this, all := budget.Tool(call.Name), budget.Plain("tool")
	objection := cmp.Or(
		byBudget.toolMissing(call.Name),
		byBudget.argumentUnmatched(call.Name, arguments),
		byManifest.toolMissing(call.Name),
		byManifest.argumentUnmatched(call.Name, arguments),
		byBudget.countSpent(call.Name, g.spent[this]+1),
		byManifest.countSpent(call.Name, g.spent[this]+1),
		byBudget.totalSpent(call.Name, g.spent[all]+1),
		byManifest.totalSpent(call.Name, g.spent[all]+1),
		callsPastCeiling(manifest, call.Name, g.spent[all]+1),
		costPastCeiling(manifest, call.Name, addCosts(g.cost, tool.Cost)),
	)
	if objection != nil {
		return nil, g.refuse(call.Site, *objection)
	}

	g.spent[this]++
	g.spent[all]++
	err = g.recorder.Tool(call.Name, call.Line, tool.Secret, heldTo(call.Name, arguments, byBudget, byManifest))
	return &protocol.ToolCall{ID: int(g.spent[all]), Name: call.Name, Arguments: jsondoc.Write(arguments.Map)}, err
}

// readArguments returns the object in text, if it fits the tool's schema.
func readArguments(text string, tool policy.Tool) (jsondoc.Object, error) {
	if len(text) > maxArguments {
		return jsondoc.Object{}, errors.New(lang.PolicyTooLarge(maxArguments))
	}
	if lexical.IsBlank(text) {
		text = "{}"
	}
	arguments, err := jsondoc.ReadObject(text, jsondoc.Strict)
	if err != nil {
		return jsondoc.Object{}, err
	}
	return arguments, tool.Arguments.Check(jsondoc.Write(arguments.Map))
}

// callsPastCeiling objects to a call whose number is past the manifest's ceiling.
func callsPastCeiling(m *policy.Manifest, tool string, number int64) *lang.Message {
	if m.MaxCalls != nil && number > *m.MaxCalls {
		return new(lang.ToolTotalSpent(tool, number, *m.MaxCalls, lang.TheManifest))
	}
	return nil
}

// costPastCeiling objects to a call that would bring the cost past the manifest's ceiling.
func costPastCeiling(m *policy.Manifest, tool string, total float64) *lang.Message {
	if m.MaxCost != nil && total > *m.MaxCost {
		return new(lang.ToolCostSpent(tool, value.Float(total).String(), value.Float(*m.MaxCost).String(), m.Unit))
	}
	return nil
}

// addCosts returns a sum that is finite and has at most six decimals.
func addCosts(a, b float64) float64 {
	decimals := strconv.FormatFloat(min(a+b, math.MaxFloat64), 'f', 6, 64)
	sum, _ := strconv.ParseFloat(decimals, 64) // a finite Float reads back
	return sum
}

// Replied charges for a call, and permits the program to see its reply.
func (g *Guard) Replied(call ToolCall, reply ToolReply) error {
	tool := g.policy.Manifest.Tools[call.Name]
	g.cost = addCosts(g.cost, *cmp.Or(reply.Cost, &tool.Cost))
	g.recorder.Cost(g.cost)
	if reply.Untrusted || tool.Untrusted {
		if err := g.taint(call.Line); err != nil {
			return err
		}
	}
	if reply.Secret && !call.TakesSecret {
		return g.refuse(call.Site, lang.SecretTool(call.Name))
	}
	return nil
}

// taint narrows the budget for an untrusted answer, if it is the first.
func (g *Guard) taint(line int) error {
	if g.taintLine != 0 {
		return nil
	}
	most, _ := budget.Parse(taintedBudget, "/") // a constant, which parses
	g.budget = budget.Meet(g.budget, most)
	g.taintLine = line
	return g.recorder.Taint(line, g.budget)
}
