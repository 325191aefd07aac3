package builtin

import (
	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

// The parameters of the Monetary rule that take only a Text literal. The
// currency is the variable that its literal binds.
var (
	Currency = anyC
	Rounding = types.Named("a rounding mode")
)

var moneyOfC = types.Money(anyC)

var money = []*Builtin{
	{Name: "money", Rule: Monetary, Forms: []Form{takes(types.Int, Currency).gives(moneyOfC)}, Run: newMoney},
	{Name: "parse_money", Rule: Monetary, CanFail: true, Forms: []Form{takes(types.Text, Currency).gives(moneyOfC)}, Run: parseMoney},
	{
		Name: "units_of", Rule: Monetary, Wants: lang.MoneyOrList, Run: unitsOf,
		Forms: []Form{takes(moneyOfC).gives(types.Int), takes(types.List(moneyOfC)).gives(types.Int)},
	},
	onMoney(Builtin{Name: "with_units", Run: withUnits}, takes(moneyOfC, types.Int).gives(moneyOfC)),
	onMoney(Builtin{Name: "percent_of", Run: percentOf}, takes(moneyOfC, types.Int, types.Int, Rounding).gives(moneyOfC)),
	onMoney(Builtin{Name: "divide_or_fail", CanFail: true, Run: divideOrFail}, takes(moneyOfC, types.Int, Rounding).gives(moneyOfC)),
	onMoney(Builtin{Name: "text_of", Run: textOf}, takes(moneyOfC).gives(types.Text)),
}

// onMoney completes a builtin whose first argument is an amount.
func onMoney(b Builtin, form Form) *Builtin {
	b.Rule, b.Wants, b.Forms = Monetary, lang.AnyMoney, []Form{form}
	return &b
}

func newMoney(_ Call, args Args) (value.Value, error) {
	return value.Money{Units: value.Int(args.int(0)), Currency: args.text(1)}, nil
}

func parseMoney(_ Call, args Args) (value.Value, error) {
	text, currency := args.text(0), args.text(1)
	amount, ok := value.ParseMoney(text, currency)
	if !ok {
		return nil, failure(lang.NotAnAmount(text, currency))
	}
	return amount, nil
}

func unitsOf(c Call, args Args) (_ value.Value, err error) {
	if amount, ok := args[0].(value.Money); ok {
		return amount.Units, nil
	}
	var sum value.Int
	for _, item := range args.items(0) {
		if sum, err = value.Arithmetic(sum, "+", item.(value.Money).Units); err != nil {
			return nil, problem.New(lang.Overflow(c.Builtin))
		}
	}
	return sum, nil
}

func withUnits(_ Call, args Args) (value.Value, error) {
	return value.Money{Units: value.Int(args.int(1)), Currency: args.money(0).Currency}, nil
}

func percentOf(c Call, args Args) (value.Value, error) {
	share, err := args.money(0).Scale(value.Int(args.int(1)), value.Int(args.int(2)), args.text(3))
	switch err {
	case value.ErrZeroDivisor:
		return nil, problem.New(lang.DivisionByZero(c.Builtin))
	case value.ErrOverflow:
		return nil, problem.New(lang.Overflow(c.Builtin))
	}
	return share, nil
}

func divideOrFail(_ Call, args Args) (value.Value, error) {
	amount, by := args.money(0), args.int(1)
	share, err := amount.Scale(1, value.Int(by), args.text(2))
	switch err {
	case value.ErrZeroDivisor:
		return nil, failure(lang.ZeroDivisor())
	case value.ErrOverflow:
		return nil, failure(lang.Overflows(int64(amount.Units), "/", by))
	}
	return share, nil
}

func textOf(_ Call, args Args) (value.Value, error) {
	return value.NewText(args.money(0).String()), nil
}
