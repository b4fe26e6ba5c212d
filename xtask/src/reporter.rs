//! Prints a report as it grows, and writes it in every requested format at the end.
//!
//! A report lists the run's *stages*, which are named steps such as `samples` or `check`. It also
//! lists *open questions*, which are doubts about which inputs are valid or which outputs are right.
//! Most are parts of a statement that the problem's description does not capture.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use gridcheck_engine::{Clock, Problem, Verdict};
use gridcheck_generate::Shard;
use gridcheck_report::console::{self, BAD, GOOD, PLAIN, WARNING};
use gridcheck_report::{
    FailureReport, Report, Stage, Status, SubmissionTable, html, junit, markdown, summary, text,
};

use crate::app::App;
use crate::options::ReportOptions;
use crate::{Exit, advice, store};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const COMMIT: &str = env!("GRIDCHECK_COMMIT");

/// The reason for skipping the stages that come after a failure.
pub const EARLIER_STAGE_FAILED: &str = "an earlier stage failed";

/// An empty report that names this build's version and commit.
pub fn empty_report() -> Report {
    Report { version: Some(VERSION.into()), commit: Some(COMMIT.into()), ..Report::default() }
}

/// Whether `-v` was given, which is what turns the log on.
fn is_verbose() -> bool {
    tracing::enabled!(tracing::Level::DEBUG)
}

/// Collects a run's report, and prints each part as it is added, unless `--json` is given.
pub struct Reporter<'a> {
    app: &'a App,
    options: &'a ReportOptions,
    pub report: Report,
    /// Whether only the first failure is printed in full. `replay` sets this, since it has printed
    /// a line for each test.
    pub prints_only_first_failure: bool,
    /// The indices of the failures that have been printed already.
    shown_failures: Vec<usize>,
    /// How to go on if the description's open questions leave a failure in doubt.
    next_step: Option<String>,
}

impl<'a> Reporter<'a> {
    pub fn new(app: &'a App, options: &'a ReportOptions, seed: Option<u64>) -> Self {
        match seed {
            Some(seed) if options.json => console::note(&format!("seed {seed}")),
            Some(seed) => console::say(PLAIN, &format!("seed {seed}")),
            None => {}
        }
        Self {
            app,
            options,
            report: Report { seed, ..empty_report() },
            prints_only_first_failure: false,
            shown_failures: Vec::new(),
            next_step: None,
        }
    }

    /// Marks the report as one *shard*, which is one machine's part of a run. The report gets a
    /// hash of the problems and of `choices`, by which `report` can tell that shards belong
    /// together. `choices` names the programs and the flags that decide the cases.
    pub fn set_shard(&mut self, shard: Option<Shard>, problems: &[Problem], choices: &str) {
        let words = problems.iter().flat_map(|problem| {
            problem.description.source().split_whitespace().chain([problem.name.as_str()])
        });
        let run_identity = Vec::from_iter(words.chain([choices])).join(" ");
        self.report.shard = shard.map(|Shard { number, count }| format!("{number}/{count}"));
        self.report.run = shard.map(|_| store::name_for("run", run_identity.as_bytes()));
    }

    /// Adds a problem's open questions, guessed limits and skipped parts to the report, and prints
    /// any that are new.
    pub fn add_questions(&mut self, problem: &Problem) {
        problem.left_out.iter().for_each(|omission| self.leave_out(omission.clone()));
        if let Some(warning) = advice::for_guessed_limits(problem) {
            self.warn(warning);
        }
        let known = self.report.open_questions.len();
        for question in problem.unanswered_questions() {
            self.report.add_question(question.text.clone(), question.example().into());
        }
        if self.report.open_questions.len() > known {
            self.show_questions();
            self.say(WARNING, &advice::for_open_questions(problem));
            self.next_step = Some(advice::next_step_for_open_questions(problem));
        }
    }

    /// Adds and prints an open question that no line of the description can answer, unless it is
    /// known already.
    pub fn add_question(&mut self, question: String) {
        if !self.report.open_questions.contains(&question) {
            self.say(WARNING, &format!("open question: {question}"));
            self.report.add_question(question, String::new());
        }
    }

    fn show_questions(&self) {
        if let Some(questions) = text::open_questions(&self.report) {
            self.say(WARNING, &questions);
        }
    }

    pub fn add_stage(&mut self, stage: Stage) {
        self.show_stage(&stage);
        self.report.add_stage(stage);
    }

    /// Prints a stage's line. A stage that was skipped after a failure is printed only with `-v`,
    /// since its line would distract from that failure.
    fn show_stage(&self, stage: &Stage) {
        if is_verbose() || stage.reason.as_deref() != Some(EARLIER_STAGE_FAILED) {
            self.say(PLAIN, &text::stage(stage));
        }
    }

    pub fn add_table(&mut self, table: SubmissionTable) {
        self.say(PLAIN, &format!("\n{}", table.text().trim_end()));
        self.report.packages.push(table);
    }

    /// Records and prints that a part of a Kattis or Polygon package was not verified.
    pub fn leave_out(&mut self, omission: String) {
        if !self.report.left_out.contains(&omission) {
            self.say(WARNING, &format!("skipped: {omission}"));
            self.report.left_out.push(omission);
        }
    }

    /// Adds a failure. Unless `is_shown` says that it has been printed already, it is printed at
    /// the end.
    pub fn add_failure(&mut self, failure: FailureReport, is_shown: bool) {
        if is_shown {
            self.shown_failures.push(self.report.failures.len());
        }
        self.report.failures.push(failure);
    }

    /// Records that a stage was skipped. A stage that runs in several parts is recorded only once.
    pub fn skip(&mut self, name: &str, puzzle: &str, why: &str) {
        let stage = Stage { reason: Some(why.into()), ..Stage::new(name, puzzle, Status::Skipped) };
        let is_recorded = self
            .report
            .stages
            .iter()
            .any(|known| known.status == Status::Skipped && known.label() == stage.label());
        if !is_recorded {
            self.add_stage(stage);
        }
    }

    pub fn warn(&mut self, warning: String) {
        if !self.report.warnings.contains(&warning) {
            self.say(WARNING, &format!("warning: {warning}"));
            self.report.warnings.push(warning);
        }
    }

    pub fn say(&self, style: anstyle::Style, text: &str) {
        if !self.options.json {
            console::say(style, text);
        }
    }

    pub fn say_styled(&self, text: &console::Styled) {
        if !self.options.json {
            console::say_styled(text);
        }
    }

    /// Completes, prints and writes the report of a run that ended with `result`.
    pub fn finish(mut self, result: Result<()>) -> Result<Exit> {
        // A run ends in an error if it proved nothing, for example because no case ran.
        let passes = self.report.verdict().passes().map_err(|why| anyhow!(why));
        let result = result.and(self.app.session.check_cancelled()).and(passes.map(drop));
        self.report.interrupted = self.app.session.is_interrupted();
        self.report.error = result.as_ref().err().map(|error| format!("{error:#}"));
        let published = self.publish();
        result.and(published)
    }

    /// Prints and writes a finished report, such as one that is merged from several runs.
    pub fn show(app: &'a App, options: &'a ReportOptions, report: Report) -> Result<Exit> {
        let reporter = Self {
            app,
            options,
            report,
            prints_only_first_failure: false,
            shown_failures: Vec::new(),
            next_step: None,
        };
        reporter.show_questions();
        reporter.report.stages.iter().for_each(|stage| reporter.show_stage(stage));
        reporter
            .report
            .packages
            .iter()
            .for_each(|table| reporter.say(PLAIN, &format!("\n{}", table.text().trim_end())));
        reporter
            .report
            .left_out
            .iter()
            .for_each(|omission| reporter.say(WARNING, &format!("skipped: {omission}")));
        reporter
            .report
            .warnings
            .iter()
            .for_each(|warning| reporter.say(WARNING, &format!("warning: {warning}")));
        reporter
            .report
            .incomplete
            .iter()
            .for_each(|gap| reporter.say(BAD, &format!("incomplete: {gap}")));
        reporter.publish()
    }

    /// Prints whatever has not been printed yet, and writes the report in the other formats.
    fn publish(&self) -> Result<Exit> {
        let report = &self.report;
        let ReportOptions { json, junit, html, markdown } = self.options;
        if !json {
            let statistics = if is_verbose() { summary::statistics(report) } else { Vec::new() };
            for paragraph in statistics.iter().chain(&summary::short(report)) {
                console::say(PLAIN, paragraph);
            }
            let shown = if self.prints_only_first_failure { 1 } else { usize::MAX };
            for (index, failure) in report.failures.iter().enumerate().take(shown) {
                if !self.shown_failures.contains(&index) {
                    console::say_styled(&text::failure(failure));
                }
            }
            if let Some(list) = text::needs_attention(report) {
                console::say(WARNING, &format!("\n{list}"));
            }
            if let Some(next_step) = &self.next_step
                && report.verdict() == Verdict::Inconclusive
                && !report.failures.is_empty()
            {
                console::say(WARNING, &format!("\n{next_step}"));
            }
            if let Some(line) = text::last_line(report) {
                let is_good = report.failures.is_empty()
                    && !report.interrupted
                    && report.open_questions.is_empty()
                    && report.incomplete.is_empty();
                console::say(PLAIN, "");
                console::say(if is_good { GOOD } else { BAD }, &line);
            }
        }
        let written = [
            junit.as_ref().map(|path| self.write(path, &junit::render(report)?)),
            html.as_ref().map(|path| self.write(path, &html::render(report))),
            markdown.as_ref().map(|path| self.write_markdown(path)),
        ];
        if *json {
            match writeln!(std::io::stdout(), "{}", serde_json::to_string(report)?) {
                Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
                other => other.context("cannot print the report")?,
            }
        }
        written.into_iter().flatten().collect::<Result<()>>()?;
        Ok(match report.verdict() {
            Verdict::Failed => Exit::Failed,
            Verdict::Inconclusive => Exit::Inconclusive,
            _ => Exit::Passed,
        })
    }

    fn write(&self, path: &Path, text: &str) -> Result<()> {
        store::write_to_any_file(&self.app.signals, path, text.as_bytes())
    }

    /// Writes the Markdown report. GitHub's step summary is appended to, since all commands of a
    /// step share it. Any other file is replaced.
    fn write_markdown(&self, path: &Path) -> Result<()> {
        let canonical = |path: &Path| path.canonicalize().ok();
        let summary =
            std::env::var_os("GITHUB_STEP_SUMMARY").and_then(|summary| canonical(summary.as_ref()));
        if summary.is_none() || summary != canonical(path) {
            return self.write(path, &markdown::render(&self.report, 0));
        }
        let append = || {
            let mut file = std::fs::File::options().append(true).open(path)?;
            let existing_bytes = file.metadata()?.len() as usize;
            let gap = if existing_bytes > 0 { "\n" } else { "" };
            write!(file, "{gap}{}", markdown::render(&self.report, existing_bytes))
        };
        append().with_context(|| format!("cannot write {}", path.display()))
    }
}
