//! The grammar's rules for the values on a line: their count, their noun, their names and the words that explain them.
//!
//! An *aside* is a remark in brackets. A list of words is one string, with spaces between them.

use super::{Noun, Parser, Phrase, Values, is_among};
use crate::format::drawn::drawn_terms;
use crate::format::prose::declare::{are_alike, names_in_formulas};
use crate::format::prose::tokens::TokenKind;
use crate::math::Term;
use crate::text::GLUE;

/// The words for two, three and four values.
const TUPLE_WORDS: [&str; 3] = ["pair couple", "triple triplet", "quadruple"];

/// The words after which values may be introduced, even if the sentence has mentioned no line.
const INTRODUCING_WORDS: &str = "follow follows followed then given contains contain consists consist begins starts described denoted characterized";

/// The words that begin an explanation of the values before them.
const EXPLAINING_WORDS: &str = "where which denoting denotes denote representing represents represent describing indicating indicates meaning means giving corresponding specifying showing describe describes mean define defines";

/// The adjectives that may stand before a noun that has no count.
const ADJECTIVES: &str = "distinct different positive non-negative nonnegative non-zero real space-separated space separated non-empty binary odd even prime";

/// Words that end a run of adjectives, and are never taken for an unknown adjective or noun.
const NON_ADJECTIVES: &str = "and or of is are in with on for to the a an that which by from each ith line lines row rows test tests case cases testcases consisting \
    containing contain contains has follow follows query queries description descriptions more following next";

impl Values {
    /// Whether `names` can be the names of these values, or can be added to the names that they have.
    fn accepts_names(&self, names: &[Term]) -> bool {
        let has_dots = self.names.contains(&Term::Ellipsis);
        let is_same_letter =
            self.names.first().is_some_and(|first_name| first_name.letter() == names[0].letter());
        match self.fixed_count() {
            _ if self.names.is_empty() => true,
            // A list may be named twice, as in "the array `a`: `a_1, …, a_n`".
            _ if is_same_letter && !has_dots && names.contains(&Term::Ellipsis) => true,
            Some(count) => !has_dots && self.names.len() < count && self.noun != Noun::Symbol,
            // Without a count, only names such as "`u_i` and `v_i`" belong together, as the values of one round.
            None => {
                self.noun == Noun::Missing
                    && self.description.trim() == "and"
                    && self.names.iter().chain(names).all(|name| name.parts() == [Term::name("i")])
            }
        }
    }
}

impl Parser<'_> {
    /// Parses a phrase such as "two space-separated integers", "`n` characters" or "a permutation".
    pub(super) fn quantity(&mut self) -> Option<()> {
        let start = self.next;
        let follows_verb = is_among("contain contains has have with containing", self.word_at(-1));
        let is_definite = self.word_at(0) == "the";
        let has_article = self.eat("a an the");
        let is_single = self.eat("single only");
        self.eat("exactly");
        let tuple = TUPLE_WORDS
            .iter()
            .position(|words| is_among(words, self.word_at(0)) && self.word_at(1) == "of");
        if tuple.is_some() {
            self.next += 2;
        }
        let stated = tuple
            .map(|index| Term::Number(index as i128 + 2))
            .or_else(|| self.attempt(Self::amount));

        let mut adjectives = Vec::new();
        let is_counted = stated.is_some() || has_article || is_single;
        let first_word = self.next;
        // Collect adjectives up to the noun. Of two nouns in a row, as in "integer numbers", the first is an
        // adjective.
        while noun_of(self.word_at(0)).is_none() || noun_of(self.word_at(1)).is_some() {
            let word = self.word_at(0).to_owned();
            // After a count, an unknown word is an adjective too. So is the "and" in "lowercase and uppercase".
            let is_adjective = is_among(ADJECTIVES, &word)
                || noun_of(&word).is_some()
                || (is_counted && !word.is_empty() && !is_among(NON_ADJECTIVES, &word))
                || (is_among("and or", &word)
                    && adjectives.last().is_some_and(|last: &String| last.ends_with("case")));
            // Unknown words count as adjectives, so without a limit the rest of the sentence could be consumed.
            if !is_adjective || adjectives.len() > 5 {
                break;
            }
            adjectives.push(word);
            self.next += 1;
        }
        let (noun, is_plural) = match noun_of(self.word_at(0)) {
            // "The number of cases" explains a value, and does not introduce one.
            Some(_)
                if self.word_at(0) == "number"
                    && self.word_at(1) == "of"
                    && stated.is_none()
                    && !is_single =>
            {
                return None;
            }
            Some(noun) => {
                let word = self.word_at(0).to_owned();
                self.next += 1;
                adjectives.extend((word == "permutation").then(|| word.clone()));
                let is_bracket_sequence = adjectives
                    .last()
                    .is_some_and(|last| is_among("bracket brackets parentheses", last));
                (if is_bracket_sequence { Noun::Word } else { noun }, word.ends_with('s'))
            }
            // An unknown noun after a count, as in "each line contains one weight", is taken for a number.
            None if stated.is_some() && follows_verb && self.next > first_word => {
                self.next = first_word + 1;
                adjectives.clear();
                (Noun::Number, true)
            }
            None => return None,
        };
        let count = stated.or((!is_plural).then_some(Term::Number(1)));
        let text =
            &self.sentence[self.tokens[start].span.start..self.tokens[self.next - 1].span.end];
        let values = Values { count, is_definite, adjectives, ..Values::new(noun) };
        self.add_values(values, text)?;
        self.keep_asides(start);
        Some(())
    }

    /// Records what `quantity` has parsed from `text`, either as new values or as details of the last values. Returns
    /// `None` if it is neither.
    fn add_values(&mut self, mut values: Values, text: &str) -> Option<()> {
        // A dash or a comma may stand between the noun and its names.
        let gap = isize::from(matches!(self.kind_at(0), Some(TokenKind::Dash | TokenKind::Comma)));
        let names = self
            .tokens
            .get(self.next + gap as usize)
            .filter(|token| token.kind == TokenKind::Formula);
        let names = names.and_then(|token| names_in(&self.sentence[token.span.clone()]));
        let has_new_names = names.is_some_and(|names| !(self.known.is_declared)(&names[0]));
        let has_limits = self.kind_at(gap + 1) == Some(&TokenKind::Aside);
        let is_introduced = self.parsed.lead.is_empty()
            || self.sentence.contains("given")
            || self.sentence.contains("follow");
        let is_explaining = self.is_explaining;
        let may_add_names = self.may_add_names;
        let expects_values = self.expects_values;
        match self.last_values() {
            // In "an array `a` of `n` integers", the integers are the items of the array.
            Some(last)
                if last.noun == Noun::List && !is_explaining && values.noun != Noun::List =>
            {
                values.adjectives.append(&mut last.adjectives);
                values.names = std::mem::take(&mut last.names);
                values.count = values.count.filter(|count| *count != Term::Number(1));
                *last = values;
            }
            // In "a string `s` of `n` letters", the letters describe the string.
            Some(last)
                if last.noun == Noun::Word
                    && values.noun == Noun::Symbol
                    && !is_explaining
                    && !has_new_names =>
            {
                last.description += &format!(" {text}");
            }
            // After other values, new ones need a word such as "and". In an explanation, they also need new names
            // with limits.
            Some(_) if !may_add_names || (is_explaining && !(has_new_names && has_limits)) => {
                return None;
            }
            _ if !(expects_values || has_new_names && is_introduced) => return None,
            _ => {
                self.parsed.phrases.push(Phrase::Values(values));
                self.is_explaining = false;
                self.may_add_names = false;
            }
        }
        Some(())
    }

    /// Parses names that belong to the last values, or that introduce more values.
    pub(super) fn names(&mut self) -> Option<()> {
        let follows_noun = (1..=2).any(|back| noun_of(self.word_at(-back)).is_some())
            && !is_among("of to", self.word_at(-1));
        // A name after "length" or "up to", for example, refers to a size and is not a new value.
        let follows_size_word = is_among("length size to than", self.word_at(-1));
        let names = names_in(self.formula()?)?;
        let is_declared = self.known.is_declared;
        let is_explaining = self.is_explaining;
        let may_add_names = self.may_add_names;
        let expects_values = self.expects_values;
        let is_index = |name: &Term| *name == Term::name("i") || *name == Term::name("j");
        let are_new = names
            .iter()
            .all(|name| *name == Term::Ellipsis || !(is_declared(name) || is_index(name)));
        let parsed_values = self.parsed.phrases.iter().filter_map(|phrase| {
            if let Phrase::Values(values) = phrase { Some(values) } else { None }
        });
        // Whether this sentence has used the first of the names already.
        let is_repeated = parsed_values.flat_map(|values| &values.names).any(|name| {
            are_alike(name, &names[0])
                || (names[0].parts().is_empty() && name.letter() == names[0].letter())
        }) && !names.contains(&Term::Ellipsis);
        let is_before_dash_or_aside =
            matches!(self.kind_at(0), Some(TokenKind::Dash | TokenKind::Aside));
        // In "`n` (…) — the length and `k` (…) — the count", a new name with its limits ends the explanation.
        let has_own_limits = self.kind_at(0) == Some(&TokenKind::Aside)
            && names.len() == 1
            && names_in_formulas(self.text_at(0))
                .first()
                .is_some_and(|(name, _)| *name == names[0]);
        let follows_and = (2..=4).any(|back| self.word_at(-back) == "and");
        let is_apart_from_last_values = is_explaining
            || (!may_add_names
                && self.last_values().is_some_and(|last| !last.accepts_names(&names)));
        if is_apart_from_last_values && are_new && !is_repeated && has_own_limits && follows_and {
            match self.last_values().filter(|last| last.accepts_names(&names)) {
                Some(last) => last.names.extend(names),
                None => self
                    .parsed
                    .phrases
                    .push(Phrase::Values(Values { names, ..Values::new(Noun::Missing) })),
            }
            self.is_explaining = false;
            self.may_add_names = false;
            return Some(());
        }
        if is_explaining || follows_size_word || is_repeated {
            return None;
        }
        match self.last_values() {
            // A name from an earlier line may be declared again only for values whose count is stated.
            Some(last)
                if last.accepts_names(&names)
                    && (are_new
                        || (last.count.is_some() && (follows_noun || !last.names.is_empty()))) =>
            {
                if names.contains(&Term::Ellipsis) {
                    last.names.clear();
                }
                last.names.extend(names);
            }
            // Otherwise the names start new values. In "integers `a` and `b`", they take the noun and the adjectives
            // of the last values.
            last if (are_new
                || (last.is_none() && is_before_dash_or_aside && !is_index(&names[0])))
                && may_add_names
                && (expects_values || last.is_some()) =>
            {
                let template =
                    last.filter(|last| last.count.is_none() || names.contains(&Term::Ellipsis));
                let noun = template.as_ref().map_or(Noun::Missing, |last| last.noun);
                let adjectives = template.map_or(Vec::new(), |last| last.adjectives.clone());
                self.parsed.phrases.push(Phrase::Values(Values {
                    names,
                    adjectives,
                    ..Values::new(noun)
                }));
            }
            _ => return None,
        }
        self.may_add_names = false;
        Some(())
    }

    /// Consumes a token that no rule has matched, and adds it to the description or explanation of the last values,
    /// or else to [`Parsed::lead`].
    pub(super) fn other_token(&mut self) {
        let word = self.word_at(0).to_owned();
        let text = self.text_at(0);
        let kind = self.tokens[self.next].kind.clone();
        let are_names_next =
            self.kind_at(1) == Some(&TokenKind::Formula) && names_in(self.text_at(1)).is_some();
        // A comma starts an explanation if "the" or an ordinal follows, as in "`n`, the number of cities", or if a
        // name and a verb such as "is" follow.
        let is_apposition = kind == TokenKind::Comma
            && (is_among("the ith", self.word_at(1))
                || (are_names_next && is_among("is being denotes equals", self.word_at(2))));
        let is_there_is = word == "there" && is_among("is are", self.word_at(1));
        self.next += 1;
        let is_case_is = word == "is" && is_among("case testcase", self.word_at(-2));
        self.expects_values |= !self.is_explaining
            && (is_among(INTRODUCING_WORDS, &word) || is_there_is || is_case_is);
        let announces_more = is_among("followed then", &word)
            && !self.sentence[..self.tokens[self.next - 1].span.start].contains(" if ");
        self.may_add_names = announces_more
            || word == "and"
            || kind == TokenKind::Comma
            || (self.may_add_names
                && (self.last_values().is_none()
                    || is_among("by follow follows the an a also", &word)));
        self.is_explaining &= !announces_more;
        let is_explaining = self.is_explaining;
        let Some(last) = self.last_values() else {
            self.parsed.lead += &format!(" {text}");
            return;
        };
        let wants_names = last.names.is_empty() && are_names_next;
        if is_explaining {
            last.explanation += &format!(" {text}");
        } else if (kind == TokenKind::Dash && !wants_names)
            || kind == TokenKind::Semicolon
            || is_apposition
            || is_among(EXPLAINING_WORDS, &word)
        {
            last.explanation += &format!(" {word}");
            self.is_explaining = true;
        } else if kind == TokenKind::Formula
            && text.contains(['≤', '<', '≥', '>'])
            && !text.contains('`')
            && last.description.trim().is_empty()
        {
            // A comparison right after the noun, as in "an integer `1 ≤ n ≤ 9`", counts as an aside.
            self.parsed.asides.push(text.into());
        } else if kind != TokenKind::Dash && kind != TokenKind::Comma {
            last.description += &format!(" {text}");
        }
    }
}

/// The type of value that a singular or plural noun stands for.
pub(super) fn noun_of(word: &str) -> Option<Noun> {
    Some(match word.strip_suffix('s').unwrap_or(word) {
        "integer" | "number" | "value" | "element" | "coordinate" => Noun::Number,
        "string" | "word" | "bitstring" | "pattern" | "name" | "sentence" => Noun::Word,
        "character" | "letter" | "digit" | "symbol" | "bit" => Noun::Symbol,
        "array" | "sequence" | "permutation" | "list" => Noun::List,
        _ => return None,
    })
}

/// The names in a formula that has only names, ellipses and perhaps the brackets of a pair.
fn names_in(formula: &str) -> Option<Vec<Term>> {
    let bare = formula.trim_matches([GLUE, ' ', '"']);
    let bare = bare.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(bare);
    let names = drawn_terms(&bare.replace('"', " "))?;
    let is_name = |term: &Term| *term == Term::Ellipsis || term.letter().is_some();
    (names.first()?.letter().is_some() && names.iter().all(is_name)).then_some(names)
}
