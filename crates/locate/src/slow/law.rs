//! Fits a power to the times of several sizes, and puts it in words.

use gridcheck_generate::SizeRange;

/// The fit takes so many of the largest sizes.
const POINTS: usize = 7;

/// A size with a lower exponent does not matter.
const LEAST_EXPONENT: f64 = 0.4;

/// Under one law, the smaller and the larger sizes differ by no more in their exponents, and that is no higher.
const MOST_BEND: f64 = 0.8;
const MOST_EXPONENT: f64 = 6.0;

/// A size, and the seconds that it adds to a program's start.
pub(super) type Measurement = (f64, f64);

/// How the time grows with one size.
pub(super) struct Law {
    /// The power of the size, unless no clear law fits.
    pub exponent: Option<f64>,
    pub words: String,
}

/// Fits a law to the times of one size. There is none if the time does not grow with that size.
pub(super) fn fit(
    name: &str,
    range: SizeRange,
    points: &[Measurement],
    has_timed_out: bool,
) -> Option<Law> {
    let points = &points[points.len().saturating_sub(POINTS)..];
    let exponent = exponent(points).filter(|&exponent| exponent >= LEAST_EXPONENT)?;
    if !is_steady(points) {
        return Some(Law {
            exponent: None,
            words: format!("time grows with {name}, but no clear law fits"),
        });
    }
    let mut law = format!("time grows as about {}", power(name, exponent));
    // Otherwise the time at the limit is known already.
    if range.value < range.limit || has_timed_out {
        let (size, seconds) = points[points.len() - 1];
        let expected = seconds * (range.limit as f64 / size).powf(exponent);
        law += &format!(
            "; {expected:.*} s expected at the limit",
            if expected < 10.0 { 2 } else { 0 }
        );
    }
    Some(Law { exponent: Some((exponent * 100.0).round() / 100.0), words: law })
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
