//! JavaScript, under Node.

use anyhow::Result;

use super::{Build, Toolchain};
use crate::launch::Launch;
use crate::stack;

pub(super) struct JavaScript;

impl Toolchain for JavaScript {
    fn endings(&self) -> &'static [&'static str] {
        &["js", "mjs", "cjs"]
    }

    fn default_compiler(&self) -> &'static str {
        "node"
    }

    fn has_single_quoted_strings(&self) -> bool {
        true
    }

    /// The source runs where it lies, since Node finds modules and their kind by the file's place.
    fn build(&self, build: &Build) -> Result<Launch> {
        let source = std::path::absolute(build.path)?;
        // Node must notice the end of the stack before the system does.
        let stack = stack::size(build.memory).min(if cfg!(target_os = "macos") {
            8 << 20
        } else {
            1 << 30
        });
        let heap = (build.memory >> 20).clamp(64, 1 << 16);
        let words = [
            build.compiler.clone(),
            words![
                format!("--stack-size={}", (stack >> 10) / 8 * 7),
                format!("--max-old-space-size={heap}")
            ],
            build.flags.iter().map(Into::into).collect(),
            words![&source],
        ];
        let mut launch =
            Launch { keeps_folder: true, ..build.launch(words.concat(), &source) }.moved()?;
        launch.overhead = 128 << 20;
        build.require(build.compile(&[], &words!["--check", source])?, &launch)?;
        Ok(launch)
    }
}
