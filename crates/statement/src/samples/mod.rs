//! Guesses a description from sample inputs.
//!
//! It walks all samples in step, and at each line tries the shapes that could stand there, most
//! telling first. The first sequence of shapes that uses up every sample wins.

mod shapes;
mod wording;

use gridcheck_description::Description;
use shapes::Guess;
use wording::Wording;

/// How many words a search may look at, and how many more for each that the samples have. So samples
/// with no layout are refused quickly.
const WORK: usize = 2_000_000;
const WORK_PER_WORD: usize = 50;

/// What it costs to try a shape on a sample, beside its words.
const WORK_PER_TRY: usize = 30;

/// The most lines of fields. More means that a count was missed.
const MAX_SHAPES: usize = 12;

type Words<'a> = Vec<&'a str>;

/// A description that accepts all `samples`, with its guessed bounds marked, if one is found.
pub fn from_samples(samples: &[&str]) -> Option<String> {
    let head = "# Inferred from samples. Hold each line against the statement, and add its promises as `require` lines.\n";
    Some(head.to_owned() + &layout(samples)?)
}

/// Its lines of fields and rules.
pub(super) fn layout(samples: &[&str]) -> Option<String> {
    let samples = Vec::from_iter(samples.iter().map(|sample| {
        let lines = sample.trim().split("\r\n").flat_map(|part| part.split(['\n', '\r']));
        Vec::from_iter(lines.map(|line| Words::from_iter(line.split_whitespace())))
    }));
    let samples = Vec::from_iter(samples.iter().map(Vec::as_slice));
    let single = search(&samples, Layout::OneCase);
    let many = [Layout::Counted, Layout::UntilZeros].map(|layout| search(&samples, layout));
    // The fewest lines explain the samples best.
    let drafts = [single].into_iter().chain(many).flatten();
    drafts.min_by_key(Wording::cost).map(|wording| wording.text())
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    OneCase,
    Counted,
    UntilZeros,
}

/// How far one sample has been explained.
#[derive(Clone)]
struct Explained<'a> {
    rest: &'a [Words<'a>],
    /// The numbers so far that can be sizes.
    numbers: Vec<i64>,
}

impl<'a> Explained<'a> {
    fn new(rest: &'a [Words<'a>]) -> Self {
        Self { rest, numbers: Vec::new() }
    }
}

fn search<'a>(samples: &[&'a [Words<'a>]], layout: Layout) -> Option<Wording> {
    let bodies = samples.iter().map(|lines| match (layout, *lines) {
        (Layout::OneCase, _) => Some(*lines),
        (Layout::Counted, [first, rest @ ..]) if first.len() == 1 => Some(rest),
        (Layout::UntilZeros, [rest @ .., last]) if last.iter().all(|word| *word == "0") => {
            Some(rest)
        }
        _ => None,
    });
    let bodies = bodies.collect::<Option<Vec<_>>>()?;
    let texts =
        samples.iter().map(|lines| lines.iter().map(|words| words.join(" ") + "\n").collect());
    let texts: Vec<String> = texts.collect();
    let finish = |guesses: &[Guess], progress: &[Explained]| {
        let is_done = progress.iter().all(|it| it.rest.is_empty());
        // One case in every sample is no sign of many.
        if guesses.is_empty() || is_done != (layout == Layout::OneCase) {
            return None;
        }
        let wording = Wording::new(layout, samples, &bodies, guesses)?;
        let description = Description::parse(&wording.text()).ok()?;
        texts.iter().all(|text| description.read(text).is_ok()).then_some(wording)
    };
    let start = Vec::from_iter(bodies.iter().map(|body| Explained::new(body)));
    let mut work_left = WORK + WORK_PER_WORD * samples.iter().map(|it| size(it)).sum::<usize>();
    (1..=MAX_SHAPES)
        .find_map(|depth| extend(&mut Vec::new(), &start, depth, &mut work_left, &finish))
}

fn size(lines: &[Words]) -> usize {
    lines.iter().map(|it| it.len() + 1).sum()
}

fn extend(
    guesses: &mut Vec<Guess>,
    progress: &[Explained],
    depth: usize,
    work_left: &mut usize,
    finish: &impl Fn(&[Guess], &[Explained]) -> Option<Wording>,
) -> Option<Wording> {
    if depth == 0 {
        *work_left = work_left.saturating_sub(progress.iter().map(|it| it.rest.len()).sum());
        return finish(guesses, progress);
    }
    shapes::candidates(guesses, progress).into_iter().find_map(|guess| {
        let depth = depth.checked_sub(guess.cost())?;
        let next = progress.iter().map(|before| {
            *work_left = work_left.checked_sub(WORK_PER_TRY)?;
            let mut after = before.clone();
            let is_taken = guess.take(&mut after).is_some();
            *work_left = work_left
                .saturating_sub(size(&before.rest[..before.rest.len() - after.rest.len()]));
            is_taken.then_some(after)
        });
        let next = next.collect::<Option<Vec<_>>>()?;
        guesses.push(guess);
        let found = extend(guesses, &next, depth, work_left, finish);
        guesses.pop();
        found
    })
}
