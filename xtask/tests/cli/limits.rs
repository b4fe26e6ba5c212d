//! Tests worst-case inputs, limits on whole inputs, brute forces that cannot handle large inputs,
//! and `--max`.

use crate::sandbox::{Sandbox, sandbox_with, text};

const MANY_CASES: &str = "cases t: 1..500\nn: 1..1000\na: list(n, 1..9)\nrequire total(n) <= 1000";
const LIST: &str = "n: 1..5000\na: list(n, 1..10^9)";

/// A Python program that runs `statement` for each case, and then prints the case's `n`.
fn for_each_case(statement: &str) -> String {
    format!(
        "import time\nfor case in range(int(input())):\n    n = input(); input(); {statement}\n    print(n)"
    )
}

#[test]
fn cases_that_are_slow_only_together_are_a_time_out_that_names_their_number() {
    let sandbox = sandbox_with(
        MANY_CASES,
        &[("right.py", &for_each_case("pass")), ("slow.py", &for_each_case("time.sleep(0.002)"))],
    );
    let flags = "--source slow.py --timeout 400ms --shrink-time 0s --json";
    let failure = sandbox
        .run(&format!("check p.puzzle --reference right.py --cases 40 --seed 1 {flags}"))
        .failure("timeout");
    assert_eq!((text(&failure, "stage"), &failure["carried_state"]), ("limits", &false.into()));
    assert!(text(&failure, "input").starts_with("500\n"));
    assert!(failure["notes"].to_string().contains("the number of cases, t = 500"), "{failure}");

    let replayed = sandbox
        .run(&format!("replay p.puzzle {} {flags}", text(&failure, "file")))
        .failure("timeout");
    assert_eq!(replayed["file"], failure["file"]);
}

#[test]
fn a_brute_force_that_runs_out_of_stack_has_only_reached_its_limit() {
    let brute =
        "n = int(input())\ncount = lambda left: left and 1 + count(left - 1)\nprint(count(n))";
    let sandbox = sandbox_with(LIST, &[("brute.py", brute), ("right.py", "print(input())")]);
    let run = sandbox
        .run("check p.puzzle --reference brute.py --source right.py --cases 40 --seed 1")
        .exits(0);
    run.says("answers were compared up to n = ").says("too large or slow for the reference");
}

#[test]
fn max_lowers_a_bound_and_leaves_out_the_stored_inputs_past_it() {
    let partial = "n = int(input())\nprint(int(n > 8 or max(map(int, input().split())) > 50))";
    let sandbox = sandbox_with(LIST, &[("zero.py", "print(0)"), ("partial.py", partial)]);
    let check = |flags: &str| {
        sandbox.run(&format!("check p.puzzle --reference zero.py --source partial.py --cases 40 --seed 1 --shrink-time 0s {flags}"))
    };
    check("--max n=9 --max a=50").exits(1);
    let run = check("--max n=8 --max a=50").exits(0).says("all agree");
    assert!(run.stderr.contains("--max n=8 skips 1 stored input"), "{}", run.stderr);
    check("--max m=8").refuses("there is no variable \"m\"");
    sandbox.run("check thief --max N=3").refuses("--max-side");
}

#[test]
fn the_last_line_names_a_size_that_was_not_approached() {
    let sandbox = sandbox_with(LIST, &[("zero.py", "print(0)")]);
    let check = |cases| {
        sandbox
            .run(&format!(
                "check p.puzzle --reference zero.py --source zero.py --seed 1 --cases {cases}"
            ))
            .exits(0)
    };
    check(3).says("all agree, but n reached only ");
    assert!(check(40).stdout.ends_with("\nall agree\n"));
}

#[test]
fn a_reference_may_use_the_standard_streams_in_place_of_files() {
    let with_files = "with open('x.out', 'w') as out: out.write(open('x.in').read())";
    let sandbox = sandbox_with(
        "files \"x.in\" \"x.out\"\nn: 1..9",
        &[("plain.py", "print(input())"), ("files.py", with_files)],
    );
    sandbox
        .run("check p.puzzle --reference plain.py --source files.py --cases 5")
        .exits(0)
        .says("all agree");
    sandbox
        .run("check p.puzzle --reference files.py --source plain.py --cases 5 --shrink-time 0s")
        .exits(1);
}

#[test]
fn replay_has_a_line_for_each_test_and_saves_nothing() {
    let tests = [
        ("tests/1.in", "1"),
        ("tests/1.ans", "1"),
        ("tests/2.in", "2"),
        ("tests/2.ans", "2"),
        ("tests/3.in", "3"),
        ("tests/3.ans", "3"),
    ];
    let sandbox = sandbox_with("n: 1..9", &tests);
    let run = sandbox
        .write("one.py", "print(1)")
        .run("replay p.puzzle tests --source one.py")
        .exits(1)
        .says("2 failures");
    let results = run
        .stdout
        .lines()
        .filter(|line| line.ends_with(".in"))
        .filter_map(|line| line.trim_start().split("  ").next());
    assert_eq!(Vec::from_iter(results.take(3)), ["ok", "wrong answer", "wrong answer"]);
    assert_eq!(run.stdout.matches("To try this again").count(), 1);
    assert!(!sandbox.path("gridcheck-failures").exists());
}

#[test]
fn a_disputed_answer_is_not_added_to_the_corpus() {
    let sandbox =
        sandbox_with("n: 1..9", &[("a.in", "3"), ("a.ans", "7"), ("right.py", "print(input())")]);
    sandbox
        .run("shrink p.puzzle a.in --reference right.py --source right.py --save kept")
        .exits(1)
        .says("not added to the corpus");
    assert!(!sandbox.path("corpus").exists());
}

#[test]
fn hash_tables_get_colliding_keys_if_the_source_uses_one() {
    let cpp = "#include <cstdio>\n#include <unordered_set>\nint main() { std::unordered_set<int> seen; int x; while (scanf(\"%d\", &x) == 1) seen.insert(x); }";
    let set = "input()\nset(map(int, input().split()))";
    let dict = "input()\ndict.fromkeys(map(int, input().split()))";
    for (name, source, origin) in [
        ("a.cpp", cpp, "unordered container"),
        ("a.py", set, "in a set"),
        ("a.py", dict, "in a dict"),
    ] {
        let sandbox = sandbox_with(
            "time limit 500ms\nn: 1..2*10^5\na: list(n, 1..10^9)\n",
            &[(name, source)],
        );
        let run = sandbox.run(&format!("check p.puzzle --source {name} --seed 1 --cases 40 --shrink-time 0s --no-sanitize --json"));
        assert!(run.failure("timeout")["origin"].to_string().contains(origin), "{source}");
    }
}

#[test]
fn a_hash_modulo_two_to_the_64_gets_thue_morse_words() {
    let source = "#include <stdio.h>
char s[100001];
unsigned long long hash() { unsigned long long h = 0; scanf(\"%s\", s); for (char *c = s; *c; c++) h = h * 131 + *c; return h; }
int main() { unsigned long long first = hash(); puts(first == hash() ? \"True\" : \"False\"); }";
    let word = "word(1..10^5, \"a\"..\"z\")";
    let sandbox = sandbox_with(
        &format!("s: {word}\nt: {word}\n"),
        &[("a.c", source), ("same.py", "print(input() == input())")],
    );
    let run = sandbox.run("check p.puzzle --source a.c --reference same.py --seed 1 --cases 200 --shrink-time 0s --json");
    let failure = run.failure("wrong-answer");
    assert!(failure["stage"] == "check" && failure["origin"].to_string().contains("Thue-Morse"));
}

#[test]
fn maximum_tests_that_the_validator_rejects_are_counted_and_its_complaint_is_shown() {
    // Of the maximum tests, this rejects the one with every number at its maximum, and accepts most others.
    let validator = "import sys\ninput()\nif input().split().count('1000000000') == 5000: sys.exit('all equal')";
    let sandbox = sandbox_with(LIST, &[("valid.py", validator), ("right.py", "print(input())")]);
    let run = sandbox
        .run("check p.puzzle --reference right.py --source right.py --validator valid.py --cases 40 --seed 1")
        .exits(0);
    assert!(!run.stdout.contains("--time"), "{}", run.stdout);
    run.says("; the validator rejected 1 of").says("all equal").says("as a `require` line");
}

#[test]
fn a_brute_force_that_hangs_on_a_tiny_input_is_not_just_called_slow() {
    let brute = "n = int(input())\nwhile n == 3: pass\nprint(n)";
    let sandbox = sandbox_with("n: 1..9", &[("brute.py", brute), ("right.py", "print(input())")]);
    let run =
        sandbox.run("check p.puzzle --reference brute.py --source right.py --cases 30 --seed 1");
    run.exits(0).says("the input breaks a guarantee that the description lacks:\n3\n");
}

#[test]
fn maximum_tests_that_a_rule_keeps_small_get_a_warning() {
    let sandbox = Sandbox::new();
    let list = "n: 1..1000\na: list(n, 1..1000)\n";
    let advice = "give it as --generator";
    let command = "check p.puzzle --reference-cmd cat --cmd cat --seed 1 --cases 40";
    assert!(!sandbox.write("p.puzzle", list).run(command).exits(0).stdout.contains(advice));
    sandbox.write("p.puzzle", format!("{list}require n % 997 == n % 991 % 7\n"));
    sandbox.run(command).exits(0).says(advice);
}

#[test]
fn a_crash_beyond_the_brute_force_is_replayed_without_it_and_no_edit_is_called_a_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("p.puzzle", "n: 1..10^6").write("large.in", "900000\n");
    sandbox.write("brute.py", "n = int(input())\nif n > 50: raise RecursionError\nprint(n)");
    sandbox
        .write("mine.py", "n = int(input())\nif n > 100 and n == 900000:\n    n //= 0\nprint(n)");
    let command = "locate p.puzzle large.in --reference brute.py --source mine.py --shrink-time 0s";
    let report = sandbox.run(&format!("{command} --seed 1 --json")).exits(1).json();
    let failure = &report["failures"][0];
    assert!(text(failure, "command").ends_with(".in --source mine.py"), "{failure}");
    let reason = text(&failure["suspects"][0], "reason");
    assert!(reason.contains("the output could not be checked"), "{failure}");
}

#[test]
fn the_last_line_says_if_the_validator_rejects_most_inputs() {
    let sandbox = Sandbox::new();
    sandbox.write("p.puzzle", "n: 1..10^9");
    sandbox.write("valid.py", "import sys\nsys.exit(int(input()) % 7 != 3)");
    let command = "check p.puzzle --reference-cmd cat --cmd cat --validator valid.py";
    let run = sandbox.run(&format!("{command} --seed 1 --cases 30")).exits(0);
    let last_line = run.stdout.lines().last().unwrap();
    assert!(last_line.starts_with("all agree, but the validator rejected"), "{last_line}");
    run.says("give it as --generator");
}
