//! Ranks the lines by the effect of their edits, by the inputs that reach them, and by where the
//! program stops.

use std::collections::BTreeSet;

use gridcheck_fuzz::run::Suspect;

use super::edits::Slip;
use super::search::{Effect, Search};
use super::source::Source;

const SHOWN: usize = 5;

/// What counts beside a line's best edit: its second best, its coverage, and that the program stops there.
const SECOND: f64 = 0.1;
const COVERAGE: f64 = 0.2;
const STOP: f64 = 0.5;

/// The evidence is weak if no edit is this strong, or there are fewer failing or passing inputs than this.
const STRONG: f64 = 0.6;
const FEW_INPUTS: usize = 4;

pub(super) struct Ranking {
    pub suspects: Vec<Suspect>,
    /// Why the evidence is weak, if it is.
    pub doubt: Option<String>,
}

struct Evidence {
    line: usize,
    /// Its edits with their weights, best first.
    edits: Vec<(f64, usize, Effect)>,
    /// How many failing and passing inputs reach it.
    reached: [usize; 2],
    is_stop: bool,
}

pub(super) fn lines(source: &Source, search: &Search, stop: Option<usize>) -> Ranking {
    let count = |fails, line: Option<usize>| {
        let all = search.witnesses.iter().filter(|it| it.example.fails == fails);
        all.filter(|it| line.is_none_or(|line| it.lines.contains(&line))).count()
    };
    let totals = [true, false].map(|fails| count(fails, None));
    let reached = search
        .witnesses
        .iter()
        .filter(|it| it.example.fails)
        .flat_map(|it| it.lines.iter().copied());
    let edited = search.effects.keys().map(|&edit| search.edit(edit).line);
    let evidence = |line| {
        let own = search.effects.iter().filter(|it| search.edit(*it.0).line == line);
        let weighed = |(&edit, &effect): (&usize, &Effect)| {
            (likelihood(search.edit(edit).slip) * effect.strength(), edit, effect)
        };
        let mut edits = Vec::from_iter(own.map(weighed));
        edits.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        Evidence {
            line,
            edits,
            reached: [true, false].map(|fails| count(fails, Some(line))),
            is_stop: stop == Some(line),
        }
    };
    let mut all = Vec::from_iter(
        BTreeSet::from_iter(reached.chain(edited).chain(stop)).into_iter().map(evidence),
    );
    // Of lines that tie, a later one is likelier, since the first only read the input.
    all.sort_by(|one, other| {
        other.score(totals).total_cmp(&one.score(totals)).then(other.line.cmp(&one.line))
    });
    if let Some(place) = all.iter().position(|it| it.is_stop).filter(|&place| place >= SHOWN) {
        all.swap(place, SHOWN - 1);
    }
    let suspect = |it: &Evidence| Suspect {
        line: it.line,
        reason: it.reason(source, search, totals),
        source: source.line(it.line).trim().into(),
    };
    Ranking {
        suspects: all.iter().take(SHOWN).map(suspect).collect(),
        doubt: doubt(search, totals),
    }
}

fn likelihood(slip: Slip) -> f64 {
    match slip {
        Slip::Operator | Slip::Constant | Slip::NarrowType => 1.0,
        Slip::OffByOne | Slip::Statement | Slip::Term => 0.97,
        Slip::Name | Slip::Condition => 0.94,
    }
}

impl Evidence {
    fn score(&self, [failing, _]: [usize; 2]) -> f64 {
        let edit = |place: usize| self.edits.get(place).map_or(0.0, |it| it.0);
        let [fails, passes] = self.reached.map(|it| it as f64);
        let ochiai = fails / (failing as f64 * (fails + passes)).sqrt().max(1.0);
        edit(0) + SECOND * edit(1) + COVERAGE * ochiai + if self.is_stop { STOP } else { 0.0 }
    }

    fn reason(&self, source: &Source, search: &Search, [failing, passing]: [usize; 2]) -> String {
        let stop = self.is_stop.then(|| "the program stops here".to_string());
        let edit = self.edits.first().filter(|it| it.0 > 0.05).map(|&(_, edit, effect)| {
            let (count, verb) = if effect.mended > 0 {
                (effect.mended, "pass")
            } else {
                (effect.changed, "get another wrong output")
            };
            let harm = match effect.broken {
                0 => "no passing one breaks".into(),
                broken => format!("{broken} of {} passing ones break", effect.passing),
            };
            format!(
                "{}, {count} of {} failing inputs {verb} and {harm}",
                search.edit(edit).phrase(source),
                effect.failing
            )
        });
        match Vec::from_iter(stop.into_iter().chain(edit)).join("; ") {
            reason if reason.is_empty() => {
                let [fails, passes] = self.reached;
                format!(
                    "{fails} of {failing} failing inputs reach it, and {passes} of {passing} passing ones"
                )
            }
            reason => reason,
        }
    }
}

fn doubt(search: &Search, [failing, passing]: [usize; 2]) -> Option<String> {
    let is_strong = search.effects.values().any(|it| it.strength() >= STRONG);
    Some(match () {
        () if !is_strong && search.untried > 0 => {
            format!("{} edits had no time to run; raise --locate-time", search.untried)
        }
        () if search.effects.is_empty() => {
            "it rests only on the lines that each input reaches".into()
        }
        () if !is_strong => {
            "no one edit mends most failing inputs without breaking others, so code may be missing"
                .into()
        }
        () if failing.min(passing) < FEW_INPUTS => {
            format!("only {failing} failing and {passing} passing inputs were found")
        }
        () => return None,
    })
}
