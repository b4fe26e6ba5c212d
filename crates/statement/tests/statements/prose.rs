//! Tests the formats, limits and kinds of output that a statement gives in prose.
//!
//! In an expected description, ` / ` separates the lines.

use gridcheck_statement::{Template, from_statement};

use crate::check;
use crate::prose_pages::{LIST, statement};

#[test]
fn the_grammar_finds_lines_counts_and_names() {
    for [input, sample, description] in [
        [
            r"Line 1 contains $n$ ($1 \le n \le 9$). Then $n$ lines follow. The $i$-th of them begins with an integer $k_i$ ($0 \le k_i \le 5$). Then $k_i$ distinct integers $b_{i,j}$ ($1 \le b_{i,j} \le n$) follow.",
            "2/2 1 2/0",
            "n: 1..9 / repeat n { / k: 0..5  b: list(k, 1..n) / require distinct(b) / }",
        ],
        [
            r"The first line contains an integer $1 \le n \le 9$. The next line contains $n$ integers, the prices. All prices are between $2$ and $7$.",
            "2/3 4",
            "n: 1..9 / a: list(n, 2..7)",
        ],
        [
            r"The first line contains $q$ ($1 \le q \le 9$). Each of the next $q$ lines begins with an integer $t$ ($1 \le t \le 2$). If $t = 1$, an integer $x$ ($1 \le x \le 5$) follows. If $t = 2$, two integers $l$ and $r$ ($1 \le l \le r \le 5$) follow. There is at least one query of the second type.",
            "2/1 3/2 1 4",
            "q: 1..9 / repeat q { / either { \"1\"  x: 1..5 } / or     { \"2\"  l: 1..5  r: l..5 } / } / require count(\"2\") >= 1",
        ],
        [
            r"The first line has two integers $n$ and $q$ ($1 \le n, q \le 9$). The next $n$ lines each have two integers $x$ and $y$ ($0 \le x, y \le 5$). No two points coincide. The next $q$ lines each have two integers $x$ and $y$ ($1 \le x \le y \le n$).",
            "2 1/0 0/0 5/1 2",
            "n: 1..9  q: 1..9 / repeat n { / x: 0..5  y: 0..5 / } / repeat q { / x2: 1..n  y2: x2..n / } / require distinct(x, y)",
        ],
        [
            r"The first line has $t$ ($1 \le t \le 9$), the number of test cases. The first line of a test case has two integers $i$ and $k$ ($1 \le i, k \le 3$). Then $k$ lines follow, each with $k$ characters. `x` means a wall, and `o` a floor.",
            "2//1 2/xo/oo//3 1/x",
            "cases t: 1..9 / \"\" / i: 1..3  k: 1..3 / s: grid(k, k, \"xo\")",
        ],
        [
            r"The input has several datasets. Each line has two integers $a$ and $b$ ($1 \le a \le b \le 10^{50}$). The end of the input is a line with two zeros.",
            "1 2/3 4/0 0",
            "cases until \"0 0\" / a: 1..10^50  b: a..10^50",
        ],
        [
            r"The only line contains a string $s$ ($1 \le |s| \le 50$) of lowercase letters and spaces.",
            "to be",
            "s: text(1..50, \"a\"..\"z\")",
        ],
        [
            r"The line has two positive integers $a$ and $k$ ($0 \le a, k \le 9$), followed by $k$ integers $b_1, \ldots, b_k$ ($1 \le b_i \le 9$).",
            "1 0",
            "a: 0..9  k: 0..9  b: list(k, 1..9)",
        ],
        [r"The line has an integer $n$ ($0 \le n < 10^{200000}$).", "7", "n: 0..10^200000-1"],
        [
            r"The only line contains a regular bracket sequence $s$ ($2 \le |s| \le 50$).",
            "(())",
            "s: word(2..50, \"()\") / require balanced(s)",
        ],
        [
            r"The first line contains $n$ ($1 \le n \le 9$). Each of the next $n$ lines contains $l_i$ and $r_i$ ($1 \le l_i, r_i \le 2n$). All $l_i$ and $r_i$ are distinct.",
            "2/1 3/2 4",
            "n: 1..9 / repeat n { / l: 1..2*n  r: 1..2*n / } / require unique(l, r)",
        ],
    ] {
        check(&statement("", input, sample), description);
    }
}

#[test]
fn a_layout_from_the_samples_keeps_the_names_and_limits() {
    check(
        &statement(
            "",
            r"The first line contains $h$ and $w$ ($1 \le h, w \le 50$). After this comes the map.",
            "2 3/.#./...",
        ),
        "h: 1..50  w: 1..50 / g: grid(h, w, \".#\") / # not understood: the input format, which is guessed from the samples / # not understood: the limits of g, which are guessed from the samples",
    );
}

#[test]
fn an_output_with_several_valid_answers_needs_a_checker() {
    let with_output = |output| {
        from_statement(&statement("", LIST, "1/1").replace("Print it.", output), &[]).unwrap()
    };
    let some_pair = with_output("Print $i$ and $j$ such that $a_i = a_j$.");
    assert!(some_pair.description.contains("# needs a checker: Print i and j"));
    let Some(Template::Checker(checker)) = some_pair.template else { panic!("no checker") };
    assert!(checker.contains("a = [given.number() for i0 in range(1, n + 1)]"));
    assert!(with_output("Print the smallest $i$ such that $a_i = 1$.").template.is_none());
    for construction in [
        "Output your operations, one on each line.",
        "For each step, print the pair of integers you remove.",
        "If it is possible to form such a list, print your answer in one line.",
    ] {
        assert!(with_output(construction).template.is_some(), "{construction}");
    }
    assert!(with_output("Print the least number of items you remove.").template.is_none());
}

#[test]
fn values_that_one_sentence_counts_and_the_next_names_are_declared_once() {
    check(
        &statement(
            "",
            r"The first line has $q$ ($1 \le q \le 9$). The next $q$ lines contain two integers each. The $j$-th of them contains two integers $l_j$ and $r_j$ ($1 \le l_j \le r_j \le 5$).",
            "2/1 2/3 3",
        ),
        "q: 1..9 / repeat q { / l: 1..5  r: l..5 / }",
    );
}

#[test]
fn letters_that_are_listed_are_the_whole_alphabet() {
    check(
        &statement(
            "",
            r#"The only line contains a string $s$ ($1 \le |s| \le 9$) consisting of lowercase Latin letters "a", "b" and "c" and question marks "?"."#,
            "ab?",
        ),
        "s: word(1..9, \"abc?\")",
    );
}

#[test]
fn a_count_of_digits_is_not_read_as_a_bound_on_the_value() {
    let number = |digits| {
        statement(
            "",
            &format!(
                "The only line contains a positive integer $n$ consisting of {digits} digits."
            ),
            "124",
        )
    };
    check(&number("at most $1000$"), "n: 1..10^1000-1");
    assert!(
        from_statement(&number("exactly $3$"), &[])
            .unwrap()
            .description
            .contains("# not understood")
    );
}

#[test]
fn a_range_in_place_of_an_explained_name_gives_its_limits() {
    for [range, verb, field] in [
        [r"1 \le s \le 50", "is the", "s: 1..50"],
        [r"1 \le s < 10^{1\,000}", "is the", "s: 1..10^1000-1"],
        [r"0 < s < 50", "is a", "s: 1..49"],
        [r"50 \ge s > 2", "denotes the", "s: 3..50"],
    ] {
        let input = format!(
            r"The line contains two integers $n$ and $s$, where $1 \le n \le 9$ is the number of bids, and ${range}$ {verb} target."
        );
        check(&statement("", &input, "2 7"), &format!("n: 1..9  {field}"));
    }
}

#[test]
fn a_long_number_without_limits_is_guessed_to_have_no_more_digits_than_in_the_samples() {
    check(
        &statement("", "The line contains an integer $s$.", &"7".repeat(30)),
        "s: 1..10^30-1 / # not understood: the limits of s, which are guessed from the samples",
    );
}

#[test]
fn with_no_sample_a_value_without_limits_is_not_dropped() {
    let input = r"The first line has $n$ ($1 \le n \le 9$). Then follow $n$ lines. Each line contains a string $t$ and an integer $b$ ($1 \le b \le 5$).";
    let page = format!("## Input\n{input}\n## Output\nPrint it.\n");
    let description = from_statement(&page, &[]).unwrap().description;
    assert!(
        description.contains("t: word(") && description.contains("the limits of t"),
        "{description}"
    );
}

#[test]
fn a_single_symbol_has_the_length_one_and_a_digit_with_limits_stays_a_number() {
    let input = r"The line contains a digit $d$ ($0 \le d \le 9$) and a lowercase letter $c$.";
    check(&statement("", input, "1 x"), "d: 0..9  c: word(1, \"a\"..\"z\")");
}

#[test]
fn a_binary_digit_is_a_zero_or_a_one() {
    let description =
        from_statement(&statement("", "The line contains a binary digit $d$.", "1"), &[])
            .unwrap()
            .description;
    assert!(
        description.contains("word(1, \"01\")") || description.contains("word(1, \"10\")"),
        "{description}"
    );
}
