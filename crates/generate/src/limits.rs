//! Picks a few inputs that together reach a description's limits.

use anyhow::Result;
use gridcheck_description::{Case, CaseSize};
use rayon::prelude::*;

use super::{Generator, Space, WorstCases};

/// How many inputs there are to choose from: the worst cases, and then other large ones.
const CANDIDATES: u64 = 24;

/// At most `count` inputs that are `valid`, each going further than the others in some way.
pub fn at_limits(
    space: Space,
    generator: &Generator,
    count: usize,
    many_cases: bool,
    valid: impl Fn(&[Case]) -> Result<bool> + Sync,
) -> Result<Vec<Vec<Case>>> {
    let case_sizes = space.description.case_sizes();
    let worst = WorstCases::new(space, generator.clone(), many_cases);
    // Large inputs are drawn again when they are chosen, so that few are in memory at once.
    let candidate = |index: u64| {
        if index >= worst.count() {
            return anyhow::Ok(vec![generator.largest(space, &mut generator.dice(!index))?.0]);
        }
        let input = worst.input(space, index, &valid)?;
        Ok(input.map(|(cases, _)| cases).unwrap_or_default())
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

/// How far an input goes in each number and size, in the cells of one case and of all, and in the
/// shorter side of its grid.
fn heights(space: Space, case_sizes: &[CaseSize], input: &[Case]) -> Vec<f64> {
    let measured = case_sizes.iter().map(|it| it.greatest(input).map_or(f64::MIN, |it| it as f64));
    let side = space.description.shape_of(&input[0]).map_or(0, |(rows, columns)| rows.min(columns));
    let cells = input.iter().map(Case::cells).sum::<usize>();
    measured.chain([input[0].cells() as f64, cells as f64, side as f64]).collect()
}
