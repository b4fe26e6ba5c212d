//! The strategies that any description has. Each is sure to give its case one feature, and leaves the
//! others to the [style](super::style).

use std::sync::LazyLock;

use gridcheck_description::Description;

use super::{fills, mixes};
use crate::lane::FIRST_LARGEST;
use crate::strategy::{Aim, Strategy};
use crate::{EXTREME, Generator, LITERALS, Lane, SizeClass, Strategies, UNIFORM, graphs};

/// The strategy that makes numbers and tables from earlier ones, and aims coordinates.
pub(super) const RELATED: &str = "related";

/// The strategy that draws primes, powers and the like, and sums that land on a modulus.
pub(super) const SPECIAL: &str = "special";

/// The strategies of a described puzzle.
pub static GENERAL: LazyLock<Strategies> = LazyLock::new(|| {
    let fills = fills::ALL.iter().map(|fill| strategy(fill.name, |it| fill.weight_in(it)));
    let shapes = graphs::SHAPES.iter().map(|shape| strategy(shape.name, |it| shape.weight_in(it)));
    let mixes = mixes::ALL
        .iter()
        .map(|mix| strategy(mix.name, |it| (it.blocks.len() > 1).then_some(mix.weight / 2)));
    let has_numbers = |description: &Description| {
        description.fields.iter().any(|field| field.alphabet().is_none() && !field.is_size())
    };
    let features = [
        strategy(SPECIAL, move |it| has_numbers(it).then_some(14)),
        strategy(LITERALS, |_| Some(14)),
        strategy(RELATED, |it| (it.fields.len() > 1).then_some(10)),
        strategy(EXTREME, |_| Some(4)),
    ];
    // Fills, shapes and mixes each have a `uniform`, and one strategy picks all three.
    let parts = shapes.chain(mixes).filter(|it| it.name != UNIFORM);
    let all = fills.chain(parts).chain(features).collect();
    Strategies { all, aim, sides: None, are_steered: true }
});

fn strategy(
    name: &'static str,
    weight: impl Fn(&Description) -> Option<u32> + Send + Sync + 'static,
) -> Strategy {
    Strategy { name, weight: Box::new(weight), draw: Box::new(super::draw) }
}

fn aim(generator: &Generator, index: u64) -> Aim {
    match generator.lane(index, false) {
        Lane::Blind(_) if index == FIRST_LARGEST => SizeClass::Utmost.into(),
        Lane::Uniform(size) => Aim { strategy: Some(UNIFORM), ..size.into() },
        lane => lane.size().into(),
    }
}
