//! Reads an Input section that describes the format in prose.
//!
//! [`grammar`] finds the lines and values that each sentence speaks of, and [`declare`] turns them into [`Pattern`]s.
//! [`layouts`] lists the ways in which those patterns could fit together, and [`cases`] adds the layouts with several
//! test cases. Everything else that a sentence says becomes one of the [`claims`], and [`subjects`] finds the values
//! that each claim is about.
//!
//! A *claim* is something that a sentence may say about the input, such as "`n` is even". A *promise* is a claim that
//! the statement guarantees, and a sentence is *harmless* if it promises nothing. *Rounds* are the repetitions that a
//! phrase such as "the next `m` lines" opens. They stay *open* while further values may belong to them. An *aside* is
//! a remark in brackets. If queries come in several kinds, as in `1 l r` and `2 x`, the first word of each kind is
//! its *tag*.

mod cases;
mod cells;
mod claims;
mod declare;
mod fallbacks;
mod grammar;
mod layouts;
mod subjects;
mod tokens;

pub(crate) use declare::marked_letter;
use declare::{Names, RoundContext, names_in_formulas};
use grammar::{Known, Noun, Parsed, Phrase, Values};
use layouts::Step;
use subjects::Group;
pub(crate) use tokens::asides;

use super::Pattern;
use super::query_kinds::{self, QueryKind};
use crate::account::{Account, Certainty, Claim, Fate};
use crate::math::{REUSED, Term};
use crate::text::{Page, sentences};
use crate::{alphabet, cues, harmless};

/// A longer sentence is not parsed, since no real sentence about a format is so long.
const MAX_SENTENCE_BYTES: usize = 1500;

/// What the sentences of an Input section say.
pub struct Prose<'a> {
    page: &'a Page,
    /// Collects the sentences that have been read, and their claims.
    account: &'a mut Account,
    /// What the sentences have said about the layout, in order.
    steps: Vec<Step>,
    names: Names,
    /// The values that each phrase has introduced, in order.
    groups: Vec<Group>,
    /// The number of open rounds, such as `m`, and whether any values have been added to those rounds yet.
    rounds: Option<(Term, bool)>,
    /// The kinds of query that the prose describes by conditions such as "if `t = 1`".
    kinds: Vec<QueryKind>,
    /// The name of the first value of the open rounds, which a condition such as "if `t = 1`" may test.
    tag_name: Option<String>,
    /// Whether the previous sentence spoke of a line without saying what the line contains.
    awaits_line_contents: bool,
    /// The successive states of [`Names::reused`]. A name in the Constraints section may mean any of the variables
    /// that have had that name, so each constraint is applied once for each state.
    reuse_history: Vec<Vec<String>>,
    /// For each string in the input: the formula that names it, the index of the sentence that introduces it, and the
    /// text from that sentence up to the next string.
    strings: Vec<(String, usize, String)>,
}

impl<'a> Prose<'a> {
    /// Reads the Input and Constraints sections, and adds their sentences and claims to `account`.
    pub fn read(page: &'a Page, account: &'a mut Account) -> Self {
        let mut prose = Self {
            page,
            account,
            steps: Vec::new(),
            names: Names::default(),
            groups: Vec::new(),
            rounds: None,
            kinds: Vec::new(),
            tag_name: None,
            awaits_line_contents: false,
            reuse_history: vec![Vec::new()],
            strings: Vec::new(),
        };
        let input_sentences = Vec::from_iter(sentences(&page.input).take(crate::MAX_SENTENCES + 1));
        let listed = query_kinds::listed(page);
        // The tag of the kind of query that is being described, if any.
        let mut kind = None;
        for (index, sentence) in input_sentences.iter().enumerate() {
            // All sentences of a list item are about that item's kind of query.
            let starts_line =
                page.input.lines().any(|line| line.trim_start().starts_with(sentence));
            let form = query_kinds::leading_form(sentence)
                .filter(|form| listed.iter().any(|kind| kind.tag == form.tag));
            kind = form.as_ref().map(|form| form.tag.clone()).or(kind.filter(|_| !starts_line));
            let first_claim = prose.account.claims.len();
            if form.is_some() {
                prose.read_form_of_query(sentence);
            } else {
                prose.read_sentence(
                    sentence,
                    input_sentences.get(index + 1).unwrap_or(&""),
                    &mut kind,
                );
            }
            for claim in &mut prose.account.claims[first_claim..] {
                claim.kind.clone_from(&kind);
                claim.reused_names = vec![prose.names.reused.clone()];
            }
            if let Some((.., related_text)) = prose.strings.last_mut() {
                *related_text += &format!("{sentence}\n");
            }
        }
        prose.read_constraints();
        prose.add_numbering_fallbacks();
        prose.add_string_fallbacks();
        prose
    }

    /// The names of the values, in the order of the input.
    pub fn names(&self) -> Vec<Term> {
        self.names.all.clone()
    }

    /// Adds a claim that the sentence with the index `sentence` makes.
    fn add_claim(&mut self, sentence: usize, text: impl Into<String>, certainty: Certainty) {
        let text = subjects::with_digits_as_bound(text.into(), &self.groups);
        self.account.claims.push(Claim::new(sentence, text, certainty));
    }

    /// Reads a sentence that shows a kind of query, such as "`1 l r` (`l ≤ r`) — add up a range".
    fn read_form_of_query(&mut self, sentence: &str) {
        let sentence_index = self.account.add(sentence, Fate::Used);
        let asides = tokens::asides(sentence);
        let explanation_start = sentence.find(['—', ':']).unwrap_or(sentence.len());
        for aside in asides {
            // Brackets in the explanation after the dash may be about something else than the query's values.
            let certainty = if aside.start < explanation_start {
                Certainty::Promise
            } else {
                Certainty::Mention
            };
            self.read_aside(sentence_index, &sentence[aside.start + 1..aside.end - 1], certainty);
        }
        if regex!(cues::GUARANTEE).is_match(sentence) {
            self.add_claim(sentence_index, sentence, Certainty::Promise);
        }
    }

    /// Reads one sentence as part of the format or, failing that, as a promise. `kind` is the tag of the kind
    /// of query that is being described, which the sentence may change.
    fn read_sentence(&mut self, sentence: &str, next: &str, kind: &mut Option<String>) {
        // The words "in chronological order" promise nothing if the input has no times, so they are dropped.
        let has_times = regex!(r"(?i)\b(?:times?|moments?|days?|years?|hours?|minutes?|seconds)\b")
            .is_match(&self.page.input);
        let sentence = &*match has_times {
            true => sentence.into(),
            false => regex!(r" in (?:the )?chronological order").replace(sentence, ""),
        };
        let is_remark = regex!(cues::REMARK).is_match(sentence)
            || regex!(cues::END_OF_CASES).is_match(sentence)
            || regex!(cues::ABOUT_THE_JUDGE).is_match(sentence)
                && !regex!(r"lines? contains?").is_match(sentence)
            || regex!(cues::ITEM_OF_A_ROW).is_match(sentence) && self.steps.len() > 1;
        let may_describe_format = sentence.len() <= MAX_SENTENCE_BYTES && !is_remark;
        let is_declared = |name: &Term| self.names.is_declared(name);
        let known = Known {
            is_declared: &is_declared,
            tag_name: self.tag_name.as_deref(),
            awaits_line_contents: self.awaits_line_contents,
        };
        let mut parsed =
            if may_describe_format { grammar::parse(sentence, &known) } else { Parsed::default() };
        if next.len() <= MAX_SENTENCE_BYTES {
            parsed.drop_vague_mentions(&grammar::parse(
                next,
                &Known { awaits_line_contents: false, ..known },
            ));
        }
        if !self.read_format_sentence(sentence, next, parsed, kind) {
            self.read_promise(sentence);
        }
    }

    /// Reads a sentence that introduces no values, and so either promises something or is harmless.
    fn read_promise(&mut self, sentence: &str) {
        if alphabet::is_ambiguous_guarantee(sentence) {
            return self.account.add_question(sentence);
        }
        let reason = harmless::reason(sentence).or(regex!(cues::END_OF_CASES)
            .is_match(sentence)
            .then_some("repeats the input format"));
        let names = names_in_formulas(sentence);
        // A sentence such as "`t` is either 1 or 2" only repeats the tags, which the format has already.
        let only_lists_tags = regex!(r"either|type|kind").is_match(sentence)
            && self.may_have_query_tag()
            && self.tag_name.as_ref().is_some_and(|tag| {
                sentence.contains(&subjects::formula([tag]))
                    || (!names.is_empty()
                        && names.iter().all(|(name, _)| name.letter() == Some(tag)))
            });
        // If a string may contain spaces, a sentence such as "it has no leading spaces" is a real promise.
        let is_about_spaces =
            regex!(r"\b(?:exactly one|single|begin|start|end|leading|trailing)\b.* spaces?\b")
                .is_match(sentence)
                && self.strings.iter().any(|(.., related_text)| {
                    regex!(r"(?:and|or|,) spaces\b").is_match(related_text)
                });
        let reason = reason
            .or(only_lists_tags.then_some("repeats the input format"))
            .filter(|_| !is_about_spaces);
        let only_lists_symbols = !self.strings.is_empty()
            && !is_about_spaces
            && alphabet::is_only_about_symbols(sentence);
        let fate = reason
            .or(only_lists_symbols.then_some("names characters of the input"))
            .map_or(Fate::Used, Fate::Harmless);
        let sentence_index = self.account.add(sentence, fate);
        let asides = tokens::asides(sentence);
        let limits = Vec::from_iter(asides.iter().filter(|aside| {
            // Matches limits such as `(1≤n≤9)`, with no word after the first comparison.
            regex!(r"^\([^ ]*[≤<][^a-z]*(?:[a-z]\W[^a-z]*)*\)$")
                .is_match(&sentence[(*aside).clone()].replace(' ', ""))
        }));
        let without_limits = limits.iter().rev().fold(sentence.to_owned(), |mut text, aside| {
            text.replace_range((*aside).clone(), "");
            text
        });
        // In a sentence such as "Here `a_i` (`1 ≤ a_i ≤ 9`) is the height", only the brackets promise anything.
        if reason.is_none() && !limits.is_empty() && harmless::reason(&without_limits).is_some() {
            for aside in limits {
                self.read_aside(
                    sentence_index,
                    &sentence[aside.start + 1..aside.end - 1],
                    Certainty::Promise,
                );
            }
            return;
        }
        let certainty = if fate == Fate::Used { Certainty::Promise } else { Certainty::Fallback };
        let sentence = sentence.trim_start_matches(['-', '*', ' ']);
        let cell_claim =
            self.strings.last().and_then(|(word, ..)| cells::claim(sentence, word, self.page));
        self.add_claim(
            sentence_index,
            cell_claim.unwrap_or_else(|| subjects::resolved(sentence, &self.groups)),
            certainty,
        );
    }

    /// Adds the lines and values that the grammar has found in a sentence. Returns whether the sentence counts
    /// as a description of the format.
    fn read_format_sentence(
        &mut self,
        sentence: &str,
        next: &str,
        Parsed { phrases, asides, lead }: Parsed,
        kind: &mut Option<String>,
    ) -> bool {
        // A condition or a negation, as in "The input does not contain two numbers that…", introduces no values. The
        // exception is a condition that selects a kind of query.
        let is_condition = regex!(r"(?i)^\W*(?:if|when)\b").is_match(sentence)
            && !matches!(phrases.first(), Some(Phrase::Kind(_)));
        if is_condition || regex!(r"(?i)n't\b|\b(?:not|never|cannot)\b").is_match(&lead) {
            return false;
        }
        // Whether a line has been mentioned on which the next values can stand.
        let mut has_own_line = std::mem::take(&mut self.awaits_line_contents);
        let is_next_line = matches!(phrases[..], [Phrase::NextLine { .. }])
            && regex!(r"\blines?\b[^,]* (?:contains|has)\b").is_match(sentence);
        let mut declared = Vec::new();
        let mut has_rounds = false;
        // Whether the open rounds likely end before the next values, or `None` if they cannot end there.
        let mut is_end_likely = Some(true);
        let mut follows_values = false;
        for phrase in phrases {
            let is_on_same_line = follows_values;
            follows_values = matches!(phrase, Phrase::Values(_));
            match phrase {
                Phrase::Rounds(count) => {
                    self.open_rounds(count, sentence);
                    has_own_line = true;
                    has_rounds = true;
                    is_end_likely = None;
                    *kind = None;
                }
                Phrase::NextLine { is_in_round } => {
                    if !is_in_round {
                        self.make_empty_rounds_optional();
                    }
                    has_own_line = true;
                    is_end_likely = Some(!is_in_round);
                }
                Phrase::EachRound => {
                    has_own_line |= self.rounds.as_ref().is_none_or(|(_, has_values)| !has_values);
                    is_end_likely = None;
                }
                Phrase::Kind(tag) => *kind = Some(tag),
                Phrase::Values(mut values) => {
                    // Matches words that announce values without naming a line, such as "then" or "each case
                    // contains".
                    let announces_values = regex!(concat!(
                        r"(?i)follow|\bthen\b|case (?:contains|consists|is)",
                        r"|input (?:contains|consists)|are given",
                    ))
                    .is_match(sentence);
                    if values.names.is_empty()
                        && !has_own_line
                        && !(announces_values && kind.is_none())
                    {
                        continue;
                    }
                    self.add_values(
                        &mut values,
                        [sentence, next],
                        is_end_likely.take(),
                        kind.as_deref(),
                    );
                    if is_on_same_line
                        && let Some(Step::Values(alternatives)) = self.steps.last_mut()
                    {
                        alternatives
                            .iter_mut()
                            .filter_map(|patterns| patterns.first_mut())
                            .for_each(continue_line);
                    }
                    declared.push(values);
                }
            }
        }
        self.awaits_line_contents =
            is_next_line && self.rounds.as_ref().is_none_or(|(_, has_values)| *has_values);
        has_rounds |= query_kinds::forms(sentence).len() > 1;
        // A sentence with no values describes the format only if it opens rounds or lists kinds of query. Even then
        // it is left to `read_promise` if its words may promise something and are not about those kinds.
        if declared.is_empty()
            && (!has_rounds
                || harmless::reason(sentence).is_none()
                    && harmless::may_promise(&lead)
                    && !self.is_about_kinds(sentence))
        {
            return false;
        }
        let sentence_index = self.account.add(sentence, Fate::Used);
        asides.iter().for_each(|aside| self.read_aside(sentence_index, aside, Certainty::Promise));
        declared.iter().for_each(|values| self.add_claims_about(sentence_index, values, sentence));
        if self.reuse_history.last() != Some(&self.names.reused) {
            self.reuse_history.push(self.names.reused.clone());
        }
        true
    }

    /// Whether a sentence shows or mentions kinds of query.
    fn is_about_kinds(&self, sentence: &str) -> bool {
        !query_kinds::forms(sentence).is_empty()
            || regex!(r"\b(?:types|kinds|formats?|forms?)\b").is_match(sentence)
    }

    /// Starts `count` rounds, unless the same rounds are already open and still empty.
    fn open_rounds(&mut self, count: Term, sentence: &str) {
        let count = count.renamed(&|letter| marked_letter(letter, &self.names.reused));
        if self.rounds.as_ref().is_some_and(|(open, has_values)| *open == count && !has_values) {
            return;
        }
        self.make_empty_rounds_optional();
        // A count with a subscript, such as `k_i`, belongs to an outer round, so these rounds are likely
        // nested in it.
        let is_nested =
            count.subterms().iter().any(|term| !term.parts().is_empty() && term.letter().is_some());
        let context = RoundContext { rounds: is_nested.then_some(&count) };
        // A phrase such as "each case consists of two lines" may only count lines that are then described one by one.
        let is_optional = count.constant().is_some()
            && regex!(r"consists|described|takes|given (?:in|on)").is_match(sentence);
        self.steps.extend([
            Step::MayClose { is_likely: !is_nested },
            Step::Open { count: self.names.with_round_index(&count, context), is_optional },
        ]);
        self.rounds = Some((count, false));
        self.tag_name = None;
    }

    /// Handles rounds that were just opened and have received no values. In "The input has `n + 1` lines. The first
    /// line has `n`", the count describes the whole input, and nothing repeats. Such rounds become optional, or are
    /// dropped if their count is constant or uses a name that is not declared yet.
    fn make_empty_rounds_optional(&mut self) {
        if let Some(Step::Open { is_optional, count }) = self.steps.last_mut() {
            *is_optional = true;
            if count.constant().is_some() || !self.names.is_stated(count) {
                self.steps.pop();
                self.rounds = None;
            }
        }
    }

    /// Adds some values to the layout, or to the kind of query whose tag is `kind`. `is_end_likely` says
    /// whether the open rounds likely end before the values, and is `None` if they cannot end there.
    fn add_values(
        &mut self,
        values: &mut Values,
        [sentence, next]: [&str; 2],
        is_end_likely: Option<bool>,
        kind: Option<&str>,
    ) {
        let has_values = self.rounds.as_ref().is_some_and(|(_, has_values)| *has_values);
        let is_indexed = |term: &Term| {
            term.subterms().iter().any(|part| {
                part.parts().first().is_some_and(|index| index.letter() == Some("i"))
                    && part.letter().is_some()
            })
        };
        // Values that use the index of a round, as in "`k_i` integers" or "two integers `a_i` and `b_i`", likely
        // belong to the open rounds, unless the sentence puts them on the next line.
        let belongs_to_round = values.count.iter().chain(values.names.first()).any(is_indexed)
            && !regex!(r"(?i)\b(?:next|last|following) line").is_match(sentence)
            && (values.count.iter().any(is_indexed)
                || values.fixed_count().is_some()
                || values.names.iter().any(|name| name.parts().len() > 1));
        if let Some(is_likely) = is_end_likely.filter(|_| has_values && kind.is_none()) {
            self.steps.push(Step::MayClose { is_likely: is_likely && !belongs_to_round });
            if is_likely && !belongs_to_round {
                self.rounds = None;
            }
        }
        // The next sentence may give the names of these values, unless it introduces a line of its own, as "the next
        // line contains" does.
        let may_next_sentence_give_names = regex!(cues::ITEM_OF_A_ROW).is_match(next)
            || !regex!(r"(?i)\blines?\b.*\b(?:contains?|has|have|follows?)\b|\bfollow")
                .is_match(next);
        // A list or a string may be named only in the Constraints section.
        let constraints = if values.fixed_count().is_none() || values.noun == Noun::Word {
            self.constraints_on_unmentioned_names()
        } else {
            String::new()
        };
        let has_own_names = !values.names.is_empty();
        self.names.add_missing_names(
            values,
            &[sentence, if may_next_sentence_give_names { next } else { "" }, &constraints],
            self.rounds.is_some(),
        );

        let count = self.rounds.as_ref().map(|(count, _)| count.clone());
        let known_names = self.names.all.len();
        let is_reused = values.names.iter().any(|name| self.names.is_declared(name));
        let mut alternatives = self.names.declare(values, RoundContext { rounds: count.as_ref() });
        let is_many = count.is_some()
            || values.names.iter().any(|name| name.parts().last() == Some(&Term::name("i")));
        let limits = format!("{}\n{}", self.page.input, self.page.constraints);
        // The names in all comparisons, such as `1 ≤ a, b ≤ n`.
        let compared = Vec::from_iter(
            limits
                .lines()
                .flat_map(|line| regex!(r"[^ ]*(?: ?[≤<≥>] ?(?:[^ ]|, )+)+").find_iter(line))
                .flat_map(|formula| names_in_formulas(formula.as_str())),
        );
        let is_bounded = |name: &Term| {
            compared.iter().any(|(other, _)| {
                other.letter() == name.letter().map(|letter| letter.trim_end_matches(REUSED))
            })
        };
        // Prose often announces values before it names them, or names them again to explain them. So values that lack
        // new names or limits of their own may not be separate values, and get an empty alternative.
        if !has_own_names
            || is_reused
            || !values.names.iter().all(is_bounded)
            || !sentence.contains(['≤', '<'])
        {
            alternatives.push(Vec::new());
        }
        self.groups.push(Group {
            formulas: values.names.iter().map(|name| self.names.formula(name)).collect(),
            is_string: matches!(values.noun, Noun::Word | Noun::Symbol),
            is_many,
            is_bounded: values.names.iter().all(is_bounded),
            sentence: sentence.to_lowercase(),
        });
        match kind {
            Some(tag) => {
                // Kinds of query may share a name.
                self.names.all.truncate(known_names);
                if self.kinds.iter().all(|known| known.tag != tag) {
                    self.kinds.push(QueryKind { tag: tag.into(), values: Vec::new() });
                }
                for query_kind in self.kinds.iter_mut().filter(|known| known.tag == tag) {
                    query_kind.values.extend(alternatives.first().cloned().unwrap_or_default());
                }
            }
            None => {
                self.steps.push(Step::Values(alternatives));
                if let Some((_, has_values)) =
                    self.rounds.as_mut().filter(|(_, has_values)| !*has_values)
                {
                    *has_values = true;
                    self.tag_name = values.names[0].letter().map(String::from);
                }
            }
        }
    }

    /// The lines of the Constraints section that have a subscripted name which the Input section never
    /// mentions.
    fn constraints_on_unmentioned_names(&self) -> String {
        let named = names_in_formulas(&self.page.input);
        let has_unmentioned_name = |line: &&str| {
            names_in_formulas(line).iter().any(|(name, _)| {
                !name.parts().is_empty()
                    && named.iter().all(|(known, _)| known.letter() != name.letter())
            })
        };
        Vec::from_iter(self.page.constraints.lines().filter(has_unmentioned_name)).join("\n")
    }
}

/// If the pattern is a row such as `a_1 … a_k`, puts it on the same line as the values before it. The samples can
/// overrule this, but they show nothing if the row is empty in all of them.
fn continue_line(pattern: &mut Pattern) {
    if let Pattern::Run { is_row: true, body, .. } = pattern
        && let [Pattern::Value { starts_line, .. }] = &mut body[..]
    {
        *starts_line = false;
    }
}
