//! Tells which of a package's programs cannot run on this machine, so that they are skipped and not blamed.

use gridcheck_engine::{ProgramKind, ProgramSpec};
use gridcheck_exec::{MissingCompiler, Source};
use gridcheck_package::PackageProgram;

/// Marks a program as unable to run if its language is not supported. A package holds only sources,
/// so a file with an unknown extension is not tried as an executable.
pub fn leave_out_other_languages(program: &mut PackageProgram) {
    if let Ok(ProgramKind::File(path)) = program.spec.as_ref().map(|spec| &spec.kind)
        && !Source::is_supported(path)
    {
        program.spec = Err("the language is not supported".into());
    }
}

/// Returns the reason for skipping a program, if its build failed only because its compiler is missing.
pub fn why_not_installed(spec: &ProgramSpec, error: &anyhow::Error) -> Option<String> {
    if !error.is::<MissingCompiler>() {
        return None;
    }
    Some(match (&spec.kind, &spec.compiler) {
        (_, Some(compiler)) => format!("{compiler} is not installed, or does not start"),
        (ProgramKind::Checktestdata(_), _) => {
            "checktestdata is not installed (`pip install checktestdata` provides it)".into()
        }
        _ => "its compiler is not installed".into(),
    })
}
