//! Ranks the lines by the effect of their edits, by the inputs that reach them, and by where the
//! program stops.

use std::collections::BTreeMap;

use super::effect::Effect;
use super::search::EditSearch;
use super::source::ParsedSource;
use crate::location::SuspectLine;

const SHOWN: usize = 5;

/// What counts beside a line's best edit: its second best, its coverage, and that the program stops
/// there. Halving or doubling any of them hardly changes how often the right line is shown.
const SECOND: f64 = 0.2;
const COVERAGE: f64 = 0.4;
const STOP: f64 = 0.5;

/// A weaker edit is not worth a mention.
const FAINT: f64 = 0.05;

/// The evidence is weak if no edit is this strong, or there are fewer failing or passing inputs than this.
const STRONG: f64 = 0.6;
const FEW_INPUTS: usize = 4;

/// The line at which the program crashes or hangs.
#[derive(Clone)]
pub(super) struct StopLine {
    pub line: usize,
    pub how: String,
}

#[derive(Clone, Copy, Default)]
struct Inputs {
    failing: usize,
    passing: usize,
}

impl Inputs {
    fn add(&mut self, fails: bool) {
        *if fails { &mut self.failing } else { &mut self.passing } += 1;
    }
}

/// What speaks for one line.
#[derive(Default)]
struct Evidence {
    /// Best first.
    edits: Vec<(usize, Effect)>,
    reached: Inputs,
    stop: Option<String>,
    has_repair: bool,
}

fn inputs(search: &EditSearch) -> Inputs {
    let mut all = Inputs::default();
    search.traced.iter().for_each(|it| all.add(it.example.fails));
    all
}

/// The line of the `repair`, which is one of the edits, comes first.
pub(super) fn suspects(
    source: &ParsedSource,
    search: &EditSearch,
    stop: Option<StopLine>,
    repair: Option<usize>,
) -> Vec<SuspectLine> {
    let (mut lines, mut effects, all) =
        (BTreeMap::<usize, Evidence>::new(), search.effects(), inputs(search));
    for traced in &search.traced {
        traced
            .lines
            .iter()
            .for_each(|&line| lines.entry(line).or_default().reached.add(traced.example.fails));
    }
    effects.sort_by_key(|&(edit, _)| Some(edit) != repair);
    for (edit, effect) in effects.into_iter().filter(|it| it.1.changed > 0) {
        let evidence = lines.entry(search.edit(edit).line).or_default();
        evidence.edits.push((edit, effect));
        evidence.has_repair |= Some(edit) == repair;
    }
    if let Some(StopLine { line, how }) = stop {
        lines.entry(line).or_default().stop = Some(how);
    }
    // Of lines that tie, a later one is likelier, since the first only read the input.
    let mut lines = Vec::from_iter(lines.into_iter().rev().filter(|it| it.1.score(all) > 0.0));
    lines.sort_by(|(_, one), (_, other)| {
        other.has_repair.cmp(&one.has_repair).then(other.score(all).total_cmp(&one.score(all)))
    });
    if let Some(place) =
        lines.iter().position(|it| it.1.stop.is_some()).filter(|&place| place >= SHOWN)
    {
        lines.swap(place, SHOWN - 1);
    }
    lines
        .iter()
        .take(SHOWN)
        .map(|(line, it)| suspect(source, *line, it.reason(source, search, all)))
        .collect()
}

pub(super) fn suspect(source: &ParsedSource, line: usize, reason: String) -> SuspectLine {
    SuspectLine { line, reason, source: source.line(line).trim().into() }
}

impl Evidence {
    fn score(&self, all: Inputs) -> f64 {
        let edit = |place: usize| self.edits.get(place).map_or(0.0, |it| it.1.strength());
        let Inputs { failing, passing } = self.reached;
        let ochiai = failing as f64 / ((all.failing * (failing + passing)) as f64).sqrt().max(1.0);
        edit(0)
            + SECOND * edit(1)
            + COVERAGE * ochiai
            + if self.stop.is_some() { STOP } else { 0.0 }
    }

    fn reason(&self, source: &ParsedSource, search: &EditSearch, all: Inputs) -> String {
        let Inputs { failing, passing } = self.reached;
        let edit = self.edits.first().filter(|it| it.1.strength() > FAINT || failing == 0);
        let edit =
            edit.map(|&(edit, effect)| format!("{}, {effect}", search.edit(edit).phrase(source)));
        match Vec::from_iter(self.stop.clone().into_iter().chain(edit)) {
            reasons if reasons.is_empty() => {
                format!(
                    "{failing} of {} failing inputs reach it, and {passing} of {} passing ones",
                    all.failing, all.passing
                )
            }
            reasons => reasons.join("; "),
        }
    }
}

/// Why the evidence is weak, if it is.
pub(super) fn doubt(search: &EditSearch) -> Option<String> {
    let effects = search.effects();
    let strong = effects
        .iter()
        .map(|it| it.1)
        .find(|it| it.strength() >= STRONG && 2 * it.mended > it.failing);
    if strong.is_none() && !search.untried.is_empty() {
        Some(format!("{} edits had no time to run; raise --locate-time", search.untried.len()))
    } else if effects.is_empty() {
        Some("it rests only on the lines that each input reaches".into())
    } else if search.lacks_truth() {
        Some("with no true answer, an input is taken to pass if the program ends well".into())
    } else if let Some(Effect { failing, passing, .. }) = strong {
        (failing.min(passing) < FEW_INPUTS).then(|| {
            format!("the best edit had few inputs: {failing} failing and {passing} passing")
        })
    } else {
        Some("no one edit mends most failing inputs without breaking others, so the fix may be larger".into())
    }
}
