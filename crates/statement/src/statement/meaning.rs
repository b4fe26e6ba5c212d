//! Rewrites a sentence with the table of phrases until only formulas are left.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::compiled;
use super::math::{Op, Term, claim};
use super::phrases::{PARTS, PHRASES, SYNONYMS};
use super::text::{GLUE, MARK, formulas, marked, unmarked};

/// The most rewritings for one sentence, and for a whole statement.
const STEPS_PER_SENTENCE: usize = 40;
const STEPS: usize = 600;

/// No stock sentence is longer.
const MAX_SENTENCE_BYTES: usize = 400;

const FORMULA: &str = r"\$[^$]+\$";

static PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| PHRASES.iter().map(|it| pattern(it.0)).collect());

static REPLACEMENTS: LazyLock<Vec<(Regex, &str)>> =
    LazyLock::new(|| SYNONYMS.iter().map(|it| (compiled(it.0), it.1)).collect());

fn pattern(phrase: &str) -> Regex {
    let phrase =
        PARTS.iter().fold(phrase.to_owned(), |text, (name, part)| text.replace(name, part));
    let text =
        regex!(r"\{([a-d]|list|each|set|this|that)\}").replace_all(&phrase, |it: &Captures| {
            let part = match &it[1] {
                "list" | "each" => format!("{FORMULA}(?: and {FORMULA})*"),
                "set" => format!("{FORMULA}(?: (?:and|or) {FORMULA})*"),
                "this" | "that" => ".+?".into(),
                _ => FORMULA.into(),
            };
            format!("(?<{}>{part})", &it[1])
        });
    compiled(&format!("^(?:{text})$"))
}

pub(super) struct Interpreter<'a> {
    /// Those of the variables that have several letters.
    names: Vec<&'a str>,
    steps: usize,
    steps_for_sentence: usize,
}

impl<'a> Interpreter<'a> {
    pub fn new(names: Vec<&'a str>) -> Self {
        Self { names, steps: STEPS, steps_for_sentence: 0 }
    }

    pub fn understand(&mut self, sentence: &str) -> Option<Term> {
        (sentence.len() <= MAX_SENTENCE_BYTES).then_some(())?;
        let sentence = sentence.trim_matches(' ');
        let sentence = sentence
            .strip_suffix(['.', ';', ','])
            .filter(|it| !it.trim_end().ends_with('='))
            .unwrap_or(sentence);
        let sentence = REPLACEMENTS
            .iter()
            .fold(sentence.to_owned(), |text, (old, new)| old.replace_all(&text, *new).into());
        self.steps_for_sentence = STEPS_PER_SENTENCE;
        self.meaning(&sentence)
    }

    fn meaning(&mut self, sentence: &str) -> Option<Term> {
        for (sign, op) in [('⇒', Op::If), ('∨', Op::Or)] {
            if let Some((left, right)) = sentence.split_once(sign) {
                return Some(op.of([self.meaning(left)?, self.meaning(right)?]));
            }
        }
        if let Some(rest) = sentence.trim_start().strip_prefix('∃') {
            return Some(Op::Exists.of([self.meaning(rest)?]));
        }
        let text = marked(sentence, &self.names);
        let formula = text.strip_prefix(MARK).and_then(|it| it.strip_suffix(MARK));
        let claim = formula.and_then(|it| claim(it, &|letters| self.names.contains(&letters)));
        if claim.as_ref().is_some_and(is_claim) {
            return claim;
        }
        (self.steps, self.steps_for_sentence) =
            (self.steps.checked_sub(1)?, self.steps_for_sentence.checked_sub(1)?);
        let phrases = PATTERNS
            .iter()
            .zip(PHRASES)
            .filter_map(|(pattern, it)| Some((pattern.captures(&text)?, it.1)));
        let halves = text
            .match_indices(" and ")
            .map(|(at, and)| [&text[..at], &text[at + and.len()..]].map(unmarked).to_vec());
        let mut meanings = phrases.map(|(found, meaning)| filled(&found, meaning)).chain(halves);
        meanings.find_map(|sentences| {
            let mut claims =
                sentences.iter().map(|it| self.meaning(it)).collect::<Option<Vec<_>>>()?;
            claims.pop_if(|_| sentences.len() == 1).or(Some(Op::And.of(claims)))
        })
    }
}

/// A bare term, such as `N`, says nothing.
fn is_claim(term: &Term) -> bool {
    match term.split() {
        (Some(Op::And | Op::If), parts) => parts.iter().all(is_claim),
        (op, _) => !matches!(
            op,
            None | Some(
                Op::Arithmetic(_)
                    | Op::Negate
                    | Op::Bars
                    | Op::List
                    | Op::Range
                    | Op::Sum
                    | Op::Total
                    | Op::Count
            )
        ),
    }
}

/// The sentences of a meaning, with what the phrase has caught.
fn filled(found: &Captures, meaning: &[&str]) -> Vec<String> {
    let caught = |name: &str| found.name(name).map_or("", |it| it.as_str());

    let subjects = Vec::from_iter(formulas(caught("each")).flat_map(subjects));
    let fill = |sentence: &str, subject: &str| {
        let text = regex!(r"\{([a-z]+)\}").replace_all(sentence, |it: &Captures| match &it[1] {
            "each" if subject.contains(',') && !subject.contains('{') || subject.contains('…') => {
                format!("{GLUE}({subject}){GLUE}")
            }
            "each" => format!("{GLUE}{subject}{GLUE}"),
            "list" => format!("{GLUE}{}{GLUE}", Vec::from_iter(formulas(caught("list"))).join(",")),
            "set" => set(caught("set")),
            name => unmarked(caught(name)),
        });
        // An optional part may have left a comma.
        text.replace(&format!("{GLUE},)"), ")")
    };
    let subjects = if subjects.is_empty() { vec![""] } else { subjects };
    subjects.iter().flat_map(|subject| meaning.iter().map(|it| fill(it, subject))).collect()
}

/// `A, B` are two, where `A_1, …, A_N` and `(x, y)` are one.
fn subjects(formula: &str) -> Vec<&str> {
    let mut depth = 0;
    let all = Vec::from_iter(formula.split(|it| {
        depth += i32::from("({[".contains(it)) - i32::from(")}]".contains(it));
        it == ',' && depth == 0
    }));
    let is_one_list = all.len() > 2
        && all.iter().all(|it| it.trim().chars().next() == all[0].trim().chars().next());
    if formula.contains('…') || is_one_list { vec![formula] } else { all }
}

/// Symbols may stand in code, in quotes or bare.
fn set(text: &str) -> String {
    // What stands right before a symbol counts it.
    if regex!(r"[\w}]~? +~?`").is_match(text) {
        return String::new();
    }
    let text = regex!(r"\$ (?:and|or) \$|\$").replace_all(text, " ");
    let symbols = regex!(r#"`'([^`])'`|`([^`]+)`|"([^" ]+)"|'([^' ]+)'|«([^»]+)»|([^ ,~]+)"#);
    let each = symbols
        .captures_iter(&text)
        .filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str()));
    format!(
        "({})",
        Vec::from_iter(each.map(|it| if it == "…" { it.into() } else { format!("`{it}`") }))
            .join(",")
    )
}
