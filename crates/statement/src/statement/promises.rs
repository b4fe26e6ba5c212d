//! Finds what a statement promises of the input outside its list of constraints.

use super::cues;
use super::facts::Direction;
use super::format::may_promise;
use super::text::{Page, marked, sentences};

/// The sentences that guarantee something.
pub(super) fn guarantees(text: &str) -> impl Iterator<Item = String> {
    sentences(text)
        .filter(|it| regex!(cues::GUARANTEE).is_match(it) && !regex!(cues::THEOREM).is_match(it))
        .map(String::from)
}

/// Those of the sentences around a drawn format that say more than it shows.
pub(super) fn beside_format(text: &str) -> impl Iterator<Item = String> {
    let says_more = |sentence: &&str| {
        regex!(cues::GUARANTEE).is_match(sentence)
            || (may_promise(&marked(sentence, &[])) && !regex!(cues::FORMAT).is_match(sentence))
    };
    sentences(text).filter(says_more).map(String::from)
}

/// What the story says is given, unless the constraints say it too.
pub(super) fn given(page: &Page, constraints: &[String]) -> Vec<String> {
    let is_said =
        |words: &str| constraints.iter().any(|it| words.split(' ').any(|word| it.contains(word)));
    let mut promises = Vec::new();
    for sentence in sentences(&page.legend).filter(|it| regex!(cues::GIVEN).is_match(it)) {
        for found in regex!(cues::STRUCTURE).captures_iter(sentence) {
            let of_graph = found
                .name("graph")
                .into_iter()
                .flat_map(|it| regex!("tree|simple|connected").find_iter(it.as_str()));
            promises.extend(
                of_graph
                    .filter(|it| !is_said(it.as_str()))
                    .map(|it| format!("The graph is {}.", it.as_str().replace("tree", "a tree"))),
            );
            if found.name("graph").is_none() && !is_said("permutation distinct different ≠ <") {
                promises.push(sentence.into());
            }
        }
    }
    promises.dedup();
    promises
}

/// It is `None` if the statement speaks of both.
pub(super) fn direction(page: &Page) -> Option<Direction> {
    let has = |pattern: &regex_lite::Regex| {
        [&page.legend, &page.constraints, &page.input].iter().any(|it| pattern.is_match(it))
    };
    match (has(regex!(cues::ONE_WAY)), has(regex!(cues::BOTH_WAYS))) {
        (true, true) => None,
        (true, false) => Some(Direction::OneWay),
        (false, _) => Some(Direction::BothWays),
    }
}
