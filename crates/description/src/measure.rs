//! The numbers and sizes that say how far an input goes, under the description's own names.

use super::{Case, Cases, Description, Notation, Number, Round, Size};

/// A number or size of a description.
#[derive(Clone, Debug)]
pub struct Measure {
    /// What reports call it.
    pub name: String,
    /// The greatest that its bounds allow, where they tell.
    pub limit: Option<Number>,
    /// Whether it is the length of a word or list, under that one's name.
    pub is_length: bool,
    /// Several branches may have one name.
    quantities: Vec<Quantity>,
}

#[derive(Clone, Debug)]
enum Quantity {
    CaseCount,
    /// A number, or the items of a table of numbers. Of a decimal it is the whole part.
    Values(usize, Notation),
    /// The length of a list that is this block and stands in that, if the input does not state it.
    Rounds(usize, usize),
    /// The rows (0) or columns (1) of a table whose size the input does not state.
    Extent(usize, usize),
}

impl Measure {
    /// Its greatest value in these cases, if it has any there.
    pub fn greatest(&self, cases: &[Case]) -> Option<Number> {
        self.quantities.iter().filter_map(|quantity| quantity.greatest(cases)).max()
    }
}

impl Quantity {
    fn greatest(&self, cases: &[Case]) -> Option<Number> {
        let tables = |field| cases.iter().flat_map(move |case: &Case| case.tables_of(field));
        let length = match *self {
            Self::CaseCount => Some(cases.len()),
            Self::Values(field, ref notation) => {
                let items = tables(field).filter_map(|table| table.items().max()).map(Number::from);
                let numbers = cases.iter().filter_map(|case| case.numbers_of(field).max());
                return items.chain(numbers).max().map(|it| notation.whole_part(it));
            }
            Self::Rounds(block, parent) => {
                let lengths = cases.iter().flat_map(|case| {
                    let outer =
                        (0..case.round_count(parent)).map(|number| Round { block: parent, number });
                    outer.map(move |outer| case.rounds(block, outer).len())
                });
                lengths.max()
            }
            Self::Extent(field, dimension) => {
                tables(field).map(|table| <[usize; 2]>::from(table.shape())[dimension]).max()
            }
        };
        length.map(|length| length as Number)
    }
}

impl Description {
    /// The count of cases, each number, each size that no number states, and each list's items.
    pub fn measures(&self) -> Vec<Measure> {
        let mut measures = Vec::<Measure>::new();
        let mut add = |name: String, limit: Option<Number>, quantity| {
            let is_length = match quantity {
                Quantity::Extent(field, _) => !self.fields[field].is_grid(),
                _ => matches!(quantity, Quantity::Rounds(..)),
            };
            match measures.iter_mut().find(|it| it.name == name) {
                Some(known) => {
                    known.limit = known.limit.zip(limit).map(|(one, other)| one.max(other));
                    known.quantities.push(quantity);
                }
                None => {
                    measures.push(Measure { name, limit, is_length, quantities: vec![quantity] })
                }
            }
        };
        if let Cases::Counted(counts, _) = &self.cases {
            add(self.case_count_name().into(), Some(*counts.end() as Number), Quantity::CaseCount);
        }
        for (place, field) in self.fields.iter().enumerate() {
            let (name, block) = (&field.name, &self.blocks[field.block]);
            let most = |size: &Size| size.extremes(self).map(|ends| ends.1);
            if let Some(list) =
                block.repeat.as_ref().filter(|it| it.is_list && matches!(it.count, Size::Free(_)))
            {
                add(name.clone(), most(&list.count), Quantity::Rounds(field.block, block.parent));
            }
            let items = if block.is_list() { format!("items of {name}") } else { name.clone() };
            let sizes = field.shape.iter().flat_map(|shape| &shape.sizes).enumerate();
            for (dimension, size) in sizes.filter(|it| matches!(it.1, Size::Free(_))) {
                let name = match (field.is_grid(), dimension) {
                    (false, _) => items.clone(),
                    (true, 0) => format!("rows of {name}"),
                    (true, _) => format!("columns of {name}"),
                };
                add(name, most(size), Quantity::Extent(place, dimension));
            }
            if field.alphabet().is_none() && !matches!(field.notation, Notation::Words(_)) {
                let name = if field.shape.is_some() { format!("items of {name}") } else { items };
                let limit = field.extremes.map(|ends| field.notation.whole_part(ends.1));
                add(name, limit, Quantity::Values(place, field.notation.clone()));
            }
        }
        measures
    }

    /// What the description calls the number of cases in an input.
    pub fn case_count_name(&self) -> &str {
        match self.cases {
            Cases::Counted(_, span) => {
                self.quote(span).split([':', ' ']).next().unwrap_or_default()
            }
            _ => "the number of cases",
        }
    }
}
