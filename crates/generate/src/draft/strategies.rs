//! The strategies that any description has. Each is sure to give its case one feature, and leaves the
//! others to the [style](super::style).

use std::sync::LazyLock;

use gridcheck_description::Description;

use super::{fills, mixes};
use crate::strategy::{Aim, Strategy};
use crate::{EXTREME, Generator, LITERALS, SizeClass, Strategies, UNIFORM, graphs};

/// The strategy that makes numbers and tables from earlier ones, and aims coordinates.
pub(super) const RELATED: &str = "related";

/// The strategy that draws primes, powers and the like, and sums that land on a modulus.
pub(super) const SPECIAL: &str = "special";

/// The strategies of a described puzzle.
pub static GENERAL: LazyLock<Strategies> = LazyLock::new(|| {
    let fills = fills::ALL.iter().map(|fill| shape(fill.name, 1, |it| fill.weight_in(it)));
    let shapes = graphs::SHAPES.iter().map(|graph| shape(graph.name, 0, |it| graph.weight_in(it)));
    let mixes = mixes::ALL
        .iter()
        .map(|mix| shape(mix.name, 2, |it| (it.blocks.len() > 1).then_some(mix.weight / 2)));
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
    Strategy { name, weight: Box::new(weight), shape_rank: None, draw: Box::new(super::draw) }
}

/// A strategy that also makes a worst case, at this rank.
fn shape(
    name: &'static str,
    rank: u8,
    weight: impl Fn(&Description) -> Option<u32> + Send + Sync + 'static,
) -> Strategy {
    Strategy { shape_rank: Some(rank), ..strategy(name, weight) }
}

/// The sizes of the sequence for callers that time no program: tiny first, and then mostly small.
fn aim(_: &Generator, index: u64) -> Aim {
    Aim::from(match index % 64 {
        ..8 => SizeClass::Tiny,
        16 | 32 | 48 => SizeClass::Medium,
        24 => SizeClass::Large,
        40 => SizeClass::Utmost,
        56 => SizeClass::Largest,
        place if place.is_multiple_of(3) => SizeClass::Tiny,
        _ => SizeClass::Small,
    })
}
