//! Python.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use gridcheck_fuzz::builtin::Method;
use gridcheck_fuzz::run::Start;
use regex_lite::Regex;

use super::Builder;
use crate::program::{Launch, Limits, Server, run_tool};

/// The name and the code of each server's module.
const FORKED: (&str, &str) = ("gridcheck_forked", include_str!("servers/gridcheck_forked.py"));
const SHARED: (&str, &str) = ("gridcheck_shared", include_str!("servers/gridcheck_shared.py"));

impl Builder<'_> {
    pub(super) fn python(&self) -> Result<Launch> {
        let source = self.write_own("source.py", &self.bytes)?;
        let mut launch = self.launch(Vec::new(), &source);
        // `python3` is often a version manager's script, which is slower than most cases.
        let check = "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(sys.executable)";
        let interpreter =
            self.demand(self.compile(&[], &words!["-c", check, &source])?, &launch)?;
        let mut interpreter = words![interpreter.trim_end()];
        interpreter.extend(
            self.compiler[1..]
                .iter()
                .cloned()
                .chain(self.flags.iter().map(Into::into))
                .chain(["-B".into()]),
        );
        let script = match self.options.method {
            None => words![source],
            Some(Method { class, name }) => words![
                self.write_own("driver.py", include_str!("drivers/driver.py"))?,
                source,
                class,
                name
            ],
        };
        if !self.options.cold {
            launch.servers = self.python_servers(&interpreter, &script)?;
        }
        launch.words = [interpreter, script].concat();
        // Containers often set this, and it would hide a missing flush.
        launch.environment.push(("PYTHONUNBUFFERED", "".into()));
        let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let inherited = std::env::split_paths(&inherited)
            .filter(|path| path != Path::new(""))
            .flat_map(std::path::absolute);
        launch.environment.extend(
            std::env::join_paths(inherited.chain([self.home.clone()]))
                .ok()
                .map(|paths| ("PYTHONPATH", paths)),
        );
        Ok(launch)
    }

    fn python_servers(&self, interpreter: &[OsString], script: &[OsString]) -> Result<Vec<Server>> {
        self.write("gridcheck_script.py", include_str!("servers/gridcheck_script.py"))?;
        // A server is a module of its own, so that `__main__` is left as the script would find it.
        let server = |start, (module, code): (&str, &str), libraries: Vec<&str>| {
            self.write(&format!("{module}.py"), code)?;
            let first = self.write(
                &format!("start-{module}.py"),
                format!("__import__('{module}').serve(globals())"),
            )?;
            anyhow::Ok(Server::new(
                start,
                [interpreter, &words![first, libraries.join(",")], script].concat(),
            ))
        };
        let libraries = self.imports().into_iter().filter(|name| self.is_library(name)).collect();
        let mut servers = vec![server(Start::Forked, FORKED, libraries)?];
        // A driver loads the source as a module, flags may change the streams, and a neighbour may stand in for a library.
        if self.options.method.is_none() && self.flags.is_empty() && self.compiler.len() == 1 {
            let screen =
                self.write_own("screen.py", include_str!("servers/gridcheck_screen.py"))?;
            let screening = [interpreter, &words![screen, &script[0]]].concat();
            let screened = run_tool(Launch::new(screening).command(), Limits::GENEROUS)?;
            let libraries = Vec::from_iter(screened.stdout.split_whitespace());
            if screened.succeeded() && libraries.iter().all(|name| self.is_library(name)) {
                servers.push(server(Start::Shared, SHARED, libraries)?);
            }
        }
        Ok(servers)
    }

    fn imports(&self) -> Vec<&str> {
        let imports = Regex::new(r"(?m)(?:^|;)[ \t]*(?:from +([\w.]+) +import|import +([\w., ]+))")
            .expect("a valid pattern");
        let lists = Vec::from_iter(
            imports.captures_iter(&self.code).filter_map(|it| it.get(1).or(it.get(2))),
        );
        lists
            .into_iter()
            .flat_map(|list| list.as_str().split(','))
            .filter_map(|name| name.split_whitespace().next())
            .collect()
    }

    /// The user's own modules have globals and may read input, so no server loads them.
    fn is_library(&self, module: &str) -> bool {
        let own = self.home.join(module.split('.').next().unwrap_or_default());
        !own.is_dir() && !own.with_extension("py").exists()
    }
}
