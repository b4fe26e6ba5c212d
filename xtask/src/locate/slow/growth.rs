//! Times the slowest input at several values of each of its sizes, and fits a power to that.

use std::time::Duration;

use anyhow::Result;
use gridcheck_fuzz::generate::{Dice, Scale};
use gridcheck_fuzz::puzzle::{Case, Number};
use gridcheck_fuzz::run::{Deadline, Programs, Request, Slowest, TrialOptions};
use rand::SeedableRng;

/// Below this, a time says more of the clock and the caches than of the program.
const LEAST_SECONDS: f64 = 0.004;

/// The fit takes so many of the largest sizes.
const POINTS: usize = 4;

/// A size with a lower exponent does not matter.
const LEAST_EXPONENT: f64 = 0.4;

/// The most by which the exponents of two stretches may differ under one law.
const MOST_BEND: f64 = 1.0;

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
        if scale.limit as f64 > 1.2 * size {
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
    /// From the smallest size up, since the largest may never end. Steps shorten once times can be measured.
    fn points(&self) -> Result<Vec<Point>> {
        let (mut size, mut start, mut points) = (self.scale.least.max(1), f64::MAX, Vec::new());
        let top = self.scale.limit.min(self.scale.value.max(1) * 4);
        while !self.deadline.has_passed() {
            let mut is_measured = false;
            match self.time(size)? {
                Timing::Seconds(seconds) => {
                    start = start.min(seconds);
                    is_measured = seconds - start >= LEAST_SECONDS.max(start / 2.0);
                    points.extend(is_measured.then_some((size as f64, seconds - start)));
                }
                Timing::NoInput => {}
                Timing::TooLong => break,
            }
            if size >= top {
                break;
            }
            // The steps end on the top, and none is too short to show anything.
            let next = if is_measured {
                size + (size / 2).max(1)
            } else {
                (2 * size).max((size * top / 4096).isqrt())
            };
            size = if next + next / 4 > top { top } else { next };
        }
        Ok(points)
    }

    /// The best of a few runs, unless one is long.
    fn time(&self, size: Number) -> Result<Timing> {
        let description = self.programs.space.description;
        let case = self.scale.set(description, self.case, size, &mut Dice::seed_from_u64(0));
        let Some(cases) = case.map(|it| [it]) else { return Ok(Timing::NoInput) };
        let mut best = Duration::MAX;
        for run in 0..3 {
            if run > 0 && 16 * best > self.deadline.left() {
                break;
            }
            let request = Request {
                fresh: false,
                limit: Some(self.deadline.left().min(self.programs.time_limit())),
            };
            let trial =
                self.programs.trial(&cases, TrialOptions { request, ..TrialOptions::default() })?;
            match trial.subject() {
                None => return Ok(Timing::NoInput),
                Some(reply) if reply.output().is_none() => return Ok(Timing::TooLong),
                Some(reply) => best = best.min(reply.time),
            }
        }
        Ok(Timing::Seconds(best.as_secs_f64()))
    }
}

enum Timing {
    Seconds(f64),
    /// No valid input of that size is like the slowest.
    NoInput,
    TooLong,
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
    let slopes = Vec::from_iter(points.windows(2).filter_map(exponent));
    let spread = slopes.iter().copied().fold(f64::MIN, f64::max)
        - slopes.iter().copied().fold(f64::MAX, f64::min);
    points.len() >= 3 && spread <= MOST_BEND && slopes.iter().all(|&it| it < 6.0)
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
