//! Times the slowest input at several values of each of its sizes, and fits a power to that.

use anyhow::Result;
use gridcheck_fuzz::generate::{CaseSize, Dice, Entry};
use gridcheck_fuzz::puzzle::{Case, Number};
use gridcheck_fuzz::run::{Deadline, Kind, Programs, Request, Slowest, TrialOptions};
use rand::SeedableRng;

/// Below this, a time says more of the clock and the caches than of the program.
const LEAST_SECONDS: f64 = 0.004;

/// The fit takes so many of the largest sizes.
const POINTS: usize = 7;

/// How often each size is timed, if there is time. The best counts, since noise only adds.
const PASSES: usize = 5;

/// A size with a lower exponent does not matter.
const LEAST_EXPONENT: f64 = 0.4;

/// Under one law, the smaller and the larger sizes differ by no more in their exponents, and that is no higher.
const MOST_BEND: f64 = 0.8;
const MOST_EXPONENT: f64 = 6.0;

/// A size, and the seconds that it adds to a program's start.
type Measurement = (f64, f64);

/// Fills in the growth, and gives the inputs on which the subject failed meanwhile.
pub(super) fn measure(
    programs: &Programs,
    slowest: &mut Slowest,
    deadline: Deadline,
) -> Result<Vec<Entry>> {
    let (programs, description) = (programs.without_truth(), programs.space.description);
    let (cases, mut failing) = (description.read(&slowest.input)?, Vec::new());
    let Some(case) = cases.iter().max_by_key(|it| it.cells()) else { return Ok(failing) };
    let (all, mut is_complete) = (CaseSize::all(description, case), true);
    for (done, varied) in all.iter().enumerate() {
        let deadline = deadline.within(deadline.left() / (all.len() - done) as u32);
        let mut timer =
            Timer { programs: &programs, case, varied, deadline, failing: &mut failing };
        let steps = timer.steps()?;
        is_complete &= steps.last().is_some_and(|it| it.size >= varied.value);
        let points = measurable(&steps);
        let has_timed_out = slowest.seconds >= programs.time_limit().as_secs_f64();
        add_law(slowest, varied, &points[points.len().saturating_sub(POINTS)..], has_timed_out);
    }
    if slowest.laws.is_empty() && !all.is_empty() {
        let why = if is_complete {
            "no one size changes the time by enough to measure"
        } else {
            "too few sizes could be timed"
        };
        slowest.laws.push(format!("no clear law fits: {why}"));
    }
    Ok(failing)
}

fn add_law(slowest: &mut Slowest, varied: &CaseSize, points: &[Measurement], has_timed_out: bool) {
    let (name, Some(exponent)) =
        (&varied.name, exponent(points).filter(|&it| it >= LEAST_EXPONENT))
    else {
        return;
    };
    if !is_steady(points) {
        return slowest.laws.push(format!("time grows with {name}, but no clear law fits"));
    }
    let mut law = format!("time grows as about {}", power(name, exponent));
    // Otherwise the time at the limit is known already.
    if varied.value < varied.limit || has_timed_out {
        let (size, seconds) = points[points.len() - 1];
        let expected = seconds * (varied.limit as f64 / size).powf(exponent);
        law += &format!(
            "; {expected:.*} s expected at the limit",
            if expected < 10.0 { 2 } else { 0 }
        );
    }
    slowest.growth.insert(name.clone(), (exponent * 100.0).round() / 100.0);
    slowest.laws.push(law);
}

struct Timer<'a> {
    programs: &'a Programs<'a>,
    case: &'a Case,
    varied: &'a CaseSize,
    deadline: Deadline<'a>,
    failing: &'a mut Vec<Entry>,
}

impl Timer<'_> {
    fn steps(&mut self) -> Result<Vec<TimedCase>> {
        let (mut steps, deadline) = (self.climb()?, self.deadline);
        // A busy spell of the machine slows one pass over the sizes, and not all runs of one size.
        for _ in 1..PASSES {
            for step in
                steps.iter_mut().filter(|it| 1.5 * it.seconds < deadline.left().as_secs_f64())
            {
                step.seconds =
                    step.seconds.min(self.time(step.size, &step.case)?.unwrap_or(f64::MAX));
            }
        }
        Ok(steps)
    }

    /// From the smallest size up, since the largest may never end. Steps shorten once times can be measured.
    fn climb(&mut self) -> Result<Vec<TimedCase>> {
        let mut steps = Vec::new();
        let (mut size, top) =
            (self.varied.least.max(1), self.varied.limit.min(self.varied.value.max(1) * 4));
        let long = self.deadline.left().as_secs_f64() / (4 * PASSES) as f64;
        while !self.deadline.has_passed() {
            let case =
                self.varied.set(self.programs.space, self.case, size, &mut Dice::seed_from_u64(0));
            if let Some(case) = case {
                let Some(seconds) = self.time(size, &case)? else { break };
                steps.push(TimedCase { size, case, seconds });
            }
            let points = measurable(&steps);
            if size >= top || points.len() >= 4 && points.last().is_some_and(|it| it.1 > long) {
                break;
            }
            let next = if points.is_empty() {
                (2 * size).max(size.isqrt() * top.isqrt() / 1024)
            } else {
                size + (size / 2).max(1)
            };
            // The steps end on the top, and none is too short to show anything.
            size = if next + next / 4 > top { top } else { next };
        }
        Ok(steps)
    }

    /// There is none if it fails, or is refused.
    fn time(&mut self, size: Number, case: &Case) -> Result<Option<f64>> {
        let request = Request {
            fresh: false,
            limit: Some(self.deadline.left().min(self.programs.time_limit())),
        };
        let trial = self.programs.trial(
            std::slice::from_ref(case),
            TrialOptions { request, ..TrialOptions::default() },
        )?;
        let is_cut_short = request.limit < Some(self.programs.time_limit());
        if trial.failure().is_some_and(|it| it.kind != Kind::Timeout || !is_cut_short) {
            let name = format!("the slowest input with {} = {size}", self.varied.name);
            self.failing.push(Entry { name, cases: vec![case.clone()], recorded: None });
        }
        Ok(trial.subject().filter(|it| it.output().is_some()).map(|it| it.time.as_secs_f64()))
    }
}

struct TimedCase {
    size: Number,
    case: Case,
    seconds: f64,
}

/// The last steps that stand out from the quickest.
fn measurable(steps: &[TimedCase]) -> Vec<Measurement> {
    let start = steps.iter().map(|it| it.seconds).fold(f64::MAX, f64::min);
    let first = steps
        .iter()
        .rposition(|it| it.seconds - start < LEAST_SECONDS.max(start / 2.0))
        .map_or(0, |it| it + 1);
    steps[first..].iter().map(|it| (it.size as f64, it.seconds - start)).collect()
}

/// The slope of the least-squares line through the points' logarithms.
fn exponent(points: &[Measurement]) -> Option<f64> {
    let logs = Vec::from_iter(points.iter().map(|(size, seconds)| (size.ln(), seconds.ln())));
    let mean = logs.iter().map(|it| it.0).sum::<f64>() / logs.len() as f64;
    let rise: f64 = logs.iter().map(|(x, y)| (x - mean) * y).sum();
    let run: f64 = logs.iter().map(|(x, _)| (x - mean).powi(2)).sum();
    (logs.len() >= 2).then(|| rise / run)
}

fn is_steady(points: &[Measurement]) -> bool {
    let halves =
        exponent(&points[..=points.len() / 2]).zip(exponent(&points[(points.len() - 1) / 2..]));
    points.len() >= 3
        && halves.is_some_and(|(low, high)| (low - high).abs() <= MOST_BEND && high < MOST_EXPONENT)
}

/// `N²`, or `N^1.5` where no whole exponent is near.
fn power(name: &str, exponent: f64) -> String {
    let whole = ["", "²", "³", "⁴", "⁵"].get((exponent.round() as usize).wrapping_sub(1));
    match whole.filter(|_| (exponent - exponent.round()).abs() <= 0.25) {
        Some(mark) => format!("{name}{mark}"),
        None => format!("{name}^{exponent:.1}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_is_named_and_an_exponential_is_no_law() {
        let points = |time: fn(f64) -> f64| [8.0, 12.0, 18.0, 27.0].map(|size| (size, time(size)));
        let (square, doubling) = (points(|n| 3.0 * n * n), points(f64::exp2));
        assert_eq!(power("N", exponent(&square).unwrap()), "N²");
        assert_eq!(power("N", exponent(&points(|n| n * n.sqrt())).unwrap()), "N^1.5");
        assert!(is_steady(&square) && !is_steady(&doubling));
    }
}
