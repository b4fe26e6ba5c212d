//! The tables of standard sentences, which `meaning.rs` uses to rewrite a sentence as formulas. In their regexes, `~`
//! stands for the edge of a formula or a space within one.
//!
//! A quoted comment is an example of what the one entry below it matches. The examples for [`PARTS`] and [`PHRASES`]
//! are in the simplified form that those patterns see, so they are not proper English. For example, "over all test
//! cases" has become "overall", and "the first" has become `$1$`. Formulas with no word between them have merged, so
//! "exactly one `S`" has become ``exactly $1 `S`$``.

/// Regexes for alternative wordings, each with the replacement that [`PHRASES`] expects. They are applied in order.
pub(super) const SYNONYMS: &[(&str, &str)] = &[
    // "(both inclusive)"
    (
        r"(?i)\((?:both )?inclusive\)|,? (?:both )?inclusive(?:ly)?\b|\bspace-separated |\bpairwise |^(?:here|also|additionally|moreover|note that|that is|in addition|furthermore|besides|similarly|and)\b[,:]?",
        "",
    ),
    // "It is guaranteed that"
    (
        r"(?i)^ *(?:please )?(?:(?:(?:it is|it's|it is also|you are|we) (?:also |additionally )?(?:guarant[ei]ed?|known)|guaranteed),?(?: that,?)?|the following (?:constraints?|limits?) (?:holds?|are held):|in other words,?|additional constraint:|you (?:may|can) (?:also )?assume(?: that)?|(?:an )?additional constraints? on the input:|note that)|,? and$",
        "",
    ),
    // ", and it is also guaranteed that"
    (r"(?i)(,| and|^ *) ?it(?: is|'s) (?:also )?guaranteed that", "$1"),
    (r"\bi\. e\.", "i.e."),
    (r"(exceed|than|most) `(\d+)`", "$1 $2"),
    (r"\bfirst \(left(?:most)?\) ", "first "),
    // "is different from a zero"
    (r"\b(?:is|are) (?:not|different from) a zero\b", "is not zero"),
    (r"\band that\b", "and"),
    (r"\b(?:two-ways?|bi-directional)\b", "bidirectional"),
    (r"\btwo or more\b", "more than one"),
    (r"\bis (?:is|are|and) ", "is "),
    (r" \((?:for the [a-z]+|ASCII ~?\d+~?)\)", ""),
    (r"_\{1[ ~]*(?:\.\.|…)[ ~]*[a-z]\}", ""),
    // ", |s| denotes the length of s"
    (r"(?i),? +[^ ]* denotes the length of [^ ]*$", ""),
    (r"\bis ~?≤~? ?", "is at most "),
    (r"\b(?:does no|must not|should not) exceed\b", "does not exceed"),
    (r"\bsummary length", "total length"),
    (r"\bnon empty\b", "non-empty"),
    (r"\bwill be\b", "is"),
    (r"\b(?:provided|presented) in\b", "in"),
    (r"\bstrictly-", "strictly "),
    (r"\bstrictly (positive)", "$1"),
    (r"\bexactly one time\b", "exactly once"),
    (r"\b(?:large|big) (English|Latin) letters", "uppercase $1 letters"),
    // "cannot be an empty string"
    (r"\b(?:can ?not|can't) be (?:an )?empty(?: string)?", "is non-empty"),
    (r"\b(?:can ?not|can't) be equal to", "is not"),
    (r"(\}|~)-s\b", "$1"),
    // "`#` (a wall)"
    (r"(`[^`]+`|\b\d~?) \([a-z][a-z '-]*\)|\(without (?:the )?quotes\)", "$1"),
    (r"\band/or\b", "and"),
    // "(the length of the array)"
    (r" \((?:the )?(?:length|size|number) of [^()≤<]*\)| \([^()≤<]* multiplied by [^()≤<]*\)", ""),
    (r#"(^| )['"]~?([^ ~`])~?['"]"#, "$1`$2`"),
    (r"(?i)\bthere's\b", "there is"),
    (r"\bdoesn't\b", "does not"),
    // "are guaranteed to form"
    (r"\b(?:is|are) guaranteed to (form|contain|have)\b", "$1"),
    // "a_i≠a_j, i≠j"
    (r"(≠[^,]*),([ ~]*i[ ~]*≠[ ~]*j[ ~]*)$", "$1 if $2"),
    (r"\b(first|second|third)-type\b", "$1 type"),
    // "neither the sum of n nor the sum of m exceeds"
    (r"\bneither (the sum .*) nor (the sum .*) exceeds\b", "$1 and $2 does not exceed"),
    (r"\bboth (do not|don't|are)\b", "$1"),
    // "More formally, a<b"
    (r"(?i)^ *(?:[-*] |again,? |more formally,? |formally,? )|~?'s\b( are)", "$1"),
    // "for each i from 1 to n"
    (
        r"\b(for (?:all|any|each|every)) (?:integers? )?(~?[ij]~?)(?: from ~?1~? to ~?[a-z](?:~?-~?1)?~?| \(~?1~?≤~?[ij]~?[<≤]~?[a-z]~?\))",
        "$1 $2",
    ),
    (r"\b(greater|more|less) that\b", "$1 than"),
    (r"\bpermutation of numbers\b", "permutation of"),
    // "No two ~p_i~ coincide"
    (
        r"(?i)\b(?:no two|there are no (?:two )?(?:equal|identical|coinciding)) (~[^ ]+~)(?: (?:coincide|match|are (?:equal|the same|at the same \w+)))?(?: in [a-z ]+)?$",
        "$1 is distinct",
    ),
    // "letters a-z"
    (r"(?i)\b(?:characters |letters )?\b([aA])~?-~?([zZ])\b", "`$1`,…,`$2`"),
    (r"\bzero(?:e)?s (?:and|or) ones\b", "`0`,`1`"),
    // ", where |s| is the length of s"
    (
        r"\([^()]* (?:is|denotes) the length of [^()]*\)|\(i\.e\.(?:[^()]|\([^()]*\))*\)|,? where [^,]* (?:is|denotes) the length of [^,]*$",
        "",
    ),
    // "uppercase and lowercase English letters"
    (
        r"(?i)\b(?:an? )?(?:upper-?case (?:and|or) lower-?case|lower-?case (?:and|or) upper-?case)(?: English| Latin)? (?:letters?|alphabets?|characters?)(?: of the (?:English|Latin) alphabet)?",
        "`a`,…,`z`,`A`,…,`Z`",
    ),
    // "lowercase English letters"
    (
        r"(?i)\b(?:an? )?(?:(?:English|Latin) )?(?:lower-?case|small)(?: English| Latin)? (?:letters?|alphabets?|characters?)(?: of the (?:English|Latin) alphabet)?",
        "`a`,…,`z`",
    ),
    // "capital Latin letters"
    (
        r"(?i)\b(?:an? )?(?:(?:English|Latin) )?(?:upper-?case|capital)(?: English| Latin)? (?:letters?|alphabets?|characters?)(?: of the (?:English|Latin) alphabet)?",
        "`A`,…,`Z`",
    ),
    // In "the lowercase letters `a` and `b`", the alphabet is only the listed letters. So this drops the range
    // `a`,…,`z` that an earlier entry made of "lowercase letters".
    (r"`[aA]`,…,`[zZ]` (`[a-zA-Z]`)", "$1"),
    (r"(`z`|`Z`) \([^()≤<]*\)", "$1"),
    // "digits from 0 to 9"
    (
        r"\b(?:decimal )?digits? (?:from|between) [~`']*0[~`']* (?:to|through|and) [~`']*9\b[~`']*",
        "`0`,…,`9`",
    ),
    // The end of "consists of digits".
    (r"\b(of|and|or|only|is|are) (?:a |the )?(?:decimal )?digits?(?:$|( and|,))", "$1 `0`,…,`9`$2"),
    // "`o`s"
    (r"(`[^` ]+`|\d~?)'?s\b|( [^ ])'s\b| occurrences? of\b", "$1$2"),
    (r" \(`?[aA]`? ?- ?`?[zZ]`?\)", ""),
    // "from `a` to `f`"
    (r"(?:digits )?(?:from )?(`\w`) (?:through|to) (`\w`)", "$1,…,$2"),
    // "greater than or equal to"
    (r"\bgreater than or equal to\b|\b(?:not|no) less than\b", "at least"),
    (r"\bone or more\b", "at least 1"),
    (r"\.( +~?\()", "$1"),
    (r"\b(and|or)`", "$1 `"),
    (r"\b(?:is|are) guaranteed to be\b", "is"),
    (r"(?:\b(?:a|the) )?\blength-([^ ]+) (\w+)", "$2 of length $1"),
    (r"(?i)\b(?:type|kind)[- ]~?(\d)~?", "kind $1 ;"),
    (r"\bfirst\b", "1"),
    (r"\bsecond\b", "2"),
    (r"\bthird\b", "3"),
    (r"\bfourth\b", "4"),
    (r"\bfifth\b", "5"),
    (r"\bonce\b", "1 times"),
    (r"\btwice\b", "2 times"),
    // "exactly one"
    (r"\b(exactly|least|most|contains|has|length|than) one\b", "$1 1"),
    // "at least 1 character `R`"
    (r"\b((?:exactly|least|most) ~?\w~?) (?:character|letter|symbol)s? `", "$1 `"),
    (r"\btwo\b", "2"),
    (r"\bthree\b", "3"),
    (r"\bfour\b", "4"),
    (r"\bfive\b", "5"),
    (r"\bsix\b", "6"),
    (r"-(?:th|st|nd|rd)\b", " th"),
    // "does not exceed"
    (
        r"\b(?:does not|doesn't|do not|don't|will not|won't|not|cannot|never) exceeds?\b|(?:is|are) (?:not|no) (?:greater|more|larger|longer|bigger) th[ae][nt]|will not be (?:greater|more|larger) th[ae]n|(?:is|are) less (?:than )?or equal (?:to|than)",
        "is at most",
    ),
    // "no greater than"
    (r"\b(?:not exceeding|(?:not|no) (?:greater|more|larger|longer) than)\b", "at most"),
    (r"\b(?:different|unique)\b", "distinct"),
    // "made up of"
    (r"\b(?:formed of|composed of|made of|made up of)\b", "consisting of"),
    // "parallel edges"
    (
        r"\b(?:multi-?edges?|multiple (?:edges|roads)|parallel edges|duplicate edges|double edges)\b",
        "multi-edges",
    ),
    (r"\bwon't\b", "does not"),
    (r"\b(edges) between the same (?:pair of )?vertices", "$1"),
    (r"\b(?:self[- ]loops?|loops)\b", "self-loops"),
    // "sets of input data"
    (r"\b(?:test[ -]?cases?|sets of input data|input data sets|data ?sets)\b", "cases"),
    // "over all cases in a single input file"
    (
        r"(?i)\b(?:over|across|in|for|among|of|on|from) (?:all|the|of)(?: the| of)*(?: ~?[tT]~?)?(?: given| input)? (?:cases|tests|inputs|input data)(?: (?:in|of) (?:a |the )?(?:single |one |each )?(?:input data|input|test)(?: file)?)?|\b(?:over|across) cases|\bin (?:a single|one|each|a|the) (?:input file|input data|input|file|test)\b",
        "overall",
    ),
];

/// Placeholders that several phrases share, each with the regex that it expands to.
pub(super) const PARTS: &[(&str, &str)] = &[
    ("{is}", "(?:is|are)(?: all| each| both)?"),
    // "each of given integers in array"
    (
        "{all}",
        "(?:each of |each |all of |all |every |both )?(?:given |input )?(?:(?:integers?|numbers?|values?|elements?|pairs?|triples?|tuples?|points?|strings?|words?|sequences?|arrays?|coordinates?) (?:of |in )?(?:(?:string|sequence|array) )?|(?:characters?|letters?) )?",
    ),
    ("{symbols}", "(?:characters?|letters?|symbols?|bits|digits)"),
    // "consisting of"
    ("{made}", "(?:(?:consist(?:s|ing)?|contain(?:s|ing)?|of) )*"),
    // "$n `o`$ and $`x`$"
    (
        "{counted}",
        r"\$(?<d>[^$` ]+) (?<set>`[^$]+\$(?: (?:(?:and|or|characters?|letters?|symbols?) )+\$`[^$]+\$)*)",
    ),
    // "digits after decimal point"
    (
        "{places}",
        "(?:decimal (?:digits|places)|(?:digits|characters|places) after (?:decimal )?point)(?: overall| in input)?",
    ),
    // "sorted in"
    ("{listed}", "(?:(?:sorted|listed|ordered|arranged|go|follow) )?(?:in )?"),
    // "using roads"
    ("{by}", "(?: (?:using|by|via|along|through|moving|with|in graph)\\b[a-z ]*)?"),
    // "given undirected graph"
    (
        "{graph}",
        r"(?:(?:given |input |this |these )?(?:undirected |directed )?(?:set of )?(?:graphs?|edges|roads|input)(?: given)?(?: in input| overall)?(?: \$[^$]+\$)?|\$[GT]\$)",
    ),
    ("{query}", "(?:query|queries|events?|operations?)"),
    // "with $n$ vertices and $m$ edges"
    ("{vertices}", r"(?:(?: with| of| on) \$[^$]+\$ (?:vertices|nodes)(?: and \$[^$]+\$ edges)?)?"),
];

/// Patterns for whole sentences, each with its meaning: simpler sentences or formulas that together say the same.
///
/// A pattern sees the sentence after [`SYNONYMS`], in lower case, without articles or commas, and with each formula
/// or number between `$` signs. Besides the [`PARTS`], it may have these placeholders:
///
/// - `{a}` to `{d}` are one formula each.
/// - `{list}` is one or more formulas, joined by "and". So is `{each}`, but the meaning then applies to each in turn.
/// - `{set}` is a list of symbols.
/// - `{this}` and `{that}` are any words.
///
/// In a meaning, `⇒` (implies) and `∨` (or) join whole sentences. `∃` says that a sentence holds for some value of its
/// index, and is written twice for two indices. A placeholder that captured nothing is empty, so `{a}{c}` is whichever
/// of the two matched. Functions such as `kind` and `unparallel` are listed in `math/lexer.rs`, and explained at
/// [`Op`](crate::math::Op).
///
/// The first phrase that matches and whose meaning is understood is used.
pub(super) const PHRASES: &[(&str, &[&str])] = &[
    //
    // Sentences that add nothing to the format, and so have an empty meaning.
    //
    // "all values in input are integers"
    (
        "(?:all )?(?:given |input |numerical )*(?:values|numbers|inputs?)(?: given)?(?: (?:in|of|from) input| overall)?(?: except for {list})? {is} integers?",
        &[],
    ),
    //
    // Conditions.
    //
    // "for each query of kind $1$ or $2$ $x≤n$ holds"
    (
        r"(?:for|in) (?:each |every |all |any )?{query} (?:of|in) (?:kind )?{a}(?: (?:or|and) {b})?(?: kinds?| types?| formats?)? {that}",
        &["kind({a},{b}) ⇒ {that}"],
    ),
    // "in $2$ type query $x$ is even"
    (
        r"(?:for|in) (?:each |every |all |any )?(?:kind )?{a}(?: (?:or|and) {b})?(?: kind| type)?(?: of)? {query} {that}",
        &["kind({a},{b}) ⇒ {that}"],
    ),
    // "for query of kind $1 ; x≤n$"
    (
        r"(?:for|in) (?:each |every |all |any )?{query} (?:of|in) kind \$(?<a>\d)[ ;,]+(?<that>.*)",
        &["kind({a}) ⇒ {that}"],
    ),
    // "if query is of $1$ type $x$ is even"
    (
        r"if .*{query} is (?:in|of) {a}(?: or {b})? (?:kind|type|format) {that}",
        &["kind({a},{b}) ⇒ {that}"],
    ),
    // "in each query $x$ is even"
    (
        "(?:for|in) (?:each|every|all|any|single|one) (?:{query}|cases|input(?: file)?) {that}",
        &["{that}"],
    ),
    // "for each element of array $0≤a_i≤9$"
    ("for (?:each|every|all) elements?(?: (?:in|of) (?:sequence|array|list))? {that}", &["{that}"]),
    // "condition $x≤n$ is satisfied"
    ("(?:condition|inequality|constraint) {a} (?:is (?:satisfied|true|met)|holds)", &["{a}"]),
    // "$x$ is even in each query"
    ("{this} (?:for|in) (?:each|every|all) (?:{query}|cases)", &["{this}"]),
    // "overall sum of $n$ is at most $100$"
    (r"overall (?<this>(?:total )?sum .*?) (?<that>is .*)", &["{this} overall {that}"]),
    // "sum of $n$ is at most $100$ overall"
    ("(?<this>(?:total )?sums? .*) (?<that>is at most .*) overall", &["{this} overall {that}"]),
    ("overall {that}", &["{that}"]),
    // "$a_i$ are distinct overall"
    (r"(?<this>\$[^$]+\$|.* (?:distinct|connected)) overall", &["{this}"]),
    // "each cases contains connected graph"
    ("(?:each|every) cases contains (?<that>.*graph)", &["graph is {that}"]),
    // "$a_i≠a_j(i≠j)$"
    (r"{this}\((?<a>[^()∑]*[≤<≠∈=≥>][^()∑]*)\)(?<that>.*)", &["{a} ⇒ {this} {that}"]),
    // "for each $i$ $a_i$ is even"
    (r"for (?:each|every|all|any) \$~?[a-z]~?(?:,[ ~]|\$ )(?<that>.*)", &["{that}"]),
    ("if {this} then {that}", &["{this} ⇒ {that}"]),
    // "if $t=1, x≤n$"
    (
        r"(?:if|when|for(?: each| every| all| any)?) \$(?<a>[^$]+?),[ ~](?<that>.*)",
        &["{a} ⇒ {that}"],
    ),
    // "$a_i$ is even for each $i$ such that $b_i=1$"
    (
        r"{this} for (?:each|every|all|any) \$[a-z]\$ (?:such that|with|satisfying) {that}",
        &["{that} ⇒ {this}"],
    ),
    // "$a_i≤b_i$ for all $i$"
    (r"{this} (?:for (?:each|every|all|any) \$[a-z]\$|holds|if|for|where)", &["{this}"]),
    // "$x≤n$ when $t=1$"
    ("{this} (?:if|when|whenever|for(?: each| every| all| any)?) {that}", &["{that} ⇒ {this}"]),
    // "there exists index $i$ such that $a_i=0$"
    (
        r"there (?:is|exists)(?: integer| index)? \$(?:1 )?~?[a-z]~?\$ (?:such that|with) {that}",
        &["∃ {that}"],
    ),
    // "there exists pair $(i,j)$ such that $a_{i,j}=0$"
    (
        r"there (?:is|exists)(?: pair)? \$(?:1 )?~?\([^$]*\$ (?:such that|with) {that}",
        &["∃ ∃ {that}"],
    ),
    (r"there is at least (?<that>\$1 .*)", &["there is {that}"]),
    // "there is exactly $1 i$ such that $a_i=0$"
    (
        r"there (?:is exactly \$1[^$]*|uniquely exists \$[^$]*)\$ such that \$(?<a>[^$=]+)=(?<set>[^$]+)\$",
        &["count({a}, {set}) = 1"],
    ),
    ("{this} for some {that}", &["{that} ⇒ ∃ {this}"]),
    //
    // Numbers.
    //
    // "$t=1$ or $2$"
    (r"\$(?<a>[^$=]+)=(?<b>[^$=]+)\$ or \$(?<c>[^$=≤<≠≥>]+)\$", &["{a} ∈ ({b},{c})"]),
    // "$a$ contains at least $1$ even number"
    ("{a} (?:contains|has) at least \\$1\\$ even (?:number|integer)", &["∃ {a} % 2 = 0"]),
    // "absolute value of $x$ is at most $9$"
    ("absolute values? of {all}{each} {is} (?<that>.*)", &["|{each}| is {that}"]),
    // "$a$ and $b$ are integers such that $a<b$"
    ("{list} {is} integers? (?:such that|satisfying|with) {that}", &["{that}"]),
    //
    // Sums.
    //
    // "sum of $n$ overall is at most $100$"
    (
        "(?:total|(?:total )?sums?) (?:of |all |values |value |numbers |products |array )*{each}(?: values)? overall {is} (?<that>.*)",
        &["total({each}) is {that}"],
    ),
    // "total length $|s|$ overall is at most $100$"
    (
        "(?:sum of|total) (?:string )?lengths? {each} overall {is} (?<that>.*)",
        &["total({each}) is {that}"],
    ),
    // "sum of lengths of $s$ overall is at most $100$"
    (
        "(?:total sum of|sum of|total) (?:string )?lengths? of (?:all |of |strings? )*{each} overall {is} (?<that>.*)",
        &["total(|{each}|) is {that}"],
    ),
    // "total length of all strings $s_i$ is at most $100$"
    (
        "(?:sum of|total) (?:string )?lengths? (?:of )?(?:all |strings? )*{a}(?: combined)? {is} (?<that>.*)",
        &["sum(|{a}|) is {that}"],
    ),
    // "$∑n$ overall is at most $100$"
    (r"\$~*∑~*(?<a>[^$]+)\$ overall {is} (?<that>.*)", &["total({a}) is {that}"]),
    // "sum of $k$ over all queries is at most $100$"
    (
        "(?:total )?sums? of (?:all |values |of |array |elements )*{each}(?: (?:over|for|across|in) all (?:queries|\\$[^$]+\\$))? {is} (?<that>.*)",
        &["sum({each}) is {that}"],
    ),
    // "sum of $n$ and sum of $m$ are at most $100$"
    (
        "(?:both |neither )?sum (?:of )?(?:all )?{a}(?: overall)? (?:and|as well as) sum (?:of )?(?:all )?{b} {that}",
        &["sum of {a} {that}", "sum of {b} {that}"],
    ),
    // "sums of $n$ and $m$ overall are at most $10$ and $20$ respectively"
    (
        "(?:total )?sums? of {a} and (?:sum of )?{b} overall {is} at most {c} and {d} (?:respectively|correspondingly)",
        &["total({a}) ≤ {c}", "total({b}) ≤ {d}"],
    ),
    // "total number of vertices $n$ overall is at most $100$"
    ("total (?:number|value) of [a-z ]*{a} overall {is} (?<that>.*)", &["total({a}) is {that}"]),
    // "$∑k≤100$ over all queries"
    (r"(?<this>\$[^$]*∑[^$]*\$) (?:over|for) all queries", &["{this}"]),
    // "total number of vertices $n$ is at most $100$"
    ("total number of [a-z ]+ {a} {is} (?<that>.*)", &["{a} is {that}"]),
    //
    // Lists.
    //
    // "$x_i$ are distinct within each query"
    (
        "{this} within (?:single|each|\\$1\\$) (?:query|operation|set|line|row)",
        &["{this} within its list"],
    ),
    // "all characters of $s$ are distinct"
    (
        "(?:all )?(?:characters|letters) (?:of|in) (?:string )?{each} {is} distinct",
        &["distinct({each}[1],…,{each}[|{each}|])"],
    ),
    // "at least $1$ of $a$ and $b$ is positive"
    (
        r"at least \$1\$ of (?:numbers |integers )?{a} and {b} is (?<that>.*)",
        &["{a} is {that} ∨ {b} is {that}"],
    ),
    //
    // Words.
    //
    // "number of characters in $s$ is at most $9$"
    (
        "(?:number of {symbols}|size) (?:of|in) (?:each |string )*{each} (?<that>(?:is|are) .*)",
        &["{each} is string of length {that}"],
    ),
    // "$1$ digit of $n$ is not zero"
    (
        r"\$1\$ (?:digit|character) of (?:number |string )?{b} is (?:not|distinct from) (?:zero|\$`?0`?\$)",
        &["{b}[1] ≠ `0`"],
    ),
    // "$1$ digit of $n$ is $7$"
    (r"\$1\$ digit of (?:number )?{b} is \$`?(?<a>\d)`?\$", &["{b}[1] = `{a}`"]),
    // "each character of $s$ is either $`a`$ or $`b`$"
    (
        "(?:each|every|all|each of) (?:characters?|letters?|symbols?) (?:of|in) (?:string )?{each} {is} (?:either |one of )?{set}",
        &["consists({each}, {set})"],
    ),
    // "number of digits in $n$ is at most $9$"
    ("(?:number of )?(?:its )?digits (?:of|in) {each} {is} at most {a}", &["|{each}| ≤ {a}"]),
    // "strings $s,t$ are non-empty and have same length"
    (
        r"(?:strings? )?\$(?<a>[^$,]+),(?<b>[^$,]+)\$ (?<this>.*) and (?:have|are of) (?:same|equal) lengths?(?: (?<that>which is .*))?",
        &["|{a}| = |{b}|", "{a} and {b} {this}", "|{a}| is integer {that}"],
    ),
    // "$s,t$ have same length and are non-empty"
    (
        r"(?:strings? )?\$(?<a>[^$,]+),(?<b>[^$,]+)\$ (?:have|are of) (?:same|equal) lengths? and (?<that>.*)",
        &["|{a}| = |{b}|", "{a} and {b} {that}"],
    ),
    // "length of $s$ ranges from $1$ to $9$"
    (
        r"lengths? of (?:each |both |all |of |strings? )*{each} (?<that>ranges? .*)",
        &["{each} is string of length {that}"],
    ),
    ("{a} {is} {this} and so is {b}", &["{a} is {this}", "{b} is {this}"]),
    // "lengths of $s$ and $t$ are equal"
    (
        "lengths of (?:strings? )?{a} and {b} are (?:equal|same)|(?:strings? )?{c} and {d} have (?:same|equal) lengths?",
        &["|{a}{c}| = |{b}{d}|"],
    ),
    // "lengths of $s,t$ are equal"
    (
        r"lengths of (?:strings? )?\$(?<a>[^$,]+),(?<b>[^$,]+)\$ are (?:equal|same)(?: and (?<that>.*))?",
        &["|{a}| = |{b}|", "|{a}| is integer {that}"],
    ),
    // "strings $s,t$ have equal lengths"
    (
        r"(?:strings? )?\$(?<a>[^$,]+),(?<b>[^$,]+)\$ (?:have|are of) (?:same|equal) lengths?",
        &["|{a}| = |{b}|"],
    ),
    // "length of $s$ is at most $9$"
    (
        "lengths? of (?:each |both |all |of |strings? )*{each} (?<that>(?:is|are|equals) .*)",
        &["{each} is string of length {that}"],
    ),
    // "last character of $s$ is $`0`$"
    ("last character of {b} {is} (?<that>.*)", &["{b}[|{b}|] is {that}"]),
    ("lengths? of (?:string )?{each} {is} (?<that>.*)", &["|{each}| is {that}"]),
    ("{a} (?:is|equals|is equal to) {b}", &["{a} = {b}"]),
    ("{a} is not (?:equal to )?{b}", &["{a} ≠ {b}"]),
    // "$i$ th character of $s$ is $`0`$"
    (r"{a} (?:th )?character of (?:string )?{b} {is} (?<that>.*)", &["{b}[{a}] is {that}"]),
    // "there is exactly $1 `S`$ in $s$"
    (
        r"there (?:is|are) (?<this>at least|at most|exactly) {a} in (?:string )?{b}",
        &["{b} has {this} {a}"],
    ),
    // "$`S`$ appears exactly $1$ times in $s$"
    (
        r"(?:each of |character )?{each} (?:occurs?|appears?|exists?) (?<this>at least|at most|exactly) {a} times (?:in|among) {b}",
        &["{b} has {this} {a} {each}"],
    ),
    // "$`S`$ and $`G`$ each appear exactly $1$ times in $s$"
    (r"{each} each (?<that>(?:occur|appear)s? exactly .*)", &["{each} {that}"]),
    //
    // Queries.
    //
    // "there is at least $1$ query of $2$ type"
    (
        r"(?:there (?:is|will be|exists)|(?:input|test) contains|we have) at least \$1\$ {query} of (?:kind |type )?{a}(?: or {b})?(?: kind| type)?(?: in input| overall| in each cases)?",
        &["occurs({a},{b})"],
    ),
    // "there is at least $1 2$ type query"
    (r"there is at least \$1[ ~]+(?<a>\d|`\w+`)\$ (?:kind |type )?{query}", &["occurs({a})"]),
    // "there is at least $1$ type $2$ query"
    (r"there is at least \$1\$ (?:kind|type) {a} {query}", &["occurs({a})"]),
    // "at least $1$ query is of kind $2$"
    (
        r"at least \$1\$ {query} (?:is )?of (?:kind |type )?{a}(?: kind| type)?(?: is given| exists)?",
        &["occurs({a})"],
    ),
    //
    // Graphs.
    //
    // "given edges form tree"
    (
        "{graph} (?:will )?(?:is|are|forms?|represents?|describes?|specif(?:y|ies)|denotes?|defines?|makes?|constitutes?) (?:valid |undirected |correct |connected |rooted )*trees?(?: structure)?{vertices}",
        &["tree()"],
    ),
    // "graph is simple"
    ("{graph} (?:is|forms?) simple(?: undirected| directed)?(?: graph)?{vertices}", &["simple()"]),
    // "graph is connected"
    ("{graph} (?:is|forms?) connected(?: undirected)?(?: graph)?{vertices}", &["connected()"]),
    // "graph is simple and connected"
    (
        "{graph} (?:is|forms?) (?:simple (?:and )?connected|connected (?:and )?simple)(?: undirected)?(?: graph)?{vertices}",
        &["simple()", "connected()"],
    ),
    // "graph does not contain cycles"
    (
        "{graph} (?:is|forms?) (?:acyclic|directed acyclic graph|\\$DAG\\$)|{graph} (?:has no|contains no|does not contain) cycles?",
        &["acyclic()"],
    ),
    // "there are no self-loops or multi-edges"
    (
        "(?:{graph} (?:(?:has|contains) (?:no|neither)|does not (?:contain|have)(?: any)?)|there are (?:no|neither)) (?:multi-edges (?:or|and|nor)(?: no)? self-loops|self-loops (?:or|and|nor)(?: no)? multi-edges)(?: in (?:given )?graph)?",
        &["simple()"],
    ),
    // "graph has no self-loops"
    (
        "(?:{graph} (?:has no|contains no|does not (?:contain|have))|there are no) self-loops",
        &["loopless()"],
    ),
    // "graph has no multi-edges"
    (
        "(?:{graph} (?:has no|contains no|does not (?:contain|have))|there are no) multi-edges(?: in (?:given )?graph)?",
        &["unparallel()"],
    ),
    // "there is path between any pair of cities"
    (
        r"there (?:is|exists) (?:at least \$1\$ )?(?:path|route|way) between (?:any|every|each) (?:\$2\$|pair of) [a-z]+{by}|{graph} is strongly connected",
        &["reaches()"],
    ),
    // "there is route from city $1$ to city $n$"
    (
        r"there (?:is|exists) (?:always )?(?:at least \$1\$ )?(?:path|route|way) from (?:[a-z]+ )?{a} to (?:[a-z]+ )?{b}{by}|(?:(?:one|you) can|it is possible to) (?:travel|get|go) from (?:[a-z]+ )?{c} to (?:[a-z]+ )?{d}{by}",
        &["reaches({a}{c}, {b}{d})"],
    ),
    // "vertex $n$ is reachable from vertex $1$"
    (
        "(?:it is possible to reach (?:[a-z]+ )?{b}|(?:[a-z]+ )?{c} (?:is reachable|can be reached)) from (?:[a-z]+ )?{a}{by}",
        &["reaches({a}, {b}{c})"],
    ),
    // "all vertices are reachable from vertex $1$"
    (
        "(?:it is possible to reach (?:any|every|all|each)(?: other)? [a-z]+|(?:all|every|each|any) [a-z]+ (?:(?:is|are) reachable|can be reached)) from (?:[a-z]+ )?{a}{by}",
        &["reaches({a})"],
    ),
    //
    // Joined sentences. Two complete sentences with "and" between them need no entry, since `meaning.rs` splits them.
    //
    // "graph is connected and has no self-loops"
    (
        "(?<a>{graph}|\\$[^$]+\\$) {this} and (?<that>(?:is|has|contains|consists|does not) .*)",
        &["{a} {this}", "{a} {that}"],
    ),
    ("(?:either )?{this} or {that}", &["{this} ∨ {that}"]),
];
