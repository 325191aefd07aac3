package check

import (
	"slices"
	"strings"

	"lockstep/lang"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

// ofBuiltin checks a call of a builtin by its rule.
func (s *site) ofBuiltin() types.Type {
	if s.builtin.IsSink() {
		for i := range s.call.Args {
			s.in.noSecret(s.call, s.place(i), s.arg(i))
		}
	}
	form := s.builtin.Forms[0]
	switch s.builtin.Rule {
	case builtin.Container:
		return s.container(form)
	case builtin.Template:
		return s.template(form)
	case builtin.Quantifier:
		return s.quantifier(form)
	case builtin.Monetary:
		return s.monetary(form)
	case builtin.Declassify:
		return s.declassify(form)
	case builtin.Signature:
		return s.signature(form)
	default:
		return s.fixed(form)
	}
}

// fixed looks through the Secrets of the arguments, and puts one on the result
// in their place. Only a pure builtin that cannot fail gets this far with any.
func (s *site) fixed(form builtin.Form) types.Type {
	s.needHandler(s.canFail)
	s.count(len(form.Params))
	for i, param := range form.Params {
		s.needValue(i)
		if param.Kind() != types.VariableKind { // which takes any value
			s.matchPlain(i, param)
		}
	}
	s.call.Secret = slices.ContainsFunc(s.args, isSecret)
	return s.in.derived(form.Result, s.args...)
}

// matchPlain demands that argument i, with its Secrets removed, is wanted.
func (s *site) matchPlain(i int, wanted types.Type) {
	if s.arg(i).Plain() != wanted {
		s.match(i, wanted)
	}
}

func (s *site) template(form builtin.Form) types.Type {
	if len(s.call.Args) == 0 {
		panic(s.problem(lang.FormatNeedsTemplate()))
	}
	s.matchPlain(0, form.Params[0])
	values := len(s.call.Args) - 1
	for i := range values {
		s.needValue(1 + i)
	}
	if template, ok := syntax.TextOf(s.call.Args[0]); ok {
		if holes := strings.Count(template, builtin.Hole); holes != values {
			panic(s.problem(lang.FormatCount(holes, values)))
		}
	}
	s.call.Secret = isSecret(s.arg(0))
	return s.in.derived(form.Result, s.args...)
}

// container acts on what a Secret container hides, and then gives a Secret.
func (s *site) container(first builtin.Form) types.Type {
	s.count(len(first.Params))
	subject := s.arg(0)
	s.call.Secret = isSecret(subject)
	if s.call.Secret {
		subject = subject.Elem()
	}
	form, bindings, ok := s.pickForm(subject)
	s.needHandler(s.canFail || form.CanFail)
	s.needForm(ok)
	for i := 1; i < len(form.Params); i++ {
		s.match(i, bindings.Apply(form.Params[i]))
	}
	if s.call.Secret {
		return types.Secret(bindings.Apply(form.Result))
	}
	return bindings.Apply(form.Result)
}

// pickForm returns the form of the builtin whose first parameter subject fits.
func (s *site) pickForm(subject types.Type) (form builtin.Form, bindings types.Bindings, ok bool) {
	for _, form := range s.builtin.Forms {
		if bindings := (types.Bindings{}); bindings.Unify(form.Params[0], subject) == nil {
			return form, bindings, true
		}
	}
	return builtin.Form{}, nil, false
}

// needForm demands that the first argument has picked a form.
func (s *site) needForm(picked bool) {
	switch {
	case picked:
	case s.call.Implied:
		panic(s.problem(lang.Mismatch(lang.LoopSource, lang.AnyList, s.arg(0).String())))
	default:
		panic(s.problem(lang.Mismatch(s.place(0), s.builtin.Wants, s.arg(0).String())))
	}
}

func (s *site) quantifier(form builtin.Form) types.Type {
	s.count(len(form.Params))
	list := s.arg(0)
	_, bindings, ok := s.pickForm(list)
	s.needForm(ok)
	if wanted := bindings.Apply(form.Params[1]); !isMoney(list.Elem()) || !s.currencyPredicate(wanted) {
		s.match(1, wanted)
	}
	return s.in.derived(form.Result, list)
}

// currencyPredicate reports whether the second argument names a function that
// is generic only in currencies. If so, it must be able to serve as wanted.
func (s *site) currencyPredicate(wanted types.Type) bool {
	name, ok := s.call.Args[1].(*syntax.Name)
	if !ok {
		return false
	}
	_, local := s.in.locals[name.Name]
	fn := s.in.functions[s.in.program.FuncSeenFrom(s.in.decl.File, name.Name)]
	switch {
	case local || fn == nil || len(fn.typeVars.currencies) == 0 || len(fn.typeVars.types) > 0:
		return false
	case types.Bindings{}.Unify(fn.valueType(), wanted) != nil:
		panic(s.problem(mismatch(s.place(1), wanted, fn.valueType())))
	case !fn.isPure():
		panic(s.problem(lang.ImpureAsValue(fn.decl.Name)))
	}
	name.Func = fn.decl
	return true
}

// monetary tests the Ints and Texts, then the literal, which is last, and then
// the amount, which is first.
func (s *site) monetary(form builtin.Form) types.Type {
	s.needHandler(s.canFail)
	s.count(len(form.Params))
	for i := range form.Params {
		s.arg(i)
	}
	for i, param := range form.Params {
		if param.Kind() == types.BasicKind {
			s.match(i, param)
		}
	}
	last := len(form.Params) - 1
	switch literal, isLiteral := syntax.TextOf(s.call.Args[last]); {
	case form.Params[last] == builtin.Rounding && !value.IsRounding(literal):
		panic(s.problem(lang.BadRoundingMode(s.name)))
	case form.Params[last] != builtin.Currency:
	case !isLiteral:
		panic(s.problem(lang.CurrencyNotLiteral(s.name)))
	case !value.IsCurrency(literal):
		panic(s.problem(lang.UnknownCurrency(literal)))
	default:
		return types.Bindings{builtin.Currency: types.Named(literal)}.Apply(form.Result)
	}
	form, bindings, ok := s.pickForm(s.arg(0))
	s.needForm(ok)
	return bindings.Apply(form.Result)
}

func (s *site) declassify(form builtin.Form) types.Type {
	s.count(len(form.Params))
	if !isSecret(s.arg(0)) {
		panic(s.problem(lang.DeclassifyNeedsSecret(s.arg(0).String())))
	}
	s.arg(1)
	if reason, _ := syntax.TextOf(s.call.Args[1]); lexical.IsBlank(reason) {
		panic(s.problem(lang.DeclassifyNeedsReason()))
	}
	return s.arg(0).Elem()
}

func (s *site) signature(form builtin.Form) types.Type {
	s.count(len(form.Params))
	if s.arg(0) != form.Params[0] {
		panic(s.problem(lang.KeyNotSecret(s.name, s.arg(0).String())))
	}
	s.in.noSecret(s.call, s.place(1), s.arg(1))
	s.match(1, form.Params[1])
	return form.Result
}
