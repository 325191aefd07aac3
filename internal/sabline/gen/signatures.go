package gen

import (
	"regexp"
	"slices"
	"strings"
)

// A signature is something that can be called.
type signature struct {
	name     string
	params   []param
	result   *typ
	effects  effects
	fallible bool
	// value is its type as a function value, or nil if it may not be used as one.
	value *typ
}

// A family is the signatures that a program may call if it has certain features.
type family struct {
	needs      features
	signatures []*signature
}

// builtins are those that may be called wherever their types and effects fit. A
// builtin that takes several kinds of value has a line for each.
var builtins = []family{
	{0, declare(`
		to_text(T) -> Text
		format(template1: Text, T) -> Text
		format(template2: Text, T, U) -> Text
		length(Text) -> Int`)},
	{withFailures, declare(`
		to_int(numeral: Text) -> Int or fail
		add_or_fail(extreme: Int, extreme: Int) -> Int or fail
		sub_or_fail(extreme: Int, extreme: Int) -> Int or fail
		mul_or_fail(extreme: Int, extreme: Int) -> Int or fail
		div_or_fail(extreme: Int, extreme: Int) -> Int or fail
		mod_or_fail(extreme: Int, extreme: Int) -> Int or fail`)},
	{withFloats, declare(`
		to_float(Int) -> Float
		round(finite: Float) -> Int`)},
	{withTexts, declare(`
		format(template0: Text) -> Text
		contains(Text, Text) -> Bool
		split(Text, separator: Text) -> List of Text
		chars(Text) -> List of Text
		code_at(filled: Text, position: Int) -> Int
		upper(Text) -> Text
		lower(Text) -> Text`)},
	{withLists, declare(`
		length(List of T) -> Int
		get(filled: List of T, position: Int) -> T
		push(List of T, T) -> List of T
		pop(List of T) -> List of T or fail
		slice(List of T, start: Int, end: Int) -> List of T or fail
		set_at(List of T, end: Int, T) -> List of T or fail`)},
	{withLists | withLambdas, declare(`
		all_of(List of T, fn(T) -> Bool) -> Bool
		any_of(List of T, fn(T) -> Bool) -> Bool`)},
	{withMaps, declare(`
		length(Map of K to T) -> Int
		get(Map of K to T, key: K) -> T or fail
		put(Map of K to T, key: K, T) -> Map of K to T
		get_or(Map of K to T, key: K, T) -> T
		has(Map of K to T, key: K) -> Bool
		keys(Map of K to T) -> List of K`)},
	{withMoney, declare(`
		money(Int, currency: Money of C) -> Money of C
		units_of(Money of C) -> Int
		units_of(List of Money of C) -> Int
		with_units(Money of C, Int) -> Money of C
		percent_of(Money of C, Int, parts: Int, mode: Text) -> Money of C
		divide_or_fail(Money of C, parts: Int, mode: Text) -> Money of C or fail
		divide_or_fail(Money of C, extreme: Int, mode: Text) -> Money of C or fail
		text_of(Money of C) -> Text
		parse_money(amount: Text, currency: Money of C) -> Money of C or fail`)},
	{withJSON, declare(`
		json_of(J) -> Text
		json_get(document: Text, route: Text) -> Text or fail
		json_int(document: Text, route: Text) -> Int or fail
		json_float(document: Text, route: Text) -> Float or fail
		json_len(document: Text, route: Text) -> Int or fail
		json_has(document: Text, route: Text) -> Bool`)},
	{withDigests, declare(`
		sha256(Text) -> Text
		hex_encode(Text) -> Text
		hex_decode(hex: Text) -> Text or fail
		base64_encode(Text) -> Text
		base64_decode(base64: Text) -> Text or fail
		url_encode(Text) -> Text`)},
	{withSecrets, declare(`
		env(setting: Text, Text) -> Secret of Text uses env
		declassify(Secret of T, reason: Text) -> T uses declassify
		hmac_sha256(Secret of Text, Text) -> Text uses declassify
		hmac_sha256_chain(Secret of Text, filled: List of Text) -> Text uses declassify`)},
	{withConsole, declare(`
		print(T) uses io
		log(T) uses io
		read_line() -> Text uses io
		ask(Text) -> Text uses io
		args() -> List of Text uses io`)},
	{withChance, declare(`
		now() -> Int uses clock
		random(bound: Int) -> Int uses rand`)},
}

// These builtins are called only in external calls, which can be counted.
var (
	fileBuiltins = declare(`
		read_file(source: Text) -> Text uses fs or fail
		read_file_secret(vault: Text) -> Secret of Text uses fs or fail
		write_file(target: Text, T) uses fs
		file_exists(sought: Text) -> Bool uses fs`)
	networkBuiltins = declare(`
		fetch(url: Text) -> Text uses net or fail
		post(url: Text, body: Text) -> Text uses net or fail
		fetch_status(url: Text) -> Int uses net or fail
		request(method: Text, url: Text, body: Text, headers: Text) -> Text uses net or fail`)
	pythonBuiltins = declare(`
		py(module: Text, attribute: Text, List of Text) -> Text uses ffi or fail
		py_int(module: Text, attribute: Text, List of Text) -> Int uses ffi or fail
		py_float(module: Text, attribute: Text, List of Text) -> Float uses ffi or fail
		py_json(module: Text, attribute: Text, operands: Text) -> Text uses ffi or fail
		py_new(module: Text, attribute: Text, operands: Text) -> Handle uses ffi or fail`)
	handleBuiltins = declare(`
		py_do(Handle, attribute: Text, operands: Text) -> Text uses ffi or fail
		py_field(Handle, attribute: Text) -> Text uses ffi or fail
		py_close(Handle) uses ffi`)
	toolBuiltins = declare(`
		tool(Text, Text) -> Text uses tool or fail
		tool_secret(Text, Text) -> Secret of Text uses tool or fail`)
	exitBuiltin = declare(`exit_with(status: Int) uses io`)
)

// builtinNames returns the name of every builtin, some more than once.
func builtinNames() []string {
	all := slices.Concat(fileBuiltins, networkBuiltins, pythonBuiltins, handleBuiltins, toolBuiltins, exitBuiltin)
	for _, f := range builtins {
		all = append(all, f.signatures...)
	}
	names := make([]string, len(all))
	for i, s := range all {
		names[i] = s.name
	}
	return names
}

// A module is a file of the standard library.
type module struct {
	name string
	// brings are the features that a program has once it imports the module.
	brings     features
	signatures []*signature
}

var standardModules = []module{
	{"std", withLists, stdSignatures},
	{"std", withLists | withLambdas, stdSignatures},
	{"std", withLists | withAliasing, stdSignatures},
	{"money", withMoney, declare(`
		not_negative(Money of C) -> Bool
		not_positive(Money of C) -> Bool
		split(Money of C, month: Int) -> List of Money of C`)},
	{"csv", withTexts, declare(`
		fields(row: Text) -> List of Text
		quoted_field(row: Text) -> Text
		line_of(List of Text) -> Text
		column(row: Text, start: Int) -> Text or fail
		column_int(row: Text, start: Int) -> Int or fail
		rows_of(row: Text) -> List of Text`)},
	{"dates", 0, declare(`
		days_in(year: Int, month: Int) -> Int
		make(year: Int, month: Int, day: Int) -> Date or fail
		parse(date: Text) -> Date or fail
		text_of(Date) -> Text
		before(Date, Date) -> Bool
		same(Date, Date) -> Bool
		next_day(Date) -> Date or fail`)},
	{"log", 0, declare(`
		info(Text) uses io
		warn(Text) uses io
		error(Text) uses io
		event(Text, Text) uses io
		field(Text, Text) -> Text`)},
	{"env_tools", withSecrets, declare(`
		setting(setting: Text, Text) -> Secret of Text uses env
		public_setting(setting: Text, Text) -> Text uses env, declassify
		number_setting(setting: Text, Int) -> Int uses env, declassify`)},
	{"http", withNetwork, declare(`
		get(url: Text) -> Text uses net or fail
		send(url: Text, body: Text) -> Text uses net or fail
		get_json(url: Text, route: Text) -> Text uses net or fail
		status(url: Text) -> Int uses net or fail
		ok(url: Text) -> Bool uses net or fail
		get_with(url: Text, headers: Text) -> Text uses net or fail
		post_json(url: Text, body: Text) -> Text uses net or fail
		call(method: Text, url: Text, body: Text, headers: Text) -> Answer uses net or fail
		body_of(Answer) -> Text
		code_of(Answer) -> Int
		header_of(Answer, header: Text) -> Text or fail`)},
	{"rest", withNetwork, declare(`
		call(method: Text, url: Text, body: Text, headers: Text) -> RestAnswer uses net or fail
		call_json(method: Text, url: Text, body: Text, Map of Text to Text) -> RestAnswer uses net or fail
		header_map(Map of Text to Text) -> Text
		succeeded(RestAnswer) -> Bool
		worth_retrying(Int) -> Bool
		header_of(RestAnswer, header: Text) -> Text or fail
		items(document: Text, route: Text) -> List of Text or fail
		after_prefix(Text, Text) -> Text or fail
		no_leading_slash(Text) -> Text`)},
}

var stdSignatures = declare(`
	first(filled: List of T) -> T
	last(filled: List of T) -> T
	reverse(List of T) -> List of T
	index_of(List of T, T) -> Int
	contains_item(List of T, T) -> Bool
	apply_to_each(List of T, fn(T) -> T) -> List of T
	map_to(List of T, fn(T) -> U) -> List of U
	keep_if(List of T, fn(T) -> Bool) -> List of T
	count_where(List of T, fn(T) -> Bool) -> Int
	sum_of(List of Int) -> Int
	max_of(filled: List of Int) -> Int
	min_of(filled: List of Int) -> Int
	is_sorted(List of Int) -> Bool
	insert_sorted(List of Int, Int) -> List of Int
	sort(List of Int) -> List of Int
	insert_by(List of T, T, fn(T) -> Int) -> List of T
	sort_by(List of T, fn(T) -> Int) -> List of T
	join(List of Text, separator: Text) -> Text
	range_list(start: Int, day: Int) -> List of Int`)

// namedTypes are those that a signature in this file may mention.
var namedTypes = []*typ{
	intType, floatType, boolType, textType, handleType,
	recordOf("Date", param{"year", intType}, param{"month", intType}, param{"day", intType}),
	recordOf("Answer", param{"status", intType}, param{"body", textType}, param{"raw", textType}),
	recordOf("RestAnswer", param{"status", intType}, param{"body", textType}, param{"raw", textType}),
}

var signatureWord = regexp.MustCompile(`\w+:?|->|[()]`)

// declare reads a signature from each line. A parameter's name is its role.
func declare(lines string) []*signature {
	var all []*signature
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		w := words(signatureWord.FindAllString(line, -1))
		s := &signature{name: w.next()}
		s.params, s.result = w.paramsAndResult()
		for _, word := range w {
			if i := slices.Index(effectNames, word); i >= 0 {
				s.effects |= 1 << i
			}
		}
		s.fallible = slices.Contains(w, "fail")
		all = append(all, s)
	}
	return all
}

// words are what is left to read of a signature.
type words []string

func (w *words) next() string {
	word := (*w)[0]
	*w = (*w)[1:]
	return word
}

func (w *words) skip(word string) bool {
	found := len(*w) > 0 && (*w)[0] == word
	if found {
		w.next()
	}
	return found
}

func (w *words) paramsAndResult() (params []param, result *typ) {
	for w.skip("("); !w.skip(")"); {
		role, hasRole := strings.CutSuffix((*w)[0], ":")
		if !hasRole {
			role = ""
		}
		w.skip(role + ":")
		params = append(params, param{role, w.typ()})
	}
	if w.skip("->") {
		return params, w.typ()
	}
	return params, unitType
}

func (w *words) typ() *typ {
	word := w.next()
	w.skip("of")
	switch word {
	case "List":
		return listOf(w.typ())
	case "Money":
		return moneyOf(w.typ())
	case "Secret":
		return secretOf(w.typ())
	case "Map":
		key := w.typ()
		w.skip("to")
		return mapOf(key, w.typ())
	case "fn":
		return valueType(w.paramsAndResult())
	}
	if i := slices.IndexFunc(namedTypes, func(t *typ) bool { return t.text == word }); i >= 0 {
		return namedTypes[i]
	}
	return typeVariable(word)
}

// valueType returns the type of a function value.
func valueType(params []param, result *typ) *typ {
	parts := make([]*typ, 0, len(params)+1)
	for _, p := range params {
		parts = append(parts, p.typ)
	}
	return functionOf(append(parts, result)...)
}
