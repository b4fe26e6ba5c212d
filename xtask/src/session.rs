//! One run of a command that compares: it hunts, then shrinks, saves and reports what it found.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use gridcheck_fuzz::campaign::Campaign;
use gridcheck_fuzz::failure::{Culprit, Failure, Kind};

use crate::console::{self, BAD, GOOD, PLAIN, WARY};
use crate::options::{self, RunOptions, SubjectOptions};
use crate::progress::Progress;
use crate::report::{Finding, Report, Stage, Status, json, junit, text};
use crate::rig::Rig;
use crate::shrink::{self, Effort, Shrunk};
use crate::store::{self, Record};
use crate::{Verdict, interrupt};

/// Which failures a run reports.
#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    /// The first, shrunk.
    First,
    /// One of each symptom, shrunk.
    Distinct,
    /// Those of every stored input, as they are.
    Every,
}

/// Each time-out costs the whole limit, so even [`Policy::Every`] gives up after this many.
const MAX_TIMEOUTS: usize = 3;

pub struct Session<'a> {
    options: &'a RunOptions,
    policy: Policy,
    report: Report,
    /// Failures that are on disk, but not yet shrunk or shown.
    leads: Vec<Lead>,
    /// The first wrong answer that the judge excuses.
    excused: Option<Failure>,
    /// The stem under which `shrink --save` adds its result to the corpus.
    pub corpus_stem: Option<PathBuf>,
}

struct Lead {
    failure: Failure,
    origin: String,
    file: Option<PathBuf>,
}

/// Runs `work` in a session. The reports are written however it ends.
pub fn conduct(
    options: &RunOptions,
    seed: Option<u64>,
    policy: Policy,
    work: impl FnOnce(&mut Session) -> Result<()>,
) -> Result<Verdict> {
    options::use_threads(options.jobs)?;
    interrupt::defer();
    let report = Report { seed, ..Report::default() };
    let mut session =
        Session { options, policy, report, leads: Vec::new(), excused: None, corpus_stem: None };
    match seed {
        Some(seed) if options.json => console::note(&format!("seed {seed}")),
        Some(seed) => console::say(PLAIN, &format!("seed {seed}")),
        None => {}
    }
    let result = work(&mut session);
    session.finish(result)
}

impl Session<'_> {
    /// Whether a failure has ended the run.
    pub fn is_over(&self) -> bool {
        self.policy == Policy::First && !(self.leads.is_empty() && self.report.findings.is_empty())
    }

    /// Whether a stage is still worth running. If not, it is named as skipped.
    pub fn admits(&mut self, name: &'static str, puzzle: &'static str) -> bool {
        if self.is_over() {
            self.skip(name, puzzle, "an earlier stage failed");
        }
        !self.is_over()
    }

    pub fn out(&self) -> &Path {
        &self.options.out
    }

    /// Runs the campaigns as stages, and then follows up what they found.
    pub fn hunt(
        &mut self,
        rig: &Rig,
        stages: impl IntoIterator<Item = (&'static str, Campaign)>,
    ) -> Result<()> {
        let hunted = stages.into_iter().try_for_each(|(name, campaign)| {
            if self.admits(name, rig.puzzle.name()) {
                self.run_stage(rig, name, campaign)
            } else {
                Ok(())
            }
        });
        let followed = self.follow_up(rig);
        hunted.and(followed)
    }

    fn run_stage(&mut self, rig: &Rig, name: &'static str, campaign: Campaign) -> Result<()> {
        let campaign = Campaign { keep_going: self.policy != Policy::First, ..campaign };
        let mut stage = Stage::new(name, rig.puzzle.name(), Status::Passed);
        let mut progress = Progress::new(stage.label(), &campaign);
        let (started, mut timeouts) = (Instant::now(), 0);
        let result = rig.run(&campaign, |batch| {
            progress.advance(&batch);
            stage.tally.absorb(&batch.tally);
            for (failure, origin) in batch.failures {
                if campaign.counts(&failure) {
                    stage.status = Status::Failed;
                    timeouts += usize::from(
                        self.policy == Policy::Every && failure.fault.kind == Kind::Timeout,
                    );
                    self.add_lead(rig, failure, origin);
                } else {
                    self.excused.get_or_insert(failure);
                }
            }
            !self.is_over() && timeouts < MAX_TIMEOUTS
        });
        drop(progress);
        stage.time = started.elapsed();
        if result.is_err() && stage.status == Status::Passed {
            stage.status = Status::Stopped;
        }
        self.add_stage(stage);
        if timeouts >= MAX_TIMEOUTS {
            self.warn(format!(
                "{name} gave up after {timeouts} time-outs, and any later cases did not run"
            ));
        }
        result
    }

    /// Saves a new failure at once, so that nothing that happens later can lose it.
    fn add_lead(&mut self, rig: &Rig, failure: Failure, origin: String) {
        let is_known = self.leads.iter().any(|lead| lead.failure.is_same_symptom(&failure));
        if !self.is_over() && (self.policy == Policy::Every || !is_known) {
            let file = self.save(rig, &failure, &origin);
            self.leads.push(Lead { failure, origin, file });
        }
    }

    /// Shows every lead, even if an interrupt or error keeps some from being shrunk.
    fn follow_up(&mut self, rig: &Rig) -> Result<()> {
        let mut result =
            self.excused.take().map_or(Ok(()), |excused| self.warn_of_excused(rig, excused));
        for Lead { failure, origin, mut file } in std::mem::take(&mut self.leads) {
            let culprit = failure.culprit;
            let solver = Rig::new(rig.puzzle, &SubjectOptions::default())?;
            let rig = if culprit == Culprit::Solver { &solver } else { rig };
            let mut shrunk = Shrunk::from(failure);
            if self.policy != Policy::Every && culprit != Culprit::Record && result.is_ok() {
                console::note(&format!("shrinking a {} from {origin}", shrunk.failure.fault.kind));
                let effort = Effort {
                    time: self.options.shrink_time,
                    prove: true,
                    keep_symptom: self.policy == Policy::Distinct,
                };
                shrunk.failure.culprit = Culprit::Subject;
                result = shrink::shrink(rig, &mut shrunk, effort);
                file = self.save(rig, &shrunk.failure, &origin);
            }
            if let Some(stem) = self.corpus_stem.take().filter(|_| result.is_ok()) {
                result = Record::new(rig, &shrunk.failure, &origin)
                    .save_as(&stem)
                    .map(|path| file = Some(path));
            }
            self.add_finding(Finding { culprit, ..Finding::new(rig, shrunk, origin, file) });
        }
        result
    }

    fn warn_of_excused(&mut self, rig: &Rig, failure: Failure) -> Result<()> {
        let mut shrunk = Shrunk::from(failure);
        let time = self.options.shrink_time.min(Duration::from_secs(2));
        let result =
            shrink::shrink(rig, &mut shrunk, Effort { time, prove: false, keep_symptom: false });
        let Failure { fault, excuse, input, .. } = &shrunk.failure;
        self.warn(format!(
            "{}. The program prints {} for this input, whose answer is {}; --strict makes that a failure.\n{}",
            excuse.as_deref().unwrap_or_default(),
            fault.actual,
            shrunk.failure.answer().unwrap_or_default(),
            console::indent(&rig.puzzle.write(input)),
        ));
        result
    }

    /// A folder that cannot be written is no reason to lose the report too.
    fn save(&mut self, rig: &Rig, failure: &Failure, origin: &str) -> Option<PathBuf> {
        if failure.culprit == Culprit::Record {
            return None;
        }
        let folder = self.options.out.join(rig.puzzle.name());
        let saved =
            Record::new(rig, failure, origin).save_in(&folder, &failure.fault.kind.to_string());
        saved.map_err(|error| self.warn(format!("the failure is not saved: {error:#}"))).ok()
    }

    pub fn add_stage(&mut self, stage: Stage) {
        self.say(PLAIN, &text::stage(&stage));
        self.report.stages.push(stage);
    }

    pub fn skip(&mut self, name: &'static str, puzzle: &'static str, why: &str) {
        self.add_stage(Stage::new(name, puzzle, Status::Skipped(why.into())));
    }

    pub fn add_finding(&mut self, finding: Finding) {
        let is_same =
            |known: &Finding| (&known.input, known.kind) == (&finding.input, finding.kind);
        if self.policy == Policy::Every || !self.report.findings.iter().any(is_same) {
            self.say(PLAIN, "");
            self.say(BAD, &text::finding(&finding));
            self.report.findings.push(finding);
        }
    }

    pub fn warn(&mut self, warning: String) {
        self.say(WARY, &format!("warning: {warning}"));
        self.report.warnings.push(warning);
    }

    fn say(&self, style: anstyle::Style, text: &str) {
        if !self.options.json {
            console::say(style, text);
        }
    }

    fn finish(mut self, result: Result<()>) -> Result<Verdict> {
        let failures = self.report.findings.len() as u64;
        let has_compared =
            self.report.stages.iter().any(|stage| stage.tally.cases() + stage.fuzz_runs > 0);
        let result = result.and(interrupt::check()).and_then(|()| {
            (has_compared || failures > 0).then_some(()).ok_or(anyhow!("nothing was compared"))
        });
        self.report.interrupted = interrupt::check().is_err();
        self.report.error = result.as_ref().err().map(|error| format!("{error:#}"));

        if let Some(summary) = text::summary(&self.report) {
            self.say(PLAIN, &summary);
        }
        match &result {
            _ if self.report.interrupted => self.say(WARY, "interrupted"),
            _ if failures > 0 => self.say(BAD, &console::count(failures, "failure")),
            Ok(()) => self.say(GOOD, "all agree"),
            Err(_) => {}
        }
        let written = self.write_reports();
        result.and(written).map(|()| if failures > 0 { Verdict::Failed } else { Verdict::Passed })
    }

    fn write_reports(&self) -> Result<()> {
        let junit = self.options.junit.as_ref().map_or(Ok(()), |path| {
            store::write_atomically(path, junit::render(&self.report)?.as_bytes())
        });
        if self.options.json {
            match writeln!(std::io::stdout(), "{}", json::render(&self.report)) {
                Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
                other => other.context("cannot print the report")?,
            }
        }
        junit
    }
}
