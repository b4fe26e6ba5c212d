//! The engine through its public interface, with no process.

mod cases;
mod common;
mod described;
mod faults;
mod forms;
mod grammar;
mod language;
mod outputs;
mod statements;
mod steering;
mod strategies;
mod structures;
mod whole_runs;
