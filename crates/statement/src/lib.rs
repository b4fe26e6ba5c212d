//! Writes the text of a `.puzzle` description from a problem's statement, or from its sample inputs.
//!
//! [`from_statement`] takes a saved page, Markdown, TeX or copied text, and gives a [`Statement`]: the
//! description, the [`Sample`]s that the page has, and the [`Fate`] of each [`Sentence`]. A sentence that may promise
//! something about the input and does not become a rule stays in the description as a comment, which is an open
//! question for the user.
//!
//! [`from_samples`] sees only inputs, so it finds the layout and has to guess the bounds.
//! [`from_tests`] has all of a judge's tests, and takes from them any bound that the statement does not give.
//!
//! The work has four steps. `text` finds the sections and samples. `format` proposes *layouts*, which are ways in
//! which the input's values may be arranged in lines, and keeps those that fit the samples. They come from prose, from
//! the samples, or from a *drawn* format, which shows the input as lines of names, such as `N` above `A_1 … A_N`.
//! `meaning` turns each claim into a formula, and `facts` binds the formula to a layout's variables. `write` prints the
//! result. A claim counts as understood only if the description still parses and accepts the samples once it is added.
//!
//! The crate works offline, and knows nothing of generating inputs or running programs.
//!
//! ````
//! use gridcheck_description::Description;
//!
//! let page = "## Constraints\n- $1 \\le N \\le 100$\n## Input\n$N$\n## Output\nPrint twice $N$.\n\
//!             ```input1\n7\n```\n";
//! let statement = gridcheck_statement::from_statement(page, &[])?;
//! let description = Description::parse(&statement.description)?;
//! assert!(description.read("100").is_ok());
//! assert!(description.read("101").is_err());
//! assert_eq!(statement.samples[0].input, "7\n");
//! # anyhow::Ok(())
//! ````

/// Gives a regex that is compiled once, on first use. In the pattern, `~` stands for [`text::GLUE`].
macro_rules! regex {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| $crate::compiled($pattern));
        &*PATTERN
    }};
}

mod account;
mod alphabet;
mod candidate;
mod cues;
mod evidence;
mod facts;
mod format;
mod graph_words;
mod guess;
mod harmless;
mod interactive;
mod judging;
mod math;
mod meaning;
mod phrases;
mod properties;
mod story;
mod tests_as_samples;
mod text;
mod write;

use account::Account;
pub use account::{Fate, Sentence};
use anyhow::{Context, Result, ensure};
use candidate::{Candidate, Reading};
use format::prose::Prose;
use format::{Format, Pattern, SampleKind};
use gridcheck_description::{Description, QuestionKind};
use interactive::InteractiveStatement;
use judging::Judging;
use math::Term;
pub use tests_as_samples::from_tests;
pub use text::Sample;
use text::{Page, bullets, sentences};

/// The size limit for a statement, including all its markup. A saved page with its scripts and rendered formulas is
/// many times as large as its text, so this limit is far above that for the text.
pub const MAX_STATEMENT_BYTES: usize = 8 << 20;

/// The comment that ends a line of a description whose bounds come from the inputs, and not from a statement.
pub const GUESSED_BOUNDS: &str = "# guessed: correct the bounds";

/// The size limit for a statement without its markup. A longer text is unlikely to be a single statement.
const MAX_TEXT_BYTES: usize = 128 << 10;

/// The most sentences that the Input section may have, and likewise the Constraints section. A real section is far
/// shorter, and each sentence adds to the layouts and claims that must be tried.
const MAX_SENTENCES: usize = 100;

/// The most claims that a statement may make. Each one may cost a pass over all samples.
const MAX_CLAIMS: usize = 400;

/// The most samples that a statement may have. A page with more is unlikely to be a single statement.
const MAX_SAMPLES: usize = 100;

/// A question in the description is cut off after this many characters. The start is enough to find the sentence in the
/// statement, and a description has a size limit.
const MAX_COMMENT_CHARS: usize = 400;

/// Of the layouts that fit the samples, at most this many are checked against the claims. Each check reads all claims
/// again, and the likeliest layouts come first.
const MAX_CANDIDATE_LAYOUTS: usize = 4;

/// The result of reading a statement.
pub struct Statement {
    /// The text of the description, which accepts all samples.
    pub description: String,
    /// The samples that were found in the statement.
    pub samples: Vec<Sample>,
    /// The sentences of the Input, Constraints and Output sections, and those sentences of the story that speak of the
    /// input. The story is the text before these sections.
    pub sentences: Vec<Sentence>,
    /// A program that the problem needs, and that the user has to complete.
    pub template: Option<Template>,
}

/// The text of an unfinished program in Python, which already has the code that reads the input.
pub enum Template {
    /// The statement allows several answers.
    Checker(String),
    /// The problem is interactive.
    Interactor(String),
}

impl Template {
    /// Words of the message with which the interactor ends, until the user has completed it.
    pub const UNFINISHED_INTERACTOR: &str = "the interactor is only a template";
}

/// Describes the problem of a statement. The description accepts the statement's own samples and the inputs in
/// `more`.
pub fn from_statement(statement: &str, more: &[&str]) -> Result<Statement> {
    describe(statement, Samples { inputs: more, kind: SampleKind::Examples })
}

/// Inputs that a description must accept.
#[derive(Clone, Copy)]
struct Samples<'a> {
    inputs: &'a [&'a str],
    kind: SampleKind,
}

/// Does the work of [`from_statement`], where the inputs in `more` may be examples or a judge's tests.
fn describe(statement: &str, more: Samples) -> Result<Statement> {
    let markdown = Page::markdown(statement, MAX_TEXT_BYTES).with_context(|| {
        format!(
            "it has more than {} KiB of text, which is too much for one statement",
            MAX_TEXT_BYTES >> 10
        )
    })?;
    if interactive::is_interactive(&markdown) {
        return from_interactive(&markdown, more);
    }
    let page = Page::new(&markdown);
    let (reading, judging) = read_page(&page, more)?;

    let mut head = Vec::from_iter(restored_powers(&page));
    let unanswered = (1..).zip(&page.samples).filter(|(_, sample)| sample.is_answer_unclear);
    head.extend(unanswered.map(|(number, _)| {
        format!("# The answer to sample {number} is left out, since it is not clear where it ends.")
    }));
    head.extend(judging::limits(&markdown));
    head.extend(judging.lines);
    head.extend(judging.question.map(|question| comment(QuestionKind::NeedsChecker, &question)));
    Ok(Statement {
        description: description(&head, &reading)?,
        samples: page.samples,
        sentences: reading.sentences,
        template: judging.has_several_answers.then(|| Template::Checker(reading.reader.checker())),
    })
}

/// Describes the hidden input of an interactive problem, which only the interactor reads. The statement's samples are
/// dialogues, and so of no use. The best source is the "format for hacks", in which Codeforces tells contestants how to
/// write a test of their own.
fn from_interactive(markdown: &str, hidden_inputs: Samples) -> Result<Statement> {
    const NO_FORMAT: &str = "the hidden input, for which the statement gives no format";
    const UNREAD_FORMAT: &str =
        "the hidden input, which is a guess. Compare it with the statement's format for hacks";
    const HOW_TO_DESCRIBE: &str = "\
# Below, describe the hidden input, which only the interactor reads.
# Add a line for each secret value, such as `a: list(n, 1..100)`, and remove any value that the judge computes later.
# Then make the interactor read the values in the same order.
# For several cases, start with a line such as `cases t: 1..100`, and add a loop to the interactor's main.
";
    const PLACEHOLDER: &str = "n: 1..100  # a placeholder";
    let statement = InteractiveStatement::new(markdown);
    let read = |page: Page| Some((read_page(&page, hidden_inputs).ok()?.0, restored_powers(&page)));
    let (reading, restored) = match statement.page_of_hacks().and_then(read) {
        Some((mut reading, restored)) => {
            let missing = statement.missing_lists(&reading.body);
            if !missing.is_empty() {
                let names =
                    Vec::from_iter(missing.iter().map(|name| format!("`{name}`"))).join(" or ");
                reading.questions.push(format!(
                    "the format for hacks, since no line above describes its {names}. Compare every line with it"
                ));
            }
            (reading, restored)
        }
        None => {
            let guess = || Reading {
                body: guessed_description(hidden_inputs).unwrap_or(PLACEHOLDER.into()),
                ..Reading::default()
            };
            let (mut reading, restored) =
                statement.page_of_input().and_then(read).unwrap_or_else(|| (guess(), None));
            let question = if statement.has_format_for_hacks() { UNREAD_FORMAT } else { NO_FORMAT };
            reading.questions.insert(0, question.into());
            reading.body.insert_str(0, HOW_TO_DESCRIBE);
            (reading, restored)
        }
    };
    let head = Vec::from_iter(restored.into_iter().chain(judging::limits(markdown)));
    Ok(Statement {
        description: description(&head, &reading)?,
        samples: Vec::new(),
        sentences: reading.sentences,
        template: Some(Template::Interactor(reading.reader.interactor(statement.query_limit()))),
    })
}

/// Reads what a page says about the input and about judging the output.
fn read_page(page: &Page, more: Samples) -> Result<(Reading, Judging)> {
    ensure!(
        !page.input.trim().is_empty(),
        "it has no Input section. Is it a whole statement, in English?"
    );
    ensure!(
        page.samples.len() <= MAX_SAMPLES,
        "it has more than {MAX_SAMPLES} samples, which is too many for one statement"
    );
    let samples = Vec::from_iter(
        page.samples.iter().map(|sample| &*sample.input).chain(more.inputs.iter().copied()),
    );

    let mut account = Account::default();
    let (layouts, names) = read_format(page, &samples, &mut account);
    let judging = judging::read(page, &mut account);
    story::read(page, &mut account);
    alphabet::ask_about_first_letters(page, &mut account);
    ensure!(
        // An Input section with a drawn format may be longer, since each line of the drawing counts as a sentence.
        bullets(&page.constraints).count() <= MAX_SENTENCES
            && (sentences(&page.input).count() <= MAX_SENTENCES
                || !format::drawn(page).0.is_empty())
            && account.claims.len() <= MAX_CLAIMS,
        "it has too many constraints for one statement: a section may have {MAX_SENTENCES} sentences, and all sections together {MAX_CLAIMS} conditions"
    );
    let mut reading =
        best_reading(page, Samples { inputs: &samples, ..more }, &account, &layouts, &names)?;
    reading.questions.extend(page.doubtful_powers.iter().cloned());
    if page.has_lost_samples && more.inputs.is_empty() {
        reading.questions.push("the samples, which were not found on the page".into());
    }
    Ok((reading, judging))
}

/// Writes a comment that lists the powers whose superscripts were lost in copying and have been restored, such as 105
/// for 10^5. Returns `None` if there are none.
fn restored_powers(page: &Page) -> Option<String> {
    (!page.restored_powers.is_empty()).then(|| {
        format!(
            "# Copying has lost the superscripts, so this description reads {}.",
            page.restored_powers.join(", ")
        )
    })
}

/// Joins the lines of `head`, the fields and rules of `reading`, and its open questions into a description.
fn description(head: &[String], reading: &Reading) -> Result<String> {
    let questions = Vec::from_iter(
        reading.questions.iter().map(|question| comment(QuestionKind::NotUnderstood, question)),
    );
    let paragraphs = [head.join("\n"), reading.body.trim_end().into(), questions.join("\n")];
    let description =
        Vec::from_iter(paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()))
            .join("\n\n")
            + "\n";
    Description::parse(&description).context("no description could be made from it")?;
    Ok(description)
}

/// Infers a description that accepts all `samples`, with its guesses marked. Returns `None` if no layout fits them.
pub fn from_samples(samples: &[&str]) -> Option<String> {
    guessed_description(Samples { inputs: samples, kind: SampleKind::Examples })
}

/// Infers a description from the samples alone, and marks each guessed line with a comment.
fn guessed_description(Samples { inputs: samples, kind }: Samples) -> Option<String> {
    let mut proposal = format::samples::propose(samples, &[])?;
    proposal.format.sample_kind = kind;
    let body = Candidate::new(&proposal.format, samples, &Page::default())
        .guessed_body(&proposal.inferred_formulas)?;
    let marked = body.lines().map(|line| match line {
        _ if line.trim_start().starts_with("require") => {
            format!("{line}  # guessed: true in every sample\n")
        }
        _ if line.contains(": ") => format!("{line}  {GUESSED_BOUNDS}\n"),
        _ => format!("{line}\n"),
    });
    let head = "# Inferred from samples. Compare each line with the statement, and add its guarantees as `require` lines.\n";
    Some(head.to_owned() + &String::from_iter(marked))
}

/// Formats an open question as a comment line of the description.
fn comment(kind: QuestionKind, text: &str) -> String {
    let end = text.char_indices().nth(MAX_COMMENT_CHARS).map(|(end, _)| end);
    format!("{} {}", kind.prefix(), end.map_or(text.into(), |end| format!("{}…", &text[..end])))
}

/// Returns the layouts that the Input section proposes, and the names of its values. The sentences of the Input and
/// Constraints sections are added to `account`.
fn read_format(
    page: &Page,
    samples: &[&str],
    account: &mut Account,
) -> (Vec<Vec<Pattern>>, Vec<Term>) {
    let (drawn, rest) = format::drawn(page);
    if drawn.is_empty() {
        let prose = Prose::read(page, account);
        return (prose.layouts(samples), prose.names());
    }
    bullets(&page.constraints)
        .take(MAX_SENTENCES + 1)
        .for_each(|sentence| account.add_promise(&sentence));
    for sentence in sentences(&rest).take(MAX_CLAIMS + 1) {
        // An example is "Each query is either `1 x`, `2 y` or `3`."
        let lists_kinds_of_query =
            regex!(r"^Each(?: \w+)? is (?:either )?`[^`]+`(?:,? (?:or )?`[^`]+`)+\.$")
                .is_match(sentence);
        let only_introduces_format = (lists_kinds_of_query
            || regex!(cues::FORMAT).is_match(sentence))
            && !regex!(cues::GUARANTEE).is_match(sentence)
            && !regex!(r"\band (?:contains|has) (?:exactly|at |no )").is_match(sentence);
        let reason = if only_introduces_format {
            Some("repeats the input format")
        } else {
            harmless::reason(sentence)
        };
        match reason {
            Some(reason) => _ = account.add(sentence, Fate::Harmless(reason)),
            None => account.add_promise(sentence),
        }
    }
    let mut names = Vec::new();
    drawn[0].iter().for_each(|pattern| pattern.add_names(&mut names));
    (drawn, names)
}

/// Applies the claims to each of `layouts`, and returns the result that has the fewest mismatches. If none of `layouts`
/// fits the samples, a layout is inferred from the samples instead.
fn best_reading(
    page: &Page,
    Samples { inputs: samples, kind }: Samples,
    account: &Account,
    layouts: &[Vec<Pattern>],
    names: &[Term],
) -> Result<Reading> {
    let read = |format: &Format, inferred_formulas: &[Term]| {
        Candidate::new(format, samples, page).reading(page, account.clone(), inferred_formulas)
    };
    let mut best: Option<Reading> = None;
    // Without samples, only the wording can show that a permutation starts at 0.
    let counts_from_zero = samples.is_empty() && regex!(cues::FROM_ZERO).is_match(&page.input);
    for mut format in layouts
        .iter()
        .filter_map(|layout| Format::new(layout)?.fitted(samples))
        .take(MAX_CANDIDATE_LAYOUTS)
    {
        format.counts_from_zero = counts_from_zero;
        format.sample_kind = kind;
        let mut reading = read(&format, &[]);
        // A layout may leave out values that the prose seems only to announce. Samples show whether that is right.
        // Without any, such a layout must not win merely because it has fewer limits to guess.
        if let Some(reading) = reading.as_mut().filter(|_| samples.is_empty()) {
            reading.mismatches += names.iter().filter(|name| !format.has_letter_of(name)).count();
        }
        best = best.into_iter().chain(reading).min_by_key(|reading| reading.mismatches);
        if best.as_ref().is_some_and(|reading| reading.mismatches == 0) {
            break;
        }
    }
    let from_samples = || {
        let mut proposal = format::samples::propose(samples, names)?;
        proposal.format.sample_kind = kind;
        let mut reading = read(&proposal.format, &proposal.inferred_formulas)?;
        reading.questions.insert(0, "the input format, which is guessed from the samples".into());
        Some(reading)
    };
    best.or_else(from_samples).context(match samples {
        [] => "its Input section is not understood, and it has no sample to learn the input format from",
        _ => "its Input section is not understood, and no input format fits all its samples. Write the .puzzle file by hand, as docs/describing.md explains",
    })
}

/// Compiles a regex in which `~` stands for [`text::GLUE`].
fn compiled(pattern: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(&pattern.replace('~', &text::GLUE.to_string()))
        .expect("a test has used it")
}
