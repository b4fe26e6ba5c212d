//! Go.

use anyhow::Result;

use super::{Build, Toolchain};
use crate::launch::Launch;

pub(super) struct Go;

impl Toolchain for Go {
    fn endings(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn default_compiler(&self) -> &'static str {
        "go"
    }

    fn build(&self, build: &Build) -> Result<Launch> {
        // Go shortens the paths in its messages, so it is told the user's name for the file.
        let name = format!(
            "//line {}:1\n",
            std::path::absolute(build.path)?.display().to_string().replace('\n', " ")
        );
        let (source, binary) = (
            build.write("solution.go", [name.as_bytes(), &build.source.bytes].concat())?,
            build.folder.join("solution"),
        );
        let mut launch = build.launch(words![&binary], &source);
        launch.overhead = 64 << 20;
        build.require(build.compile(&words!["build", "-o", binary], &words![source])?, &launch)?;
        Ok(launch)
    }
}
