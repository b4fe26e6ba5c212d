//! Rust, Go and JavaScript.

use std::process::Command;

use anyhow::Result;
use gridcheck_fuzz::run::Start;

use super::Builder;
use crate::program::{Launch, Limits, Server, run_tool, stack};

impl Builder<'_> {
    pub(super) fn rust(&self) -> Result<Launch> {
        let (source, binary) = (self.write_own("source.rs", &self.bytes)?, self.own("program"));
        let mut arguments = words!["-Copt-level=3", "-o", &binary, &source];
        if !self.flags.iter().any(|flag| flag.starts_with("--edition")) {
            arguments.push("--edition=2021".into());
        }
        let mut launch = self.launch(words![binary], &source);
        if !self.options.cold {
            // rustc links through `cc`, so that is there to build the server too.
            let (server, mut cc) = (self.own("warm.o"), Command::new("cc"));
            cc.args(["-O2", "-fPIC", "-c", "-o"])
                .arg(&server)
                .arg(self.write_own("warm.c", super::c::SERVER)?)
                .env("TMPDIR", &self.folder);
            let mut linking = words![
                format!("-Lnative={}", self.folder.display()),
                "-lstatic:+verbatim,+whole-archive=gridcheck-warm.o"
            ];
            linking
                .extend(cfg!(target_os = "linux").then(|| "-Ctarget-feature=+crt-static".into()));
            if run_tool(cc, Limits::GENEROUS).is_ok_and(|it| it.succeeded())
                && self.compile(&[arguments.clone(), linking].concat(), &[])?.is_ok()
            {
                return Ok(Launch {
                    servers: vec![Server::new(Start::Forked, launch.words.clone())],
                    ..launch
                });
            }
            launch.why_cold = Some("it does not link statically with our server".into());
        }
        self.demand(self.compile(&arguments, &[])?, &launch)?;
        Ok(launch)
    }

    pub(super) fn go(&self) -> Result<Launch> {
        // Go shortens the paths in its messages, so it is told the user's name for the file.
        let name = format!(
            "//line {}:1\n",
            std::path::absolute(self.path)?.display().to_string().replace('\n', " ")
        );
        let (source, binary) = (
            self.write("solution.go", [name.as_bytes(), &self.bytes].concat())?,
            self.folder.join("solution"),
        );
        let mut launch = self.launch(words![&binary], &source);
        launch.overhead = 64 << 20;
        self.demand(self.compile(&words!["build", "-o", binary], &words![source])?, &launch)?;
        Ok(launch)
    }

    /// It runs where it lies, since Node finds modules and their kind by the file's place.
    pub(super) fn javascript(&self) -> Result<Launch> {
        let source = std::path::absolute(self.path)?;
        // Node must notice the end of the stack before the system does.
        let stack = stack::size(self.options.memory).min(if cfg!(target_os = "macos") {
            8 << 20
        } else {
            1 << 30
        });
        let heap = (self.options.memory >> 20).clamp(64, 1 << 16);
        let words = [
            self.compiler.clone(),
            words![
                format!("--stack-size={}", (stack >> 10) / 8 * 7),
                format!("--max-old-space-size={heap}")
            ],
            self.flags.iter().map(Into::into).collect(),
            words![&source],
        ];
        let mut launch =
            Launch { keeps_folder: true, ..self.launch(words.concat(), &source) }.moved()?;
        launch.overhead = 128 << 20;
        self.demand(self.compile(&[], &words!["--check", source])?, &launch)?;
        Ok(launch)
    }
}
