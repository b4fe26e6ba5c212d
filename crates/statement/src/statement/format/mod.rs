//! The layout of an input, with the statement's own names.

mod blocks;
mod fit;
mod folding;
mod names;
mod prose;

pub use blocks::drawn;
pub use prose::{Prose, may_promise};

use super::math::Term;

/// More than a description may have.
const MAX_VARIABLES: usize = 200;

/// Some of a format, as the statement shows it.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Value {
        letter: String,
        subscripts: Vec<Term>,
        starts_line: bool,
    },
    /// The word that a kind of query begins with.
    Tag(String),
    Run {
        index: Term,
        from: Term,
        to: Term,
        is_row: bool,
        body: Vec<Pattern>,
    },
    Either(Vec<Vec<Pattern>>),
    /// A count, and what each of so many cases has.
    Cases(String, Vec<Pattern>),
}

/// One reading of the input's layout.
#[derive(Clone, Default)]
pub struct Format {
    /// Whether the first variable counts cases, and the parts are those of one case.
    pub has_cases: bool,
    /// Whether "kind 1" could be the first kind of query, or another that begins with 1.
    pub has_doubtful_kinds: bool,
    pub parts: Vec<FormatPart>,
    /// In the order of the input.
    pub variables: Vec<Variable>,
    pub sequences: Vec<Sequence>,
}

#[derive(Clone)]
pub enum FormatPart {
    Variable(usize),
    Tag(String),
    Sequence(usize, Vec<FormatPart>),
    Either(Vec<Vec<FormatPart>>),
}

#[derive(Clone)]
pub struct Variable {
    /// What the description calls it.
    pub name: String,
    letter: String,
    /// Each is an index, or part of its name as in `H_1`.
    subscripts: Vec<Term>,
    /// Those that it stands in, the outermost first.
    pub sequences: Vec<usize>,
    /// The kind of query that has it, counted from 1.
    pub branch: Option<usize>,
    pub starts_line: bool,
    /// The indices of its first and last symbol, if it is drawn as symbols with no blanks.
    pub packed: Option<[Term; 2]>,
    /// Its words in the samples.
    pub seen: Vec<String>,
}

/// What an ellipsis stands for.
#[derive(Clone)]
pub struct Sequence {
    pub from: Term,
    pub to: Term,
    /// Whether it is one variable, along one line.
    pub is_row: bool,
}

/// Where a part stands.
#[derive(Clone, Default)]
struct Surroundings {
    /// The sequences around it, and what the statement calls their indices.
    sequences: Vec<(usize, Term)>,
    branch: Option<usize>,
}

impl Format {
    /// It is `None` if a count is no earlier variable.
    pub fn new(patterns: &[Pattern]) -> Option<Self> {
        let mut format = Self::default();
        format.parts = match patterns {
            [Pattern::Cases(count, body)] => {
                format.has_cases = true;
                format.add_variable(count, &[], true, &Surroundings::default())?;
                format.add(body, &Surroundings::default())?
            }
            _ => format.add(patterns, &Surroundings::default())?,
        };
        Some(format).filter(|it| !it.parts.is_empty())
    }

    fn add(&mut self, patterns: &[Pattern], around: &Surroundings) -> Option<Vec<FormatPart>> {
        let parts = patterns.iter().map(|pattern| {
            Some(match pattern {
                Pattern::Value { letter, subscripts, starts_line } => FormatPart::Variable(
                    self.add_variable(letter, subscripts, *starts_line, around)?,
                ),
                Pattern::Tag(word) => FormatPart::Tag(word.clone()),
                Pattern::Run { index, from, to, is_row, body } => {
                    let [from, to] =
                        [from, to].map(|it| self.resolved(&around.indexed(it), around.branch));
                    let is_known =
                        |it: &Term| !it.all().iter().any(|it| matches!(it, Term::Name(..)));
                    let (from, to) = (from.filter(is_known)?, to.filter(is_known)?);
                    let (sequence, mut within) = (self.sequences.len(), around.clone());
                    let is_row = *is_row && matches!(body[..], [Pattern::Value { .. }]);
                    self.sequences.push(Sequence { from, to, is_row });
                    within.sequences.push((sequence, index.clone()));
                    FormatPart::Sequence(sequence, self.add(body, &within)?)
                }
                Pattern::Either(branches) => {
                    let is_misnumbered = |(nth, branch): (usize, &Vec<Pattern>)| matches!(branch.first(), Some(Pattern::Tag(tag)) if tag.parse().is_ok_and(|it: usize| it != nth));
                    self.has_doubtful_kinds |= (1..).zip(branches).any(is_misnumbered);
                    let branches = (1..).zip(branches).map(|(nth, it)| {
                        self.add(it, &Surroundings { branch: Some(nth), ..around.clone() })
                    });
                    FormatPart::Either(branches.collect::<Option<_>>()?)
                }
                Pattern::Cases(..) => return None,
            })
        });
        parts.collect()
    }

    fn add_variable(
        &mut self,
        letter: &str,
        subscripts: &[Term],
        starts_line: bool,
        around: &Surroundings,
    ) -> Option<usize> {
        let subscripts = Vec::from_iter(subscripts.iter().map(|it| around.indexed(it)));
        let mut name = letter.replace('\'', "p");
        for subscript in &subscripts {
            match subscript {
                Term::Index(_) => {}
                Term::Number(number @ 0..) => name += &number.to_string(),
                Term::Name(letter, inner) if inner.is_empty() && !letter.contains('\'') => {
                    name += letter
                }
                _ => return None,
            }
        }
        let is_seen = |it: &Variable| {
            it.branch.is_none() || around.branch.is_none() || it.branch == around.branch
        };
        while self.variables.iter().any(|it| it.name == name && is_seen(it)) {
            name.push('2');
        }
        self.variables.push(Variable {
            name,
            letter: letter.into(),
            subscripts,
            sequences: around.sequences.iter().map(|it| it.0).collect(),
            branch: around.branch,
            starts_line,
            packed: None,
            seen: Vec::new(),
        });
        Some(self.variables.len() - 1).filter(|&it| it < MAX_VARIABLES)
    }

    /// The names that have several letters.
    pub fn long_names(&self) -> Vec<&str> {
        self.variables.iter().map(|it| &*it.letter).filter(|it| it.len() > 1).collect()
    }

    /// How many kinds of query there are.
    pub fn branches(&self) -> usize {
        self.variables.iter().filter_map(|it| it.branch).max().unwrap_or(0)
    }

    /// Whether two sequences have the same indices.
    pub fn are_alike(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|it| &self.sequences[it]);
        one.from.excess(&other.from) == Some(0) && one.to.excess(&other.to) == Some(0)
    }
}

impl Sequence {
    pub fn length(&self) -> Term {
        length(&self.from, &self.to)
    }
}

/// How many numbers there are from one to another.
pub fn length(from: &Term, to: &Term) -> Term {
    match from.constant() {
        Some(from) => to.plus(1 - from),
        None => {
            let (base, offset) = match from.parts() {
                [base, _] if from.excess(base).is_some() => (base, from.excess(base).unwrap_or(0)),
                _ => (from, 0),
            };
            to.clone()
                .with(gridcheck_description::Operator::Subtract, base.clone())
                .plus(1 - offset)
        }
    }
}

impl Surroundings {
    /// The term with the indices of these sequences for their names.
    fn indexed(&self, term: &Term) -> Term {
        let each = self.sequences.iter().rev();
        each.fold(term.clone(), |term, (sequence, name)| {
            term.replaced(name, &Term::Index(*sequence))
        })
    }
}
