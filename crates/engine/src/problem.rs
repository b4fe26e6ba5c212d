//! Everything that is known about one problem, wherever it came from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gridcheck_description::{
    Case, Description, MAX_INPUT_BYTES, Number, OpenQuestion, QuestionKind, Stream,
};
use gridcheck_generate::{Entry, Space, Strategies};

use crate::run::{Culprit, Failure, Kind, Matching, Rerun, UNKNOWN_ANSWER};
use crate::spec::{HelperRole, ProgramKind, ProgramSpec, Solution};

/// A problem: a `.puzzle` file, a package or a built-in puzzle, with what the command line adds.
#[derive(Clone)]
pub struct Problem {
    /// The name in reports and folders.
    pub name: String,
    /// The description's file or the package, as the user named it.
    pub path: Option<PathBuf>,
    /// The `.puzzle` file that the description was read from, if there is one.
    pub description_file: Option<PathBuf>,
    /// What is known only of a Kattis or Polygon package, if the problem comes from one.
    pub package: Option<PackageFacts>,
    /// The inputs that any program may be given.
    pub description: Description,
    /// The limits of a solution.
    pub limits: ProblemLimits,
    /// The programs that help to judge a solution.
    pub helpers: BTreeMap<HelperRole, ProgramSpec>,
    /// The package's submissions that are the subjects of this run.
    pub submissions: Vec<Solution>,
    /// The folder of samples, if there is one.
    pub samples_folder: Option<PathBuf>,
    /// The stored inputs. A command loads only the kinds that it runs.
    pub tests: StoredTests,
    /// The description's `# not understood:` and `# needs a checker:` lines.
    pub open_questions: Vec<OpenQuestion>,
    /// A message for each part of the package that a run of this problem ignores.
    pub left_out: Vec<String>,
    /// The method that the online judge calls, if solutions are classes and not whole programs.
    pub method: Option<Method>,
    built_in: Option<BuiltInFormat>,
}

/// What a run needs to know about the package that its problem comes from.
#[derive(Clone, Default)]
pub struct PackageFacts {
    /// The accepted submissions that may serve as the reference. The first is the reference. It has passed only the
    /// package's tests, so the others give a second opinion on its answers. The list is empty if the reference is not
    /// an accepted submission.
    pub accepted_references: Vec<Solution>,
    /// The name of a validator that cannot run here, if there is one. A new input may then break one of its rules.
    pub skipped_validator: Option<String>,
}

/// The limits of a problem. Where the time or the memory is not stated, the runner picks a default.
#[derive(Clone, Copy)]
pub struct ProblemLimits {
    /// The time limit.
    pub time: Option<Duration>,
    /// The memory limit, in bytes.
    pub memory: Option<u64>,
    /// The most bytes of an input.
    pub input: usize,
    /// The most bytes of an output.
    pub output: u64,
}

/// The inputs that are on disk before a run starts.
#[derive(Clone, Default)]
pub struct StoredTests {
    /// The statement's samples. For a package, they include its smallest tests.
    pub samples: Vec<Entry>,
    /// The tests of a package that are not among `samples`.
    pub larger: Vec<Entry>,
    /// The failures that earlier runs saved.
    pub saved: Vec<Entry>,
    /// The regression corpus.
    pub corpus: Vec<Entry>,
    /// The tests of those test groups of a package whose validator or checker gets different arguments than it gets for
    /// generated inputs. No stage runs these tests.
    pub of_other_groups: Vec<Entry>,
}

impl StoredTests {
    /// All stored inputs, in the order in which a check runs them.
    pub fn all(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.samples.iter().chain(&self.saved).chain(&self.corpus).chain(&self.larger)
    }
}

/// A TopCoder-style entry point.
#[derive(Clone, Copy)]
pub struct Method {
    /// The class to instantiate.
    pub class: &'static str,
    /// The name of the method, which takes the rows of the input and returns the answer.
    pub name: &'static str,
}

/// How a built-in puzzle's inputs are read and generated, and how its answers are compared. The answer to each of its
/// cases is one integer.
#[derive(Clone)]
pub struct BuiltInFormat {
    /// The puzzle's description with wider limits than the statement's, namely those that the built-in reader and
    /// solver accept.
    pub lenient_description: Description,
    /// The problem's own families of grids, in place of the general strategies.
    pub strategies: Option<&'static Strategies>,
    /// Reads the text format leniently. The stream ends after its first error.
    pub read: for<'a> fn(&'a str) -> Stream<'a, Result<Case>>,
    /// Takes the true answer and a differing one, and returns why the puzzle's online judge might still accept the
    /// latter. Returns `None` if the differing answer is simply wrong.
    pub excuse: fn(i64, i64) -> Option<&'static str>,
    /// The limits of a solution.
    pub limits: ProblemLimits,
}

impl Problem {
    /// The problem of a description. The paths in the description are relative to its own `path`.
    pub fn described(name: String, path: Option<PathBuf>, mut description: Description) -> Self {
        description.file = path.as_ref().map(|path| path.display().to_string());
        let setup = &description.setup;
        let resolve =
            |file: &Option<String>| Some(path.as_ref()?.with_file_name("").join(file.as_ref()?));
        let named = [
            (HelperRole::Reference, &setup.reference, false),
            (HelperRole::Validator, &setup.validator, setup.kattis_validator),
            (HelperRole::Checker, &setup.checker, setup.kattis),
            (HelperRole::Generator, &setup.generator, false),
            (HelperRole::Interactor, &setup.interactor, setup.kattis_interactor),
        ];
        let helpers = named.into_iter().filter_map(|(role, file, is_kattis)| {
            Some((
                role,
                ProgramSpec { is_kattis, ..ProgramSpec::new(ProgramKind::File(resolve(file)?)) },
            ))
        });
        Self {
            name,
            limits: ProblemLimits {
                time: setup.time_limit,
                memory: setup.memory_limit,
                input: MAX_INPUT_BYTES,
                // An output may be as long as the input.
                output: 256 << 20,
            },
            helpers: helpers.collect(),
            submissions: Vec::new(),
            description_file: path.clone(),
            package: None,
            left_out: Vec::new(),
            samples_folder: resolve(&setup.samples),
            tests: StoredTests::default(),
            open_questions: OpenQuestion::all_in(description.source()),
            method: None,
            built_in: None,
            path,
            description,
        }
    }

    /// A problem that is compiled in. The description has the statement's limits.
    pub fn built_in(name: &str, description: Description, format: BuiltInFormat) -> Self {
        let described = Self::described(name.into(), None, description);
        Self { limits: format.limits, built_in: Some(format), ..described }
    }

    /// Whether the problem is compiled in, and so comes with a solver, an oracle and a corpus.
    pub fn is_built_in(&self) -> bool {
        self.built_in.is_some()
    }

    /// Whether something can give the true answer to a new input.
    pub fn has_reference(&self) -> bool {
        self.is_built_in() || self.helpers.contains_key(&HelperRole::Reference)
    }

    /// The package's accepted submissions that may serve as the reference, starting with the one that does.
    pub fn accepted_references(&self) -> &[Solution] {
        self.package.as_ref().map_or(&[], |package| &package.accepted_references)
    }

    /// Whether the reference is an accepted submission of a package, and so meets the problem's limits.
    pub fn is_reference_accepted(&self) -> bool {
        !self.accepted_references().is_empty()
    }

    /// Makes an accepted submission of the package the reference. `others` are the remaining ones that may be asked for
    /// a second opinion.
    pub fn use_accepted_as_reference(&mut self, reference: Solution, others: Vec<Solution>) {
        self.helpers.insert(HelperRole::Reference, reference.spec.clone());
        self.package.get_or_insert_default().accepted_references =
            [vec![reference], others].concat();
    }

    /// Adds a validator that runs after any that the problem has. It stands in for those that cannot run.
    pub fn add_validator(&mut self, validator: ProgramSpec) {
        let combined = match self.helpers.remove(&HelperRole::Validator) {
            Some(earlier) => ProgramSpec::new(ProgramKind::All(vec![earlier, validator])),
            None => validator,
        };
        self.helpers.insert(HelperRole::Validator, combined);
        if let Some(package) = &mut self.package {
            package.skipped_validator = None;
        }
    }

    /// The name of a validator of the package that cannot run here, if there is one.
    pub fn skipped_validator(&self) -> Option<&str> {
        self.package.as_ref()?.skipped_validator.as_deref()
    }

    /// Whether a failure is a wrong answer whose expected output comes from an accepted submission, and not from one
    /// of the package's answer files.
    pub fn rests_on_accepted_submission(&self, failure: &Failure) -> bool {
        // A shrunk input keeps the name of the test that it comes from, but not its answer.
        let has_official_answer =
            failure.rerun == Rerun::StoredInput && self.is_official_test(&failure.origin);
        self.is_reference_accepted()
            && !self.is_interactive()
            && (failure.kind, failure.culprit) == (Kind::WrongAnswer, Culprit::Subject)
            && !has_official_answer
    }

    /// Whether solutions talk with an interactor.
    pub fn is_interactive(&self) -> bool {
        self.helpers.contains_key(&HelperRole::Interactor)
    }

    /// Whether the interactor follows Kattis's convention. Such an interactor gives the verdict alone, so no answer
    /// from another solution is needed.
    pub fn has_kattis_interactor(&self) -> bool {
        self.helpers.get(&HelperRole::Interactor).is_some_and(|interactor| interactor.is_kattis)
    }

    /// Whether a checker or an interactor judges the outputs.
    pub fn has_judging_program(&self) -> bool {
        self.helpers.contains_key(&HelperRole::Checker) || self.is_interactive()
    }

    /// Whether a failure may only be another right answer, since the description asks for a checker and has none.
    pub fn may_be_another_right_answer(&self, failure: &Failure) -> bool {
        failure.kind == Kind::WrongAnswer && self.has_open_question(QuestionKind::NeedsChecker)
    }

    /// The questions that are still open. A checker or an interactor answers those that ask for a checker.
    pub fn unanswered_questions(&self) -> impl Iterator<Item = &OpenQuestion> {
        let has_checker = self.has_judging_program();
        self.open_questions
            .iter()
            .filter(move |question| question.kind != QuestionKind::NeedsChecker || !has_checker)
    }

    /// Whether a failure's origin is a sample or a package's test, which is always valid. A test is recognized by its
    /// name, since the failing input may be only one of its cases.
    pub fn is_official_test(&self, origin: &str) -> bool {
        self.tests.samples.iter().chain(&self.tests.larger).any(|test| test.name == origin)
    }

    /// Whether the problem is known to have a rule that nothing checks on a new input.
    pub fn may_generate_invalid_inputs(&self) -> bool {
        self.has_open_question(QuestionKind::NotUnderstood) || self.skipped_validator().is_some()
    }

    /// Whether a question of this kind is still open.
    pub fn has_open_question(&self, kind: QuestionKind) -> bool {
        self.unanswered_questions().any(|question| question.kind == kind)
    }

    /// Whether a correct program could have caused this failure because of an open question. The problem may allow
    /// several answers but have no checker, or the input may break a sentence of the statement that was not understood.
    pub fn is_inconclusive(&self, failure: &Failure) -> bool {
        // A failure of the interactor is never inconclusive, since it blames no solution. The interactor may simply not
        // be written yet.
        let may_be_invalid = self.may_generate_invalid_inputs()
            && !self.is_official_test(&failure.origin)
            && failure.culprit != Culprit::Interactor;
        self.may_be_another_right_answer(failure) || may_be_invalid
    }

    /// The inputs within the statement's limits, which are all that a user's program gets.
    pub fn statement_space(&self) -> Space<'_> {
        Space {
            description: &self.description,
            is_narrowed: self.is_built_in(),
            ..self.readable_space()
        }
    }

    /// Every input that [`read`](Self::read) accepts. A built-in solver gets all of these.
    pub fn readable_space(&self) -> Space<'_> {
        let Some(format) = &self.built_in else { return Space::of(&self.description) };
        let general = Space::of(&format.lenient_description);
        match format.strategies {
            Some(strategies) => Space { strategies, numbers_count_steps: true, ..general },
            None => general,
        }
    }

    /// How two outputs are compared.
    pub fn matching(&self) -> Matching {
        let setup = &self.description.setup;
        match &self.built_in {
            Some(format) => Matching::Numbers(format.excuse),
            None => Matching::of(setup),
        }
    }

    /// Lowers the upper bound of a field, or of its items, to `most`. Drops the stored tests that break the new bound,
    /// and returns their number.
    pub fn lower_maximum(&mut self, name: &str, most: Number) -> Result<usize> {
        ensure!(!self.is_built_in(), "--max does not work for {}; use --max-side", self.name);
        self.description = self.description.with_max(name, most)?;
        let before = self.tests.all().count();
        let StoredTests { samples, saved, corpus, larger, .. } = &mut self.tests;
        for entries in [samples, saved, corpus, larger] {
            entries.retain(|entry| self.description.check(&entry.cases).is_ok());
        }
        Ok(before - self.tests.all().count())
    }

    /// Reads an input, as leniently as the problem allows.
    pub fn read(&self, text: &str) -> Result<Vec<Case>> {
        match &self.built_in {
            Some(format) => (format.read)(text).collect(),
            None => Ok(self.description.read(text)?),
        }
    }

    /// Writes any cases that [`read`](Self::read) gives.
    pub fn write(&self, cases: &[Case]) -> String {
        self.readable_space().description.write(cases)
    }

    /// Parses `text`, the answer file of `input`, into the expected output. `name` is that file's name in messages.
    pub fn read_answers(&self, input: &Entry, name: &str, text: &str) -> Result<String> {
        if !self.is_built_in() {
            return Ok(text.replace("\r\n", "\n"));
        }
        let mut recorded = String::new();
        for (number, line) in (1..).zip(text.lines()) {
            for word in line.split_whitespace() {
                let answer = word.parse::<i64>().ok().map(|answer| answer.to_string());
                let answer = answer.or((word == UNKNOWN_ANSWER).then(|| word.into()));
                recorded += &answer.with_context(|| {
                    format!("{name}: line {number}: {word:.30?} is not an answer")
                })?;
                recorded.push('\n');
            }
        }
        let found = recorded.lines().count();
        let cases = input.cases.len();
        ensure!(found == cases, "{name} has {found} answers, but {} has {cases} cases", input.name);
        Ok(recorded)
    }

    /// The text of the answer file for an input whose answers are unknown.
    pub fn unknown_answers(&self, input: &str) -> String {
        let cases = self.built_in.as_ref().map_or(1, |format| (format.read)(input).count());
        format!("{UNKNOWN_ANSWER}\n").repeat(cases)
    }
}
