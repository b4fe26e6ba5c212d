//! Hands a run's failures, or its slowest input, to the code that finds the lines behind them.

use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_engine::{Culprit, Kind, Plan};
use gridcheck_exec::{Source, SourceProgram};
use gridcheck_generate::{Literals, Supply};
use gridcheck_locate::{
    HotLine, LEAST_SAMPLED_SECONDS, Subject, hot_lines, locate, measure_growth,
};
use gridcheck_report::{HotLineReport, SlowestReport};

use super::{Finding, Roles, Stages};
use crate::checkout;
use crate::options::{SubjectOptions, path_word};

pub const DEFAULT_LOCATE_TIME: &str = "20s";

const UNSUPPORTED: &str = "locating a line is not for this language, or for a command: it needs a Python, C or C++ file, given with --source";

/// Refuses a subject whose lines we cannot tell apart.
pub fn require_locatable(subject: &SubjectOptions) -> Result<()> {
    ensure!(subject.source.as_deref().and_then(Source::syntax_of).is_some(), UNSUPPORTED);
    Ok(())
}

impl Roles<'_> {
    /// The subject's source, if lines can be located in its language.
    fn locatable_source(&self) -> Option<&SourceProgram> {
        self.subject_source().filter(|program| program.source.syntax().is_some())
    }

    fn locatable_subject<'a>(&'a self, literals: &'a Literals) -> Option<Subject<'a>> {
        Some(Subject {
            session: &self.app.session,
            source: self.locatable_source()?,
            programs: self.programs(),
            tests: &self.problem.tests,
            literals,
        })
    }
}

impl Stages<'_> {
    /// Gives each saved failure of the subject the command that locates its line, if there is one.
    pub fn offer_to_locate(&mut self, roles: &Roles) {
        if roles.locatable_source().is_none() {
            return;
        }
        let problem = roles.problem.path.as_deref().map_or(roles.problem.name.clone(), path_word);
        for finding in self.subjects_findings(roles) {
            finding.locate_command = finding.saved.as_ref().map(|saved| {
                let words = [problem.clone(), path_word(saved.file.as_ref())]
                    .into_iter()
                    .chain(roles.options.words());
                format!("{} locate {}", checkout::our_name(), shell_words::join(words))
            });
        }
    }

    /// Gives the subject's failures their suspects, and their repair if one holds. They share the time.
    pub fn locate(&mut self, roles: &Roles, time: Duration) -> Result<()> {
        let session = &roles.app.session;
        let literals = roles.literals();
        let findings = self.subjects_findings(roles);
        let count = findings.len() as u32;
        for finding in findings {
            let Some(subject) = roles.locatable_subject(&literals) else {
                finding
                    .location
                    .notes
                    .push(format!("the search for the line ended early: {UNSUPPORTED}"));
                continue;
            };
            finding.location = locate(
                subject,
                &finding.failure,
                finding.sanitizer_line,
                session.deadline(time / count),
            );
            session.check_cancelled()?;
        }
        Ok(())
    }

    /// Measures, for so long, how the time grows and where it goes on the slowest input of the run.
    pub fn explain_slowness(&mut self, roles: &Roles, time: Duration) -> Result<()> {
        let session = &roles.app.session;
        let is_broken = self.findings.iter().any(|finding| finding.failure.kind != Kind::Timeout);
        let Some(slowest) = self.slowest.clone().filter(|_| !is_broken) else { return Ok(()) };
        let deadline = session.deadline(time);
        let activity = session.activity("measuring");

        let literals = Literals::default();
        let mut lines = Vec::new();
        if let Some(subject) =
            roles.locatable_subject(&literals).filter(|_| slowest.seconds >= LEAST_SAMPLED_SECONDS)
        {
            activity.step("where the time goes");
            let sampled = hot_lines(subject, &slowest.input, deadline.within(time.mul_f64(0.6)));
            session.check_cancelled()?;
            match sampled {
                Ok(sampled) => lines = sampled,
                Err(why) => self.reporter.warn(format!("the hot lines are not known: {why:#}")),
            }
        }
        activity.step("how the time grows");
        let growth = measure_growth(&roles.programs(), &slowest, deadline)?;
        drop(activity);

        let hot_line = |HotLine { line, share, source }| HotLineReport { line, share, source };
        self.reporter.report.slowest = Some(SlowestReport {
            growth: growth.exponents,
            laws: growth.laws,
            hot_lines: lines.into_iter().map(hot_line).collect(),
            ..slowest.into()
        });
        if let Some(entry) = growth.failing.filter(|_| self.findings.is_empty()) {
            self.run(roles, [("growth", Plan::new(Supply::Stored(vec![entry])))])?;
        }
        session.check_cancelled()
    }

    fn subjects_findings(&mut self, roles: &Roles) -> Vec<&mut Finding> {
        let is_subjects = |finding: &&mut Finding| {
            finding.failure.culprit == Culprit::Subject && finding.puzzle == roles.problem.name
        };
        self.findings.iter_mut().filter(is_subjects).collect()
    }
}
