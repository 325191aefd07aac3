package builtin

import (
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/guard"
	"lockstep/reference/internal/jsondoc"
	"lockstep/reference/internal/policy"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var tools = []*Builtin{toolCaller("tool", types.Text), toolCaller("tool_secret", secretText)}

func toolCaller(name string, result types.Type) *Builtin {
	run := func(c Call, args Args) (value.Value, error) {
		return c.callTool(guard.ToolCall{Site: c.Site, Name: args.text(0), Arguments: args.text(1), TakesSecret: result == secretText})
	}
	return &Builtin{Name: name, Effect: "tool", CanFail: true, Forms: []Form{takes(types.Text, types.Text).gives(result)}, Run: run}
}

func (c Call) callTool(call guard.ToolCall) (value.Value, error) {
	sent, err := c.Guard.Tool(call)
	if err != nil {
		return nil, err
	}
	answer, err := c.Host.Call(protocol.Call{Tool: sent})
	if err != nil {
		return nil, err
	}
	reply, flaw := readReply(answer, sent.ID)
	if flaw != "" {
		return nil, problem.New(lang.ExchangeBroken(sent.ID, flaw))
	}
	if err := c.Guard.Replied(call, reply.ToolReply); err != nil {
		return nil, err
	}
	if reply.failure != nil {
		return nil, failure(lang.ToolFailed(call.Name, jsondoc.Content(reply.failure)))
	}
	return value.NewText(jsondoc.Content(reply.result)), nil
}

// A toolReply is a reply that keeps to the exchange.
type toolReply struct {
	guard.ToolReply
	result, failure value.Value // exactly one is nil
}

// readReply returns the reply to the call with the given id, or its first flaw.
func readReply(answer protocol.Answer, id int) (reply toolReply, flaw string) {
	if answer.Fail != "" {
		return reply, answer.Fail
	}
	object, err := jsondoc.ReadObject(answer.Text, jsondoc.Strict)
	if err != nil {
		return reply, lang.ReplyNotObject
	}
	if n, ok := jsondoc.Integer(object.Field("id")); !ok || n != int64(id) {
		return reply, lang.ReplyWrongID
	}
	reply.result, reply.failure = object.Field("result"), object.Field("error")
	if (reply.result == nil) == (reply.failure == nil) {
		return reply, lang.ReplyAmbiguous
	}
	if cost, ok := policy.Cost(object.Field("cost")); ok {
		reply.Cost = &cost
	} else if isGiven(object.Field("cost")) {
		return reply, lang.ReplyBadCost
	}
	reply.Secret, reply.Untrusted = isMarked(object.Field("secret")), isMarked(object.Field("untrusted"))
	return reply, ""
}

func isGiven(field value.Value) bool { return field != nil && field != value.Null{} }

// isMarked takes anything but false and null for a mark, since to miss one is the greater harm.
func isMarked(field value.Value) bool { return isGiven(field) && field != value.Bool(false) }
