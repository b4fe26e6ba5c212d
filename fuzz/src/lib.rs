//! The engine of gridcheck, which starts no process and prints nothing. **This library has no stable
//! interface**: any release may change it. Depend on `gridcheck-solver`, `gridcheck-oracle` or the
//! command line instead.
//!
//! Imports run one way: [`builtin`] and [`shrink`] → [`run`] → [`generate`] → [`puzzle`] ← [`describe`].
//!
//! ```
//! use gridcheck_fuzz::builtin::{Native, Oracle, thief::THIEF};
//! use gridcheck_generate::Generator;
//! use gridcheck_fuzz::run::{Programs, TrialOptions};
//! use gridcheck_fuzz::Puzzle;
//!
//! let thief = Puzzle::built_in(&THIEF);
//! let (subject, oracle) = (Native::new(&THIEF, Some("exclusive-limit"))?, Oracle::new(&THIEF, None));
//! let (space, matching) = (thief.tolerated(), thief.matching());
//! let programs = Programs { subject: Some(&subject), reference: Some(&oracle), ..Programs::new(space, matching) };
//! let cases = Vec::from_iter((0..100).flat_map(|index| Generator::new(space, 1).case(space, index)).map(|it| it.0));
//! assert!(programs.trial(&cases, TrialOptions::default())?.failure().is_some());
//! # anyhow::Ok(())
//! ```

/// Whether a test has broken this place on purpose, to see that the simulation notices.
macro_rules! canary {
    ($name:ident) => {{
        #[cfg(test)]
        let is_broken = crate::simulation::Canary::$name.is_on();
        #[cfg(not(test))]
        let is_broken = false;
        is_broken
    }};
}

pub mod boards;
pub mod builtin;
mod interface;
pub mod run;
pub mod shrink;
#[cfg(test)]
mod simulation;
pub mod slowest;
pub mod targets;

pub use interface::{Corpus, Puzzle};
