//! What a statement says of the programs and their output.

use super::text::{Page, sentences, shown};

/// The lines on time and memory.
pub(super) fn limits(page: &Page) -> Vec<String> {
    let time = regex!(r"(?i)time limit(?: per test)?[:*\s\u{2009}]*(\d{1,5}(?:\.\d{1,3})?)[\s\u{2009}]*(ms|milli|s)").captures(&page.legend);
    let memory = regex!(r"(?i)memory limit(?: per test)?[:*\s\u{2009}]*([1-9]\d{0,6})[\s\u{2009}]*([kmg])(?:i?b|[a-z]+bytes?)").captures(&page.legend);
    let time = time.filter(|it| it[1].contains(|it| ('1'..='9').contains(&it)));
    let time = time
        .map(|it| format!("time limit {}{}", &it[1], if it[2].len() == 1 { "s" } else { "ms" }));
    // Judges write MB for what they measure in MiB.
    time.into_iter()
        .chain(memory.map(|it| format!("memory limit {}{}iB", &it[1], it[2].to_uppercase())))
        .collect()
}

/// The lines on how outputs are compared, and the sentences on that which are not understood.
pub(super) fn comparison(page: &Page) -> (Vec<String>, Vec<String>) {
    let (mut lines, mut unknown) = (Vec::new(), Vec::new());
    let text = page.output.replace(super::text::GLUE, "");
    if let Some(sentence) = sentences(&page.output).find(|it| {
        regex!(r"(?i)\b(?:absolute|relative) (?:or \w+ )?(?:error|difference)").is_match(it)
    }) {
        let power = regex!(r"10 ?\^? ?\{? ?- ?(\d{1,2})\b|\b1[eE]-0?(\d{1,2})\b").captures(&text);
        match power.and_then(|it| it.get(1).or(it.get(2))) {
            Some(exponent) => lines.push(format!("output within 1e-{}", exponent.as_str())),
            None => unknown.push(shown(sentence)),
        }
    }
    let any_case = regex!(
        r"(?i)case-insensitive|(?:in|any) (?:any )?(?:letter )?case \(|in any (?:letter )?case|either upper-?case or lower-?case|upper or lower case"
    );
    lines.extend(any_case.is_match(&text).then(|| "output any case".into()));
    (lines, unknown)
}

/// The sentence that allows several answers.
pub(super) fn several_answers(page: &Page) -> Option<String> {
    let allows = [
        regex!(r"(?i)\b(?:multiple|several|many|more than one)\b.*\b(?:any|whichever|either)\b"),
        regex!(
            r"(?i)\b(?:print|output|choose|find|construct|show)(?:ing)? (?:any\b|one (?:such|of them|possible|that)|an example)"
        ),
        regex!(
            r"(?i)\bany (?:(?:one )?of (?:them|these) (?:is|will|may|can)|(?:output|answer|solution)\b.*\b(?:accepted|correct))"
        ),
        regex!(r"(?i)\b(?:print|output)\w*\b.* in any order"),
        regex!(r"^Construct |^If there (?:is|exists) an? .* satisf.*, print (?:it|one)\b"),
    ];
    let is_about_output = |it: &&str| {
        ["rint", "utput", "accept", "correct", "onstruct"].iter().any(|word| it.contains(word))
    };
    let asked = sentences(&page.output).chain(sentences(&page.legend).filter(is_about_output));
    let asked = { asked }.find(|it| {
        it.len() < 400
            && !it.contains("any case")
            && allows.iter().any(|pattern| pattern.is_match(it))
    });
    // Beside a tolerance, other spellings of a number are accepted too.
    let is_exact = comparison(page).0.is_empty();
    let shown_by_example = |it: &&str| {
        is_exact && regex!(r"also (?:be )?(?:accepted|considered correct)").is_match(it)
    };
    asked.or_else(|| sentences(&page.notes).find(shown_by_example)).map(shown)
}

pub(super) fn is_interactive(markdown: &str) -> bool {
    regex!(r"(?im)\bis an \W*interactive|\b(?:problem|task) is \W*interactive|^\W*(?:sample )?interaction\W*$").is_match(markdown)
}
