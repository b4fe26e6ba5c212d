//! The command line, end to end. Tests that need Java or Python are ignored unless asked for.

mod check;
mod docs;
mod languages;
mod nothing_lost;
mod outside;
mod sandbox;
mod solve;
mod stored;
