//! Tests the check of a user's own solution against a package's accepted submissions.

use crate::packages::profit;
use crate::sandbox::Sandbox;

#[test]
fn the_users_own_solution_is_checked_against_an_accepted_one() {
    let sandbox = profit();
    sandbox.shell("mv profit/submissions/accepted/scan.py mine.py").exits(0);
    sandbox.run("replay profit --source mine.py").exits(0);
    let command = "check profit --source mine.py --seed 1 --cases 60 --json";
    assert_eq!(sandbox.run(command).failure("wrong-answer")["input"], "2\n2 1\n");
}

#[test]
fn a_copy_of_an_accepted_submission_is_not_compared_with_its_original() {
    let sandbox = profit();
    sandbox.shell("rm profit/submissions/accepted/pairs.py").exits(0);
    sandbox.write("mine.py", sandbox.read("profit/submissions/accepted/scan.py"));
    let run = sandbox.run("check profit --source mine.py --seed 1 --cases 100").exits(1);
    for note in [
        "scan.py cannot be the reference",
        "the reference is profit/submissions/accepted/suffix.py",
    ] {
        assert!(run.stderr.contains(note), "{}", run.stderr);
    }
    run.says("profit: small tests").says("Wrong answer in mine.py").says("may be wrong itself");
    sandbox
        .run("replay profit gridcheck-failures/profit --source mine.py")
        .exits(1)
        .says("Wrong answer in mine.py");
}

#[test]
fn a_wrong_accepted_submission_does_not_fail_a_right_solution() {
    let sandbox = profit();
    let right = sandbox.read("profit/submissions/accepted/pairs.py");
    sandbox.write("mine.py", right).shell("rm profit/submissions/accepted/pairs.py").exits(0);
    let command = "check profit --source mine.py --seed 1 --cases 100";
    let run = sandbox.run(command).exits(3);
    assert!(run.stderr.contains("the reference is profit/submissions/accepted/scan.py"));
    run.says("suffix.py disagrees with the reference")
        .says("Testing again with profit/submissions/accepted/suffix.py as the reference");
    // No saved input keeps the disputed answer.
    sandbox.run("replay profit gridcheck-failures/profit --source mine.py").exits(3);

    // A bug of the solution is still found, although the saved input shows the reference's bug first.
    let wrong = sandbox.read("mine.py").replace("print(", "print(10**9 if days > 5 else ");
    sandbox
        .write("mine.py", wrong)
        .run(command)
        .exits(1)
        .says("Wrong answer in mine.py")
        .says("--reference profit/submissions/accepted/suffix.py");
}

#[test]
fn a_reference_that_crashes_gives_way_to_another_accepted_submission() {
    let sandbox = profit();
    let [pairs, suffix] =
        ["pairs", "suffix"].map(|name| format!("profit/submissions/accepted/{name}.py"));
    let crashing = |path: &str| {
        sandbox
            .read(path)
            .replace("print(", "assert len(prices) != 2 or prices[0] <= prices[1]\nprint(")
    };
    sandbox.write("mine.py", sandbox.read(&pairs)).write(&pairs, crashing(&pairs));
    sandbox.shell("rm profit/submissions/accepted/scan.py").exits(0);
    let command = "check profit --source mine.py --seed 1 --cases 100";
    sandbox.run(command).exits(3).says("Testing again with");

    // If all of them crash, only a validator can show that the input is valid.
    sandbox.write("mine.py", crashing("mine.py") + "# mine").write(&suffix, crashing(&suffix));
    sandbox.run(command).exits(1);
    sandbox.shell("rm -r profit/input_validators").exits(0);
    sandbox.run(command).exits(3).says("the description probably lacks a rule");
}

#[test]
fn an_accepted_submission_that_is_the_reference_is_asked_on_every_maximum_test() {
    let sandbox = profit();
    sandbox.shell("cd profit/submissions/accepted && rm scan.py pairs.py").exits(0);
    let path = "profit/submissions/accepted/suffix.py";
    let right = sandbox.read(path);
    // The reference gives up on the first maximum test, in which all prices are equal. A brute force would then get no
    // more of them.
    let gives_up = "import io, sys\ntext = sys.stdin.read()\nsys.stdin = io.StringIO(text)\n\
                    words = text.split()\nif words[0] == '100' and len(set(words[1:])) == 1: raise RecursionError\n";
    sandbox.write("mine.py", &right).write(path, format!("{gives_up}{right}"));
    let report = sandbox
        .run("check profit --source mine.py --seed 1 --cases 40 --jobs 1 --json")
        .exits(0)
        .json();
    let stages = report["stages"].as_array().unwrap();
    let limits = stages.iter().find(|stage| stage["name"] == "limits").unwrap();
    let count = |field: &str| limits[field].as_u64().unwrap();
    assert!(count("compared_cases") > 0 && count("uncompared_cases") > 0, "{limits}");
}

#[test]
fn two_accepted_submissions_with_different_bugs_do_not_fail_a_right_solution() {
    let sandbox = profit();
    let right = sandbox.read("profit/submissions/accepted/pairs.py");
    // scan.py is the first reference, and is right wherever the second one is wrong.
    let wrong = right.replace("print(", "print(-1 if days > 5 and prices[0] < prices[1] else ");
    sandbox.write("mine.py", right).write("profit/submissions/accepted/suffix.py", wrong);
    sandbox.shell("rm profit/submissions/accepted/pairs.py").exits(0);
    sandbox
        .run("check profit --source mine.py --seed 1 --cases 100")
        .exits(3)
        .says("suffix.py disagrees with the reference")
        .says("scan.py disagrees with the reference");
}

#[test]
fn an_input_without_an_answer_brings_no_reference_to_those_with_one() {
    let sandbox = profit();
    sandbox.shell("mv profit/submissions/accepted/pairs.py mine.py").exits(0);
    // The accepted scan.py, which becomes the reference, is wrong on the input that has an answer.
    sandbox.write("inputs/falling.in", "2\n2 1\n").write("inputs/falling.ans", "-1\n");
    sandbox.write("inputs/rising.in", "2\n1 2\n");
    sandbox.run("replay profit inputs --source mine.py").exits(0).says("all agree");
}

#[test]
fn a_second_reference_talks_with_the_interactor_too() {
    let manifest = r#"<problem short-name="double">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1000</time-limit>
      <memory-limit>268435456</memory-limit>
      <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual"/><test method="manual"/></tests>
    </testset>
  </judging>
  <assets>
    <checker><source path="check.py" type="python.3"/></checker>
    <interactor><source path="interactor.py" type="python.3"/></interactor>
    <solutions>
      <solution tag="main"><source path="solutions/fragile.py" type="python.3"/></solution>
      <solution tag="accepted"><source path="solutions/sum.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>"#;
    // The answer file is what the interactor writes, which is more than a solution prints.
    let interactor = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n\
                      with open(sys.argv[2], 'w') as result: print('got', sys.stdin.readline(), file=result)\n";
    let checker = "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())";
    let sandbox = Sandbox::new();
    sandbox
        .write("double/problem.xml", manifest)
        .write("double/double.puzzle", "n: 1..40\n")
        .write("double/tests/01", "1\n")
        .write("double/tests/02", "40\n")
        .write("double/interactor.py", interactor)
        .write("double/check.py", checker)
        .write("double/solutions/fragile.py", "n = int(input())\nassert n != 7\nprint(2 * n)\n")
        .write("double/solutions/sum.py", "n = int(input())\nprint(n + n)\n")
        .write("mine.py", "print(2 * int(input()))\n");
    sandbox
        .run("check double --source mine.py --seed 1 --cases 60")
        .exits(3)
        .says("Testing again with double/solutions/sum.py");
}

#[test]
fn a_replay_names_each_failure_whether_or_not_its_input_has_an_answer() {
    let sandbox = profit();
    sandbox.write("mine.py", "print(77)");
    sandbox.write("inputs/answered.in", "2\n1 3\n").write("inputs/answered.ans", "2\n");
    sandbox.write("inputs/unanswered.in", "2\n1 2\n");
    sandbox
        .run("replay profit inputs --source mine.py")
        .exits(1)
        .says("inputs/answered.in")
        .says("inputs/unanswered.in");
}

#[test]
fn a_run_says_what_its_flags_leave_out() {
    let sandbox = profit();
    sandbox.write("generate.py", "print(2)\nprint(1, 2)");
    sandbox
        .run("check profit --cases 40 --generator generate.py --family generator")
        .exits(0)
        .says("--family leaves them out");
    sandbox.run("exhaust profit --cells 2").exits(0).says("only the reference ran");
}
