//! The features that one case has. Drawing these first, as swarm testing does, makes cases that are
//! extreme in one way, where drawing each value alone would make them all average.

use rand::prelude::*;

use super::fills::{self, Fill};
use super::mixes::{self, Mix};
use super::numbers::Magnitude;
use super::{EXTREME, RELATED};
use crate::generate::graphs::{self, GraphShape};
use crate::generate::{Dice, GENERATOR, Generator, MUTATION, Scope, SizeClass};
use crate::puzzle::Description;

#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub generator: &'a Generator,
    /// The family that the case is counted for.
    pub name: &'static str,
    pub size: SizeClass,
    /// The side that grids aim at.
    pub side: usize,
    pub fill: &'static Fill,
    pub shape: &'static GraphShape,
    /// Whether pairs that only look like edges get that shape too.
    pub favours_shape: bool,
    pub mix: &'static Mix,
    pub first_branch: usize,
    pub magnitude: Magnitude,
    pub is_extreme: bool,
    /// Whether early rounds may use up a sum that all must share.
    pub is_greedy: bool,
    pub relates: bool,
}

impl<'a> Style<'a> {
    pub fn draw(
        generator: &'a Generator,
        description: &Description,
        size: SizeClass,
        dice: &mut Dice,
    ) -> Self {
        let only = generator.family.as_deref().filter(|only| ![MUTATION, GENERATOR].contains(only));
        let mut has = |name, percent| match only {
            Some(only) => only == name,
            None => generator.uses(name) && dice.random_ratio(percent, 100),
        };
        let is_extreme = has(
            EXTREME,
            match size {
                SizeClass::Utmost => 100,
                SizeClass::Largest => 45,
                _ => 6,
            },
        );
        let size = if size == SizeClass::Utmost && !is_extreme { SizeClass::Largest } else { size };
        let (relates, is_utmost) = (has(RELATED, 55), size == SizeClass::Utmost);
        let first_table = description.fields.iter().find(|field| field.shape.is_some());
        let fill = fills::choose(generator, first_table, dice);
        let side = dice.random_range(match size {
            SizeClass::Tiny => 2..=4,
            SizeClass::Small => 4..=10,
            SizeClass::Medium => 11..=40,
            _ => 41..=300,
        });
        let magnitude =
            if only == Some("uniform") { Magnitude::Any } else { Magnitude::draw(dice) };
        let is_tree = description.has_only_trees();
        let shape = if is_utmost { graphs::PATH } else { graphs::choose(generator, is_tree, dice) };
        let mix = if is_utmost { mixes::UTMOST } else { mixes::choose(generator, dice) };
        let favours_shape = only.map_or_else(
            // Beside a real graph they are queries, which cost most when they span it.
            || {
                if is_utmost {
                    description.graphs.iter().all(|it| it.rules.is_empty())
                } else {
                    dice.random()
                }
            },
            |only| only == shape.name && only != "uniform",
        );
        let has_shape =
            description.graphs.iter().any(|graph| favours_shape || !graph.rules.is_empty());
        let name = match only {
            _ if is_extreme => EXTREME,
            Some(only) if only == fill.name => fill.name,
            Some(only) if only == mix.name => mix.name,
            _ if has_shape => shape.name,
            _ if first_table.is_none() && description.blocks.len() > 1 => mix.name,
            _ => fill.name,
        };
        let (first_branch, is_greedy) = (dice.random_range(0..60), is_utmost || dice.random());
        Self {
            generator,
            name,
            size,
            side,
            fill,
            shape,
            favours_shape,
            mix,
            first_branch,
            magnitude,
            is_extreme,
            is_greedy,
            relates,
        }
    }

    pub fn scope(&self) -> Scope {
        self.generator.scope
    }
}
