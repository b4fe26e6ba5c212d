//! Measures what an edit of the source does to the output for one input, and totals the results over all the inputs
//! that the edit has run on.

use std::collections::HashMap;
use std::fmt;

/// How the output of an edited source compares with that of the unedited source. The variants go from worst to
/// best.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum OutputChange {
    /// The edited program hangs. It is then not run on the remaining inputs.
    Hang,
    /// The edited program crashes or prints nothing.
    NoOutput,
    /// The output is the same wrong one as before.
    SameWrong,
    /// The output is wrong, differs from the earlier output, and is no nearer to the true answer.
    OtherWrong,
    /// The output is wrong, but differs from the true answer in fewer tokens than before.
    Nearer,
    /// The output is right.
    Right,
}

impl OutputChange {
    /// Classifies a wrong output, given the output of the unedited source and the true answer.
    pub fn of_wrong_output(output: &str, unedited: Option<&str>, expected: Option<&str>) -> Self {
        match unedited.zip(expected) {
            _ if output.trim().is_empty() => Self::NoOutput,
            Some((unedited, truth))
                if token_distance(output, truth) < token_distance(unedited, truth) =>
            {
                Self::Nearer
            }
            _ => Self::OtherWrong,
        }
    }
}

/// Counts the tokens of the longer text that have no match in the other text, ignoring their order.
fn token_distance(one: &str, other: &str) -> usize {
    // For each token, how many more times it occurs in `one` than in `other`.
    let mut surplus = HashMap::<&str, isize>::new();
    one.split_whitespace().for_each(|token| *surplus.entry(token).or_default() += 1);
    other.split_whitespace().for_each(|token| *surplus.entry(token).or_default() -= 1);
    // A `sign` of 1 counts the unmatched tokens of `one`, and -1 counts those of `other`.
    let unmatched =
        |sign: isize| surplus.values().map(|count| (sign * count).max(0) as usize).sum::<usize>();
    unmatched(1).max(unmatched(-1))
}

/// How many inputs one edit has run on, and what it did to them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effect {
    /// The inputs that the edit has run on and that the unedited source fails.
    pub failing: usize,
    /// The inputs that the edit has run on and that the unedited source passes.
    pub passing: usize,
    /// The failing inputs that now pass.
    pub fixed: usize,
    /// The failing inputs that now pass or come nearer to the true answer.
    pub nearer: usize,
    /// The failing inputs that now have a different output of any kind.
    pub changed: usize,
    /// The passing inputs that now fail.
    pub broken: usize,
    /// Whether the edited program hung on some input.
    hangs: bool,
}

impl Effect {
    /// Counts one more input. `failed` says whether the unedited source fails on that input.
    pub fn with_result(mut self, failed: bool, change: OutputChange) -> Self {
        self.hangs |= change == OutputChange::Hang;
        let one_if_at_least = |least| usize::from(change >= least);
        if failed {
            self.failing += 1;
            self.fixed += one_if_at_least(OutputChange::Right);
            self.nearer += one_if_at_least(OutputChange::Nearer);
            self.changed += one_if_at_least(OutputChange::OtherWrong);
        } else {
            self.passing += 1;
            self.broken += 1 - one_if_at_least(OutputChange::Right);
        }
        self
    }

    /// Scores from 0 to 1 how strongly the edit points at the bug. An edit that changes the outputs of failing inputs
    /// and breaks no passing input is probably near the bug, even if it fixes nothing.
    pub fn strength(self) -> f64 {
        // The constants that are added to the counts lower the score of an edit that has run on few inputs.
        let failing_share = |count: usize| (count as f64 / (self.failing as f64 + 0.5)).sqrt();
        let unbroken_share = 1.0 - (self.broken as f64 + 0.1) / (self.passing as f64 + 1.0);
        let unbroken_share = if self.hangs { unbroken_share / 2.0 } else { unbroken_share };
        // The weights add up to 1, and stronger evidence weighs more.
        (0.65 * failing_share(self.fixed)
            + 0.25 * failing_share(self.nearer)
            + 0.1 * failing_share(self.changed))
            * unbroken_share.powi(2)
    }

    /// Whether the edit fixes every failing input that it has run on, and breaks no passing one.
    pub fn is_perfect(self) -> bool {
        self.fixed > 0 && self.fixed == self.failing && self.broken == 0
    }

    /// Describes the effect of an edit on a crash whose right answer is not known. Such an edit may only hide the crash
    /// and leave a wrong output, so it is not said to fix anything.
    pub fn on_unchecked_crash(self) -> String {
        let inputs = share_of_inputs(self.fixed, self.failing, "failing");
        format!(
            "stops the error on {inputs}, but the output could not be checked and may still be wrong"
        )
    }
}

/// An effect is shown as the rest of a sentence whose subject is the edit, as in "fixes all 32 failing inputs".
impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { failing, passing, fixed, nearer, changed, broken, hangs } = *self;
        let failing_inputs = |count| share_of_inputs(count, failing, "failing");
        match (fixed, nearer) {
            (0, 0) => write!(f, "changes the wrong output of {}", failing_inputs(changed)),
            (0, _) => write!(f, "gets nearer to the answer on {}", failing_inputs(nearer)),
            _ => write!(f, "fixes {}", failing_inputs(fixed)),
        }?;
        match (broken, passing) {
            (_, 0) => write!(f, ", but was tried on no passing input"),
            (0, _) => write!(f, " and breaks no passing one"),
            _ => write!(f, ", but breaks {}", share_of_inputs(broken, passing, "passing")),
        }?;
        f.write_str(if hangs { "; it then hangs on one input" } else { "" })
    }
}

/// Describes `count` of `total` inputs, as in `all 32 failing inputs` or `3 of 64 passing inputs`.
fn share_of_inputs(count: usize, total: usize, adjective: &str) -> String {
    match total {
        1 => format!("the one {adjective} input that was tried"),
        2 if count == 2 => format!("both {adjective} inputs"),
        _ if count == total => format!("all {total} {adjective} inputs"),
        _ => format!("{count} of {total} {adjective} inputs"),
    }
}
