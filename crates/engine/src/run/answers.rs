//! Tells each case's answer from the next in an output, and from a label such as `Case #2:`.

use std::ops::Range;

use super::Matching;

/// Stands for an answer with no token.
pub const NOTHING: &str = "(nothing)";

/// The start of each case's answer, unless nothing shows where one ends.
pub(super) fn of_cases(output: &str, cases: usize) -> Option<Vec<String>> {
    let words = |text: &str| Vec::from_iter(text.split_ascii_whitespace().take(64)).join(" ");
    let answers = match labels(output, cases) {
        Some(labels) => {
            let ends = labels.iter().skip(1).map(|next| next.start).chain([output.len()]);
            Vec::from_iter(
                labels.iter().zip(ends).map(|(label, end)| words(&output[label.end..end])),
            )
        }
        None if cases == 1 || output.trim().is_empty() => vec![words(output); cases],
        None => {
            // Mostly each case has as many lines as the next.
            let lines =
                Vec::from_iter(output.lines().filter(|it| !it.trim().is_empty()).take(100_000));
            let each = lines.len().is_multiple_of(cases).then(|| lines.len() / cases)?;
            lines.chunks(each).map(|lines| words(&lines[..each.min(64)].join(" "))).collect()
        }
    };
    Some(answers.into_iter().map(|it| if it.is_empty() { NOTHING.into() } else { it }).collect())
}

/// Whether the output for so many cases is what their outputs are `apart`, where each counts from 1.
pub(super) fn are_same_but_for_labels(
    matching: Matching,
    cases: usize,
    whole: &str,
    apart: &str,
) -> bool {
    let labels = labels(whole, cases).unwrap_or_default();
    let is_label = |token: &str| {
        let at = token.as_ptr().addr() - whole.as_ptr().addr();
        labels
            .get(labels.partition_point(|label| label.end <= at))
            .is_some_and(|label| label.contains(&at))
    };
    // A rule such as `---` may stand only between cases.
    let is_rule = |token: &&str| !token.contains(char::is_alphanumeric) && !apart.contains(*token);
    let has_more = whole.split_ascii_whitespace().count() > apart.split_ascii_whitespace().count();
    let (whole, apart) = (
        whole.split_ascii_whitespace().filter(|it| !(has_more && is_rule(it))),
        apart.split_ascii_whitespace(),
    );
    whole.clone().count() == apart.clone().count()
        && whole.zip(apart).all(|(one, other)| matching.accepts(other, one) || is_label(one))
}

/// The bytes of each case's label: a line that starts with the case's number, or with words and it.
fn labels(output: &str, cases: usize) -> Option<Vec<Range<usize>>> {
    let (mut labels, mut at) = (Vec::new(), 0);
    for line in output.split_inclusive('\n') {
        let numbered = line.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ' || c == '#');
        let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
        let after = rest.strip_prefix(':').unwrap_or(rest);
        let is_marked = after != rest || line[..line.len() - numbered.len()].contains('#');
        // A number with no mark is a label only if others follow it, and never if it is the line.
        let is_label = is_marked
            || (cases > 1 && line.trim().contains(' ') && after.starts_with(char::is_whitespace));
        if is_label
            && labels.len() < cases
            && numbered[..numbered.len() - rest.len()].parse() == Ok(labels.len() + 1)
        {
            labels.push(at..at + line.len() - after.len());
        }
        at += line.len();
    }
    labels
        .first()
        .filter(|first| labels.len() == cases && output[..first.start].trim().is_empty())?;
    Some(labels)
}
