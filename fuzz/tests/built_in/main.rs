//! The engine through its public interface, with no process.

mod cases;
mod common;
mod faults;
mod outputs;
mod shrinking;
mod steering;
mod strategies;
mod whole_runs;
