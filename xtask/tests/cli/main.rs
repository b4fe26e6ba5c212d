//! End-to-end tests of the command line. Those that need Java, Go, Node, PyPy or Clang are ignored
//! by default.

mod accounted;
mod build_cache;
mod check;
mod described;
mod docs;
mod explanations;
mod habits;
mod init;
mod interactive;
mod judged;
mod languages;
mod limits;
mod locate;
mod maintainers;
mod nothing_lost;
mod outside;
mod package_as_reference;
mod package_validators;
mod packages;
mod sandbox;
mod several;
mod snapshots;
mod solve;
mod stored;
mod test_sets;
mod undefined;
mod verdicts;
