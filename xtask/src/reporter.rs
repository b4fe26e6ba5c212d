//! Prints a report as it grows, and writes all its forms at the end.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use gridcheck_fuzz::run::{Slowest, Verdict};

use super::{Report, Stage, Status, html, junit, markdown, summary, text};
use crate::console::{self, BAD, GOOD, PLAIN, WARY};
use crate::options::ReportOptions;
use crate::{Exit, interrupt, store};

type Render = fn(&Report) -> Result<String>;

pub struct Reporter<'a> {
    options: &'a ReportOptions,
    pub report: Report,
}

impl<'a> Reporter<'a> {
    pub fn new(options: &'a ReportOptions, seed: Option<u64>) -> Self {
        match seed {
            Some(seed) if options.json => console::note(&format!("seed {seed}")),
            Some(seed) => console::say(PLAIN, &format!("seed {seed}")),
            None => {}
        }
        Self { options, report: Report::new(seed) }
    }

    pub fn add_stage(&mut self, stage: Stage) {
        self.say(PLAIN, &text::stage(&stage));
        self.report.cases += stage.ledger.cases;
        self.report.oracle_cases += stage.ledger.oracle_cases;
        self.report.certificate_cases += stage.ledger.certificate_cases;
        self.report.skipped += stage.ledger.skipped;
        self.report.stages.push(stage);
    }

    /// A stage that runs in several parts is named once.
    pub fn skip(&mut self, name: &str, puzzle: &str, why: &str) {
        let stage = Stage { reason: Some(why.into()), ..Stage::new(name, puzzle, Status::Skipped) };
        if !self
            .report
            .stages
            .iter()
            .any(|known| known.status == Status::Skipped && known.label() == stage.label())
        {
            self.add_stage(stage);
        }
    }

    pub fn add_slowest(&mut self, slowest: Option<Slowest>) {
        self.report.slowest = Slowest::of(self.report.slowest.take(), slowest);
    }

    pub fn warn(&mut self, warning: String) {
        if !self.report.warnings.contains(&warning) {
            self.say(WARY, &format!("warning: {warning}"));
            self.report.warnings.push(warning);
        }
    }

    pub fn say(&self, style: anstyle::Style, text: &str) {
        if !self.options.json {
            console::say(style, text);
        }
    }

    /// Ends the report of a run that went so.
    pub fn finish(mut self, result: Result<()>) -> Result<Exit> {
        let passes = self.report.verdict().passes().map_err(|why| anyhow!(why));
        let result = result.and(interrupt::check()).and(passes.map(drop));
        self.report.interrupted = interrupt::check().is_err();
        self.report.error = result.as_ref().err().map(|error| format!("{error:#}"));
        let published = self.publish();
        result.and(published)
    }

    /// Shows a report that was made elsewhere.
    pub fn show(options: &'a ReportOptions, report: Report) -> Result<Exit> {
        let reporter = Self { options, report };
        reporter.report.stages.iter().for_each(|stage| reporter.say(PLAIN, &text::stage(stage)));
        reporter
            .report
            .warnings
            .iter()
            .for_each(|warning| reporter.say(WARY, &format!("warning: {warning}")));
        reporter
            .report
            .incomplete
            .iter()
            .for_each(|gap| reporter.say(BAD, &format!("incomplete: {gap}")));
        reporter.publish()
    }

    /// The failures come last, where the eye is.
    fn publish(&self) -> Result<Exit> {
        let (report, ReportOptions { json, junit, html, markdown }) = (&self.report, self.options);
        if !json {
            summary::text(report).inspect(|summary| console::say(PLAIN, summary));
            report.failures.iter().for_each(|failure| console::say_styled(&text::failure(failure)));
            if let Some(line) = text::last_line(report) {
                let is_good = report.failures.is_empty()
                    && !report.interrupted
                    && report.incomplete.is_empty();
                console::say(PLAIN, "");
                console::say(if is_good { GOOD } else { BAD }, &line);
            }
        }
        let write = |path: &Option<PathBuf>, render: Render| {
            path.as_ref()
                .map_or(Ok(()), |path| store::write_atomically(path, render(report)?.as_bytes()))
        };
        let written = [
            write(junit, junit::render),
            write(html, |it| Ok(html::render(it))),
            markdown.as_ref().map_or(Ok(()), |path| markdown::write(report, path)),
        ];
        if *json {
            match writeln!(std::io::stdout(), "{}", serde_json::to_string(report)?) {
                Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
                other => other.context("cannot print the report")?,
            }
        }
        written.into_iter().collect::<Result<()>>()?;
        Ok(if report.verdict() == Verdict::Failed { Exit::Failed } else { Exit::Passed })
    }
}
