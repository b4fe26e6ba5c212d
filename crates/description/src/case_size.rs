//! The measures of how large an input is, such as "n", "rows of map" or "items of a".
//!
//! A description with `n: 1..100` and `a: list(n, 1..10^9)` has two measures: `n`, which can reach 100, and "items
//! of a", which is the value of the list's items and can reach 10^9. So a *size* here may be a value as well as a
//! length. Reports use these measures to say how close the tests came to the problem's limits.
//!
//! A length is *stated* if the input gives it, as `n` does above. The number that states it is then its measure. An
//! *unstated* length, as in `word(1..500, "LR")`, is a measure of its own.

use super::{Case, Cases, Description, Notation, Number, Round, Size};

/// One measure of an input: the number of cases, the value of a number, the values of a table's items, or an
/// unstated length.
#[derive(Clone, Debug)]
pub struct CaseSize {
    /// What reports call the measure, such as "n" or "rows of map".
    pub name: String,
    /// The greatest value that the description allows, or `None` if that cannot be derived from its bounds.
    pub limit: Option<Number>,
    /// The least value that the description allows, or `None` if that cannot be derived from its bounds.
    pub lower_limit: Option<Number>,
    /// Whether the measure is the unstated length of a word or list. `name` is then just the name of that word or
    /// list, so a report has to add "the length of".
    pub is_length: bool,
    /// The places in a case from which the measure is read. It has several places when fields in different branches
    /// of an `either` have the same name.
    pub quantities: Vec<Quantity>,
}

/// A place from which a [`CaseSize`] is read. Fields and blocks are given by their indices in
/// [`Description::fields`] and [`Description::blocks`].
#[derive(Clone, Debug)]
pub enum Quantity {
    /// The number of cases in an input.
    CaseCount,
    /// `Values(field, notation)` is the value of a number field, or the values of the items of a table field. If the
    /// notation is decimal, only the part before the point counts.
    Values(usize, Notation),
    /// `ListLength(block, parent)` is the unstated length of a list that is stored as a block with one round for each
    /// item, as a list of words is. `parent` is the block that contains the list.
    ListLength(usize, usize),
    /// `TableLength(field, dimension)` is the unstated number of rows (dimension 0) or columns (dimension 1) of a table
    /// field. A word or list has one row, so its length is dimension 1.
    TableLength(usize, usize),
}

impl CaseSize {
    /// The name of the measure for use in a formula. That is `len(s)`, `digits(x)`, `rows(g)` or `columns(g)` for an
    /// unstated length of one table, and the ordinary name, such as `n`, for any other measure.
    pub fn formula(&self, description: &Description) -> String {
        let [Quantity::TableLength(field, dimension)] = self.quantities[..] else {
            return self.name.clone();
        };
        let field = &description.fields[field];
        let function = if field.is_grid() {
            ["rows", "columns"][dimension]
        } else if field.is_long_number() {
            "digits"
        } else {
            "len"
        };
        format!("{function}({})", field.name)
    }

    /// Whether the measure is a count of rows, columns, rounds, items or vertices within a case. It is false for a
    /// plain value and for the number of cases.
    pub fn counts_items(&self, description: &Description) -> bool {
        self.quantities.iter().any(|quantity| match *quantity {
            Quantity::Values(field, _) => description.fields[field].is_size(),
            Quantity::ListLength(..) | Quantity::TableLength(..) => true,
            Quantity::CaseCount => false,
        })
    }

    /// Whether the measure is the number of cases in an input.
    pub fn counts_cases(&self) -> bool {
        matches!(self.quantities[..], [Quantity::CaseCount])
    }

    /// The greatest value of the measure in these cases. It is `None` if they have nothing to measure, as when no
    /// case takes the field's branch.
    pub fn greatest(&self, cases: &[Case]) -> Option<Number> {
        self.quantities
            .iter()
            .filter_map(|quantity| quantity.extreme(cases, Extreme::Greatest))
            .max()
    }

    /// The least value of the measure in these cases. It is `None` if they have nothing to measure.
    pub fn least(&self, cases: &[Case]) -> Option<Number> {
        self.quantities.iter().filter_map(|quantity| quantity.extreme(cases, Extreme::Least)).min()
    }
}

/// Which extreme of some values is wanted.
#[derive(Clone, Copy)]
enum Extreme {
    Least,
    Greatest,
}

impl Extreme {
    /// The least or the greatest of `values`.
    fn of<T: Ord>(self, values: impl Iterator<Item = T>) -> Option<T> {
        match self {
            Self::Least => values.min(),
            Self::Greatest => values.max(),
        }
    }
}

impl Quantity {
    /// The least or greatest value of the quantity in `cases`.
    fn extreme(&self, cases: &[Case], wanted: Extreme) -> Option<Number> {
        let tables = |field| cases.iter().flat_map(move |case: &Case| case.tables_of(field));
        let length = match *self {
            Self::CaseCount => Some(cases.len()),
            Self::Values(field, ref notation) => {
                let items =
                    tables(field).filter_map(|table| wanted.of(table.items())).map(Number::from);
                let numbers = cases.iter().filter_map(|case| wanted.of(case.numbers_of(field)));
                return wanted.of(items.chain(numbers)).map(|value| notation.whole_part(value));
            }
            Self::ListLength(block, parent) => wanted.of(cases.iter().flat_map(|case| {
                let outer =
                    (0..case.round_count(parent)).map(|number| Round { block: parent, number });
                outer.map(move |outer| case.rounds(block, outer).len())
            })),
            Self::TableLength(field, dimension) => {
                wanted.of(tables(field).map(|table| <[usize; 2]>::from(table.shape())[dimension]))
            }
        };
        length.map(|length| length as Number)
    }
}

impl Description {
    /// Lists every measure of an input's size: the number of cases if the input states it, each unstated length, the
    /// value of each number, and the values of the items of each list or grid of numbers.
    pub fn case_sizes(&self) -> Vec<CaseSize> {
        let mut case_sizes = Vec::<CaseSize>::new();
        // Adds a measure. If one of that name exists, it gets the new place and its limits are widened to cover
        // both.
        let mut add = |name: String, limits: Option<(Number, Number)>, quantity| {
            let (lower_limit, limit) = limits.unzip();
            let is_length = match quantity {
                Quantity::TableLength(field, _) => !self.fields[field].is_grid(),
                _ => matches!(quantity, Quantity::ListLength(..)),
            };
            match case_sizes.iter_mut().find(|size| size.name == name) {
                Some(known) => {
                    known.limit = known.limit.zip(limit).map(|(one, other)| one.max(other));
                    known.lower_limit = known.lower_limit.min(lower_limit);
                    known.quantities.push(quantity);
                }
                None => case_sizes.push(CaseSize {
                    name,
                    limit,
                    lower_limit,
                    is_length,
                    quantities: vec![quantity],
                }),
            }
        };
        if let Cases::Counted(counts, _) = &self.cases {
            add(
                self.case_count_name().into(),
                Some((*counts.start() as Number, *counts.end() as Number)),
                Quantity::CaseCount,
            );
        }
        for (field_index, field) in self.fields.iter().enumerate() {
            let name = &field.name;
            let block = &self.blocks[field.block];
            // A list that is stored as a block has its length in the block's count of rounds.
            if let Some(list) = block
                .repeat
                .as_ref()
                .filter(|repeat| repeat.is_list && matches!(repeat.count, Size::Free(_)))
            {
                add(
                    name.clone(),
                    list.count.extremes(self),
                    Quantity::ListLength(field.block, block.parent),
                );
            }
            // In a list that is stored as a block, the field holds one item, and the plain name means the list's
            // length.
            let value_name =
                if block.is_list() { format!("items of {name}") } else { name.clone() };
            let sizes = field.shape.iter().flat_map(|shape| &shape.sizes).enumerate();
            for (dimension, size) in sizes.filter(|(_, size)| matches!(size, Size::Free(_))) {
                let name = match (field.is_grid(), dimension) {
                    (false, _) => value_name.clone(),
                    (true, 0) => format!("rows of {name}"),
                    (true, _) => format!("columns of {name}"),
                };
                add(name, size.extremes(self), Quantity::TableLength(field_index, dimension));
            }
            // Characters and the choices of a `oneof` have no magnitude, so their values are not measured.
            if field.alphabet().is_none() && !matches!(field.notation, Notation::Words(_)) {
                let name =
                    if field.shape.is_some() { format!("items of {name}") } else { value_name };
                let limits = field.extremes.map(|(least, most)| {
                    (field.notation.whole_part(least), field.notation.whole_part(most))
                });
                add(name, limits, Quantity::Values(field_index, field.notation.clone()));
            }
        }
        case_sizes
    }

    /// What the description calls the number of cases, such as the `T` of `cases T: 1..9`.
    pub fn case_count_name(&self) -> &str {
        match self.cases {
            Cases::Counted(_, span) => {
                self.quote(span).split([':', ' ']).next().unwrap_or_default()
            }
            _ => "the number of cases",
        }
    }
}
