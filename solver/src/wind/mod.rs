//! TopCoder SRM 164, "DesertWind".
//!
//! The traveller starts on `@`. Before each move an adversary picks one of eight winds; he then
//! moves to one of eight neighbours, never onto `X`, which takes 3 days straight into the wind and
//! 1 day otherwise. The answer is the days that he needs to reach an oasis `*` in the worst case.
//!
//! ```
//! use gridcheck_solver::wind::{self, Desert};
//!
//! let desert = Desert::new(&["--*", "@-*", "X--"])?;
//! assert_eq!(wind::days_needed(&desert), Some(2));
//!
//! let witness = wind::solve(&desert);
//! assert_eq!(witness.answer(), Some(2));
//! assert_eq!(Vec::from_iter(witness.days().take(3)), [Some(2), Some(1), Some(0)]);
//! # Ok::<(), gridcheck_solver::GridError>(())
//! ```

mod desert;
mod pasted;
mod read;
mod settle;

pub use desert::Desert;
pub use read::read;
pub use settle::{DayMap, days_needed, solve};
