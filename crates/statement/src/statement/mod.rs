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
            std::sync::LazyLock::new(|| $crate::statement::compiled($pattern));
        &*PATTERN
    }};
}

mod candidate;
mod cues;
mod facts;
mod format;
mod judging;
mod math;
mod meaning;
mod phrases;
mod promises;
mod text;
mod write;

use anyhow::{Context, Result, bail, ensure};
use candidate::{Candidate, Reading};
use format::{Format, Prose};
use gridcheck_description::{Description, QuestionKind};
pub use text::Sample;
use text::{Page, bullets, shown};

/// The largest page, with all its markup.
pub const MAX_STATEMENT_BYTES: usize = 2 << 20;

/// The most that a statement has without its markup.
const MAX_TEXT_BYTES: usize = 128 << 10;

const MAX_CONSTRAINTS: usize = 100;
const MAX_SAMPLES: usize = 100;

/// Each constraint that is tried alone reads the samples under all earlier ones. This bounds the product.
const MAX_SIFTING: usize = 8_000_000;

/// In characters.
const MAX_COMMENT: usize = 400;

/// How many layouts that fit the samples are held to the constraints.
const MAX_FITTING: usize = 3;

/// What a statement comes to.
pub struct Statement {
    /// The text of its description, which takes all samples.
    pub description: String,
    /// Its own samples.
    pub samples: Vec<Sample>,
}

/// Describes the problem of a statement: a page, Markdown or copied text. There may be `more` samples.
pub fn from_statement(statement: &str, more: &[&str]) -> Result<Statement> {
    let markdown = Page::markdown(statement, MAX_TEXT_BYTES).with_context(|| {
        format!(
            "it has more than {} KiB of text, and so is hardly one statement",
            MAX_TEXT_BYTES >> 10
        )
    })?;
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
    ensure!(
        page.samples.len() <= MAX_SAMPLES,
        "it has more than {MAX_SAMPLES} samples, and so is hardly one statement"
    );
    let samples =
        Vec::from_iter(page.samples.iter().map(|it| &*it.input).chain(more.iter().copied()));
    let Reading { body, mut unknown } = read(&page, &samples)?;
    let tolerance = judging::tolerance(&page).map_err(|it| unknown.push(it)).unwrap_or_default();
    let comparison = tolerance.into_iter().chain(judging::letter_case(&page));
    let restored = (!page.restored.is_empty()).then(|| {
        format!("# The text has lost its powers. This reads {}.", page.restored.join(", "))
    });
    let checker =
        judging::several_answers(&page).map(|it| comment(QuestionKind::NeedsChecker.prefix(), &it));
    let unknown = unknown.iter().map(|it| comment(QuestionKind::NotUnderstood.prefix(), it));
    let head = Vec::from_iter(
        restored.into_iter().chain(judging::limits(&page)).chain(comparison).chain(checker),
    );
    let paragraphs = [head.join("\n"), body.trim_end().into(), Vec::from_iter(unknown).join("\n")];
    let description =
        Vec::from_iter(paragraphs.into_iter().filter(|it| !it.is_empty())).join("\n\n") + "\n";
    Description::parse(&description).context("no description can be made of it")?;
    Ok(Statement { description, samples: page.samples })
}

fn comment(start: &str, text: &str) -> String {
    let end = text.char_indices().nth(MAX_COMMENT).map(|it| it.0);
    format!("{start} {}", end.map_or(text.into(), |end| format!("{}…", &text[..end])))
}

fn read(page: &Page, samples: &[&str]) -> Result<Reading> {
    let (layouts, promises) = match format::drawn(page) {
        (drawn, rest) if !drawn.is_empty() => (drawn, promises::beside_format(&rest).collect()),
        _ => {
            let prose = Prose::new(page);
            (prose.layouts(), prose.promises)
        }
    };
    let all = bullets(&page.constraints).chain(promises::guarantees(&page.legend)).chain(promises);
    let mut constraints = Vec::from_iter(all.take(MAX_CONSTRAINTS + 1));
    constraints.extend(promises::given(page, &constraints));
    ensure!(
        constraints.len() <= MAX_CONSTRAINTS,
        "it has more than {MAX_CONSTRAINTS} constraints, and so is hardly one statement"
    );
    let direction = promises::direction(page);
    let sample_bytes = page.samples.iter().map(|it| it.input.len()).sum::<usize>();
    let tries = (MAX_SIFTING / (sample_bytes + 2000)).isqrt();
    let formats =
        layouts.iter().filter_map(|it| Format::new(it)?.fitted(samples)).take(MAX_FITTING);
    let readings = formats
        .filter_map(|format| Candidate { format, samples, direction, tries }.reading(&constraints));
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

/// In a pattern, `~` stands for [`text::GLUE`].
fn compiled(pattern: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(&pattern.replace('~', &text::GLUE.to_string()))
        .expect("a test has used it")
}
