//! Decides whether a variable's items are whole numbers, decimals or words, finds their bounds, and writes the result,
//! such as `1..n`. What the statement leaves out is guessed from the samples.
//!
//! A *sequence* is a repeated part of the input, and a *row* is a sequence that repeats one variable along a line.

use gridcheck_description::Operator;

use super::term_writer::{Site, TermWriter};
use crate::facts::{Bounds, ItemKind, Quantity, Side};
use crate::format::{Format, SampleKind};
use crate::guess::{self, quoted};
use crate::math::Term;

/// The kind and the bounds of one variable's items.
pub(super) struct VariableKind {
    /// The kind of item, or `None` for a whole number.
    kind: Option<ItemKind>,
    /// The lower and the upper bound of a number's value, or of a word's length.
    bounds: [Term; 2],
    /// How many things are guessed because the statement does not give them, out of three: the lower bound, the upper
    /// bound and the kind of item.
    pub guess_count: usize,
    /// Whether the variable is a word of several symbols whose alphabet is guessed.
    pub has_guessed_alphabet: bool,
}

impl VariableKind {
    pub fn new(bounds: &Bounds, variable: usize) -> Self {
        let declared = &bounds.format.variables[variable];
        let is_word = bounds.is_word(variable);
        let seen = Vec::from_iter(declared.words());
        let stated_kind = bounds
            .facts
            .item_kinds
            .iter()
            .filter(|(owner, _)| *owner == variable)
            .map(|(_, kind)| kind.clone());
        let bound = |is_length, side| bounds.bound(Quantity { variable, is_length }, side);
        // Bounds such as `0 ≤ s_i ≤ 1` on the symbols of a word give it an alphabet of digits.
        let digit_alphabet = || {
            let [first, last] = Side::BOTH
                .map(|side| bound(false, side)?.constant().filter(|digit| (0..10).contains(digit)));
            Some(ItemKind::Word((first?..=last?).map(|digit| digit.to_string()).collect()))
        };
        // If several sentences give an alphabet or a number of decimal places, all of them must hold, so they are
        // intersected. An empty alphabet only says that the variable is a word.
        let stated_kind = stated_kind.filter(|kind| *kind != ItemKind::Word(Vec::new())).reduce(
            |merged, next| match (merged, next) {
                (ItemKind::Word(mut symbols), ItemKind::Word(others)) => {
                    symbols.retain(|symbol| others.contains(symbol));
                    ItemKind::Word(symbols)
                }
                (ItemKind::Decimal(fewest, most), ItemKind::Decimal(other_fewest, other_most)) => {
                    ItemKind::Decimal(fewest.max(other_fewest), most.min(other_most))
                }
                (_, next) => next,
            },
        );
        let stated_kind = stated_kind.or_else(|| digit_alphabet().filter(|_| is_word));
        // In a row such as `. # .`, each item is one symbol out of a choice, and not a word whose length needs bounds.
        let is_in_row =
            declared.sequences.last().is_some_and(|&row| bounds.format.sequences[row].is_row);
        let is_single_symbol = is_in_row
            && !seen.is_empty()
            && seen.iter().all(|word| word.len() == 1)
            && bound(true, Side::Above).is_none();
        let stated_kind = match stated_kind {
            Some(ItemKind::Word(symbols)) if is_single_symbol => Some(ItemKind::OneOf(symbols)),
            stated_kind => stated_kind,
        };
        let guess = if is_word && is_single_symbol {
            Some(ItemKind::OneOf(guess::symbols(&seen)))
        } else if is_word {
            Some(ItemKind::Word(guess::symbols(&seen)))
        } else if bounds.is_decimal(variable) {
            let (fewest, most) = guess::places(&seen);
            Some(ItemKind::Decimal(fewest, most))
        } else {
            None
        };
        let stated_bounds = Side::BOTH.map(|side| bound(is_word, side));
        let values: Vec<_> = match is_word {
            true => seen.iter().map(|word| word.len() as i128).collect(),
            false => seen.iter().flat_map(|numeral| guess::whole_parts(numeral)).collect(),
        };
        let suggested =
            match (bounds.format.sample_kind, values.iter().min().zip(values.iter().max())) {
                (SampleKind::Tests, Some((&least, &greatest))) => (least, greatest),
                _ => guess::range(values),
            };
        let guessed_bounds = stated_bounds.iter().filter(|bound| bound.is_none()).count();
        let guess_count = match &stated_kind {
            Some(ItemKind::OneOf(_)) => 0,
            _ => guessed_bounds + usize::from(stated_kind.is_none() && guess.is_some()),
        };
        // A whole number of more than 18 digits may not fit 64 bits, so its guessed bound is the greatest number with
        // as many digits, such as `10^30-1`.
        let digits = seen
            .iter()
            .map(|word| word.len())
            .max()
            .filter(|&digits| digits > 18 && guess.is_none());
        let past_64_bits = digits.map(|digits| {
            Term::Number(10).apply(Operator::Power, Term::Number(digits as i128)).plus(-1)
        });
        let [least, greatest] = stated_bounds;
        let bounds = [
            least.unwrap_or(Term::Number(suggested.0)),
            greatest.or(past_64_bits).unwrap_or(Term::Number(suggested.1)),
        ];
        let has_guessed_alphabet =
            stated_kind.is_none() && matches!(guess, Some(ItemKind::Word(_)));
        Self { kind: stated_kind.or(guess), bounds, guess_count, has_guessed_alphabet }
    }

    /// The sequence that runs over the grid's rows, if the variable can be written as a grid.
    pub fn rows_of_grid(&self, format: &Format, variable: usize) -> Option<usize> {
        let declared = &format.variables[variable];
        // A grid of words has one sequence, for its rows. A grid of separate items has another for its columns.
        let depth = match &self.kind {
            Some(ItemKind::Word(symbols))
                if self.bounds[0] == self.bounds[1] && !symbols.contains(&" ".into()) =>
            {
                1
            }
            Some(ItemKind::OneOf(words)) if words.iter().all(|word| word.len() == 1) => 2,
            None => 2,
            _ => return None,
        };
        let sequences = &declared.sequences[declared.sequences.len().checked_sub(depth)?..];
        let rows = sequences[0];
        let columns = sequences.get(1).map(|&sequence| &format.sequences[sequence]);
        let mut terms = self.bounds.iter().chain(columns.map(|sequence| &sequence.to));
        // The bounds and the width must be the same in every row, both indices must start at 1, and each row must be
        // one line.
        let is_rectangle = terms
            .all(|term| term.free_indices().iter().all(|open| !sequences.contains(open)))
            && sequences.iter().all(|&sequence| format.sequences[sequence].from == Term::Number(1))
            && !format.sequences[rows].is_row
            && columns.is_none_or(|sequence| sequence.is_row);
        let is_alone =
            format.variables.iter().filter(|other| other.sequences.contains(&rows)).count() == 1;
        (is_rectangle && is_alone && declared.branch.is_none()).then_some(rows)
    }

    /// Writes the kind, such as `1..n` or `word(n, "01")`. For a grid, it writes only the last arguments of `grid(…)`.
    /// The caller writes the sizes that come from sequences.
    pub fn written(&self, term_writer: &TermWriter, variable: usize) -> Option<String> {
        let within = &term_writer.format.variables[variable].sequences;
        let [least, greatest] = self
            .bounds
            .each_ref()
            .map(|bound| term_writer.term(bound, Site { within, narrowed: &[] }));
        let least = least?;
        let greatest = greatest?;
        let is_grid = within.iter().any(|sequence| term_writer.grids.contains(sequence));
        Some(match &self.kind {
            None => format!("{least}..{greatest}"),
            Some(ItemKind::Decimal(fewest, most)) => {
                format!("decimal({least}..{greatest}, {})", guess::span(fewest, most))
            }
            Some(ItemKind::OneOf(words)) if is_grid => {
                format!("{}, spaced", guess::alphabet(words))
            }
            // A long choice of single symbols is shorter as a word of length 1.
            Some(ItemKind::OneOf(words))
                if words.len() > 9 && words.iter().all(|word| word.len() == 1) =>
            {
                format!("word(1, {})", guess::alphabet(words))
            }
            Some(ItemKind::OneOf(words)) => {
                format!(
                    "oneof({})",
                    Vec::from_iter(words.iter().map(|word| quoted(word))).join(", ")
                )
            }
            Some(ItemKind::Word(symbols)) if symbols.iter().any(|symbol| symbol.len() != 1) => {
                return None;
            }
            Some(ItemKind::Word(symbols)) if symbols.iter().any(|symbol| symbol == " ") => {
                format!("text({}, {})", guess::span(&least, &greatest), guess::alphabet(symbols))
            }
            Some(ItemKind::Word(symbols)) if is_grid => {
                format!("{least}, {}", guess::alphabet(symbols))
            }
            Some(ItemKind::Word(symbols)) => {
                format!("word({}, {})", guess::span(&least, &greatest), guess::alphabet(symbols))
            }
        })
    }
}
