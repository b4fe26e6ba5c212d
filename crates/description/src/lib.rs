//! What an input is: descriptions, values, reading, writing and rules.
//!
//! ```
//! use gridcheck_description::Description;
//!
//! let rooms = Description::parse("n: 1..9  m: 1..9\nmap: grid(n, m, \".#\")").unwrap();
//! let input = rooms.read("1 2 \r\n.#").unwrap();
//! assert_eq!(rooms.write(&input), "1 2\n.#\n");
//! assert!(rooms.read("1 2\n.?\n").is_err());
//! ```

mod arithmetic;
mod case;
mod context;
mod description;
mod eval;
mod expr;
mod folds;
mod graph;
mod grid;
mod implied;
mod layout;
pub mod limits;
mod measure;
mod mistake;
mod notation;
mod parse;
mod read;
pub mod regions;
mod roles;
mod rules;
mod table;
mod write;

pub use arithmetic::{Extremes, Operator, is_prime};
pub use case::{Case, Number, Round, Slot, Spot, Value};
pub use context::{Binding, Context, Memo, Stop};
pub use description::*;
pub use eval::Members;
pub use expr::{Access, Comparison, Expr, Fold, Loop, Node, Over, RoundPath, Series, Set};
pub use folds::Bindings;
pub use graph::{Components, Edge, Ends, Graph, GraphRule, link};
pub use grid::Grid;
pub use layout::{Block, Element, Line, Part, Repeat, Walker};
pub use measure::Measure;
pub use mistake::{Mistake, Span};
pub use notation::{Notation, Places};
pub use parse::MAX_DESCRIPTION_BYTES;
pub use read::{InputError, MAX_INPUT_BYTES};
pub use rules::{Breach, Cause};
pub use table::Table;
pub use write::Piece;

/// A lazy sequence that a function pointer can return.
pub type Stream<'a, T> = Box<dyn Iterator<Item = T> + 'a>;
