//! The stock sentences of statements, and what each means.

/// Other words for the same, each with the one that [`PHRASES`] uses.
pub(super) const SYNONYMS: &[(&str, &str)] = &[
    (
        r"(?i)\((?:both )?inclusive\)|,? (?:both )?inclusive\b|\bspace-separated |\bpairwise |^(?:here|also|additionally|moreover|note that|that is|in addition)\b[,:]?",
        "",
    ),
    (r"(?i)^(?:it is|it's) (?:also )?guaranteed,? that|^you (?:may|can) assume that|,? and$", ""),
    (
        r"\([^()]* (?:is|denotes) the length of [^()]*\)|\(i\.e\.(?:[^()]|\([^()]*\))*\)|,? where [^,]* (?:is|denotes) the length of [^,]*$",
        "",
    ),
    (
        r"(?i)\b(?:an? )?(?:upper-?case (?:and|or) lower-?case|lower-?case (?:and|or) upper-?case)(?: English| Latin)? (?:letters?|alphabets?|characters?)",
        "`a`,…,`z`,`A`,…,`Z`",
    ),
    (
        r"(?i)\b(?:an? )?(?:(?:English|Latin) )?(?:lower-?case|small)(?: English| Latin)? (?:letters?|alphabets?|characters?)(?: of the (?:English|Latin) alphabet)?",
        "`a`,…,`z`",
    ),
    (
        r"(?i)\b(?:an? )?(?:(?:English|Latin) )?(?:upper-?case|capital)(?: English| Latin)? (?:letters?|alphabets?|characters?)(?: of the (?:English|Latin) alphabet)?",
        "`A`,…,`Z`",
    ),
    (r"\b(of|and|or|only|is) (?:a |the )?(?:decimal )?digits?(?:$|( and|,))", "$1 `0`,…,`9`$2"),
    (r"(`[^` ]+`|\d~?)'?s\b|( [^ ])'s\b| occurrences? of\b", "$1$2"),
    (r" \(`?[aA]`? ?- ?`?[zZ]`?\)", ""),
    (r"(?:digits )?(?:from )?(`\w`) (?:through|to) (`\w`)", "$1,…,$2"),
    (
        r"^[ ~]*([01])[ ~]*≤([^≤<]+)<[ ~]*10\^\{?([2-9]\d|\d{3,})\}?~?$",
        "$2 has at most $3 digits and is at least $1",
    ),
    (r"\bgreater than or equal to\b|\b(?:not|no) less than\b", "at least"),
    (r"\bone or more\b", "at least 1"),
    (r"\.( +~?\()", "$1"),
    (r"\b(and|or)`", "$1 `"),
    (r"\b(?:is|are) guaranteed to be\b", "is"),
    (r"\bis guaranteed to contain\b", "contains"),
    (r"(?:\b(?:a|the) )?\blength-([^ ]+) (\w+)", "$2 of length $1"),
    (r"(?i)\b(?:type|kind)[- ]~?(\d)~?", "kind $1 ;"),
    (r"\bfirst\b", "1"),
    (r"\bsecond\b", "2"),
    (r"\bthird\b", "3"),
    (r"\bfourth\b", "4"),
    (r"\bfifth\b", "5"),
    (r"\bonce\b", "1 times"),
    (r"\btwice\b", "2 times"),
    (r"\b(exactly|least|most|contains|has|length) one\b", "$1 1"),
    (r"\btwo\b", "2"),
    (r"\bthree\b", "3"),
    (r"\bfour\b", "4"),
    (r"-(?:th|st|nd|rd)\b", " th"),
    (
        r"\b(?:does not|doesn't|do not|don't|will not|won't) exceed|(?:is|are) (?:not|no) (?:greater|more|larger) than|(?:is|are) less than or equal to",
        "is at most",
    ),
    (r"\b(?:not exceeding|(?:not|no) (?:greater|more|larger) than)\b", "at most"),
    (r"\b(?:different|unique)\b", "distinct"),
    (r"\b(?:formed of|composed of|made of|made up of)\b", "consisting of"),
    (
        r"\b(?:multi-?edges?|multiple edges|parallel edges|duplicate edges|double edges)\b",
        "multi-edges",
    ),
    (r"\b(?:self[- ]loops?|loops)\b", "self-loops"),
    (r"\b(?:test ?cases?|testcases?)\b", "cases"),
];

/// Parts that several phrases have.
pub(super) const PARTS: &[(&str, &str)] = &[
    ("{is}", "(?:is|are)(?: all| each| both)?"),
    (
        "{all}",
        "(?:each of |each |all of |all |every |both )?(?:(?:integers?|numbers?|values?|elements?|pairs?|triples?|tuples?|points?|strings?|characters?|sequences?|arrays?|letters?) (?:of |in )?(?:(?:string|sequence|array) )?)?",
    ),
    (
        "{graph}",
        r"(?:(?:given |input |this |these )?(?:undirected |directed )?(?:graph|edges|input)(?: given)?(?: in input)?(?: \$[^$]+\$)?|\$[GT]\$)",
    ),
    ("{query}", "(?:query|queries|events?|operations?)"),
    (
        "{cases}",
        "(?:(?:over|across|in|for|among|of)(?: all| each)?(?: \\$[tT]\\$)? cases(?: (?:in|of) (?:single |one |each )?(?:input|test)(?: file)?)?|in (?:single|one|each) (?:input file|input|file))",
    ),
    ("{vertices}", r"(?:(?: with| of| on) \$[^$]+\$ (?:vertices|nodes)(?: and \$[^$]+\$ edges)?)?"),
];

/// A sentence, in lower case and with no articles or commas, and sentences or formulas that say the same.
///
/// A letter in braces is a formula. `{list}` is several, `{each}` is each of several in turn, `{set}` lists
/// symbols, and `{this}` and `{that}` are any words. In a meaning `⇒`, `∨` and `∃` join whole sentences, with a `∃` for each index.
/// The first phrase whose meaning is understood counts.
pub(super) const PHRASES: &[(&str, &[&str])] = &[
    // What the format says already, and what restates or explains.
    (
        "(?:all )?(?:given |input |numerical )*(?:values|numbers|inputs?)(?: given)?(?: (?:in|of|from) input)?(?: except for {list})? {is} integers?",
        &[],
    ),
    ("{all}{list} {is} integers?", &[]),
    (
        "(?:each|every) cases (?:consists of|is described (?:by|in|as)) (?:\\$\\d\\$ lines|one line|single line|follows)|then \\$.\\$ cases follow",
        &[],
    ),
    (
        "(?:each test|input)(?: file)? (?:contains|consists of) (?:multiple|several) cases|(?:then )?descriptions? of (?:\\$.\\$ )?cases follows?",
        &[],
    ),
    // Conditions.
    (
        r"(?:for|in) (?:each |every |all |any )?{query} (?:of|in) (?:kind )?{a}(?: (?:or|and) {b})?(?: kinds?| types?| formats?)? {that}",
        &["kind({a},{b}) ⇒ {that}"],
    ),
    (
        r"(?:for|in) (?:each |every |all |any )?(?:kind )?{a}(?: (?:or|and) {b})?(?: kind| type)?(?: of)? {query} {that}",
        &["kind({a},{b}) ⇒ {that}"],
    ),
    (
        r"(?:for|in) (?:each |every |all |any )?{query} (?:of|in) kind \$(?<a>\d)[ ;,]+(?<that>.*)",
        &["kind({a}) ⇒ {that}"],
    ),
    (
        r"if .*{query} is (?:in|of) {a}(?: or {b})? (?:kind|type|format) {that}",
        &["kind({a},{b}) ⇒ {that}"],
    ),
    (
        "(?:for|in) (?:each|every|all|any|single|one) (?:{query}|cases|input(?: file)?) {that}",
        &["{that}"],
    ),
    ("{this} (?:for|in) (?:each|every|all) (?:{query}|cases)", &["{this}"]),
    (r"{this}\((?<a>[^()]*[≤<≠∈=≥>][^()]*)\)(?<that>.*)", &["{a} ⇒ {this} {that}"]),
    (r"for (?:each|every|all|any) \$~?[a-z]~?(?:,[ ~]|\$ )(?<that>.*)", &["{that}"]),
    ("if {this} then {that}", &["{this} ⇒ {that}"]),
    (
        r"(?:if|when|for(?: each| every| all| any)?) \$(?<a>[^$]+?),[ ~](?<that>.*)",
        &["{a} ⇒ {that}"],
    ),
    (
        r"{this} for (?:each|every|all|any) \$[a-z]\$ (?:such that|with|satisfying) {that}",
        &["{that} ⇒ {this}"],
    ),
    (r"{this} (?:for (?:each|every|all|any) \$[a-z]\$|holds|if|for|where)", &["{this}"]),
    ("{this} (?:if|when|whenever|for(?: each| every| all| any)?) {that}", &["{that} ⇒ {this}"]),
    (
        r"there (?:is|exists)(?: integer| index)? \$(?:1 )?~?[a-z]~?\$ (?:such that|with) {that}",
        &["∃ {that}"],
    ),
    (
        r"there (?:is|exists)(?: pair)? \$(?:1 )?~?\([^$]*\$ (?:such that|with) {that}",
        &["∃ ∃ {that}"],
    ),
    (r"there is at least (?<that>\$1 .*)", &["there is {that}"]),
    (
        r"there (?:is exactly \$1[^$]*|uniquely exists \$[^$]*)\$ such that \$(?<a>[^$=]+)=(?<set>[^$]+)\$",
        &["count({a}, {set}) = 1"],
    ),
    ("{this} for some {that}", &["{that} ⇒ ∃ {this}"]),
    // Numbers.
    (
        r"{each} has at most {a} digits and is at least \$1\$",
        &["{each} is string of length at most {a} consisting of `0`,…,`9`", "{each}[1] ≠ `0`"],
    ),
    (
        r"{each} has at most {a} digits and is at least \$0\$",
        &[
            "{each} is string of length at most {a} consisting of `0`,…,`9`",
            "|{each}| = 1 ∨ {each}[1] ≠ `0`",
        ],
    ),
    (r"\$(?<a>[^$=]+)=(?<b>[^$=]+)\$ or \$(?<c>[^$=≤<≠≥>]+)\$", &["{a} ∈ ({b},{c})"]),
    (
        "{all}{each} {is} (?:integers? )?(?:between|from) {a} (?:and|to) {b}",
        &["{a} ≤ {each} ≤ {b}"],
    ),
    (
        "{all}{each} {is} (?:integers? )?between {a} and {b} or {c}",
        &["{a} ≤ {each} ≤ {b} ∨ {each} = {c}"],
    ),
    ("{all}{each} {is} (?:integers? )?at most {a}", &["{each} ≤ {a}"]),
    ("{all}{each} {is} (?:integers? )?at least {a}", &["{a} ≤ {each}"]),
    ("{all}{each} {is} (?:integers? )?less than {a}", &["{each} < {a}"]),
    ("{all}{list} {is} integers? (?:such that|satisfying|with) {that}", &["{that}"]),
    (
        "{all}{list} {is} positive(?: integers?)?(?<that>.*)",
        &["1 ≤ {list}", "{list} is integer {that}"],
    ),
    (
        "{all}{list} {is} non-negative(?: integers?)?(?<that>.*)",
        &["0 ≤ {list}", "{list} is integer {that}"],
    ),
    (
        "{all}{each} {is} prime(?: numbers?)?(?<that>.*)",
        &["prime({each})", "{each} is integer {that}"],
    ),
    (
        "{all}{each} {is} even(?: numbers?| integers?)?(?<that>.*)",
        &["({each}) % 2 = 0", "{each} is integer {that}"],
    ),
    (
        "{all}{each} {is} odd(?: numbers?| integers?)?(?<that>.*)",
        &["({each}) % 2 = 1", "{each} is integer {that}"],
    ),
    ("{all}{each} {is} (?:multiples? of|divisible by) {a}", &["({each}) % ({a}) = 0"]),
    ("{a} (?:contains|has) at least \\$1\\$ even (?:number|integer)", &["∃ {a} % 2 = 0"]),
    (
        "{each} (?:has|have) (?:exactly )?{a} (?:decimal (?:digits|places)|digits after decimal point)(?: in input)?",
        &["places({each}, {a}, {a})"],
    ),
    (
        "{each} (?:has|have|{is} (?:given|representable|real numbers?) (?:with|using|to)) at most {a} (?:decimal (?:digits|places)|digits after decimal point)",
        &["places({each}, 0, {a})"],
    ),
    ("{list} {is} non-zero", &["{list} ≠ 0"]),
    // Sums.
    (
        "sum of (?:values (?:of )?|all )?{each} {cases} {is} (?<that>.*)",
        &["total({each}) is {that}"],
    ),
    (
        "(?:sum of|total) lengths? of (?:strings? )?{each} {cases} {is} (?<that>.*)",
        &["total(|{each}|) is {that}"],
    ),
    (
        "(?:sum of|total) lengths? of (?:all |strings )*{a} {is} (?<that>.*)",
        &["sum(|{a}|) is {that}"],
    ),
    ("sum of (?:all )?{each} {is} (?<that>.*)", &["sum({each}) is {that}"]),
    ("sum of {a} and sum of {b} {that}", &["sum of {a} {that}", "sum of {b} {that}"]),
    ("total number of [a-z ]+ {a} {is} (?<that>.*)", &["{a} is {that}"]),
    // Lists.
    (
        "(?:all )?(?:characters|letters) (?:of|in) {each} {is} distinct",
        &["distinct({each}[1],…,{each}[|{each}|])"],
    ),
    ("{all}{list} {is} distinct(?: from each other)?", &["distinct({list})"]),
    (
        "{all}{list} {is} distinct integers(?<that>.*)",
        &["distinct({list})", "{list} is integer {that}"],
    ),
    (
        "{all}{each} (?:{is}|forms?) permutations? of (?:integers |numbers )?(?:from )?{a} (?:to|through) {b}",
        &["{each} is permutation of ({a},…,{b})"],
    ),
    (
        "{all}{each} {is} permutations? of (?:length|size) {a}",
        &["{each} is permutation of (1,…,{a})"],
    ),
    ("{all}{each} (?:{is}|forms?) permutations? of {a}", &["distinct({each})", "{each} ∈ ({a})"]),
    ("{all}{each} {is} permutations? of {set}", &["distinct({each})", "{each} ∈ {set}"]),
    (
        "{each} contains (?:each of )?{a} exactly \\$1\\$ times(?: each)?",
        &["{each} is permutation of {a}"],
    ),
    (
        "{all}{each} {is} (?:sorted in )?strictly (?:increasing|ascending)(?: order)?|{all}{a} {is} increasing",
        &["sorted({each}{a})", "distinct({each}{a})"],
    ),
    ("{all}{each} {is} (?:sorted in )?non-decreasing(?: order)?", &["sorted({each})"]),
    // Words.
    ("{list} {is} non-empty {that}", &["{list} is {that}"]),
    (
        "{each} {is} binary strings?(?<that>.*)",
        &["consists({each}, `0`, `1`)", "{each} is string {that}"],
    ),
    ("{all}{each} {is} strings?(?: each)?", &["consists({each})"]),
    (
        r"{all}{each} (?:{is} strings? (?:consisting )?of|consists of) \$(?<a>[^$` ]+) (?<set>`[^$ ]+)\$",
        &["|{each}| = {a}", "consists({each}, {set})"],
    ),
    (
        "{all}{each} {is} strings? (?:of|with|whose) lengths? (?:is )?(?:between |from )?{a} (?:and|to) {b}(?<that>.*)",
        &["{a} ≤ |{each}| ≤ {b}", "{each} is string {that}"],
    ),
    (
        "{all}{each} {is} strings? (?:of|with) lengths? (?:of )?at most {a}(?<that>.*)",
        &["|{each}| ≤ {a}", "{each} is string {that}"],
    ),
    (
        "{all}{each} {is} strings? (?:of|with) lengths? (?:of )?at least {a}(?<that>.*)",
        &["{a} ≤ |{each}|", "{each} is string {that}"],
    ),
    (
        "{all}{each} {is} strings? (?:of|with) lengths? (?:of |exactly )?{a}(?<that>.*)",
        &["|{each}| = {a}", "{each} is string {that}"],
    ),
    (
        "{all}{each} {is} strings? (?:each )?(?:consisting |that consists )?(?:only )?of (?:only )?(?:characters |letters )?{set}(?: only)?(?<that>(?: with| of| whose) .*)?",
        &["consists({each}, {set})", "{each} is string {that}"],
    ),
    (
        "{all}{each} {is} strings? of length {a} containing each of {set} exactly \\$1\\$ times",
        &["|{each}| = {a}", "consists({each}, {set})", "characters of {each} are distinct"],
    ),
    (
        "{all}{each} (?:consists? (?:only )?of|contains? only) (?:only )?(?:characters |letters )?{set}(?: only)?",
        &["consists({each}, {set})"],
    ),
    (
        "(?:each|every|all) (?:characters?|letters?) (?:of|in) (?:string )?{each} {is} (?:either |one of )?{set}",
        &["consists({each}, {set})"],
    ),
    (
        "{all}{each} {is} (?:either |one of |following |characters? |letters? )*{set}",
        &["{each} ∈ {set}"],
    ),
    ("{a} {is} {this} and so is {b}", &["{a} is {this}", "{b} is {this}"]),
    (
        "lengths of {a} and {b} are equal|{c} and {d} have (?:same|equal) lengths?",
        &["|{a}{c}| = |{b}{d}|"],
    ),
    ("lengths? of (?:string )?{each} (?:{is}|equals) {a}", &["|{each}| = {a}"]),
    ("{each} (?:has|have) (?<that>lengths? .*)", &["{each} is string of {that}"]),
    ("{each} does not (?:begin|start) with {a}", &["{each}[1] ≠ {a}"]),
    ("last character of {b} {is} (?<that>.*)", &["{b}[|{b}|] is {that}"]),
    ("lengths? of (?:string )?{each} {is} (?<that>.*)", &["|{each}| is {that}"]),
    ("{a} (?:is|equals) {b}", &["{a} = {b}"]),
    ("{a} is not {b}", &["{a} ≠ {b}"]),
    (r"{a} (?:th )?character of {b} {is} (?<that>.*)", &["{b}[{a}] is {that}"]),
    (
        r"{all}{each} (?:contains|has) at least \$(?<a>[^$ ]+) (?<set>[^$]+)\$",
        &["{a} ≤ count({each}, {set})"],
    ),
    (
        r"{each} (?:contains|has) at most \$(?<a>[^$ ]+) (?<set>[^$]+)\$",
        &["count({each}, {set}) ≤ {a}"],
    ),
    (
        r"{each} (?:contains|has) exactly \$(?<a>[^$ ]+) (?<set>[^$]+)\$",
        &["count({each}, {set}) = {a}"],
    ),
    (r"{each} (?:contains|has) even number of {set}", &["count({each}, {set}) % 2 = 0"]),
    (r"there (?:is|are) (?<this>at least|at most|exactly) {a} in {b}", &["{b} has {this} {a}"]),
    (
        r"(?:each of |character )?{each} (?:occurs?|appears?|exists?) (?<this>at least|at most|exactly) {a} times (?:in|among) {b}",
        &["{b} has {this} {a} {each}"],
    ),
    (r"{each} each (?<that>(?:occur|appear)s? exactly .*)", &["{each} {that}"]),
    // Graphs.
    ("{graph} (?:is|forms?|represents?) (?:valid |undirected )?tree{vertices}", &["tree()"]),
    ("{graph} (?:is|forms?) simple(?: undirected| directed)?(?: graph)?{vertices}", &["simple()"]),
    ("{graph} (?:is|forms?) connected(?: undirected)?(?: graph)?{vertices}", &["connected()"]),
    (
        "{graph} (?:is|forms?) (?:simple (?:and )?connected|connected (?:and )?simple)(?: undirected)?(?: graph)?{vertices}",
        &["simple()", "connected()"],
    ),
    (
        "{graph} (?:is|forms?) (?:acyclic|directed acyclic graph|\\$DAG\\$)|{graph} (?:has no|contains no|does not contain) cycles?",
        &["acyclic()"],
    ),
    (
        "(?:{graph} (?:(?:has|contains) (?:no|neither)|does not (?:contain|have)(?: any)?)|there are (?:no|neither)) (?:multi-edges (?:or|and|nor)(?: no)? self-loops|self-loops (?:or|and|nor)(?: no)? multi-edges)(?: in (?:given )?graph)?",
        &["simple()"],
    ),
    (
        "(?:{graph} (?:has no|contains no|does not (?:contain|have))|there are no) self-loops",
        &["loopless()"],
    ),
    (
        "(?:(?:one|you) can|it is possible to) (?:travel|get|go|move) (?:between any (?:\\$2\\$|pair of) [a-z]+|from (?:any|every) [a-z]+ to (?:any|every)(?: other)? [a-z]+)(?: (?:using|by using|via|along|by traversing) (?:some |number of )*[a-z]+)?",
        &["connected()"],
    ),
    // Joined sentences. Those that are whole on both sides of "and" need no phrase.
    (
        "(?<a>{graph}|\\$[^$]+\\$) {this} and (?<that>(?:is|has|contains|consists) .*)",
        &["{a} {this}", "{a} {that}"],
    ),
    ("{this} or {that}", &["{this} ∨ {that}"]),
];
