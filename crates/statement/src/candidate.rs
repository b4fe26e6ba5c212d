//! Checks a candidate layout of the input, and the statement's claims, against the samples. It keeps the claims that
//! hold.
//!
//! A *try* writes a description with some more claims, parses it, and reads all samples with it. The *facts* of a claim
//! are what it says about this layout's variables. A *promise* is something that the statement guarantees of every
//! input.

use std::cell::Cell;

use gridcheck_description::Description;

use crate::GUESSED_BOUNDS;
use crate::account::{Account, Certainty, Claim, Fate, Sentence};
use crate::facts::{Bounds, Direction, Facts};
use crate::format::prose::marked_letter;
use crate::format::{Format, SampleKind};
use crate::math::{Op, Term};
use crate::meaning::Interpreter;
use crate::text::{Page, on_one_line, sentences};
use crate::write::{self, Body, InputReader};
use crate::{cues, evidence, story};

/// The budget of sample bytes to read for one layout. Each claim that is tried alone reads all samples again, so many
/// claims with large samples would otherwise take too long.
const MAX_REREAD_BYTES: usize = 1_000_000;

/// The fixed cost of writing and parsing a description, counted as this many bytes of [`MAX_REREAD_BYTES`]. Without
/// this cost, tiny samples would allow almost any number of tries.
const COST_OF_A_TRY: usize = 4000;

/// One interpretation of a statement: a layout together with the claims that could be used with it.
#[derive(Default)]
pub(crate) struct Reading {
    /// The lines of fields and rules.
    pub body: String,
    /// The open questions for the user, about whatever `body` leaves out or guesses.
    pub questions: Vec<String>,
    /// The number of promises that the samples break, plus the number of variables that lack limits. If there
    /// are no samples, each named value that the layout leaves out counts too. All suggest that the layout is wrong.
    pub mismatches: usize,
    pub sentences: Vec<Sentence>,
    /// Python code that reads this layout.
    pub reader: InputReader,
}

/// A layout that fits the samples.
pub(crate) struct Candidate<'a> {
    format: &'a Format,
    samples: &'a [&'a str],
    /// Whether the edges of a graph are directed, or `None` if the statement is unclear about it.
    direction: Option<Direction>,
    /// How many more descriptions may be tried.
    tries_left: Cell<usize>,
}

/// Why a claim was left out of the description.
#[derive(Clone, Copy, PartialEq)]
enum Rejection {
    /// The claim's words are not understood, or the description language cannot express it. Once the tries are used
    /// up, all further claims count as this too.
    Inexpressible,
    /// A sample breaks the claim.
    Refuted,
    /// The claim is a fallback, and supplies nothing that would otherwise be guessed.
    Unneeded,
}

/// The facts that have been accepted so far, and their description.
struct Accepted {
    facts: Facts,
    body: Body,
}

impl<'a> Candidate<'a> {
    pub fn new(format: &'a Format, samples: &'a [&'a str], page: &Page) -> Self {
        let bytes = samples.iter().map(|sample| sample.len()).sum::<usize>();
        // Large samples still get a minimum of tries. If the samples are a judge's full tests, more tries are
        // allowed, even if that takes a few seconds.
        let fewest_tries = if format.sample_kind == SampleKind::Tests { 200 } else { 12 };
        let tries_left = Cell::new((MAX_REREAD_BYTES / (bytes + COST_OF_A_TRY)).max(fewest_tries));
        Self { format, samples, direction: direction(page), tries_left }
    }

    /// Builds the reading with all claims that can be used. `inferred_formulas` are further formulas, which come with a layout
    /// that was inferred from the samples. Each is added if the samples satisfy it.
    pub fn reading(
        &self,
        page: &Page,
        mut account: Account,
        inferred_formulas: &[Term],
    ) -> Option<Reading> {
        let mut interpreter = Interpreter::new(self.format.long_names());
        let mut terms =
            Vec::from_iter(account.claims.iter().map(|claim| meaning(&mut interpreter, claim)));
        let mut accepted = self.try_adding(None, &Facts::default()).ok()?;
        let mut results = vec![Err(Rejection::Inexpressible); terms.len()];
        self.accept_claims(&account.claims, &terms, &mut results, &mut accepted);
        for formula in Facts::of_each(
            &Vec::from_iter(inferred_formulas.iter().cloned().map(Some)),
            self.format,
        )
        .iter()
        .flatten()
        {
            accepted = self.try_adding(Some(&accepted), formula).unwrap_or(accepted);
        }

        // The story may mention a structure without naming its variables, as in "you are given a tree". Edges are
        // recognized by their bounds, so such mentions are read only now that the bounds are known.
        story::add_mentions(
            page,
            &Bounds::new(self.format, &accepted.facts),
            self.samples,
            &mut account,
        );
        let mut accept_new_claims = |account: &Account, accepted: &mut Accepted| {
            terms.extend(
                account.claims[terms.len()..].iter().map(|claim| meaning(&mut interpreter, claim)),
            );
            results.resize(terms.len(), Err(Rejection::Inexpressible));
            self.accept_claims(&account.claims, &terms, &mut results, accepted);
        };
        accept_new_claims(&account, &mut accepted);
        // If all samples share a structure, such as a permutation, and some sentence has a word for it, then that
        // sentence is taken to promise it.
        for (claim, words) in self
            .unexplained_structures(&accepted)
            .into_iter()
            .filter_map(|structure| structure.claim)
        {
            if let Some(sentence) = sentences(&page.story_text)
                .chain(sentences(&page.input))
                .find(|sentence| words.iter().any(|word| sentence.contains(word)))
            {
                let index = account.add(sentence, Fate::Harmless("tells the story"));
                account.claims.push(Claim::new(index, claim, Certainty::Hint));
            }
        }
        accept_new_claims(&account, &mut accepted);

        let mut questions = assign_fates(&mut account, &results);
        if self.format.sample_kind == SampleKind::Tests && !questions.is_empty() {
            questions.extend(self.adopt_likely_promises(&mut interpreter, &mut accepted));
        }
        let guessed_variables = &accepted.body.guessed_variables;
        if !guessed_variables.is_empty() && self.format.sample_kind == SampleKind::Examples {
            let names = guessed_variables.join(", ");
            questions.push(format!("the limits of {names}, which are guessed from the samples"));
        }
        // A number within the range of a judge's tests is almost surely valid, so it needs no question. A word is
        // different: the tests may have only a few keywords, while the description allows any mix of their letters.
        let guessed_words = &accepted.body.guessed_words;
        if !guessed_words.is_empty() && self.format.sample_kind == SampleKind::Tests {
            let names = guessed_words.join(", ");
            questions.push(format!(
                "which words {names} may be. Any mix of the characters in the tests is generated, and that may be invalid"
            ));
        }
        // A structure in the samples is asked about only if nothing else is. A sentence that was not understood may
        // already promise that structure.
        if questions.is_empty() {
            questions.extend(
                self.unexplained_structures(&accepted)
                    .into_iter()
                    .map(|structure| structure.question),
            );
        }
        let reader = InputReader::new(&Bounds::new(self.format, &accepted.facts));
        let is_refuted = |(claim, result): &(&Claim, &Result<(), Rejection>)| {
            claim.certainty == Certainty::Promise && **result == Err(Rejection::Refuted)
        };
        let mismatches = guessed_variables.len()
            + account.claims.iter().zip(&results).filter(is_refuted).count();
        Some(Reading {
            body: match self.format.sample_kind {
                SampleKind::Tests => with_guesses_marked(&accepted.body.text, guessed_variables),
                SampleKind::Examples => accepted.body.text,
            },
            mismatches,
            questions,
            sentences: account.sentences,
            reader,
        })
    }

    /// Writes the description that the samples alone suggest. It includes the formulas in `inferred_formulas`, and any structure
    /// that all samples share, such as a tree.
    pub fn guessed_body(&self, inferred_formulas: &[Term]) -> Option<String> {
        let mut accepted = self.try_adding(None, &Facts::default()).ok()?;
        let mut interpreter = Interpreter::new(self.format.long_names());
        let structures = self
            .unexplained_structures(&accepted)
            .into_iter()
            .filter_map(|structure| structure.claim);
        let terms = inferred_formulas
            .iter()
            .cloned()
            .map(Some)
            .chain(structures.map(|(claim, _)| interpreter.understand(&claim)));
        for facts in Facts::of_each(&Vec::from_iter(terms), self.format).iter().flatten() {
            accepted = self.try_adding(Some(&accepted), facts).unwrap_or(accepted);
        }
        Some(accepted.body.text)
    }

    /// Adds a rule for each common promise, such as "sorted", that all of a judge's tests satisfy. Returns an open
    /// question for each added rule.
    fn adopt_likely_promises(
        &self,
        interpreter: &mut Interpreter,
        accepted: &mut Accepted,
    ) -> Vec<String> {
        let promises = evidence::likely_promises(&Bounds::new(self.format, &accepted.facts));
        let terms =
            Vec::from_iter(promises.iter().map(|promise| interpreter.understand(&promise.claim)));
        let mut questions = Vec::new();
        for (promise, facts) in promises.iter().zip(Facts::of_each(&terms, self.format)) {
            if let Some(more) = facts.and_then(|facts| self.try_adding(Some(accepted), &facts).ok())
            {
                *accepted = more;
                questions.push(format!(
                    "whether {}. That is true in every test, so the description has that rule already",
                    promise.wording
                ));
            }
        }
        questions
    }

    /// The structures that all samples share and that no accepted fact explains.
    fn unexplained_structures(&self, accepted: &Accepted) -> Vec<evidence::Structure> {
        evidence::unexplained(&Bounds::new(self.format, &accepted.facts))
    }

    /// Accepts each remaining claim that the language can express and the samples satisfy. `terms` and `results`
    /// have one entry for each claim.
    fn accept_claims(
        &self,
        claims: &[Claim],
        terms: &[Option<Term>],
        results: &mut [Result<(), Rejection>],
        accepted: &mut Accepted,
    ) {
        let facts = Facts::of_each(terms, self.format);
        // A claim's result starts as `Inexpressible`, so this selects those that are neither accepted nor refuted.
        let is_pending = |index: &usize| results[*index] == Err(Rejection::Inexpressible);
        let mut pending = Vec::from_iter(
            (0..claims.len())
                .filter(is_pending)
                .filter_map(|index| Some((index, facts[index].as_ref()?))),
        );
        pending.sort_by_key(|(index, facts)| {
            (claims[*index].certainty == Certainty::Fallback, facts.order())
        });

        // A fallback is a claim that is used only if it supplies a bound or an item type that would otherwise be guessed
        // from the samples. The other claims usually all hold, so they are first tried together.
        let non_fallbacks = pending
            .iter()
            .take_while(|(index, _)| claims[*index].certainty != Certainty::Fallback)
            .count();
        let mut together = Facts::default();
        pending[..non_fallbacks].iter().for_each(|(_, facts)| together.join(facts));
        if non_fallbacks > 1
            && let Ok(all) = self.try_adding(Some(accepted), &together)
        {
            *accepted = all;
            pending.drain(..non_fallbacks).for_each(|(index, _)| results[index] = Ok(()));
        }
        for (index, facts) in pending {
            let is_fallback = claims[index].certainty == Certainty::Fallback;
            if is_fallback && accepted.body.guess_count == 0 {
                continue;
            }
            match self.try_adding(Some(accepted), facts) {
                // A fallback that replaces no guess is dropped.
                Ok(more) if is_fallback && more.body.guess_count >= accepted.body.guess_count => {
                    results[index] = Err(Rejection::Unneeded)
                }
                Ok(more) => {
                    *accepted = more;
                    results[index] = Ok(());
                }
                Err(rejection) => results[index] = Err(rejection),
            }
        }
    }

    /// Adds `more` to the `earlier` facts. Succeeds if the resulting description parses and accepts all samples.
    fn try_adding(&self, earlier: Option<&Accepted>, more: &Facts) -> Result<Accepted, Rejection> {
        self.tries_left.set(self.tries_left.get().checked_sub(1).ok_or(Rejection::Inexpressible)?);
        let mut facts = earlier.map_or_else(Facts::default, |earlier| earlier.facts.clone());
        facts.join(more);
        let mut rejection = Rejection::Inexpressible;
        // Some rules cannot be written for a `grid`, so the second attempt writes its rows as separate lines.
        for with_grids in [true, false] {
            let Some(body) = write::body(self.format, &facts, self.direction, with_grids) else {
                continue;
            };
            let Ok(description) = Description::parse(&body.text) else { continue };
            if self.samples.iter().all(|sample| description.read(sample).is_ok()) {
                return Ok(Accepted { facts, body });
            }
            rejection = Rejection::Refuted;
        }
        Err(rejection)
    }
}

/// Adds a comment to each line of a description that declares one of the `guessed_variables`.
fn with_guesses_marked(body: &str, guessed_variables: &[String]) -> String {
    let declares_guessed_variable = |line: &str| {
        let mut names = line.split_whitespace().filter_map(|word| word.strip_suffix(':'));
        names.any(|name| guessed_variables.iter().any(|guessed| guessed == name))
    };
    String::from_iter(body.lines().map(|line| match declares_guessed_variable(line) {
        true => format!("{line}  {GUESSED_BOUNDS}\n"),
        false => format!("{line}\n"),
    }))
}

/// Turns a claim into a formula. A name that several input lines use is resolved by [`Claim::reused_names`]. A claim
/// about one kind of query becomes "if the query is of that kind, then …".
fn meaning(interpreter: &mut Interpreter, claim: &Claim) -> Option<Term> {
    let term = interpreter.understand(&claim.text)?;
    let mut variants = Vec::from_iter(
        claim
            .reused_names
            .iter()
            .map(|reused| term.renamed(&|letter| marked_letter(letter, reused))),
    );
    variants.dedup();
    let term = if variants.is_empty() { term } else { Op::And.of(variants) };
    Some(match &claim.kind {
        Some(tag) => Op::If.of([Op::Kind.of([Term::Symbol(tag.clone())]), term]),
        None => term,
    })
}

/// Sets each sentence's fate from the results of its claims, and returns the open questions.
fn assign_fates(account: &mut Account, results: &[Result<(), Rejection>]) -> Vec<String> {
    let mut questions = Vec::new();
    for (claim, result) in account.claims.iter().zip(results) {
        let sentence = &mut account.sentences[claim.sentence];
        match (claim.certainty, result) {
            (_, Ok(())) if sentence.fate != Fate::NotUnderstood => sentence.fate = Fate::Used,
            (Certainty::Promise, Err(_)) | (Certainty::Mention, Err(Rejection::Inexpressible)) => {
                sentence.fate = Fate::NotUnderstood;
                let question = claim.excerpt.as_deref().map_or(sentence.text.clone(), on_one_line);
                if !questions.contains(&question) {
                    questions.push(question);
                }
            }
            _ => {}
        }
    }
    questions
}

/// The direction of the graph's edges, which is undirected unless the statement says otherwise. Returns `None` if the
/// statement mentions both directed and undirected edges.
fn direction(page: &Page) -> Option<Direction> {
    let mentions = |pattern: &regex_lite::Regex| {
        [&page.story_text, &page.constraints, &page.input].iter().any(|text| pattern.is_match(text))
    };
    match (mentions(regex!(cues::DIRECTED)), mentions(regex!(cues::UNDIRECTED))) {
        (true, true) => None,
        (true, false) => Some(Direction::Directed),
        (false, _) => Some(Direction::Undirected),
    }
}
