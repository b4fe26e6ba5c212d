//! Formulas, as statements write them.

mod lexer;
mod reader;
mod series;
mod term;

pub use reader::{claim, terms};
pub use series::{ends, generalized};
pub use term::{ENDLESS, Op, Term};
