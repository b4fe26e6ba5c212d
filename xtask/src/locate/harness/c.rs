//! Builds the edits of a C or C++ source: nearly all in one program, and the rest one by one.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use gridcheck_fuzz::run::Deadline;

use super::switched::Switched;
use crate::locate::edits::{Edit, Slip};
use crate::locate::source::Source;
use crate::options::SubjectOptions;
use crate::program::{Language, Launch, Limits, janitor, run_tool, split_command};

const DRIVER: &str = include_str!("../drivers/edited.c");

/// How often the edits that do not compile are taken out before we give up.
const ROUNDS: usize = 4;

/// Each edit that is built apart costs about as much as all others together.
const MOST_APART: usize = 8;

const COPY: &str = "gridcheck-subject";

/// Builds texts in the subject's way, each with one of our drivers.
pub(in crate::locate) struct Compiler {
    words: Vec<OsString>,
    flags: Vec<String>,
    extension: &'static str,
}

impl Compiler {
    pub fn new(subject: &SubjectOptions, source: &Source) -> Result<Self> {
        let mut words = split_command(
            "--compiler",
            subject.compiler.as_deref().unwrap_or(source.language.compiler()),
        )?;
        let home = std::path::absolute(&source.path)?.with_file_name("");
        words.extend([
            "-w".into(),
            "-DONLINE_JUDGE".into(),
            "-iquote".into(),
            home.clone().into(),
            "-idirafter".into(),
            home.into(),
        ]);
        let flags = shell_words::split(subject.flags.as_deref().unwrap_or_default())?;
        Ok(Self {
            words,
            flags,
            extension: if source.language == Language::C { "c" } else { "cpp" },
        })
    }

    /// The program, or the lines of the text that the compiler's errors name.
    pub fn build(
        &self,
        text: &str,
        driver: &str,
        flags: &[&str],
        deadline: Deadline,
    ) -> Result<Result<PathBuf, Vec<usize>>> {
        let folder = janitor::new_folder()?;
        let names = [COPY, "gridcheck-driver"].map(|stem| format!("{stem}.{}", self.extension));
        let paths = names.each_ref().map(|name| folder.join(name));
        std::fs::write(&paths[0], text)?;
        std::fs::write(&paths[1], driver)?;
        // Only the end of standard error is kept, and every error is wanted.
        let (mut command, program) = (Command::new("sh"), folder.join("program"));
        command.args(["-c", r#"exec "$@" 2>&1"#, "sh"]).args(&self.words).args(flags).args(&paths);
        command.arg("-o").arg(&program).arg("-lm").args(&self.flags).env("TMPDIR", &folder);
        let finished = run_tool(command, Limits { time: deadline.left(), ..Limits::GENEROUS })?;
        let places = finished.stdout.split(&format!("{}:", names[0])).skip(1).collect::<Vec<_>>();
        let lines = places.into_iter().filter_map(|rest| rest.split(':').next()?.parse().ok());
        Ok(if finished.succeeded() { Ok(program) } else { Err(lines.collect()) })
    }

    /// The name under which a text is compiled.
    pub fn name(&self) -> String {
        format!("{COPY}.{}", self.extension)
    }
}

/// The edits that no switch can make, such as that of a type. Each is built when it is first run.
pub(super) struct Apart<'a> {
    compiler: Compiler,
    source: &'a Source,
    edits: &'a [Edit],
    /// It holds nothing for one that does not compile, or is not worth a build.
    launches: BTreeMap<usize, OnceLock<Option<Launch>>>,
}

impl Apart<'_> {
    pub fn has(&self, edit: usize) -> bool {
        self.launches.contains_key(&edit)
    }

    pub fn launch(&self, edit: usize, deadline: Deadline) -> Option<&Launch> {
        let build = || {
            let text = self.edits[edit].applied(self.source);
            let program = self.compiler.build(&text, DRIVER, &["-O0"], deadline).ok()?.ok()?;
            Some(Launch::new(vec![program.into()]))
        };
        (!deadline.has_passed()).then(|| self.launches[&edit].get_or_init(build).as_ref())?
    }
}

pub(super) fn build<'a>(
    subject: &SubjectOptions,
    source: &'a Source,
    edits: &'a [Edit],
    deadline: Deadline,
) -> Result<(Launch, Apart<'a>)> {
    let (compiler, mut switched) = (Compiler::new(subject, source)?, Switched::new(source, edits));
    let mut unswitched = switched.left_out();
    // A constant is far more often too small than off by one.
    unswitched.sort_by_key(|&at| {
        (edits[at].slip != Slip::NarrowType, edits[at].new.len() <= edits[at].range.len())
    });
    unswitched.truncate(MOST_APART);
    for _ in 0..ROUNDS {
        let (text, edit_on_line) = switched.text();
        let errors = match compiler
            .build(&text, DRIVER, &["-O0"], deadline)
            .context("the compiler did not run")?
        {
            Ok(program) => {
                let never = switched.left_out().into_iter().map(|at| (at, OnceLock::from(None)));
                let launches =
                    never.chain(unswitched.into_iter().map(|at| (at, OnceLock::new()))).collect();
                return Ok((
                    Launch::new(vec![program.into()]),
                    Apart { compiler, source, edits, launches },
                ));
            }
            Err(lines) => lines,
        };
        let faulty =
            Vec::from_iter(errors.iter().filter_map(|line| edit_on_line.get(line).copied()));
        if deadline.has_passed() {
            bail!("building its edits takes more time; raise --locate-time");
        }
        switched.remove(&faulty);
    }
    bail!("the source does not build as a program of its own with our edits in it")
}
