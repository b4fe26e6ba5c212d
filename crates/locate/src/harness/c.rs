//! Builds the edits of a C or C++ source: nearly all in one program, and the rest one by one.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use gridcheck_fuzz::run::Deadline;

use super::switched::Switched;
use crate::locate::edits::{Slip, SourceEdit};
use crate::locate::source::ParsedSource;
use crate::locate::toolchain::Compiler;
use crate::options::SubjectOptions;
use crate::program::Launch;

const DRIVER: &str = include_str!("../drivers/edited.c");

/// How often the edits that do not compile are taken out before we give up.
const ROUNDS: usize = 8;

/// Each edit that is built apart costs about as much as all others together.
const MOST_APART: usize = 8;

/// The edits that no switch can make, such as that of a type. Each is built when it is first run.
pub(super) struct SeparateBuilds<'a> {
    compiler: Compiler<'a>,
    source: &'a ParsedSource,
    edits: &'a [SourceEdit],
    /// It holds nothing for one that does not compile, or is not worth a build.
    launches: BTreeMap<usize, OnceLock<Option<Launch>>>,
}

impl SeparateBuilds<'_> {
    pub fn has(&self, edit: usize) -> bool {
        self.launches.contains_key(&edit)
    }

    pub fn launch(&self, edit: usize, deadline: Deadline) -> Option<&Launch> {
        let build = || {
            let text = self.edits[edit].applied(self.source);
            self.compiler.build(&text, DRIVER, &["-O0"], deadline).ok()?.ok()
        };
        (!deadline.has_passed()).then(|| self.launches[&edit].get_or_init(build).as_ref())?
    }
}

pub(super) fn build<'a>(
    subject: &SubjectOptions,
    source: &'a ParsedSource,
    edits: &'a [SourceEdit],
    deadline: Deadline,
) -> Result<(Launch, SeparateBuilds<'a>)> {
    let (compiler, mut switched) = (Compiler::new(subject, source)?, Switched::new(source, edits));
    let mut unswitched = switched.left_out();
    // A constant is far more often too small than off by one.
    unswitched.sort_by_key(|&at| {
        (edits[at].slip != Slip::NarrowType, edits[at].new.len() <= edits[at].range.len())
    });
    unswitched.truncate(MOST_APART);
    for _ in 0..ROUNDS {
        let text = switched.text();
        let errors = match compiler.build(&text.text, DRIVER, &["-O0"], deadline)? {
            Ok(launch) => {
                let never = switched.left_out().into_iter().map(|at| (at, OnceLock::from(None)));
                let launches =
                    never.chain(unswitched.into_iter().map(|at| (at, OnceLock::new()))).collect();
                return Ok((launch, SeparateBuilds { compiler, source, edits, launches }));
            }
            Err(lines) => lines,
        };
        switched.remove(&text, &errors);
    }
    bail!("the source does not build with our edits in it")
}
