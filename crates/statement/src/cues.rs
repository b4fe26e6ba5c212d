//! Regexes for the words that tell what a sentence is about. In them, `~` stands for the edge of a formula or a space
//! within one.
//!
//! A *promise* is anything that a statement guarantees about the input. The *story* is the text before the Input and
//! Constraints sections.

// The programs and their output.

/// Captures the number and the unit in "time limit per test: 2.5 seconds".
pub const TIME_LIMIT: &str =
    r"(?i)time limit(?: per test)?[:*$\s~]*(\d{1,5}(?:\.\d{1,3})?)[$\s~]*(ms|milli|s)";
/// Captures the number and the unit's first letter in "Memory Limit: 256 MB".
pub const MEMORY_LIMIT: &str =
    r"(?i)memory limit(?: per test)?[:*$\s~]*([1-9]\d{0,6})[$\s~]*([kmg])(?:i?b|[a-z]+bytes?)";

/// The patterns for the input file and the output file. They capture the name in a Codeforces header, such as
/// "input: input.txt", or in a USACO heading, such as "OUTPUT FORMAT (file sq.out):".
pub const FILES: [&str; 2] = [
    r"(?im)^\W*input(?: format \(file |(?: file)?:?\s*)([\w-]+\.[a-z]+)\W*$",
    r"(?im)^\W*output(?: format \(file |(?: file)?:?\s*)([\w-]+\.[a-z]+)\W*$",
];

/// Matches a sentence outside the Output section that may be about the output, such as "Construct such an array".
pub const OUTPUT: &str = "(?i)print|output|accept|correct|construct|\\bfind any\\b|^(?:draw|build|make|give|name) .*\\bany such\\b|^find \\S+ (?:distinct |positive )*(?:integers|numbers) |you (?:may|can) choose any of";
/// Matches a sentence about precision, such as "The absolute error must be small".
pub const TOLERANCE: &str =
    r"(?i)\berror|precision|accura|\bwithin\b|absolute|relative|decimal (?:point|place)|\|a-b\|";
/// Matches a sentence that allows either letter case, such as "You may print each letter in any case".
pub const ANY_CASE: &str = r"(?i)case-insensitive|(?:letter|answer|word|\byes\b).* in any (?:letter )?case|in (?:any|arbitrary) case \(|either upper-?case or lower-?case|upper or lower case|(?-i:yEs)";
/// Matches a sentence that allows several answers, such as "If there are several solutions, print any", "Print them
/// in any order" or "You do not have to minimize k".
pub const SEVERAL_ANSWERS: &str = concat!(
    r"(?i)\b(?:multiple|several|many|more than one|not unique)\b.*\b(?:any|whichever|either|arbitrary)\b",
    r"|\bif there (?:are|is) (?:multiple|several|more than one) (?:\w+ )?(?:answer|solution)s?\b[^.]*(?:accepted|you like)",
    r"|\b(?:print|output|choose|find|construct|show|give)(?:ing)? (?:any\b|whichever|such an?\b|one (?:such|of them|possible|that|valid)|an example|some\b|an? (?:possible|valid|suitable)\b)",
    r"|\bany (?:(?:one )?of (?:them|these) (?:is|will|may|can)|(?:valid |correct |such )?(?:output|answer|solution)\b.*\b(?:accepted|correct|will do))",
    r"|\b(?:print|output)\w*\b.* in (?:any|arbitrary) order|\bnot (?:have|need|required) to (?:minimi|maximi)|n't (?:have|need) to (?:minimi|maximi)|need not (?:minimi|maximi)",
    r"|\border\b.* (?:doesn't|does not) matter|^(?:draw|build|make|give|name) .*\bany such\b",
    r"|^Construct |^Find \S+ (?:distinct |positive )*(?:integers|numbers) .* such that|\b(?:print|output)\b.* (?:(?:index|number|position) of any\b|one of the (?:optimal|possible|best|valid|shortest|longest))|^If there (?:is|exists) an? .* satisf.*, print (?:it|one)\b|^Print an? (?:permutation|sequence|array) that satisf",
);

/// Matches a request for any object with some property, such as "Print i and j such that a_i = a_j". Such a request
/// has several answers unless [`UNIQUE_ANSWER`] matches too.
pub const ANY_FITTING_OBJECT: &str =
    r"(?i)\b(?:print|output)\b(?:[^.]*\b(?:such that|so that|satisfying|that satisf|which satisf))";
/// Matches a request to print how a goal is reached, such as "Output your operations" or "If it is possible to form
/// such a sequence, print your answer". There is usually more than one way, unless [`UNIQUE_CONSTRUCTION`] matches too.
pub const CONSTRUCTION: &str = concat!(
    r"(?i)\b(?:print|output|describe)\b[^.]*\b(?:your (?:operations|moves|construction|sequence|plan)",
    r"|you(?:'ve| have)? (?:chosen?|choose|removed?|perform(?:ed)?|appl(?:y|ied)))\b",
    r"|^If it is possible to (?:form|construct|build|arrange)\b[^.]*, (?:print|output) (?:it|your answer|the (?:sequence|array|string|permutation))\b",
);
/// Matches words such as "number of" or "minimum". They show that a sentence which matches [`CONSTRUCTION`] still has
/// only one answer.
pub const UNIQUE_CONSTRUCTION: &str = r"(?i)\b(?:number of|how many|minim\w+|maxim\w+|smallest|largest|lexicograph\w+|if you|after you)\b";
/// Matches words that single out one answer, such as "the smallest" or "the number of".
pub const UNIQUE_ANSWER: &str = r#"(?i)\b(?:number of|how many|minim\w+|maxim\w+|smallest|largest|greatest|least|lexicograph\w+|yes|mod|modulo|unique|sum of|probability|shortest|longest|earliest|first|count)\b|≡|\bif (?:there|it)\b"#;
/// Matches a note on a sample's answer, such as "2 1 is also accepted" or "another possible answer".
pub const ALSO_ACCEPTED: &str = r"also (?:be )?(?:accepted|considered correct)|\b(?:another|other) (?:possible|correct|valid) (?:answer|output|solution)";

// Promises.

/// Matches an explicit guarantee, such as "It is guaranteed that", "You may assume" or "The tests are generated so
/// that".
pub const GUARANTEE: &str = r"(?i)\b(?:is|'s|are|be|we) (?:also |additionally )?guarant[ei]ed?(?:,? that|,? to (?:be|contain|have|exist|fit|form)|:|,| (?:the|there|all)\b)|\byou (?:may|can) assume\b|\bconstraints? on the input|\b(?:inputs?|tests?|test cases|data) (?:is|are|will be|was|were|has been|have been) (?:always )?(?:generated|chosen|constructed|designed|set (?:up )?(?:in|so)|such)\b";
/// Matches a consequence of the constraints, such as "It can be shown that" or "Under these constraints the answer
/// is unique".
pub const CONSEQUENCE: &str = concat!(
    r"(?i)\b(?:can|could|may) (?:be )?(?:easily )?(?:be )?(?:prove[dn]?|shown?)\b|\bwhether\b",
    r"|constraints\b.*\b(?:answer|exists?|unique|always|value)|\b(?:answer|exists?|unique|always)\b.*constraints",
);

/// Matches words and signs that forbid some inputs, such as "at most", "never" or "≤".
pub const RESTRICTION: &str = concat!(
    r"(?i)[≤<≠≥>=∈□]|n't\b|\b(?:no|not|none|neither|never|always|cannot|only|exactly|must|at (?:most|least)|exceed\w*",
    r"|guarantee\w*|(?:less|greater|more|larger|smaller|longer|shorter|fewer|higher|lower|bigger|earlier|later) th[ae]n|up to|between \W*[-\d]|from \W*[-\d]|in (?:the )?range|from (?:a|one) \w+ to another)\b",
);

/// Matches words for properties of values, such as "distinct", "sorted" or "connected".
pub const PROPERTY_WORDS: &str = concat!(
    r"(?i)\b(?:distinct|different|differs?|unique|permutations?|(?:in|de)creasing|(?:a|de)scending|sorted|ordered|chronological\w*|even|odd|(?:co)?prime",
    r"|tree|forest|acyclic|simple|convex|clockwise|counter-?clockwise|divisible|multiple of|power of|non-zero|nonzero|positive|negative|palindrom\w+",
    r"|scoring|regular|balanced|correct|valid|legal|real|decimal|equals?|same|leading|connected|reach\w*|possible|either|once|symmetric\w*|random\w*|exists?|known that|(?:occurs?|appears?) in|one of the (?:elements|items|values|numbers|letters|characters)|from the (?:string|array))\b",
);

/// Matches words that restrict a value even in a sentence that mainly explains it, such as "at most 100" or "are
/// pairwise distinct".
pub const BOUND: &str = concat!(
    r"(?i)\b(?:at (?:most|least)|exceed\w*|(?:less|greater|more|larger|smaller|longer) than|up to|between|from|range) ~*-?\d[^a-z]*(?:$|[a-z]{2})",
    r"|^\W*(?:which|that) (?:\w+ ){0,2}(?:occurs?|appears?) in\b",
    r"|\b(?:index|position) of (?:the|its|a) (?:largest|smallest|greatest|maxim\w+|minim\w+)\b",
    r"|guarantee|leading zero|\b(?:are|is) (?:all |pairwise )?(?:distinct|different|unique|sorted|even|odd|prime)\b|\b(?:(?:in|de)creasing|(?:a|de)scending|chronological|sorted|clockwise) order",
    r"|\bha(?:ve|s) (?:pairwise )?(?:distinct|different)\b|\bno two\b|decimal point|\ban? (?:divisor|multiple) of ~?\w\b",
);

/// Matches a conditional sentence that makes a promise, and does not just explain a value. An example is "If t = 1,
/// then x≤n".
pub const CONDITIONAL_PROMISE: &str = r"(?i)guarantee|\b(?:must|always|never|distinct)\b|(?:,|then) ~*[^ ]*[≤<≠≥>=][^ ]*(?: and [^ ]+)?(?: holds)?\W*$|\b(?:also|too)\W*$";

/// Matches phrases that look like promises and are not, such as "not necessarily distinct" or "the only line".
pub const NO_PROMISE: &str = concat!(
    r"(?i)not necessarily \w+(?: \w+ing)?|may or may not be \w+|(?:number|amount|count) of (?:distinct|different|even|odd|prime)\b|possibly \w+|in no particular order|in the given order",
    r"|\b(?:in|of) (?:the |a |this )?(?:given )?(?:tree|permutation|forest)\b|\btree edges\b|(?:is|are) connected (?:by|with|to)\b|(?:without|with no) (?:the |any )?(?:quotes|quotation marks|spaces)",
    r"|\b(?:the|and) only (?:input )?(?:line|integer|number)|\bsame (?:order|format|way|manner|line)\b|\bfrom (?:the )?(?:left|top|first|bottom)|\bnot (?:given|shown)\b|exactly one (?:space|blank)|not separated by (?:white)?spaces|in (?:the )?decimal (?:numeral system|notation)",
);

// Sentences that promise nothing.

/// Matches advice about the judge or the language, such as "use fast input", "see the samples" or "64-bit".
pub const ABOUT_THE_JUDGE: &str = r"(?i)\bpretests?\b|\bhack(?:s|ed)?\b|%I64d|%lld|\b(?:fast|faster) (?:input|I/?O|read)|\b(?:see|refer to|look at) (?:the )?(?:samples?|examples?|notes?)|(?:64|32)~?-bit";
/// Matches words that allow more inputs, such as "may be equal", "can contain" or "not necessarily".
pub const PERMISSION: &str = concat!(
    r"(?i)\b(?:may|can|might|could)(?: also)? (?:be (?:the same|equal|empty|zero|negative|repeated|multiple|several|more|disconnected|any|arbitrary|large|greater|less|given|connected by)",
    r"|be (?:in the )?same|differ|not be \w+|be \w+ed (?:at|in|on) the same|be \w+ (?:several|many|multiple) times|\w+ the same|contain|have|coincide|exceed|repeat|appear|occur|overlap|intersect|lie|exist|share|include|consist|start|go)\b",
    r"|\bnot necessarily\b|\bit is (?:possible (?:that|for)|allowed)\b|\bis allowed to\b|\b(?:are|is) (?:allowed|possible)\W*$|\bnot guaranteed\b|\bno (?:additional |other |further )?(?:constraints?|limits?|bounds?|restrictions?|guarantees?)\b|\bin (?:any|arbitrary|no particular|an arbitrary) order",
);
/// Matches the end of a sentence about spacing, such as "separated by single spaces."
pub const SEPARATORS: &str = r"(?i)(?:separated|extra|unnecessary) (?:by |with )?(?:a |single |exactly one )*(?:spaces?|separators)\W*$";
/// Matches a phrase about how things are numbered, such as "numbered from 1 to n".
pub const NUMBERING: &str = r"(?i)\b(?:numbered|enumerated|indexed|labell?ed|numerated)\b(?:[ ,]+(?:left|right|top|bottom|in some manner|with|by|from|to|through|and|between|starting|consecutive|distinct|different|the|positive|integers?|numbers?|in some way|[^ ]*[\d~][^ ]*|[a-zA-Z]\b))*";
/// Matches the end of a sentence such as "The line does not contain any other characters."
pub const NO_OTHER_SYMBOLS: &str = r"(?i)\b(?:not|n't|no) (?:contains? )?(?:any )?(?:other|extra) (?:characters|symbols|whitespaces?)(?:, such as [a-z ]+)?\W*$";
/// Matches words that only restate the layout, such as "multiple test cases", "consists of two lines" or "one per
/// line".
pub const RESTATES_LAYOUT: &str = concat!(
    r"(?i)\b(?:multiple|several|one or more|independent|many) (?:test ?cases|tests|cases|data ?sets|sets of input data|queries)|\bdescriptions? of\b|\bfollows?\b|\b(?:separated|delimited)\b",
    r"|\b(?:consists? of|takes|contains|described (?:by|in|on)|given (?:in|on)) (?:exactly |only )?\S+ lines?\b|\b(?:empty|blank) line|\bformat\b|\bone (?:\w+ )?per line|\bstandard input",
);

/// Matches the verb of a sentence that says what a value stands for, such as "denotes" or "corresponds to".
pub const MEANING: &str = r"(?i)\b(?:means?|meaning|denot(?:es?|ing|ed)|represent(?:s|ing|ed)?|indicat(?:es?|ing)|describ(?:es?|ing)|stands? for|corresponds?(?:ing)? to|signif\w+|shows?|you (?:should|have to|need to|must|are asked)|asks?|for example|(?:is|are) the)\b|\bequals? [^ ]+,? if\b";

/// Matches a sentence that explains the input without a verb of [`MEANING`], such as "The roads are two-way" or
/// "There are two types of queries".
pub const EXPLANATION: &str = concat!(
    r"(?i)\b(?:two-way|one-way|bi-?direct\w+|(?:un)?directed|mutual|refers? to|(?:is|are) given by|decimal notation|illustrations?|coordinates \(|(?:may|can) )",
    r"|\b(?:types?|kinds?|forms?|formats?)\b|\b(?:cases|queries) are (?:described|given|specified)|\bin the (?:given )?order\b|\b(?:is|equals) [^ ]+,? if\b",
    r"|\b(?:are|is an?) integers?\W*$|\bhas a single line|\bdescription|^There are [^ ]+ \w+ in the [^ ]+-th\b|^\w+ [^ ]+ is (?-i:[A-Z])|\bline\b.* contains the\b|\bcomes? the\b|\bquery is one of\b|\bhas coordinates\b|-th \w+ is [^ ]+ ?, the\b|\bwill be written\b",
);

// The story.

/// Matches a sentence that does not describe the input, because it defines a term, sets the task or tells of a
/// move. Examples are "A tree is a connected graph", "Find the longest path" and "You can swap two items".
pub const NOT_ABOUT_THE_INPUT: &str = concat!(
    r"(?i)^\W*(?:an? (?:[a-z-]+ ){0,3}(?:of [^,]{1,40} )?is|for example|for instance|recall|let|if|when|find|determine|calculate|compute|count|check|print|output|construct|then|after|in one|each (?:move|operation|query))\b",
    r"|\b(?:call|called|defined?|your task|wants?|would like|must|should|needs? to|has to|have to|choose|select|pick|such that|so that|becomes?|make|obtain|iff?|whether|will|cannot|can be|can (?:add|remove|swap|perform|apply|do|change))\b|\?|dagger|†",
);
/// Matches the definition of a median or a rank, such as "The median is the middle of the sorted array". It does not
/// promise that the input is sorted.
pub const DEFINES_RANK: &str = r"(?i)^(?:formally,? )?(?:the|a) (?:median|[^ ]*-th (?:smallest|largest|greatest) \w+)(?: (?:of|in) an? [^,]{1,40})? is\b";
/// Matches the introduction of the input together with a condition, as in "You are given an array such that a_i < a_j"
/// or "You are given an array of odd length". The first group has the words between "given" and the condition.
pub const GIVEN_WITH_CONDITION: &str =
    r"^You are given ([^,.]*?) (?:such that [^ ]*[≤<≠≥>]|of (?:odd|even) (?:length|size)\W*$)";
/// Matches a fact about all objects of a kind. Examples are "For each element the condition a_i ≥ i holds", "no two
/// rooms intersect", "each color appears on exactly 3 balls", "every number in the array appears twice", "all numbers
/// from 1 to n except one" and "the heights never decrease".
pub const FACT_ABOUT_ALL: &str = concat!(
    r"^For (?:each|every|all) elements?\b.*[≤<≠≥>].* (?:holds|is satisfied)\W*$",
    r"|(?i:\bno two (?:of the )?\w+ (?:intersect|overlap|touch|cross|coincide)\b)",
    r"|(?i:\b(?:each|every) \w+ (?:appears|occurs) (?:\w+ ){0,3}exactly ~?(?:\d|twice|two|three))",
    r"|(?i:\b(?:each|every|all) (?:\w+ ){1,5}(?:appears?|occurs?) (?:twice|thrice|(?:two|three|an (?:even|odd) number of) times))",
    r"|(?i:\ball (?:the )?(?:numbers|integers) (?:between|from) [^.]*\b(?:except|but) (?:for )?(?:one|two)\b)",
    r"|\ws never (?:de|in)crease\b|\b(?:array|sequence|list) (?:[^ ]+ )?never (?:de|in)creases\b",
);
/// Matches a clause which promises that one value is among others, such as "a letter c, which always occurs in s".
pub const ALWAYS_OCCURS: &str =
    r"\b(?:which|that) (?:always (?:occurs|appears)|is always (?:present|contained)) in\b";
/// Matches words for directed edges, such as "one-way".
pub const DIRECTED: &str = r"(?i)\bdirected\b|one-way|one-directional|unidirectional|\boriented\b";
/// Matches words for undirected edges, such as "bidirectional".
pub const UNDIRECTED: &str =
    r"(?i)undirected|non-directed|bi-?directional|two-way|both directions|either direction";

// Formats.

/// Matches a sentence that only introduces or explains a format which is shown as lines of names. An example is "The
/// input has the following format".
pub const FORMAT: &str = r"(?i)format|following|denotes|represents";
/// Matches a sign that one input has several cases, such as "test cases" or "the number of scenarios".
pub const CASES: &str = r"(?i)test ?cases|\beach test ?case|\b(?:number|amount) of (?:the )?(?:input )?(?:tests|cases|sets|data ?sets|scenarios)|data ?sets";
/// Matches the start of a sentence that only comments on earlier values, such as "Note that" or "It is guaranteed".
pub const REMARK: &str = r"(?i)^\W*(?:it(?: is|'s) |note |please |let |all |no |you (?:may|can) |additional |for example|here |otherwise)";
/// Matches words which suggest that the input has several cases under another name, such as "the first line of each
/// query" or "each game consists of".
pub const PART_OF_A_CASE: &str = r"(?i)\bline of (?:each|every|the|a) (?:query|game|test|scenario|description|request)|\beach (?:query|game|test|scenario|description|request) (?:contains|consists|is|starts|begins)";
/// Matches the start of a sentence that explains one item of an earlier line, and so introduces no new values. An
/// example is "The j-th number in the i-th line".
pub const ITEM_OF_A_ROW: &str = r"(?i)^(?:the )?~?j~?-th (?:number|integer|character|element|symbol) (?:of|in|on) (?:the )?~?i~?-th ";
/// Matches a sentence on how the cases end, such as "The input is terminated by a zero" or "Read until EOF".
pub const END_OF_CASES: &str = r"(?i)\bend of (?:the )?(?:input|file)|\b(?:input|file) (?:is |will be )?(?:terminated|ends|terminates)|\bEOF\b|\blast (?:data ?set|test ?case|case) is followed";

/// Matches words after the names of values that only say where they stand, such as "one per line" or "separated by
/// spaces".
pub const LAYOUT_WORDS: &str = concat!(
    r"(?i)\b(?:follows?|followed by|then|each|(?:is|are) given|respectively|correspondingly|in total|(?:one )?per line|(?:without|with no) (?:any |the )?(?:spaces|quotes)",
    r"|(?:separated|delimited|divided) (?:by|with) (?:an? |single |exactly one |one )*(?:white)?(?:spaces?|blanks?)|in the format)\b|\band[ ,.]*$",
);

/// Matches words that forbid some inputs even in a sentence that allows others, as in "may contain only digits".
pub const LIMITED_PERMISSION: &str = r"(?i)[≤<≠]|\b(?:only|at (?:most|least)|exactly|but (?:not|no|never)|(?:no|not) more|up to|is guaranteed)\b";
/// Matches bounds which show that a list's items start at 0, such as "0 ≤ p_i < n" or "from 0 to n-1".
pub const FROM_ZERO: &str = r"\b0 ?≤ ?[a-z]_\S+ ?(?:<|≤ ?\w+ ?- ?1)|from[ ~]+0[ ~]+to";
