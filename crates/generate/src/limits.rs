//! Picks a few inputs that together reach a description's limits.

use anyhow::Result;
use gridcheck_description::{Case, CaseSize, Cases};
use rayon::prelude::*;

use super::lane::FIRST_LARGEST;
use super::{Generator, Space};

/// How many of the largest cases there are to choose from.
const CANDIDATES: u64 = 24;

/// An input of more cases than this would only be long.
const MOST_CASES: usize = 200_000;

/// At most `count` inputs that are `valid`, each going further than the others in some way.
pub fn at_limits(
    space: Space,
    generator: &Generator,
    count: usize,
    valid: impl Fn(&[Case]) -> Result<bool> + Sync,
) -> Result<Vec<Vec<Case>>> {
    let case_sizes = space.description.case_sizes();
    // Large inputs are drawn again when they are chosen, so that few are in memory at once.
    let candidate = |index| match index {
        0 => Ok(vec![generator.case(space, FIRST_LARGEST)?.0]),
        1 => most_cases(space, generator),
        _ => Ok(vec![generator.largest(space, &mut generator.dice(!index))?.0]),
    };
    let score = |index| {
        let input = candidate(index)?;
        anyhow::Ok(
            (!input.is_empty() && valid(&input)?)
                .then(|| (index, heights(space, &case_sizes, &input))),
        )
    };
    let scored = (0..if count > 0 { CANDIDATES } else { 0 })
        .into_par_iter()
        .map(score)
        .collect::<Result<Vec<_>>>()?;
    let scored = Vec::from_iter(scored.into_iter().flatten());
    let greatest = |way: usize| scored.iter().map(|it| it.1[way]).fold(f64::MIN, f64::max);
    let (mut open, mut inputs) =
        (Vec::from_iter(0..scored.first().map_or(0, |it| it.1.len())), Vec::new());
    while inputs.len() < count && !open.is_empty() {
        let reaches = |heights: &[f64], way: usize| heights[way] == greatest(way);
        let gain = |it: &&(u64, Vec<f64>)| open.iter().filter(|&&way| reaches(&it.1, way)).count();
        let (index, heights) = scored
            .iter()
            .rev()
            .max_by_key(gain)
            .expect("a way is open only if there is a candidate");
        open.retain(|&way| !reaches(heights, way));
        inputs.push(candidate(*index)?);
    }
    Ok(inputs)
}

/// How far an input goes in each number and size, in its cells, and in the shorter side of its grid.
fn heights(space: Space, case_sizes: &[CaseSize], input: &[Case]) -> Vec<f64> {
    let measured = case_sizes.iter().map(|it| it.greatest(input).map_or(f64::MIN, |it| it as f64));
    let side = space.description.shape_of(&input[0]).map_or(0, |(rows, columns)| rows.min(columns));
    measured.chain([input[0].cells() as f64, side as f64]).collect()
}

/// As many small cases as an input may count, or as its rules allow.
fn most_cases(space: Space, generator: &Generator) -> Result<Vec<Case>> {
    let Cases::Counted(counts, _) = &space.description.cases else { return Ok(Vec::new()) };
    let mut small =
        (0..8).map(|index| Ok(generator.case(space, index)?.0)).collect::<Result<Vec<_>>>()?;
    small.sort_by_key(Case::cells);
    let count = Some(*counts.end())
        .filter(|&count| count <= MOST_CASES && count * small[0].cells() <= 1 << 22);
    let inputs = [8, 4, 2, 1].map(|kinds| small[..kinds].iter().cycle().take(count.unwrap_or(0)));
    let mut inputs = inputs
        .into_iter()
        .filter(|it| it.clone().map(Case::cells).sum::<usize>() <= 1 << 22)
        .map(|it| Vec::from_iter(it.cloned()));
    Ok(inputs.find(|input| space.description.fit_together(input)).unwrap_or_default())
}
