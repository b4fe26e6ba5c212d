//! Parses a sentence about the format into the lines that it speaks of and the values on them.
//!
//! ```text
//! sentence = { lines | values | aside | any other word }
//! lines    = amount "lines"  |  ordinal "line"  |  "each line"  |  "if" name "=" number
//! values   = [ count ] { adjective } noun [ names ] description [ "—" explanation ]  |  names
//! ```
//!
//! This file has the parser's state and results. [`lines`] has the rules for `lines`, and [`values`] has the others.
//!
//! Words that the grammar does not know are kept with the values that they follow, since those words may guarantee
//! something about the values.
//!
//! An *aside* is a remark in brackets. *Rounds* are the repetitions that a phrase such as "the next `m` lines" opens.
//! If queries come in several kinds, as in `1 l r` and `2 x`, the first word of each kind is its *tag*.

mod lines;
mod values;

use super::tokens::{Token, TokenKind, tokens};
use crate::math::{Term, amount};

const NUMBER_WORDS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];
/// The type of value that a sentence's noun stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Noun {
    Number,
    /// A string.
    Word,
    /// Characters, with or without spaces between them.
    Symbol,
    /// A list whose length and items may be given next.
    List,
    /// The sentence gives only names, and no noun.
    Missing,
}

/// Some values of one type that a sentence introduces.
#[derive(Clone, Debug)]
pub(super) struct Values {
    /// How many values there are, if the sentence says so.
    pub count: Option<Term>,
    /// Whether the values come with "the", which suggests that the sentence only refers to them.
    pub is_definite: bool,
    pub noun: Noun,
    /// The adjectives before the noun, such as "distinct", which may guarantee something. The noun "permutation" is
    /// included, since it guarantees something too.
    pub adjectives: Vec<String>,
    /// The names, with any ellipsis among them.
    pub names: Vec<Term>,
    /// The words after the names that give properties of the values, such as "of length `n`".
    pub description: String,
    /// The words that say what the values mean, such as "the number of cities".
    pub explanation: String,
}

/// A part of a sentence that says something about the layout.
#[derive(Clone, Debug)]
pub(super) enum Phrase {
    /// A phrase such as "the next `m` lines": what follows is repeated this many times.
    Rounds(Term),
    /// A phrase such as "the next line". `is_in_round` is set if the line belongs to each round, as in "the next line
    /// of each query".
    NextLine {
        is_in_round: bool,
    },
    /// A phrase such as "each line" or "the `i`-th of them".
    EachRound,
    /// A phrase such as "if `t = 1`": what follows is for the kind of query that has this tag.
    Kind(String),
    Values(Values),
}

/// What the grammar has found in a sentence.
#[derive(Default)]
pub(super) struct Parsed {
    pub phrases: Vec<Phrase>,
    /// The remarks in brackets, and the comparisons among the words.
    pub asides: Vec<String>,
    /// The words that match no rule and do not follow any values, such as those that open the sentence.
    pub lead: String,
}

impl Parsed {
    /// Drops a vague mention of values that a later phrase, or the `next` sentence, gives in full. In "`n` lines
    /// contain the values of the items; each has two integers", "the values" and "two integers" are the same values.
    pub fn drop_vague_mentions(&mut self, next: &Self) {
        let has_rounds = self.phrases.iter().any(|phrase| matches!(phrase, Phrase::Rounds(_)));
        // Whether some phrases read like "each line contains two integers".
        let gives_values_of_round = |phrases: &[Phrase]| {
            let is_counted = |phrase: &Phrase| match phrase {
                Phrase::Values(values) => values.count.is_some() && !values.is_definite,
                _ => false,
            };
            matches!(phrases, [Phrase::EachRound, rest @ ..] if rest.iter().any(is_counted))
        };
        for index in (0..self.phrases.len()).rev() {
            let Phrase::Values(values) = &self.phrases[index] else { continue };
            let later = &self.phrases[index + 1..];
            // Values may be announced with their count and named later: "The next `q` lines have two integers
            // each. The `i`-th has two integers `x` and `y`."
            let is_named_again = |phrase: &Phrase| match phrase {
                Phrase::Values(named) => named.count == values.count && !named.names.is_empty(),
                _ => false,
            };
            let is_repeated = values.names.is_empty()
                && matches!(&next.phrases[..], [Phrase::EachRound, named] if is_named_again(named));
            let is_vague = values.count.is_none() || values.is_definite || is_repeated;
            let has_later_values = later.iter().any(|phrase| matches!(phrase, Phrase::Values(_)));
            let is_given_later = has_rounds
                && (gives_values_of_round(later)
                    || (self.asides.is_empty() && gives_values_of_round(&next.phrases)));
            if is_vague && (is_given_later || (values.names.is_empty() && has_later_values)) {
                self.phrases.remove(index);
            } else if is_vague && values.names.is_empty() {
                // In "`x` and `y`, coordinates of a point", the "coordinates" are no new values, but explain `x` and
                // `y`.
                let words = format!(
                    " {}{}{}",
                    values.adjectives.join(" "),
                    values.description,
                    values.explanation
                );
                if let Some(Phrase::Values(earlier)) = self.phrases[..index].last_mut() {
                    earlier.explanation += &words;
                    self.phrases.remove(index);
                }
            }
        }
    }
}

/// What earlier sentences have said, as far as the grammar needs it.
pub(super) struct Known<'a> {
    /// Whether an earlier sentence has introduced a name.
    pub is_declared: &'a dyn Fn(&Term) -> bool,
    /// The name of the value that may be the tag of a query, such as the `t` in "if `t = 1`".
    pub tag_name: Option<&'a str>,
    /// Whether the previous sentence spoke of a line without saying what the line contains.
    pub awaits_line_contents: bool,
}

/// Parses one sentence.
pub(super) fn parse(sentence: &str, known: &Known) -> Parsed {
    let mut parser = Parser {
        sentence,
        tokens: tokens(sentence),
        next: 0,
        known,
        parsed: Parsed::default(),
        expects_values: known.awaits_line_contents,
        is_explaining: false,
        may_add_names: true,
    };
    while parser.next < parser.tokens.len() {
        parser.step();
    }
    parser.parsed
}

/// A backtracking parser for one sentence.
struct Parser<'a> {
    sentence: &'a str,
    tokens: Vec<Token>,
    /// The index of the next token.
    next: usize,
    known: &'a Known<'a>,
    parsed: Parsed,
    /// Whether the sentence has mentioned a line or used a word such as "follows", so that values may come next.
    expects_values: bool,
    /// Whether the parser is within an explanation of the last values.
    is_explaining: bool,
    /// Whether a new name here would be one more value. That holds before the first values, and after "and",
    /// "then" or a comma.
    may_add_names: bool,
}

/// Whether `word` is one of the space-separated `words`.
fn is_among(words: &str, word: &str) -> bool {
    !word.is_empty() && words.split_whitespace().any(|known| known == word)
}

impl Values {
    fn new(noun: Noun) -> Self {
        Self {
            count: None,
            is_definite: false,
            noun,
            adjectives: Vec::new(),
            names: Vec::new(),
            description: String::new(),
            explanation: String::new(),
        }
    }

    /// The number of values, if that is a constant.
    pub fn fixed_count(&self) -> Option<usize> {
        self.count.as_ref()?.constant()?.try_into().ok()
    }
}

impl<'a> Parser<'a> {
    /// Consumes at least one token, by the first rule that applies.
    fn step(&mut self) {
        if self.kind_at(0) == Some(&TokenKind::Aside) {
            self.parsed.asides.push(self.text_at(0).into());
            self.next += 1;
        } else if let Some(phrase) = self.attempt(Self::line_phrase) {
            self.parsed.phrases.push(phrase);
            self.expects_values = true;
            self.is_explaining = false;
            self.may_add_names = true;
        } else if self.attempt(Self::quantity).is_none() && self.attempt(Self::names).is_none() {
            self.other_token();
        }
    }

    /// Tries a rule of the grammar, and backtracks if it does not apply.
    fn attempt<T>(&mut self, rule: fn(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.next;
        let found = rule(self);
        if found.is_none() {
            self.next = start;
        }
        found
    }

    /// The kind of the token at this offset from the next token. A negative offset looks back.
    fn kind_at(&self, ahead: isize) -> Option<&TokenKind> {
        Some(&self.tokens.get(self.next.checked_add_signed(ahead)?)?.kind)
    }

    fn text_at(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.next + ahead).map_or("", |token| &self.sentence[token.span.clone()])
    }

    /// The word at this offset from the next token, or an empty string if that token is not a word.
    fn word_at(&self, ahead: isize) -> &str {
        if let Some(TokenKind::Word(word)) = self.kind_at(ahead) { word } else { "" }
    }

    /// Consumes the next token if it is one of the space-separated `words`, and returns whether it did.
    fn eat(&mut self, words: &str) -> bool {
        let is_match = is_among(words, self.word_at(0));
        self.next += usize::from(is_match);
        is_match
    }

    /// Consumes tokens for as long as they are among the space-separated `words`.
    fn skip(&mut self, words: &str) {
        while self.eat(words) {}
    }

    /// Consumes the next token if it is a formula, and returns its text.
    fn formula(&mut self) -> Option<&'a str> {
        if self.kind_at(0) != Some(&TokenKind::Formula) {
            return None;
        }
        let text = self.text_at(0);
        self.next += 1;
        Some(text)
    }

    /// Parses a count, which is a number in words or a formula.
    fn amount(&mut self) -> Option<Term> {
        if let Some(index) = NUMBER_WORDS.iter().position(|word| *word == self.word_at(0)) {
            self.next += 1;
            return Some(Term::Number(index as i128 + 1));
        }
        let amount = amount(self.formula()?)?;
        // The limits of a count may stand between it and its noun.
        if self.kind_at(0) == Some(&TokenKind::Aside) && !self.word_at(1).is_empty() {
            self.next += 1;
        }
        Some(amount)
    }

    /// Records the asides that a rule has passed over since the token `start`.
    fn keep_asides(&mut self, start: usize) {
        let asides =
            self.tokens[start..self.next].iter().filter(|token| token.kind == TokenKind::Aside);
        self.parsed.asides.extend(asides.map(|token| self.sentence[token.span.clone()].to_owned()));
    }

    /// The values of the last phrase, if that phrase introduces values.
    fn last_values(&mut self) -> Option<&mut Values> {
        if let Some(Phrase::Values(values)) = self.parsed.phrases.last_mut() {
            Some(values)
        } else {
            None
        }
    }
}
