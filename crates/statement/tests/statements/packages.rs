//! Tests descriptions that are made from a statement together with all of a judge's tests.

use gridcheck_statement::from_tests;

/// A statement in Kattis's TeX, whose input is a list of days.
fn statement(more_input: &str, output: &str) -> String {
    format!(
        r"\section*{{Input}}
The first line contains an integer $n$ ($1 \le n \le 100$).
The second line contains $n$ integers $d_1, \ldots, d_n$. {more_input}
\section*{{Output}}
Output one integer. {output}"
    )
}

/// Two tests whose lists are strictly increasing.
const INCREASING: [&str; 2] = ["3\n4 9 11\n", "10\n2 3 7 20 22 31 50 58 90 365\n"];

#[test]
fn a_missing_bound_is_taken_from_the_extreme_values_in_the_tests() {
    let description = from_tests(Some(&statement("", "")), &["2\n17 4\n", "3\n9 365 9\n"]).unwrap();
    assert!(description.contains("d: list(n, 4..365)  # guessed"), "{description}");
    assert!(description.contains("n: 1..100\n"), "{description}");
    assert!(!description.contains("not understood"), "{description}");
}

#[test]
fn a_property_of_all_tests_becomes_a_rule_if_a_sentence_is_not_understood() {
    let statement = statement("No day is listed before its time has come.", "");
    let description = from_tests(Some(&statement), &INCREASING).unwrap();
    assert!(description.contains("require sorted(d) and distinct(d)"), "{description}");

    // Equal steps are no evidence of an order, but so many distinct days are no accident.
    let every_day = "15\n1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n";
    let description = from_tests(Some(&statement), &[every_day]).unwrap();
    assert!(description.contains("require sorted(d) and distinct(d)"), "{description}");

    let description = from_tests(Some(&statement), &[INCREASING[1], "3\n9 4 9\n"]).unwrap();
    assert!(!description.contains("require"), "{description}");
}

#[test]
fn a_promise_about_the_data_is_a_question_even_in_the_output_section() {
    let statement = statement("", "The data will be set in such a way that there is a free day.");
    let description = from_tests(Some(&statement), &["2\n17 4\n"]).unwrap();
    assert!(description.contains("# not understood: The data will be set"), "{description}");
}

#[test]
fn a_question_is_asked_if_the_second_ends_of_tree_edges_never_repeat() {
    let statement = r"\section*{Input}
The first line contains an integer $n$ ($2 \le n \le 100$).
Each of the next $n-1$ lines contains two integers $a$ and $b$ ($1 \le a, b \le n$). The graph is a tree.
\section*{Output}
Output one integer.";
    // The edges form a star. 7 and 29 are coprime, so each of the vertices 2 to 30 comes once, in a shuffled order.
    let edges = (2..=30).map(|step| format!("1 {}\n", step * 7 % 29 + 2));
    let test = format!("30\n{}", String::from_iter(edges));
    let description = from_tests(Some(statement), &[&test]).unwrap();
    assert!(description.contains("whether b is always distinct"), "{description}");
}

#[test]
fn a_word_whose_characters_are_taken_from_the_tests_is_a_question() {
    let page = "## Input\nThe first line has an integer $n$ ($1 \\le n \\le 9$). The second line has $n$ words.\n## Output\nPrint it.\n";
    let description = from_tests(Some(page), &["2\nleft right\n", "1\nup\n"]).unwrap();
    assert!(description.contains("# not understood: which words"), "{description}");
}
