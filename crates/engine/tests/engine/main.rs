//! The engine through its public interface, with scripted programs and no process.

mod common;
mod outputs;
mod shrinking;
mod steering;
mod strategies;
