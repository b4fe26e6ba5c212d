//! Ranks the lines of a source by how likely each is to hold the bug. The evidence is the effect of small edits to the
//! line, which failing and passing inputs execute it, and whether the program crashes or hangs (*stops*) there.
//!
//! An edit is identified by its number in the [`EditSearch`]. It is *perfect* if it fixes every failing input that it
//! ran on and breaks no passing one, and its *strength* is a score from 0 to 1 for how near it comes to that. The
//! *repair* is a perfect edit that has also passed a check on new inputs.

use std::collections::BTreeMap;

use super::edits::{Mistake, SourceEdit};
use super::effect::Effect;
use super::search::EditSearch;
use super::source::ParsedSource;
use super::stops::StopLine;
use crate::location::SuspectLine;

/// The most suspect lines to report. A contest solution is short, so a longer list would hardly narrow the search.
const MOST_SUSPECTS: usize = 5;

/// The weight of a line's second best edit in its score, where the best edit has weight 1. A second helpful edit makes
/// luck less likely. The three weights of the score were chosen on real submissions, and halving or doubling one
/// changes little.
const SECOND_EDIT_WEIGHT: f64 = 0.2;
/// The weight of a line's coverage in its score. Coverage is the same for a whole block, so it mostly breaks ties
/// between edits.
const COVERAGE_WEIGHT: f64 = 0.4;
/// What a line's score gains if the program stops there. The fault often lies before the line that crashes or hangs, so
/// a strong edit elsewhere counts for more.
const STOP_WEIGHT: f64 = 0.3;

/// Scales the strength of an edit that swaps names, unless the edit is perfect. There are very many ways to swap names,
/// so some fix many inputs by luck.
const SWAPPED_NAMES_FACTOR: f64 = 0.7;
/// Scales the strength of an edit on a line that reads input, unless the edit is perfect. A program that reads its
/// input wrongly may always print the same output, and so fix many inputs by luck.
const INPUT_LINE_FACTOR: f64 = 0.4;

/// An edit that is no stronger than this is not worth mentioning as a reason. Nearly every line has an edit that
/// changes some output, so naming it would mislead.
const NEGLIGIBLE_STRENGTH: f64 = 0.05;

/// The evidence is called weak if no edit is this strong. An edit reaches this strength only by fixing failing inputs
/// while it breaks few passing ones, and not by merely changing outputs.
const CONVINCING_STRENGTH: f64 = 0.6;
/// The evidence is called weak if the best edit ran on fewer failing or passing inputs than this, since so few can
/// agree by luck.
const FEW_INPUTS: usize = 4;

/// An edit is decisive if it is perfect on at least this many failing inputs, and as many passing ones. Once one line
/// has a decisive edit, lines without one are not reported, so luck must be very unlikely.
const DECISIVE_INPUTS: usize = 16;

/// A number of failing inputs and a number of passing ones.
#[derive(Clone, Copy, Default)]
struct InputCounts {
    failing: usize,
    passing: usize,
}

impl InputCounts {
    fn add(&mut self, fails: bool) {
        if fails {
            self.failing += 1;
        } else {
            self.passing += 1;
        }
    }
}

/// The evidence that one line holds the bug.
#[derive(Default)]
struct Evidence {
    /// The line's edits that change some failing output, by their numbers, best first.
    edits: Vec<(usize, Effect)>,
    /// The weight of each edit in `edits`.
    weights: Vec<f64>,
    /// How many inputs reach the line.
    reached: InputCounts,
    /// How the program stops at the line, if it does.
    stop: Option<String>,
    /// Whether the repair is an edit of this line.
    has_repair: bool,
}

fn count_inputs(search: &EditSearch) -> InputCounts {
    let mut totals = InputCounts::default();
    search.traced.iter().for_each(|traced| totals.add(traced.example.fails));
    totals
}

/// Ranks the lines, and returns the likeliest few. `repair` is the number of an edit, whose line comes first.
pub(super) fn suspects(
    source: &ParsedSource,
    search: &EditSearch,
    stops: &[StopLine],
    repair: Option<usize>,
) -> Vec<SuspectLine> {
    let mut lines = BTreeMap::<usize, Evidence>::new();
    let mut effects = search.effects();
    let totals = count_inputs(search);
    for traced in &search.traced {
        traced
            .lines
            .iter()
            .for_each(|&line| lines.entry(line).or_default().reached.add(traced.example.fails));
    }
    let weight = |&(edit, effect): &(usize, Effect)| edit_weight(source, search.edit(edit), effect);
    effects.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
    effects.sort_by_key(|&(edit, _)| Some(edit) != repair);
    for (edit, effect) in effects.into_iter().filter(|(_, effect)| effect.changed > 0) {
        let evidence = lines.entry(search.edit(edit).line).or_default();
        evidence.edits.push((edit, effect));
        evidence.weights.push(weight(&(edit, effect)));
        evidence.has_repair |= Some(edit) == repair;
    }
    for StopLine { line, how } in stops.iter().rev() {
        lines.entry(*line).or_default().stop = Some(how.clone());
    }
    // Among lines that tie, a later one is likelier, since the first lines only read the input.
    let mut lines =
        Vec::from_iter(lines.into_iter().rev().filter(|(_, evidence)| evidence.stands_out(totals)));
    // Next to an edit that fixes everything, lines with weaker evidence are only noise.
    if lines.iter().any(|(_, evidence)| evidence.is_decisive()) {
        lines.retain(|(_, evidence)| evidence.is_decisive());
    }
    lines.sort_by(|(_, one), (_, other)| {
        other
            .has_repair
            .cmp(&one.has_repair)
            .then(other.score(totals).total_cmp(&one.score(totals)))
    });
    // The highest-ranked line at which the program stops is always shown, if need be in the last place.
    if let Some(index) = lines
        .iter()
        .position(|(_, evidence)| evidence.stop.is_some())
        .filter(|&index| index >= MOST_SUSPECTS)
    {
        lines.swap(index, MOST_SUSPECTS - 1);
    }
    lines
        .iter()
        .take(MOST_SUSPECTS)
        .map(|(line, evidence)| SuspectLine {
            mark: evidence.best_edit().and_then(|(edit, _)| search.edit(edit).mark(source)),
            ..suspect(source, *line, evidence.reason(source, search, totals))
        })
        .collect()
}

/// How much an edit with this effect adds to the score of its line.
fn edit_weight(source: &ParsedSource, edit: &SourceEdit, effect: Effect) -> f64 {
    if effect.is_perfect() {
        return effect.strength();
    }
    let line = source.line(edit.line);
    let reads_input =
        ["scanf(", "cin >>", "cin>>", "input("].iter().any(|read_call| line.contains(read_call));
    let names_factor = if matches!(edit.mistake, Mistake::Name | Mistake::Order) {
        SWAPPED_NAMES_FACTOR
    } else {
        1.0
    };
    let input_factor =
        if reads_input && edit.mistake != Mistake::Output { INPUT_LINE_FACTOR } else { 1.0 };
    effect.strength() * names_factor * input_factor
}

/// Makes the report of one line, with no part of the line highlighted.
pub(super) fn suspect(source: &ParsedSource, line: usize, reason: String) -> SuspectLine {
    SuspectLine { line, reason, source: source.line(line).trim().into(), mark: None }
}

impl Evidence {
    /// Whether there is any evidence against the line: a stop, an edit that changes a failing output, or a larger share
    /// of the failing inputs than of the passing inputs that execute it.
    fn stands_out(&self, totals: InputCounts) -> bool {
        let InputCounts { failing, passing } = self.reached;
        self.stop.is_some()
            || !self.edits.is_empty()
            || failing * totals.passing > passing * totals.failing
    }

    /// Whether the line has the repair, or an edit that is perfect on at least [`DECISIVE_INPUTS`] inputs of each kind.
    fn is_decisive(&self) -> bool {
        self.has_repair
            || self.edits.iter().any(|(_, effect)| {
                effect.is_perfect() && effect.failing.min(effect.passing) >= DECISIVE_INPUTS
            })
    }

    fn score(&self, totals: InputCounts) -> f64 {
        let nth_edit_weight = |index: usize| self.weights.get(index).copied().unwrap_or(0.0);
        let InputCounts { failing, passing } = self.reached;
        // The Ochiai coefficient is the usual measure of how well reaching a line predicts failure.
        let ochiai =
            failing as f64 / ((totals.failing * (failing + passing)) as f64).sqrt().max(1.0);
        nth_edit_weight(0)
            + SECOND_EDIT_WEIGHT * nth_edit_weight(1)
            + COVERAGE_WEIGHT * ochiai
            + if self.stop.is_some() { STOP_WEIGHT } else { 0.0 }
    }

    /// The number and the effect of the line's best edit. An edit of negligible strength is returned only if no failing
    /// input executes the line, since there is then no coverage to give as a reason.
    fn best_edit(&self) -> Option<(usize, Effect)> {
        let is_only_evidence = self.reached.failing == 0;
        let best = self.edits.first().copied();
        best.filter(|(_, effect)| effect.strength() > NEGLIGIBLE_STRENGTH || is_only_evidence)
    }

    /// Describes the evidence for the user: how the program stops here and what the best edit does, or else how many
    /// inputs execute the line.
    fn reason(&self, source: &ParsedSource, search: &EditSearch, totals: InputCounts) -> String {
        let InputCounts { failing, passing } = self.reached;
        let edit = self.best_edit().map(|(edit, effect)| {
            let outcome = match effect.is_perfect() && search.lacks_true_answer() {
                true => effect.on_unchecked_crash(),
                false => effect.to_string(),
            };
            format!("{} {outcome}", search.edit(edit).phrase(source))
        });
        match Vec::from_iter(self.stop.clone().into_iter().chain(edit)) {
            reasons
                if reasons.is_empty() && failing == totals.failing && passing == totals.passing =>
            {
                "this is only a guess: the line runs on every input, and no edit of it helps".into()
            }
            reasons if reasons.is_empty() => {
                format!(
                    "this line runs on {failing} of {} failing inputs, and on {passing} of {} passing ones",
                    totals.failing, totals.passing
                )
            }
            reasons => reasons.join("; "),
        }
    }
}

/// Returns a note for the user if the evidence for these suspects is weak or absent.
pub(super) fn weak_evidence_note(search: &EditSearch, suspects: &[SuspectLine]) -> Option<String> {
    let some_edit_helps = search.effects().iter().any(|(_, effect)| effect.nearer > 0);
    let why = why_weak(search)?;
    Some(match suspects {
        [] => format!("no faulty line was found: {why}"),
        _ if !some_edit_helps && !search.effects().is_empty() && search.untried.is_empty() => {
            "the lines below are only guesses: no small edit brings any failing input nearer to its answer. Code may be missing, or the algorithm may be wrong".into()
        }
        _ => format!("the evidence for the lines below is weak: {why}"),
    })
}

/// Says why the evidence is weak, or returns `None` if it is strong.
fn why_weak(search: &EditSearch) -> Option<String> {
    let effects = search.effects();
    let strong = effects.iter().map(|&(_, effect)| effect).find(|effect| {
        effect.strength() >= CONVINCING_STRENGTH && 2 * effect.fixed > effect.failing
    });
    if strong.is_none() && !search.untried.is_empty() {
        Some(format!(
            "there was no time to try {} of the edits; raise --locate-time",
            search.untried.len()
        ))
    } else if effects.is_empty() {
        Some("no change to your code was tried, so the lines are ranked only by which inputs run them".into())
    } else if search.lacks_true_answer() {
        Some("the right answer to the failing input is not known, so an edit may only hide the crash".into())
    } else if strong.is_some() && !effects.iter().any(|(_, effect)| effect.is_perfect()) {
        Some("no small edit fixes every failing input without breaking others, so the fix may need a larger change or more code".into())
    } else if let Some(Effect { failing, passing, .. }) = strong {
        (failing.min(passing) < FEW_INPUTS).then(|| {
            format!(
                "the best edit was tried on only {failing} failing and {passing} passing inputs"
            )
        })
    } else {
        Some("no small edit fixes most failing inputs without breaking others, so the bug may need a larger change".into())
    }
}
