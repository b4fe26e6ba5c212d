//! What a statement says of the programs and their output.

use super::cues;
use super::text::{GLUE, Page, sentences, shown};

/// The lines on time and memory.
pub(super) fn limits(page: &Page) -> Vec<String> {
    let time = regex!(cues::TIME_LIMIT)
        .captures(&page.legend)
        .filter(|it| it[1].contains(|it| ('1'..='9').contains(&it)));
    let time = time
        .map(|it| format!("time limit {}{}", &it[1], if it[2].len() == 1 { "s" } else { "ms" }));
    // Judges write MB for what they measure in MiB.
    let memory = regex!(cues::MEMORY_LIMIT).captures(&page.legend);
    time.into_iter()
        .chain(memory.map(|it| format!("memory limit {}{}iB", &it[1], it[2].to_uppercase())))
        .collect()
}

/// The sentences that can be about the output. That section's come first.
fn on_output(page: &Page) -> impl Iterator<Item = &str> {
    let others = sentences(&page.legend).chain(sentences(&page.constraints));
    sentences(&page.output)
        .chain(others.filter(|it| regex!(cues::OUTPUT).is_match(it)))
        .filter(|it| it.len() < 400)
}

/// Its line, or else what may call for one and is not understood.
pub(super) fn tolerance(page: &Page) -> Result<Option<String>, String> {
    let said = Vec::from_iter(on_output(page).filter(|it| regex!(cues::TOLERANCE).is_match(it)));
    let small = regex!(
        r"(?:(\d(?:\.\d+)?) ?× ?)?10 ?\^? ?\{? ?- ?(\d{1,2})\b|\b(\d)[eE]-0?(\d{1,2})\b|\b0\.(0+)([1-9])\b"
    );
    let stated = said.iter().find_map(|sentence| {
        let sentence = sentence.replace(GLUE, "");
        let found = small.captures_iter(&sentence).last()?;
        let part =
            |groups: &[usize]| groups.iter().find_map(|&at| found.get(at)).map(|it| it.as_str());
        let exponent = part(&[2, 4])
            .map(String::from)
            .or(part(&[5]).map(|zeros| (zeros.len() + 1).to_string()))?;
        Some(format!("output within {}e-{exponent}", part(&[1, 3, 6]).unwrap_or("1")))
    });
    let has_decimals =
        page.samples.iter().flat_map(|it| &it.answer).any(|it| regex!(r"\d\.\d{4}").is_match(it));
    match (stated, said.first()) {
        (None, Some(sentence)) if has_decimals || sentence.contains("decimal") => {
            Err(shown(sentence))
        }
        (None, _) if has_decimals => {
            Err("how near an answer must be, which `output within` says".into())
        }
        (stated, _) => Ok(stated),
    }
}

pub(super) fn letter_case(page: &Page) -> Option<String> {
    on_output(page).any(|it| regex!(cues::ANY_CASE).is_match(it)).then(|| "output any case".into())
}

/// The sentence that allows several answers.
pub(super) fn several_answers(page: &Page) -> Option<String> {
    let allows =
        |sentence: &&str| regex!(cues::SEVERAL_ANSWERS).is_match(&sentence.replace("any case", ""));
    // Beside a tolerance, other spellings of a number are accepted too.
    let is_exact = tolerance(page) == Ok(None) && letter_case(page).is_none();
    let by_example =
        || sentences(&page.notes).find(|it| is_exact && regex!(cues::ALSO_ACCEPTED).is_match(it));
    on_output(page).find(allows).or_else(by_example).map(shown)
}

pub(super) fn is_interactive(markdown: &str) -> bool {
    regex!(cues::INTERACTIVE).is_match(markdown)
}
