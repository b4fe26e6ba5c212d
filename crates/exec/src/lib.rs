//! Building, starting, limiting and stopping a program.
//!
//! This guards against accidents. It is not a security sandbox.

mod build;
mod executable;
mod fate;
mod group;
pub mod janitor;
mod language;
mod launch;
mod meter;
mod output;
mod process;
mod rulings;
mod spawn;
mod stack;
mod usage;
pub mod worker;
mod workspace;

pub use build::{
    BuildOptions, build, c_arguments, has_method, hide_names, is_source, with_sanitizers,
};
pub use executable::{Convention, Executable};
pub use fate::{sanitizers_cause, stop_line};
pub use language::Language;
pub use launch::{Launch, Server, split_command};
pub use process::{End, Finished, Limits, run_tool};
pub use workspace::run_once;
