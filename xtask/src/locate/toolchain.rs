//! Builds and starts the source as the subject was, but with one of our drivers.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use gridcheck_fuzz::run::Deadline;

use super::source::Source;
use crate::options::SubjectOptions;
use crate::program::{self, BuildOptions, Language, Launch, Limits, janitor, run_tool};

/// Starts a driver in the subject's interpreter. Its arguments are a copy of the source, the folder of
/// its modules, and the method to call or nothing.
pub(super) fn python(subject: &SubjectOptions, source: &Source, driver: &str) -> Result<Launch> {
    let folder = janitor::new_folder()?;
    let (script, copy) = (folder.join("gridcheck-locate.py"), folder.join("gridcheck-source.py"));
    std::fs::write(&script, driver)?;
    std::fs::write(&copy, &source.text)?;
    let (compiler, flags) = (subject.compiler.as_deref(), subject.flags.as_deref());
    let mut launch = program::build(
        &script,
        BuildOptions { compiler, flags, cold: true, ..BuildOptions::default() },
    )?;
    let method = source.method.map_or(String::new(), |it| format!("{}().{}", it.class, it.name));
    launch.words.extend([copy.into(), source.home()?.into(), method.into()]);
    Ok(launch)
}

/// That of C or C++.
pub(super) struct Compiler<'a> {
    source: &'a Source,
    words: Vec<OsString>,
    flags: Vec<String>,
}

/// A program, or the lines of its text that the compiler's errors name.
type Built = Result<PathBuf, Vec<usize>>;

impl<'a> Compiler<'a> {
    pub fn new(subject: &SubjectOptions, source: &'a Source) -> Result<Self> {
        let compiler = subject.compiler.as_deref().unwrap_or(source.language.compiler());
        let flags = shell_words::split(subject.flags.as_deref().unwrap_or_default())?;
        Ok(Self { source, words: program::split_command("--compiler", compiler)?, flags })
    }

    /// The name under which a text is compiled.
    pub fn name(&self) -> &'static str {
        if self.source.language == Language::C {
            "gridcheck-source.c"
        } else {
            "gridcheck-source.cpp"
        }
    }

    pub fn build(
        &self,
        text: &str,
        driver: &str,
        flags: &[&str],
        deadline: Deadline,
    ) -> Result<Built> {
        let folder = janitor::new_folder()?;
        let [copy, own, program] =
            [self.name(), &self.name().replace("source", "locate"), "program"]
                .map(|it| folder.join(it));
        std::fs::write(&copy, text)?;
        std::fs::write(&own, driver)?;
        let (usual, files) =
            program::c_arguments(&copy, &self.source.home()?, &self.words, self.source.method)?;
        // Only the end of standard error is kept, and every error is wanted.
        let mut command = Command::new("sh");
        command
            .args(["-c", r#"exec "$@" 2>&1"#, "sh"])
            .args(&self.words)
            .args(usual)
            .arg("-w")
            .args(flags);
        command
            .args(files)
            .arg(own)
            .arg("-o")
            .arg(&program)
            .arg("-lm")
            .args(&self.flags)
            .env("TMPDIR", &folder);
        let finished = run_tool(command, Limits { time: deadline.left(), ..Limits::GENEROUS })?;
        let place = format!("{}:", self.name());
        let lines = finished
            .stdout
            .split(&place)
            .skip(1)
            .filter_map(|rest| rest.split(':').next()?.parse().ok());
        Ok(if finished.succeeded() { Ok(program) } else { Err(lines.collect()) })
    }
}
