//! Turns a package into the engine's `Problem`.
//!
//! A `Problem` is built around a *description*: gridcheck's specification of the input format, in the `.puzzle`
//! language, from which new inputs are generated. A description may have *open questions*, which are comments that mark
//! a sentence of the statement that was not understood, or the need for a checker.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gridcheck_description::{Description, InputError, QuestionKind, Setup};
use gridcheck_engine::{HelperRole, PackageFacts, Problem, ProgramKind, ProgramSpec};
use gridcheck_generate::Entry;

use crate::test::Test;
use crate::{Package, files, kattis};

/// The package's smallest tests are added to the samples until there are this many samples. More samples help, since
/// new inputs are also made by mutating samples. But each sample also costs time, since all run before any new input.
const TARGET_SAMPLE_COUNT: usize = 20;
/// The most bytes of a test that is added to the samples. Even a brute-force reference solution must be able to answer
/// every sample, and large samples are slow to mutate.
const MAX_ADDED_SAMPLE_BYTES: usize = 2000;

impl Package {
    /// Returns a problem that only serves to judge this test as it is stored. Its description is a placeholder,
    /// which parses no input of the package.
    pub fn problem_for_test(&self, test: &Test) -> Result<Problem> {
        self.with_package_settings(
            Problem::described(self.name.clone(), None, Description::parse("unread: 0..0")?),
            test,
        )
    }

    /// Returns the problem from which new inputs are generated, with the package's tests as its stored inputs. Any test
    /// that comes from a generator must have been generated already.
    ///
    /// If the package has validators and all of them can run, they decide whether an input is valid. The description's
    /// open questions about inputs are then dropped.
    pub fn problem(&self) -> Result<Problem> {
        let described = match self.puzzle_file()? {
            Some(path) => {
                let description = Description::parse(&files::read_text(&path)?)
                    .with_context(|| self.display_path(&path))?;
                // The file of a zipped package is in a scratch folder, so messages name it as a part of the archive.
                let shown_path = self.display_path(&path).into();
                let mut problem = Problem::described(self.name.clone(), Some(path), description);
                problem.description_file = Some(shown_path);
                problem
            }
            None => Problem::described(
                self.name.clone(),
                None,
                Description::parse(&self.description_from_statement()?)?,
            ),
        };
        let template = self.template_test()?;
        let mut problem = self.with_package_settings(described, template)?;
        let do_validators_decide =
            !self.validators.is_empty() && problem.skipped_validator().is_none();
        // A question about a checker is always dropped, since the package says how outputs are judged.
        problem.open_questions.retain(|question| {
            question.kind == QuestionKind::NotUnderstood && !do_validators_decide
        });

        let mut tests = Vec::new();
        for test in &self.tests {
            let text = files::read_text(&test.input)?;
            let name = self.display_test(test);
            let cases = problem.read(&text).map_err(|error| {
                let is_descriptions_fault = error
                    .downcast_ref::<InputError>()
                    .is_some_and(|error| error.blames_description);
                error.context(match is_descriptions_fault {
                    true => {
                        format!("the package's description has a mistake, which shows on {name}")
                    }
                    false => format!("{name} does not match the package's description"),
                })
            })?;
            tests.push((test, text.len(), Entry { name, cases, recorded: test.read_answer()? }));
        }
        tests.sort_by_key(|(_, bytes, _)| *bytes);
        for (test, bytes, entry) in tests {
            let is_small = bytes <= MAX_ADDED_SAMPLE_BYTES
                && problem.tests.samples.len() < TARGET_SAMPLE_COUNT;
            // The problem is judged with the template test's arguments. A test with other arguments is kept apart,
            // since the template's validator flags or tolerance could reject what is right for that test.
            match test.has_same_arguments(template) {
                true if test.is_sample || is_small => problem.tests.samples.push(entry),
                true => problem.tests.larger.push(entry),
                false => problem.tests.of_other_groups.push(entry),
            }
        }
        Ok(problem)
    }

    /// The name of a test in messages. A test that was generated or rewritten into the scratch folder is shown where it
    /// would be in the package.
    pub fn display_test(&self, test: &Test) -> String {
        match test.input.starts_with(&self.root) || test.group.is_empty() {
            true => self.display_path(&test.input),
            false => self.path.join(&test.name).display().to_string(),
        }
    }

    /// Infers a description from the statement and the tests, and returns its text. The limits and the way of comparing
    /// outputs come from the package's settings.
    pub fn description_from_statement(&self) -> Result<String> {
        let tests = self
            .tests
            .iter()
            .map(|test| files::read_text(&test.input))
            .collect::<Result<Vec<_>>>()?;
        let text = gridcheck_statement::from_tests(
            self.statement.as_deref(),
            &Vec::from_iter(tests.iter().map(String::as_str)),
        )
        .with_context(|| {
            format!(
                "no new input can be made for {} until you describe its input in a .puzzle file in its top folder, \
                 as `gridcheck lint --help` explains",
                self.path.display()
            )
        })?;
        // The package's own settings for judging override whatever its statement says.
        let is_about_judging = |line: &&str| {
            [
                "output ",
                "time limit ",
                "memory limit ",
                "files ",
                QuestionKind::NeedsChecker.prefix(),
            ]
            .iter()
            .any(|start| line.starts_with(start))
        };
        let body = Vec::from_iter(text.lines().filter(|line| !is_about_judging(line))).join("\n");
        Ok(format!("{}\n{}\n", self.judging_lines()?, body.trim()))
    }

    /// Writes the lines of a description that state the package's limits and its way of comparing outputs. A
    /// checker or an interactor becomes an open question.
    fn judging_lines(&self) -> Result<String> {
        let Setup { ignore_case, exact_spaces, tolerance, files, .. } =
            self.problem_for_test(self.template_test()?)?.description.setup;
        let mut lines = Vec::from_iter(
            self.timing.limit.stated().map(|limit| format!("time limit {}ms", limit.as_millis())),
        );
        lines.push(format!("memory limit {}MiB", self.memory_limit.div_ceil(1 << 20)));
        lines.extend(files.map(|[input, output]| format!("files {input:?} {output:?}")));
        lines.extend(ignore_case.then(|| "output any case".into()));
        lines.extend(exact_spaces.then(|| "output exact spaces".into()));
        for (bound, kind) in tolerance.iter().flat_map(|tolerance| {
            [(tolerance.absolute, "absolute"), (tolerance.relative, "relative")]
        }) {
            lines.extend((bound > 0.0).then(|| format!("output within {bound:e} {kind}")));
        }
        if self.needs_judging_program() {
            lines.push(format!(
                "{} to use this file without its package, name the package's checker or interactor here. Inside the package, ignore this line",
                QuestionKind::NeedsChecker.prefix()
            ));
        }
        Ok(lines.join("\n") + "\n")
    }

    /// Whether a checker or an interactor judges the outputs, so that they are not simply compared.
    pub(crate) fn needs_judging_program(&self) -> bool {
        self.is_interactive() || !self.checkers.is_empty() || self.missing_helper.is_some()
    }

    /// Finds the package's own `.puzzle` file, if it has one. Having several is an error.
    fn puzzle_file(&self) -> Result<Option<PathBuf>> {
        let mut paths = files::entries(&self.root)?;
        paths.retain(|path| files::ending(path) == "puzzle");
        if let [first, second, ..] = &paths[..] {
            bail!(
                "a package may have only one description, but this one has {} and {}",
                self.display_path(first),
                self.display_path(second)
            );
        }
        Ok(paths.pop())
    }

    /// The test whose validator and checker arguments are used for newly generated inputs. It is the last test, since
    /// the last group usually has the problem's full constraints.
    pub fn template_test(&self) -> Result<&Test> {
        self.tests.last().context("the package has no test")
    }

    /// Returns each validator with its arguments for this test, or `None` for a validator that cannot run.
    pub fn validators_for(&self, test: &Test) -> Vec<Option<ProgramSpec>> {
        let with_arguments = |(validator, arguments): (&crate::PackageProgram, &Vec<String>)| {
            let spec = validator.spec.clone().ok()?;
            // checktestdata would treat an argument as the name of its input file.
            let takes_arguments = !matches!(spec.kind, ProgramKind::Checktestdata(_));
            Some(ProgramSpec {
                arguments: if takes_arguments { arguments.clone() } else { Vec::new() },
                ..spec
            })
        };
        self.validators.iter().zip(&test.validator_arguments).map(with_arguments).collect()
    }

    /// Adds the package's limits, validators, checkers and interactor to a problem. The programs get the arguments that
    /// they have for `test`.
    fn with_package_settings(&self, mut problem: Problem, test: &Test) -> Result<Problem> {
        problem.path = Some(self.path.clone());
        let skipped = self.validators.iter().find(|validator| validator.spec.is_err());
        problem.package = Some(PackageFacts {
            skipped_validator: skipped.map(|validator| validator.name.clone()),
            ..PackageFacts::default()
        });
        problem.samples_folder = None;
        problem.limits.time = self.timing.limit.stated().or(problem.limits.time);
        problem.limits.memory = Some(self.memory_limit);
        problem.limits.output = self.output_limit;

        let with_arguments = |spec: &ProgramSpec| ProgramSpec {
            arguments: test.checker_arguments.clone(),
            ..spec.clone()
        };
        let programs = [
            (HelperRole::Validator, self.validators_for(test).into_iter().flatten().collect()),
            (HelperRole::Checker, self.checkers.iter().map(with_arguments).collect()),
            (
                HelperRole::Interactor,
                self.interactor.iter().map(with_arguments).collect::<Vec<_>>(),
            ),
        ];
        for (role, mut specs) in programs {
            match specs.len() {
                0 => None,
                1 => problem.helpers.insert(role, specs.remove(0)),
                _ => problem.helpers.insert(role, ProgramSpec::new(ProgramKind::All(specs))),
            };
        }

        let setup = &mut problem.description.setup;
        setup.files = self.files.clone();
        // A Kattis answer file may hold anything that the package's checker wants to read, so it need not be a valid
        // output. Only a Kattis package can lack its checker, so the user's replacement gets the same answer files.
        setup.unchecked_answers = self.checkers.iter().any(|checker| checker.is_kattis)
            || self.missing_helper == Some(HelperRole::Checker);
        if !self.needs_judging_program() {
            kattis::apply_default_validator_flags(setup, &test.checker_arguments)?;
        }
        Ok(problem)
    }
}
