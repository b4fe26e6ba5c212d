//! Descriptions from a grammar, in which any rule may meet any layout. Many cannot be met, which must be
//! said. Whatever is made must be valid.

use gridcheck_description::Description;
use gridcheck_generate::order::Complexity;
use gridcheck_generate::simplify::{self, Sweep};
use gridcheck_generate::{self as generate, Dice, Enumeration, Generator, SizeClass, Space};
use rand::prelude::*;

use crate::described::assert_valid;

/// In a pattern, `#` is a new name, `@` any earlier one, and `?` a small number.
const FIELDS: [&str; 12] = [
    "#: 1..6",
    "#: 0..99",
    "#: 1..@",
    "#: @..20",
    "#: 0..12/@",
    "#: list(@, 1..@)",
    "#: list(3, 1..99)",
    "#: list(j in 2..@, 1..j-1)",
    "#: word(1..3, \"ab\")",
    "#: list(2, word(?, \"ab\"))",
    "#: oneof(\"L\", \"R\")  #: decimal(0..9, 0..1)",
    "#: 1..@  #: 1..@",
];

const RULES: [&str; 24] = [
    "@ > 0",
    "@ != @",
    "@ < @",
    "@[1] + @[2] > @",
    "@[@] != ?",
    "@[1] <= max(@)",
    "distinct(@)",
    "distinct(@, @)",
    "distinct(@[@])",
    "distinct(@ * @)",
    "sorted(@)",
    "sum(@) <= 30",
    "sum(@) == 3 * @",
    "sum(@[@]) <= 99",
    "sum(len(@)) <= 9",
    "count(@, \"a\") == 1",
    "count(@[1], \"a\") == 1",
    "all(@[k] != k for k in 1..@)",
    "all(max(@[k]) > ? for k in 1..@)",
    "any(@[k] < @[k+1] for k in 1..@-1)",
    "simple(@, @)",
    "acyclic(@, @)",
    "connected(1..@, @, @)",
    "prime(@)",
];

/// Writes a line at a time, and keeps those that the language takes.
struct Author {
    dice: Dice,
    text: String,
    names: usize,
    /// What closes the open blocks.
    closers: Vec<&'static str>,
}

impl Author {
    fn add(&mut self, pattern: &str, closer: Option<&'static str>) {
        for _ in 0..12 {
            let mut names = self.names;
            let line = String::from_iter(pattern.chars().map(|symbol| match symbol {
                '#' => {
                    names += 1;
                    format!("f{}", names - 1)
                }
                '@' => format!("f{}", self.dice.random_range(0..self.names)),
                '?' => self.dice.random_range(1..4).to_string(),
                _ => symbol.into(),
            }));
            let text = format!("{}{line}\n", self.text);
            let closers =
                String::from_iter(closer.into_iter().chain(self.closers.iter().rev().copied()));
            if Description::parse(&(text.clone() + &closers)).is_ok() {
                (self.text, self.names) = (text, names);
                return self.closers.extend(closer);
            }
        }
    }

    fn step(&mut self) {
        let (field, rule) =
            (FIELDS.choose(&mut self.dice).unwrap(), RULES.choose(&mut self.dice).unwrap());
        match self.dice.random_range(0..12) {
            ..2 => self.add(&format!("repeat @ {{\n{field}"), Some("}\n")),
            2 => self.add(&format!("either {{ \"a\" {field}"), Some("} or { \"b\" }\n")),
            3..5 => self.text.extend(self.closers.pop()),
            5..7 => self.add(field, None),
            _ => self.add(&format!("require {rule}"), None),
        }
    }
}

fn description(seed: u64) -> String {
    let mut author = Author {
        dice: Dice::seed_from_u64(seed),
        text: "f0: 2..7\n".into(),
        names: 1,
        closers: Vec::new(),
    };
    (0..12).for_each(|_| author.step());
    author.text + &String::from_iter(author.closers.into_iter().rev())
}

/// Says whether any case could be made.
fn try_out(text: &str, seed: u64) -> bool {
    let puzzle = Description::parse(text).unwrap();
    let (space, description) = (Space::of(&puzzle), &puzzle);
    let mut generator = Generator::new(space, seed);
    (generator.scope.max_cells, generator.max_draws) = (200, 20);
    for index in 0..6 {
        let dice = &mut generator.dice(index);
        let Ok((case, _)) = generator.draft(space, SizeClass::Small, dice) else { return false };
        let mutant = generate::mutate(description, generator.scope, &case, &case, dice);
        let (edits, complexity) =
            (simplify::edits(description, &case, Sweep::Quick), Complexity::of(description, &case));
        let simpler = edits.take(30).filter_map(|it| it.apply(description, &case, &complexity));
        simpler.chain(mutant).chain([case.clone()]).for_each(|it| assert_valid(description, &it));
    }
    if let Ok(all) = Enumeration::up_to(space, 2) {
        let cases = (0..all.count().min(50)).filter_map(|it| all.case(description, it));
        cases.for_each(|it| assert_valid(description, &it));
    }
    true
}

#[test]
fn any_rule_may_meet_any_layout() {
    let met = (0..300).filter(|&seed| {
        let text = description(seed);
        println!("{text}");
        try_out(&text, seed)
    });
    let met = met.count();
    assert!(met >= 170, "only {met}");
}

#[test]
fn rules_wait_for_the_fields_that_they_name() {
    for text in [
        "n: 1..9 / repeat n { x: 1..n } / A: list(n, 1..99) / require distinct(A[x])",
        "n: 3..9 / repeat n { x: 1..99 } / k: 1..9 / require distinct(x*k)",
        "n: 1..9 / repeat n { x: 1..n } / A: list(n, 1..99) / require sum(A[x]) <= 50",
        "N: 1..9 / repeat N { p: 1..N  a: list(2, 1..N) / require a[1] + a[2] > p } / require distinct(p)",
        "N: 1..9 / repeat N { a: list(3, 1..99) / require distinct(a) } / require all(max(a[i]) > 5 for i in 1..N)",
        "N: 2..9 / repeat N-1 { u: 1..N  v: 1..N  w: 1..N } / require tree(1..N, u, w) and simple(u, v)",
        "a: 0..3  b: 0..3 / require a*b > 0 / repeat 2 { x: 0..6/(a*b) }",
    ] {
        assert!((0..5).all(|seed| try_out(&text.replace(" / ", "\n"), seed)), "{text}");
    }
}
