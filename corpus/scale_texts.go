package corpus

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/lang"
)

// An alphabet is the characters of which a long text is made.
type alphabet []rune

var (
	asciiLetters = alphabet("abcdefg ")
	wideLetters  = alphabet("aéж€😀fg ") // of one to four bytes
)

// text returns n characters, in an order that no power of two repeats.
func (a alphabet) text(n int) []rune {
	return counted(n, func(i int) rune { return a[(i+i/7+i/251)%len(a)] })
}

var textQuantities = []quantity{
	{name: "text-shared/ascii", sizes: and(everySize, at(16), past(1<<20)), write: asciiLetters.shared},
	{name: "text-shared/wide", sizes: and(fewSizes, at(16, 32)), write: wideLetters.shared},
	{name: "text-builtins/ascii", sizes: fewSizes, write: asciiLetters.builtins},
	{name: "text-builtins/wide", sizes: fewSizes, write: wideLetters.builtins},
	{name: "text-history/ascii", sizes: updateSizes, write: asciiLetters.history, updates: true},
	{name: "text-history/wide", sizes: updateSizes, write: wideLetters.history, updates: true},
	{name: "text-characters", sizes: and(fewSizes, at(128)), write: distinctCharacters},
	{name: "text-appended", sizes: past(1<<8, 1<<12, 1<<16), write: appendedText},
	{name: "text-of-a-number", sizes: everySize, write: paddedNumbers},
	{name: "format-values", sizes: fewSizes, write: formatValues},
}

// shared appends twice to a text of n characters, as it comes from each of the
// places that might leave it room to grow, and then reads all three.
func (a alphabet) shared(w *casefile.Written, n int) {
	program(w, n, `
    let line = read_line()
    let grown = line + "."
    for base in [grown, format("{}.", line), get(split(grown + "|x", "|"), 0)] {
        let one = base + "1"
        let other = base + 2
        let again = one + "é"
        let last = one + "3"
        print([length(base), code_at(one, $N), code_at(other, $N), code_at(again, $N + 1), code_at(last, $N + 1), code_at(base, $N - 1)])
        print([base == grown, one == other, one < other, base < one, again <= last])
    }
    print(sha256(grown + grown))
    print(sha256(0 + grown))
    print(code_at(grown, $N))`)
	w.Stdin = string(a.text(n - 1))
	for range 3 {
		prints(w, ints([]int{n, '1', '2', 'é', '3', '.'}), "[true, false, true, true, false]")
	}
	grown := w.Stdin + "."
	prints(w, digest(grown+grown), digest("0"+grown))
	w.Error = endsAt("E602", 14)
}

// builtins gives a text of n characters to every builtin that takes one.
func (a alphabet) builtins(w *casefile.Written, n int) {
	program(w, n, `
    let t = read_line()
    let sum = 0
    for i in 0 to 20 { sum = mix(mix(sum, code_at(t, $N - 1 - i * ($N / 20))), code_at(t, $N - 20 + i)) }
    print([length(t), sum])
    let ended = t + "Z"
    print([contains(ended, "Z"), contains(t, "Z"), contains("Y" + ended, ended), contains(t + "Y", ended)])
    print(sha256(to_text(chars(t))))
    print(sha256(to_text(split(t, " "))))
    print(split("1" + ended + "2" + t + "3", ended) == ["1", "2" + t + "3"])
    for made in [upper(t), hex_encode(t), base64_encode(t), url_encode(t), json_of(t + "\n")] { print(sha256(made)) }
    print([lower(upper(t)) == t, try hex_decode(hex_encode(t)) == t, try base64_decode(base64_encode(t)) == t])
    check hex_decode(hex_encode(t) + "6g") { ok v { } fail why { print(why) } }
    check hex_decode(hex_encode(t) + "ff") { ok v { } fail why { print(why) } }
    check base64_decode(base64_encode(t + t + t) + "QU\nB") { ok v { } fail why { print(why) } }
    fail t`, mix)
	characters := a.text(n)
	t := string(characters)
	w.Stdin = t
	var codes []int
	for i := range 20 {
		codes = append(codes, int(characters[n-1-i*(n/20)]), int(characters[n-20+i]))
	}
	prints(w,
		ints([]int{n, checksum(codes)}), "[true, false, true, false]",
		digest("["+strings.Join(strings.Split(t, ""), ", ")+"]"), digest("["+strings.ReplaceAll(t, " ", ", ")+"]"), true,
		digest(strings.ToUpper(t)), digest(hex.EncodeToString([]byte(t))), digest(base64.StdEncoding.EncodeToString([]byte(t))),
		digest(url.PathEscape(t)), digest(`"`+t+`\n"`), "[true, true, true]",
		lang.NotHex(), lang.DecodedNotText(), lang.NotBase64(), t,
	)
}

// history appends n characters to a text that nothing shares, and to one whose
// every version is kept and read as it grows. Then it appends to each old version.
func (a alphabet) history(w *casefile.Written, n int) {
	program(w, n, `
    let letters = chars(read_line())
    let alone = ""
    let t = ""
    let versions = [t]
    let sum = 0
    for letter in letters {
        alone = alone + letter
        t = t + letter
        versions = push(versions, t)
        sum = mix(sum, code_at(t, length(t) - 1))
    }
    print(sum)
    sum = 0
    for i in 0 to $N { sum = mix(sum, code_at(get(versions, $N - i), $N - i - 1)) }
    print(sum)
    for i in [$N / 15, $N / 2, $N - 2, $N - 1] {
        let fork = get(versions, i) + "€Z"
        print([length(fork), code_at(fork, i + 1)])
    }
    print([sha256(alone), sha256(t), sha256(get(versions, $N - 1))])`, mix)
	characters := a.text(n)
	w.Stdin = string(characters)
	prints(w,
		checksum(counted(n, func(i int) int { return int(characters[i]) })),
		checksum(counted(n, func(i int) int { return int(characters[n-1-i]) })),
	)
	for _, i := range []int{n / 15, n / 2, n - 2, n - 1} {
		prints(w, ints([]int{i + 2, 'Z'}))
	}
	prints(w, fmt.Sprintf("[%s, %[1]s, %s]", digest(w.Stdin), digest(string(characters[:n-1]))))
}

// distinctCharacters takes a text of n different characters apart, twice.
func distinctCharacters(w *casefile.Written, n int) {
	program(w, n, `
    let t = get(args(), 0)
    let once = chars(t)
    print([length(once), code_at(get(once, $N - 1), 0), code_at(t, $N - 1)])
    print(sha256(to_text(chars(t))))`)
	characters := counted(n, func(i int) rune {
		if i >= 0xD800 {
			return rune(i + 0x800) // past the surrogates
		}
		return rune(i)
	})
	w.Args = []string{string(characters)}
	last := int(characters[n-1])
	prints(w, ints([]int{n, last, last}), digest(listed(n, func(i int) string { return string(characters[i]) })))
}

// paddedNumbers reads numbers that have n zeros or blanks around them.
func paddedNumbers(w *casefile.Written, n int) {
	zeros := strings.Repeat("0", n)
	program(w, n, `
    let zeros = read_line()
    let blanks = read_line()
    print(try to_int(blanks + "-" + zeros + "12" + blanks))
    print(try parse_money(blanks + "EUR" + blanks + zeros + "1.5", "EUR"))
    print(try json_int(json_of(zeros + "1_2" + blanks), ""))
    print(try json_float(json_of(zeros + "1.5" + zeros), ""))
    print(try json_float("2.5" + zeros + "1", ""))
    print(`+zeros+`1.25`+zeros+`)
    check json_int(json_of(zeros + "1__2"), "") { ok v { print(v) } fail why { } }
    try to_int(zeros + "x")`)
	w.Stdin = zeros + "\n" + strings.Repeat(" ", n)
	prints(w, -12, "EUR 1.50", 12, 1.5, 2.5, 1.25, lang.NotAnInt(zeros+"x"))
}

// appendedText measures a text of n characters after each of a few short appends, with no other version alive.
func appendedText(w *casefile.Written, n int) {
	program(w, n, `
    let t = read_line()
    for i in 0 to 3 {
        t = t + "é"
        print([length(t), code_at(t, length(t) - 1)])
    }`)
	w.Stdin = string(asciiLetters.text(n))
	for i := range 3 {
		prints(w, fmt.Sprintf("[%d, %d]", n+i+1, 'é'))
	}
}

// formatValues is also a call with n arguments.
func formatValues(w *casefile.Written, n int) {
	template := strings.Repeat("{} ", n)
	program(w, n, `
    print(sha256(format("`+template+`", `+joined(n, ",", strconv.Itoa)+`)))
    print(format(read_line(), `+strings.Repeat("0,", n%1000)+`1))`)
	w.Stdin = template + "{}{}"
	prints(w, digest(numbered(n, "", "# ")))
	w.Error = endsAt("E406", 3)
	w.Message = new(lang.FormatCount(n+2, n%1000+1).Text)
}
