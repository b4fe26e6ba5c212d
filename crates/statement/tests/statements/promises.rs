//! Tests that each promise becomes a rule or an open question. A *promise* is something that a statement guarantees
//! about the input. It may stand in the *story*, the text before the Input section, or show only in the samples.
//!
//! In an expected description, ` / ` separates the lines.

use gridcheck_statement::{Fate, from_statement};

use crate::check;
use crate::prose_pages::{GRAPH, GRAPH_FIELDS, LIST, LIST_FIELDS, statement};

#[test]
fn the_story_makes_promises_too() {
    for (story, rule) in [
        ("You are given a sorted array $a$.", " / require sorted(a)"),
        ("Ann has an array of odd length $n$.", " / require n % 2 == 1"),
        ("Find the longest sorted array in it.", ""),
        ("You are given a permutation of some cards.", ""),
        (
            "It is guaranteed that Ann can win.",
            " / # not understood: It is guaranteed that Ann can win.",
        ),
    ] {
        check(&statement(story, LIST, "3/2 5 7"), &format!("{LIST_FIELDS}{rule}"));
    }
    for (story, rule) in [
        ("You are given a directed acyclic graph.", "acyclic(u, v)"),
        (
            "The roads are one-way. You may assume that there is a route from city $1$ to city $n$.",
            "reaches(1..n, u, v, 1, n)",
        ),
        (
            "The roads are two-way, and one can get from any city to any other.",
            "connected(1..n, u, v)",
        ),
    ] {
        check(&statement(story, GRAPH, "3 2/1 2/2 3"), &format!("{GRAPH_FIELDS} / require {rule}"));
    }
}

#[test]
fn with_no_sample_a_structure_in_a_definition_is_a_question_and_not_a_rule() {
    let without_samples = |story| format!("{story}\n## Input\n{LIST}\n## Output\nPrint it.\n");
    for definition in [
        "The median of the sorted array is its middle item.",
        "The winner is the middle item of the sorted array.",
        "Formally the rank of an item is its place in an array sorted in non-decreasing order.",
    ] {
        check(
            &without_samples(definition),
            &format!("{LIST_FIELDS} / # not understood: {definition}"),
        );
    }
    check(
        &without_samples("Ann has a sorted array."),
        &format!("{LIST_FIELDS} / require sorted(a)"),
    );
}

#[test]
fn structure_in_the_samples_that_is_unlikely_by_chance_becomes_a_rule_or_a_question() {
    let asks = |what| {
        format!(
            "{LIST_FIELDS} / # not understood: whether a is always {what}, as it is in every sample"
        )
    };
    let permutation = "12/3 1 4 12 5 9 2 6 8 7 11 10";
    check(&statement("", LIST, "9/2 3 3 8 11 20 21 40 77"), &asks("sorted"));
    check(&statement("", LIST, permutation), &asks("a permutation"));
    check(
        &statement("Count the inversions if the permutation is reversed.", LIST, permutation),
        "n: 1..99 / a: list(n, 1..n) / require distinct(a)",
    );
    check(&statement("", LIST, "3/2 5 7"), LIST_FIELDS);
}

#[test]
fn every_sentence_has_a_fate() {
    let input = format!(
        "{LIST} The numbers are separated by spaces. They may be equal. The sum of any two is lucky or not greater than a third."
    );
    let read = from_statement(&statement("Ann likes numbers.", &input, "1/1"), &[]).unwrap();
    // In `fates`, `None` stands for a harmless sentence, whatever the reason.
    let is_harmless = |fate| matches!(fate, Fate::Harmless(_));
    let fates = Vec::from_iter(
        read.sentences
            .iter()
            .map(|sentence| Some(sentence.fate).filter(|&fate| !is_harmless(fate))),
    );
    assert_eq!(
        fates,
        [Some(Fate::Used), Some(Fate::Used), None, None, Some(Fate::NotUnderstood), None]
    );
}

#[test]
fn a_promise_about_a_graph_is_read_whatever_vertices_and_edges_are_called() {
    for (promise, rule) in [
        (
            "Each planet can be reached from any other planet by the tunnels.",
            "require connected(1..n, u, v)",
        ),
        (
            "It is possible to get from any cave to any other by following two-way passages.",
            "require connected(1..n, u, v)",
        ),
        (
            "No road is given twice, i. e. each pair of cities has one road or none.",
            "require distinct(min(u, v), max(u, v))",
        ),
        (
            "Each planet can be reached from any other planet in three days.",
            "# not understood: Each planet can be reached from any other planet in three days.",
        ),
    ] {
        check(
            &statement("", &format!("{GRAPH} {promise}"), "3 2/1 2/2 3"),
            &format!("{GRAPH_FIELDS} / {rule}"),
        );
    }
}

#[test]
fn the_end_of_a_promise_is_not_mistaken_for_a_condition() {
    // A formula in brackets and the words "for all" often give a condition, as in "a_i ≠ a_j (i ≠ j)". Here the
    // brackets only repeat the promise, and "for all test cases" restricts nothing.
    let cases =
        format!(r"The first line has $t$ ($1 \le t \le 9$), the number of test cases. {LIST}");
    for (promise, rule) in [
        (
            r"The sum of $n$ over all test cases does not exceed $200$ ($\sum n \le 200$).",
            "total(n) <= 200",
        ),
        (r"$a_1 < a_2 < \cdots < a_n$ for all test cases.", "sorted(a) and distinct(a)"),
    ] {
        check(
            &statement("", &format!("{cases}\n{promise}"), "1/2/4 5"),
            &format!("cases t: 1..9 / {LIST_FIELDS} / require {rule}"),
        );
    }
}

#[test]
fn a_promise_of_a_robot_on_a_grid_becomes_a_count_of_its_symbol() {
    check(
        &statement(
            "",
            r"The first line has $n$ ($1 \le n \le 9$). Then $n$ lines follow, each with $n$ characters. `E` is an empty cell, and `R` is a robot. There is at least one robot on the field.",
            "2/ER/EE",
        ),
        "n: 1..9 / s: grid(n, n, \"ER\") / require count(s, \"R\") >= 1",
    );
}

#[test]
fn distinct_segments_differ_as_pairs_and_distinct_results_as_single_numbers() {
    for (explanation, promise, rule) in [
        ("the results of two races", "All results are distinct.", "unique(a, b)"),
        ("the ends of a segment", "All segments are distinct.", "distinct(a, b)"),
    ] {
        check(
            &statement(
                "",
                &format!(
                    r"The first line has $n$ ($1 \le n \le 9$). Each of the next $n$ lines has two integers $a_i$ and $b_i$ ($1 \le a_i, b_i \le 99$) — {explanation}. {promise}"
                ),
                "1/1 2",
            ),
            &format!("n: 1..9 / repeat n {{ / a: 1..99  b: 1..99 / }} / require {rule}"),
        );
    }
}

#[test]
fn an_unknown_sentence_that_may_restrict_the_input_becomes_a_question() {
    for sentence in [
        "The graph is bipartite.",
        "The graph is planar or convex and may contain multiple edges.",
        "Additional constraints on the input: some value always fits.",
        "Every two cities are directly connected by a road.",
    ] {
        check(
            &statement("", &format!("{GRAPH} {sentence}"), "2 2/1 2/2 1"),
            &format!("{GRAPH_FIELDS} / # not understood: {sentence}"),
        );
    }
}

#[test]
fn a_promise_is_found_in_the_story_in_a_note_and_in_a_compound_sentence() {
    let sorted = format!("{LIST_FIELDS} / require sorted(a)");
    check(&statement("Given a sorted array, your task is to add it up.", LIST, "2/1 2"), &sorted);
    check(
        &(statement("", LIST, "2/1 2") + "## Note\nIt is guaranteed that $a$ is sorted."),
        &sorted,
    );
    check(
        &statement(
            "",
            &format!(r"{GRAPH} The graph is connected and has no self-loops, i.e. $u \ne v$."),
            "3 2/1 2/2 3",
        ),
        "n: 2..9  m: 2..9 / repeat m { / u: 1..n  v: 1..n / require u != v / } / require connected(1..n, u, v)",
    );
}

#[test]
fn an_alphabet_of_the_first_letters_becomes_a_question() {
    let sizes = r"The first line contains $n$ and $k$ ($1 \le n, k \le 26$).";
    let word = "The second line contains a string $s$ of length $n$, consisting of";
    for input in [
        format!("{sizes} {word} the first $k$ lowercase letters."),
        format!(
            "{sizes} {word} lowercase letters. The letters are the first $k$ lowercase letters."
        ),
    ] {
        let description =
            from_statement(&statement("", &input, "2 2/ab"), &[]).unwrap().description;
        let question = description.lines().find(|line| line.starts_with("# not understood:"));
        assert!(question.is_some_and(|line| line.contains("first k lowercase")), "{description}");
    }
}

#[test]
fn rows_that_are_permutations_and_a_request_for_any_such_object_become_questions() {
    let table = r"The first line has an integer $n$ ($1 \le n \le 9$). Each of the next $n$ lines has $n$ integers $a_{i,j}$ ($1 \le a_{i,j} \le n$).";
    for (story, prefix) in [
        ("Every row of this table is a permutation.", "# not understood:"),
        ("Draw for Ann any such picture.", "# needs a checker:"),
    ] {
        let description =
            from_statement(&statement(story, table, "2/1 2/2 1"), &[]).unwrap().description;
        assert!(description.contains(&format!("{prefix} {story}")), "{description}");
    }
}

#[test]
fn a_sentence_is_not_ignored_if_that_could_make_a_correct_program_fail() {
    let text = r"The only line contains a string $s$ ($1 \le |s| \le 50$) of lowercase letters and spaces.";
    for (page, line) in [
        (
            statement(
                "",
                &format!("{LIST} It is guaranteed that the answer fits in a 64-bit integer."),
                "1/1",
            ),
            "# not understood: It is",
        ),
        (
            statement("Ann had a sorted array. Bob shuffled it.", LIST, "1/1"),
            "# not understood: Ann had",
        ),
        (
            statement("", &format!("{text} The string may begin or end with spaces."), "a b"),
            "# not understood: The string may",
        ),
        (
            statement("", &format!("{text} Words are separated by exactly one space."), "a b"),
            "require ",
        ),
        (
            statement("", LIST, "1/1").replace("Print it.", "Print the index of any maximum."),
            "# needs a checker",
        ),
        (
            statement("", LIST, "1/1").replace(
                "it.",
                "it with an absolute error of $10^{-4}$ or a relative error of $10^{-9}$.",
            ),
            "within 1e-4 absolute\noutput within 1e-9 relative",
        ),
    ] {
        let description = from_statement(&page, &[]).unwrap().description;
        assert!(description.contains(line), "{description}");
    }
}

#[test]
fn a_promise_within_an_explanation_is_a_rule_or_a_question() {
    let points = r"The first line has $n$ ($1 \le n \le 9$). Then $n$ lines follow, each with two integers $x_i$, $y_i$ ($1 \le x_i, y_i \le 9$) — the coordinates of each point, all points have distinct coordinates.";
    let flights =
        format!("{GRAPH} All connections are one-way flights from a city to another city.");
    for (input, sample, rule) in
        [(points, "2/1 2/3 4", "distinct(x, y)"), (&flights, "2 2/1 2/2 1", "u != v")]
    {
        let description = from_statement(&statement("", input, sample), &[]).unwrap().description;
        assert!(
            description.contains(rule) || description.contains("# not understood"),
            "{description}"
        );
    }
}

#[test]
fn a_repeated_limit_and_the_definition_of_a_rank_raise_no_question() {
    for story in [
        r"It is guaranteed that for each element in a sequence the condition $1 \le a_i \le 99$ is satisfied.",
        "Formally the $k$-th smallest number is at the $k$-th place in an array sorted in non-decreasing order.",
        "The median is the middle item of the sorted array.",
    ] {
        check(&format!("{story}\n## Input\n{LIST}\n## Output\nPrint it.\n"), LIST_FIELDS);
    }
}

#[test]
fn a_promise_after_a_range_is_not_lost() {
    for promise in ["is even", "is an even number", "is the even length"] {
        let input = format!(r"The line contains an integer $n$, where $2 \le n < 50$ {promise}.");
        let page = statement("", &input, "4");
        let description = from_statement(&page, &[]).unwrap().description;
        let is_kept = description.contains("n % 2 == 0") || description.contains(promise);
        assert!(is_kept && description.contains("n: 2..49"), "{description}");
    }
}

#[test]
fn an_order_of_all_pairs_is_an_order_of_neighbours() {
    let described = |promise: &str, sample| {
        let page = statement("", &format!("{LIST} It is guaranteed that {promise}."), sample);
        from_statement(&page, &[]).unwrap().description
    };
    for [of_pairs, of_neighbours, sample] in [
        ["$a_i < a_j$ for $i < j$", "$a_i < a_{i+1}$", "3/1 4 9"],
        [r"$a_i \ge a_j$ for $i < j$", r"$a_i \ge a_{i+1}$", "3/4 4 1"],
        [r"$a_i \le a_j$ for all $1 \le i < j \le n$", r"$a_i \le a_{i+1}$", "3/1 4 4"],
    ] {
        let description = described(of_pairs, sample);
        assert!(!description.contains("not understood"), "{description}");
        assert_eq!(description, described(of_neighbours, sample));
    }
    assert!(described("$a_i < a_j$ for $i + 1 < j$", "3/1 4 9").contains("not understood"));
}

#[test]
fn a_promise_that_a_symbol_occurs_is_not_taken_for_an_alphabet() {
    let input = r"The line contains a string $s$ ($1 \le |s| \le 9$) of the letters `r` and `g`.";
    for promise in [
        "It is guaranteed that the symbol `g` is in the string $s$.",
        "It is guaranteed that $s$ has the letter `g`.",
        "The letter `g` appears in $s$.",
    ] {
        let page = statement("", &format!("{input} {promise}"), "rg");
        let description = from_statement(&page, &[]).unwrap().description;
        let is_kept =
            description.contains("require count") || description.contains("# not understood");
        assert!(is_kept, "{description}");
    }
    let story = "It is guaranteed that $s$ contains `a` or `b`.";
    let any_letters =
        r"The line contains a string $s$ ($1 \le |s| \le 9$) of lowercase English letters.";
    check(
        &statement(story, any_letters, "ab"),
        "s: word(1..9, \"a\"..\"z\") / # not understood: It is guaranteed that s contains `a` or `b`.",
    );
}

#[test]
fn objects_that_keep_apart_in_the_story_are_a_question_unless_that_is_the_task() {
    let fact = "Each room is a segment, and no two rooms intersect.";
    check(&statement(fact, LIST, "2/1 5"), &format!("{LIST_FIELDS} / # not understood: {fact}"));
    let task = "Choose some rooms so that no two rooms intersect.";
    check(&statement(task, LIST, "2/1 5"), LIST_FIELDS);
}

#[test]
fn a_single_value_that_never_decreases_is_no_promise() {
    check(&statement("Your score never decreases.", LIST, "2/1 5"), LIST_FIELDS);
}

#[test]
fn ordinary_wordings_of_a_promise_give_a_rule_or_a_question() {
    let word =
        r"The first line contains a string $s$ ($2 \le |s| \le 9$) of lowercase English letters.";
    let after_word = [
        ["It is guaranteed that $s$ contains `a` or `b`.", "abba"],
        ["It is guaranteed that $s$ contains the letter `a`.", "aa"],
        ["The second line contains a lowercase letter $c$ that occurs in $s$.", "ab/b"],
        ["The second line contains a lowercase letter $c$, which does not appear in $s$.", "ab/c"],
        ["The second line contains a character $c$ from the string.", "ab/b"],
    ];
    let stories = [
        "You are given an array $a$ such that $a_i < a_j$ for $i < j$.",
        "You are given an array of odd length.",
        "Every number in the array appears twice, except for one.",
        "You are given all numbers between 1 and $n$ except one.",
        "The heights of the towers never decrease from left to right.",
        "A box holds at most 3 balls, and each color appears on exactly 3 balls.",
        "The median is the middle element in sorted order ($n$ is odd).",
        r"For each element of the array the condition $a_i \ge i$ holds.",
    ];
    let element = r"The third line contains an integer $s$, where $1 \le s \le 99$ is one of the elements of the array.";
    let index = r"The third line contains an integer $k$ ($1 \le k \le n$), the index of the largest element.";
    let index_sentence = r"The third line contains an integer $k$ ($1 \le k \le n$). Here $k$ is the index of the largest element.";
    let occurs = "Find the first position of the letter $c$, which always occurs in $s$.";
    let letter = "The second line contains a lowercase letter $c$.";
    let pages = (after_word
        .iter()
        .map(|[more, sample]| statement("", &format!("{word} {more}"), sample)))
    .chain(stories.map(|story| statement(story, LIST, "3/1 4 9")))
    .chain([statement("", &format!("{LIST} {element}"), "3/1 4 9/4")])
    .chain(
        [index, index_sentence].map(|more| statement("", &format!("{LIST} {more}"), "3/1 9 4/2")),
    )
    .chain([statement(occurs, &format!("{word} {letter}"), "ab/b")]);
    for page in pages {
        let description = from_statement(&page, &[]).unwrap().description;
        let is_kept = ["require", "# not understood", "list(i in"]
            .iter()
            .any(|sign| description.contains(sign));
        assert!(is_kept, "{page}\n{description}");
    }
    let task = "You are given an array and must find $i$ such that $a_i < 5$.";
    check(&statement(task, LIST, "2/7 1"), LIST_FIELDS);
}
