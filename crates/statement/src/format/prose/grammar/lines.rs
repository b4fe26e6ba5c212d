//! The grammar's rules for phrases that say where values stand, such as "the next `m` lines" or "each line".
//!
//! *Rounds* are the repetitions that a phrase such as "the next `m` lines" opens. If queries come in several kinds, as
//! in `1 l r` and `2 x`, the first word of each kind is its *tag*. A list of words is one string, with spaces between
//! them.

use super::values::noun_of;
use super::{Parser, Phrase, is_among};
use crate::format::drawn::drawn_terms;
use crate::format::prose::tokens::TokenKind;
use crate::math::{Term, amount};
use crate::text::GLUE;

/// The words that pick out one line, as in "the second line".
const ORDINALS: &str = "first second third fourth fifth sixth seventh next last only single following final another one a";

impl Parser<'_> {
    /// Parses a phrase that says which lines, or which kind of query, the next values belong to.
    pub(super) fn line_phrase(&mut self) -> Option<Phrase> {
        let start = self.next;
        let rules: [fn(&mut Self) -> Option<Phrase>; 5] =
            [Self::rounds, Self::numbered_lines, Self::next_line, Self::each_round, Self::kind];
        let phrase = rules.into_iter().find_map(|rule| self.attempt(rule))?;
        // In an explanation, "the `j`-th number of the `i`-th line" introduces no new line.
        let is_followed_by_verb = (0..4).any(|ahead| {
            is_among("contain contains follow follows has have consists", self.word_at(ahead))
        });
        let is_announced = (1..4).any(|back| {
            start >= back && self.tokens[start - back].kind == TokenKind::Word("then".into())
        });
        if self.is_explaining && !is_followed_by_verb && !is_announced {
            return None;
        }
        self.keep_asides(start);
        Some(phrase)
    }

    /// Parses a phrase such as "`m` lines", "the next `q` queries" or "`n` descriptions follow".
    fn rounds(&mut self) -> Option<Phrase> {
        let is_announced = is_among("next following follow follows", self.word_at(-1));
        let count = self.amount().filter(|count| *count != Term::Number(1))?;
        self.skip(
            "following subsequent next more further other additional separate input non-empty",
        );
        // In "`n` rows and `m` columns", the rows are the size of a grid, and open no rounds.
        let is_line = self.eat("lines line") || (self.word_at(1) != "and" && self.eat("rows"));
        let noun = self.word_at(0);
        // Some statements say "strings" for lines, as in "the next `n` strings contain".
        let are_strings_lines =
            noun == "strings" && is_among("contain contains describe", self.word_at(1));
        // Any other plural, such as "queries", opens rounds if it comes with a word such as "next" or "follow".
        let is_unknown_plural = noun.ends_with('s')
            && noun_of(noun).is_none()
            && !is_among("tests cases testcases sets is as follows contains", noun);
        let is_repeated_thing =
            is_unknown_plural && (is_announced || is_among("follow follows", self.word_at(1)));
        // Rounds may also be groups of lines, as in "`n` blocks of input follow" and "`k` pairs of lines
        // follow".
        let are_groups = is_among("blocks groups pairs", noun)
            && self.word_at(1) == "of"
            && is_among("lines input", self.word_at(2));
        if !is_line && (are_strings_lines || is_repeated_thing) {
            self.next += 1;
        }
        if are_groups && !is_repeated_thing {
            self.next += 3;
        }
        (is_line || are_strings_lines || is_repeated_thing || are_groups)
            .then_some(Phrase::Rounds(count))
    }

    /// Parses a phrase such as "Line 1:" or "Lines 2..N+1:".
    fn numbered_lines(&mut self) -> Option<Phrase> {
        if !self.eat("line lines") {
            return None;
        }
        let numbers = self.formula()?.replace('…', "..");
        let has_colon = self.kind_at(0) == Some(&TokenKind::Dash);
        if !has_colon && self.word_at(0) != "contains" {
            return None;
        }
        Some(match numbers.split_once("..") {
            Some((first, last)) => {
                Phrase::Rounds(crate::format::length(&amount(first)?, &amount(last)?))
            }
            None if amount(&numbers)?.constant().is_some() => {
                Phrase::NextLine { is_in_round: false }
            }
            None => Phrase::EachRound,
        })
    }

    /// Parses a phrase such as "first line" or "next line of each query".
    fn next_line(&mut self) -> Option<Phrase> {
        let is_second_or_later = is_among("second third fourth fifth", self.word_at(0));
        let is_only_line = self.next == 0 && self.word_at(0) == "the" && self.word_at(1) == "line";
        if !self.eat(ORDINALS) && !is_only_line {
            return None;
        }
        self.skip("and the only single input");
        // "The second one has" and "the second has" leave out the word "line".
        let is_pronoun = self.word_at(0) == "one" && is_among("contains has", self.word_at(1));
        let is_elided = is_second_or_later && is_among("contains has", self.word_at(0));
        let is_line = self.eat("line row") || (is_pronoun && self.eat("one")) || is_elided;
        if !is_line {
            return None;
        }
        let is_part_of_each =
            is_among("of in for", self.word_at(0)) && is_among("each every", self.word_at(1));
        let is_each_a_case = is_among("test case testcase set dataset input", self.word_at(2));
        Some(Phrase::NextLine { is_in_round: is_part_of_each && !is_each_a_case })
    }

    /// Parses a phrase such as "each line", "the `i`-th of them" or "each road is described".
    fn each_round(&mut self) -> Option<Phrase> {
        let is_numbered = self.word_at(0) == "line" && self.text_at(1).trim_matches(GLUE) == "i";
        if is_numbered {
            self.next += 2;
            return Some(Phrase::EachRound);
        }
        if !self.eat("each every ith") {
            return None;
        }
        if self.kind_at(0) == Some(&TokenKind::Aside) {
            self.next += 1;
        }
        self.skip("of the these those such next following input");
        let is_line =
            self.eat("line lines row rows them which containing consisting with contains contain");
        let is_described = !is_among("test case testcase", self.word_at(0))
            && (1..=2).any(|ahead| {
                self.word_at(ahead) == "is"
                    && is_among(
                        "described given characterized represented specified defined",
                        self.word_at(ahead + 1),
                    )
            });
        (is_line || is_described).then_some(Phrase::EachRound)
    }

    /// Parses a phrase such as "if `t = 1`", "if it is 1" or "queries of type 1".
    fn kind(&mut self) -> Option<Phrase> {
        let name = self.known.tag_name?;
        let tag = if self.eat("type") {
            self.formula()?
        } else {
            if !self.eat("if when") {
                return None;
            }
            let is_pronoun = self.eat("it");
            let formula = if is_pronoun { name } else { self.formula()? };
            let (subject, tag) = match formula.split_once('=') {
                Some(sides) => sides,
                None if self.eat("is equals") => (formula, self.formula()?),
                None => return None,
            };
            if drawn_terms(subject)?.first()?.letter() != Some(name) {
                return None;
            }
            tag
        };
        let tag = tag.trim_matches([GLUE, ' ', '`']);
        regex!(r"^\w+$").is_match(tag).then(|| Phrase::Kind(tag.into()))
    }
}
