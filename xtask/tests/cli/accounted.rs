//! Tests that a pass claims no more than was compared, and says which sizes were reached.

use serde_json::json;

use crate::sandbox::{Sandbox, sandbox_with, text};

/// A brute force that runs out of memory for `n` above 12. Like a time-out, that only limits what
/// can be compared.
const BRUTE: (&str, &str) =
    ("brute", "read n; [ $n -le 12 ] || { echo MemoryError >&2; exit 1; }; echo $n");
const CHECK: &str = "check p.puzzle --seed 1 --cases 100";

#[test]
fn a_pass_says_what_it_reached_and_why_the_rest_was_not_compared() {
    let sandbox =
        sandbox_with("N: 1..200000\nS: word(1..3, \"ab\")", &[BRUTE, ("mine", "read n; echo $n")]);
    let check = format!("{CHECK} --reference-cmd 'sh brute' --cmd 'sh mine'");
    let run = sandbox
        .run(&format!("{check} -v"))
        .exits(0)
        .says("answers were compared up to N = 1")
        .says("N up to 200,000; compared up to 1")
        .says("S up to 3 long");
    assert!(!run.says("too large or slow for the reference").stdout.contains("all agree"));
    let stages = sandbox.run(&format!("{check} --json")).json()["stages"].take();
    let stage = &stages[0];
    let limits = &stages[1];
    let uncompared: u64 = stage["uncompared"]
        .as_object()
        .unwrap()
        .values()
        .map(|count| count.as_u64().unwrap())
        .sum();
    assert_eq!(
        (&stage["uncompared_cases"], &stage["compared_cases"]),
        (&json!(uncompared), &json!(100 - uncompared))
    );
    assert_eq!(
        (&limits["reached"]["N"]["run"], &limits["reached"]["N"]["limit"]),
        (&json!(200_000), &json!(200_000))
    );
    assert!((8..=12).contains(&stage["reached"]["N"]["compared"].as_u64().unwrap()), "{stage:#}");
}

#[test]
fn a_reference_that_answers_nothing_is_no_pass_even_beside_a_sample() {
    let sandbox =
        sandbox_with("n: 20..99\nsamples \".\"", &[BRUTE, ("1.in", "20"), ("1.ans", "20")]);
    sandbox
        .run(&format!("{CHECK} --reference-cmd 'sh brute' --cmd cat"))
        .refuses("the reference ran out of time or memory");
    let run = sandbox.run(&format!("{CHECK} --cmd cat")).exits(0);
    assert_eq!(
        run.stdout.lines().last(),
        Some(
            "no failure in 104 cases: 1 with the right answer, 103 with no reference to compare with"
        )
    );
}

#[test]
fn a_checker_with_no_reference_shows_validity_only() {
    let divides =
        "[ $(cat $3) = $(cat $2) ] || exit 9; [ $(($(cat $1) % $(cat $2))) = 0 ] || exit $REFUSAL";
    for refusal in ["1", "3"] {
        let sandbox =
            sandbox_with("n: 1..100", &[("check", &divides.replace("$REFUSAL", refusal))]);
        let check = format!("{CHECK} --checker-cmd 'sh check' --json");
        let stage = &sandbox.run(&format!("{check} --cmd cat")).exits(0).json()["stages"][0];
        assert_eq!(stage["uncompared"], json!({"checker-only": 100}));
        let failure = sandbox.run(&format!("{check} --cmd 'echo 2'")).failure("wrong-answer");
        assert_eq!((text(&failure, "culprit"), text(&failure, "input")), ("subject", "1\n"));
        sandbox.reproduce(&failure);
    }
}

#[test]
fn a_reference_that_carries_state_is_the_culprit() {
    let sandbox = sandbox_with("cases T: 1..100\nn: 1..1000", &[]);
    let programs = "--reference-cmd \"awk 'NR > 1 { if (\\$1 > best) best = \\$1; print best }'\" --cmd 'tail -n +2'";
    let failure = sandbox.run(&format!("{CHECK} {programs} --json")).failure("wrong-answer");
    assert_eq!((text(&failure, "culprit"), text(&failure, "input")), ("reference", "2\n2\n1\n"));
    sandbox.reproduce(&failure);
}

#[test]
fn empty_answers_are_warned_of_and_make_no_test_set() {
    let sandbox = sandbox_with("n: 1..1000", &[]);
    sandbox
        .run("check p.puzzle --seed 1 --cases 3 --reference-cmd true --cmd true")
        .exits(0)
        .says("every expected output was empty");
    sandbox.run("gen p.puzzle --seed 1 --out set --reference-cmd true").refuses("printed nothing");
    assert_eq!(sandbox.shell("ls set | grep -c ans").stdout, "0\n");
    sandbox.run("gen p.puzzle --seed 1 --out some --reference-cmd \"awk '\\$1 > 2'\"").exits(0);
    assert_eq!(
        sandbox.shell("ls some | grep -c ans").stdout,
        sandbox.shell("ls some | grep -c in").stdout
    );
}

#[test]
fn a_question_mark_is_an_answer_in_a_sample_and_none_in_a_stored_case() {
    let files =
        [("s/1.in", "1"), ("s/1.ans", "?"), ("corpus/p/a.in", "2"), ("corpus/p/a.ans", "?")];
    let sandbox = sandbox_with("n: 1..2\nsamples \"s\"", &files);
    let failure = sandbox.run(&format!("{CHECK} --cmd 'echo 0' --json")).failure("wrong-answer");
    assert_eq!((text(&failure, "file"), &failure["flaky"]), ("s/1.in", &json!(false)));
    sandbox.reproduce(&failure);
    sandbox.run("replay p.puzzle corpus --cmd 'echo 0'").exits(0);
}

#[test]
fn shards_of_different_runs_do_not_merge_into_a_complete_report() {
    let sandbox = Sandbox::new();
    for (first, second, status) in [
        ("thief", "thief", 0),
        ("thief", "wind", 2),
        ("wind", "wind --family maze", 2),
        ("wind", "wind --cmd 'gridcheck solve wind'", 2),
    ] {
        let shard = |puzzle, number| {
            format!(
                "gridcheck check {puzzle} --seed 1 --cases 9 --no-corpus --shard {number}/2 --json > {number}"
            )
        };
        sandbox.shell(&format!("{} && {}", shard(first, 1), shard(second, 2))).exits(0);
        sandbox.run("report 1 2").exits(status);
    }
}

#[test]
fn bench_gives_a_program_only_what_the_validator_accepts() {
    let sandbox = sandbox_with("n: 1..9", &[("valid", "read n; [ $n = 3 ]"), ("2.in", "2")]);
    let programs = "--validator-cmd 'sh valid' --cmd cat --against-cmd 'echo 4'";
    sandbox.run(&format!("bench p.puzzle 2.in {programs}")).refuses("the validator rejects 2.in");
    sandbox.run(&format!("bench p.puzzle {programs}")).exits(1).says("token 1 is \"3\"");
}

#[test]
fn a_budget_of_any_length_is_taken() {
    let forever = "300000000000y";
    let check = format!(
        "check --mutant no-ties --seed 1 --shrink-time {forever} --timeout {forever} --time {forever}"
    );
    Sandbox::new().run(&check).exits(1).says("the smallest that fails this way");
}

#[test]
fn the_log_says_which_program_ran_on_what_and_why() {
    let run = sandbox_with("n: 7..7", &[])
        .run("check p.puzzle --cases 1 --reference-cmd cat --cmd 'echo 0' -v")
        .exits(1);
    let has = |parts: [&str; 3]| {
        run.stderr.lines().any(|line| parts.iter().all(|part| line.contains(part)))
    };
    assert!(
        has(["\"the reference\"", "solve \"7\\n\"", "cases"])
            && has(["\"echo 0\"", "Fresh", "confirm"]),
        "{}",
        run.stderr
    );
}
