//! Writes a guessed layout as a description, with bounds that the samples suggest.

use std::collections::BTreeMap;

use super::shapes::{Cells, Guess, Length, number};
use super::{Explained, Layout, Words};

const MARK: &str = "  # guessed: correct the bounds";

pub(super) struct Wording {
    lines: Vec<String>,
    cost: usize,
    /// The name of each number outside a `repeat`, and its value in each case.
    numbers: Vec<(String, Vec<i64>)>,
    /// The places of the numbers that size a grid.
    sides: Vec<usize>,
    names: Vec<String>,
}

/// The lines that one guess took, in each case of all samples.
type Taken<'a> = Vec<&'a [Words<'a>]>;

impl Wording {
    /// It is `None` unless every case of every sample has this layout.
    pub fn new<'a>(
        layout: Layout,
        samples: &[&'a [Words<'a>]],
        bodies: &[&'a [Words<'a>]],
        guesses: &[Guess],
    ) -> Option<Self> {
        let mut taken = vec![Taken::new(); guesses.len()];
        for &body in bodies {
            let mut rest = body;
            while !rest.is_empty() {
                let mut progress = Explained::new(rest);
                for (guess, taken) in guesses.iter().zip(&mut taken) {
                    taken.push(guess.take(&mut progress)?);
                }
                rest = progress.rest;
            }
        }
        let cost = guesses.len() + usize::from(layout != Layout::OneCase);
        let mut wording =
            Self { lines: vec![], cost, numbers: vec![], sides: vec![], names: vec![] };
        match layout {
            Layout::OneCase => {}
            Layout::Counted => {
                let counts =
                    samples.iter().map(|lines| number(lines[0][0])).collect::<Option<Vec<_>>>()?;
                wording.lines.push(format!("cases T: {}{MARK}", range(&counts)));
            }
            Layout::UntilZeros => {
                wording.lines.push(format!("cases until \"{}\"", samples[0].last()?.join(" ")))
            }
        }
        for (guess, taken) in guesses.iter().zip(&taken) {
            wording.add(*guess, taken, guesses);
        }
        Some(wording)
    }

    pub fn cost(&self) -> usize {
        self.cost
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    fn name(&mut self, wish: &str) -> String {
        let mut names =
            (1..).map(|nth| if nth == 1 { wish.into() } else { format!("{wish}{nth}") });
        let name = names.find(|name| !self.names.contains(name)).expect("there is no end of names");
        self.names.push(name.clone());
        name
    }

    fn add(&mut self, guess: Guess, taken: &Taken, all: &[Guess]) {
        let lines = || taken.iter().copied().flatten();
        let widths = |cells: Cells| lines().filter_map(move |line| cells.width(line));
        let items = |cells| match cells {
            Cells::Numbers => range(&Vec::from_iter(lines().flatten().filter_map(|it| number(it)))),
            Cells::Packed => symbols(lines().flatten().copied()),
            Cells::Spaced => symbols(lines().flatten().copied()) + ", spaced",
        };
        let line = match guess {
            Guess::Empty => return self.lines.push("\"\"".into()),
            Guess::Numbers(count) => {
                let fields = (0..count).map(|place| {
                    self.number(lines().filter_map(|line| number(line[place])).collect(), all)
                });
                Vec::from_iter(fields).join("  ")
            }
            Guess::Row(length, cells) => {
                let (name, kind) =
                    if cells == Cells::Numbers { ("a", "list") } else { ("s", "word") };
                format!(
                    "{}: {kind}({}, {})",
                    self.name(name),
                    self.extent(length, widths(cells)),
                    items(cells)
                )
            }
            Guess::Grid([rows, columns], cells) => {
                let rows = self.extent(rows, taken.iter().map(|lines| lines.len()));
                format!(
                    "{}: grid({rows}, {}, {})",
                    self.name("g"),
                    self.extent(columns, widths(cells)),
                    items(cells)
                )
            }
            Guess::Repeat(rounds, count) => {
                self.lines.push(format!("repeat {} {{", self.extent(rounds, [].into_iter())));
                let fields = Vec::from_iter((0..count).map(|place| self.round_field(taken, place)));
                self.lines.push(format!("  {}{MARK}", fields.join("  ")));
                return self.lines.push("}".into());
            }
        };
        self.lines.push(line + MARK);
    }

    fn number(&mut self, values: Vec<i64>, all: &[Guess]) -> String {
        let place = self.numbers.len();
        let is_it = |extent: &Length| matches!(extent, Length::Number(it, _) if *it == place);
        let wish = all.iter().find_map(|guess| match guess {
            Guess::Grid([rows, _], _) if is_it(rows) => Some("n"),
            Guess::Grid([_, columns], _) if is_it(columns) => Some("m"),
            Guess::Repeat(rounds, _) if is_it(rounds) => Some("q"),
            _ => None,
        });
        if matches!(wish, Some("n" | "m")) {
            self.sides.push(place);
        }
        let name = self.name(wish.unwrap_or("k"));
        let field = format!("{name}: {}", range(&values));
        self.numbers.push((name, values));
        field
    }

    /// The first numbers of a round are taken for coordinates, if they stay on the grid.
    fn round_field(&mut self, taken: &Taken, place: usize) -> String {
        let words = || taken.iter().copied().flatten().map(|line| line[place]);
        let Some(values) = words().map(number).collect::<Option<Vec<_>>>() else {
            let longest = words().map(str::len).max().unwrap_or(1);
            return format!("{}: word(1..{longest}, {})", self.name("s"), symbols(words()));
        };
        let side = self
            .sides
            .iter()
            .cycle()
            .nth(place)
            .filter(|_| place < 4)
            .map(|&side| &self.numbers[side]);
        let is_within = |(lines, &side): (&&[Words], &i64)| {
            lines.iter().all(|line| number(line[place]).is_some_and(|it| (1..=side).contains(&it)))
        };
        let bounds = match side {
            Some((name, sides)) if taken.iter().zip(sides).all(is_within) => format!("1..{name}"),
            _ => range(&values),
        };
        format!("{}: {bounds}", self.name(["x", "y", "z"][place.min(2)]))
    }

    fn extent(&self, extent: Length, seen: impl Iterator<Item = usize>) -> String {
        match extent {
            Length::Number(place, 0) => self.numbers[place].0.clone(),
            Length::Number(place, offset) => format!("{}{offset:+}", self.numbers[place].0),
            Length::Fixed(length) => length.to_string(),
            Length::Free => range(&Vec::from_iter(seen.map(|length| length as i64))),
        }
    }
}

/// From 1, 0 or below, up to a power of ten.
fn range(values: &[i64]) -> String {
    let (least, greatest) =
        values.iter().fold((1, 0), |(a, b), &value| (value.min(a), value.max(b)));
    let round = |value: u64| match (1..=18).find(|&power| value <= 10u64.pow(power)) {
        Some(power @ ..=3) => 10u64.pow(power).to_string(),
        Some(power) => format!("10^{power}"),
        None => value.to_string(),
    };
    match (least, greatest) {
        (0, 1) => "0..1".into(),
        (0.., _) => format!("{least}..{}", round(greatest.unsigned_abs())),
        _ => format!("-{}..{}", round(least.unsigned_abs()), round(greatest.unsigned_abs())),
    }
}

/// The commonest first, since that is mostly the floor.
fn symbols<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut counts = BTreeMap::new();
    words.flat_map(str::chars).for_each(|symbol| *counts.entry(symbol).or_insert(0usize) += 1);
    let ranges = [('a', 'z'), ('A', 'Z'), ('1', '9'), ('0', '9')];
    let covers =
        |(first, last): &(char, char)| counts.keys().all(|it| (first..=last).contains(&it));
    if let Some((first, last)) = ranges.into_iter().find(covers).filter(|_| counts.len() > 5) {
        return format!("\"{first}\"..\"{last}\"");
    }
    let mut symbols = Vec::from_iter(counts.keys());
    symbols.sort_by_key(|symbol| (!".0".contains(**symbol), std::cmp::Reverse(counts[symbol])));
    let quote = if counts.contains_key(&'"') { '\'' } else { '"' };
    format!("{quote}{}{quote}", String::from_iter(symbols))
}
