//! The functions that reduce many values to one, such as `sum`, `distinct` and `all`.
//!
//! Such a function is a [`Fold`]. In `sum(a[i] for i in 1..n)`, its *term* is `a[i]`. A [`Series`] is the term
//! together with what it runs over, which is `for` loops or the rounds of a block.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::arithmetic::OVERFLOW;
use super::{
    Binding, Context, Digits, EvalError, Expr, Fold, Loop, Node, Notation, Number, Over, Round,
    Series, Slot, Span, Table,
};

/// The most steps of a `for`, including the loops nested in it. With this limit, a loop over a huge range gives an
/// error that points at the rule, instead of looking like a hang.
const MAX_STEPS: Number = 100_000_000;

/// A single value that can be compared with others of its type: a number, a word, or a long number, which is an
/// integer of any length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom<'a> {
    Number(Number),
    Word(&'a [u8]),
    Long(Digits<'a>),
}

impl<'a> Atom<'a> {
    /// The characters of a word, or the digits of a long number. An ordinary number has none.
    pub fn symbols(self) -> &'a [u8] {
        if let Self::Word(symbols) | Self::Long(Digits(symbols)) = self { symbols } else { &[] }
    }
}

/// An iterator over the positions at which the terms of a series are evaluated. Each is a [`Binding`]: a round and
/// the values of the loop variables. The iterator does not borrow the case, so the case may change between steps.
pub struct Bindings<'a> {
    binding: Binding,
    /// The block and its remaining rounds, if the series iterates over rounds.
    rounds: Option<(usize, Range<usize>)>,
    loops: &'a [Loop],
    /// The remaining values of each loop that has started, outermost first.
    open: SmallVec<[RangeInclusive<i64>; 3]>,
    is_reversed: bool,
}

impl<'a> Bindings<'a> {
    /// Starts to iterate over `series` from the context's position.
    pub fn new(series: &'a Series, context: Context, is_reversed: bool) -> Result<Self, EvalError> {
        let mut bindings = Self {
            binding: context.binding,
            rounds: None,
            loops: &[],
            open: SmallVec::new(),
            is_reversed,
        };
        match &series.over {
            Over::Rounds(path) => bindings.rounds = Some((path.block, context.rounds(path)?)),
            Over::Loops(loops) => {
                bindings.loops = loops;
                // Variable 0 belongs to an outermost `for`, which starts a new count of steps.
                if loops[0].variable == 0 {
                    context.memo.steps.set(0);
                }
                bindings.begin(context)?;
            }
        }
        Ok(bindings)
    }

    /// Starts the next inner loop, and adds its length to the count of steps. Fails if that exceeds [`MAX_STEPS`].
    fn begin(&mut self, context: Context) -> Result<(), EvalError> {
        let ends = &self.loops[self.open.len()].ends;
        let (first, last) = context.at(self.binding).range(ends)?.into_inner();
        let steps = &context.memo.steps;
        steps.set(steps.get() + (last - first + 1).max(0));
        if steps.get() > MAX_STEPS {
            let cause = "this `for` loop, together with the loops around it, takes more than 10^8 steps, so the input cannot be checked. \
                 Remove this rule, and check it in a validator instead";
            return Err(EvalError::DescriptionError(ends[0].span.to(ends[1].span), cause));
        }
        self.open.push(first as i64..=last as i64);
        Ok(())
    }

    /// Advances to the next position at which the terms are evaluated.
    pub fn next(&mut self, context: Context) -> Result<Option<Binding>, EvalError> {
        crate::interrupt::step()?;
        if let Some((block, numbers)) = &mut self.rounds {
            let number = if self.is_reversed { numbers.next_back() } else { numbers.next() };
            let Some(number) = number else { return Ok(None) };
            self.binding.round = Round { block: *block, number };
            return Ok(Some(self.binding));
        }
        while let Some(values) = self.open.last_mut() {
            let Some(value) = (if self.is_reversed { values.next_back() } else { values.next() })
            else {
                self.open.pop();
                continue;
            };
            self.binding.variables[self.loops[self.open.len() - 1].variable] = value;
            if self.open.len() == self.loops.len() {
                return Ok(Some(self.binding));
            }
            self.begin(context)?;
        }
        Ok(None)
    }
}

pub(super) fn are_distinct(mut items: Vec<impl Ord>) -> bool {
    items.sort_unstable();
    items.windows(2).all(|pair| pair[0] != pair[1])
}

impl Fold {
    /// Folds the items of a table. The minimum or maximum of an empty table is an error that points at `span`.
    pub(super) fn of_items(self, table: &Table, span: Span) -> Result<Number, EvalError> {
        let items = table.items();
        Ok(match self {
            Self::Sum => items.map(Number::from).sum(),
            Self::Min => items.min().ok_or(EvalError::OutOfRange(span))?.into(),
            Self::Max => items.max().ok_or(EvalError::OutOfRange(span))?.into(),
            Self::Len => table.cells() as Number,
            Self::Distinct => are_distinct(items.collect()).into(),
            Self::Sorted => items.is_sorted().into(),
            Self::All | Self::Any => unreachable!("items are no conditions"),
        })
    }
}

impl<'a> Context<'a> {
    /// The value of an expression that is a number, a character or a word.
    pub fn atom<'e>(&self, expr: &'e Expr) -> Result<Atom<'e>, EvalError>
    where
        'a: 'e,
    {
        match &expr.node {
            Node::Word(word) => Ok(Atom::Word(word.as_bytes())),
            Node::Digits(digits) => Ok(Atom::Long(Digits(digits.as_bytes()))),
            Node::Field(access) => Ok(self.atom_at(self.slot(access)?)),
            _ => self.value(expr).map(Atom::Number),
        }
    }

    /// The value in a slot that holds a number or a word.
    pub fn atom_at(&self, slot: Slot) -> Atom<'a> {
        match (
            self.case.tables_of(slot.field).get(slot.round),
            &self.description.fields[slot.field].notation,
        ) {
            (Some(Table::Symbols(word)), _)
                if self.description.fields[slot.field].is_long_number() =>
            {
                Atom::Long(Digits(word))
            }
            (Some(Table::Symbols(word)), _) => Atom::Word(word),
            (_, Notation::Words(words)) => {
                Atom::Word(words[self.case.number(slot) as usize].as_bytes())
            }
            _ => Atom::Number(self.case.number(slot)),
        }
    }

    /// A hash of the values of a tuple of terms. With 128 bits, a collision is too unlikely to
    /// matter.
    pub fn fingerprint(&self, terms: &[Expr], seed: u64) -> Result<u128, EvalError> {
        let mut bytes = SmallVec::<[u8; 64]>::new();
        for term in terms {
            // A term may be a whole list or grid, as in `distinct(a)` after `repeat n { a: list(3, 1..9) }`.
            let whole_table = match &term.node {
                Node::Field(access) => {
                    let field = &self.description.fields[access.field];
                    (field.shape.is_some() && !field.is_word()).then_some(access)
                }
                _ => None,
            };
            match whole_table {
                Some(access) => {
                    let table = self.table(access)?;
                    let sides = <[usize; 2]>::from(table.shape()).map(|side| side as i64);
                    bytes.extend(sides.into_iter().chain(table.items()).flat_map(i64::to_le_bytes));
                }
                None => match self.atom(term)? {
                    Atom::Number(number) => bytes.extend_from_slice(&number.to_le_bytes()),
                    // The newline keeps the tuples ("ab", "c") and ("a", "bc") apart.
                    word => bytes.extend(word.symbols().iter().copied().chain([b'\n'])),
                },
            }
        }
        Ok(xxh3_128_with_seed(&bytes, seed))
    }

    /// Folds the values of the terms of every series into one result.
    pub(super) fn fold(
        &self,
        fold: Fold,
        series: &[Series],
        span: Span,
    ) -> Result<Number, EvalError> {
        let mut result = None::<Number>;
        let mut previous = None;
        let mut fingerprints = Vec::new();
        for series in series {
            let mut bindings = Bindings::new(series, *self, false)?;
            let term = &series.terms[0];
            if let (Fold::Len, Some((_, rounds))) = (fold, &bindings.rounds) {
                return Ok(rounds.len() as Number);
            }
            while let Some(binding) = bindings.next(*self)? {
                let inner = self.at(binding);
                match fold {
                    Fold::Distinct => fingerprints.push(inner.fingerprint(&series.terms, 0)?),
                    Fold::Sorted => {
                        let current = Some(inner.atom(term)?);
                        if previous > current {
                            return Ok(0);
                        }
                        previous = current;
                    }
                    Fold::All if inner.value(term)? == 0 => return Ok(0),
                    Fold::Any if inner.value(term)? != 0 => return Ok(1),
                    Fold::Sum => {
                        let sum = result.unwrap_or(0).checked_add(inner.value(term)?);
                        result = Some(sum.ok_or(EvalError::DescriptionError(span, OVERFLOW))?);
                    }
                    Fold::Min => result = result.into_iter().chain([inner.value(term)?]).min(),
                    Fold::Max => result = result.max(Some(inner.value(term)?)),
                    Fold::All | Fold::Any | Fold::Len => {}
                }
            }
        }
        Ok(match fold {
            Fold::Sum | Fold::Any | Fold::Len => result.unwrap_or(0),
            Fold::Min | Fold::Max => result.ok_or(EvalError::OutOfRange(span))?,
            Fold::Distinct => are_distinct(fingerprints).into(),
            Fold::Sorted | Fold::All => 1,
        })
    }

    /// The series and the position at which an `all`, `distinct` or `sorted` rule is first broken.
    pub(super) fn counterexample<'e>(&self, rule: &'e Expr) -> Option<(&'e Series, Binding)> {
        let Node::OfTerms(fold, all_series) = rule.uncached_node() else { return None };
        let mut seen = HashSet::new();
        let mut previous = None;
        all_series.iter().find_map(|series| {
            let mut bindings = Bindings::new(series, *self, false).ok()?;
            loop {
                let context = self.at(bindings.next(*self).ok()??);
                let term = &series.terms[0];
                let is_broken = match fold {
                    Fold::All => context.holds(term) == Ok(false),
                    Fold::Distinct => !seen.insert(context.fingerprint(&series.terms, 0).ok()?),
                    Fold::Sorted => {
                        let current = Some(context.atom(term).ok()?);
                        let is_descent = previous > current;
                        previous = current;
                        is_descent
                    }
                    _ => return None,
                };
                if is_broken {
                    return Some((series, context.binding));
                }
            }
        })
    }
}
