//! Reads an Input section that is prose. Its formulas name the variables, in order, and the samples
//! choose among the layouts that those could have.

use super::Pattern;
use super::blocks::{drawn_terms, kinds_in_prose};
use super::folding::folded;
use crate::statement::cues;
use crate::statement::math::{Term, claim};
use crate::statement::text::{GLUE, Page, formulas, marked, sentences, unmarked};

/// The most layouts that are offered.
const MAX_LAYOUTS: usize = 64;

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
    /// The kinds of query that the page lists, until some lines are said to be those.
    kinds: Option<Vec<Pattern>>,
    has_cases: bool,
}

/// The variables that one sentence brings in.
struct ProseLine {
    patterns: Vec<Pattern>,
    /// How often the line comes, if the statement says so.
    rounds: Option<Term>,
}

/// The part of a marked sentence that says what a line has, as "`n` distinct integers `a_i`" does.
#[derive(Default)]
struct Contents {
    /// The formula that counts its values.
    amount: Option<String>,
    adjectives: Vec<String>,
    is_word: bool,
    /// All its other words and formulas.
    rest: String,
}

impl Prose {
    pub fn new(page: &Page) -> Self {
        let (has_cases, kinds) = (regex!(cues::CASES).is_match(&page.input), kinds_in_prose(page));
        let has_kinds = kinds.is_some();
        let mut prose = Self { has_cases, kinds, ..Self::default() };
        for sentence in sentences(&page.input) {
            let aside = regex!(r"\(((?:[^()]|\([^()]*\))*[≤<≠≥>∈=](?:[^()]|\([^()]*\))*)\)");
            let asides = Vec::from_iter(aside.captures_iter(sentence).map(|it| it[1].to_owned()));
            let words = marked(aside.replace_all(sentence, " ").trim_end_matches('.'), &[]);
            let kind = regex!(r#"^[-* "`~]*([0-9+?!])[^≤<=]*?(?:[:—(]| - |$)"#)
                .captures(sentence)
                .filter(|_| has_kinds);
            let lead = kind
                .as_ref()
                .map_or(String::new(), |it| format!("for a query of kind {}, ", &it[1]));
            prose
                .promises
                .extend(asides.iter().flat_map(|it| it.split(';')).map(|it| format!("{lead}{it}")));
            let unread =
                if kind.is_some() { Some(words.clone()) } else { prose.line(&words, &asides) };
            if !words.is_empty() && unread.is_none_or(|it| may_promise(&it)) {
                let subject = prose
                    .letters
                    .last()
                    .map_or("$0".into(), |it| format!("$1 of {GLUE}{it}{GLUE} $2"));
                prose.promises.push(regex!(cues::EACH_ITEM).replace(sentence, subject).into());
            }
        }
        prose
    }

    /// Takes a sentence that says what a line has, and gives back the words that it has not used.
    fn line(&mut self, words: &str, asides: &[String]) -> Option<String> {
        (words.len() <= MAX_SENTENCE_BYTES && regex!(cues::LAYOUT).is_match(words)).then_some(())?;
        let rounds = regex!(cues::LINES).captures(words).and_then(|it| claim(&it[1], &|_| false));
        let is_announcing = rounds.is_some();
        self.announced = rounds.or(self.announced.take());
        let (head, tail) = words
            .split_at(regex!(cues::EXPLANATION).find(words).map_or(words.len(), |it| it.start()));
        let contents = Contents::new(&regex!(cues::LINES).replace_all(head, ""));
        let terms = self.new_names(&contents, asides);
        let mut patterns = self.patterns(&terms, &contents)?;
        if patterns.is_empty() && self.announced.is_some() && regex!(cues::KINDS).is_match(words) {
            patterns = self.kinds.take()?;
        }
        if patterns.is_empty() {
            return is_announcing.then(|| words.into());
        }
        self.lines.push(ProseLine { patterns, rounds: self.announced.take() });
        let mut letters = Vec::from_iter(terms.iter().filter_map(Term::letter).map(String::from));
        letters.dedup();
        let rest = self.describe(&letters.join(","), contents);
        self.letters.extend(letters);
        Some(rest + tail)
    }

    /// A line may name its values only in their bounds, or not at all.
    fn new_names(&self, contents: &Contents, asides: &[String]) -> Vec<Term> {
        let is_new = |letter: &str| !self.letters.iter().any(|it| it == letter);
        let named = formulas(&contents.rest).filter_map(drawn_terms).filter(|terms| {
            terms.iter().all(|it| *it == Term::Dots || it.letter().is_some_and(is_new))
        });
        let mut terms = Vec::from_iter(named.flatten());
        let bounds = Vec::from_iter(
            asides.iter().filter(|_| terms.is_empty()).filter_map(|it| claim(it, &|_| false)),
        );
        for term in bounds.iter().flat_map(Term::all) {
            let is_value =
                term.letter().is_some_and(|it| is_new(it) && !it.starts_with(['i', 'j', '#']));
            terms.extend((is_value && !terms.contains(term)).then(|| term.clone()));
        }
        let spare = if contents.is_word { ["s", "t", "w"] } else { ["a", "b", "c"] }
            .into_iter()
            .find(|it| is_new(it));
        terms.extend(
            spare
                .filter(|_| terms.is_empty() && (contents.is_word || contents.amount.is_some()))
                .map(Term::name),
        );
        terms
    }

    /// One name that is counted is a row.
    fn patterns(&self, terms: &[Term], contents: &Contents) -> Option<Vec<Pattern>> {
        let ([Term::Name(letter, subscripts)], Some(amount)) = (terms, &contents.amount) else {
            return folded(&[terms.into()]);
        };
        let mut subscripts = subscripts.clone();
        if subscripts.len() <= usize::from(self.announced.is_some()) {
            subscripts.push(Term::name("#item"));
        }
        let (index, to) = (subscripts.last()?.clone(), claim(amount, &|_| false)?);
        let body = vec![Pattern::Value { letter: letter.clone(), subscripts, starts_line: true }];
        Some(vec![Pattern::Run { index, from: Term::Number(1), to, is_row: true, body }])
    }

    /// Says in sentences of their own what the contents promise, and gives back the rest.
    fn describe(
        &mut self,
        names: &str,
        Contents { amount, adjectives, is_word, rest }: Contents,
    ) -> String {
        let subject = format!("{GLUE}{names}{GLUE}");
        if is_word {
            let more = regex!(r"\bstrings?\b(?: \$[^$ ]+\$)?(.*)")
                .captures(&rest)
                .map_or("", |it| it.get(1).map_or("", |it| it.as_str()));
            let kind = adjectives.join(" ");
            let kind = if amount.is_some() && !kind.is_empty() {
                format!("string of {kind} letters")
            } else {
                format!("{kind} string")
            };
            self.promises.push(format!("{subject} is a {kind}{}", unmarked(more)));
            return rest[..rest.len() - more.len()].into();
        }
        let order = regex!(cues::ORDER).captures(&rest).map(|it| it[1].to_owned());
        self.promises
            .extend(adjectives.iter().chain(&order).map(|it| format!("{subject} is {it}")));
        regex!(cues::ORDER).replace(&rest, "").into()
    }

    /// The layouts that it could mean, likeliest first.
    pub fn layouts(&self) -> Vec<Vec<Pattern>> {
        let (mut layouts, mut counts) = (vec![Vec::new()], Vec::new());
        for line in &self.lines {
            let ways = line.ways(&counts);
            let longer = layouts
                .iter()
                .flat_map(|before| ways.iter().map(move |it| [&before[..], it].concat()));
            layouts = longer.take(MAX_LAYOUTS).collect();
            for pattern in &line.patterns {
                if let Pattern::Value { letter, subscripts, .. } = pattern
                    && subscripts.is_empty()
                {
                    counts.splice(0..0, [0, -1].map(|it| Term::name(letter).plus(it)));
                }
            }
        }
        let as_cases =
            layouts.iter().filter(|_| self.has_cases).filter_map(|layout| match &layout[..] {
                [Pattern::Value { letter, .. }, rest @ ..] => {
                    Some(vec![Pattern::Cases(letter.clone(), rest.into())])
                }
                _ => None,
            });
        as_cases.chain(layouts.iter().cloned()).collect()
    }
}

/// Whether some words about a line may also say which values it can have.
pub fn may_promise(words: &str) -> bool {
    regex!(cues::QUALITY).is_match(&regex!(cues::NO_PROMISE).replace_all(words, ""))
}

impl Contents {
    fn new(head: &str) -> Self {
        let head = regex!(r"\$[a-z]~?-th\$").replace_all(head, "");
        let head = regex!(cues::NO_PROMISE).replace_all(&head, "");
        let is_adjective = |word: &str| !regex!(cues::NO_ADJECTIVE).is_match(word);
        let found = regex!(cues::CONTENTS)
            .captures_iter(&head)
            .find(|it| it["adjectives"].split_whitespace().all(is_adjective));
        let Some(found) = found else { return Self { rest: head.into(), ..Self::default() } };
        let (start, noun) = (
            found.get(0).map_or(0, |it| it.start()),
            found.name("noun").map_or(0, |it| it.start()),
        );
        Self {
            amount: found.name("amount").map(|it| it.as_str().into()),
            adjectives: found["adjectives"]
                .split_whitespace()
                .filter(|it| !it.ends_with("separated"))
                .map(String::from)
                .collect(),
            is_word: regex!("^(?:string|word|char|letter|digit|symbol)").is_match(&found["noun"]),
            rest: format!("{}{}", &head[..start], &head[noun..]),
        }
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
        runs.chain(self.rounds.is_none().then(|| self.patterns.clone())).collect()
    }
}
