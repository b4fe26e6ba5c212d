//! The plans that several commands have: samples, stored cases and generated ones.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gridcheck_fuzz::Corpus;
use gridcheck_fuzz::run::Plan;
use gridcheck_generate::{Entry, Enumeration, Generator, Supply};

use super::{Roles, Stages};
use crate::console;
use crate::store::corpus;

impl Roles {
    /// A sample that breaks the description is an error: that is how a wrong description shows.
    pub fn samples(&self) -> Result<Vec<Entry>> {
        let Some(folder) = super::samples_folder(self.puzzle, &self.options) else {
            return Ok(Vec::new());
        };
        let paths = corpus::inputs_in(&folder)?;
        ensure!(!paths.is_empty(), "{} has no sample: no file there ends in .in", folder.display());
        let load = |path: &PathBuf| {
            let sample = corpus::load_sample(self.puzzle, path)
                .context("a sample does not keep the description")?;
            self.require_valid(&sample).map(|()| sample)
        };
        paths.iter().map(load).collect()
    }

    /// Refuses an input that the validator turns down.
    pub fn require_valid(&self, entry: &Entry) -> Result<()> {
        if let Some(why) = self.programs().screen(&entry.cases)?.refusal() {
            bail!("the validator refuses {}\n{why}", entry.name);
        }
        Ok(())
    }

    /// So many cases, or as many as the time allows.
    pub fn generated(
        &self,
        mut generator: Generator,
        samples: &[Entry],
        cases: Option<u64>,
        time: Option<Duration>,
    ) -> Plan {
        generator.literals = self.literals();
        let description = self.programs().space.description;
        let samples =
            samples.iter().flat_map(|it| &it.cases).filter(|it| description.check_case(it).is_ok());
        Plan {
            time,
            ..Plan::new(
                Supply::generated(generator, cases.unwrap_or(u64::MAX)).with_samples(samples),
            )
        }
    }

    /// Every case of at most so many cells. Those that a program may not be given count as skipped.
    pub fn enumerated(&self, cells: usize) -> Result<Plan> {
        Ok(Plan::new(Supply::Enumerated(Enumeration::up_to(self.puzzle.tolerated(), cells)?)))
    }
}

impl Stages<'_> {
    /// The samples, then if `with_corpus` the failures of earlier runs and the corpus.
    pub fn stored_plans(
        &mut self,
        roles: &Roles,
        samples: &[Entry],
        with_corpus: bool,
        max_side: Option<usize>,
    ) -> Result<Vec<(&'static str, Plan)>> {
        let puzzle = roles.puzzle;
        roles.doubts()?.into_iter().for_each(|doubt| self.reporter.warn(doubt));
        let mut stages = self.stored_inputs(roles, samples, with_corpus)?;
        let fits = |entry: &Entry| {
            entry
                .cases
                .iter()
                .flat_map(|it| puzzle.description.sides_of(it))
                .all(|side| max_side.is_none_or(|most| side <= most))
        };
        for (name, entries) in stages.iter_mut().skip(1) {
            let left_out = entries.extract_if(.., |it| !fits(it)).count() as u64;
            if left_out > 0 && !self.is_over() {
                console::note(&format!(
                    "--max-side leaves out {} of the stage {name} {}",
                    console::count(left_out, "file"),
                    puzzle.name
                ));
            }
        }
        let plan = |(name, entries): (_, Vec<Entry>)| {
            // A sample has its own answer, so a brute force need not be waited for.
            let reference_wait = (name == "samples"
                && entries.iter().all(|it| it.recorded.is_some()))
            .then_some(Duration::from_secs(1));
            (!entries.is_empty())
                .then(|| (name, Plan { reference_wait, ..Plan::new(Supply::Stored(entries)) }))
        };
        Ok(stages.into_iter().filter_map(plan).collect())
    }

    /// The inputs of those plans, by the name of their stage.
    pub fn stored_inputs(
        &mut self,
        roles: &Roles,
        samples: &[Entry],
        with_corpus: bool,
    ) -> Result<Vec<(&'static str, Vec<Entry>)>> {
        let puzzle = roles.puzzle;
        let mut stages = vec![("samples", samples.to_vec())];
        if with_corpus {
            let mut saved = self.load_folder(roles, &self.out().join(&puzzle.name))?;
            // The reference may have been mended since.
            saved
                .iter_mut()
                .filter(|_| roles.programs().reference.is_some())
                .for_each(|entry| entry.recorded = None);
            let own = match puzzle.corpus() {
                Corpus::Embedded => corpus::embedded(puzzle)?,
                Corpus::Folder(folder) => self.load_folder(roles, &folder)?,
            };
            stages.extend([("saved", saved), ("corpus", own)]);
        }
        Ok(stages)
    }

    /// A description may have changed since its cases were stored, which must not block a run.
    fn load_folder(&mut self, roles: &Roles, folder: &Path) -> Result<Vec<Entry>> {
        let paths = if folder.is_dir() { corpus::inputs_in(folder)? } else { Vec::new() };
        let mut entries = Vec::new();
        for path in paths {
            match corpus::load(roles.puzzle, &path).map_err(|error| format!("{error:#}")) {
                Ok(entry) => entries.push(entry),
                Err(why) => self.reporter.warn(format!(
                    "a stored case is left out: {}",
                    why.lines().next().unwrap_or_default()
                )),
            }
        }
        Ok(corpus::smallest_first(entries))
    }
}
