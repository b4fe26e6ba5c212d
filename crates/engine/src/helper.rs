//! The programs that help to judge a solution, as a problem names them.

use std::fmt;
use std::path::PathBuf;

/// What a helper does in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HelperRole {
    /// Gives the answers that we believe.
    Reference,
    /// Accepts or refuses each input.
    Validator,
    /// Accepts or refuses each output.
    Checker,
    /// Prints an input for a seed.
    Generator,
}

impl HelperRole {
    /// Every role.
    pub const ALL: [Self; 4] = [Self::Reference, Self::Validator, Self::Checker, Self::Generator];
}

impl fmt::Display for HelperRole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Reference => "reference",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Generator => "generator",
        })
    }
}

/// A helper that has been named, and not yet built.
#[derive(Clone, Debug)]
pub struct Helper {
    /// Where the program is.
    pub program: HelperProgram,
    /// The compiler for a source, if it is not the usual one.
    pub compiler: Option<String>,
    /// More flags for that compiler.
    pub flags: Option<String>,
    /// Whether a checker or validator follows Kattis's conventions, and not testlib's.
    pub is_kattis: bool,
}

/// Where a helper's program is.
#[derive(Clone, Debug)]
pub enum HelperProgram {
    /// A source file or an executable.
    File(PathBuf),
    /// A command line, to be split as a shell would split it.
    Command(String),
}

impl Helper {
    /// A helper with the usual compiler and testlib's conventions.
    pub fn new(program: HelperProgram) -> Self {
        Self { program, compiler: None, flags: None, is_kattis: false }
    }
}
