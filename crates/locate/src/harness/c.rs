//! Builds the edits of a C or C++ source: nearly all in one program, and the rest one by one.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use gridcheck_engine::Deadline;
use gridcheck_exec::{Driver, DriverBuild, DriverPurpose, Launch};

use super::switched::Switched;
use crate::edits::{Slip, SourceEdit};
use crate::source::ParsedSource;
use crate::subject::Subject;

const DRIVER: Driver =
    Driver { code: include_str!("../drivers/edited.c"), purpose: DriverPurpose::RunEdits };

/// How often the edits that do not compile are taken out before we give up.
const ROUNDS: usize = 8;

/// Each edit that is built apart costs about as much as all others together.
const MOST_APART: usize = 8;

/// The edits that no switch can make, such as that of a type. Each is built when it is first run.
pub(super) struct SeparateBuilds<'a> {
    subject: Subject<'a>,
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
            match self.subject.build_with_driver(text, DRIVER, deadline).ok()? {
                DriverBuild::Built { launch, .. } => Some(launch),
                DriverBuild::Errors(_) => None,
            }
        };
        (!deadline.has_passed()).then(|| self.launches[&edit].get_or_init(build).as_ref())?
    }
}

pub(super) fn build<'a>(
    subject: Subject<'a>,
    source: &'a ParsedSource,
    edits: &'a [SourceEdit],
    deadline: Deadline,
) -> Result<(Launch, SeparateBuilds<'a>)> {
    let mut switched = Switched::new(source, edits);
    let mut unswitched = switched.left_out();
    // A constant is far more often too small than off by one.
    unswitched.sort_by_key(|&at| {
        (edits[at].slip != Slip::NarrowType, edits[at].new.len() <= edits[at].range.len())
    });
    unswitched.truncate(MOST_APART);
    for _ in 0..ROUNDS {
        let text = switched.text();
        let errors = match subject.build_with_driver(text.text.clone(), DRIVER, deadline)? {
            DriverBuild::Built { launch, .. } => {
                let never = switched.left_out().into_iter().map(|at| (at, OnceLock::from(None)));
                let launches =
                    never.chain(unswitched.into_iter().map(|at| (at, OnceLock::new()))).collect();
                return Ok((launch, SeparateBuilds { subject, source, edits, launches }));
            }
            DriverBuild::Errors(lines) => lines,
        };
        switched.remove(&text, &errors);
    }
    bail!("the source does not build with our edits in it")
}
