//! What makes one case smaller than another: fewer cells, then smaller numbers, then plainer symbols.

use gridcheck_description::{Case, Description, Field, Number};

/// 0, 1, −1, 2, −2 and so on.
pub(super) fn number_rank(number: Number) -> u128 {
    2 * number.unsigned_abs() - u128::from(number > 0)
}

/// A function from an item of the field to its place in the order of simplicity.
pub(super) fn ranker(field: &Field) -> impl Fn(i64) -> u128 + use<> {
    let ranks = field.alphabet().map(|alphabet| {
        let mut ranks = [0u8; 128];
        (0..).zip(&alphabet.symbols).for_each(|(rank, &symbol)| ranks[usize::from(symbol)] = rank);
        ranks
    });
    move |item| {
        ranks.as_ref().map_or_else(|| number_rank(item.into()), |it| it[item as usize % 128].into())
    }
}

/// How far from zero a case's numbers are, all together. Sizes do not count, since cells do.
pub fn weight(description: &Description, case: &Case) -> u128 {
    let is_weighed = |field: &usize| {
        description.fields[*field].alphabet().is_none() && !description.fields[*field].is_size()
    };
    let of_field = |field| {
        let items = case.tables_of(field).iter().flat_map(|table| table.items()).map(Number::from);
        items.chain(case.numbers_of(field)).map(number_rank).sum::<u128>()
    };
    (0..description.fields.len()).filter(is_weighed).map(of_field).sum()
}

/// Orders cases from simple to complex. No chain of ever simpler cases is endless.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Complexity {
    cells: usize,
    weight: u128,
    symbols: u128,
    /// Among equals, wide grids and early markers read best.
    sizes: Vec<usize>,
    markers: Vec<usize>,
    reading_order: Vec<u128>,
}

impl Complexity {
    /// The complexity of a case.
    pub fn of(description: &Description, case: &Case) -> Self {
        let mut it =
            Self { cells: case.cells(), weight: weight(description, case), ..Self::default() };
        for (place, field) in description.fields.iter().enumerate() {
            let sizes = case.numbers_of(place).take_while(|_| field.is_size());
            it.sizes.extend(sizes.map(|size| size.unsigned_abs() as usize));
            let rank = ranker(field);
            for table in case.tables_of(place) {
                if let Some(alphabet) = field.alphabet() {
                    it.symbols += table.items().map(&rank).sum::<u128>();
                    let place = |&marker: &u8| table.items().position(|it| it == marker.into());
                    it.markers.extend(alphabet.markers.iter().filter_map(place));
                }
                it.sizes.push(table.shape().0);
                it.reading_order.extend(table.items().take(64).map(&rank));
            }
        }
        it
    }
}
