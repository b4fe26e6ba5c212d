//! Takes the first simpler candidate for which the predicate holds, until there is none.

use std::hash::{Hash, Hasher};

use anyhow::Result;
use gridcheck_description::{Case, Description, Stream};
use gridcheck_generate::order::Complexity;
use gridcheck_generate::simplify::{self, Edit, Sweep};

use super::Shrinker;

/// The most cells to rule out at once.
const WINDOW_CELLS: usize = 50_000;

/// So small a case has few edits. Each gets a run of its own, in which it is the first case.
const FEW_CELLS: usize = 9;

enum Step {
    DropCases(std::ops::Range<usize>),
    /// Where an input must have many cases, they all become the one at this place.
    CopyCase(usize),
    EditAll(Edit),
    Edit(usize, Edit),
}

impl Shrinker<'_> {
    pub(super) fn edit_quickly(&mut self) -> Result<()> {
        self.sweep(Sweep::Quick)
    }

    pub(super) fn edit_greedily(&mut self) -> Result<()> {
        self.edit_quickly()?;
        self.sweep(Sweep::Thorough)
    }

    fn sweep(&mut self, sweep: Sweep) -> Result<()> {
        // After a success the candidates before it mostly fail as before, so go on from there, and
        // come back to them in another pass.
        let mut skip = 0;
        loop {
            match self.first_success(sweep, skip)? {
                Some((position, input)) => (skip, self.best) = (position, input),
                None if skip > 0 => skip = 0,
                None => return Ok(()),
            }
        }
    }

    /// Tries one candidate, then two at once, then four: a success wastes at most half the work.
    fn first_success(&mut self, sweep: Sweep, skip: usize) -> Result<Option<(usize, Vec<Case>)>> {
        if self.deadline.has_passed() {
            return Ok(None);
        }
        let (description, input) = (self.space.description, std::mem::take(&mut self.best));
        let found = self.first_success_of(description, &input, sweep, skip);
        self.best = input;
        found
    }

    fn first_success_of(
        &mut self,
        description: &Description,
        input: &[Case],
        sweep: Sweep,
        skip: usize,
    ) -> Result<Option<(usize, Vec<Case>)>> {
        let bars = Vec::from_iter(input.iter().map(|case| Complexity::of(description, case)));
        let widest = match input {
            [case] if case.cells() > FEW_CELLS && self.predicate.is_quicker_in_bulk() => {
                WINDOW_CELLS.div_ceil(case.cells().max(1)).min(256)
            }
            _ => 1,
        };
        let mut steps = steps(description, input, sweep).enumerate().skip(skip);
        let mut width = 1;
        loop {
            let mut window = Vec::new();
            while window.len() < width
                && !self.deadline.has_passed()
                && let Some((position, step)) = steps.next()
            {
                let candidate = self
                    .deadline
                    .guard(|| step.apply(description, input, &bars))
                    .flatten()
                    .filter(|it| !self.tried.contains(&hash(it)));
                window.extend(candidate.map(|candidate| (position, candidate)));
            }
            if window.is_empty() {
                return Ok(None);
            }
            let found = self.first_in(&window)?;
            self.tried.extend(
                window[..found.unwrap_or(window.len())]
                    .iter()
                    .map(|(_, candidate)| hash(candidate)),
            );
            if let Some(place) = found {
                return Ok(Some(window.swap_remove(place)));
            }
            width = widest.min(2 * width);
        }
    }

    /// A window of several has only inputs of one case.
    fn first_in(&mut self, window: &[(usize, Vec<Case>)]) -> Result<Option<usize>> {
        if self.deadline.has_passed() {
            return Ok(None);
        }
        if let [(_, input)] = window {
            return Ok(self.predicate.holds(input)?.then_some(0));
        }
        if window.len() > 2
            && !self
                .predicate
                .may_hold_for_any(&Vec::from_iter(window.iter().map(|it| it.1[0].clone())))?
        {
            return Ok(None);
        }
        let (first, second) = window.split_at(window.len() / 2);
        Ok(match self.first_in(first)? {
            None => self.first_in(second)?.map(|place| first.len() + place),
            found => found,
        })
    }
}

/// Fewer cases, then all cases simpler together, and then each on its own.
fn steps<'a>(description: &'a Description, input: &'a [Case], sweep: Sweep) -> Stream<'a, Step> {
    let fewer = simplify::spans(input.len()).map(Step::DropCases);
    let is_many = input.len() > 1;
    let copies = (0..input.len())
        .rev()
        .take(
            if is_many && sweep == Sweep::Quick && input.len() == *description.case_counts().start()
            {
                8
            } else {
                0
            },
        )
        .map(Step::CopyCase);
    let are_equal = is_many && input.iter().all(|case| *case == input[0]);
    let together =
        are_equal.then(|| simplify::edits(description, &input[0], sweep).map(Step::EditAll));
    let each = input.iter().enumerate().rev().flat_map(move |(place, case)| {
        simplify::edits(description, case, sweep).map(move |it| Step::Edit(place, it))
    });
    Box::new(fewer.chain(copies).chain(together.into_iter().flatten()).chain(each))
}

impl Step {
    /// The new input, if it is valid and simpler. `bars` are the complexities of the cases.
    fn apply(
        &self,
        description: &Description,
        input: &[Case],
        bars: &[Complexity],
    ) -> Option<Vec<Case>> {
        let candidate = match self {
            Self::DropCases(gone) => [&input[..gone.start], &input[gone.end..]].concat(),
            Self::CopyCase(place) if bars.iter().max() <= Some(&bars[*place]) => return None,
            Self::CopyCase(place) => vec![input[*place].clone(); input.len()],
            Self::EditAll(edit) => vec![edit.apply(description, &input[0], &bars[0])?; input.len()],
            Self::Edit(place, edit) => {
                let edited = edit.apply(description, &input[*place], &bars[*place])?;
                input[..*place]
                    .iter()
                    .cloned()
                    .chain([edited])
                    .chain(input[place + 1..].iter().cloned())
                    .collect()
            }
        };
        description.fit_together(&candidate).then_some(candidate)
    }
}

fn hash(input: &[Case]) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    input.hash(&mut hasher);
    hasher.finish()
}
