//! Builds a source file once, in a temporary folder, with a driver if it is a TopCoder class.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use gridcheck_fuzz::puzzle::Method;
use regex_lite::Regex;

use super::{Launch, Limits, java, split_command};
use crate::input::Input;
use crate::options::SubjectOptions;

/// A list of arguments of mixed types.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(OsString::from($word)),*] };
}

#[derive(Clone, Copy, PartialEq)]
enum Language {
    C,
    Cpp,
    Rust,
    Java,
    Python,
}

impl Language {
    fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Ok(match extension.to_lowercase().as_str() {
            "c" if extension == "c" => Self::C,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "java" => Self::Java,
            "py" => Self::Python,
            _ => bail!(
                "--source takes a .c, .cpp, .rs, .java or .py file; build {} yourself and use --cmd",
                path.display()
            ),
        })
    }

    fn compiler(self) -> &'static str {
        match self {
            Self::C => "cc",
            Self::Cpp => "c++",
            Self::Rust => "rustc",
            Self::Java => "javac",
            Self::Python => "python3",
        }
    }

    /// The source without its comments and strings, which may mention anything.
    fn code(self, text: &str) -> String {
        let noise = match self {
            Self::Python => r#"(?s)#[^\n]*|""".*?"""|'''.*?'''"#,
            _ => r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#,
        };
        Regex::new(noise).expect("a valid pattern").replace_all(text, " ").into()
    }
}

/// `method` is what the puzzle's judge calls, and `memory` the limit that the program will get.
pub fn build(
    path: &Path,
    options: &SubjectOptions,
    method: Option<Method>,
    memory: u64,
) -> Result<Launch> {
    let language = Language::of(path)?;
    let is_c = matches!(language, Language::C | Language::Cpp);
    ensure!(is_c || !options.sanitize, "--sanitize works only for C and C++");
    let text = Input::file(path)?.text().into_owned();
    let code = language.code(&text);
    let has_driver =
        matches!(language, Language::Cpp | Language::Java | Language::Python) && !options.no_driver;
    let folder = tempfile::Builder::new().prefix("gridcheck-").tempdir()?;
    let builder = Builder {
        path,
        home: std::path::absolute(path)?.with_file_name(""),
        text,
        folder: folder.path(),
        compiler: split_command(
            "--compiler",
            options.compiler.as_deref().unwrap_or(language.compiler()),
        )?,
        flags: shell_words::split(options.flags.as_deref().unwrap_or_default())
            .context("cannot split --flags")?,
        method: method.filter(|&method| has_driver && defines(&code, method)),
    };
    let launch = match language {
        Language::C => builder.c("solution.c", options.sanitize),
        Language::Cpp => builder.c("solution.cpp", options.sanitize),
        Language::Rust => builder.rust(),
        Language::Java => builder.java(&code, memory),
        Language::Python => builder.python(),
    }?;
    Ok(launch.keeping(folder))
}

fn defines(code: &str, Method { class, name }: Method) -> bool {
    let pattern = format!(r"(?s)\b(class|struct)\s+{class}\b.*\b{name}\b");
    Regex::new(&pattern).expect("a valid pattern").is_match(code)
}

struct Builder<'a> {
    path: &'a Path,
    /// The folder that the source came from, where its headers and modules are.
    home: PathBuf,
    text: String,
    folder: &'a Path,
    compiler: Vec<OsString>,
    flags: Vec<String>,
    /// What a driver must call, if the source needs one.
    method: Option<Method>,
}

impl Builder<'_> {
    fn c(&self, name: &str, sanitize: bool) -> Result<Launch> {
        let (source, binary) = (self.write(name, &self.text)?, self.folder.join("solution"));
        let mut launch = Launch::new(words![&binary]);
        let mut arguments = words!["-O2", "-DONLINE_JUDGE", "-iquote", &self.home, "-o", &binary];
        if sanitize {
            arguments.extend(words![
                "-g",
                "-fsanitize=address,undefined",
                "-fno-sanitize-recover=all"
            ]);
            // Contest code never frees anything, so a leak is no fault.
            launch.environment.push(("ASAN_OPTIONS", "detect_leaks=0:print_legend=0".into()));
            launch.overhead = 512 << 20;
        }
        match self.method {
            None => arguments.push(source.clone().into()),
            Some(Method { class, name }) => arguments.extend(words![
                format!("-DGRIDCHECK_CLASS={class}"),
                format!("-DGRIDCHECK_METHOD={name}"),
                self.write("bridge.cpp", include_str!("drivers/bridge.cpp"))?,
                self.write("driver.cpp", include_str!("drivers/driver.cpp"))?,
            ]),
        }
        arguments.push("-lm".into());
        self.compile(&source, arguments, [])?;
        Ok(launch)
    }

    fn rust(&self) -> Result<Launch> {
        let (source, binary) =
            (self.write("solution.rs", &self.text)?, self.folder.join("solution"));
        let mut arguments = words!["-Copt-level=3", "-o", &binary, &source];
        if !self.flags.iter().any(|flag| flag.starts_with("--edition")) {
            arguments.push("--edition=2021".into());
        }
        self.compile(&source, arguments, [])?;
        Ok(Launch::new(words![binary]))
    }

    fn java(&self, code: &str, memory: u64) -> Result<Launch> {
        let outline = java::Outline::of(code);
        let source = self.write(&outline.file_name(), &self.text)?;
        let mut arguments = words!["-encoding", "UTF-8", "-d", self.folder, &source];
        let entry = match self.method {
            None => outline.main_class().map(|class| words![class]),
            Some(Method { class, name }) => {
                arguments.push(
                    self.write(
                        "GridcheckDriver.java",
                        include_str!("drivers/GridcheckDriver.java"),
                    )?
                    .into(),
                );
                Some(words!["GridcheckDriver", outline.qualified(class), name])
            }
        };
        self.compile(&source, arguments, [])?;
        // Told the limit, the JVM collects its garbage before it gets there.
        let heap = format!("-Xmx{}m", (memory >> 20).clamp(8, 1 << 16));
        let runtime = Path::new(&self.compiler[0]).with_file_name("java");
        let mut launch = Launch::new(words![
            runtime,
            heap,
            "-Xss64m",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-cp",
            self.folder
        ]);
        launch.words.extend(
            entry.with_context(|| {
                format!("{} has no class with a main method", self.path.display())
            })?,
        );
        launch.overhead = 256 << 20;
        Ok(launch)
    }

    fn python(&self) -> Result<Launch> {
        let source = self.write("solution.py", &self.text)?;
        // `python3` is often a version manager's script, which is slower than most cases.
        let check = "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(sys.executable)";
        let interpreter = self.compile(&source, [], words!["-c", check, &source])?;
        let mut launch = Launch::new(words![interpreter.trim_end()]);
        launch
            .words
            .extend(self.compiler[1..].iter().cloned().chain(self.flags.iter().map(Into::into)));
        launch.words.push("-B".into());
        launch.words.extend(match self.method {
            None => words![source],
            Some(Method { class, name }) => words![
                self.write("driver.py", include_str!("drivers/driver.py"))?,
                source,
                class,
                name
            ],
        });
        let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let modules = std::env::split_paths(&inherited)
            .filter(|path| path != Path::new(""))
            .chain([self.home.clone()]);
        launch
            .environment
            .extend(std::env::join_paths(modules).ok().map(|paths| ("PYTHONPATH", paths)));
        Ok(launch)
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        std::fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// Runs the compiler with the user's flags between `before` and `after`, and gives its output.
    fn compile(
        &self,
        copy: &Path,
        before: impl IntoIterator<Item = OsString>,
        after: impl IntoIterator<Item = OsString>,
    ) -> Result<String> {
        let mut command = Command::new(&self.compiler[0]);
        command.args(&self.compiler[1..]).args(before).args(&self.flags).args(after);
        let original = self.path.display().to_string();
        let finished =
            super::run(command, "compiler", &[], Limits::GENEROUS).with_context(|| {
                format!("no compiler for {original}: install it, or name another with --compiler")
            })?;
        if !finished.succeeded() {
            let message =
                (finished.stdout + &finished.stderr).replace(&*copy.to_string_lossy(), &original);
            bail!(
                "{original} does not compile (--compiler and --flags change how it is built)\n{}",
                message.trim_end()
            );
        }
        Ok(finished.stdout)
    }
}
