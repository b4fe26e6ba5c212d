//! Walks the samples with a format. They tell where lines break, and which rows have no blanks.

use gridcheck_description::{Extremes, Number};

use super::{Format, FormatPart, length};
use crate::statement::math::{Op, Term};

/// The most rows that are tried both with blanks and without.
const MAX_DOUBTFUL_ROWS: usize = 4;

impl Format {
    /// The same as the samples have it, if it fits them word for word.
    pub fn fitted(&self, samples: &[&str]) -> Option<Self> {
        let rows =
            Vec::from_iter((0..self.sequences.len()).filter(|&it| self.is_of_one_variable(it)));
        let all = (1 << rows.len().min(MAX_DOUBTFUL_ROWS)) - 1;
        (0..=all).find_map(|packed: usize| {
            let mut format = self.clone();
            let is_packed = |row: &usize| {
                rows.iter()
                    .position(|it| it == row)
                    .is_some_and(|at| packed >> at.min(MAX_DOUBTFUL_ROWS - 1) & 1 == 1)
            };
            format.parts = format.with_packed(&self.parts, &is_packed);
            samples.iter().try_for_each(|sample| SampleWalk::new(&mut format, sample).input())?;
            Some(format)
        })
    }

    fn is_of_one_variable(&self, sequence: usize) -> bool {
        let mut within = self.variables.iter().filter(|it| it.sequences.contains(&sequence));
        within.next().is_some_and(|it| it.sequences.last() == Some(&sequence))
            && within.next().is_none()
    }

    /// The parts with a word in place of each of these rows.
    fn with_packed(
        &mut self,
        parts: &[FormatPart],
        is_packed: &impl Fn(&usize) -> bool,
    ) -> Vec<FormatPart> {
        let each = parts.iter().map(|part| match part {
            FormatPart::Sequence(sequence, body) => match body[..] {
                [FormatPart::Variable(variable)] if is_packed(sequence) => {
                    let row = &self.sequences[*sequence];
                    self.variables[variable].sequences.pop();
                    self.variables[variable].packed = Some([row.from.clone(), row.to.clone()]);
                    FormatPart::Variable(variable)
                }
                _ => FormatPart::Sequence(*sequence, self.with_packed(body, is_packed)),
            },
            FormatPart::Either(branches) => FormatPart::Either(
                branches.iter().map(|it| self.with_packed(it, is_packed)).collect(),
            ),
            other => other.clone(),
        });
        each.collect()
    }
}

struct SampleWalk<'a> {
    format: &'a mut Format,
    /// The words that are left, backwards, and whether each starts a line.
    words: Vec<(&'a str, bool)>,
    /// The words of each variable, since the start of its innermost sequence.
    values: Vec<Vec<&'a str>>,
    indices: Vec<Number>,
    /// Rounds that take no word must end too.
    rounds_left: usize,
}

impl<'a> SampleWalk<'a> {
    fn new(format: &'a mut Format, sample: &'a str) -> Self {
        let lines = sample.split(['\n', '\r']).map(str::split_whitespace);
        let mut words = Vec::from_iter(
            lines.flat_map(|line| line.enumerate().map(|(at, word)| (word, at == 0))),
        );
        words.reverse();
        let (values, indices) =
            (vec![Vec::new(); format.variables.len()], vec![0; format.sequences.len()]);
        Self { rounds_left: 4 * words.len() + 100, format, words, values, indices }
    }

    fn input(mut self) -> Option<()> {
        let (parts, mut cases) = (self.format.parts.clone(), 1);
        if self.format.has_cases {
            self.variable(0, None)?;
            cases = self.values[0][0].parse().ok()?;
        }
        for _ in 0..cases {
            self.rounds_left = self.rounds_left.checked_sub(1)?;
            self.parts(&parts, None)?;
        }
        self.words.is_empty().then_some(())
    }

    /// `row` is the sequence that these parts go on with, after its first round.
    fn parts(&mut self, parts: &[FormatPart], row: Option<usize>) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            FormatPart::Variable(variable) => {
                self.variable(*variable, row.filter(|_| parts.len() == 1))
            }
            FormatPart::Tag(tag) => self.words.pop_if(|it| it.0 == tag).map(drop),
            FormatPart::Either(branches) => {
                let word = self.words.last()?.0;
                self.parts(
                    branches
                        .iter()
                        .find(|it| matches!(&it[..], [FormatPart::Tag(tag), ..] if tag == word))?,
                    None,
                )
            }
            FormatPart::Sequence(sequence, body) => {
                let own = &self.format.sequences[*sequence];
                let (from, to) = (self.value(&own.from)?, self.value(&own.to)?);
                (from..=to).try_for_each(|index| {
                    (self.rounds_left, self.indices[*sequence]) =
                        (self.rounds_left.checked_sub(1)?, index);
                    self.parts(body, (index > from).then_some(*sequence))
                })
            }
        })
    }

    fn variable(&mut self, variable: usize, row: Option<usize>) -> Option<()> {
        let (word, starts_line) = self.words.pop()?;
        let own = &self.format.variables[variable];
        if let Some([from, to]) = &own.packed {
            (self.value(&length(from, to))? == word.len() as Number).then_some(())?;
        }
        let first =
            own.sequences.last().map(|&it| (self.indices[it], &self.format.sequences[it].from));
        if first.is_none_or(|(index, from)| self.value(from) == Some(index)) {
            self.values[variable].clear();
        }
        self.values[variable].push(word);
        let own = &mut self.format.variables[variable];
        match row {
            Some(row) => self.format.sequences[row].is_row = !starts_line,
            None if own.seen.is_empty() => own.starts_line = starts_line,
            None => (own.starts_line == starts_line).then_some(())?,
        }
        own.seen.push(word.into());
        Some(())
    }

    fn value(&self, term: &Term) -> Option<Number> {
        term.extremes(&|leaf| self.leaf(leaf)).map(|it| it.0)
    }

    fn leaf(&self, leaf: &Term) -> Option<Extremes> {
        let number = match (leaf, leaf.split()) {
            (Term::Index(sequence), _) => self.indices[*sequence],
            (_, (Some(Op::Bars), [word])) => self.word(word)?.len() as Number,
            _ => self.word(leaf)?.parse::<i64>().ok()?.into(),
        };
        Some((number, number))
    }

    fn word(&self, term: &Term) -> Option<&'a str> {
        let Term::Variable(variable, indices) = term else { return None };
        let (values, sequence) =
            (&self.values[*variable], self.format.variables[*variable].sequences.last());
        match sequence
            .zip(indices.last())
            .filter(|(sequence, index)| **index != Term::Index(**sequence))
        {
            Some((&sequence, index)) => {
                let place =
                    self.value(index)? - self.value(&self.format.sequences[sequence].from)?;
                values.get(usize::try_from(place).ok()?).copied()
            }
            None => values.last().copied(),
        }
    }
}
