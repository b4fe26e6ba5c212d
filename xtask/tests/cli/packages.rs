//! Tests the audit of Kattis and Polygon packages by `replay` and `check`.

use std::fs;

use serde_json::Value;

use crate::sandbox::{Sandbox, text};

/// A sandbox with the example package in the folder `profit`. The accepted `scan.py` is wrong where
/// prices only fall.
pub fn profit() -> Sandbox {
    let sandbox = Sandbox::new();
    let example = crate::sandbox::repository().join("examples/profit");
    sandbox.shell(&format!("cp -r {} .", shell_words::quote(example.to_str().unwrap()))).exits(0);
    sandbox
}

/// Each submission of a report's table, with its verdict or else its status.
fn verdicts(report: &Value) -> Vec<(&str, &str)> {
    let rows = report["packages"][0]["submissions"].as_array().unwrap();
    rows.iter()
        .map(|row| (text(row, "name"), row["verdict"].as_str().unwrap_or(text(row, "status"))))
        .collect()
}

#[test]
fn replay_has_a_table_in_every_report_and_skips_visibly() {
    let sandbox = profit();
    sandbox.write("profit/submissions/accepted/other.hs", "main = pure ()");
    sandbox.write("profit/submissions/accepted/old.js", "print(readline())");
    sandbox.write("profit/submissions/run_time_error/crash.py", "raise KeyError");
    sandbox.write("profit/submissions/time_limit_exceeded/loop.py", "while True: pass");
    let command = "replay profit --json --html r.html --markdown r.md --junit r.xml";
    let report = sandbox.run(command).exits(0).json();
    let expected = [
        ("accepted/old.js", "skipped"),
        ("accepted/other.hs", "skipped"),
        ("accepted/pairs.py", "AC"),
        ("accepted/scan.py", "AC"),
        ("accepted/suffix.py", "AC"),
        ("run_time_error/crash.py", "RTE"),
        ("time_limit_exceeded/loop.py", "TLE"),
        ("wrong_answer/spread.py", "WA"),
    ];
    assert_eq!(verdicts(&report), expected);
    for file in ["r.html", "r.md", "r.xml"] {
        assert!(sandbox.read(file).contains("spread.py"), "{file}");
    }
}

#[test]
fn check_finds_what_the_tests_miss_and_never_writes_into_the_package() {
    let sandbox = profit();
    let listing = || sandbox.shell("find profit -type f | sort | xargs cksum").stdout;
    let before = listing();
    let report = sandbox.run("check profit --seed 1 --cases 60 --json").exits(1).json();
    let failure = &report["failures"][0];
    assert_eq!(failure["program"], "profit/submissions/accepted/scan.py");
    assert_eq!(failure["input"], "2\n2 1\n");
    assert_eq!(sandbox.read(&text(failure, "file").replace(".in", ".ans")), "-1\n");
    assert!(report["warnings"].to_string().contains("n = 100"));
    assert_eq!(listing(), before);
    sandbox.reproduce(failure);
}

#[test]
fn a_wrong_submission_that_passes_the_tests_fails_replay_and_gets_a_killing_input() {
    let sandbox = profit();
    sandbox.shell("cd profit/submissions && mv accepted/scan.py wrong_answer").exits(0);
    let failure = sandbox.run("replay profit --json").failure("unexpected-verdict");
    assert_eq!(failure["culprit"], "package");
    let failure = sandbox.run("check profit --seed 1 --cases 60 --json").failure("wrong-answer");
    let stem = text(&failure, "file").trim_end_matches(".in");
    sandbox.shell(&format!("cp {stem}.in {stem}.ans profit/data/secret")).exits(0);
    sandbox.run("replay profit").exits(0);
}

#[test]
fn a_submission_that_needs_an_older_standard_gets_it() {
    let source = r#"#include <cstdio>
int main() {
    int n, concept, cheapest, best = -1000;
    std::scanf("%d %d", &n, &cheapest);
    while (--n) {
        std::scanf("%d", &concept);
        if (concept - cheapest > best) best = concept - cheapest;
        if (concept < cheapest) cheapest = concept;
    }
    std::printf("%d\n", best);
}"#;
    let sandbox = profit();
    sandbox.write("profit/submissions/accepted/old.cpp", source);
    let report = sandbox.run("replay profit --json").exits(0).json();
    assert!(verdicts(&report).contains(&("accepted/old.cpp", "AC")));
}

#[test]
fn a_brief_peak_of_memory_breaks_the_limit() {
    let source = "#include <cstring>\n#include <cstdlib>\nint main() { char* volatile all = (char*)malloc(300 << 20); memset(all, 1, 300 << 20); return all[rand() % 9] - 1; }";
    let sandbox = profit();
    sandbox.write("profit/problem.yaml", "limits: {memory: 280}");
    sandbox.write("profit/submissions/run_time_error/greedy.cpp", source);
    let report =
        sandbox.run("replay profit --submission greedy.cpp --timeout 9s --json").exits(0).json();
    assert_eq!(verdicts(&report), [("run_time_error/greedy.cpp", "MLE")]);
}

#[test]
fn an_interactive_package_is_judged_by_its_interactor() {
    let sandbox = Sandbox::new().with_example("guess");
    let kattis_interactor = sandbox
        .read("interactor.py")
        .replace("sys.exit(0)", "sys.exit(42)")
        .replace("sys.exit(\"10 guesses were not enough\")", "sys.exit(43)");
    let wrong = sandbox.read("mine.py");
    sandbox
        .write("game/problem.yaml", "validation: custom interactive")
        .write("game/output_validators/judge.py", kattis_interactor)
        .write("game/data/secret/1.in", "1000 1000\n")
        .write("game/data/secret/1.ans", "")
        .write(
            "game/submissions/accepted/right.py",
            wrong.replace("low = guess", "low = guess + 1"),
        )
        .write("game/submissions/wrong_answer/stuck.py", wrong);
    let report = sandbox.run("replay game --json").exits(0).json();
    assert_eq!(verdicts(&report), [("accepted/right.py", "AC"), ("wrong_answer/stuck.py", "WA")]);
}

#[test]
fn a_polygon_test_that_is_only_a_command_is_generated() {
    let manifest = r#"<problem short-name="double">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1000</time-limit>
      <memory-limit>268435456</memory-limit>
      <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual" sample="true"/><test method="generated" cmd="gen #. it's 21"/></tests>
    </testset>
  </judging>
  <files><executables>
    <executable><source path="files/gen.py" type="python.3"/></executable>
  </executables></files>
  <assets><solutions>
    <solution tag="main"><source path="solutions/twice.py" type="python.3"/></solution>
    <solution tag="wrong-answer"><source path="solutions/square.py" type="python.3"/></solution>
  </solutions></assets>
</problem>"#;
    let sandbox = Sandbox::new();
    sandbox
        .write("double/problem.xml", manifest)
        .write("double/tests/01", "2\r\n")
        .write("double/files/gen.py", "import sys\nprint(sys.argv[3])\n")
        .write("double/solutions/twice.py", "print(2 * int(input()))\n")
        .write("double/solutions/square.py", "print(int(input()) ** 2)\n");
    let report = sandbox.run("replay double --json").exits(0).json();
    let results = Vec::from_iter(verdicts(&report).into_iter().map(|(_, verdict)| verdict));
    assert_eq!(results, ["AC", "WA"]);
    assert!(!sandbox.path("double/tests/02").exists());
}

#[test]
fn a_zip_file_is_a_package_but_cannot_write_outside_its_folder() {
    let sandbox = profit();
    sandbox.shell("python3 -m zipfile -c profit.zip profit").exits(0);
    sandbox.run("replay profit.zip").exits(0).says("spread.py");
    let add = "import zipfile; zipfile.ZipFile('profit.zip', 'a').writestr('../escaped', 'x')";
    sandbox.write("add.py", add).shell("python3 add.py").exits(0);
    sandbox.run("replay profit.zip").refuses("../escaped");
}

#[test]
fn a_broken_package_gets_an_error_that_names_the_file() {
    let sandbox = profit();
    fs::remove_file(sandbox.path("profit/data/secret/flat.ans")).unwrap();
    sandbox.run("replay profit").refuses("profit/data/secret/flat");
    sandbox.write("profit/problem.yaml", "limits: [1, 2");
    sandbox.run("replay profit").refuses("profit/problem.yaml");
}

#[test]
fn init_writes_the_description_for_editing_and_the_package_then_uses_it() {
    let sandbox = profit();
    sandbox.run("init profit").exits(0).says("p: list(n, 1..1000)");
    sandbox.write("profit/edited.puzzle", sandbox.read("profit.puzzle") + "require distinct(p)\n");
    sandbox.run("check profit --cases 5").refuses("flat.in");
}

#[test]
fn nothing_is_written_into_the_package_even_from_inside_it() {
    let sandbox = profit();
    let listing = || sandbox.shell("find profit | sort").stdout;
    sandbox.shell("ln -s nowhere 'profit/submissions/accepted/.#scan.py'").exits(0);
    let before = listing();
    sandbox.shell("cd profit && gridcheck check . --seed 1 --cases 60").exits(1);
    sandbox.shell("cd profit && gridcheck init .").exits(0);
    assert_eq!(listing(), before);
    assert!(sandbox.path("gridcheck-failures/profit").is_dir());
}

#[test]
fn in_the_2025_format_a_permitted_time_out_does_not_hide_a_wrong_answer() {
    let sandbox = profit();
    sandbox
        .write("profit/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 1}");
    let source = "days = input()\nwhile days == '5': pass\nprint(3)\n";
    sandbox.write("profit/submissions/time_limit_exceeded/slow.py", source);
    let failure = sandbox.run("replay profit --submission slow.py --json").failure("wrong-answer");
    assert_eq!(failure["origin"], "profit/data/secret/flat.in");
}

#[test]
fn an_output_does_not_stand_in_for_an_answer_file_that_holds_more() {
    let checker = "import sys\nsys.exit(42 if open(sys.argv[2]).read().split() == ['best', input()] else 43)\n";
    let sandbox = profit();
    sandbox.write("profit/problem.yaml", "validation: custom");
    sandbox.write("profit/output_validators/check.py", checker);
    sandbox.shell("sed -i.old 's/^/best /' profit/data/*/*.ans; cp profit/submissions/accepted/pairs.py mine.py").exits(0);
    sandbox.run("replay profit --source mine.py").exits(0);
    sandbox
        .run("check profit --source mine.py --cases 9")
        .refuses("If answer files have a format of their own");
}

#[test]
fn an_included_file_runs_in_place_of_a_submission_only_if_it_is_its_driver() {
    let sandbox = profit();
    sandbox.shell("mkdir -p profit/include/default && cp profit/submissions/accepted/pairs.py profit/include/default/library.py").exits(0);
    sandbox.write("profit/submissions/wrong_answer/silent.c", "int main(void) {}");
    let report = sandbox.run("replay profit --json").exits(0).json();
    assert!(
        verdicts(&report)
            .ends_with(&[("wrong_answer/silent.c", "WA"), ("wrong_answer/spread.py", "WA")])
    );
}

#[test]
fn what_a_judge_would_ignore_or_misread_is_named() {
    let sandbox = profit();
    sandbox
        .write("profit/data/Secret/1.in", "2\n1 1\n")
        .write("profit/submissions/Accepted/a.py", "");
    sandbox.write("profit/data/secret/flat.ans", "\u{feff}0\n");
    sandbox
        .run("replay profit")
        .says("a judge ignores data/Secret/1.in")
        .says("expects no verdict for submissions/Accepted/")
        .says("byte-order mark")
        .says("What needs your attention:")
        .says("  - skipped ")
        .says("parts of the package were skipped");
}

#[test]
fn an_included_driver_finds_the_submission_beside_its_own_file() {
    let driver = "import pathlib, runpy\n(own,) = pathlib.Path(__file__).parents[1].glob('*.py')\nrunpy.run_path(str(own))\n";
    let sandbox = profit();
    sandbox.write("profit/include/python3/driver/main.py", driver);
    sandbox.run("replay profit").exits(0).says("as expected: WA on secret/early-peak");
}

#[test]
fn list_takes_a_package() {
    profit().run("list profit").exits(0).says("profit --family uniform");
}

#[test]
fn a_fix_is_suggested_for_a_python_submission_of_several_files() {
    let sandbox = profit();
    let right = sandbox.read("profit/submissions/accepted/suffix.py");
    // `main.py` does not import the other file, since no edits are tried on a program that uses an unknown module.
    let main = format!(
        "none = 'none'\nif 2 > 2:\n    pass\nelse:\n    raise SystemExit(print(none))\n{right}"
    );
    sandbox.write("profit/submissions/wrong_answer/split/main.py", &main);
    sandbox.write("profit/submissions/wrong_answer/split/unused.py", "LIMIT = 100\n");
    let command = "locate profit --submission wrong_answer/split --seed 1 --json";
    let failure = sandbox.run(command).exits(1).failure("wrong-answer");
    assert_eq!(failure["repair"]["line"], 2, "{failure:#}");
}

#[test]
fn a_wrong_submission_that_nothing_fails_gets_advice() {
    let sandbox = profit();
    sandbox
        .shell("cd profit/submissions && rm accepted/scan.py && mv accepted/pairs.py wrong_answer")
        .exits(0);
    let run = sandbox.run("check profit --seed 1 --cases 20").exits(1);
    run.says("wrong_answer/pairs.py gets its expected verdict. Add a harder test");
}

#[test]
fn an_audit_says_that_the_sizes_which_it_reached_are_those_of_new_inputs() {
    let sandbox = profit();
    sandbox.shell("rm profit/submissions/accepted/scan.py").exits(0);
    sandbox
        .run("check profit --seed 1 --cases 3")
        .exits(0)
        .says("in the new inputs n reached only");
}

#[test]
fn a_limit_that_comes_from_the_tests_is_named() {
    let sandbox = profit();
    sandbox.shell("mv profit/submissions/accepted/suffix.py mine.py && rm -r profit/problem_statement profit/submissions/accepted/scan.py").exits(0);
    for command in ["check profit --cases 5", "check profit --cases 5 --source mine.py"] {
        sandbox.run(command).exits(0).says("are guessed from the tests");
    }
}

#[test]
fn a_compiler_for_a_submission_gets_a_tip() {
    profit()
        .run("check profit --submission scan.py --compiler python3")
        .refuses("give the submission's file as --source");
}
