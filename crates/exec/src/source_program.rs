//! A source with all that is needed to build and run it, so that it can be built again in other ways.

use anyhow::{Result, ensure};
use gridcheck_engine::{Deadline, Starter};

use crate::executable::{Convention, Executable};
use crate::process::Limits;
use crate::session::Session;
use crate::source::Source;
use crate::toolchain::{Build, BuildOptions, Driver, DriverBuild};

/// One of the user's programs, before it is built.
#[derive(Clone)]
pub struct SourceProgram {
    /// What messages call the program.
    pub name: String,
    /// The source.
    pub source: Source,
    /// How to build the source.
    pub options: BuildOptions,
    /// The limits of each run.
    pub limits: Limits,
    /// How each run is called.
    pub convention: Convention,
}

impl SourceProgram {
    /// Builds the source, with servers for warm starts unless the options say otherwise.
    pub fn build(&self, session: &Session) -> Result<Starter<Executable>> {
        let launch = self.source.toolchain.build(&self.prepare(session)?)?;
        Ok(Executable::program(
            session,
            self.name.clone(),
            launch,
            self.limits,
            self.convention.clone(),
        ))
    }

    /// Builds the source with the same compiler and flags, but under the control of a driver.
    pub fn build_with_driver(
        &self,
        session: &Session,
        driver: Driver,
        deadline: Deadline,
    ) -> Result<DriverBuild> {
        self.source.toolchain.build_with_driver(&self.prepare(session)?, driver, deadline)
    }

    /// The same program with sanitizers, unless it has them already or its language has none.
    pub fn with_sanitizers(&self) -> Option<Self> {
        let can_add = self.source.toolchain.has_sanitizers() && !self.options.sanitize;
        can_add.then(|| Self {
            options: BuildOptions { sanitize: true, ..self.options.clone() },
            ..self.clone()
        })
    }

    /// The same program with other text in its source. See [`Source::with_text`].
    pub fn with_text(&self, text: String) -> Self {
        Self { source: self.source.with_text(text), ..self.clone() }
    }

    fn prepare<'a>(&'a self, session: &'a Session) -> Result<Build<'a>> {
        ensure!(
            self.source.toolchain.has_sanitizers() || !self.options.sanitize,
            "--sanitize works only for C and C++"
        );
        Build::new(session, &self.source, &self.options, self.limits.memory)
    }
}
