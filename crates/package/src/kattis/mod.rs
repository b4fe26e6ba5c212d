//! Reads a Kattis problem package, in the original ("legacy") version of the format or in the 2025 one.
//!
//! Kattis calls both a checker and an interactor an *output validator*. A package that has neither uses the *default
//! validator*, which compares outputs token by token.

mod data;
mod expectations;
mod manifest;
mod misplaced;
mod staging;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use data::DataReader;
use expectations::{Rules, Settings};
use gridcheck_description::{Setup, Tolerance};
use gridcheck_engine::{HelperRole, ProgramKind, ProgramSpec};
use manifest::Manifest;
use staging::Staging;

use crate::Package;
use crate::files::{self, ending, file_name};
use crate::programs::{self, Hints, Language, PackageProgram};
use crate::submission::{Strictness, Submission};

pub const MANIFEST: &str = "problem.yaml";

/// The kinds of problem whose submissions we cannot judge.
const UNSUPPORTED_TYPES: [&str; 2] = ["multi-pass", "submit-answer"];

/// The folders whose contents Kattis's own tools would check, but gridcheck does not.
const UNSUPPORTED_FOLDERS: [&str; 5] = [
    "data/invalid_output",
    "data/valid_output",
    "answer_validators",
    "static_validator",
    "graders",
];

/// Reads the parts of one Kattis package.
struct Reader<'a> {
    root: PathBuf,
    manifest: &'a Manifest,
    staging: Staging<'a>,
}

/// Fills in `package` from the files below its root. Programs that must be rewritten are copied into `scratch`.
pub fn read(package: &mut Package, scratch: &Path) -> Result<()> {
    let root = package.root.clone();
    let manifest = &Manifest::read(&root.join(MANIFEST))?;
    let reader = Reader {
        staging: Staging::new(&manifest.constants.clone().unwrap_or_default(), scratch),
        root,
        manifest,
    };
    package.timing = manifest.timing(reader.time_limit_from_file()?);
    package.memory_limit = manifest.memory_limit();
    package.output_limit = manifest.output_limit().unwrap_or(package.output_limit);
    package.statement = reader.statement()?;
    let validator_names = reader.read_input_validators(package)?;
    let checker_name = reader.read_output_validators(package)?;
    reader.read_tests(package, &validator_names, &checker_name)?;
    reader.read_submissions(package)?;
    package.unsupported.extend(misplaced::warning_about_ignored_files(&reader.root)?);
    package.unsupported.extend(misplaced::warnings_about_unjudged_folders(&package.submissions));
    for folder in UNSUPPORTED_FOLDERS {
        if !files::entries(&reader.root.join(folder))?.is_empty() {
            package.unsupported.push(format!("{folder}/ is not supported"));
        }
    }
    Ok(())
}

impl Reader<'_> {
    /// Reads the time limit from the file `.timelimit`, if the package has one.
    fn time_limit_from_file(&self) -> Result<Option<Duration>> {
        let path = self.root.join(".timelimit");
        if !path.is_file() {
            return Ok(None);
        }
        let limit = files::read_text(&path)?
            .trim()
            .parse()
            .ok()
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        limit
            .filter(|limit| !limit.is_zero())
            .with_context(|| format!("{}: expected a number of seconds", path.display()))
            .map(Some)
    }

    /// Reads the English statement, with the constants of `problem.yaml` filled in.
    fn statement(&self) -> Result<Option<String>> {
        let names = ["problem.en.tex", "problem.en.md", "problem.tex", "problem.md"];
        let mut paths = ["statement", "problem_statement"]
            .into_iter()
            .flat_map(|folder| names.map(|name| self.root.join(folder).join(name)));
        paths
            .find(|path| path.is_file())
            .map(|path| Ok(self.staging.with_constants(&files::read_text(&path)?)))
            .transpose()
    }

    /// Works out how to build an input or output validator. The inner error says why gridcheck cannot build it.
    fn validator_spec(&self, path: &Path) -> Result<Result<ProgramSpec, String>> {
        let staged = self.staging.stage(path, None)?;
        let spec = match ending(path) {
            // checktestdata and VIVA are languages that describe an input's format.
            "ctd" => return Ok(Ok(ProgramSpec::new(ProgramKind::Checktestdata(staged)))),
            "viva" => Err("VIVA is not supported".into()),
            shell @ ("sh" | "bash") => {
                let command =
                    shell_words::join([shell, &std::path::absolute(staged)?.to_string_lossy()]);
                Ok(ProgramSpec::new(ProgramKind::Command(command)))
            }
            _ => programs::kattis_spec(&staged, Hints::default())?,
        };
        Ok(spec.map(|spec| ProgramSpec { is_kattis: true, ..spec }))
    }

    /// Lists the programs in a folder, and skips the notes and shared headers that problem authors also keep there.
    fn programs_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = files::entries(folder)?;
        paths.retain(|path| {
            path.is_dir()
                || !(["h", "hpp", "md", "txt", "yaml"].contains(&ending(path))
                    || file_name(path) == "README")
        });
        Ok(paths)
    }

    /// Adds the input validators to the package, and returns their file names.
    fn read_input_validators(&self, package: &mut Package) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for folder in ["input_validators", "input_format_validators"] {
            for path in self.programs_in(&self.root.join(folder))? {
                package.validators.push(PackageProgram {
                    name: package.display_path(&path),
                    spec: self.validator_spec(&path)?,
                });
                names.push(file_name(&path));
            }
        }
        Ok(names)
    }

    /// Adds the checkers or the interactor to the package. Returns the file name of the first, or an empty text if
    /// there is none.
    fn read_output_validators(&self, package: &mut Package) -> Result<String> {
        let is_interactive = self.manifest.has_keyword("interactive");
        let is_required = is_interactive || self.manifest.has_keyword("custom");
        if self.manifest.is_legacy() && !is_required {
            return Ok(String::new());
        }
        // In the 2025 format, `output_validator/` is itself the program, unless it only wraps one folder. In the legacy
        // format, `output_validators/` holds any number of programs.
        let single = self.root.join("output_validator");
        let several = self.root.join("output_validators");
        let paths = match &self.programs_in(&single)?[..] {
            [] => self.programs_in(&several)?,
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![single],
        };
        if is_required && paths.is_empty() {
            let role = if is_interactive { HelperRole::Interactor } else { HelperRole::Checker };
            package.missing_helper = Some(role);
            return Ok(String::new());
        }
        for path in &paths {
            let spec =
                self.validator_spec(path)?.map_err(|why| anyhow!("{}: {why}", path.display()))?;
            package.checkers.push(spec);
        }
        if is_interactive {
            ensure!(
                paths.len() == 1,
                "{} says interactive, so there must be only one output validator",
                self.root.join(MANIFEST).display()
            );
            package.interactor = package.checkers.pop();
        }
        Ok(paths.first().map_or(String::new(), |path| file_name(path)))
    }

    /// Adds the tests and the invalid inputs to the package. `validators` and `checker` are file names, which the
    /// tests' settings may use to give arguments to one of those programs.
    fn read_tests(
        &self,
        package: &mut Package,
        validators: &[String],
        checker: &str,
    ) -> Result<()> {
        let data = &self.root.join("data");
        let checker_flags = &self.manifest.validator_flags.clone().unwrap_or_default().0;
        let is_legacy = self.manifest.is_legacy();
        let mut reader = DataReader {
            data,
            staging: &self.staging,
            validators,
            checker,
            checker_flags,
            is_legacy,
            left_out: Vec::new(),
        };
        package.tests = [reader.tests("sample")?, reader.tests("secret")?].concat();
        package.invalid_inputs = reader.tests("invalid_input")?;
        if let Some(first) = reader.left_out.first() {
            let count = reader.left_out.len();
            package.unsupported.push(format!("tests that give a submission arguments or files are not supported ({count}, such as {first})"));
        }
        ensure!(
            !package.tests.is_empty(),
            "{} has no test that gridcheck can run. If a tool generates the tests, run that first",
            data.display()
        );
        for test in &package.tests {
            let answer = test.input.with_extension("ans");
            ensure!(
                answer.is_file(),
                "{} is missing. Run an accepted submission on its .in file, and save the output under that name",
                answer.display()
            );
            if !package.needs_judging_program() {
                // The flags are applied to a throwaway value, only to report a bad flag early.
                apply_default_validator_flags(&mut Setup::default(), &test.checker_arguments)
                    .with_context(|| format!("the output validator's flags for {}, from problem.yaml or from its folder's settings", test.input.display()))?;
            }
        }
        Ok(())
    }

    /// Adds the submissions to the package with their expected verdicts, the accepted ones first.
    fn read_submissions(&self, package: &mut Package) -> Result<()> {
        let folder = self.root.join("submissions");
        let rules_file = folder.join("submissions.yaml");
        let rules = Rules::read(&rules_file)?;
        let strictness = match (self.manifest.is_legacy(), self.manifest.has_keyword("scoring")) {
            (true, false) => Strictness::FirstFailure,
            (true, true) => Strictness::FirstFailureOfEachGroup,
            (false, _) => Strictness::EveryTest,
        };
        let mut expects_message = false;
        for category_folder in files::entries(&folder)? {
            let category = file_name(&category_folder);
            for path in self.programs_in(&category_folder)? {
                let label = format!("{category}/{}", file_name(&path));
                let settings = match self.manifest.is_legacy() {
                    true => Settings {
                        expectations: expectations::of_legacy_folder(&category, strictness)?,
                        ..Settings::default()
                    },
                    false => rules
                        .settings(&label, &package.tests)
                        .with_context(|| rules_file.display().to_string())?,
                };
                expects_message |= settings.expects_message;
                let program = PackageProgram {
                    name: package.display_path(&path),
                    spec: self.submission_spec(&path, &settings)?,
                };
                // If no verdict is expected, running the rest of a group after a failure could not change the
                // result.
                let strictness = if settings.expectations.is_empty() {
                    Strictness::FirstFailureOfEachGroup
                } else {
                    strictness
                };
                package.submissions.push(Submission {
                    program,
                    label,
                    category: category.clone(),
                    expectations: settings.expectations,
                    strictness,
                });
            }
        }
        package.submissions.sort_by_key(|submission| !submission.is_accepted());
        if expects_message {
            package
                .unsupported
                .push("the key `message` of submissions.yaml is not supported".into());
        }
        Ok(())
    }

    /// Works out how to build a submission, together with the files that the package's `include/` folder adds for its
    /// language. The inner error says why gridcheck cannot build it.
    fn submission_spec(
        &self,
        path: &Path,
        settings: &Settings,
    ) -> Result<Result<ProgramSpec, String>> {
        if let Some(kind) = UNSUPPORTED_TYPES.iter().find(|kind| self.manifest.has_keyword(kind)) {
            return Ok(Err(format!("{kind} problems are not supported")));
        }
        let language = settings.language.as_deref().or(Language::of(path)?.map(Language::code));
        let included = language
            .into_iter()
            .chain(["default"])
            .map(|name| self.root.join("include").join(name))
            .find(|folder| folder.is_dir());
        let hints = Hints {
            original: Some(path),
            language: settings.language.as_deref(),
            entry_point: settings.entry_point.as_deref(),
            prefers_pypy: true,
        };
        programs::kattis_spec(&self.staging.stage(path, included.as_deref())?, hints)
    }
}

/// Changes `setup`, which holds gridcheck's settings for comparing outputs, to match Kattis's default validator with
/// these flags.
pub(crate) fn apply_default_validator_flags(setup: &mut Setup, flags: &[String]) -> Result<()> {
    setup.ignore_case = true;
    setup.nan_is_word = true;
    setup.exact_spaces = false;
    setup.tolerance = None;
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => setup.ignore_case = false,
            "space_change_sensitive" => setup.exact_spaces = true,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let number = flags
                    .next()
                    .and_then(|word| word.parse::<f64>().ok())
                    .filter(|number| number.is_finite() && *number >= 0.0);
                let number = number.with_context(|| format!("{flag} needs a number"))?;
                let Tolerance { absolute, relative } = setup.tolerance.get_or_insert_default();
                // `float_tolerance` sets both bounds.
                if flag != "float_relative_tolerance" {
                    *absolute = number;
                }
                if flag != "float_absolute_tolerance" {
                    *relative = number;
                }
            }
            _ => bail!("the default validator has no flag {flag:?}"),
        }
    }
    Ok(())
}
