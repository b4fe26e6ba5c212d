//! Values that a case's style singles out: special numbers, the programs' literals, and what can be
//! made of the case's earlier values.

use std::ops::RangeInclusive;

use gridcheck_description::{Field, Number, Slot, Table};
use rand::prelude::*;

use super::strategies::RELATED;
use super::{Draft, special};

/// Adding up a longer table for each number would make a draw quadratic.
const MOST_SUMMED: usize = 2000;

/// Finding a special number, or the words that fit an alphabet, is too slow for every round of a large case.
const MOST_SEARCHES: usize = 500;

impl Draft<'_> {
    /// A number in the range for the field at this place, if the style has one.
    pub(super) fn notable(
        &mut self,
        place: usize,
        range: &RangeInclusive<Number>,
    ) -> Option<Number> {
        let range = self.capped(place, range);
        if self.style.has_literals
            && self.chance(60)
            && let Some(literal) = self.literal(&range)
        {
            Some(literal)
        } else if self.style.has_special && self.chance(70) && self.may_search() {
            special::number(&range, self.dice)
        } else if self.style.relates
            && self.chance(if self.style.attempt.strategy == RELATED { 70 } else { 25 })
        {
            self.related(place).filter(|it| range.contains(it))
        } else {
            None
        }
    }

    /// A size at a literal or at the size of an alphabet, if that is not far past what is aimed at.
    pub(super) fn notable_size(&mut self, range: &RangeInclusive<Number>) -> Option<Number> {
        let range = *range.start()..=(*range.end()).min(4 * self.style.side.pow(2) as Number);
        if self.style.has_literals && self.chance(30) {
            return self.literal(&range);
        }
        (self.style.fill.name == "composed" && self.chance(30)).then_some(())?;
        let alphabet =
            self.description.fields.iter().filter_map(Field::alphabet).choose(self.dice)?;
        Some(alphabet.symbols.len() as Number + self.step()).filter(|it| range.contains(it))
    }

    /// A modulus for a sum to land on.
    pub(super) fn modulus(&mut self) -> Number {
        let literals = &self.style.generator().literals.numbers;
        let literal = literals.choose(self.dice).filter(|_| self.style.has_literals);
        let usual = *special::MODULI.choose(self.dice).expect("not empty");
        literal.map_or(usual, |&it| it.into())
    }

    fn may_search(&mut self) -> bool {
        self.searches += 1;
        self.searches <= MOST_SEARCHES
    }

    fn step(&mut self) -> Number {
        *[0, 0, 0, -1, 1].choose(self.dice).expect("not empty")
    }

    /// A literal, its negative, a multiple of it, or a neighbour of those.
    fn literal(&mut self, range: &RangeInclusive<Number>) -> Option<Number> {
        let literals = &self.style.generator().literals.numbers;
        let reach = range.end().abs().max(range.start().abs()) + 1;
        let fitting = &literals[..literals.partition_point(|&it| Number::from(it) <= reach)];
        let literal = Number::from(*fitting.choose(self.dice)?);
        let number = match self.dice.random_range(0..10) {
            ..3 if *range.start() < 0 => -literal,
            8 => literal * self.dice.random_range(1..=(reach / literal).min(10)),
            9 => literal * self.dice.random_range(1..=reach / literal),
            _ => literal,
        };
        Some(number + self.step()).filter(|it| range.contains(it))
    }

    /// An earlier number, a multiple or part of it, or its sum, difference or product with another.
    fn related(&mut self, place: usize) -> Option<Number> {
        let (one, other) = (self.earlier(place)?, self.earlier(place).unwrap_or(0));
        let small = self.dice.random_range(2..=4);
        let number = match self.dice.random_range(0..10) {
            ..4 => one,
            4 => one.checked_mul(small)?,
            5 => one / small,
            6 | 7 => one + other,
            8 => (one - other).abs(),
            _ => one.checked_mul(other)?,
        };
        number.checked_add(self.step())
    }

    /// A recent value of this field or one before it. A list gives an item, or the sum of its first.
    fn earlier(&mut self, place: usize) -> Option<Number> {
        let is_repeated = self.description.fields[place].block > 0;
        let field = (0..place + usize::from(is_repeated)).choose(self.dice)?;
        let Some(table) = self.case.tables_of(field).last() else {
            let column = self.case.column(field);
            let recent = column[column.len().saturating_sub(2)..].choose(self.dice);
            let only = || self.case.numbers_of(field).next().filter(|_| field < place);
            return recent.map(|&it| it.into()).or_else(only);
        };
        (table.cells() > 0 && !table.has_symbols()).then_some(())?;
        let cell = self.dice.random_range(0..table.cells());
        let first = |count| table.items().take(count).map(Number::from).sum();
        Some(match self.dice.random_range(0..3) {
            0 if table.cells() <= MOST_SUMMED => first(cell + 1),
            1 if table.cells() <= MOST_SUMMED => first(table.cells()),
            _ => table.get(cell).into(),
        })
    }

    /// A word of about this length that is strung together from literals and earlier words, or from
    /// their pieces. Where its length is free, it ends with a whole one.
    pub(super) fn spelt(
        &mut self,
        slot: Slot,
        length: usize,
        lengths: &RangeInclusive<usize>,
    ) -> Option<Table> {
        let alphabet = self.description.fields[slot.field].alphabet()?;
        let mut words = Vec::new();
        if self.style.has_literals && self.chance(80) && self.may_search() {
            words.extend(
                self.style.generator().literals.words.iter().map(|it| Vec::from(it.as_bytes())),
            );
        }
        if self.style.relates && slot.round <= 64 && self.chance(25) {
            let earlier = self.case.tables().filter(|it| it.0 != slot && it.1.has_symbols());
            let earlier = earlier.take(8).filter(|it| it.1.cells() <= MOST_SUMMED);
            words.extend(earlier.map(|it| it.1.items().map(|item| item as u8).collect()));
        }
        words.retain(|it| !it.is_empty() && it.iter().all(|it| alphabet.symbols.contains(it)));
        let (flaws, mut spelt) = (*[0, 0, 15, 50].choose(self.dice)?, Vec::new());
        while spelt.len() < length {
            let word = words.choose(self.dice)?;
            let cut = self.dice.random_range(0..word.len());
            match self.chance(flaws).then(|| self.dice.random_range(0..4)) {
                None => spelt.extend(word),
                Some(0) => spelt.extend(&word[..=cut]),
                Some(1) => spelt.extend(&word[cut..]),
                Some(2) => spelt.push(word[cut]),
                Some(_) => spelt.push(*alphabet.symbols.choose(self.dice)?),
            }
        }
        let length = if lengths.contains(&spelt.len()) { spelt.len() } else { length };
        Some(Table::from_fn(true, (1, length), |_, at| spelt[at].into()))
    }
}
