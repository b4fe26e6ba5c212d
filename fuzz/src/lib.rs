//! The internals of gridcheck. **This library has no stable interface**: any release may change it.
//! Depend on `gridcheck-solver`, `gridcheck-oracle` or the command line instead.
//!
//! A [`Source`](source::Source) supplies cases. A [`Referee`](referee::Referee) holds a
//! [`Subject`](subject::Subject) to the oracle on them, and a [`Campaign`](campaign::Campaign) does
//! that on every core. None of them knows which [`Puzzle`] it has.
//!
//! ```
//! use gridcheck_fuzz::generate::Generator;
//! use gridcheck_fuzz::{referee::Referee, subject::Native, thief::Thief};
//!
//! let subject = Native::new(&Thief, Some("exclusive-limit"))?;
//! let referee = Referee { puzzle: &Thief, subject: &subject, certifier: None };
//! let generator = Generator::new(&Thief, 1);
//! let cases = Vec::from_iter((0..100).map(|index| generator.case(&Thief, index)));
//! assert!(referee.trial(&cases)?.is_some());
//! # anyhow::Ok(())
//! ```

pub mod bytes;
pub mod campaign;
mod case;
pub mod edits;
pub mod enumerate;
pub mod failure;
pub mod generate;
mod grid;
pub mod puzzle;
pub mod referee;
pub mod source;
pub mod subject;
pub mod tally;
pub mod targets;
pub mod thief;
pub mod wind;

pub use case::{Answer, Case};
pub use grid::Grid;
pub use puzzle::Puzzle;

/// Every puzzle. A new one needs only a place in this list.
pub const PUZZLES: &[&dyn Puzzle] = &[&thief::Thief, &wind::Wind];
