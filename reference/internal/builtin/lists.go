package builtin

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var (
	listOfT   = types.List(anyT)
	predicate = types.Func([]types.Type{anyT}, types.Bool)
)

var lists = []*Builtin{
	{
		Name: "length", Rule: Container, Wants: lang.AnySized, Run: length,
		Forms: []Form{
			takes(types.Text).gives(types.Int),
			takes(listOfT).gives(types.Int),
			takes(mapOfKV).gives(types.Int),
		},
	},
	{
		Name: "get", Rule: Container, Wants: lang.ListOrMap, Unmetered: true, Run: get,
		Forms: []Form{
			takes(listOfT, types.Int).gives(anyT),
			takes(mapOfKV, anyK).gives(anyV).orFail(),
		},
	},
	onList(Builtin{Name: "push", Run: push}, takes(listOfT, anyT).gives(listOfT)),
	onList(Builtin{Name: "pop", CanFail: true, Run: pop}, takes(listOfT).gives(listOfT)),
	onList(Builtin{Name: "slice", CanFail: true, Run: slice}, takes(listOfT, types.Int, types.Int).gives(listOfT)),
	onList(Builtin{Name: "set_at", CanFail: true, Run: setAt}, takes(listOfT, types.Int, anyT).gives(listOfT)),
	quantifier("all_of", false),
	quantifier("any_of", true),
}

// onList completes a builtin whose first argument is a list.
func onList(b Builtin, form Form) *Builtin {
	b.Rule, b.Wants, b.Forms = Container, lang.AnyList, []Form{form}
	return &b
}

func length(_ Call, args Args) (value.Value, error) {
	return value.Int(args[0].(interface{ Len() int }).Len()), nil
}

func get(c Call, args Args) (value.Value, error) {
	if m, ok := args[0].(*value.Map); ok {
		return lookUp(m, args[1])
	}
	items, position := args.items(0), args.int(1)
	if length := int64(len(items)); position < 0 || position >= length {
		return nil, c.outOfRange(position, length)
	}
	return items[position], nil
}

func (c Call) outOfRange(position, length int64) error {
	if c.Secret {
		return problem.New(lang.SecretOutOfRange(c.Builtin))
	}
	return problem.New(lang.OutOfRange(c.Builtin, position, length))
}

func push(_ Call, args Args) (value.Value, error) {
	return &value.List{Items: slices.Concat(args.items(0), args[1:])}, nil
}

func pop(_ Call, args Args) (value.Value, error) {
	items := args.items(0)
	if len(items) == 0 {
		return nil, failure(lang.NothingToPop())
	}
	return &value.List{Items: items[:len(items)-1]}, nil
}

func slice(_ Call, args Args) (value.Value, error) {
	items, from, to := args.items(0), args.int(1), args.int(2)
	if length := int64(len(items)); from < 0 || from > to || to > length {
		return nil, failure(lang.BadSlice(from, to, length))
	}
	return &value.List{Items: items[from:to]}, nil
}

func setAt(_ Call, args Args) (value.Value, error) {
	items, position := args.items(0), args.int(1)
	if length := int64(len(items)); position < 0 || position >= length {
		return nil, failure(lang.BadPosition(position, length))
	}
	items = slices.Clone(items)
	items[position] = args[2]
	return &value.List{Items: items}, nil
}

// quantifier returns a builtin that gives verdict as soon as its predicate
// does, and the opposite if it never does.
func quantifier(name string, verdict value.Bool) *Builtin {
	run := func(c Call, args Args) (value.Value, error) {
		for _, item := range args.items(0) {
			if answer, err := c.Apply(c.Here, args[1].(*value.Function), item); err != nil || answer == verdict {
				return answer, err
			}
		}
		return !verdict, nil
	}
	return &Builtin{Name: name, Rule: Quantifier, Wants: lang.AnyList, Forms: []Form{takes(listOfT, predicate).gives(types.Bool)}, Run: run}
}
