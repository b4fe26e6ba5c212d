//! The whole inputs that a judge would use to break a time or memory limit.
//!
//! A program's time may grow with the number of cases, of items or of pairs of items, so no one
//! input is the worst for all programs. The list of inputs has three parts:
//!
//! 1. The different ways to reach the limits, such as one huge case or many tiny ones.
//! 2. The *attacks*, each built against a technique that the subject uses, such as a hash table.
//! 3. The *shape variants*, each a largest case drawn by another strategy, such as `star`.
//!
//! A *total* is a bound on a sum over all the cases of an input, such as `total(n) <= 10^5`. The
//! *validator* is the problem's own program for checking inputs, which may know constraints that
//! the description lacks.

use std::collections::BTreeSet;

use anyhow::Result;
use gridcheck_description::{Case, Description, Field, Number, Rule};
use serde::{Deserialize, Serialize};

use super::adversary::{self, Attack};
use super::{Aim, Caps, Generator, Levels, Rng, Scope, SizeClass, Space, UNIFORM};

/// The most items in an input of several cases, even if no total bounds them. An input with the
/// most cases, each of the largest size, could otherwise take gigabytes, which no judge's test
/// does.
const MAX_ITEMS: usize = 1 << 22;

/// The most items in an input of several cases that is a shape variant or an attack. There are many
/// shape variants, so this limit is lower.
const MAX_ITEMS_OF_SHAPE: usize = 1 << 20;

/// The most cases in an input. A description may allow any number, and each case takes memory however small it is.
const MAX_CASES: usize = 1_000_000;

/// The most shape variants to try. Each costs a full-size input, and the stage has only a share of
/// the run's time.
const MAX_SHAPES: usize = 12;

/// An input of many cases cycles through at most this many different ones. Copies of one case could all be easy, but
/// drawing and validating every case would take far longer than running the input.
const DIFFERENT_CASES: usize = 16;

/// No more different cases are drawn once they have this many cells together. Large cases are slow to draw, and variety
/// is not worth that time.
const DIFFERENT_CELLS: usize = 200_000;

/// How many different values the numbers of a tiny case have. Tiny cases make up the input with the
/// most cases, which tests a program's cost per case. If a total bounds one of their numbers, small
/// values let the most cases fit.
const TINY_VALUES: Number = 4;

/// How often a case that the validator refuses is drawn again. Each draw is at full size, and the validator may refuse
/// all cases of this kind, so the input is soon skipped.
const REDRAWS: usize = 4;

/// A bit that is set in the random stream numbers of these inputs, so that no other case shares a
/// stream with them.
const STREAM_TAG: u64 = 1 << 61;

/// One way for an input to be large.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Kind {
    /// The most cases, each as large as the totals then allow.
    AllAsLargeAsAllowed,
    /// Every size and number at its greatest, in as many cases as the totals allow. That is often one.
    Largest,
    /// Every size at its greatest, with random values.
    LargestRandom,
    /// The first size at its least, so that a rule such as `n * m <= 10^6` lets the next be at its greatest.
    Lopsided,
    /// The most cases, all tiny.
    MostCases,
    /// About as many cases as each case has items.
    Middling,
    /// A case that is built against a technique that the subject uses.
    Attack(Attack),
    /// A shape variant: the largest sizes, drawn by the strategy of this name.
    Shape(String),
}

/// A short list of worst-case inputs. Each is drawn when it is asked for.
#[derive(Clone, Serialize, Deserialize)]
pub struct WorstCases {
    generator: Generator,
    kinds: Vec<Kind>,
    most_cases: usize,
}

/// A function that says whether an input satisfies the constraints that only a validator knows.
pub type Validator<'a> = &'a dyn Fn(&[Case]) -> Result<bool>;

impl WorstCases {
    /// Whether the inputs may be as large as the description allows, with no smaller limit on their sides.
    pub fn has_full_scope(&self) -> bool {
        self.generator.scope.max_side == Scope::ANY.max_side
    }

    /// Lists the worst cases of a space, those likeliest to break a limit first. Without
    /// `many_cases`, each input has as few cases as the description allows.
    pub fn new(space: Space, generator: Generator, many_cases: bool) -> Self {
        let counts = space.description.case_counts();
        let most_cases = if many_cases { MAX_CASES.min(*counts.end()) } else { *counts.start() };
        let has_many = most_cases > *counts.start();
        let has_sizes = Levels::new(space, generator.scope).top().size > 0;
        let layouts = [
            (Kind::AllAsLargeAsAllowed, has_many && (has_sizes || space.description.has_totals())),
            (Kind::Largest, true),
            (Kind::LargestRandom, true),
            (Kind::Lopsided, has_competing_sizes(space.description)),
            (Kind::MostCases, has_many),
            (Kind::Middling, has_many && has_sizes),
        ];
        let mut kinds = Vec::from_iter(
            layouts.into_iter().filter_map(|(kind, applies)| applies.then_some(kind)),
        );
        kinds.extend(
            adversary::against_speed(space.description, &generator.weaknesses)
                .into_iter()
                .map(Kind::Attack),
        );
        let shapes = space.strategies.shapes(space.description).into_iter();
        let shapes = shapes.filter(|&name| {
            generator.uses(name) && generator.only_drawn().is_none_or(|only| only == name)
        });
        kinds.extend(shapes.take(MAX_SHAPES).map(|name| Kind::Shape(name.into())));
        if !generator.draws_from_scratch() {
            kinds.clear();
        }
        Self { generator, kinds, most_cases }
    }

    /// The inputs whose words collide under a hash modulo 2^64, if the subject may have such a hash.
    pub fn against_hashes(space: Space, generator: Generator) -> Self {
        let attacks = adversary::against_hashes(space.description, &generator.weaknesses);
        let most_cases = *space.description.case_counts().start();
        Self { generator, kinds: attacks.into_iter().map(Kind::Attack).collect(), most_cases }
    }

    /// Keeps the inputs for a sanitized build, which has time for only a few. An array that is too
    /// short overflows on the largest case, so that case comes first.
    pub fn for_sanitizers(mut self, with_shapes: bool) -> Self {
        self.kinds.retain(|kind| match kind {
            Kind::Attack(_) => false,
            Kind::Shape(_) => with_shapes,
            _ => true,
        });
        self.kinds.sort_by_key(|kind| !matches!(kind, Kind::Largest | Kind::LargestRandom));
        self
    }

    /// The number of inputs.
    pub fn count(&self) -> u64 {
        self.kinds.len() as u64
    }

    /// Whether the input at `index` is a shape variant, which is a largest case drawn by one more
    /// strategy, such as `star`. These inputs come last and repeat sizes that earlier inputs have
    /// reached, so a run that is short of time may skip them.
    pub fn is_shape_variant(&self, index: u64) -> bool {
        matches!(self.kinds[index as usize], Kind::Shape(_))
    }

    /// What reports call the input at `index`.
    pub fn name(&self, index: u64) -> String {
        let what = match &self.kinds[index as usize] {
            Kind::AllAsLargeAsAllowed => {
                "the most cases, each as large as the limits on sums allow".into()
            }
            Kind::Largest => "every size and number at its maximum".into(),
            Kind::LargestRandom => "the largest sizes, with random values".into(),
            Kind::Lopsided => {
                "the first size at its minimum and the others at their maximum".into()
            }
            Kind::MostCases => "the most cases, all tiny".into(),
            Kind::Middling => "many cases of medium size".into(),
            Kind::Attack(attack) => attack.name().into(),
            Kind::Shape(family) => format!("the largest sizes, of the kind `{family}`"),
        };
        format!("the maximum test of seed {} with {what}", self.generator.seed)
    }

    /// Whether some rule has proved too slow to test on a large case.
    pub fn has_costly_rule(&self) -> bool {
        self.generator.affordable.lock().expect("no panic while it is held").is_some()
    }

    /// Draws the valid input at `index`, and returns it with the family of its first case. Returns
    /// `None` if `is_valid` refuses every case that is drawn for it.
    pub fn input(
        &self,
        space: Space,
        index: u64,
        is_valid: Validator,
    ) -> Result<Option<(Vec<Case>, &'static str)>> {
        let rng = &mut self.generator.rng(STREAM_TAG | index);
        let full = Aim::from(SizeClass::Full);
        let mut most_items = MAX_ITEMS;
        let mut most_cases = self.most_cases;
        let kind = &self.kinds[index as usize];
        let aim = match kind {
            Kind::AllAsLargeAsAllowed => self.largest_for(space, most_cases, rng)?,
            Kind::Largest => SizeClass::AllAtMaximum.into(),
            Kind::LargestRandom => Aim { strategy: Some(UNIFORM), ..full },
            Kind::Lopsided => SizeClass::Lopsided.into(),
            Kind::MostCases => Aim { caps: Caps { values: TINY_VALUES, ..size_caps(1) }, ..full },
            Kind::Middling => {
                let largest = self.generator.draw(space, full, rng)?.0;
                most_cases = largest.cells().isqrt().clamp(1, most_cases);
                self.largest_for(space, most_cases, rng)?
            }
            Kind::Attack(attack) => {
                most_items = MAX_ITEMS_OF_SHAPE;
                attack.aim()
            }
            Kind::Shape(family) => {
                most_items = MAX_ITEMS_OF_SHAPE;
                let strategy = space.strategies.names().into_iter().find(|name| name == family);
                // Under a rule such as `h * w <= 10^4`, the greatest number of rows leaves a grid
                // only one column. So every second shape variant is drawn square.
                let is_square = index.is_multiple_of(2) && space.description.has_grid();
                let caps = if is_square { self.square(space, rng)? } else { Caps::NONE };
                Aim { strategy, caps, ..full }
            }
        };
        let mut draw = || {
            for _ in 0..REDRAWS {
                let drawn = self.generator.draw(space, aim, rng)?;
                // Where a rule or the validator forbids an attack, the case runs as it was drawn.
                if let Kind::Attack(attack) = kind
                    && let Some(case) = attack.apply(space, &drawn.0, rng)
                    && is_valid(std::slice::from_ref(&case))?
                {
                    return anyhow::Ok(Some((case, adversary::FAMILY)));
                }
                if is_valid(std::slice::from_ref(&drawn.0))? {
                    return anyhow::Ok(Some(drawn));
                }
            }
            Ok(None)
        };
        let Some((first, family)) = draw()? else { return Ok(None) };
        let copies = |case: &Case| copies(space.description, case, most_cases, most_items);
        let count = copies(&first);
        let others = (count.min(DIFFERENT_CASES) - 1).min(DIFFERENT_CELLS / first.cells().max(1));
        let mut different = vec![first];
        for _ in 0..others {
            // A total only caps a sum, so cases that each fit `count` times also fit in any mix.
            different.extend(draw()?.map(|(case, _)| case).filter(|case| copies(case) >= count));
        }
        let mut input = Vec::from_iter(different.into_iter().cycle().take(count));
        // The validator may know of a total that the description lacks.
        let fewest = *space.description.case_counts().start();
        while input.len() > fewest && !is_valid(&input)? {
            input.truncate(fewest.max(input.len() / 2));
        }
        Ok(Some((input, family)))
    }

    /// Makes an input from as many copies of a valid case as are allowed.
    pub fn fill(&self, description: &Description, case: Case) -> Vec<Case> {
        let count = copies(description, &case, self.most_cases, MAX_ITEMS_OF_SHAPE);
        vec![case; count]
    }

    /// Finds by bisection the greatest caps under which `count` cases still fit in one input.
    /// Returns the [`Aim`] that draws cases at those caps.
    fn largest_for(&self, space: Space, count: usize, rng: &mut Rng) -> Result<Aim> {
        let mut fits = |aim| {
            let case = self.generator.draw(space, aim, rng)?.0;
            anyhow::Ok(copies(space.description, &case, count, MAX_ITEMS) >= count)
        };
        // If even the shortest cases do not fit, the total may be over a number that is not a size.
        let is_total_of_numbers =
            !fits(Aim { caps: size_caps(1), ..SizeClass::AllAtMaximum.into() })?;
        let aim = |cap: usize| match is_total_of_numbers {
            true => Aim {
                caps: Caps { values: cap as Number, ..size_caps(1) },
                ..SizeClass::AllAtMaximum.into()
            },
            false => Aim { caps: size_caps(cap), ..SizeClass::Full.into() },
        };
        let mut fitting = 1;
        let mut too_large =
            if is_total_of_numbers { usize::MAX / 2 } else { MAX_ITEMS / count + 2 };
        while fitting + 1 < too_large {
            // Doubling first keeps the cases that are drawn near the size that is sought.
            let cap = fitting.midpoint(too_large).min(2 * fitting);
            if fits(aim(cap))? { fitting = cap } else { too_large = cap }
        }
        Ok(aim(fitting))
    }

    /// Caps that make the largest grid square, if it would otherwise be far taller than wide.
    fn square(&self, space: Space, rng: &mut Rng) -> Result<Caps> {
        let largest = self.generator.draw(space, SizeClass::AllAtMaximum.into(), rng)?.0;
        Ok(match space.description.shape_of(&largest) {
            Some((rows, columns)) if rows > 4 * columns => {
                Caps { side: (rows * columns).isqrt(), ..Caps::NONE }
            }
            _ => Caps::NONE,
        })
    }
}

/// Whether a rule or a bound ties two sizes together, so that they may not both be at their greatest.
fn has_competing_sizes(description: &Description) -> bool {
    let is_size = |&field: &usize| description.fields[field].is_size();
    let ties_sizes =
        |rule: &Rule| BTreeSet::from_iter(rule.expr.fields().filter(is_size)).len() > 1;
    let is_bounded_by_size =
        |field: &Field| field.is_size() && field.dependencies().any(|other| is_size(&other));
    description.rules.iter().any(ties_sizes) || description.fields.iter().any(is_bounded_by_size)
}

/// Caps that limit every length and side to `size`, and leave values free.
fn size_caps(size: usize) -> Caps {
    Caps { length: size, side: size, ..Caps::NONE }
}

/// How many copies of a case fit in an input of at most `most_cases` cases and `most_items` items.
/// The result is never below the fewest cases that an input may have.
fn copies(description: &Description, case: &Case, most_cases: usize, most_items: usize) -> usize {
    let items = case.cells().max(description.fields.len());
    description.most_copies(case, most_cases.min(most_items / items))
}
