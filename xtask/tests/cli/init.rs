//! `init` writes a description and its samples, and says what it does not know.

use crate::sandbox::Sandbox;

const STATEMENT: &str = "Constraints\n1 ≤ N ≤ 9\nN is a lucky number \x1b[2J.\nInput\nN\nOutput\nIf there are several answers, print any.\n\
    Sample Input 1\n7\nSample Output 1\n7\n";

#[test]
fn samples_alone_give_a_description_that_takes_them_and_replaces_none() {
    let sandbox = Sandbox::new().with_example("rooms");
    sandbox.run("init mine samples/1.in samples/2.in").exits(0).says("these are guesses");
    sandbox.run("lint mine.puzzle").exits(0).says("2 inputs");
    sandbox.run("init rooms samples/1.in").refuses("cannot write rooms.puzzle");
}

#[test]
fn a_statements_samples_are_written_beside_it_and_replace_none() {
    let sandbox = Sandbox::new();
    sandbox.write("task.txt", STATEMENT).write("more.in", "3\n").write("more.out", "4\n");
    sandbox.shell("gridcheck init sub/p --statement - more.in < task.txt").exits(0);
    let files =
        ["1.in", "1.ans", "2.in", "2.ans"].map(|it| sandbox.read(&format!("sub/p-samples/{it}")));
    assert_eq!(files, ["7\n", "7\n", "3\n", "4\n"]);
    sandbox.run("lint sub/p.puzzle").exits(0).says("2 inputs");
    sandbox
        .write("q-samples/1.in", "5\n")
        .run("init q --statement task.txt")
        .refuses("with other samples");
    assert!(!sandbox.path("q.puzzle").exists() && sandbox.read("q-samples/1.in") == "5\n");
}

#[test]
fn a_failure_recalls_what_was_not_understood_and_a_missing_checker() {
    let sandbox = Sandbox::new();
    sandbox.write("task.txt", STATEMENT);
    sandbox
        .run("init p --statement task.txt")
        .exits(0)
        .says("1 line not understood")
        .says("needs a checker");
    assert!(!sandbox.read("p.puzzle").contains('\x1b'));
    let check = sandbox.run("check p.puzzle --reference-cmd cat --cmd 'echo 7' --seed 1").exits(1);
    check.says("not understood: N is a lucky number").says("asks for a checker");
}
