//! The `gridcheck` program, which `cargo xtask` also runs.

fn main() -> std::process::ExitCode {
    gridcheck::main(gridcheck_fuzz::PUZZLES, std::env::args_os())
}
