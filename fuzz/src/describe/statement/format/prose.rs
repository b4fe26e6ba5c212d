//! Reads an Input section that is prose. Its formulas name the variables, in order, and the samples
//! choose among the layouts that those could have.

use super::Pattern;
use super::blocks::{drawn_terms, kinds_in_prose};
use super::folding::folded;
use crate::describe::statement::math::{Term, claim};
use crate::describe::statement::text::{GLUE, MARK, Page, marked, sentences};

/// The most layouts that are offered.
const MAX_READINGS: usize = 64;

const MAX_SENTENCE_BYTES: usize = 1000;

/// What the sentences of an Input section say.
#[derive(Default)]
pub struct Prose {
    lines: Vec<ProseLine>,
    /// Its constraints, each as a sentence of its own.
    pub promises: Vec<String>,
    letters: Vec<String>,
    /// How many lines the next sentence is about, if an earlier one has said so.
    announced: Option<Term>,
    has_cases: bool,
}

/// The variables that one sentence brings in.
struct ProseLine {
    patterns: Vec<Pattern>,
    /// How often the line comes, if the statement says so.
    rounds: Option<Term>,
}

impl Prose {
    pub fn new(page: &Page) -> Self {
        let has_cases =
            regex!(r"(?i)test ?cases|number of (tests|cases|sets)").is_match(&page.input);
        let mut prose = Self { has_cases, ..Self::default() };
        for sentence in sentences(&page.input) {
            let is_kind = regex!(r#"^[-* "`\u{2009}]*[0-9+?!]"#).is_match(sentence);
            let aside = regex!(r"\(((?:[^()]|\([^()]*\))*[≤<≠≥>∈=](?:[^()]|\([^()]*\))*)\)");
            let asides = Vec::from_iter(aside.captures_iter(sentence).map(|it| it[1].to_owned()));
            let rest = aside.replace_all(sentence, " ");
            let words = marked(rest.trim_end_matches('.'), &[]);
            let kind = regex!(r"\d").find(sentence).filter(|_| is_kind);
            let lead =
                kind.map_or(String::new(), |it| format!("for a query of kind {}, ", it.as_str()));
            prose
                .promises
                .extend(asides.iter().flat_map(|it| it.split(';')).map(|it| format!("{lead}{it}")));
            let is_layout = !is_kind && prose.line(&words, &asides, page).is_some();
            if !is_layout && !is_kind && !rest.trim_matches([' ', '.', GLUE]).is_empty() {
                let last = prose
                    .letters
                    .last()
                    .map_or(String::new(), |it| format!("$1 of {GLUE}{it}{GLUE} $2"));
                let unsaid = regex!(r"^(Each (?:character|letter)) (is)").replace(sentence, last);
                prose.promises.push(unsaid.into());
            }
        }
        prose
    }

    /// Takes a sentence that says what a line has.
    fn line(&mut self, words: &str, asides: &[String], page: &Page) -> Option<()> {
        let is_layout = regex!(
            r"\b(?:lines?|follows?|followed|given|next|then|begins|starts|of them)\b|^(?:each|input) .*(?:contains|consists)"
        );
        (words.len() <= MAX_SENTENCE_BYTES
            && is_layout.is_match(words)
            && !words.contains("guaranteed"))
        .then_some(())?;
        let count = |text: &str| claim(text, &|_| false);
        let lines = regex!(
            r"\$([^$]+)\$ (?:following |subsequent |next |more )?(?:lines|rows|queries|strings)\b"
        )
        .captures(words);
        self.announced = lines.and_then(|it| count(&it[1])).or(self.announced.take());
        let head = regex!(r"\$ ?(?:—|-)|[ \u{2009}](?:—|-)[ $]| (?:where|denoting|representing|describing|indicating|meaning|which) ").split(words).next()?;
        let head = regex!(r"\$[^$]+\$ (?:following |subsequent |next |more )?(?:lines|rows|queries)\b|\$[a-z]\u{2009}?-th\$").replace_all(head, "");
        let amount = regex!(
            r"\$([^$]+)\$ ((?:(?:[a-z-]+ed|distinct|different|positive|non-negative|real|[a-z]+er-?case|english|latin|small|capital) ){0,3})(integers|numbers|characters|letters|digits|symbols|elements|values)\b"
        );
        let amount = amount.captures(&head).and_then(|it| {
            Some((
                count(&it[1])?,
                it.get(1)?.start(),
                ["integers", "numbers", "elements", "values"].contains(&&it[3]),
            ))
        });
        let mut terms = Vec::new();
        for (at, formula) in head.split(MARK).enumerate().skip(1).step_by(2) {
            let start: usize = head.split(MARK).take(at).map(|it| it.len() + 1).sum();
            let is_new = |it: &Term| {
                !matches!(it, Term::Name(letter, _) if self.letters.contains(letter))
                    && !matches!(it, Term::Number(_) | Term::Symbol(_))
            };
            if amount.as_ref().is_none_or(|it| it.1 != start) {
                terms.extend(
                    drawn_terms(formula).filter(|it| it.iter().all(is_new)).unwrap_or_default(),
                );
            }
        }
        let is_word = regex!(r"\b(?:string|word)s?\b").is_match(&head)
            || amount.as_ref().is_some_and(|it| !it.2);
        if terms.is_empty() {
            terms = self.unnamed(asides, is_word, amount.is_some());
        }
        let mut patterns = folded(std::slice::from_ref(&terms))?;
        if let ([Pattern::Value { letter, subscripts, .. }], Some((to, ..))) =
            (&patterns[..], &amount)
        {
            let mut subscripts = subscripts.clone();
            if subscripts.len() <= usize::from(self.announced.is_some()) {
                subscripts.push(Term::name("#item"));
            }
            let index = subscripts.last()?.clone();
            let body =
                vec![Pattern::Value { letter: letter.clone(), subscripts, starts_line: true }];
            patterns = vec![Pattern::Run {
                index,
                from: Term::Number(1),
                to: to.clone(),
                is_row: true,
                body,
            }];
        }
        if patterns.is_empty()
            && self.announced.is_some()
            && regex!("types|kinds|formats?|forms?").is_match(words)
        {
            patterns = kinds_in_prose(page)?;
        }
        let letters = terms.iter().filter_map(|it| {
            if let Term::Name(letter, _) = it { Some(letter.clone()) } else { None }
        });
        self.letters.extend(letters);
        self.describe(
            words,
            terms.last(),
            is_word,
            amount.map(|it| it.1).and_then(|at| head[at..].split(MARK).next()),
        );
        if !patterns.is_empty() {
            self.lines.push(ProseLine { patterns, rounds: self.announced.take() });
        }
        Some(())
    }

    /// A line may name its values only in their bounds, or not at all.
    fn unnamed(&self, asides: &[String], is_word: bool, is_row: bool) -> Vec<Term> {
        let is_new = |letter: &str| !self.letters.iter().any(|it| it == letter);
        let claims = Vec::from_iter(asides.iter().filter_map(|it| claim(it, &|_| false)));
        let mut terms = Vec::new();
        for term in claims.iter().flat_map(Term::all) {
            if matches!(term, Term::Name(letter, _) if is_new(letter) && !"ij".contains(letter) && !letter.starts_with('#'))
                && !terms.contains(term)
            {
                terms.push(term.clone());
            }
        }
        let spare = if is_word { ["s", "t", "w"] } else { ["a", "b", "c"] }
            .into_iter()
            .find(|it| is_new(it));
        terms.extend(spare.filter(|_| terms.is_empty() && (is_word || is_row)).map(Term::name));
        terms
    }

    /// Passes on what a sentence promises of its last variable, beside bounds.
    fn describe(
        &mut self,
        words: &str,
        subject: Option<&Term>,
        is_word: bool,
        amount: Option<&str>,
    ) {
        let Some(Term::Name(letter, _)) = subject else { return };
        let subject = format!("{GLUE}{letter}{GLUE}");
        let words = words.replace(MARK, "\u{2009}");
        let kind = regex!(
            r"\b(?:binary )?strings?\b(?: \u{2009}[^ ]+)?([^—]*)|\b(?:lowercase|uppercase|digits)[^—]*"
        );
        if let Some(found) = kind.captures(&words).filter(|_| is_word) {
            let binary = if found[0].starts_with("binary") { "binary " } else { "" };
            let rest = found.get(1).map_or(format!(" of {}", &found[0]), |it| it.as_str().into());
            self.promises.push(format!("{subject} is a {binary}string{rest}"));
        }
        let quality = regex!(
            r"\b(?:distinct|different|permutation|(?:strictly |non-)?(?:in|de)creasing|ascending|sorted|even|odd|prime|unique|tree|divisible|multiple of|power of)\b"
        );
        for found in quality.find_iter(&words).map(|it| it.as_str()) {
            let range = amount
                .filter(|_| found == "permutation")
                .map_or(String::new(), |it| format!(" of (1,…,{it})"));
            let subject = if found == "tree" { "the graph" } else { &subject };
            self.promises.push(format!("{subject} is {found}{range}"));
        }
    }

    /// The layouts that it could mean, likeliest first.
    pub fn readings(&self) -> Vec<Vec<Pattern>> {
        let (mut readings, mut counts) = (vec![Vec::new()], Vec::new());
        for line in &self.lines {
            let ways = line.ways(&counts);
            let longer = readings
                .iter()
                .flat_map(|before| ways.iter().map(move |it| [&before[..], it].concat()));
            readings = longer.take(MAX_READINGS).collect();
            for pattern in &line.patterns {
                if let Pattern::Value { letter, subscripts, .. } = pattern
                    && subscripts.is_empty()
                {
                    counts.splice(0..0, [0, -1].map(|it| Term::name(letter).plus(it)));
                }
            }
        }
        let as_cases =
            readings.iter().filter(|_| self.has_cases).filter_map(|reading| match &reading[..] {
                [Pattern::Value { letter, .. }, rest @ ..] => {
                    Some(vec![Pattern::Cases(letter.clone(), rest.into())])
                }
                _ => None,
            });
        as_cases.chain(readings.iter().cloned()).collect()
    }
}

impl ProseLine {
    /// Once, as often as is said, or as often as one of the earlier numbers.
    fn ways(&self, counts: &[Term]) -> Vec<Vec<Pattern>> {
        let index = Term::name("i");
        let is_indexed = self.patterns.iter().any(
            |it| matches!(it, Pattern::Value { subscripts, .. } if subscripts.contains(&index)),
        );
        let counts = self.rounds.iter().chain(counts.iter().filter(|_| is_indexed).take(6));
        let runs = counts.map(|to| {
            vec![Pattern::Run {
                index: index.clone(),
                from: Term::Number(1),
                to: to.clone(),
                is_row: false,
                body: self.patterns.clone(),
            }]
        });
        runs.chain([self.patterns.clone()]).collect()
    }
}
