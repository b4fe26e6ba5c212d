//! Tests what happens when a package's validators reject a test, are missing, or are joined by the
//! user's own.

use crate::packages::profit;

#[test]
fn a_test_that_a_validator_refuses_is_a_failure() {
    let sandbox = profit();
    sandbox.write("profit/data/secret/flat.in", "2\n1001 1001\n");
    let failure = sandbox.run("replay profit --json").failure("invalid-test");
    assert_eq!(failure["origin"], "profit/data/secret/flat.in");
}

#[test]
fn the_inputs_are_doubted_if_every_accepted_submission_fails() {
    // No test of the package has more than 5 prices.
    let crashes_on_longer_lists = "import io, sys\ntext = sys.stdin.read()\nassert int(text.split()[0]) <= 5\nsys.stdin = io.StringIO(text)\n";
    let sandbox = profit();
    let right = sandbox.read("profit/submissions/accepted/suffix.py");
    for name in ["pairs", "scan", "suffix"] {
        let path = format!("profit/submissions/accepted/{name}.py");
        sandbox.write(&path, format!("{crashes_on_longer_lists}{right}"));
    }
    sandbox
        .run("check profit --seed 1 --cases 100 --shrink-time 0s")
        .exits(1)
        .says("every accepted submission has failed");
}

#[test]
fn a_validator_that_the_user_names_does_not_replace_those_of_the_package() {
    let sandbox = profit();
    // The package's validator refuses every input on which the accepted scan.py is wrong.
    let rises = "import sys\ninput()\nprices = list(map(int, input().split()))\n\
                 sys.exit(42 if any(a <= b for a, b in zip(prices, prices[1:])) else 43)";
    sandbox.write("profit/input_validators/validate.py", rises);
    sandbox.run("check profit --seed 1 --cases 100 --validator-cmd true").exits(0);
}

#[test]
fn a_validator_that_the_user_names_checks_the_tests_too() {
    let sandbox = profit();
    sandbox.write("strict.py", "import sys\nsys.exit('no test is good enough')");
    let run = sandbox.run("replay profit --validator strict.py").exits(1);
    run.says("no test is good enough").says("replay profit --validator strict.py");
}

#[test]
fn a_validator_that_the_user_names_leaves_each_group_its_own_arguments() {
    let sandbox = profit();
    // A test is valid only if the validator gets no argument, or the test has the size that it names.
    let validator = "import sys\nsys.exit(42 if sys.argv[1:] in ([], [input()]) else 43)";
    sandbox.write("profit/input_validators/validate.py", validator);
    sandbox.write("profit/data/secret/zz/testdata.yaml", "input_validator_flags: '2'");
    sandbox
        .write("profit/data/secret/zz/1.in", "2\n1 2\n")
        .write("profit/data/secret/zz/1.ans", "1\n");
    sandbox.run("replay profit --validator-cmd true").exits(0);
}

#[test]
fn a_failure_is_inconclusive_if_a_validator_could_not_check_its_input() {
    let sandbox = profit();
    sandbox.write("profit/input_validators/other.hs", "main = pure ()");
    let run = sandbox.run("check profit --seed 1 --cases 100").exits(3);
    run.says("Possible wrong answer").says("other.hs could not check it");

    // A validator of the user's settles the question, and a pass does not raise it.
    sandbox
        .run("check profit --seed 1 --cases 100 --validator-cmd true")
        .exits(1)
        .says("Wrong answer in profit/submissions/accepted/scan.py");
    sandbox.shell("rm profit/submissions/accepted/scan.py").exits(0);
    sandbox.run("check profit --seed 1 --cases 20").exits(0);
}

#[test]
fn failures_of_most_accepted_submissions_are_inconclusive_without_a_validator() {
    let sandbox = profit();
    // Two of three submissions rely on a promise that the statement does not make.
    let right = sandbox.read("profit/submissions/accepted/suffix.py");
    sandbox.write("profit/submissions/accepted/scan.py", right);
    let assumption = "assert len(set(prices)) > 1 or len(prices) < 6\nprint(";
    for name in ["pairs", "suffix"] {
        let path = format!("profit/submissions/accepted/{name}.py");
        sandbox.write(&path, sandbox.read(&path).replace("print(", assumption));
    }
    let command = "check profit --seed 1 --cases 100";
    sandbox.run(command).exits(1).says("2 failures");
    sandbox.shell("rm -r profit/input_validators").exits(0);
    sandbox.run(command).exits(3).says("the description probably lacks a rule");
}

#[test]
fn a_checker_of_the_user_stands_in_for_a_missing_output_validator() {
    let sandbox = profit();
    let manifest =
        sandbox.read("profit/problem.yaml") + "validation: custom\nvalidator_flags: own_flag\n";
    sandbox.write("profit/problem.yaml", manifest);
    let run = sandbox.run("replay profit").exits(2);
    assert!(run.stderr.contains("give --checker FILE"), "{}", run.stderr);
    sandbox.run("list profit").exits(0);
    let checker = "import sys\nsys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())";
    sandbox.write("check.py", checker);
    sandbox.run("replay profit --checker check.py").exits(0).says("WA on secret/early-peak");
}

#[test]
fn an_input_that_fails_a_wrong_submission_is_offered_even_if_a_validator_is_skipped() {
    let sandbox = profit();
    sandbox.shell("cd profit/submissions && mv accepted/scan.py wrong_answer").exits(0);
    let command = "check profit --seed 1 --cases 60";
    sandbox.run(command).exits(1).says("wrong_answer/scan.py. Add gridcheck-failures/profit/");
    sandbox.write("profit/input_validators/other.hs", "main = pure ()");
    sandbox
        .run(command)
        .exits(1)
        .says("The other validators accept it")
        .says(".in is valid, add it and its .ans file");
}
