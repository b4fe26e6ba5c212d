//! Describes the layout of an input, with the statement's own names.
//!
//! Layouts are proposed as lists of [`Pattern`]s, from three sources: a drawn format, a format in prose, and the
//! sample inputs. A proposal becomes a [`Format`] if its counts can be resolved, and it is kept if it
//! [fits](Format::fitted) every sample.
//!
//! A format is *drawn* if the statement shows it as lines of names, such as `N` above `A_1 … A_N`. A part that
//! repeats is a *run* in a pattern and a *sequence* in a format, and a *round* is one repetition. A *row* repeats one
//! value along a line. A *word* is any text between spaces. If queries come in several kinds, as in `1 l r` and
//! `2 x`, the first word of each kind is its *tag*. The *description* is the `.puzzle` file that is written in the
//! end.

mod drawn;
mod fit;
mod folding;
mod names;
pub mod prose;
mod query_kinds;
pub mod samples;

pub use drawn::drawn;

use super::math::{REUSED, Term};

/// The most variables that a format may have, since a description may not have more fields than this.
const MAX_VARIABLES: usize = 200;

/// A part of a format, as the statement shows it, with its names not yet resolved.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// One number or string without spaces.
    Value { letter: String, subscripts: Vec<Term>, starts_line: bool },
    /// A value that takes the rest of its line, and may have spaces.
    Text(Term),
    /// The name of a length that the input does not state, such as the `n` of `s_1 … s_n`. Its value is measured on
    /// the next run or string that has this length.
    Unstated(String),
    /// The word that a kind of query begins with.
    Tag(String),
    /// A `body` that is repeated for each `index` in `from..=to`.
    Run { index: Term, from: Term, to: Term, is_row: bool, body: Vec<Pattern> },
    /// A query of one of several kinds, with the patterns of each kind.
    Either(Vec<Vec<Pattern>>),
    /// Several test cases, with the patterns of one case.
    Cases(CaseCount, Vec<Pattern>),
}

/// How an input shows its number of test cases.
#[derive(Clone, Debug, PartialEq)]
pub enum CaseCount {
    /// The input starts with the count, which has this name.
    Named(String),
    /// The cases end at a line with this text, such as `0 0`.
    Until(String),
    /// The cases go on to the end of the input.
    UntilEnd,
}

/// How much of the input a variable takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// The variable takes one word.
    Word,
    RestOfLine,
    /// The variable takes no text, since it is a length that the input does not state.
    Unstated,
}

/// Where the sample inputs come from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum SampleKind {
    /// The samples are small examples, so a bound that they suggest is rounded up, and is only a guess.
    #[default]
    Examples,
    /// The samples are a judge's tests, whose extreme values are taken for the bounds.
    Tests,
}

/// One reading of the input's layout.
#[derive(Clone, Default)]
pub struct Format {
    /// How the cases are counted, if there are several. In that case `parts` describes one case, and a count that the
    /// input states is the first variable.
    pub cases: Option<CaseCount>,
    /// The first word of each kind of query.
    pub tags: Vec<String>,
    /// Whether "kind 1" is ambiguous, because some kind of query has a numeric tag that differs from its
    /// position.
    pub has_ambiguous_kind_numbers: bool,
    /// Whether the statement's wording says that a permutation starts at 0. This is set only if there are no samples,
    /// which would otherwise show it.
    pub counts_from_zero: bool,
    /// Where the samples come from, which decides how a missing bound is guessed from them.
    pub sample_kind: SampleKind,
    pub parts: Vec<FormatPart>,
    /// The variables, in the order of the input.
    pub variables: Vec<Variable>,
    pub sequences: Vec<Sequence>,
}

/// A part of a [`Format`]. The numbers are indices into the format's `variables` and `sequences`.
#[derive(Clone)]
pub enum FormatPart {
    Variable(usize),
    Tag(String),
    Sequence(usize, Vec<FormatPart>),
    /// A query of one of several kinds, with the parts of each kind.
    Either(Vec<Vec<FormatPart>>),
    EmptyLine,
}

/// A named value of the input.
#[derive(Clone)]
pub struct Variable {
    /// The variable's name in the description.
    pub name: String,
    /// The variable's name in the statement, without subscripts.
    letter: String,
    /// The subscripts in the statement. Each is an index, or a fixed part of the name as in `H_1`.
    subscripts: Vec<Term>,
    /// The sequences that contain the variable, the outermost first.
    pub sequences: Vec<usize>,
    /// The kind of query that the variable belongs to, counted from 1.
    pub branch: Option<usize>,
    pub starts_line: bool,
    /// The indices of the first and last character, if the statement shows the variable as a row, such as
    /// `s_1 … s_n`, but the samples have it as one string without spaces.
    pub packed: Option<[Term; 2]>,
    pub extent: Extent,
    /// The variable's words in the samples, with one list for each pass through its innermost sequence. A grid, for
    /// example, has one list for each row.
    pub seen: Vec<Vec<String>>,
}

/// A repeated part of the input, which a statement shows by an ellipsis. Its index runs over `from..=to`.
#[derive(Clone)]
pub struct Sequence {
    pub from: Term,
    pub to: Term,
    /// Whether the sequence repeats one variable along one line.
    pub is_row: bool,
}

/// The sequences and the kind of query that contain a part.
#[derive(Clone, Default)]
struct Surroundings {
    /// The enclosing sequences, each with the statement's name for its index.
    sequences: Vec<(usize, Term)>,
    /// The enclosing kind of query, counted from 1.
    branch: Option<usize>,
}

impl Format {
    /// Resolves the names in `patterns`. Returns `None` if the patterns are not a valid format, for example because a
    /// count is not an earlier variable.
    pub fn new(patterns: &[Pattern]) -> Option<Self> {
        let mut format = Self::default();
        format.parts = match patterns {
            [Pattern::Cases(count, body)] => {
                format.cases = Some(count.clone());
                if let CaseCount::Named(name) = count {
                    format.add_variable(name, &[], true, &Surroundings::default())?;
                }
                format.add(body, &Surroundings::default())?
            }
            _ => format.add(patterns, &Surroundings::default())?,
        };
        (!format.parts.is_empty()).then_some(format)
    }

    /// Adds the variables and sequences of some patterns, and returns a part for each pattern.
    fn add(
        &mut self,
        patterns: &[Pattern],
        surroundings: &Surroundings,
    ) -> Option<Vec<FormatPart>> {
        let parts = patterns.iter().map(|pattern| {
            Some(match pattern {
                Pattern::Value { letter, subscripts, starts_line } => FormatPart::Variable(
                    self.add_variable(letter, subscripts, *starts_line, surroundings)?,
                ),
                Pattern::Text(name) => {
                    let variable =
                        self.add_variable(name.letter()?, name.parts(), true, surroundings)?;
                    self.variables[variable].extent = Extent::RestOfLine;
                    FormatPart::Variable(variable)
                }
                Pattern::Unstated(letter) => {
                    let variable = self.add_variable(letter, &[], true, surroundings)?;
                    self.variables[variable].extent = Extent::Unstated;
                    FormatPart::Variable(variable)
                }
                Pattern::Tag(word) => FormatPart::Tag(word.clone()),
                Pattern::Run { index, from, to, is_row, body } => {
                    let [from, to] = [from, to].map(|end| {
                        self.resolved(&surroundings.with_indices_resolved(end), surroundings.branch)
                    });
                    let is_resolved = |end: &Term| {
                        !end.subterms().iter().any(|term| matches!(term, Term::Name(..)))
                    };
                    let from = from.filter(is_resolved)?;
                    let to = to.filter(is_resolved)?;
                    let sequence = self.sequences.len();
                    let mut inside_run = surroundings.clone();
                    let is_row = *is_row && matches!(body[..], [Pattern::Value { .. }]);
                    self.sequences.push(Sequence { from, to, is_row });
                    inside_run.sequences.push((sequence, index.clone()));
                    FormatPart::Sequence(sequence, self.add(body, &inside_run)?)
                }
                Pattern::Either(branches) => {
                    let is_misnumbered = |(nth, branch): (usize, &Vec<Pattern>)| {
                        let Some(Pattern::Tag(tag)) = branch.first() else { return false };
                        tag.parse().is_ok_and(|number: usize| number != nth)
                    };
                    self.has_ambiguous_kind_numbers |= (1..).zip(branches).any(is_misnumbered);
                    self.tags.extend(branches.iter().filter_map(|branch| match branch.first()? {
                        Pattern::Tag(tag) => Some(tag.clone()),
                        _ => None,
                    }));
                    let branches = (1..).zip(branches).map(|(nth, branch)| {
                        self.add(
                            branch,
                            &Surroundings { branch: Some(nth), ..surroundings.clone() },
                        )
                    });
                    FormatPart::Either(branches.collect::<Option<_>>()?)
                }
                Pattern::Cases(..) => return None,
            })
        });
        parts.collect()
    }

    /// Adds a variable under a name that is free in the description, and returns its index.
    fn add_variable(
        &mut self,
        letter: &str,
        subscripts: &[Term],
        starts_line: bool,
        surroundings: &Surroundings,
    ) -> Option<usize> {
        let subscripts = Vec::from_iter(
            subscripts.iter().map(|subscript| surroundings.with_indices_resolved(subscript)),
        );
        // A prime becomes `p`, and fixed subscripts join the name, so `x'` is `xp` and `H_1` is `H1`.
        let mut name = letter.replace('\'', "p").replace(REUSED, "");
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
        // Variables of two different kinds of query may have the same name.
        let is_in_scope = |other: &Variable| {
            other.branch.is_none()
                || surroundings.branch.is_none()
                || other.branch == surroundings.branch
        };
        // `and`, `or` and `not` are keywords in a description.
        let is_free = |name: &String| {
            !["and", "or", "not"].contains(&&**name)
                && !self.variables.iter().any(|other| other.name == *name && is_in_scope(other))
        };
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let name = [name.clone()].into_iter().chain(numbered).find(is_free)?;
        self.variables.push(Variable {
            name,
            letter: letter.into(),
            subscripts,
            sequences: surroundings.sequences.iter().map(|&(sequence, _)| sequence).collect(),
            branch: surroundings.branch,
            starts_line,
            packed: None,
            extent: Extent::Word,
            seen: Vec::new(),
        });
        let variable = self.variables.len() - 1;
        (variable < MAX_VARIABLES).then_some(variable)
    }

    /// The statement's names for the variables, where those have several letters, such as `len`.
    pub fn long_names(&self) -> Vec<&str> {
        self.variables
            .iter()
            .map(|variable| variable.letter.trim_end_matches([REUSED, '\'']))
            .filter(|letter| letter.len() > 1)
            .collect()
    }

    /// Whether some variable has the same letter as `name`.
    pub fn has_letter_of(&self, name: &Term) -> bool {
        self.variables.iter().any(|variable| Some(&*variable.letter) == name.letter())
    }

    /// How many kinds of query there are.
    pub fn query_kind_count(&self) -> usize {
        self.variables.iter().filter_map(|variable| variable.branch).max().unwrap_or(0)
    }

    /// Whether the indices of two sequences have the same range.
    pub fn are_alike(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|sequence| &self.sequences[sequence]);
        one.from.constant_difference(&other.from) == Some(0)
            && one.to.constant_difference(&other.to) == Some(0)
    }
}

impl Pattern {
    /// Appends the names of the pattern's values to `names`, in the order of the input.
    pub fn add_names(&self, names: &mut Vec<Term>) {
        match self {
            Self::Value { letter, subscripts, .. } => {
                names.push(Term::Name(letter.clone(), subscripts.clone()))
            }
            Self::Text(name) => names.push(name.clone()),
            Self::Run { body, .. } => body.iter().for_each(|pattern| pattern.add_names(names)),
            Self::Either(branches) => {
                branches.iter().flatten().for_each(|pattern| pattern.add_names(names))
            }
            Self::Cases(count, body) => {
                if let CaseCount::Named(letter) = count {
                    names.push(Term::name(letter));
                }
                body.iter().for_each(|pattern| pattern.add_names(names));
            }
            Self::Tag(_) | Self::Unstated(_) => {}
        }
    }
}

impl Variable {
    /// All the variable's words in the samples.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.seen.iter().flatten().map(String::as_str)
    }

    /// A formula that stands for every value of the variable: its letter with only the fixed subscripts.
    pub fn formula(&self) -> String {
        let fixed = self.subscripts.iter().filter_map(|subscript| match subscript {
            Term::Number(number) => Some(number.to_string()),
            _ => subscript.letter().map(String::from),
        });
        match Vec::from_iter(fixed).join(",") {
            fixed if fixed.is_empty() => self.letter.clone(),
            fixed => format!("{}_{{{fixed}}}", self.letter),
        }
    }
}

impl Sequence {
    pub fn length(&self) -> Term {
        length(&self.from, &self.to)
    }
}

/// The number of integers in `from..=to`, as a term.
pub fn length(from: &Term, to: &Term) -> Term {
    match from.constant() {
        Some(from) => to.plus(1 - from),
        None => {
            // Split `from` into a term and a constant, so that `l+1..=r` gives `r - l` and not `r - (l+1) + 1`.
            let (base, offset) = match from.parts() {
                [base, _] if from.constant_difference(base).is_some() => {
                    (base, from.constant_difference(base).unwrap_or(0))
                }
                _ => (from, 0),
            };
            to.clone()
                .apply(gridcheck_description::Operator::Subtract, base.clone())
                .plus(1 - offset)
        }
    }
}

impl Surroundings {
    /// Replaces each name of an enclosing sequence's index with a [`Term::Index`].
    fn with_indices_resolved(&self, term: &Term) -> Term {
        let innermost_first = self.sequences.iter().rev();
        innermost_first.fold(term.clone(), |term, (sequence, name)| {
            term.replaced(name, &Term::Index(*sequence))
        })
    }
}
