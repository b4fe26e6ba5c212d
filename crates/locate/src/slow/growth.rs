//! Times the slowest input at several values of each of its sizes.

use std::collections::BTreeMap;

use anyhow::Result;
use gridcheck_description::{Case, CaseSize, Description, Number};
use gridcheck_engine::{Deadline, Kind, Programs, Request, Slowest, TrialOptions};
use gridcheck_generate::{Dice, Entry, SizeRange, size_range, with_size};
use rand::SeedableRng;

use super::law::{self, Measurement};

/// Below this, a time says more of the clock and the caches than of the program.
const LEAST_SECONDS: f64 = 0.004;

/// A narrower range of values shows no law.
const FEWEST_VALUES: Number = 8;

/// Sizes are added between others until so many can be measured.
const ENOUGH: usize = 5;

/// How often each size is timed, if there is time. The best counts, since noise only adds.
const PASSES: usize = 5;

/// How the subject's time grows with the sizes of its input.
#[derive(Default)]
pub struct Growth {
    /// For each size that follows a power law, by name: the exponent.
    pub exponents: BTreeMap<String, f64>,
    /// A sentence for each size that matters.
    pub laws: Vec<String>,
    /// The first input on which the subject failed while it was timed.
    pub failing: Option<Entry>,
}

/// Times the subject on the slowest input at several values of each size.
pub fn measure_growth(
    programs: &Programs,
    slowest: &Slowest,
    deadline: Deadline,
) -> Result<Growth> {
    let mut growth = Growth::default();
    let (programs, cases) =
        (programs.without_truth(), programs.space.description.read(&slowest.input)?);
    let Some(case) = cases.iter().max_by_key(|it| it.cells()) else { return Ok(growth) };
    let (all, has_timed_out) = (
        sizes_to_vary(programs.space.description, case, cases.len()),
        slowest.seconds >= programs.time_limit().as_secs_f64(),
    );
    let mut start = f64::MAX;
    let mut is_flat = true;
    for (done, &(ref varied, range)) in all.iter().enumerate() {
        let deadline = deadline.within(deadline.left() / (all.len() - done) as u32);
        let mut timer = Timer {
            programs: &programs,
            case,
            copies: cases.len(),
            varied,
            range,
            deadline,
            timed: Vec::new(),
            start: f64::MAX,
            failing: None,
        };
        // Where another size keeps this one large, its least value does not show what a start takes.
        if 16 * range.least > range.value {
            timer.start = start;
        }
        timer.climb()?;
        timer.fill_in()?;
        timer.repeat()?;
        let points = timer.points();
        is_flat &= points.is_empty() && timer.timed.last().is_some_and(|it| it.size >= range.value);
        let name = varied.formula(programs.space.description);
        if let Some(law) = law::fit(&name, range, &points, has_timed_out) {
            growth.exponents.extend(law.exponent.map(|exponent| (name, exponent)));
            growth.laws.push(law.words);
        }
        growth.failing = growth.failing.or(timer.failing);
        start = start.min(timer.start);
    }
    if growth.laws.is_empty() && !all.is_empty() {
        let why = if is_flat {
            "no one size changes the time by enough to measure"
        } else {
            "too few sizes could be timed"
        };
        growth.laws.push(format!("no clear law fits: {why}"));
    }
    Ok(growth)
}

/// The sizes that can be set and have a wide enough range, in an input of so many copies of a case.
/// Counts and lengths come before other numbers, since they matter more often.
fn sizes_to_vary(
    description: &Description,
    case: &Case,
    copies: usize,
) -> Vec<(CaseSize, SizeRange)> {
    let with_range = |size: CaseSize| {
        let range = if size.counts_cases() {
            let least = *description.case_counts().start() as Number;
            SizeRange {
                least,
                value: copies as Number,
                limit: description.most_copies(case, copies) as Number,
            }
        } else {
            size_range(description, case, &size)?
        };
        (range.limit - range.least.max(0) >= FEWEST_VALUES).then_some((size, range))
    };
    let mut sizes = Vec::from_iter(description.case_sizes().into_iter().filter_map(with_range));
    sizes.sort_by_key(|(size, _)| !(size.counts_cases() || size.counts_items(description)));
    sizes
}

/// Varies one size of an input.
struct Timer<'a> {
    programs: &'a Programs<'a>,
    /// The largest case of the input, and the number of its cases.
    case: &'a Case,
    copies: usize,
    varied: &'a CaseSize,
    range: SizeRange,
    deadline: Deadline<'a>,
    /// By size.
    timed: Vec<TimedInput>,
    /// The seconds that do not depend on the size: the least that were seen.
    start: f64,
    failing: Option<Entry>,
}

struct TimedInput {
    size: Number,
    input: Vec<Case>,
    seconds: f64,
}

impl Timer<'_> {
    /// From the smallest size up, since the largest may never end. Steps shorten once times can be measured.
    fn climb(&mut self) -> Result<()> {
        let (mut size, top) =
            (self.range.least.max(1), self.range.limit.min(self.range.value.max(1) * 4));
        let long = self.deadline.left().as_secs_f64() / (4 * PASSES) as f64;
        while !self.deadline.has_passed() && self.add(size)? && size < top {
            let next = match self.points()[..] {
                [_, _, _, .., (_, seconds)] if seconds > long => break,
                [] => (2 * size).max(size.isqrt() * top.isqrt() / 1024),
                _ => size + (size / 2).max(1),
            };
            // The steps end on the top, and none is too short to show anything.
            size = if next + next / 4 > top { top } else { next };
        }
        Ok(())
    }

    /// Halves the widest steps, where time rises too steeply or the range is too narrow for enough of them.
    fn fill_in(&mut self) -> Result<()> {
        for _ in 0..2 * ENOUGH {
            let count = self.points().len();
            let steps = self.timed.windows(2).rev().take(count).map(|it| (it[0].size, it[1].size));
            let widest = steps
                .filter(|(low, high)| high - low > 1)
                .max_by_key(|(low, high)| 100 * high / low);
            let Some((low, high)) =
                widest.filter(|_| count < ENOUGH && !self.deadline.has_passed())
            else {
                break;
            };
            self.add(low.midpoint(high))?;
        }
        Ok(())
    }

    /// A busy spell of the machine slows one pass over the sizes, and not all runs of one size.
    fn repeat(&mut self) -> Result<()> {
        let mut timed = std::mem::take(&mut self.timed);
        for _ in 1..PASSES {
            for TimedInput { size, input, seconds } in &mut timed {
                if 1.5 * *seconds < self.deadline.left().as_secs_f64() {
                    *seconds = seconds.min(self.time(*size, input)?.unwrap_or(f64::MAX));
                }
            }
        }
        self.timed = timed;
        Ok(())
    }

    /// Times this size, if some input has it. Says whether a larger one is worth a try.
    fn add(&mut self, size: Number) -> Result<bool> {
        let Some(input) = self.deadline.guard(|| self.input_with(size)).flatten() else {
            return Ok(true);
        };
        let Some(seconds) = self.time(size, &input)? else { return Ok(false) };
        self.timed.insert(
            self.timed.partition_point(|it| it.size < size),
            TimedInput { size, input, seconds },
        );
        Ok(true)
    }

    /// The input with this value for the varied size, if one is valid.
    fn input_with(&self, size: Number) -> Option<Vec<Case>> {
        let space = self.programs.space;
        if self.varied.counts_cases() {
            return Some(vec![self.case.clone(); size as usize]);
        }
        let case = with_size(space, self.case, self.varied, size, &mut Dice::seed_from_u64(0))?;
        (space.description.most_copies(&case, self.copies) >= self.copies)
            .then(|| vec![case; self.copies])
    }

    /// There is none if it fails, or is refused.
    fn time(&mut self, size: Number, input: &[Case]) -> Result<Option<f64>> {
        let limit = self.deadline.left().min(self.programs.time_limit());
        let options = TrialOptions {
            request: Request { fresh: false, limit: Some(limit) },
            ..TrialOptions::default()
        };
        let trial = self.programs.trial(input, options)?;
        if trial
            .failure()
            .is_some_and(|it| it.kind != Kind::Timeout || limit == self.programs.time_limit())
        {
            let name = format!(
                "the slowest input with {} = {size}",
                self.varied.formula(self.programs.space.description)
            );
            self.failing.get_or_insert(Entry { name, cases: input.into(), recorded: None });
        }
        let seconds =
            trial.subject().filter(|it| it.output().is_some()).map(|it| it.time.as_secs_f64());
        self.start = self.start.min(seconds.unwrap_or(f64::MAX));
        Ok(seconds)
    }

    /// The last sizes, whose times all stand out from the start.
    fn points(&self) -> Vec<Measurement> {
        let points = self.timed.iter().map(|it| (it.size as f64, it.seconds - self.start));
        let first = points.clone().rposition(|it| it.1 < LEAST_SECONDS.max(self.start / 2.0));
        points.skip(first.map_or(0, |it| it + 1)).collect()
    }
}
