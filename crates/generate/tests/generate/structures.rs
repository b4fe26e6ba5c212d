//! Rules are met by construction at full size, and shrinking keeps what they describe.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use gridcheck_fuzz::Puzzle;
use gridcheck_fuzz::generate::{Generator, SizeClass};
use gridcheck_fuzz::puzzle::{Case, Components};
use gridcheck_fuzz::run::{Deadline, TrialOptions, WallClock};
use gridcheck_fuzz::shrink::{Effort, reduce};

use crate::common::*;
use crate::described::assert_valid;
use crate::language::parse;

const TREE: &str = "N: 2..5000 / repeat N-1 { u: 1..N  v: 1..N } / require tree(1..N, u, v)";

fn puzzle(description: &str) -> Puzzle {
    Puzzle::described(String::new(), None, parse(description))
}

fn drawn(puzzle: &Puzzle, generator: &Generator, size: SizeClass, index: u64) -> Case {
    let (case, _) = generator.draft(puzzle.legal(), size, &mut generator.dice(index)).unwrap();
    assert_valid(&puzzle.description, &case);
    case
}

fn rows(text: &str) -> Vec<Vec<usize>> {
    text.lines().map(|line| line.split(' ').map(|it| it.parse().unwrap()).collect()).collect()
}

fn degrees(rows: &[Vec<usize>]) -> Vec<usize> {
    let mut degrees = vec![0; rows[0][0] + 1];
    rows[1..].iter().flatten().for_each(|&end| degrees[end] += 1);
    degrees
}

#[test]
fn the_first_of_the_largest_cases_has_every_size_at_its_limit() {
    let graph = |ends, rules| {
        format!("N: 3000..3000  M: 0..5000 / repeat M {{ {ends} }} / require {rules}")
    };
    for (description, first_line) in [
        (TREE, "5000"),
        (&format!("{TREE} and distinct(v)"), "5000"),
        (&format!("{TREE} and distinct(u)"), "5000"),
        (&graph("u: 1..N-1  v: u+1..N", "simple(u, v) and connected(1..N, u, v)"), "3000 5000"),
        (
            &graph("u: 1..N  v: 1..N", "simple(u, v) and connected(1..N, u, v) and acyclic(u, v)"),
            "3000 5000",
        ),
        (&graph("u: 1..N/2  v: N/2+1..N", "connected(1..N, u, v) and simple(u, v)"), "3000 5000"),
        (
            "N: 1..100  M: 0..10^6 / repeat M { u: 1..N  v: 1..N } / require simple(u, v)",
            "100 4950",
        ),
        (
            "N: 1..60  M: 0..N*(N-1) / repeat M { u: 1..N  v: 1..N / require u != v } / require distinct(u, v)",
            "60 3540",
        ),
        ("N: 2..5000 / u: list(N-1, 1..N) / v: list(N-1, 1..N) / require tree(1..N, u, v)", "5000"),
        (
            "N: 1..5000 / A: list(N, 1..10^9) / require sorted(A) and distinct(A) and all(prime(A[i]) for i in 1..N)",
            "5000",
        ),
        (
            "N: 1..5000 / A: list(N, 1..N) / require distinct(A) and all(A[i] != i for i in 1..N)",
            "5000",
        ),
        ("N: 1..5000 / A: list(N, 1..N) / require all(A[i] < A[i+1] for i in 1..N-1)", "5000"),
        ("N: 1..5000 / repeat N { p: 1..N  t: 1..99 } / require distinct(p) and sorted(t)", "5000"),
        (
            "N: 1..5000 / S: list(N, word(1..9, \"a\"..\"z\")) / require distinct(S) and sorted(S)",
            "5000",
        ),
        ("N: 1..5000 / repeat N { k: 1..9999  a: list(k, 1..9) } / require sum(k) == 9999", "5000"),
        ("N: 1..5000 / repeat N { k: 1..9 / repeat k { a: 1..k } } / require sorted(k)", "5000"),
        (
            "N: 1..5000 / A: list(N, 1..99) / repeat N { b: list(2, 1..200) / require b[1] <= max(A) }",
            "5000",
        ),
    ] {
        let puzzle = puzzle(description);
        let case = drawn(&puzzle, &Generator::new(puzzle.legal(), 1), SizeClass::Utmost, 0);
        assert_eq!(puzzle.write(&[case]).lines().next(), Some(first_line), "{description}");
    }
}

#[test]
fn a_large_size_that_cannot_be_made_gives_way_to_a_small_one() {
    let puzzle =
        puzzle("n: 1..10^4 / repeat n { a: list(3, 1..999) } / require n < 9 or a[1][1] < 0");
    let mut generator = Generator::new(puzzle.legal(), 1);
    generator.max_draws = 12;
    assert!(drawn(&puzzle, &generator, SizeClass::Utmost, 0).cells() < 27);
}

#[test]
fn trees_have_their_shapes_with_labels_in_and_out_of_order() {
    let puzzle = puzzle(&TREE.replace("2..5000", "63..63"));
    for (family, leaves, widest) in
        [("path", 2, 2), ("star", 62, 62), ("binary", 32, 3), ("broom", 32, 32)]
    {
        let generator = Generator::new(puzzle.legal(), 1).only(puzzle.legal(), family).unwrap();
        let trees =
            Vec::from_iter((0..40).map(|it| {
                rows(&puzzle.write(&[drawn(&puzzle, &generator, SizeClass::Small, it)]))
            }));
        for degrees in trees.iter().map(|it| degrees(it)) {
            assert_eq!(
                (degrees.iter().filter(|&&it| it == 1).count(), degrees.iter().max()),
                (leaves, Some(&widest)),
                "{family}"
            );
        }
        assert!(HashSet::<_>::from_iter(&trees).len() > 25);
        assert!(trees.iter().any(|it| it[1..].is_sorted_by_key(|edge| edge[0].max(edge[1]))));
    }
}

#[test]
fn queries_come_in_mixes() {
    let puzzle = puzzle(
        "N: 50..50 / A: list(N, 0..0) / repeat 40 { either { \"1\"  l: 1..N  r: l..N } or { \"2\"  x: 1..10^9 } }",
    );
    let queries = |family| {
        let generator = Generator::new(puzzle.legal(), 1).only(puzzle.legal(), family).unwrap();
        rows(&puzzle.write(&[drawn(&puzzle, &generator, SizeClass::Small, 0)])).split_off(2)
    };
    let runs = |family| queries(family).chunk_by(|one, next| one[0] == next[0]).count();
    assert_eq!([runs("alternating"), runs("phases")], [40, 2]);
    assert!(runs("one-kind") <= 2 && BTreeSet::from_iter(queries("repeated")).len() < 30);
    assert!(queries("whole-range").iter().filter(|it| **it == [1, 1, 50]).count() > 5);
}

/// What a failure of over 1,000 items shrinks to, if the subject is wrong on inputs like that.
fn shrunk(
    description: &str,
    is_wrong: impl Fn(&[Vec<usize>]) -> bool + Send + Sync,
) -> Vec<Vec<usize>> {
    let (puzzle, reference) = (puzzle(description), script(|_, _| says(false)));
    let subject = script(|input, _| says(is_wrong(&rows(input.text()))));
    let (both, generator) =
        (programs(&puzzle, Some(&subject), &reference), Generator::new(puzzle.legal(), 1));
    let large = (0..)
        .map(|it| vec![drawn(&puzzle, &generator, SizeClass::Large, it)])
        .filter(|it| it[0].cells() > 1000);
    let (mut failure, input) = { large }
        .find_map(|it| {
            Some((both.trial(&it, TrialOptions::default()).unwrap().into_failure()?, it))
        })
        .unwrap();
    let deadline = Deadline::after(&WallClock, Duration::from_secs(60));
    reduce(
        &both,
        &mut failure,
        input,
        Effort { deadline, prove: false, keep_symptom: false, progress: &drop },
    )
    .unwrap();
    rows(&failure.input)
}

#[test]
fn a_vertex_of_degree_three_shrinks_to_four_vertices() {
    assert_eq!(shrunk(TREE, |rows| degrees(rows).iter().any(|&it| it >= 3))[0], [4]);
    let has_triplets = |rows: &[Vec<usize>]| {
        rows[1].iter().any(|one| rows[1].iter().filter(|it| *it == one).nth(2).is_some())
    };
    assert_eq!(
        shrunk("N: 2..5000 / P: list(i in 2..N, 1..i-1)", has_triplets),
        [vec![4], vec![1, 1, 1]]
    );
}

#[test]
fn an_odd_cycle_shrinks_to_a_triangle() {
    let has_odd_cycle = |rows: &[Vec<usize>]| {
        let mut sides = Components::new(2 * rows[0][0] + 2);
        rows[1..].iter().for_each(|edge| {
            _ = (sides.join(2 * edge[0], 2 * edge[1] + 1), sides.join(2 * edge[0] + 1, 2 * edge[1]))
        });
        (1..=rows[0][0]).any(|vertex| sides.leader(2 * vertex) == sides.leader(2 * vertex + 1))
    };
    for rules in ["simple(u, v)", "simple(u, v) and connected(1..N, u, v)"] {
        let graph = format!(
            "N: 2..5000  M: 1..5000 / repeat M {{ u: 1..N-1  v: u+1..N }} / require {rules}"
        );
        assert_eq!(shrunk(&graph, has_odd_cycle)[0], [3, 3]);
    }
}

#[test]
fn an_update_between_equal_queries_shrinks_to_those_three() {
    let queries = "N: 1..5000  Q: 1..5000 / A: list(N, 1..10^9) / repeat Q { either { \"1\"  p: 1..N  x: 1..10^9 } or { \"2\"  l: 1..N  r: l..N } }";
    let is_stale = |rows: &[Vec<usize>]| {
        let mut asked = HashSet::new();
        let mut stale = HashSet::new();
        rows[2..].iter().any(|query| match query[..] {
            [1, place, _] => {
                stale.extend(asked.extract_if(|&(left, right)| (left..=right).contains(&place)));
                false
            }
            _ => {
                asked.insert((query[1], query[2]));
                stale.contains(&(query[1], query[2]))
            }
        })
    };
    assert_eq!(
        shrunk(queries, is_stale),
        [vec![1, 3], vec![1], vec![2, 1, 1], vec![1, 1, 1], vec![2, 1, 1]]
    );
}

#[test]
fn a_permutation_shrinks_to_the_pattern_that_fails() {
    let falls_twice =
        |rows: &[Vec<usize>]| rows[1].windows(3).any(|it| it[0] > it[1] && it[1] > it[2]);
    assert_eq!(
        shrunk("N: 1..5000 / P: list(N, 1..N) / require distinct(P)", falls_twice)[1],
        [3, 2, 1]
    );
}

#[test]
fn cases_that_depend_on_their_count_or_must_reach_a_total_vary() {
    let inputs = |description| {
        let puzzle = puzzle(description);
        let generator = Generator::new(puzzle.legal(), 1);
        Vec::from_iter(
            (0..60)
                .map(|it| rows(&puzzle.write(&[drawn(&puzzle, &generator, SizeClass::Small, it)]))),
        )
    };
    let counts =
        inputs("cases T: 1..10 / n: 1..20 / require total(n) == 20").into_iter().map(|it| it[0][0]);
    assert!(BTreeSet::from_iter(counts).len() > 5);
    let items =
        inputs("cases T: 1..10 / a: list(3, 1..T)").into_iter().flat_map(|it| it[1].clone());
    assert!(BTreeSet::from_iter(items).len() > 5);
    assert!(
        inputs("a: 0..3  b: 0..3 / require a*b > 0 / x: 0..6/(a*b) / require x <= 4/(a*b)")
            .iter()
            .any(|it| it[1][0] > 0)
    );
}
