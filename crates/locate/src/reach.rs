//! Whether a program keeps to its standard streams. An edit to one that does not could harm the
//! user's files. This guards against accidents, and is no sandbox.

use gridcheck_exec::Syntax;
use regex_lite::Regex;
use tree_sitter::Node;

use super::source::{ParsedSource, is_among, is_field};

/// Python's modules that only compute, but for the members below.
const MODULES: &str = "__future__ abc array atcoder atexit bisect cmath collections copy dataclasses \
    datetime decimal enum fractions functools gc heapq io itertools math more_itertools networkx numba \
    numbers numpy operator os pprint pypyjit queue random re resource scipy sortedcontainers statistics \
    string sympy sys threading time types typing";

/// What a program may use of `os`.
const OF_OS: &str = "read write fstat environ getenv _exit linesep";

/// The names in those modules that reach files, and how more of them start.
const PYTHON: &str = "__import__ FileIO dump fromfile genfromtxt memmap open_memmap tofile";
const PYTHON_STARTS: [&str; 4] = ["load", "save", "read_", "write_"];

const C_CALLS: &str = "chmod creat dlopen execl execle execlp execv execve execvp fork kill link mkdir open open64 \
    openat remove rename rmdir socket symlink syscall system truncate unlink vfork";

/// These count even where they are not called, as in a macro.
const C_NAMES: &str = "asm __asm__ filebuf filesystem fopen fopen64 freopen freopen64 fstream ifstream ofstream popen \
    posix_spawn wfstream wifstream wofstream";

/// The first thing in the source that may reach a file, a process or a socket.
pub(super) fn outside(source: &ParsedSource) -> Option<String> {
    match source.syntax {
        Syntax::C | Syntax::Cpp => outside_of_c(source),
        Syntax::Python => {
            let found = source.nodes().into_iter().find(|&node| is_outside_of_python(source, node));
            found.map(|node| source.of(node).into())
        }
    }
}

/// Macros may hide a call from the syntax tree, so this goes by words.
fn outside_of_c(source: &ParsedSource) -> Option<String> {
    let text = source.without_comments();
    let (includes, code): (Vec<_>, Vec<_>) =
        text.lines().partition(|line| line.replace(' ', "").trim().starts_with("#include"));
    let headers = includes.iter().filter_map(|line| line.split(['"', '<', '>']).nth(1));
    let own = { headers }.find(|it| source.path().with_file_name(it).is_file());
    let (code, words) =
        (code.join("\n"), Regex::new(r"(\.|->)?\s*(\w+)\s*(\()?").expect("a valid pattern"));
    // A member, such as the `remove` of a list, is no system call, and nor is the `remove` of a range.
    let found = words.captures_iter(&code).find(|it| {
        let (is_call, rest) = (
            it.get(1).is_none() && it.get(3).is_some(),
            &code[it.get(0).map_or(0, |it| it.end())..],
        );
        let has_many = &it[2] == "remove"
            && rest.split(';').next().is_some_and(|it| it.contains(',') && !it.contains('"'));
        is_among(C_NAMES, &it[2]) || is_call && is_among(C_CALLS, &it[2]) && !has_many
    });
    own.or(found.as_ref().map(|it| &it[2])).map(Into::into)
}

fn is_outside_of_python(source: &ParsedSource, node: Node) -> bool {
    let (text, Some(parent)) = (source.of(node), node.parent()) else { return false };
    let field = |name| parent.child_by_field_name(name).map(|it| source.of(it));
    let reaches_files =
        |name: &str| is_among(PYTHON, name) || PYTHON_STARTS.iter().any(|it| name.starts_with(it));
    let is_foreign = |module: &str| {
        let package = module.split('.').next().unwrap_or_default();
        !is_among(MODULES, package)
            || source.path().with_file_name(format!("{package}.py")).exists()
    };
    match (node.kind(), parent.kind()) {
        ("dotted_name", "import_statement") => is_foreign(text),
        ("aliased_import", "import_statement") => {
            text.split_whitespace().next().is_none_or(|module| module == "os" || is_foreign(module))
        }
        (_, "import_from_statement") if is_field(node, "module_name") => is_foreign(text),
        (_, "import_from_statement") => {
            node.is_named()
                && (field("module_name") == Some("os") && !is_among(OF_OS, text)
                    || reaches_files(text))
        }
        ("attribute", _) if text.starts_with("os.") => {
            !text.split(['.', '(', '[']).nth(1).is_some_and(|member| is_among(OF_OS, member))
        }
        ("identifier", _) if text == "open" => !field("arguments").is_some_and(|it| {
            ["(0)", "(0,", "(1,", "(sys.stdin.fileno()", "(stdin.fileno()"]
                .iter()
                .any(|start| it.starts_with(start))
        }),
        ("identifier", "attribute") => {
            is_field(node, "attribute") && field("object") != Some("self") && reaches_files(text)
        }
        ("identifier", "call") => is_among(PYTHON, text),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_processes_and_sockets_are_noticed_and_the_standard_streams_are_not() {
        for (name, text, found) in [
            ("a.py", "import os, sys\nx = open(0).read() + os.read(0, 9)\n[1].remove(1)", None),
            ("a.py", "f = open('log', 'w')", Some("open")),
            ("a.py", "import os\nos.remove(x)", Some("os.remove")),
            ("a.py", "from os import read, system", Some("system")),
            ("a.py", "import numpy as np\nnp.savez_compressed(x)", Some("savez_compressed")),
            ("a.c", "int main() { l.remove(1); remove(a, b, 1); remove(path); }", Some("remove")),
            ("a.cpp", "int main() { l.remove(1); remove(a.begin(), a.end(), 1); }", None),
            ("a.py", "import subprocess as s", Some("subprocess as s")),
            ("a.cpp", "#include <fstream>\n// system(x)\nint main() { int open; }", None),
            (
                "a.c",
                "#define IN freopen(\"in\", \"r\", stdin)\nint main() { IN; }",
                Some("freopen"),
            ),
        ] {
            let source = ParsedSource::parse(
                &gridcheck_exec::Source::new(name.as_ref(), text.into()).unwrap(),
            )
            .unwrap();
            assert_eq!(outside(&source).as_deref(), found, "{text}");
        }
    }
}
