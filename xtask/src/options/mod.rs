//! The options that several commands share.

mod generator;
mod helpers;
mod subject;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use clap::error::{ContextKind, ContextValue, ErrorKind};
pub use generator::GeneratorOptions;
pub use gridcheck_description::limits::{parse_budget, parse_size, parse_time};
pub use helpers::HelperOptions;
pub use subject::SubjectOptions;

/// The folder for failures, unless `--out` names another.
pub const DEFAULT_OUT: &str = "gridcheck-failures";

#[derive(Args)]
#[command(next_help_heading = "Running and reporting")]
pub struct RunOptions {
    /// How many programs to run at once [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = jobs_parser())]
    pub jobs: Option<usize>,
    /// The time limit for making each failing input smaller
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_budget)]
    pub shrink_time: Duration,
    /// The folder in which failing inputs are saved
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    pub out: PathBuf,
    #[command(flatten)]
    pub report: ReportOptions,
}

#[derive(Args, Default)]
pub struct ReportOptions {
    /// Print one JSON object instead of text
    #[arg(long)]
    pub json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also write the report as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write the report as Markdown, for example to $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

/// Parses `--seed` as a decimal number if it can, and otherwise as a commit hash of at least 7 hex
/// digits. The seed is then the hash's first 13 digits, since 52 bits stay exact in a JSON number.
pub fn parse_seed(text: &str) -> Result<u64> {
    let is_hash = text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    match text.parse() {
        Ok(seed) => Ok(seed),
        Err(_) if is_hash => Ok(u64::from_str_radix(&text[..text.len().min(13)], 16)?),
        Err(_) => bail!("expected a whole number, or a commit hash of at least 7 digits"),
    }
}

/// Formats a path as a command-line argument that cannot be mistaken for a flag.
pub fn path_argument(path: &std::path::Path) -> String {
    let argument = path.display().to_string();
    if argument.starts_with('-') { format!("./{argument}") } else { argument }
}

/// Reads the value of `--jobs`.
pub fn jobs_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

/// Adds a tip to the error for a flag that needs `--source` and is given with `--submission`. The
/// error alone suggests giving both.
pub fn with_tip_on_submissions(mut error: clap::Error) -> clap::Error {
    let mentions =
        |kind, flag| error.get(kind).is_some_and(|value| value.to_string().contains(flag));
    if error.kind() == ErrorKind::MissingRequiredArgument
        && mentions(ContextKind::InvalidArg, "--source")
        && mentions(ContextKind::Usage, "--submission")
    {
        let tip = "one of these flags applies only to --source, so give the submission's file as --source";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
