//! Builds and starts the source as the subject was, but with one of our drivers.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Result, ensure};
use gridcheck_fuzz::run::Deadline;

use super::source::ParsedSource;
use crate::options::SubjectOptions;
use crate::program::{self, BuildOptions, End, Language, Launch, Limits, janitor, run_tool};

/// Starts a driver in the subject's interpreter. Its arguments are a copy of the source, the folder of
/// its modules, and the method to call or nothing.
pub(super) fn python(
    subject: &SubjectOptions,
    source: &ParsedSource,
    driver: &str,
) -> Result<Launch> {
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
    source: &'a ParsedSource,
    words: Vec<OsString>,
    flags: Vec<String>,
    pub sanitize: bool,
}

/// A program, or the lines of its text that the compiler's errors name.
type Built = Result<Launch, Vec<usize>>;

impl<'a> Compiler<'a> {
    pub fn new(subject: &SubjectOptions, source: &'a ParsedSource) -> Result<Self> {
        let compiler = subject.compiler.as_deref().unwrap_or(source.language.compiler());
        let flags = shell_words::split(subject.flags.as_deref().unwrap_or_default())?;
        Ok(Self {
            source,
            words: program::split_command("--compiler", compiler)?,
            flags,
            sanitize: subject.sanitize,
        })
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
        let (mut all, mut files) =
            program::c_arguments(&copy, &self.source.home()?, &self.words, self.source.method)?;
        let mut launch = Launch::new(vec![program.clone().into()]);
        all.extend(flags.iter().chain(&["-w"]).map(Into::into));
        if self.sanitize {
            all.extend(program::with_sanitizers(&mut launch));
            // Naming the frames of a report takes longer than a run may.
            launch.environment.iter_mut().for_each(|(_, options)| options.push(":symbolize=0"));
        }
        let compile = |arguments: &[OsString]| {
            // Only the end of standard error is kept, and every error is wanted.
            let mut command = Command::new("sh");
            command
                .args(["-c", r#"exec "$@" 2>&1"#, "sh"])
                .args(&self.words)
                .args(&all)
                .args(arguments);
            command.args(&self.flags).env("TMPDIR", &folder);
            run_tool(command, Limits { time: deadline.left(), ..Limits::GENEROUS })
        };
        let object = copy.with_extension("o");
        let mut finished =
            compile(&["-c".into(), files[0].clone(), "-o".into(), object.clone().into()])?;
        if finished.succeeded() {
            files[0] = program::hide_names(&object).into();
            files.extend([own.into(), "-o".into(), program.into(), "-lm".into()]);
            finished = compile(&files)?;
        }
        ensure!(finished.end != End::OutOfTime, "the build took more time than there was");
        let place = format!("{}:", self.name());
        let lines = finished
            .stdout
            .split(&place)
            .skip(1)
            .filter_map(|rest| rest.split(':').next()?.parse().ok());
        Ok(if finished.succeeded() { Ok(launch) } else { Err(lines.collect()) })
    }
}
