//! Writes a guessed layout as a description, with bounds that the samples suggest.

use super::shapes::{Cells, Guess, Length, kinds};
use super::{Explained, Layout, Words};
use crate::guess::{self, is_numeral, number, quoted};

const MARK: &str = "  # guessed: correct the bounds";

const RULE_MARK: &str = "  # guessed: the samples keep it";

const ROUND_NAMES: [&str; 3] = ["x", "y", "z"];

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
        let cost = guesses.iter().map(|it| it.cost()).sum::<usize>()
            + usize::from(layout != Layout::OneCase);
        let mut wording =
            Self { lines: vec![], cost, numbers: vec![], sides: vec![], names: vec![] };
        match layout {
            Layout::OneCase => {}
            Layout::Counted => {
                let counts = Vec::from_iter(samples.iter().map(|lines| lines[0][0]));
                wording.lines.push(format!("cases T: {}{MARK}", kind(&counts)));
            }
            Layout::UntilZeros => {
                wording.lines.push(format!("cases until \"{}\"", samples[0].last()?.join(" ")))
            }
        }
        for (guess, taken) in guesses.iter().zip(&taken) {
            wording.add(*guess, taken, guesses)?;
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

    fn add(&mut self, guess: Guess, taken: &Taken, all: &[Guess]) -> Option<()> {
        let lines = || taken.iter().copied().flatten();
        let widths = |cells: Cells| lines().filter_map(move |line| cells.width(line));
        let words = Vec::from_iter(lines().flatten().copied());
        let items = |cells| match cells {
            Cells::Numbers | Cells::Words => kind(&words),
            Cells::Packed => guess::alphabet(&guess::symbols(&words)),
            Cells::Spaced => guess::alphabet(&guess::symbols(&words)) + ", spaced",
        };
        let column = |place: usize| Vec::from_iter(lines().map(|line| line[place]));
        let line = match guess {
            Guess::Empty => "\"\"".into(),
            Guess::Numbers(count) => {
                Vec::from_iter((0..count).map(|place| self.number(&column(place), all))).join("  ")
                    + MARK
            }
            Guess::Row(length, cells) => {
                let (name, kind) =
                    if cells == Cells::Packed { ("s", "word") } else { ("a", "list") };
                let (name, length) = (self.name(name), self.extent(length, widths(cells)));
                match lines().all(is_permutation) && widths(cells).any(|it| it > 3) {
                    true => format!(
                        "{name}: list({length}, 1..{length}){MARK}\nrequire distinct({name}){RULE_MARK}"
                    ),
                    false => format!("{name}: {kind}({length}, {}){MARK}", items(cells)),
                }
            }
            Guess::Grid([rows, columns], cells) => {
                let rows = self.extent(rows, taken.iter().map(|lines| lines.len()));
                let (name, columns, items) =
                    (self.name("g"), self.extent(columns, widths(cells)), items(cells));
                match items.starts_with("decimal") {
                    true => repeat(&rows, &format!("{name}: list({columns}, {items})")),
                    false => format!("{name}: grid({rows}, {columns}, {items}){MARK}"),
                }
            }
            Guess::Repeat(rounds, count) => {
                let fields = Vec::from_iter((0..count).map(|place| self.round_field(taken, place)));
                repeat(&self.stated(rounds), &fields.join("  "))
            }
            Guess::Tree(vertices, count) => {
                let (n, [u, v]) =
                    (self.numbers[vertices].0.clone(), ["u", "v"].map(|it| self.name(it)));
                let rest = String::from_iter(
                    (2..count)
                        .map(|place| format!("  {}: {}", self.name("w"), kind(&column(place)))),
                );
                let edges = repeat(&format!("{n}-1"), &format!("{u}: 1..{n}  {v}: 1..{n}{rest}"));
                format!("{edges}\nrequire tree(1..{n}, {u}, {v}){RULE_MARK}")
            }
            Guess::Tagged(rounds) => {
                let branches =
                    kinds(lines()).filter(|it| it.len() > 1)?.into_iter().map(|(tag, lines)| {
                        let column =
                            |place: usize| Vec::from_iter(lines.iter().map(|line| line[place]));
                        let fields = (1..lines[0].len()).map(|place| {
                            format!(
                                "  {}: {}",
                                self.name(ROUND_NAMES[(place - 1).min(2)]),
                                kind(&column(place))
                            )
                        });
                        format!("{{ {}{} }}", quoted(tag), String::from_iter(fields))
                    });
                let branches = Vec::from_iter(branches).join(&format!("{MARK}\n  or     "));
                repeat(&self.stated(rounds), &format!("either {branches}"))
            }
            Guess::Jagged(rounds, count) => {
                let first = String::from_iter(
                    (0..count - 1).map(|place| self.round_field(taken, place) + "  "),
                );
                let ([length, list], items) = (
                    ["c", "a"].map(|it| self.name(it)),
                    Vec::from_iter(lines().flat_map(|it| &it[count..]).copied()),
                );
                repeat(
                    &self.stated(rounds),
                    &format!(
                        "{first}{length}: {}  {list}: list({length}, {})",
                        kind(&column(count - 1)),
                        kind(&items)
                    ),
                )
            }
            Guess::Triangle(rounds, is_falling) => {
                let length = match rounds {
                    Length::Number(place, offset) if is_falling => {
                        self.stated(Length::Number(place, offset + 1)) + "-i"
                    }
                    _ => "i".into(),
                };
                repeat(
                    &format!("i in 1..{}", self.stated(rounds)),
                    &format!("{}: list({length}, {})", self.name("a"), kind(&words)),
                )
            }
        };
        self.lines.push(line);
        Some(())
    }

    fn number(&mut self, words: &[&str], all: &[Guess]) -> String {
        let place = self.numbers.len();
        let is_it = |extent: &Length| matches!(extent, Length::Number(it, _) if *it == place);
        let wish = all.iter().find_map(|guess| match guess {
            Guess::Grid([rows, _], _) | Guess::Triangle(rows, _) if is_it(rows) => Some("n"),
            Guess::Grid([_, columns], _) if is_it(columns) => Some("m"),
            Guess::Tree(vertices, _) if *vertices == place => Some("n"),
            Guess::Repeat(rounds, _) | Guess::Tagged(rounds) | Guess::Jagged(rounds, _)
                if is_it(rounds) =>
            {
                Some("q")
            }
            _ => None,
        });
        if matches!(wish, Some("n" | "m")) {
            self.sides.push(place);
        }
        let name = self.name(wish.unwrap_or("k"));
        let field = format!("{name}: {}", kind(words));
        self.numbers.push((name, words.iter().filter_map(|it| number(it)).collect()));
        field
    }

    /// The first numbers of a round are taken for coordinates, if they stay on the grid.
    fn round_field(&mut self, taken: &Taken, place: usize) -> String {
        let words = Vec::from_iter(taken.iter().copied().flatten().map(|line| line[place]));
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
        let kind = match side {
            Some((name, sides)) if taken.iter().zip(sides).all(is_within) => format!("1..{name}"),
            _ => kind(&words),
        };
        format!(
            "{}: {kind}",
            self.name(if kind.starts_with("word") { "s" } else { ROUND_NAMES[place.min(2)] })
        )
    }

    fn stated(&self, length: Length) -> String {
        self.extent(length, [].into_iter())
    }

    fn extent(&self, extent: Length, seen: impl Iterator<Item = usize>) -> String {
        match extent {
            Length::Number(place, 0) => self.numbers[place].0.clone(),
            Length::Number(place, offset) => format!("{}{offset:+}", self.numbers[place].0),
            Length::Fixed(length) => length.to_string(),
            Length::Free => range(seen.map(|length| length as i128)),
        }
    }
}

fn repeat(rounds: &str, line: &str) -> String {
    format!("repeat {rounds} {{\n  {line}{MARK}\n}}")
}

fn is_permutation(line: &Words) -> bool {
    let mut numbers = Vec::from_iter(line.iter().map(|it| number(it)));
    numbers.sort_unstable();
    (1..).zip(numbers).all(|(place, number)| number == Some(place))
}

fn range(values: impl IntoIterator<Item = i128>) -> String {
    <[_; 2]>::from(guess::range(values)).map(guess::round_number).join("..")
}

/// What a field with these words could be.
fn kind(words: &[&str]) -> String {
    let numbers = || range(words.iter().flat_map(|it| guess::whole_parts(it)));
    match (words.iter().all(|it| is_numeral(it)), guess::places(words)) {
        (true, (_, 0)) => numbers(),
        (true, (fewest, most)) => format!("decimal({}, {})", numbers(), guess::span(fewest, most)),
        (false, _) => {
            let longest = words.iter().map(|it| it.len()).max().unwrap_or(1);
            format!("word(1..{longest}, {})", guess::alphabet(&guess::symbols(words)))
        }
    }
}
