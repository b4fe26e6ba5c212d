//! Builds a source file once, in a temporary folder, with a server for warm starts, and with a
//! driver if it is a TopCoder class.

/// A list of arguments of mixed types.
macro_rules! words {
    ($($word:expr),* $(,)?) => { Vec::from([$(std::ffi::OsString::from($word)),*]) };
}

mod c;
mod java;
mod others;
mod outline;
mod python;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
pub use c::{c_arguments, hide_names, with_sanitizers};
use gridcheck_fuzz::builtin::Method;
use regex_lite::Regex;

use super::{Language, Launch, Limits, janitor, run_tool, split_command};
use crate::interrupt;
use crate::store::File;

/// How to build a source.
#[derive(Clone, Copy, Default)]
pub struct BuildOptions<'a> {
    /// What stands before `compiler` and `flags` in the options that set them, if any do.
    pub prefix: Option<&'a str>,
    pub compiler: Option<&'a str>,
    pub flags: Option<&'a str>,
    pub sanitize: bool,
    /// Whether it gets no server.
    pub cold: bool,
    /// What the puzzle's judge calls, if the source may have a driver.
    pub method: Option<Method>,
    /// The limit that the program will get.
    pub memory: u64,
}

/// Whether the file's ending is that of a language that we build.
pub fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
}

pub fn build(path: &Path, options: BuildOptions) -> Result<Launch> {
    let Some(language) = Language::of(path) else {
        bail!(
            "a source is a .c, .cpp, .rs, .go, .java, .py or .js file; build {} yourself and use --cmd",
            path.display()
        );
    };
    ensure!(language.is_c() || !options.sanitize, "--sanitize works only for C and C++");
    let file = File::read(path)?;
    let code = language.code(&file.text());
    // A source may be in any encoding that its compiler knows, and only a byte-order mark trips one.
    let has_mark = [&b"\xef\xbb\xbf"[..], b"\xff\xfe", b"\xfe\xff"]
        .iter()
        .any(|mark| file.bytes.starts_with(mark));
    let prefix = options.prefix.unwrap_or_default();
    let builder = Builder {
        path,
        home: std::path::absolute(path)?.with_file_name(""),
        bytes: if has_mark { file.text().as_bytes().into() } else { file.bytes.clone() },
        folder: janitor::new_folder()?,
        compiler: split_command(
            &format!("{prefix}compiler"),
            options.compiler.unwrap_or(language.compiler()),
        )?,
        flags: shell_words::split(options.flags.unwrap_or_default())
            .with_context(|| format!("cannot split {prefix}flags"))?,
        options: BuildOptions {
            method: options.method.filter(|&it| has_method(language, &code, it)),
            ..options
        },
        code,
    };
    match language {
        Language::C => builder.c("c"),
        Language::Cpp => builder.c("cpp"),
        Language::Rust => builder.rust(),
        Language::Go => builder.go(),
        Language::Java => builder.java(),
        Language::Python => builder.python(),
        Language::JavaScript => builder.javascript(),
    }
}

/// Whether a source has what a judge calls, and so gets a driver. `code` is without comments and strings.
pub fn has_method(language: Language, code: &str, Method { class, name }: Method) -> bool {
    let pattern = format!(r"(?s)\b(class|struct)\s+{class}\b.*\b{name}\b");
    matches!(language, Language::Cpp | Language::Java | Language::Python)
        && Regex::new(&pattern).expect("a valid pattern").is_match(code)
}

struct Builder<'a> {
    path: &'a Path,
    /// The folder that the source came from, where its headers and modules are.
    home: PathBuf,
    bytes: Vec<u8>,
    code: String,
    folder: PathBuf,
    compiler: Vec<OsString>,
    flags: Vec<String>,
    options: BuildOptions<'a>,
}

/// What a compiler printed, if it succeeded, or else what it said.
type Compiled = Result<String, String>;

impl Builder<'_> {
    /// Our files have names that no neighbour of the source has, since they would hide it.
    fn own(&self, name: &str) -> PathBuf {
        self.folder.join(format!("gridcheck-{name}"))
    }

    fn write_own(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
        self.write(&format!("gridcheck-{name}"), bytes)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.folder.join(name);
        std::fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// Starts these words, and knows the `copy` of the source by the user's name.
    fn launch(&self, words: Vec<OsString>, copy: &Path) -> Launch {
        let alias = (copy.display().to_string(), self.path.display().to_string());
        Launch { aliases: vec![alias], ..Launch::new(words) }
    }

    /// Runs the compiler with the user's flags between `before` and `after`.
    fn compile(&self, before: &[OsString], after: &[OsString]) -> Result<Compiled> {
        let mut command = Command::new(&self.compiler[0]);
        // A compiler that we kill leaves its temporary files, so they go where ours are.
        command
            .args(&self.compiler[1..])
            .args(before)
            .args(&self.flags)
            .args(after)
            .env("TMPDIR", &self.folder);
        let finished = run_tool(command, Limits::GENEROUS);
        interrupt::check()?;
        let cure = self
            .options
            .prefix
            .map_or(String::new(), |prefix| format!(", or name another with {prefix}compiler"));
        let finished = finished.with_context(|| {
            format!("no compiler for {}: install it{cure}", self.path.display())
        })?;
        Ok(if finished.succeeded() {
            Ok(finished.stdout)
        } else {
            Err(finished.stdout + &finished.stderr)
        })
    }

    /// What the compiler printed, or an error with its message.
    fn demand(&self, compiled: Compiled, launch: &Launch) -> Result<String> {
        compiled.or_else(|message| {
            let (path, message) = (self.path.display(), launch.unalias(message));
            let cure = self.options.prefix.map_or("build it yourself to choose how".into(), |it| {
                format!("{it}compiler and {it}flags change how it is built")
            });
            bail!("{path} does not compile ({cure})\n{}", message.trim_end())
        })
    }
}
