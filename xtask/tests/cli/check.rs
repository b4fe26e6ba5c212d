//! Tests `check`, `exhaust`, `mutants` and `validate` on the built-in solvers and the planted bugs.

use serde_json::Value;

use crate::sandbox::{Sandbox, text};

/// Runs `check` on a planted bug, and returns its one failure, which must be of this kind.
fn find_bug(sandbox: &Sandbox, mutant: &str, kind: &str) -> Value {
    sandbox
        .run(&format!("check --mutant {mutant} --seed 1 --cases 10000 --no-corpus --json"))
        .failure(kind)
}

#[test]
fn the_solvers_pass_and_the_summary_tells_oracle_from_certificate() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .run("check --seed 1 --cases 500 -v")
        .exits(0)
        .says("proved by a certificate")
        .says("all agree");
    assert!(run.stdout.starts_with("seed 1\n") && !run.stdout.contains('\x1b'));
    let report = sandbox.run("check wind --cases 500 --seed 1 --max-side 8 --json").exits(0).json();
    assert_eq!(report["certificate_cases"], 0);
    sandbox.run("check --family doors --cases 10").exits(0).says("thief: random tests");
    assert!(!sandbox.path("gridcheck-failures").exists());
}

#[test]
fn a_failure_is_shrunk_saved_and_reproduced_by_its_command() {
    let sandbox = Sandbox::new();
    let failure = find_bug(&sandbox, "exclusive-limit", "wrong-answer");
    assert_eq!(failure["input"], "1\n1 3 2\nSJE\n");
    assert_eq!((&failure["expected"], text(&failure, "actual")), (&1.into(), "0"));
    assert_eq!(failure["smallest"], true);
    assert_eq!(sandbox.read(text(&failure, "file")), failure["input"]);
    sandbox.run(text(&failure, "command").strip_prefix("gridcheck ").unwrap()).exits(1).says("SxE");
    sandbox.run("replay gridcheck-failures").exits(0);
}

#[test]
fn the_four_seal_bug_shrinks_to_nine_cells_with_proof() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("check --mutant four-seals --family hall --seed 1 --cases 10000 --no-corpus --shrink-time 10m");
    run.exits(1).says("Input (a 3x3 grid, the smallest that fails this way)");
}

#[test]
fn smallest_is_not_claimed_without_the_search() {
    let sandbox = Sandbox::new();
    assert_eq!(find_bug(&sandbox, "five-seals", "wrong-answer")["smallest"], false);
    let run = sandbox.run("check --mutant exclusive-limit --seed 1 --shrink-time 0s --json");
    assert_eq!(run.failure("wrong-answer")["smallest"], false);
}

#[test]
fn a_maze_that_fails_for_its_length_loses_everything_else() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("check --mutant days-in-8-bits --family maze --seed 1 --cases 10000 --no-corpus --shrink-time 10m --json");
    let failure = run.failure("wrong-answer");
    // 256 days take 86 steps, or a few more if the corridor has a wide spot.
    let open = text(&failure, "input").matches(['-', '@', '*']).count();
    assert!((87..=95).contains(&open), "{failure:#}");
}

#[test]
fn shrinking_keeps_the_kind() {
    let sandbox = Sandbox::new();
    assert!(
        text(&find_bug(&sandbox, "queue-buffer-100", "crash"), "detail")
            .contains("overflows its buffer")
    );
    assert!(
        text(&find_bug(&sandbox, "transposed-witness", "bad-witness"), "detail")
            .contains("cannot be sealed")
    );
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let sandbox = Sandbox::new();
    let outcome = |jobs| {
        let arguments = format!(
            "check --mutant eager-pruning --family maze --seed 2 --cases 10000 --no-corpus --jobs {jobs} --json"
        );
        let mut report = sandbox.run(&arguments).exits(1).json();
        (report["cases"].take(), report["failures"].take())
    };
    assert_eq!(outcome(1), outcome(5));
}

#[test]
fn a_solver_that_hangs_or_kills_its_process_is_an_ordinary_failure() {
    for (mutant, kind) in [("hangs", "timeout"), ("aborts", "crash"), ("overflows-stack", "crash")]
    {
        // The time runs out during the hang, which must not let it pass.
        for command in ["check --seed 1 --no-corpus --time 400ms", "exhaust --cells 4", "replay"] {
            let sandbox = Sandbox::new();
            let run = sandbox.run(&format!(
                "{command} --mutant {mutant} --timeout 500ms --shrink-time 1s --json"
            ));
            let failure = &run.exits(1).json()["failures"][0];
            assert_eq!((text(failure, "kind"), &failure["expected"]), (kind, &2.into()));
            assert_eq!(sandbox.read(text(failure, "file")), failure["input"]);
        }
    }
}

#[test]
fn validate_names_the_stages_that_it_could_not_run() {
    let run = Sandbox::new()
        .run("validate --mutant aborts -v")
        .exits(1)
        .says("Runtime error")
        .says("a 2x2 grid");
    let skipped =
        run.stdout.lines().filter(|line| line.contains("skipped  an earlier stage failed"));
    assert_eq!(skipped.count(), 3);
}

#[test]
fn shards_add_up_to_the_whole_run() {
    let sandbox = Sandbox::new();
    let cases = |command: &str| {
        sandbox.run(&format!("{command} --json")).exits(0).json()["cases"].as_u64().unwrap()
    };
    for command in ["check --seed 3 --cases 101", "exhaust --cells 5"] {
        let shards = (1..=3).map(|number| cases(&format!("{command} --shard {number}/3")));
        assert_eq!(shards.sum::<u64>(), cases(command));
    }
}

#[test]
fn seeds_fit_json_and_may_be_commit_hashes() {
    let sandbox = Sandbox::new();
    let seed = |flag: &str| {
        sandbox.run(&format!("check --cases 1 --json {flag}")).json()["seed"].as_u64().unwrap()
    };
    assert_eq!(seed("--seed 9fceb02d0ae598e95dc970b74767f19372d61af8"), 0x0009_fceb_02d0_ae59);
    assert!(seed("") < 1 << 53);
}

#[test]
fn mutants_fails_only_if_a_bug_survives() {
    let sandbox = Sandbox::new();
    let report = sandbox.run("mutants thief --seeds 1 --shrink-time 0s --json").exits(0).json();
    assert!(
        report["mutants"]
            .as_array()
            .unwrap()
            .iter()
            .all(|score| score["median_cases"].as_u64() > Some(0))
    );
    sandbox.run("mutants wind --seeds 1 --cases 2 --shrink-time 0s").exits(1).says("survivors: ");
}

#[test]
fn bad_usage_and_empty_runs_exit_2() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("check --cases 0 --no-corpus", "nothing was compared"),
        ("exhaust thief --cells 1", "nothing was compared"),
        ("exhaust --cells 25", "1..=24"),
        ("check --shard 1/2", "--seed"),
        ("check --seed 1 --shard 0/2", "K from 1 to N"),
        ("check --seed main", "commit hash"),
        ("check --max-side 1", "from 2 to 200"),
        ("check thief --family oasis", "this problem has uniform"),
        ("check wind --mutant four-seals", "no planted bug"),
        ("check --cmd true", "or one of thief, wind"),
        ("check thief --cmd ''", "--cmd is empty"),
        ("check thief --cmd ./missing", "cannot run \"./missing\""),
        ("check thief --cmd true --memory-limit 256", "unit"),
        ("fuzz", "inside a clone"),
    ] {
        sandbox.run(arguments).refuses(cause);
    }
}

#[test]
fn a_third_puzzle_needs_no_change_to_the_harness() {
    let sandbox = Sandbox::for_example("walk");
    sandbox.run("check --seed 1 --cases 500").exits(0);
    sandbox.run("exhaust --cells 6").exits(0);
    let failure = find_bug(&sandbox, "walls-ignored", "wrong-answer");
    assert_eq!((text(&failure, "puzzle"), text(&failure, "input")), ("walk", "A#o\n"));
    assert_eq!(failure["smallest"], true);
    sandbox.run("replay gridcheck-failures --mutant walls-ignored").exits(1);
}
