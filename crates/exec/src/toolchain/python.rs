//! The toolchain for Python.
//!
//! Starting an interpreter takes longer than most test cases. So a script normally runs *warm*, from a *server* that
//! has already loaded the script and its libraries. The servers' code is in `servers/`.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use gridcheck_engine::{Method, Start};
use regex_lite::Regex;

use super::{Build, Driver, DriverBuild, Syntax, Toolchain};
use crate::launch::{Launch, Server};
use crate::process::{Limits, run_tool};

/// The module name and the code of the server that forks for each run.
const FORK_SERVER: (&str, &str) = ("gridcheck_forked", include_str!("servers/gridcheck_forked.py"));
/// The module name and the code of the server whose runs share one interpreter.
const SHARED_SERVER: (&str, &str) =
    ("gridcheck_shared", include_str!("servers/gridcheck_shared.py"));

pub(super) struct Python;

impl Toolchain for Python {
    fn endings(&self) -> &'static [&'static str] {
        &["py", "py3", "py2"]
    }

    fn default_compiler(&self) -> &'static str {
        "python3"
    }

    /// Matches a `#` comment or a triple-quoted string. Such strings are mostly docstrings, so they count as comments.
    fn comment_pattern(&self) -> &'static str {
        r#"#[^\n]*|""".*?"""|'''.*?'''"#
    }

    fn has_single_quoted_strings(&self) -> bool {
        true
    }

    fn can_call_method(&self) -> bool {
        true
    }

    fn syntax(&self) -> Option<Syntax> {
        Some(Syntax::Python)
    }

    fn build(&self, build: &Build) -> Result<Launch> {
        // A program of several files may look for the others beside `__file__`, so it runs from its original path and
        // not from a copy. An edited source, such as a suggested fix, exists only as a copy.
        let is_edited = || std::fs::read(build.path).is_ok_and(|saved| saved != build.source.bytes);
        let source = if build.options.more_sources.is_empty() || is_edited() {
            build.write_own("source.py", &build.source.bytes)?
        } else {
            std::path::absolute(build.path)?
        };
        let Interpreter { mut launch, is_python_2 } =
            interpreter(build, &source, &build.source_folder)?;
        let script = match build.method {
            None => words![source],
            Some(Method { class, name }) => {
                words![
                    build.write_own("driver.py", include_str!("drivers/driver.py"))?,
                    source,
                    class,
                    name
                ]
            }
        };
        // The servers are written in Python 3.
        if !build.options.cold && !is_python_2 {
            launch.servers = servers(build, &launch.words, &script)?;
        }
        launch.words.extend(script);
        Ok(launch)
    }

    fn build_with_driver(&self, build: &Build, driver: Driver) -> Result<DriverBuild> {
        let script = build.write_own("locate.py", driver.code)?;
        let source = build.write_own("source.py", &build.source.bytes)?;
        // The driver adds the source's folder to `sys.path` itself, later on, so that none of the user's modules hides
        // a library that the driver imports.
        let mut launch = interpreter(build, &script, &build.folder)?.launch;
        let method = build
            .method
            .map_or(String::new(), |method| format!("{}().{}", method.class, method.name));
        launch.words.extend(words![script, source, &build.source_folder, method]);
        Ok(DriverBuild::Built { launch, imports: Vec::new() })
    }
}

/// The Python interpreter that will run a script.
struct Interpreter {
    /// The interpreter's command line, still without the script's path.
    launch: Launch,
    is_python_2: bool,
}

/// Checks the syntax of a script, and finds its interpreter. The script can import from the folder `modules`.
fn interpreter(build: &Build, script: &Path, modules: &Path) -> Result<Interpreter> {
    let mut launch = build.launch(Vec::new(), script);
    // This one-line program compiles the script, and prints the major version and the real interpreter's path, as in
    // `3/usr/bin/python3`. We run that path directly, since `python3` is often a version manager's wrapper that takes
    // longer than most test cases.
    let check = "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(str(sys.version_info[0]) + sys.executable)";
    let printed = build.require(build.compile(&[], &words!["-c", check, script])?, &launch)?;
    let (major_version, executable) = printed.split_at_checked(1).unwrap_or_default();
    // `-B` keeps Python from writing `__pycache__` folders beside the user's modules.
    launch.words = build.compiler_words(&[], &words!["-B"]);
    // A command of several words is kept, since a wrapper such as `uv run python` does more than
    // find the interpreter.
    if build.compiler.len() == 1 {
        launch.words[0] = executable.trim_end().into();
    }
    let option =
        build.options.option_prefix.map_or("the flags ".into(), |prefix| format!("{prefix}flags="));
    launch.hints.push((
        "int_max_str_digits",
        format!("Python converts numbers of at most 4,300 digits. If the judge has no such limit, call sys.set_int_max_str_digits(0), or use {option}'-X int_max_str_digits=0'\n"),
    ));

    // An empty value turns this variable off. Containers often set it, and unbuffered output would hide a missing
    // flush.
    launch.environment.push(("PYTHONUNBUFFERED", "".into()));
    let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
    let inherited = std::env::split_paths(&inherited)
        .filter(|path| path != Path::new(""))
        .flat_map(std::path::absolute);
    let paths = std::env::join_paths(inherited.chain([modules.into()]));
    launch.environment.extend(paths.ok().map(|paths| ("PYTHONPATH", paths)));
    Ok(Interpreter { launch: launch.with_absolute_paths()?, is_python_2: major_version == "2" })
}

/// The servers that can run the script, with the fastest last. `script` is the script's path and its arguments.
fn servers(build: &Build, interpreter: &[OsString], script: &[OsString]) -> Result<Vec<Server>> {
    build.write("gridcheck_script.py", include_str!("servers/gridcheck_script.py"))?;
    // A one-line entry script imports the server as a module. That keeps the server's names out of `__main__`, where
    // the user's script will run.
    let server = |start, (module, code): (&str, &str), libraries: Vec<&str>| {
        build.write(&format!("{module}.py"), code)?;
        let entry_script = build.write(
            &format!("start-{module}.py"),
            format!("__import__('{module}').serve(globals())"),
        )?;
        anyhow::Ok(Server::new(
            start,
            [interpreter, &words![entry_script, libraries.join(",")], script].concat(),
        ))
    };
    let code = build.source.code();
    let libraries = imports(&code).into_iter().filter(|name| is_library(build, name)).collect();
    let mut servers = vec![server(Start::Forked, FORK_SERVER, libraries)?];
    // Runs cannot share an interpreter if our driver for TopCoder-style classes loads the source as a module, if the
    // user's flags may change the streams, or if a module beside the source hides a library. In addition,
    // `gridcheck_screen.py` must find that the script leaves no state behind. It prints the script's imports if so.
    if build.method.is_none() && build.flags.is_empty() && build.compiler.len() == 1 {
        let screen_script =
            build.write_own("screen.py", include_str!("servers/gridcheck_screen.py"))?;
        let screen_command = [interpreter, &words![screen_script, &script[0]]].concat();
        let screen_result =
            run_tool(build.session, Launch::new(screen_command).command(), Limits::FOR_TOOLS)?;
        let libraries = Vec::from_iter(screen_result.stdout.split_whitespace());
        if screen_result.succeeded() && libraries.iter().all(|name| is_library(build, name)) {
            servers.push(server(Start::Shared, SHARED_SERVER, libraries)?);
        }
    }
    Ok(servers)
}

/// The modules that some code imports.
fn imports(code: &str) -> Vec<&str> {
    // Group 1 is the `a.b` of `from a.b import c`. Group 2 is the `a, b as c` of `import a, b as c`.
    let imports = Regex::new(r"(?m)(?:^|;)[ \t]*(?:from +([\w.]+) +import|import +([\w., ]+))")
        .expect("a valid pattern");
    let lists = Vec::from_iter(
        imports.captures_iter(code).filter_map(|found| found.get(1).or(found.get(2))),
    );
    lists
        .into_iter()
        .flat_map(|list| list.as_str().split(','))
        .filter_map(|name| name.split_whitespace().next())
        .collect()
}

/// Whether a module is a library, and not a file or folder beside the source. The user's own
/// modules have globals and may read input, so no server preloads them.
fn is_library(build: &Build, module: &str) -> bool {
    let local_path = build.source_folder.join(module.split('.').next().unwrap_or_default());
    !local_path.is_dir() && !local_path.with_extension("py").exists()
}
