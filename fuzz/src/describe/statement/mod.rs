//! Reads a problem's statement, and writes its description.
//!
//! [`text`] finds the sections and samples. [`format`] reads the layout, and the samples settle its
//! lines. [`meaning`] turns each constraint into a formula with the table of [`phrases`], [`facts`] ties
//! that to the variables, and [`write`] spells the result. A constraint counts as understood only if the
//! description with it still loads and takes the samples.

/// A pattern that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("it is valid"));
        &*PATTERN
    }};
}

mod facts;
mod format;
mod judging;
mod math;
mod meaning;
mod phrases;
mod text;
mod write;

use anyhow::{Context, Result, bail, ensure};

use super::{NEEDS_CHECKER, NOT_UNDERSTOOD};
use crate::puzzle::Description;
use facts::Facts;
use format::{Format, Prose};
use meaning::Interpreter;
pub use text::Sample;
use text::{Page, bullets, sentences, shown};
use write::Body;

/// The largest page, with all its markup.
pub const MAX_STATEMENT_BYTES: usize = 4 << 20;

/// The most that a statement has without its markup.
const MAX_TEXT_BYTES: usize = 128 << 10;

const MAX_CONSTRAINTS: usize = 100;

/// How many layouts that fit the samples are held to the constraints.
const MAX_FITTING: usize = 3;

/// What a statement comes to.
pub struct Statement {
    /// The text of its description, which takes all samples.
    pub description: String,
    /// Its own samples.
    pub samples: Vec<Sample>,
}

/// One reading of the statement.
struct Reading {
    body: String,
    /// What it leaves out or guesses.
    unknown: Vec<String>,
}

/// Describes the problem of a statement: a page, Markdown or copied text. There may be `more` samples.
pub fn from_statement(statement: &str, more: &[&str]) -> Result<Statement> {
    let markdown = Page::markdown(statement);
    ensure!(
        markdown.len() <= MAX_TEXT_BYTES,
        "it has more than {} KiB of text, and so is hardly one statement",
        MAX_TEXT_BYTES >> 10
    );
    if judging::is_interactive(&markdown) {
        bail!(
            "this is an interactive task, and gridcheck checks only programs that read their whole input"
        );
    }
    let page = Page::new(&markdown);
    ensure!(
        !page.input.trim().is_empty(),
        "it has no Input section. Is it a whole statement, in English?"
    );
    let samples =
        Vec::from_iter(page.samples.iter().map(|it| &*it.input).chain(more.iter().copied()));
    let Reading { body, mut unknown } = read(&page, &samples)?;
    let (comparison, unknown_comparison) = judging::comparison(&page);
    unknown.extend(unknown_comparison);
    let restored = (!page.restored.is_empty()).then(|| {
        format!("# The text has lost its powers. This reads {}.", page.restored.join(", "))
    });
    let checker = judging::several_answers(&page).map(|it| format!("{NEEDS_CHECKER} {it}"));
    let unknown = unknown
        .iter()
        .map(|it| format!("{NOT_UNDERSTOOD} {}", String::from_iter(it.chars().take(300))));
    let head = Vec::from_iter(
        restored.into_iter().chain(judging::limits(&page)).chain(comparison).chain(checker),
    );
    let paragraphs = [head.join("\n"), body.trim_end().into(), Vec::from_iter(unknown).join("\n")];
    let description =
        Vec::from_iter(paragraphs.into_iter().filter(|it| !it.is_empty())).join("\n\n") + "\n";
    Description::parse(&description).context("no description can be made of it")?;
    Ok(Statement { description, samples: page.samples })
}

fn read(page: &Page, samples: &[&str]) -> Result<Reading> {
    let promised =
        |text: &str| Vec::from_iter(sentences(text).filter(|it| is_promise(it)).map(String::from));
    let (layouts, promises) = match (format::drawn(page), Prose::new(page)) {
        ((drawn, rest), _) if !drawn.is_empty() => (drawn, promised(&rest)),
        (_, prose) => (prose.readings(), prose.promises),
    };
    let constraints = [bullets(&page.constraints), promised(&page.legend), promises].concat();
    ensure!(
        constraints.len() <= MAX_CONSTRAINTS,
        "it has more than {MAX_CONSTRAINTS} constraints, and so is hardly one statement"
    );
    let is_directed =
        regex!(r"(?i)\bdirected\b|one-way|one-directional|unidirectional").is_match(&page.legend);
    let formats =
        layouts.iter().filter_map(|it| Format::new(it)?.fitted(samples)).take(MAX_FITTING);
    let readings = formats
        .filter_map(|format| Candidate { format, samples, is_directed }.reading(&constraints));
    let reading = readings.min_by_key(|it| it.unknown.len());
    let guess = || {
        let unknown = ["the layout, which is guessed from the samples".into()]
            .into_iter()
            .chain(constraints.iter().map(|it| shown(it)));
        Some(Reading {
            body: super::samples::layout(samples).filter(|_| !samples.is_empty())?,
            unknown: unknown.collect(),
        })
    };
    reading.or_else(guess).context(match samples {
        [] => "its Input section is not understood, and it has no sample to learn the layout from",
        _ => "its Input section is not understood, and no layout fits all its samples. Describe it by hand",
    })
}

/// Whether a sentence outside the constraints promises something of the input.
fn is_promise(sentence: &str) -> bool {
    regex!(r"(?i)guaranteed|you (?:may|can) assume").is_match(sentence)
        && !regex!(r"(?i)constraints|proved|whether|\banswer\b.*\b(?:fits?|than|at most|exceed)")
            .is_match(sentence)
}

/// A layout that fits the samples.
struct Candidate<'a> {
    format: Format,
    samples: &'a [&'a str],
    is_directed: bool,
}

impl Candidate<'_> {
    fn reading(&self, constraints: &[String]) -> Option<Reading> {
        let mut interpreter = Interpreter::new(self.format.long_names());
        let claims = Vec::from_iter(constraints.iter().map(|it| interpreter.understand(it)));
        let mut facts = Facts::of_each(&claims, &self.format);
        let body = self.body(facts.iter().flatten()).or_else(|| {
            let mut order = Vec::from_iter((0..facts.len()).filter(|&at| facts[at].is_some()));
            order.sort_by_key(|&at| facts[at].as_ref().map(Facts::order));
            let (mut kept, mut body) = (Vec::new(), self.body([].into_iter())?);
            for at in order {
                kept.push(at);
                match self.body(kept.iter().flat_map(|&it| &facts[it])) {
                    Some(better) => body = better,
                    None => facts[kept.pop()?] = None,
                }
            }
            Some(body)
        })?;
        let unknown =
            constraints.iter().zip(&facts).filter(|it| it.1.is_none()).map(|it| shown(it.0));
        let guessed = (!body.guessed.is_empty()).then(|| {
            format!("the limits of {}, which are guessed from the samples", body.guessed.join(", "))
        });
        Some(Reading { unknown: unknown.chain(guessed).collect(), body: body.text })
    }

    /// The description with these facts, if it loads and takes the samples.
    fn body<'f>(&self, facts: impl Iterator<Item = &'f Facts>) -> Option<Body> {
        let mut all = Facts::default();
        facts.for_each(|it| all.join(it));
        [true, false].into_iter().find_map(|with_grids| {
            let body = write::body(&self.format, &all, self.is_directed, with_grids)?;
            let description = Description::parse(&body.text).ok()?;
            self.samples.iter().all(|it| description.read(it).is_ok()).then_some(body)
        })
    }
}
