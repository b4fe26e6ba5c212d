//! Python needs no build: the driver makes each edit itself.

use anyhow::Result;

use crate::locate::edits::Edit;
use crate::locate::source::Source;
use crate::options::SubjectOptions;
use crate::program::{self, BuildOptions, Launch, janitor};

pub(super) fn build(subject: &SubjectOptions, source: &Source, edits: &[Edit]) -> Result<Launch> {
    let mut launch = launch(subject, source, include_str!("../drivers/edited.py"))?;
    let edits = Vec::from_iter(edits.iter().map(|it| (it.range.start, it.range.end, &it.new)));
    let path = janitor::new_folder()?.join("edits.json");
    std::fs::write(&path, serde_json::to_vec(&edits)?)?;
    launch.words.push(path.into());
    Ok(launch)
}

/// Starts a driver in the subject's interpreter, with a copy of the source and the folder of its
/// modules for arguments.
pub(in crate::locate) fn launch(
    subject: &SubjectOptions,
    source: &Source,
    driver: &str,
) -> Result<Launch> {
    let folder = janitor::new_folder()?;
    let (script, copy) = (folder.join("gridcheck-driver.py"), folder.join("gridcheck-subject.py"));
    std::fs::write(&script, driver)?;
    std::fs::write(&copy, &source.text)?;
    let (compiler, flags) = (subject.compiler.as_deref(), subject.flags.as_deref());
    let mut launch = program::build(
        &script,
        BuildOptions { compiler, flags, cold: true, ..BuildOptions::default() },
    )?;
    launch
        .words
        .extend([copy.into(), std::path::absolute(&source.path)?.with_file_name("").into()]);
    Ok(launch)
}
