//! Tests each kind of explanation of a failure, in the terminal and in the HTML report.

use snapbox::assert_data_eq;

use crate::sandbox::{Sandbox, sandbox_with};
use crate::verdicts::single_input_puzzle;

/// Extracts the explanation from a printed failure: the text between its input and its `Found in` line.
fn explanation(stdout: &str) -> String {
    let from_input = stdout.rsplit_once("\n\nInput").unwrap().1;
    let blocks =
        from_input.split("\n\n").skip(1).take_while(|block| !block.starts_with("Found in"));
    Vec::from_iter(blocks).join("\n\n") + "\n"
}

/// The explanation for a program that prints `actual` where `expected` is right.
fn explain_outputs(expected: &str, actual: &str) -> String {
    let sandbox = single_input_puzzle("actual", actual);
    explanation(
        &sandbox
            .write("1.ans", expected)
            .run("check one.puzzle --cmd 'cat actual' --shrink-time 0s")
            .exits(1)
            .stdout,
    )
}

#[test]
fn the_usual_causes_are_named() {
    for (expected, actual, note) in [
        (
            "4294967301",
            "5",
            "5 and 4294967301 are equal modulo 2^32, so a 32-bit integer may have overflowed",
        ),
        ("18446744073709551615", "-1", "-1 and 18446744073709551615 are equal modulo 2^64[..]"),
        (
            "3",
            "1000000010",
            "1000000010 and 3 are equal modulo 10^9+7, so a final `% MOD` may be missing",
        ),
        ("998244352", "-1", "-1 and 998244352 are equal modulo 998244353[..]"),
        ("Yes", "YES", "the outputs differ only in letter case; [..]`output any case`[..]"),
    ] {
        assert_data_eq!(
            explain_outputs(expected, actual),
            format!(
                "Expected output:\n    {expected}\n\nActual output:\n    {actual}\n\nnote: {note}\n"
            )
        );
    }
    assert_eq!(explain_outputs("7", "9"), "Expected output:\n    7\n\nActual output:\n    9\n");
}

#[test]
fn a_cause_that_may_be_chance_must_hold_on_other_failing_inputs() {
    let notes = |right: &str, wrong: &str| {
        let script = |output| format!("read n; printf '%s\\n' {output}");
        let sandbox = sandbox_with(
            "n: 1..1000",
            &[("right.sh", &script(right)), ("wrong.sh", &script(wrong))],
        );
        let check =
            "check p.puzzle --reference-cmd 'sh right.sh' --cmd 'sh wrong.sh' --seed 1 --json";
        sandbox.run(check).failure("wrong-answer")["notes"].to_string()
    };
    assert!(notes("$n", "$((n + 1))").contains("2 and 1 are one apart"));
    assert!(!notes("$n", "$((2 * n))").contains("one apart"));
    assert!(!notes("$((n % 2))", "0").contains("one apart"));
    assert!(notes("$n 0", "0 $n").contains("the same lines in another order"));
}

#[test]
fn a_small_graph_is_drawn_and_nothing_speaks_of_grids() {
    let check =
        "check diameter.puzzle --source mine.py --seed 1 --shrink-time 3s --html page.html --json";
    let sandbox = Sandbox::new().with_example("diameter");
    let failure = sandbox.run(check).failure("wrong-answer");
    let page = sandbox.read("page.html");
    let vertices = failure["graph"]["vertices"].as_array().unwrap().len();
    assert_eq!(
        (page.matches("<circle").count(), page.matches("class=\"edge\"").count()),
        (vertices, vertices - 1)
    );
    let families = sandbox.run("list diameter.puzzle").says("caterpillar").stdout;
    assert!(
        families.contains("broom")
            && !page.contains("cell")
            && !failure.to_string().contains(" cell")
    );
}

#[test]
fn outputs_stand_side_by_side_with_the_difference_marked() {
    assert_data_eq!(
        explain_outputs("...\n.#.\n", "...\n.##\n"),
        "Expected output:    Actual output:
    ...                 ...
    .#.                 .##
      ^                   ^

note: the first difference is at line 2, token 1: expected \".#.\", found \".##\"
"
    );
    let long = |line_50_value| {
        String::from_iter(
            (1..=99).map(|line| format!("{line} {}\n", if line == 50 { line_50_value } else { 0 })),
        )
    };
    assert_data_eq!(
        explain_outputs(&long(0), &long(7)),
        "Expected output, lines 44 to 55:    Actual output, lines 44 to 55:
    44 0                                44 0
...
    50 0                                50 7
       ^                                   ^
...
    55 0                                55 0

note: the first difference is at line 50, token 2: expected \"0\", found \"7\"
"
    );
}

#[test]
fn other_line_breaks_and_wide_characters_do_not_move_the_mark() {
    assert_data_eq!(
        explain_outputs("a b\n1 2 3\n", "a\nb 1 合 3\n"),
        "Expected output:    Actual output:
    a b                 a
    1 2 3               b 1 合 3
      ^                     ^^
...
"
    );
}

#[test]
fn what_matters_is_marked_beside_an_input_that_passes_and_debugging_prints_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("it.puzzle", "k: 0..9\ng: grid(2, 3, \".#\")");
    sandbox.write("mine", "read k; read top; read low; echo debug $low >&2; case $low in ?#?) echo 9;; *) echo 0;; esac");
    assert_data_eq!(
        explanation(&sandbox.run("check it.puzzle --cmd 'sh mine' --reference-cmd 'echo 0' --seed 1 --shrink-time 60s").exits(1).stdout),
        "Expected output:
    0

Actual output:
    9

The end of its standard error:
debug .#.

What matters:                                     A similar input that passes:
    ·                                                 0
    ···                                               ...
    ·#·                                               ...
    (each dot was varied, and it still failed)         ^ changed
"
    );
}

#[test]
fn a_crash_or_hidden_undefined_behaviour_names_its_line() {
    for (source, note) in [
        (
            "int main() {\n    int *volatile nowhere = 0;\n    return *nowhere;\n}",
            "a.c:3: load of null pointer",
        ),
        (
            "#include <stdio.h>\nvolatile int big = 2147483647;\nint main() { printf(\"%d\", big + 2); }",
            "a.c:3: signed integer overflow",
        ),
    ] {
        single_input_puzzle("a.c", source)
            .run("check one.puzzle --source a.c")
            .exits(1)
            .says(&format!("note: the sanitizers report undefined behaviour at {note}"));
    }
    let run =
        Sandbox::new().run("check --mutant queue-buffer-100 --seed 1 --shrink-time 100ms").exits(1);
    assert_data_eq!(
        explanation(&run.stdout),
        "...\npanicked at [..]faulty_solver.rs:[..]\nthe queue overflows its buffer\nbacktrace, innermost first:\n[..] at [..]faulty_solver.rs:[..]\n...\n"
    );
}

#[test]
fn too_few_seals_get_the_thiefs_route_and_too_many_the_smaller_set() {
    let shown = |answer| {
        let sandbox = Sandbox::new();
        sandbox.write("in", "2 3 4\nS.E\n.JJ\n");
        explanation(
            &sandbox
                .run(&format!("shrink thief in --cmd 'echo {answer}' --shrink-time 0s"))
                .exits(1)
                .stdout,
        )
    };
    assert_data_eq!(
        shown(1),
        "...
A best solution seals each x:
    SxE
    xJJ

Any 1 seal is too few: the thief walks DRRU in 4 of T = 4 moves:
    SxE
    oJJ
"
    );
    assert_data_eq!(
        shown(4),
        "Expected output:\n    2\n\nActual output:\n    4\n\nA best solution seals each x:\n    SxE\n    xJJ\n"
    );
}

#[test]
fn a_desert_of_any_size_gets_its_days_and_its_worst_walk() {
    let shown = |desert: &str| {
        explanation(
            &Sandbox::new()
                .write("in", desert)
                .run("shrink wind in --cmd 'echo 0' --shrink-time 0s")
                .exits(1)
                .stdout,
        )
    };
    assert_data_eq!(
        shown("@-X-\nXX-*"),
        "...
Days from each cell:    The walk in the worst wind:    Step by step:
    @9  6  X  3             @↘X-                           wind from E, he goes E: 3 days
...
"
    );
    assert!(
        shown(&format!("@{}*\n{}", "-".repeat(38), "X".repeat(40)))
            .contains("wind from E, he goes E: 3 days, 39 times")
    );
}

#[test]
fn a_large_input_is_shown_as_a_summary() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in",
        format!("@*{}\n{}", "X".repeat(998), format!("{}\n", "X".repeat(1000)).repeat(999)),
    );
    let run = sandbox
        .run("shrink wind in --mutant max-for-min --shrink-time 0s")
        .exits(1)
        .says("1,001 lines")
        .says("saved as");
    assert!(run.stdout.len() < 100_000);
}

#[test]
fn the_page_needs_no_other_file_and_keeps_a_programs_output_text() {
    let sandbox = single_input_puzzle(
        "<b>.sh",
        r"printf '<script>alert(1)</script>\033[2J```\n' | tee /dev/stderr",
    );
    let run = sandbox
        .run("check one.puzzle --cmd 'sh <b>.sh' --html page.html --markdown page.md")
        .exits(1);
    let page = sandbox.read("page.html");
    let markdown = sandbox.read("page.md");
    assert!(page.contains("&lt;script&gt;"));
    for forbidden in ["<script", "<b>", "\x1b", "src=", "href=", "url("] {
        assert!(!page.contains(forbidden), "{forbidden}");
    }
    assert!(
        markdown.contains("````text") && !markdown.contains('\x1b') && !run.stdout.contains('\x1b')
    );
    sandbox.run("check thief --cases 99 --html page.html").exits(0);
    assert!(
        ["all agree", "kinds of random test", "the slowest input"]
            .iter()
            .all(|part| sandbox.read("page.html").contains(part))
    );
}

#[test]
fn a_note_replaces_a_picture_in_which_no_value_matters() {
    let sandbox = Sandbox::new();
    sandbox.write("it.puzzle", "a: 1..9  b: 1..9");
    let run = sandbox
        .run("check it.puzzle --cmd 'echo 1' --reference-cmd 'echo 0' --seed 1 --shrink-time 60s")
        .exits(1);
    assert!(!run.stdout.contains('·'), "{}", run.stdout);
    run.says("the values seem not to matter");
}
