//! Words that tell what a sentence is about.

// The programs and their output.
pub const INTERACTIVE: &str = r"(?im)\bis an \W*interactive|\b(?:problem|task) is \W*interactive|^\W*(?:sample )?interaction\W*$";
pub const TIME_LIMIT: &str =
    r"(?i)time limit(?: per test)?[:*\s~]*(\d{1,5}(?:\.\d{1,3})?)[\s~]*(ms|milli|s)";
pub const MEMORY_LIMIT: &str =
    r"(?i)memory limit(?: per test)?[:*\s~]*([1-9]\d{0,6})[\s~]*([kmg])(?:i?b|[a-z]+bytes?)";
pub const OUTPUT: &str = "(?i)print|output|accept|correct|construct";
pub const TOLERANCE: &str =
    r"(?i)\berror|precision|accura|\bwithin\b|absolute|relative|decimal (?:point|place)|\|a-b\|";
pub const ANY_CASE: &str = r"(?i)case-insensitive|(?:letter|answer|word|\byes\b).* in any (?:letter )?case|in any case \(|either upper-?case or lower-?case|upper or lower case|(?-i:yEs)";
pub const SEVERAL_ANSWERS: &str = concat!(
    r"(?i)\b(?:multiple|several|many|more than one)\b.*\b(?:any|whichever|either)\b",
    r"|\bif there (?:are|is) (?:multiple|several|more than one) (?:\w+ )?(?:answer|solution)s?\b[^.]*(?:accepted|you like)",
    r"|\b(?:print|output|choose|find|construct|show)(?:ing)? (?:any\b|whichever|such an?\b|one (?:such|of them|possible|that)|an example)",
    r"|\bany (?:(?:one )?of (?:them|these) (?:is|will|may|can)|(?:valid |correct )?(?:output|answer|solution)\b.*\b(?:accepted|correct))",
    r"|\b(?:print|output)\w*\b.* in (?:any|arbitrary) order|\bnot (?:have|need|required) to (?:minimi|maximi)|need not (?:minimi|maximi)",
    r"|^Construct |^If there (?:is|exists) an? .* satisf.*, print (?:it|one)\b|^Print an? (?:permutation|sequence|array) that satisf",
);
pub const ALSO_ACCEPTED: &str = r"also (?:be )?(?:accepted|considered correct)";

// Promises outside the constraints.
pub const GUARANTEE: &str = r"(?i)guaranteed|you (?:may|can) assume";
pub const THEOREM: &str = r"(?i)prove|shown|whether|constraints\b.*\b(?:answer|exists?|unique|always|value)|\b(?:answer|exists?|unique|always)\b.*constraints";
pub const GIVEN: &str = r"^(?:You are (?:also )?given|Given (?:is|are)|There is|We have)\b";
pub const STRUCTURE: &str = r"\ban? (?<graph>(?:[a-z]+ )?tree\b|(?:(?:simple|connected|undirected|directed|weighted|and),? )+graph)|\ba permutation\b|\bdistinct (?:positive )?(?:integers|numbers|strings|points)";
pub const ONE_WAY: &str = r"(?i)\bdirected\b|one-way|one-directional|unidirectional";
pub const BOTH_WAYS: &str = r"(?i)undirected|bidirectional|two-way|both directions";
pub const FORMAT: &str = r"(?i)format|following|denotes|represents";

// A format in prose. These are for marked sentences, but for the first two.
pub const CASES: &str = r"(?i)test ?cases|number of (?:tests|cases|sets)";
pub const EACH_ITEM: &str =
    r"^(Each (?:character|letter)|All (?:numbers|elements|values)) (is|are)";
pub const LAYOUT: &str = r"\b(?:lines?|follows?|followed|given|next|then|begins|starts|of them)\b|^(?:each|input) .*(?:contains|consists)";
pub const LINES: &str =
    r"\$([^$]+)\$ (?:following |subsequent |next |more )?(?:lines|rows|queries)\b";
pub const KINDS: &str = "types|kinds|formats?|forms?";
pub const CONTENTS: &str = r"(?:\$(?<amount>[^$]+)\$|\b(?:(?:contains?|has|of) )?(?:one|two|three|four|five|six|single)|\b(?:contains?|has|of)) (?<adjectives>(?:[a-z-]+ ){0,3}?)(?<noun>integers?|numbers?|elements|values|strings?|words?|characters|letters|digits|symbols)\b";
pub const ORDER: &str = " in ((?:strictly |non-)?increasing|non-decreasing) order";
pub const NO_ADJECTIVE: &str = "^(?:and|or|of|is|are|in|with|th|consisting|contains?|has|lines?|single|one|two|three|four|five|six|test|cases?)$";
pub const EXPLANATION: &str = r" \$(?:—|-[ $])|[ ~](?:—|-)[ $]| (?:where|denoting|representing|describing|indicating|meaning|which) ";
pub const QUALITY: &str = r"\b(?:distinct|different|unique|permutation|(?:in|de)creasing|(?:a|de)scending|sorted|even|odd|(?:co)?prime|tree|divisible|multiple of|power of|no|not|non-zero|palindrome|regular|balanced|real|decimal|equal|at (?:most|least)|exceeding|leading|connected|guaranteed|either)\b";
pub const NO_PROMISE: &str = r"not necessarily \w+ ?|may or may not be \w+|number of (?:distinct|different|even|odd|prime)\b|(?:vertices|nodes) (?:in|of) tree";
