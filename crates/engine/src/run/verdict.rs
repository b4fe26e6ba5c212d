//! What a whole run has shown. The exit status and the report's last line follow from it.

use super::Ledger;

/// The conclusion that can be drawn from a run's ledger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// Some case failed.
    Failed,
    /// The description has an open question, so nothing that was found blames or clears the program.
    Inconclusive,
    /// Every case was compared.
    AllAgree,
    /// No case failed, but some were not compared.
    NoFailure,
    /// There is a reference, and it answered no case at all.
    NoAnswer,
    /// No case was run.
    NothingRun,
}

impl Verdict {
    /// The verdict for the merged ledger of all stages.
    pub fn of(ledger: &Ledger) -> Self {
        match ledger {
            Ledger { failed_cases: 1.., .. } => Self::Failed,
            Ledger { cases: 0, .. } => Self::NothingRun,
            Ledger { uncompared_cases: 0, .. } => Self::AllAgree,
            Ledger { reference_cases: 0, .. } if ledger.has_cases_out_of_reach() => Self::NoAnswer,
            _ => Self::NoFailure,
        }
    }

    /// Whether the run passes. If nothing was compared, the result is an error message that says why.
    pub fn passes(self) -> Result<bool, &'static str> {
        match self {
            Self::Failed | Self::Inconclusive => Ok(false),
            Self::AllAgree | Self::NoFailure => Ok(true),
            Self::NoAnswer => Err(
                "nothing was compared: the reference ran out of time or memory on every case that it got. \
                 --timeout and --memory-limit give it more. To look only for crashes and exceeded limits, leave the reference out",
            ),
            Self::NothingRun => Err("nothing was compared: there was no case to run"),
        }
    }
}
