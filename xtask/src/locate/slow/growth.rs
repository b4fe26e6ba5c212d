//! Times the slowest input at several values of each of its sizes, and fits a power to that.

use anyhow::Result;
use gridcheck_fuzz::generate::{Dice, Scale};
use gridcheck_fuzz::puzzle::{Case, Number};
use gridcheck_fuzz::run::{Deadline, Programs, Request, Slowest, TrialOptions};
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
type Point = (f64, f64);

pub(super) fn measure(
    programs: &Programs,
    slowest: &mut Slowest,
    deadline: Deadline,
) -> Result<()> {
    let (programs, description) = (programs.without_truth(), programs.space.description);
    let cases = description.read(&slowest.input)?;
    let Some(case) = cases.iter().max_by_key(|it| it.cells()) else { return Ok(()) };
    let (scales, mut laws) = (Scale::all(description, case), Vec::new());
    for (done, scale) in scales.iter().enumerate() {
        let deadline = deadline.within(deadline.left() / (scales.len() - done) as u32);
        let points = Timer { programs: &programs, case, scale, deadline }.points()?;
        let points = &points[points.len().saturating_sub(POINTS)..];
        let (name, Some(exponent)) =
            (&scale.name, exponent(points).filter(|&it| it >= LEAST_EXPONENT))
        else {
            continue;
        };
        if !is_steady(points) {
            laws.push(format!("time grows with {name}, but no clear law fits"));
            continue;
        }
        let (size, seconds) = points[points.len() - 1];
        let mut law = format!("time grows as about {}", power(name, exponent));
        // The time at the limit may be known already.
        if scale.value < scale.limit || slowest.seconds >= programs.time_limit().as_secs_f64() {
            let expected = seconds * (scale.limit as f64 / size).powf(exponent);
            law += &format!(
                "; {expected:.*} s expected at the limit",
                if expected < 10.0 { 2 } else { 0 }
            );
        }
        slowest.growth.insert(name.clone(), (exponent * 100.0).round() / 100.0);
        laws.push(law);
    }
    if laws.is_empty() && !scales.is_empty() {
        laws.push("no clear law fits: no one size changes the time by enough to measure".into());
    }
    slowest.laws = laws;
    Ok(())
}

struct Timer<'a> {
    programs: &'a Programs<'a>,
    case: &'a Case,
    scale: &'a Scale,
    deadline: Deadline<'a>,
}

impl Timer<'_> {
    fn points(&self) -> Result<Vec<Point>> {
        let mut steps = self.climb()?;
        // A busy spell of the machine slows one pass over the sizes, and not all runs of one size.
        for _ in 1..PASSES {
            for step in
                steps.iter_mut().filter(|it| 1.5 * it.seconds < self.deadline.left().as_secs_f64())
            {
                step.seconds = step.seconds.min(self.time(&step.case)?.unwrap_or(f64::MAX));
            }
        }
        Ok(measurable(&steps))
    }

    /// From the smallest size up, since the largest may never end. Steps shorten once times can be measured.
    fn climb(&self) -> Result<Vec<Step>> {
        let (description, mut steps) = (self.programs.space.description, Vec::new());
        let (mut size, top) =
            (self.scale.least.max(1), self.scale.limit.min(self.scale.value.max(1) * 4));
        let long = self.deadline.left().as_secs_f64() / (4 * PASSES) as f64;
        while !self.deadline.has_passed() {
            if let Some(case) =
                self.scale.set(description, self.case, size, &mut Dice::seed_from_u64(0))
            {
                let Some(seconds) = self.time(&case)? else { break };
                steps.push(Step { size, case, seconds });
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
    fn time(&self, case: &Case) -> Result<Option<f64>> {
        let request = Request {
            fresh: false,
            limit: Some(self.deadline.left().min(self.programs.time_limit())),
        };
        let trial = self.programs.trial(
            std::slice::from_ref(case),
            TrialOptions { request, ..TrialOptions::default() },
        )?;
        Ok(trial.subject().filter(|it| it.output().is_some()).map(|it| it.time.as_secs_f64()))
    }
}

struct Step {
    size: Number,
    case: Case,
    seconds: f64,
}

/// The last steps that stand out from the quickest.
fn measurable(steps: &[Step]) -> Vec<Point> {
    let start = steps.iter().map(|it| it.seconds).fold(f64::MAX, f64::min);
    let first = steps
        .iter()
        .rposition(|it| it.seconds - start < LEAST_SECONDS.max(start / 2.0))
        .map_or(0, |it| it + 1);
    steps[first..].iter().map(|it| (it.size as f64, it.seconds - start)).collect()
}

/// The slope of the least-squares line through the points' logarithms.
fn exponent(points: &[Point]) -> Option<f64> {
    let logs = Vec::from_iter(points.iter().map(|(size, seconds)| (size.ln(), seconds.ln())));
    let mean = logs.iter().map(|it| it.0).sum::<f64>() / logs.len() as f64;
    let rise: f64 = logs.iter().map(|(x, y)| (x - mean) * y).sum();
    let run: f64 = logs.iter().map(|(x, _)| (x - mean).powi(2)).sum();
    (logs.len() >= 2).then(|| rise / run)
}

fn is_steady(points: &[Point]) -> bool {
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
