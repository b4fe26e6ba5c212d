//! The usual causes of a wrong answer, as one pair of outputs suggests them.

use gridcheck_engine::Matching;

use crate::console::is_invisible;

/// A likely cause.
pub(super) struct Suggestion {
    pub text: String,
    /// What it is called, if small outputs often differ in this way by mere chance.
    pub coincidence: Option<&'static str>,
}

impl From<String> for Suggestion {
    fn from(text: String) -> Self {
        Self { text, coincidence: None }
    }
}

/// The cause that two different outputs suggest.
pub(super) fn suggest(expected: &str, actual: &str, matching: Matching) -> Option<Suggestion> {
    let (_, wanted, found) = matching.first_difference(expected, actual)?;
    of_text(expected, actual).or_else(|| of_numbers(wanted, found, matching))
}

/// A difference that the eye would miss.
pub(super) fn of_layout(expected: &str, actual: &str) -> Option<String> {
    let is_hidden = |c: &char| is_invisible(*c) && !c.is_ascii_whitespace();
    let bare = |text: &str| {
        String::from_iter(text.chars().filter(|c| !c.is_whitespace() && !is_invisible(*c)))
    };
    (expected != actual && bare(expected) == bare(actual)).then_some(())?;
    let hidden = [("actual", actual, expected), ("expected", expected, actual)]
        .into_iter()
        .find_map(|(whose, text, other)| {
            Some((whose, text.chars().filter(is_hidden).find(|&c| !other.contains(c))?))
        });
    Some(match hidden {
        Some((whose, '\u{feff}')) => {
            format!("the {whose} output has a byte-order mark (U+FEFF), which does not show")
        }
        Some((whose, c)) => format!(
            "the {whose} output has the character U+{:04X}, which does not show",
            u32::from(c)
        ),
        None if expected.strip_suffix('\n') == Some(actual) => {
            "the actual output lacks the newline at its end, and that is all".into()
        }
        None => {
            "the outputs differ only in blanks and line breaks; a newline or a blank may be missing"
                .into()
        }
    })
}

fn of_text(expected: &str, actual: &str) -> Option<Suggestion> {
    fn sorted(text: &str) -> Vec<Vec<&str>> {
        let mut lines = Vec::from_iter(
            text.trim_ascii().lines().map(|line| line.split_ascii_whitespace().collect()),
        );
        lines.sort_unstable();
        lines
    }
    if expected.split_ascii_whitespace().eq(actual.split_ascii_whitespace()) {
        return Some("`nan` matches nothing under a tolerance, not even itself".to_string().into());
    }
    if expected
        .to_lowercase()
        .split_ascii_whitespace()
        .eq(actual.to_lowercase().split_ascii_whitespace())
    {
        return Some("the outputs differ only in letter case; if the judge allows that, add `output any case` to the description".to_string().into());
    }
    (sorted(expected) == sorted(actual)).then(|| Suggestion { text: "the outputs are the same lines in another order; if any order is right, the puzzle needs a checker".into(), coincidence: Some("order") })
}

/// For the first two tokens that differ.
fn of_numbers(wanted: &str, found: &str, matching: Matching) -> Option<Suggestion> {
    if let Matching::Tokens { tolerance: Some(_), .. } = matching
        && let Some((whose, short, long)) =
            [("the reference", wanted, found), ("the subject", found, wanted)]
                .into_iter()
                .find(|it| is_rounding(it.1, it.2))
    {
        return Some(
            format!(
                "{short} is {long} rounded, so {whose} may print too few digits for the tolerance"
            )
            .into(),
        );
    }
    let gap = wanted.parse::<i128>().ok()?.abs_diff(found.parse().ok()?);
    let (modulus, why) = [
        (1 << 64, "equal modulo 2^64, so a 64-bit integer may have overflowed"),
        (1 << 32, "equal modulo 2^32, so a 32-bit integer may have overflowed"),
        (1_000_000_007, "equal modulo 10^9+7, so a last reduction may be missing"),
        (998_244_353, "equal modulo 998244353, so a last reduction may be missing"),
        (1, "off by one"),
    ]
    .into_iter()
    .find(|&(modulus, _)| gap > 0 && gap.is_multiple_of(modulus) && (modulus > 1 || gap == 1))?;
    Some(Suggestion {
        text: format!("{found} and {wanted} are {why}"),
        coincidence: (modulus == 1).then_some(why),
    })
}

/// Whether the two are within half a unit of the short one's last digit.
fn is_rounding(short: &str, long: &str) -> bool {
    let (digits, exponent) = short.split_once(['e', 'E']).unwrap_or((short, "0"));
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let (Ok(exponent), Ok(short), Ok(long)) =
        (exponent.parse::<i32>(), short.parse::<f64>(), long.parse::<f64>())
    else {
        return false;
    };
    short.is_finite()
        && (short - long).abs() <= 0.500_001 * 10f64.powf(f64::from(exponent) - places as f64)
}
