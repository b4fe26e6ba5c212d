//! Tests interactive problems: who is blamed, what is shown, and that no dialogue can hang a run.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, sandbox_with, text};

/// A sandbox with the guessing game example, and a correct `right.py` beside its wrong `mine.py`.
fn guessing_game() -> Sandbox {
    let sandbox = Sandbox::new().with_example("guess");
    sandbox.write("right.py", sandbox.read("mine.py").replace("low = guess", "low = guess + 1"));
    sandbox
}

fn check(source: &str) -> String {
    format!("check guess.puzzle --source {source} --seed 1 --cases 45 --shrink-time 1s --json")
}

/// The one failure of a solution with this source, which must be of this kind.
#[track_caller]
fn failure_of(name: &str, source: &str, kind: &str) -> Value {
    let sandbox = guessing_game();
    sandbox.write(name, source).run(&format!("{} --timeout 300ms", check(name))).failure(kind)
}

#[test]
fn a_right_solution_passes_with_no_reference() {
    let sandbox = guessing_game();
    sandbox.run(&check("right.py")).exits(0);
    sandbox.run("slowest guess.puzzle --source right.py --time 500ms").exits(0);
    sandbox.run("gen guess.puzzle --out tests --cases 3 --reference right.py").exits(0);
}

#[test]
fn a_failure_has_the_smallest_hidden_input_and_its_dialogue_in_every_report() {
    let sandbox = guessing_game();
    let command = "check guess.puzzle --source mine.py --seed 1 --cases 45 --json";
    let reports = "--html r.html --markdown r.md --junit r.xml";
    let failure = sandbox.run(&format!("{command} {reports}")).failure("wrong-answer");
    assert_eq!(failure["input"], "2 2\n");
    assert_eq!(failure["transcript"][0], json!({"from": "interactor", "text": "2"}));
    assert_eq!(failure["transcript"][1], json!({"from": "subject", "text": "1"}));
    assert!(sandbox.read(text(&failure, "transcript_file")).starts_with("<2\n>1\n<higher\n"));
    for report in ["r.html", "r.md", "r.xml"] {
        assert!(sandbox.read(report).contains("higher"), "{report}");
    }
    sandbox.reproduce(&failure);
}

#[test]
fn a_program_that_does_not_flush_is_told_so_without_a_wait() {
    let source = "#include <stdio.h>\nint main(void) { int n; char reply[9]; scanf(\"%d\", &n); puts(\"1\"); scanf(\"%8s\", reply); }";
    let sandbox = guessing_game();
    // The run would not end in this test's lifetime if it waited out the limit.
    let command = format!("{} --timeout 1h", check("quiet.c"));
    let failure = sandbox.write("quiet.c", source).run(&command).failure("timeout");
    assert!(text(&failure, "detail").contains("flush"), "{failure:#}");
}

#[test]
fn a_crash_is_blamed_before_the_rejection_that_it_causes() {
    let failure = failure_of("crash.py", "input()\nraise KeyError\n", "crash");
    assert_eq!(failure["culprit"], "subject");
}

#[test]
fn a_rejection_is_blamed_before_the_crash_that_it_causes() {
    failure_of("rude.py", "input()\nprint('hello', flush=True)\ninput()\n", "wrong-answer");
}

#[test]
fn closing_a_stream_or_writing_without_end_cannot_hang_a_run() {
    failure_of("closed.py", "import os, time\nos.close(1)\ntime.sleep(99)\n", "timeout");
    let sandbox = guessing_game();
    sandbox.write("interactor.py", "import sys\nwhile sys.stdin.buffer.read(1 << 16): pass\n");
    sandbox.write("flood.py", "while True:\n    print('1\\n' * 1000)\n");
    let command = format!("{} --output-limit 1MiB --timeout 20s", check("flood.py"));
    let failure = sandbox.run(&command).failure("output-limit");
    assert!(failure["transcript_omitted"].as_u64().unwrap() > 100_000);
}

#[test]
fn a_slow_interactor_is_not_blamed_for_the_backlog_of_an_endless_loop() {
    let sandbox = guessing_game();
    let slow = "import sys, time\nfor line in sys.stdin:\n    time.sleep(0.001)\n    print('no', flush=True)\nsys.exit(1)\n";
    sandbox.write("interactor.py", slow).write("loop.py", "while True:\n    print('1' * 999)\n");
    let failure = sandbox.run(&format!("{} --timeout 300ms", check("loop.py"))).failure("timeout");
    assert_eq!(failure["culprit"], "subject");
}

#[test]
fn the_time_of_the_interactor_is_not_the_solutions() {
    let sandbox = guessing_game();
    let slow = sandbox
        .read("interactor.py")
        .replace("import sys\n", "import sys, time\ntime.sleep(0.8)\n");
    sandbox.write("interactor.py", slow).write("one.in", "5 3\n");
    sandbox.run("replay guess.puzzle one.in --source right.py --timeout 500ms").exits(0);
}

#[test]
fn an_interactor_that_crashes_is_blamed_in_both_conventions() {
    let sandbox = guessing_game();
    sandbox.write("interactor.py", "raise KeyError\n");
    assert_eq!(sandbox.run(&check("right.py")).failure("crash")["culprit"], "interactor");
    // For Kattis, status 0 is no verdict.
    sandbox.write("interactor.py", "print(1)\n");
    let failure = sandbox.run(&format!("{} --kattis", check("right.py"))).failure("crash");
    assert_eq!(failure["culprit"], "interactor");
}

#[test]
fn undefined_behaviour_is_found_in_a_dialogue() {
    let source = r#"#include <stdio.h>
int seen[1000];
int main(void) {
    int low = 1, high;
    char reply[9];
    scanf("%d", &high);
    seen[high] = 1;
    for (;;) {
        int guess = (low + high) / 2;
        printf("%d\n", guess);
        fflush(stdout);
        scanf("%8s", reply);
        if (*reply == 'c') return 0;
        if (*reply == 'l') high = guess - 1; else low = guess + 1;
    }
}"#;
    let sandbox = guessing_game();
    let failure = sandbox.write("past.c", source).run(&check("past.c")).failure("crash");
    assert_eq!(failure["stage"], "sanitize");
    assert!(text(&failure, "input").starts_with("1000 "), "{failure:#}");
}

#[test]
fn each_of_several_subjects_has_a_dialogue_of_its_own() {
    let failure = guessing_game().run(&check("right.py --source mine.py")).failure("wrong-answer");
    assert_eq!(failure["program"], "mine.py");
}

#[test]
fn locate_refuses_an_interactive_problem() {
    guessing_game().run("locate guess.puzzle --source mine.py").refuses("interactive");
}

#[test]
fn the_interactor_that_init_writes_is_to_blame_until_it_is_completed() {
    let statement = "\
This is an interactive problem. Find the secret number in at most 10 queries.

## Input

The first line contains an integer $n$ ($1 \\le n \\le 1000$).

## Interaction

Print a guess, and flush the output.

## Hacks

To hack, use the following format. The first line contains two integers $n$ and $x$ ($1 \\le x \\le n \\le 1000$).
";
    let sandbox = guessing_game();
    sandbox.write("task.md", statement).run("init task --statement task.md").exits(0);
    assert!(sandbox.read("task.puzzle").contains("x: 1..n"), "{}", sandbox.read("task.puzzle"));
    assert!(sandbox.read("task-interactor.py").contains("QUERY_LIMIT: Optional[int] = 10"));
    for reference in ["", "--reference right.py"] {
        let command = format!("check task.puzzle --source mine.py --cases 5 --json {reference}");
        assert_eq!(sandbox.run(&command).failure("crash")["culprit"], "interactor");
    }
    let run = sandbox.run("check task.puzzle --source mine.py --cases 5").exits(1);
    assert!(
        !run.stdout.contains("Traceback") && !run.stdout.contains("What matters"),
        "{}",
        run.stdout
    );
    run.says("the interactor is not filled in yet").says("Fill in play_case in task-interactor.py");
    assert!(!sandbox.path("gridcheck-failures/task").exists());
}

#[test]
fn an_interactive_pass_says_who_judged_it() {
    let run = guessing_game().run("check guess.puzzle --source right.py --cases 5 --seed 1");
    run.exits(0).says("no failure: the interactor accepted 5 cases");
}

/// A game in which the solution must repeat a number. The interactor compares that with its answer file.
fn game_with_answer_file() -> Sandbox {
    let interactor = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nsys.exit(input() != open(sys.argv[3]).read().strip())\n";
    sandbox_with(
        "interactor \"judge.py\"\nn: 1..1000\n",
        &[
            ("judge.py", interactor),
            ("answer.py", "print(input())\n"),
            ("right.py", "print(input(), flush=True)\n"),
            ("wrong.py", "print(min(int(input()), 500), flush=True)\n"),
        ],
    )
}

#[test]
fn the_interactor_gets_its_answer_file_in_every_command() {
    let sandbox = game_with_answer_file();
    sandbox.run("check p.puzzle --reference answer.py --source right.py --cases 20").exits(0);
    sandbox.run("slowest p.puzzle --reference answer.py --source right.py --time 500ms").exits(0);

    // With only a stored answer, a smaller input would fail for lack of one.
    sandbox.write("a.in", "700\n").write("a.ans", "700\n");
    let failure =
        sandbox.run("shrink p.puzzle a.in --source wrong.py --json").failure("wrong-answer");
    assert_eq!(failure["input"], "700\n");
    assert_eq!(sandbox.read(&text(&failure, "file").replace(".in", ".ans")), "700\n");
}

#[test]
fn a_crash_counts_even_where_the_reference_gives_no_answer() {
    let sandbox = game_with_answer_file();
    sandbox.write("answer.py", "n = int(input())\nprint(n) if n < 999 else [0] * 10**13\n");
    sandbox.write("crash.py", "n = int(input())\nassert n < 999\nprint(n, flush=True)\n");
    sandbox.write("a.in", "999\n").write("b.in", "5\n");
    let replay = "replay p.puzzle b.in a.in --reference answer.py --json --source";
    sandbox.run(&format!("{replay} right.py")).exits(0);
    assert_eq!(sandbox.run(&format!("{replay} crash.py")).failure("crash")["culprit"], "subject");
}

#[test]
fn fewer_points_than_the_reference_gets_are_a_wrong_answer() {
    let interactor = "import sys\nprint('points', input(), file=sys.stderr)\nsys.exit(7)\n";
    let sandbox = sandbox_with("interactor \"judge.py\"\nn: 1..9\n", &[("judge.py", interactor)]);
    let check = "check p.puzzle --cases 3 --json --cmd 'echo 5'";
    sandbox.run(&format!("{check} --reference-cmd 'echo 5'")).exits(0);
    sandbox.run(&format!("{check} --reference-cmd 'echo 6'")).failure("wrong-answer");
    assert_eq!(sandbox.run(check).json()["stages"][0]["compared_cases"], 0);
}

#[test]
fn a_rejection_after_a_short_sleep_still_comes_before_the_crash() {
    let sandbox = guessing_game();
    sandbox.write("interactor.py", "import time\ninput()\ntime.sleep(0.05)\nexit(1)\n");
    sandbox.write("crash.py", "print('hello', flush=True)\nraise KeyError\n");
    sandbox.run(&check("crash.py")).failure("wrong-answer");
}

#[test]
#[ignore = "needs Node"]
fn a_wait_for_input_is_seen_in_node_too() {
    let sandbox = guessing_game();
    sandbox.write("waits.js", "process.stdin.on('data', () => {});\n").write("one.in", "5 3\n");
    let command = "replay guess.puzzle one.in --source waits.js --timeout 1h --json";
    assert!(text(&sandbox.run(command).failure("timeout"), "detail").contains("flush"));
}
