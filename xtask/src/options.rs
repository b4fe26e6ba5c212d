//! The options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use gridcheck_fuzz::Puzzle;
use gridcheck_fuzz::campaign::STACK_SIZE;
use gridcheck_fuzz::generate::Generator;

use crate::Puzzles;

/// A batch of larger grids would break the bound on a campaign's memory.
const MAX_GENERATED_SIDE: u64 = 200;

pub fn find_puzzle(puzzles: Puzzles, name: &str) -> Result<&'static dyn Puzzle> {
    puzzles
        .iter()
        .copied()
        .find(|puzzle| puzzle.name() == name)
        .with_context(|| format!("there is no puzzle {name:?}; the puzzles are {}", names(puzzles)))
}

/// The puzzle of that name, or all of them.
pub fn select_puzzles(puzzles: Puzzles, name: Option<&str>) -> Result<Vec<&'static dyn Puzzle>> {
    name.map_or_else(|| Ok(puzzles.into()), |name| Ok(vec![find_puzzle(puzzles, name)?]))
}

fn names(puzzles: &[&dyn Puzzle]) -> String {
    Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.name())).join(", ")
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Subject (default: the built-in solver)")]
pub struct SubjectOptions {
    /// A planted bug; `list` names them
    #[arg(long, value_name = "NAME", group = "subject")]
    pub mutant: Option<String>,
    /// A program that reads cases on standard input and prints answers; run without a shell
    #[arg(long, value_name = "'PROGRAM ARGS'", group = "subject")]
    pub cmd: Option<String>,
    /// A C, C++, Rust, Java or Python file to build and run
    #[arg(long, value_name = "FILE", group = "subject")]
    pub source: Option<PathBuf>,
    /// Build C or C++ with ASan and UBSan; any report is a crash
    #[arg(long, requires = "source", conflicts_with_all = ["cmd", "mutant"])]
    pub sanitize: bool,
    /// The compiler, or for Python the interpreter
    #[arg(long, value_name = "'PROGRAM ARGS'", requires = "source", conflicts_with_all = ["cmd", "mutant"])]
    pub compiler: Option<String>,
    /// Flags for it, which follow and so override ours, such as -std=gnu++98
    #[arg(long, value_name = "'FLAGS'", allow_hyphen_values = true, requires = "source", conflicts_with_all = ["cmd", "mutant"])]
    pub flags: Option<String>,
    /// Run the source's own main even though it has the judge's class
    #[arg(long, requires = "source", conflicts_with_all = ["cmd", "mutant"])]
    pub no_driver: bool,
    /// Wall time for one case [default: 5s, or 2s for the built-in solver]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub timeout: Option<Duration>,
    /// Resident memory of a program and its children [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// Standard output of one process [default: 16MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub output_limit: Option<u64>,
    /// Fail on wrong answers that the judge accepts, which otherwise get a warning
    #[arg(long)]
    pub strict: bool,
}

impl SubjectOptions {
    pub fn mutant(name: Option<&str>) -> Self {
        Self { mutant: name.map(Into::into), ..Self::default() }
    }

    pub fn is_outside(&self) -> bool {
        self.cmd.is_some() || self.source.is_some()
    }

    /// Those of the `puzzles` that this subject solves.
    pub fn narrow(
        &self,
        mut puzzles: Vec<&'static dyn Puzzle>,
    ) -> Result<Vec<&'static dyn Puzzle>> {
        if let Some(name) = &self.mutant {
            let known = names(&puzzles);
            puzzles.retain(|puzzle| puzzle.mutants().iter().any(|mutant| mutant.name == name));
            ensure!(
                !puzzles.is_empty(),
                "there is no planted bug {name:?} for {known}; `list` names them"
            );
        }
        if self.is_outside() && puzzles.len() > 1 {
            bail!("a program solves one puzzle, so name one of {}", names(&puzzles));
        }
        Ok(puzzles)
    }

    /// The words that select this subject again.
    pub fn words(&self) -> Vec<String> {
        let values = [
            ("--mutant", self.mutant.clone()),
            ("--cmd", self.cmd.clone()),
            ("--source", self.source.as_deref().map(path_word)),
            ("--compiler", self.compiler.clone()),
            ("--flags", self.flags.clone()),
            ("--timeout", self.timeout.map(|time| humantime::format_duration(time).to_string())),
            ("--memory-limit", self.memory_limit.map(|bytes| format!("{bytes}B"))),
            ("--output-limit", self.output_limit.map(|bytes| format!("{bytes}B"))),
        ];
        let switches = [
            ("--sanitize", self.sanitize),
            ("--no-driver", self.no_driver),
            ("--strict", self.strict),
        ];
        let values = values.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
        values
            .flatten()
            .chain(switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.into()))
            .collect()
    }
}

/// A path as an argument that cannot be taken for a flag.
pub fn path_word(path: &std::path::Path) -> String {
    let word = path.display().to_string();
    if word.starts_with('-') { format!("./{word}") } else { word }
}

#[derive(Args)]
pub struct GeneratorOptions {
    /// A number, or a commit hash [default: random]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    pub seed: Option<u64>,
    /// Generate from one family only; `list` names them
    #[arg(long, value_name = "NAME")]
    pub family: Option<String>,
    /// The most rows and columns, 2 to 200 [default: the statement's limit]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(2..=MAX_GENERATED_SIDE))]
    pub max_side: Option<usize>,
}

impl GeneratorOptions {
    /// Seeds that we choose fit 53 bits, so that JSON readers keep them.
    pub fn choose_seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| rand::random_range(0..1 << 53))
    }

    /// Those of the `puzzles` that have the family. If none has, [`Self::generator`] says so.
    pub fn narrow(&self, mut puzzles: Vec<&'static dyn Puzzle>) -> Vec<&'static dyn Puzzle> {
        let has_it = |puzzle: &&dyn Puzzle| {
            puzzle.families().iter().any(|family| Some(family.name) == self.family.as_deref())
        };
        if puzzles.iter().any(has_it) {
            puzzles.retain(has_it);
        }
        puzzles
    }

    pub fn generator(&self, puzzle: &dyn Puzzle, seed: u64, legal: bool) -> Result<Generator> {
        let (mut generator, legend) = (Generator::new(puzzle, seed), puzzle.legend());
        let most = if legal { legend.statement_side } else { legend.max_side };
        generator.scope.legal = legal;
        generator.scope.max_side =
            self.max_side.map_or(legend.statement_side, |side| side.min(most));
        match &self.family {
            Some(family) => generator.only(puzzle, family),
            None => Ok(generator),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running and reporting")]
pub struct RunOptions {
    /// Threads, or processes at a time [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    pub jobs: Option<usize>,
    /// The budget for shrinking each failure
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = humantime::parse_duration)]
    pub shrink_time: Duration,
    /// The folder for failures
    #[arg(long, value_name = "DIR", default_value = "gridcheck-failures")]
    pub out: PathBuf,
    /// Print one JSON object instead of text
    #[arg(long)]
    pub json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

/// Sets up rayon's global pool. No number means all cores.
pub fn use_threads(jobs: Option<usize>) -> Result<()> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).stack_size(STACK_SIZE);
    pool.build_global().context("cannot start threads")
}

/// Digits that fit are a number. A hash gives its first 52 bits.
pub fn parse_seed(text: &str) -> Result<u64> {
    let is_hash = text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    match text.parse() {
        Ok(seed) => Ok(seed),
        Err(_) if is_hash => Ok(u64::from_str_radix(&text[..text.len().min(13)], 16)?),
        Err(_) => bail!("expected a whole number, or a commit hash of at least 7 digits"),
    }
}

pub fn parse_time(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(text)?;
    ensure!(!time.is_zero(), "the time must be more than zero");
    Ok(time)
}

/// A bare `256` means megabytes to some and bytes to others, so it is refused.
fn parse_size(text: &str) -> Result<u64> {
    ensure!(text.ends_with(char::is_alphabetic), "expected a size with its unit, such as 256MiB");
    let size = text.parse::<ByteSize>().map_err(anyhow::Error::msg)?.as_u64();
    ensure!(size > 0, "the size must be more than zero");
    Ok(size)
}
