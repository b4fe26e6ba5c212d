//! Makes *fallback* claims. These are guesses from the statement's wording, which are used only where nothing else
//! gives a value its limits or a string its alphabet.
//!
//! In the regexes, `~` stands for `text::GLUE`, which marks the edges of a formula and the spaces within it.

use super::Prose;
use super::declare::names_in_formulas;
use super::subjects::{self, Group};
use crate::account::Certainty;
use crate::alphabet;

/// The most phrases such as "numbered from 1 to `n`" that are read. A statement numbers only a few kinds of thing.
const MAX_NUMBERINGS: usize = 4;
/// The most values in one sentence that get limits from one numbering, since a sentence names only a few.
const MAX_USES: usize = 6;

impl Prose<'_> {
    /// Derives limits from a numbering. "The nodes are numbered 1 to `n`" bounds the values in "an edge
    /// between nodes `a` and `b`".
    pub(super) fn add_numbering_fallbacks(&mut self) {
        // Matches "cities are numbered from 1 to n", and captures the stem "cit" and the bound "n".
        let numbering = regex!(concat!(
            r"(?i)\b([a-z]{3,}?)(?:s|ies|ices) (?:[a-z]+ ){0,4}(?:numbered|indexed|enumerated) (?:[a-z]+ ){0,3}",
            r"~?1(?:~? (?:to|through) ~?|[ ~,2]*…[ ~,]*)([a-z])\b",
        ));
        let texts = format!("{}\n{}", self.page.story_text, self.page.input);
        for found in numbering.captures_iter(&texts).take(MAX_NUMBERINGS) {
            // Matches a noun with one or two names, such as "cities a and b".
            let noun_with_names = regex!(
                r"\b([a-z]+) (~?[a-z](?:_[^ ]+?)?~?)(?: and (~?[a-z](?:_[^ ]+?)?~?))?(?:[ ,.]|$)"
            );
            for sentence_index in 0..self.account.sentences.len() {
                let text = self.account.sentences[sentence_index].text.clone();
                let named = noun_with_names
                    .captures_iter(&text)
                    .filter(|used| used[1].starts_with(&found[1]));
                for name in
                    named.flat_map(|used| [used.get(2), used.get(3)]).flatten().take(MAX_USES)
                {
                    let limits = format!("1≤{}≤{}", name.as_str(), &found[2]);
                    self.add_claim(
                        sentence_index,
                        subjects::formula([limits]),
                        Certainty::Fallback,
                    );
                }
            }
        }
    }

    /// Adds the claims that may give each string its alphabet and its length, where no sentence states them
    /// outright.
    pub(super) fn add_string_fallbacks(&mut self) {
        let constrained = names_in_formulas(&self.page.constraints);
        let undeclared = Vec::from_iter(constrained.iter().filter(|(name, _)| {
            name.parts().is_empty() && !self.names.is_declared(name) && name.letter() != Some("i")
        }));
        let strings = self.strings.clone();
        for (subject, sentence_index, related_text) in &strings {
            // Matches "of length n" or "contains exactly n lowercase letters".
            let mut lengths = regex!(concat!(
                r"\b(?:of (?:length|size) (~[^ ]+~|\w\b)",
                r"|(?:of|has|contains) (?:exactly )?(~[^ ]+~|\w) (?:\w+ ){0,2}",
                r"(?:characters|letters|bits|digits))",
            ))
            .captures_iter(related_text);
            let stated = lengths
                .next()
                .and_then(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned()));
            // If the input has only one string, a name that the Constraints section has and the Input section lacks
            // may be the length of that string.
            let length = stated.or_else(|| match (undeclared.first(), strings.len()) {
                (Some((name, _)), 1) => Some(subjects::formula([self.names.formula(name)])),
                _ => None,
            });
            if let Some(length) = length {
                self.add_claim(
                    *sentence_index,
                    format!("{subject} is a string of length {length}"),
                    Certainty::Fallback,
                );
            }
            // "`n` — the length of the string" makes `n` the string's length, if the samples agree.
            let says_length = |group: &&Group| {
                !group.is_string
                    && !group.is_many
                    && regex!(r"length of|(?:number|amount) of (?:characters|letters|symbols)")
                        .is_match(&group.sentence)
            };
            for number in Vec::from_iter(
                self.groups.iter().filter(says_length).flat_map(|group| group.formulas.clone()),
            ) {
                self.add_claim(
                    *sentence_index,
                    format!("{subject} is a string of length {}", subjects::formula([number])),
                    Certainty::Fallback,
                );
            }
            if let Some(choice) = alphabet::choice_of_words(subject, related_text) {
                self.add_claim(*sentence_index, choice, Certainty::Fallback);
            }
            for text in [related_text, &self.page.input, &self.page.story_text] {
                // In "a digit `d` and a letter `c`", each noun speaks only of the value that it names.
                let text = regex!(r"\b(?:digit|(?:\w+case )?letter) (~[^ ]+~)").replace_all(
                    text,
                    |found: &regex_lite::Captures| {
                        if found[1] == *subject { found[0].to_owned() } else { String::new() }
                    },
                );
                if let Some(claim) = alphabet::claim(subject, &text) {
                    self.add_claim(*sentence_index, claim, Certainty::Fallback);
                }
            }
        }
    }
}
