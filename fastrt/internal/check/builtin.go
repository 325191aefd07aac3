package check

import (
	"slices"
	"strings"

	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/scalar"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/lang"
)

// builtinResult checks a call of b and returns its type.
func (s *scope) builtinResult(c *call, b *builtin.Builtin) *types.Type {
	if b.IsSink() {
		for i := range c.Kids {
			s.needNoSecret(c, i)
		}
	}
	switch {
	case b.Templated:
		s.template(c)
	case len(b.Params) > 0 && b.Params[0].IsContainer():
		return s.containerResult(c, b)
	default:
		c.needHandling()
		c.needCount(len(b.Params))
		switch {
		case b.OnMoney():
			return s.moneyResult(c, b)
		case b.Result == builtin.Revealed:
			return s.declassified(c)
		case b.Effect == "declassify":
			return s.signature(c, b)
		}
		for i, param := range b.Params {
			s.needValue(c, i)
			if param != builtin.Any {
				s.needPlainType(c, i, param.Type(&s.types, nil))
			}
		}
	}
	secret := slices.ContainsFunc(c.args, func(arg ir.Expr) bool { return arg.Type().Carries() })
	return s.types.SecretIf(secret, b.Result.Type(&s.types, nil))
}

// needNoSecret checks argument i, which may not carry a secret.
func (s *scope) needNoSecret(c *call, i int) {
	if t := s.arg(c, i).Type(); t.Carries() {
		panic(faultAt(c.Line, lang.SecretEscapes(c.place(i), t.String())))
	}
}

// needPlainType checks argument i, which must have type t but for its secrets.
func (s *scope) needPlainType(c *call, i int, t *types.Type) {
	if arg := s.arg(c, i); arg.Type().Plain() != t {
		panic(mismatch(c.Node, c.place(i), t.String(), arg))
	}
}

// template checks the arguments of format.
func (s *scope) template(c *call) {
	if len(c.Kids) == 0 {
		panic(faultAt(c.Line, lang.FormatNeedsTemplate()))
	}
	s.needPlainType(c, 0, types.Text)
	for i := 1; i < len(c.Kids); i++ {
		s.needValue(c, i)
	}
	if literal := c.Kids[0]; literal.Kind == syntax.Text {
		if holes, values := strings.Count(literal.Text, "{}"), len(c.Kids)-1; holes != values {
			panic(faultAt(c.Line, lang.FormatCount(holes, values)))
		}
	}
}

// containerResult is for the builtins whose first argument fixes the other types.
func (s *scope) containerResult(c *call, b *builtin.Builtin) *types.Type {
	c.needCount(len(b.Params))
	first := s.arg(c, 0)
	c.needHandling()
	container := first.Type().Bare()
	secret := container != first.Type()
	quantifies := slices.Contains(b.Params, builtin.Predicate)
	if !b.Params[0].Admits(container) || secret && quantifies {
		panic(mismatch(c.Node, c.place(0), b.Params[0].Wanted(), first))
	}
	for i, param := range b.Params[1:] {
		wanted := param.Type(&s.types, container)
		if quantifies {
			secret = container.Carries()
			s.currencyPredicate(c, wanted)
		}
		s.needType(c, i+1, wanted)
	}
	return s.types.SecretIf(secret, b.Result.Type(&s.types, container))
}

// currencyPredicate checks the second argument of all_of or any_of over amounts,
// if that names a function which is generic only in currencies.
func (s *scope) currencyPredicate(c *call, wanted *types.Type) {
	n := c.Kids[1]
	if n.Kind != syntax.Name || wanted.Args[0].Kind != types.KindMoney || s.lookup(n.Text) != nil {
		return
	}
	fn := s.findFunction(s.fn, n.Text)
	if fn == nil || len(fn.variables) == 0 {
		return
	}
	for _, v := range fn.variables {
		if !v.Currency {
			return
		}
	}
	switch t := fn.Type; {
	case len(t.Params()) != 1 || t.Args[0].Kind != types.KindMoney || t.Last() != types.Bool:
		panic(faultAt(c.Line, lang.Mismatch(c.place(1), wanted.String(), t.String())))
	case len(fn.effects) > 0 || fn.fallible:
		panic(faultAt(c.Line, lang.ImpureAsValue(fn.Name)))
	}
	value := closure(n, fn)
	value.Head = ir.At(n.Line, wanted)
	c.args = append(c.args, value)
}

func (s *scope) moneyResult(c *call, b *builtin.Builtin) *types.Type {
	for i := range c.Kids {
		s.arg(c, i)
	}
	for i, param := range b.Params {
		if param == builtin.Int || param == builtin.Text {
			s.needType(c, i, param.Type(&s.types, nil))
		}
	}
	switch role, literal := b.Params[len(b.Params)-1], c.Last(); {
	case role == builtin.Rounding && (literal.Kind != syntax.Text || !builtin.IsRounding(literal.Text)):
		panic(faultAt(c.Line, lang.BadRoundingMode(b.Name)))
	case role != builtin.Currency:
	case literal.Kind != syntax.Text:
		panic(faultAt(c.Line, lang.CurrencyNotLiteral(b.Name)))
	case !isCurrency(literal.Text, nil):
		panic(faultAt(c.Line, lang.UnknownCurrency(literal.Text)))
	default:
		return s.types.Money(s.types.Currency(literal.Text))
	}
	amount := c.args[0].Type()
	wanted := lang.AnyMoney
	if b.Params[0] == builtin.Amounts {
		wanted = lang.MoneyOrList
		if amount.Kind == types.KindList {
			amount = amount.Last()
		}
	}
	switch {
	case amount.Kind != types.KindMoney:
		panic(mismatch(c.Node, c.place(0), wanted, c.args[0]))
	case b.Result == builtin.Amount:
		return amount
	}
	return b.Result.Type(&s.types, nil)
}

// declassified checks a call of declassify.
func (s *scope) declassified(c *call) *types.Type {
	t := s.arg(c, 0).Type()
	if t.Kind != types.KindSecret {
		panic(faultAt(c.Line, lang.DeclassifyNeedsSecret(t.String())))
	}
	s.arg(c, 1)
	if reason := c.Kids[1]; reason.Kind != syntax.Text || scalar.Trim(reason.Text) == "" {
		panic(faultAt(c.Line, lang.DeclassifyNeedsReason()))
	}
	return t.Bare()
}

// signature checks a call of an HMAC builtin.
func (s *scope) signature(c *call, b *builtin.Builtin) *types.Type {
	if key := s.arg(c, 0).Type(); key != b.Params[0].Type(&s.types, nil) {
		panic(faultAt(c.Line, lang.KeyNotSecret(b.Name, key.String())))
	}
	s.needNoSecret(c, 1)
	s.needType(c, 1, b.Params[1].Type(&s.types, nil))
	return b.Result.Type(&s.types, nil)
}
