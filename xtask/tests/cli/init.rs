//! Tests that `init` writes a description and its samples, and says what it did not understand.

use crate::sandbox::Sandbox;

const STATEMENT: &str = "Constraints\n1 ≤ N ≤ 9\nN is a lucky number \x1b[2J.\nInput\nN\nOutput\nIf there are several answers, print any.\n\
    Sample Input 1\n7\nSample Output 1\n7\n";

#[test]
fn samples_alone_give_a_description_that_accepts_them_and_overwrites_no_file() {
    let sandbox = Sandbox::new().with_example("rooms");
    sandbox.run("init mine samples/1.in samples/2.in").exits(0).says("the limits are guesses");
    sandbox.run("lint mine.puzzle").exits(0).says("2 inputs");
    sandbox.run("init rooms samples/1.in").refuses("cannot write rooms.puzzle");
}

#[test]
fn a_statements_samples_are_written_beside_it_and_overwrite_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("task.txt", STATEMENT).write("more.in", "3\n").write("more.out", "4\n");
    sandbox.shell("gridcheck init sub/p --statement - more.in < task.txt").exits(0);
    let files = ["1.in", "1.ans", "2.in", "2.ans"]
        .map(|name| sandbox.read(&format!("sub/p-samples/{name}")));
    assert_eq!(files, ["7\n", "7\n", "3\n", "4\n"]);
    sandbox.run("lint sub/p.puzzle").exits(0).says("2 inputs");
    sandbox
        .write("q-samples/1.in", "5\n")
        .run("init q --statement task.txt")
        .refuses("has other samples");
    assert!(!sandbox.path("q.puzzle").exists() && sandbox.read("q-samples/1.in") == "5\n");
}

#[test]
fn a_report_opens_with_the_open_questions() {
    let sandbox = Sandbox::new();
    sandbox.write("task.txt", STATEMENT);
    sandbox
        .run("init p --statement task.txt")
        .exits(0)
        .says("2 open questions")
        .says("needs a checker");
    assert!(!sandbox.read("p.puzzle").contains('\x1b'));
    let check = sandbox.run("check p.puzzle --reference-cmd cat --cmd 'echo 7' --seed 1").exits(3);
    check
        .says("2 open questions")
        .says("N is a lucky number")
        .says("(its names are made up): require size >= 2")
        .says("inconclusive: 1 possible failure, with 2 open questions");
}

#[test]
fn an_open_question_leaves_only_the_failures_that_it_cannot_affect() {
    let description = |question| format!("n: 1..9\n{question} It is odd.\nsamples \"s\"\n");
    let sandbox = Sandbox::new();
    sandbox.write("s/1.in", "7\n").write("s/1.ans", "7\n");
    let check = |subject: &str| {
        sandbox.run(&format!("check p.puzzle --reference-cmd cat --cmd '{subject}' --seed 1 --cases 30 --no-corpus --json"))
    };
    let crashes_on_two = "read n; [ $n != 2 ] && echo 0";
    sandbox.write("two.sh", crashes_on_two);

    sandbox.write("p.puzzle", description("# not understood:"));
    assert_eq!(check("cat").exits(3).json()["open_questions"][0], "It is odd.");
    assert_eq!(check("echo 7").exits(3).json()["failures"][0]["inconclusive"], true);
    check("echo 0").exits(1);

    // A different answer to a sample may be right, so the run goes on to a crash.
    sandbox.write("p.puzzle", description("# needs a checker:"));
    check("echo 0").exits(3);
    let report = check("sh two.sh").exits(1).json();
    assert!(
        report["failures"]
            .as_array()
            .unwrap()
            .iter()
            .any(|failure| failure["kind"] == "crash" && failure["inconclusive"] == false)
    );
}

#[test]
fn a_statement_stands_for_its_description_which_keeps_its_edits() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.md", "Input\nOne integer $n$ ($1 \\le n \\le 9$).\nOutput\nPrint it.\n");
    let check = "check sum.md --reference-cmd cat --cmd 'tr 9 8' --seed 1 --cases 30 --no-corpus";
    assert!(sandbox.run(check).exits(1).stderr.contains("wrote sum.puzzle"));
    sandbox.write("sum.puzzle", sandbox.read("sum.puzzle") + "require n < 9\n");
    sandbox.run(check).exits(0);
}

#[test]
fn the_checker_that_is_written_is_at_fault_until_it_is_completed() {
    let sandbox = Sandbox::new();
    let statement = "Input\nThe first line has $n$ ($1 \\le n \\le 9$). The next $n$ lines each have $x_i$ and $y_i$ ($1 \\le x_i, y_i \\le 9$).\nOutput\nPrint any $x_i$.\n";
    sandbox
        .write("task.md", statement)
        .run("init p --statement task.md")
        .exits(0)
        .says("Fill in the template p-checker.py");
    sandbox
        .write("any.py", "input()\nprint(input().split()[0])")
        .write("wrong.py", "input()\nprint(input().split()[1])");
    let check = |source| {
        sandbox.run(&format!("check p.puzzle --checker p-checker.py --source {source} --seed 1 --cases 20 --shrink-time 0s --no-corpus --json"))
    };
    assert_eq!(check("any.py").exits(1).json()["failures"][0]["culprit"], "checker");

    let unfinished = "raise NotImplementedError(\"this checker is only a template: fill in its function check_case\")";
    sandbox.write(
        "p-checker.py",
        sandbox
            .read("p-checker.py")
            .replace(unfinished, "if output.number() not in x: reject('no x')"),
    );
    check("any.py").exits(0);
    assert_eq!(check("wrong.py").exits(1).json()["failures"][0]["culprit"], "subject");
}

#[test]
fn a_checker_that_is_written_but_not_named_is_pointed_out() {
    let sandbox = Sandbox::new();
    let statement =
        "Input\nThe line has $n$ ($2 \\le n \\le 9$).\nOutput\nPrint any divisor of $n$.\n";
    sandbox.write("p.md", statement).write("one.py", "print(1)");
    let check = "check p.md --reference-cmd cat --source one.py --seed 1 --cases 5 --locate";
    sandbox
        .run(check)
        .exits(3)
        .says("with: checker \"p-checker.py\"")
        .says("the faulty line cannot be found until there is a checker");
    sandbox.write("p.puzzle", "n: 2..9").run(check).exits(1).says("p-checker.py is not used");
}
