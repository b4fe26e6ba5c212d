//! Tests of nested `repeat`s, `either` branches, words, decimals, rules with `for`, and graphs.
//!
//! `check` takes a description, valid inputs, and invalid inputs that are each paired with a part of the expected
//! error. `refuses` takes a wrong description and a part of its error. A line break is written ` / ` in a
//! description, and `/` in an input.

use crate::{check, refuses};

#[test]
fn repeats_nest_and_count_their_rounds() {
    check(
        "n: 1..4 / repeat i in 1..n-1 { D: list(n-i, i..9) }",
        &["1", "3/1 2/2"],
        &[("3/1 2/1", "outside 2..9"), ("3/1/2", "1 items of D")],
    );
    let groups = "repeat i in 0..1 { / k: 0..2 / repeat k { x: i..9 } / require sum(x) <= 5 / } / require x[1][1] == 4 and sum(x*k) < 12";
    check(
        groups,
        &["0/1/4", "2/0/1/1/4"],
        &[
            ("2/3/3/1/4", "line 2: the rule `sum(x) <= 5`"),
            ("1/4/0", "x[1][1]"),
            ("2/1/3/1/4", "x*k"),
        ],
    );
    check(
        "repeat 2 { repeat 2 { x: 1..9 } } / require distinct(x)",
        &["1/2/3/4"],
        &[("1/2/3/1", "distinct")],
    );
    check(
        "repeat 2 { / repeat 2 { / x: 1..9 / require distinct(x) / } / }",
        &["1/2/1/2"],
        &[("1/2/3/3", "line 4")],
    );
}

#[test]
fn a_repeated_field_means_one_value_inside_sum_and_a_list_elsewhere() {
    let rows =
        |rule| format!("n: 1..3 / repeat n {{ u: 1..9  a: list(2, 1..9) }} / require {rule}");
    for rule in [
        "sum(a[1]) == 7",
        "sum(a) == 16",
        "a[2][1] == 5",
        "sum(u[i]*i for i in 1..n) == 7",
        "sorted(u)",
        "max(u) == 3",
        "len(u) == 2",
        "count(u, 3) == 1",
        "min(a[2]) == 5",
        "sum(max(a)) == 9",
    ] {
        check(&rows(rule), &["2/1 2 3/3 5 6"], &[("3/4 9 9/2 9 9/1 9 9", "does not hold")]);
    }
    check(&rows("distinct(a)"), &["2/1 2 2/1 2 1"], &[("2/1 2 1/1 2 1", "distinct")]);
    refuses(
        "n: 1..3 / repeat n { S: word(1..3, \"ab\") } / require len(S) < 3",
        "write `len(S[i])` or `n`",
    );
    refuses(&rows("max(a) < 3"), "`max(max(a[i]) for i in 1..n)`");
}

#[test]
fn lists_have_items_of_every_kind() {
    check(
        "n: 1..4 / P: list(i in 2..n, 1..i-1) / require n < 3 or P[3] == 2",
        &["1/", "3/1 2"],
        &[("3/1 3", "outside 1..2"), ("3/1 1", "P[3]"), ("3/1", "1 items of P")],
    );
    check(
        "S: list(2, word(1..2, \"ab\"))  k: 1..9 / require distinct(S) and len(S) == 2 and S[2][1] == \"b\"",
        &["a ba 1"],
        &[("b b 1", "distinct"), ("b ab 1", "S[2][1]")],
    );
    check(
        "v: list(1..3, oneof(\"AC\", \"WA\")) / require count(v, \"WA\") < 2 and v[1] == \"AC\"",
        &["AC", "AC WA AC"],
        &[
            ("AC RE", "one of AC, WA"),
            ("AC WA WA", "count"),
            ("WA", "v[1]"),
            ("AC AC AC AC", "4 items"),
        ],
    );
}

#[test]
fn decimals_are_exact_and_keep_their_spelling() {
    check(
        "x: decimal(-1..2.5, 2)",
        &["-1.00", "0.05", "-0.05", "2.50"],
        &[
            ("2.51", "outside -1.00..2.50"),
            ("1.5", "with 2 decimal places"),
            ("-0.00", "a number with"),
            ("01.00", "a number with"),
            (".50", "a number with"),
        ],
    );
    check(
        "x: decimal(0..9, 0..2)",
        &["1", "1.5", "1.50", "0.0", "9.00"],
        &[
            ("1.", "a number with"),
            ("1.500", "0 to 2 decimal places"),
            ("-0.0", "a number with"),
            ("9.01", "outside"),
        ],
    );
    check(
        "x: decimal(0..9, 0..2)  y: decimal(x..9, 1) / require x*y - 0.1 == 0.2 or x + y == 9",
        &["0.25 1.2", "4 5.0"],
        &[("0.25 0.2", "outside 0.3..9.0"), ("0.25 1.3", "rule")],
    );
    check(
        "x: list(2, decimal(0..9, 0..2)) / require distinct(x) and sorted(x) and sum(x) <= 3",
        &["1.25 1.5"],
        &[("1.5 1.50", "distinct"), ("1.5 1.25", "sorted"), ("1.5 1.51", "sum")],
    );
    for rule in ["x/2 > 1", "x % 2 == 0", "abs(x) > 1", "prime(x)", "min(x, 1) > 0"] {
        refuses(&format!("x: decimal(0..9, 1) / require {rule}"), "only be added");
    }
}

#[test]
fn branches_are_told_apart_by_their_words() {
    let queries = "q: 0..3 / repeat q { / either { \"1\"  x: 1..9 } or { \"pop\" } / or { / \"2\"  x: 1..5  y: 1..9 / require q > 1 / } / } / require distinct(x) and sum(x*y) < 10";
    check(
        queries,
        &["0", "3/1 9/pop/2 3 3"],
        &[
            ("1/3 1", "one of 1, pop, 2, found \"3\""),
            ("2/1 4/2 4 1", "distinct"),
            ("2/pop/2 5 2", "sum"),
            ("1/2 1 1", "q > 1"),
            ("2/pop", "too soon"),
        ],
    );
    check(
        "either { \"a\"  n: 1..2 / repeat n { k: 1..9 } } or { \"b\" }",
        &["a 2/1/2", "b"],
        &[("b 1", "end of the line")],
    );
}

#[test]
fn rules_can_loop_over_indices_compare_words_and_test_primes() {
    check(
        "A: list(3, 1..3) / require all(A[i] != i for i in 1..3)",
        &["2 3 1"],
        &[("2 2 1", "does not hold for i = 2")],
    );
    check(
        "A: list(3, 1..9) / require count(A[i] > A[j] for i in 1..3 for j in i+1..3) == 2",
        &["3 1 2"],
        &[("3 2 1", "count")],
    );
    check(
        "A: list(2, 1..9) / require any(prime(A[i]) for i in 1..2) and all(A[i] > 9 for i in 1..0)",
        &["4 7"],
        &[("1 9", "any")],
    );
    check("n: 1..10^9 / require all(i > 0 for i in 1..n)", &["5"], &[("1000000000", "10^8 steps")]);
    check(
        "S: word(1..3, \"Aab\")  T: word(1..3, \"Aab\") / require S < T and S != \"a\" and len(T) > 1",
        &["A aa", "aa aab", "ab ba"],
        &[("b ab", "S < T"), ("a aa", "S != "), ("A a", "len")],
    );
    check(
        "p: 1..2^63-1 / require prime(p)",
        &["2", "9223372036854775783"],
        &[("1", "prime"), ("3215031751", "prime")],
    );
}

#[test]
fn a_huge_product_or_power_still_compares() {
    let e18 = "1000000000000000000";
    let product = |rule| format!("a: 0..10^18  b: 0..10^18  c: -10^18..10^18 / require {rule}");
    check(
        &product("a*b*c*a <= 10^18"),
        &[&format!("{e18} {e18} -{e18}"), "0 9 9"],
        &[(&format!("{e18} {e18} {e18}"), "does not hold")],
    );
    check(&product("a*a*a*b == 0"), &[&format!("{e18} 0 0")], &[]);
    check(&product("c^a < -5 and b < 10^40"), &["999 0 -2"], &[("998 0 -2", "does not hold")]);
    check(&product("a*a*a > b*b*b"), &[], &[(&format!("{e18} {e18} 0"), "overflows")]);
}

#[test]
fn graph_rules_accept_only_such_graphs() {
    let graph =
        |rule| format!("n: 1..10^18  m: 0..9 / repeat m {{ u: 0..9  v: 0..9 }} / require {rule}");
    check(
        &graph("tree(1..n, u, v)"),
        &["1 0", "3 2/3 1/2 3"],
        &[("4 3/1 2/2 3/3 1", "tree"), ("2 2/1 2/1 2", "tree"), ("2 1/0 1", "tree")],
    );
    check(
        &graph("connected(1..n, u, v)"),
        &["2 2/1 1/2 1"],
        &[("1000000000000000000 1/1 2", "connected"), ("4 3/1 2/3 4/4 3", "connected")],
    );
    check(
        &graph("simple(u, v)"),
        &["1 2/1 2/2 3"],
        &[("1 1/2 2", "simple"), ("1 2/1 2/2 1", "simple")],
    );
    check(
        &graph("acyclic(u, v)"),
        &["1 4/3 1/1 2/3 2/3 2"],
        &[("1 1/2 2", "acyclic"), ("1 4/0 1/1 2/2 3/3 1", "acyclic")],
    );
    check(
        "u: list(2, 0..2) / v: list(2, 0..2) / require tree(0..2, u, v)",
        &["0 1/2 2"],
        &[("0 1/1 0", "tree")],
    );
}

#[test]
fn function_names_and_keywords_can_name_fields() {
    check(
        "tree: 1..9  len: 1..9  all: 1..9  in: 1..9  for: 1..9  either: 1..9 / repeat in { oneof: 1..for } / require sum(oneof*for) > len and all < tree",
        &["2 1 1 1 2 1/2"],
        &[],
    );
}

#[test]
fn errors_in_a_description_suggest_a_fix() {
    for (description, cause) in [
        ("either { \"a\" x: 1..9 }", "needs an `or"),
        ("n: 1..9 / or { \"a\" }", "must follow the `}` of an `either`"),
        ("either { x: 1..9 } or { \"a\" }", "must begin with the word"),
        ("either { \"a\" x: 1..9 } or { \"a\" }", "a first word of its own"),
        ("either { \"a\" x: 1..9 } or { \"b\" } / require x > 1", "use `sum(x)`"),
        ("repeat 2 { x: 1..9 / require x[1] > 1 }", "only after its `repeat`"),
        ("repeat 2 { x: 1..sum(x) }", "no earlier variable"),
        ("repeat 2 { x: 1..9  y: 1..max(x) }", "move it after"),
        ("n: 1..9 / repeat n in 1..3 { x: 1..9 }", "already in use"),
        ("A: list(2, 1..9) / require all(A[1] > 1)", "needs a `for`"),
        (
            "n: 3..3 / repeat 2 { u: 1..3  v: 1..3 } / require connected(n, u, v)",
            "connected(1..N, u, v)",
        ),
        ("repeat 2 { u: 1..3  v: 1..3 } / require tree(u, v)", "tree(1..N, u, v)"),
        ("repeat 2 { u: 1..3  v: 1..3 } / require connected(u, v)", "connected(1..N, u, v)"),
        ("o: oneof(\"L\", \"R\") / require o == \"U\"", "one of L, R"),
        ("S: list(2, word(0..3, \"a\"))", "cannot be empty"),
        ("x: decimal(0..10^18, 3)", "does not fit in 64 bits"),
        ("n: 1..0.5", "this is a decimal"),
    ] {
        refuses(description, cause);
    }
}

#[test]
fn a_broken_earlier_rule_is_reported_instead_of_a_division_by_zero() {
    let broken = "the rule `b > 0` does not hold";
    check("b: 0..3 / require b > 0 / repeat 2 { x: 0..6/b }", &["3/2/0"], &[("0/1/1", broken)]);
    check(
        "cases T: 1..2 / b: 0..3 / require b > 0 and total(6/b) <= 9",
        &["2/1/2"],
        &[("2/1/0", broken)],
    );
    check("b: 0..3  x: 0..6/b / require b > 0", &[], &[("0 1", "by zero")]);
}

#[test]
fn the_step_limit_counts_only_steps_that_are_taken() {
    let sums = "n: 1..10^5 / require all(i <= sum(j for j in 1..n) for i in 1..n)";
    check(sums, &["100000"], &[]);
    let jagged = "n: 1..10^5 / require all(j > 0 for i in 1..n for j in 1..max(1, n*(2-i)))";
    check(jagged, &["100000"], &[]);
}

#[test]
fn an_input_with_no_case_satisfies_every_rule() {
    check("cases T: 0..5 / n: 1..9 / require total(n) >= 2", &["0", "1/2"], &[("1/1", "total")]);
}

#[test]
fn unique_forbids_a_repeated_value_across_several_fields() {
    check(
        "k: 1..9 / a: list(2, 1..9) / repeat 2 { l: 1..9  r: 1..9 } / require unique(k, a, l, r)",
        &["1/2 3/4 5/6 7"],
        &[("1/2 3/4 5/6 1", "unique"), ("1/2 2/4 5/6 7", "unique"), ("1/2 3/4 5/5 7", "unique")],
    );
    refuses("s: word(2, \"ab\") / require unique(s)", "whole numbers");
}

#[test]
fn routes_follow_the_direction_of_edges() {
    let graph =
        |rule| format!("n: 3..3  m: 0..3 / repeat m {{ u: 1..n  v: 1..n }} / require {rule}");
    check(
        &graph("reaches(1..n, u, v, 1, n)"),
        &["3 1/1 3", "3 2/2 3/1 2"],
        &[("3 2/3 1/1 2", "reaches")],
    );
    check(&graph("reaches(1..n, u, v, 1)"), &["3 2/1 3/1 2"], &[("3 2/1 3/2 1", "reaches")]);
    check(&graph("reaches(1..n, u, v)"), &["3 3/1 3/2 1/3 2"], &[("3 3/1 2/2 3/1 3", "reaches")]);
}

#[test]
fn a_bracket_must_be_closed_by_its_own_kind() {
    check(
        "s: word(1..9, \"()[]x\") / require balanced(s)",
        &["x", "([x])[]"],
        &[("([)]", "balanced"), (")(", "balanced"), ("(", "balanced")],
    );
    refuses("s: word(2, \"ab\") / require balanced(s)", "brackets");
}

#[test]
fn a_number_may_be_longer_than_64_bits() {
    let power = format!("1{}", "0".repeat(30));
    check(
        "a: 1..10^30  b: a..10^30 / c: list(2, 0..2^64-1) / require sorted(c) and b != 7",
        &[&format!("9 {power}/9 18446744073709551615"), "9 10/0 0"],
        &[
            ("10 9/0 0", "does not hold"),
            ("0 9/0 0", "does not hold"),
            ("01 99/0 0", "does not hold"),
            ("1 7/0 0", "b != 7"),
            ("1 1/10 9", "sorted"),
            ("1 1/0 18446744073709551616", "does not hold"),
            (&format!("1 2{}/0 0", &power[1..]), "does not hold"),
        ],
    );
    refuses("a: 1..10^30 / require a + 1 > 2", "only be compared");
    refuses("a: -1..10^30", "64 bits");
}

#[test]
fn a_text_takes_the_rest_of_its_line() {
    check(
        "k: 1..9  s: text(1..6, \"ab\") / t: text(k, \"ab\")",
        &["3 a  b a/a b"],
        &[
            ("3 a b a b/a b", "7 items"),
            ("3 a/ab", "2 items"),
            ("1 a c/a", "not one of the characters"),
        ],
    );
    refuses("s: text(3, \"ab\")  k: 1..9", "must be the last value on its line");
}

#[test]
fn count_gives_the_number_of_rounds_that_take_a_branch() {
    let queries = "q: 1..9 / repeat q { either { \"+\"  x: 1..9 } or { \"?\" } or { \"!\" } }";
    check(
        &format!("{queries} / require count(\"?\", \"!\") >= 1"),
        &["2/+ 1/!", "1/?"],
        &[("1/+ 1", "does not hold")],
    );
    refuses(&format!("{queries} / require count(\"-\") >= 1"), "no earlier branch");
}
