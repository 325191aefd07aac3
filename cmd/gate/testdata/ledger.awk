# A monthly report from a ledger, with one entry a line: day, account, amount, note.
# gawk and mawk agree on all of it, until a test puts a statement at the mark.

function trim(text) {
    sub(/^[ \t]+/, "", text)
    sub(/[ \t]+$/, "", text)
    return text
}

function repeat(text, times,    result) {
    result = ""
    while (times > 0) {
        result = result text
        times--
    }
    return result
}

function heading(title) {
    print ""
    print toupper(title)
    print repeat("-", 32)
    sections++
}

function abs(n) {
    return n < 0 ? -n : n
}

function max(a, b) {
    if (a > b)
        return a
    return b
}

function money(cents,    sign) {
    sign = ""
    if (cents < 0) {
        sign = "-"
        cents = -cents
    }
    return sprintf("%s%d.%02d", sign, int(cents / 100), cents % 100)
}

function weekday(day,    names) {
    split("Mon Tue Wed Thu Fri Sat Sun", names, " ")
    return names[(day - 1) % 7 + 1]
}

# Insertion sort, since "for (k in a)" has no order.
function sort(list, count,    i, j, held) {
    for (i = 2; i <= count; i++) {
        held = list[i]
        for (j = i - 1; j >= 1 && list[j] > held; j--) {
            list[j + 1] = list[j]
        }
        list[j + 1] = held
    }
}

function median(list, count,    middle) {
    if (count == 0) {
        return 0
    }
    sort(list, count)
    middle = int((count + 1) / 2)
    if (count % 2 == 1) {
        return list[middle]
    } else {
        return int((list[middle] + list[middle + 1]) / 2)
    }
}

function reject(why) {
    printf "line %d: %s {skipped}\n", NR, why
    rejected++
}

function open_account(name) {
    if (!(name in balance)) {
        accounts[++account_count] = name
        balance[name] = 0
    }
}

function post(day, name, cents) {
    open_account(name)
    balance[name] += cents
    entries[name]++
    by_day[weekday(day)] += abs(cents)
    amounts[++amount_count] = abs(cents)
    if (abs(cents) > abs(largest)) {
        largest = cents
        largest_account = name
    }
}

function report_balances(    i, name) {
    heading("balances")
    sort(accounts, account_count)
    for (i = 1; i <= account_count; i++) {
        name = accounts[i]
        printf "%-12s %10s %3d\n", name, money(balance[name]), entries[name]
        if (balance[name] < 0) {
            print "  overdrawn"
            overdrawn++
        }
        total += balance[name]
    }
    printf "%-12s %10s\n", "total", money(total)
}

function report_days(    day, name, most) {
    heading("by weekday")
    most = 1
    for (day = 1; day <= 7; day++) {
        most = max(most, by_day[weekday(day)])
    }
    for (day = 1; day <= 7; day++) {
        name = weekday(day)
        print name, repeat("#", int(20 * by_day[name] / most))
    }
}

function report_limits(    i) {
    heading("limits")
    for (i = 1; i <= account_count; i++) {
        if (entries[accounts[i]] > 1) {
            print "busy:", accounts[i]
        }
    }
    if (overdrawn > 0) {
        print "accounts overdrawn:", overdrawn
        if (account_count > 2) {
            # MARK
        }
    } else {
        print "all accounts in credit"
    }
    print "largest entry:", money(largest), "in", largest_account
}

function report_notes(    word, count, words, i) {
    heading("notes")
    count = 0
    for (word in mentions) {
        words[++count] = word
    }
    sort(words, count)
    for (i = 1; i <= count; i++) {
        if (mentions[words[i]] > 1) {
            print words[i] ":", mentions[words[i]]
        }
    }
}

BEGIN {
    FS = ","
    print "Ledger report"
}

/^#/ || /^[ \t]*$/ {
    next
}

NF != 4 {
    reject("expected 4 fields")
    next
}

$1 < 1 || $1 > 31 {
    reject("no such day")
    next
}

{
    account = tolower(trim($2))
    amount = trim($3)
    if (amount !~ /^-?[0-9]+$/) {
        reject("not an amount")
        next
    }
    post($1 + 0, account, amount + 0)
    note = trim($4)
    n = split(note, parts, " ")
    for (k = 1; k <= n; k++) {
        mentions[parts[k]]++
    }
}

END {
    report_balances()
    report_days()
    report_limits()
    report_notes()
    heading("summary")
    print "entries:", amount_count
    print "median:", money(median(amounts, amount_count))
    print "rejected:", rejected + 0
    print "sections:", sections
}
