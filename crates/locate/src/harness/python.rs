//! Python needs no build: the driver makes each edit itself.

use anyhow::Result;

use crate::locate::edits::SourceEdit;
use crate::locate::source::ParsedSource;
use crate::locate::toolchain;
use crate::options::SubjectOptions;
use crate::program::{Launch, janitor};

pub(super) fn build(
    subject: &SubjectOptions,
    source: &ParsedSource,
    edits: &[SourceEdit],
) -> Result<Launch> {
    let mut launch = toolchain::python(subject, source, include_str!("../drivers/edited.py"))?;
    let edits = Vec::from_iter(edits.iter().map(|it| (it.range.start, it.range.end, &it.new)));
    let path = janitor::new_folder()?.join("edits.json");
    std::fs::write(&path, serde_json::to_vec(&edits)?)?;
    launch.words.push(path.into());
    Ok(launch)
}
