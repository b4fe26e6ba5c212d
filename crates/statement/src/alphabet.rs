//! Collects the symbols that a text mentions, such as "lowercase letters" or `#`. If no sentence states the alphabet of
//! a string in the input, these symbols are taken for that alphabet.

use crate::account::Account;
use crate::cues;
use crate::text::{GLUE, Page, sentences};

/// Patterns for the names of classes of symbols, each with the symbols of that class.
const CLASSES: [(&str, &str); 8] = [
    // Matches "lowercase", "small English letters" or "a to z".
    (
        r"lower-? ?case|small (?:english |latin )?letter|(?-i:\ba(?:\W{1,7}|\W+(?:and|to)\W+)z\b)",
        "`a`,…,`z`",
    ),
    // Matches "uppercase", "capital Latin letters" or "A-Z".
    (
        r"upper-? ?case|(?:capital|big|large) (?:english |latin )?letter|\b(?-i:A(?:\W{1,7}|\W+(?:and|to)\W+)Z)\b",
        "`A`,…,`Z`",
    ),
    (r"\bdigits?\b|\b0(?:\W{1,7}|\W+(?:and|to)\W+)9\b", "`0`,…,`9`"),
    // Matches "binary", "zeros and ones" or "characters 0 and 1".
    (
        r"\bbinary\b|\bbits?\b|zero(?:e)?s (?:and|or) ones|(?:characters|symbols|digits|of) \W*0\W* (?:and|or|and/or) \W*1\b",
        "`0`,`1`",
    ),
    (r"bracket sequence|parenthes[ei]s", "`(`,`)`"),
    (r"question marks?", "`?`"),
    (r"underscores?", "`_`"),
    (r"(?:and|or|,|contains?) spaces?\b", "`␣`"),
];

/// The ASCII words that a text has in backticks, and the single symbols that it has in quotes, without duplicates.
pub(crate) fn quoted(text: &str) -> Vec<&str> {
    // Matches `abc` in backticks, and 'x' or "x" in quotes.
    let quotes =
        regex!(r#"`['"]?([^`~]+?)['"]?`|(?:^|[ (~])['"]~?([^ ~])~?['"]"#).captures_iter(text);
    let mut seen = std::collections::HashSet::new();
    let quotes = quotes.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    quotes.filter(|word| word.is_ascii() && seen.insert(*word)).collect()
}

fn in_backticks(word: impl std::fmt::Display) -> String {
    format!("`{word}`")
}

/// Writes the claim that the variable `subject` equals one of the words that `text` quotes, such as `YES` and `NO`.
/// Returns `None` if it quotes fewer than two, or if they seem to be letters or examples.
pub(crate) fn choice_of_words(subject: &str, text: &str) -> Option<String> {
    let words = Vec::from_iter(quoted(text).into_iter().map(in_backticks));
    let is_choice =
        words.len() > 1 && !regex!(r"(?i)consist|letters|for example|e\.g|length").is_match(text);
    is_choice.then(|| format!("{subject} ∈ ({})", words.join(",")))
}

/// Writes the claim that the string variable `subject` consists of the symbols that `text` mentions. Returns `None` if
/// it mentions none.
pub(crate) fn claim(subject: &str, text: &str) -> Option<String> {
    // "Binary digits" are not all ten digits.
    let text = &*regex!(r"\bbinary digit").replace_all(text, "bit");
    static PATTERNS: std::sync::LazyLock<Vec<regex_lite::Regex>> = std::sync::LazyLock::new(|| {
        CLASSES.iter().map(|(words, _)| crate::compiled(&format!("(?i){words}"))).collect()
    });
    // A narrower range, as in "digits from 1 to 5", replaces the whole class.
    let range = regex!(
        r"(?:digits|letters) (?:only )?(?:from|between) \W*(\w)\W* (?:to|and|through) \W*(\w)\b"
    )
    .captures(text);
    let classes = CLASSES.iter().zip(PATTERNS.iter()).filter(|(_, pattern)| pattern.is_match(text));
    let mut symbols = Vec::from_iter(classes.map(|((_, symbols), _)| (*symbols).to_owned()));
    // In "the digits `0` and `1`" or "the uppercase letters `L` and `R`", the alphabet is only the listed symbols, and
    // not all digits or all uppercase letters.
    let lists_single_symbols =
        regex!(r#"(?:digits|letters),? (?:only )?[`'"~]+[^ ]?[`'"~]*,? (?:and|or|[`'"~])"#)
            .is_match(text);
    if lists_single_symbols {
        symbols.clear();
    }
    if let Some(range) = range {
        // Compares a class's first symbol, which follows a backtick, with the start of the range. Both must be digits,
        // both uppercase, or both neither.
        let is_same_class = |class: &String| {
            class[1..].starts_with(|first: char| {
                first.is_ascii_digit() == range[1].starts_with(char::is_numeric)
                    && first.is_uppercase() == range[1].starts_with(char::is_uppercase)
            })
        };
        symbols.retain(|class| !is_same_class(class));
        symbols.push(format!("`{}`,…,`{}`", &range[1], &range[2]));
    }
    // A bare "English letters" allows both lowercase and uppercase.
    if symbols.is_empty()
        && !lists_single_symbols
        && regex!(r"(?i)(?:english|latin) (?:letters|alphabet)").is_match(text)
    {
        symbols.extend([CLASSES[0].1, CLASSES[1].1].map(String::from));
    }
    symbols.extend(quoted(text).into_iter().filter(|word| word.len() == 1).map(in_backticks));
    // Several letters may share one pair of backticks, as in "characters `LRUD`".
    let listed = regex!(r#"(?:characters|letters) `"?([A-Za-z]{2,9})"?`"#).captures(text);
    symbols.extend(listed.iter().flat_map(|found| found[1].chars()).map(in_backticks));
    (!symbols.is_empty()).then(|| format!("consists({subject},{GLUE}{})", symbols.join(",")))
}

/// Raises an open question for each sentence that allows only the start of the alphabet, as in "the first k lowercase
/// letters". Such a sentence is otherwise read as allowing all 26 letters, so a right program could get invalid input.
pub(crate) fn ask_about_first_letters(page: &Page, account: &mut Account) {
    let first_letters = regex!(
        r"(?i)\bfirst [^ ]+ (?:(?:(?:lower|upper)-? ?case|small|capital|english|latin) )+letters|\bfirst [^ ]+ letters of (?:the )?(?:\w+ )?alphabet"
    );
    let sections = [&page.story_text, &page.constraints, &page.input];
    for sentence in sections.into_iter().flat_map(|section| sentences(section)) {
        // A sentence that also lists the letters, as in "the first three letters: `a`, `b` and `c`", is understood.
        if first_letters.is_match(sentence) && quoted(sentence).len() < 2 {
            account.add_question(sentence);
        }
    }
}

/// Whether a guarantee such as "It is guaranteed that s contains `a` or `b`" may mean either that these symbols occur,
/// or that no others do. Read as an alphabet, it would keep all other symbols from being tested.
pub(crate) fn is_ambiguous_guarantee(sentence: &str) -> bool {
    regex!(cues::GUARANTEE).is_match(sentence)
        && regex!(r"\bcontains? (?:(?:the|an?|both) )?(?:(?:letter|character|symbol)s? )?~?`")
            .is_match(sentence)
        && !regex!(r"\b(?:only|exactly|at least|at most|not)\b|n't\b").is_match(sentence)
}

/// Whether a sentence lists or explains symbols, and says nothing of how many there are or where.
pub(crate) fn is_only_about_symbols(sentence: &str) -> bool {
    // Matches "`#`", "'x'", "lowercase" or "digits".
    let has_symbols = regex!(
        r#"(?i)`[^`]{1,3}`|['"]~?[^ ]~?['"]|(?:lower|upper)-? ?case|\b(?:digits|letters)\b"#
    )
    .is_match(sentence);
    // Removes the symbols and their explanations, such as "means a wall".
    let rest = regex!(r#"`[^`]*`|['"]~?[^ ]~?['"]|(?i)\b(?:if|when|means?|denot\w+|represent\w+|indicat\w+)\b[^`'".;]*"#).replace_all(sentence, " ");
    // Matches words on number or position, such as "exactly", "first" or "there is".
    let restriction = regex!(concat!(
        r"(?i)[≤<≠≥>]|\b(?:exactly|at (?:most|least)|no|not|never|always|first|last|distinct|different|unique|same|once|length|exceed\w*|more|less|leading|border|except|between \W*\d|\d\d+",
        r"|balanced|regular|correct|valid|palindrom\w+|connected|even|odd|sorted|separated|cell \W|there (?:is|are|will))\b|n't\b",
    ));
    // Matches the promise that a symbol occurs, as in "`g` is in the string" or "`g` appears in it".
    let is_about_occurrence = regex!(
        r"(?i)\b(?:(?:is|are) (?:present |contained |somewhere )?in|occurs?|appears?|exists?)\b"
    )
    .is_match(&rest);
    // An explicit guarantee must never be lost, so it counts only if its wording is clearly that of an alphabet.
    let is_other_guarantee = regex!(cues::GUARANTEE).is_match(sentence)
        && !regex!(r"(?i)\b(?:only|consist\w*|composed|made|either|one of|each|every|all)\b")
            .is_match(sentence);
    has_symbols && !restriction.is_match(&rest) && !is_about_occurrence && !is_other_guarantee
}
