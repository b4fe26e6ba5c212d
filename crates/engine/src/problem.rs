//! A puzzle's interface. All that differs between a built-in and a described one stands behind it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridcheck_description::{Case, Description, MAX_INPUT_BYTES};
use gridcheck_generate::Space;

use crate::boards::bytes;
use crate::builtin::{Extras, Method, Mutant};
use crate::run::{Matching, UNKNOWN};

/// A description, and whatever extras are compiled in for it.
pub struct Puzzle {
    /// Its name in reports and folders.
    pub name: String,
    /// The file that it was read from, if it was.
    pub path: Option<PathBuf>,
    /// What any program may be given.
    pub description: Description,
    /// Its extras, and the wider description of what its own solver takes.
    built_in: Option<(&'static Extras, Description)>,
}

/// Where a puzzle's regression cases are.
pub enum Corpus {
    /// In the program, under the puzzle's name.
    Embedded,
    /// In this folder, if it exists.
    Folder(PathBuf),
}

impl Puzzle {
    /// A puzzle with no extras.
    pub fn described(name: String, path: Option<PathBuf>, mut description: Description) -> Self {
        description.file = path.as_ref().map(|path| path.display().to_string());
        Self { name, path, description, built_in: None }
    }

    /// A puzzle that is compiled in.
    pub fn built_in(extras: &'static Extras) -> Self {
        let description = Description::parse(extras.description).expect("a test has parsed it");
        Self {
            name: extras.name.into(),
            path: None,
            description,
            built_in: Some((extras, (extras.tolerated)())),
        }
    }

    /// The solver and the oracle that come with it, for those who are to run them.
    pub fn solver(&self) -> Option<&'static Extras> {
        self.built_in.as_ref().map(|it| it.0)
    }

    /// Its planted bugs.
    pub fn mutants(&self) -> &'static [Mutant] {
        self.solver().map_or(&[], |extras| extras.mutants)
    }

    /// The method that its judge calls, if that calls one.
    pub fn method(&self) -> Option<Method> {
        self.solver()?.method
    }

    /// Refuses a validator, checker or generator where none could have a part.
    pub fn admit(&self, role: &str) -> Result<()> {
        ensure!(
            self.built_in.is_none() || role == "reference",
            "a {role} is for a described puzzle"
        );
        Ok(())
    }

    /// The inputs within the statement's limits, which are all that a user's program gets.
    pub fn legal(&self) -> Space<'_> {
        Space {
            description: &self.description,
            is_narrowed: self.built_in.is_some(),
            ..self.tolerated()
        }
    }

    /// All that it reads, which its own solver gets too.
    pub fn tolerated(&self) -> Space<'_> {
        let general = Space::of(self.built_in.as_ref().map_or(&self.description, |it| &it.1));
        match self.solver().and_then(|extras| extras.families) {
            Some(boards) => {
                Space { strategies: boards.strategies(), numbers_count_steps: true, ..general }
            }
            None => general,
        }
    }

    /// How its outputs are compared.
    pub fn matching(&self) -> Matching {
        let setup = &self.description.setup;
        let tokens = Matching::Tokens { tolerance: setup.tolerance, any_case: setup.any_case };
        self.solver().map_or(tokens, |extras| Matching::Numbers(extras.excuse))
    }

    /// The most bytes of an input.
    pub fn input_limit(&self) -> usize {
        self.solver().map_or(MAX_INPUT_BYTES, |_| 1 << 30)
    }

    /// The usual limit on an output, which may be as long as the input unless it is a number.
    pub fn output_limit(&self) -> u64 {
        self.solver().map_or(256 << 20, |_| 16 << 20)
    }

    /// Where its regression cases are.
    pub fn corpus(&self) -> Corpus {
        self.solver().map_or_else(
            || Corpus::Folder(Path::new("corpus").join(&self.name)),
            |_| Corpus::Embedded,
        )
    }

    /// Reads an input, as leniently as the puzzle allows.
    pub fn read(&self, text: &str) -> Result<Vec<Case>> {
        match self.solver() {
            Some(extras) => (extras.read)(text).collect(),
            None => Ok(self.description.read(text)?),
        }
    }

    /// Writes any cases that [`read`](Self::read) gives.
    pub fn write(&self, cases: &[Case]) -> String {
        self.tolerated().description.write(cases)
    }

    /// The output that a file of answers holds, if that is there, for an input of so many cases.
    /// Each file comes with its name.
    pub fn read_answers(
        &self,
        (input, cases): (&str, usize),
        answers: Option<(&str, &str)>,
    ) -> Result<Option<String>> {
        if self.built_in.is_none() {
            return Ok(answers.map(|(_, text)| text.replace("\r\n", "\n")));
        }
        ensure!(cases > 0, "{input} holds no case");
        let (name, text) = answers.with_context(|| {
            format!("{input} lacks its answers, in a .ans or .out file beside it")
        })?;
        let mut recorded = String::new();
        for (number, line) in (1..).zip(text.lines()) {
            for word in line.split_whitespace() {
                let answer = word
                    .parse::<i64>()
                    .ok()
                    .map(|it| it.to_string())
                    .or((word == UNKNOWN).then(|| word.into()));
                recorded += &answer.with_context(|| {
                    format!("{name}: line {number}: {word:.30?} is not an answer")
                })?;
                recorded.push('\n');
            }
        }
        let found = recorded.lines().count();
        ensure!(found == cases, "{name} has {found} answers, but {input} has {cases} cases");
        Ok(Some(recorded))
    }

    /// What is stored beside an input whose answers nobody knows.
    pub fn unknown_answers(&self, input: &str) -> String {
        let cases = self.solver().map_or(1, |extras| (extras.read)(input).count());
        format!("{UNKNOWN}\n").repeat(cases)
    }

    /// The case that libFuzzer's bytes stand for.
    pub fn decode(&self, bytes: &[u8]) -> Result<Case> {
        let boards = self.solver().and_then(|extras| extras.families);
        Ok(bytes::decode(boards.context("--bytes is for a built-in puzzle")?, bytes))
    }

    /// The way back, if the case has such bytes.
    pub fn encode(&self, case: &Case) -> Option<Vec<u8>> {
        bytes::encode(self.solver()?.families?, case)
    }
}
