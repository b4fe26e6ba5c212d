//! Collects the claims that the prose makes about its values: in brackets, in adjectives, in explanations and in the
//! Constraints section.
//!
//! A *claim* is a short text that names its variables, such as "`n` is even". Its [`Certainty`] says how sure it is
//! that the statement guarantees the claim. An *aside* is a remark in brackets. *Rounds* are the repetitions that a
//! phrase such as "the next `m` lines" opens. A *tag* is the first word of a query, which tells its kind, as in
//! `1 l r` and `2 x`.
//!
//! In the regexes, `~` stands for `text::GLUE`, which marks the edges of a formula and the spaces within it.

use super::declare::names_in_formulas;
use super::grammar::{Noun, Values};
use super::{Prose, subjects};
use crate::account::{Certainty, Claim, Fate};
use crate::format::query_kinds;
use crate::math::Term;
use crate::text::bullets;
use crate::{alphabet, cues, harmless};

impl Prose<'_> {
    /// Makes claims from a remark in brackets, one for each part between semicolons. A part gets a lower certainty
    /// than the given `certainty` if it only explains something, or only bounds an index or a tag.
    pub(super) fn read_aside(&mut self, sentence: usize, aside: &str, certainty: Certainty) {
        // A `□` stands for a formula that the page has only as a picture. The commas around it become semicolons, so
        // that the limits beside it can still be read as separate parts.
        let aside = regex!(r"(?:,[ ~]*)?□(?:[ ~]*,)?")
            .replace_all(aside, |found: &regex_lite::Captures| found[0].replace(',', ";"));
        // Matches the range of the index at either end of the remark, as in `1 ≤ a_i ≤ 9, 1 ≤ i ≤ n`.
        let index_range = regex!(
            r",[ ~]*[012][ ~]*[≤<][ ~]*(i)[ ~]*[≤<][^,≠]*$|^[ ~]*[012][ ~]*[≤<][ ~]*(i)[ ~]*[≤<][^,]*,"
        );
        // Remove that range if `i` is only the subscript of some value, and is not itself a value of the input.
        let aside = match !self.names.is_declared(&Term::name("i"))
            && regex!(r"_\{?i\b[^+-]").is_match(&aside)
        {
            true => index_range.replace(&aside, ""),
            false => aside.clone(),
        };
        // Leading limits such as `1 ≤ t ≤ 3,` may be those of a query's tag, so they become a part of their
        // own.
        let aside = regex!(r"^([ ~]*[01][ ~]*≤[^≤,]+≤[ ~]*[2-5][ ~]*),").replace(&aside, "$1;");
        for part in aside.split(';') {
            // The regex matches `1 ≤ i ≤ n` or `for all 1 ≤ i, j ≤ n`.
            let is_range_of_index =
                regex!(r"^[ ~]*(?:for (?:all |each )?~?)?[012][ ~]*[≤<][ ~]*[ijk](?:[ ~]*,[ ~]*[ijk])?[ ~]*[≤<][^,]*$")
                    .is_match(part)
                    && names_in_formulas(part)
                        .first()
                        .is_some_and(|(index, _)| !self.names.is_declared(index));
            let is_tag_or_index = |(name, _): &(Term, bool)| {
                name.letter() == self.tag_name.as_deref()
                    || matches!(name.letter(), Some("i" | "j"))
            };
            let names = names_in_formulas(part);
            let is_comparison = part.contains(['≤', '<', '≠', '≥', '>', '=', '∈', '□']);
            let restricts = harmless::bounds_something(part)
                || regex!(
                    r"(?i)\b(?:distinct|either|positive|non-\w+|consist\w+|prime|even|odd)\b"
                )
                .is_match(part);
            // The first regex matches "t=1 means an update", and the second matches "i.e." or "for example".
            let only_explains = (!is_comparison && (!restricts || part.contains(" if ")))
                || (regex!(r"=[^ ]* (?:denotes|means|is|for|if) (?:an? |the |[a-z]{4})")
                    .is_match(part)
                    && !part.contains(['≤', '<']))
                || regex!(r"(?i)^\W*(?:i\.e|that is|in other words|e\.g|for example)")
                    .is_match(part)
                || harmless::reason(part).is_some()
                || alphabet::is_only_about_symbols(part);
            let certainty = if only_explains {
                Certainty::Fallback
            } else if is_range_of_index
                || (!names.is_empty()
                    && names.iter().all(is_tag_or_index)
                    && self.may_have_query_tag())
            {
                Certainty::Hint
            } else {
                certainty
            };
            let text = subjects::resolved(part.trim(), &self.groups);
            self.account.claims.push(Claim {
                excerpt: Some(part.into()),
                ..Claim::new(sentence, text, certainty)
            });
        }
    }

    /// Whether the first value of the rounds may be the tag of a query: the statement lists kinds of query, or
    /// tests that value as in "if `t = 1`".
    pub(super) fn may_have_query_tag(&self) -> bool {
        let tests_tag = |found: regex_lite::Captures| {
            Some(&found[1]) == self.tag_name.as_deref() || &found[1] == "it"
        };
        let is_listed = query_kinds::listed(self.page).len() > 1;
        is_listed
            || regex!(r"\b[Ii]f ~*([a-z]+)(?:_[^ =]+)?[ ~]*(?:=|is )")
                .captures_iter(&self.page.input)
                .any(tests_tag)
    }

    /// Makes claims of all that a sentence says about some values, apart from their names.
    pub(super) fn add_claims_about(
        &mut self,
        sentence_index: usize,
        values: &Values,
        sentence: &str,
    ) {
        let subject = subjects::formula(values.names.iter().map(|name| self.names.formula(name)));
        let certainty_of = |words: &str| {
            if harmless::may_promise(words) { Certainty::Promise } else { Certainty::Hint }
        };
        let is_string = matches!(values.noun, Noun::Word | Noun::Symbol);
        if is_string {
            self.strings.push((subject.clone(), sentence_index, String::new()));
        }
        if values.noun == Noun::Word {
            self.add_claim(sentence_index, format!("{subject} is a string"), Certainty::Hint);
        }
        if values.noun == Noun::Symbol
            && let Some(count) = &values.count
            && !self.names.is_stated(count)
        {
            self.add_claim(
                sentence_index,
                format!(
                    "{subject} is a string of length {}",
                    subjects::formula([self.names.formula(count)])
                ),
                Certainty::Hint,
            );
        }
        // "A symbol `c`" has the length 1. That is only a fallback, since "a digit `d`" is usually a number with limits.
        if values.noun == Noun::Symbol && values.fixed_count() == Some(1) {
            self.add_claim(
                sentence_index,
                format!("{subject} is a string of length 1"),
                Certainty::Fallback,
            );
        }
        if !values.adjectives.is_empty() {
            let adjectives = values.adjectives.join(" ").replace("non empty", "non-empty");
            for adjective in adjectives.split(' ').filter(|adjective| {
                harmless::may_promise(adjective) && !(is_string && *adjective == "decimal")
            }) {
                // "Positive" is not trusted, since authors also say it of numbers whose limits allow zero.
                let certainty = match adjective {
                    "real" => Certainty::Hint,
                    "positive" if regex!(r"\([ ~]*0[ ~]*≤|,[ ~]*0[ ~]*≤").is_match(sentence) => {
                        continue;
                    }
                    "positive" => Certainty::Mention,
                    _ => Certainty::Promise,
                };
                // In "each of the next `m` lines has `k` distinct integers", only the integers of one line must
                // differ.
                let is_row_of_round = self.rounds.is_some()
                    && values.names.len() == 1
                    && values.fixed_count() != Some(1);
                let suffix = match adjective {
                    "regular" | "balanced" | "correct" if is_string => " bracket sequence",
                    "distinct" | "different" if is_row_of_round && !is_string => " within its list",
                    _ => "",
                };
                self.add_claim(
                    sentence_index,
                    format!("{subject} is {adjective}{suffix}"),
                    certainty,
                );
            }
        }
        // Remove the words that only say where the values stand, such as "one per line", and then any leading "and",
        // "is" or "are".
        let description = regex!(cues::LAYOUT_WORDS).replace_all(&values.description, " ");
        let description = regex!(r"^(?: +(?:and|is|are))*(?: +that *$)?").replace(&description, "");
        if !description.trim().is_empty() {
            let only_lists_symbols = is_string && alphabet::is_only_about_symbols(&description);
            let lists_query_kinds = !query_kinds::forms(&description).is_empty();
            let certainty = if only_lists_symbols || lists_query_kinds {
                Certainty::Hint
            } else {
                certainty_of(&description)
            };
            self.add_claim(
                sentence_index,
                format!("{subject} is {}", description.trim()),
                certainty,
            );
        }
        self.read_explanation(sentence_index, &subject, values, sentence);
    }

    /// Makes a claim from each clause that explains the values. A clause that restricts a value counts as a promise,
    /// and any other clause only as a fallback.
    fn read_explanation(
        &mut self,
        sentence_index: usize,
        subject: &str,
        values: &Values,
        sentence: &str,
    ) {
        let explanation = values.explanation.trim();
        if !query_kinds::forms(sentence).is_empty() {
            return;
        }
        for (nth, clause) in
            regex!(r" ?; | , (?:and |where )|\bwhere ").split(explanation).enumerate()
        {
            let clause = clause.trim().trim_end_matches([',', ' ']);
            // A first clause that starts with a word such as "which", "the" or "denoting" is about the values
            // themselves.
            let has_own_subject = nth > 0
                || !regex!(
                    r"^(?:which|the|an?|denot\w+|represent\w+|describing|indicating|giving)\b"
                )
                .is_match(clause);
            // Matches `1≤n<9 is the length`, where a range stands in place of the name that is explained.
            let explained_range = regex!(
                r"^([^ ]*[≤<][^ ]*[≤<][^ ]*|[^ ]*[≥>][^ ]*[≥>][^ ]*) (?:is|are|denotes?|represents?|gives?|being) (.*)"
            )
            .captures(clause);
            // Matches `1≤a≤9 and b≠0`.
            let is_comparison = regex!(r"^[^ ]*[≤<≠][^ ]*(?: and [^ ]+)*$").is_match(clause);
            if let Some(found) = explained_range {
                self.add_claim(sentence_index, &found[1], Certainty::Promise);
                // In `2≤p<99 is the prime modulus`, the words after the range promise something too.
                if harmless::may_promise(&found[2]) {
                    self.add_claim(sentence_index, clause, Certainty::Promise);
                }
            } else if harmless::bounds_something(clause) || is_comparison {
                let predicate = clause.strip_prefix("which ").unwrap_or(clause);
                let text = match has_own_subject {
                    true => subjects::resolved(clause, &self.groups),
                    false => {
                        // Matches the words that only say what the values mean. Examples are "the heights which", and
                        // the first two words of "the times in increasing order".
                        let meaning_of_values = regex!(
                            r"^(?:the|denoting|representing) .*?(?: , | (?:which|that) | (in (?:the )?\w+(?:-\w+)? order))"
                        );
                        format!("{subject} is {}", meaning_of_values.replace(predicate, "$1"))
                    }
                };
                self.add_claim(sentence_index, text, Certainty::Promise);
            } else if !clause.is_empty() {
                let text = if has_own_subject {
                    subjects::resolved(clause, &self.groups)
                } else {
                    format!("{subject} is {clause}")
                };
                self.add_claim(sentence_index, text, Certainty::Fallback);
            }
        }
    }

    /// Adds each sentence of the Constraints section as a claim that the statement guarantees.
    pub(super) fn read_constraints(&mut self) {
        for sentence in bullets(&self.page.constraints).take(crate::MAX_SENTENCES + 1) {
            let sentence_index = self.account.add(&sentence, Fate::Used);
            let claim = Claim::new(
                sentence_index,
                subjects::resolved(&sentence, &self.groups),
                Certainty::Promise,
            );
            self.account.claims.push(Claim { reused_names: self.reuse_history.clone(), ..claim });
        }
    }
}
