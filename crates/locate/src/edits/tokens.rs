//! Edits of one token: an operator, a keyword, a function's name or a text.

use std::collections::BTreeSet;

use gridcheck_exec::Syntax;
use tree_sitter::Node;

use crate::examples::Example;
use crate::source::{ParsedSource, is_among};

/// Any token of a row may have been meant for another.
const OPERATORS: [&str; 9] =
    ["< <= > >= == !=", "+ -", "+ *", "* / %", "= += -=", "+= *=", "& | ^", "and or", "&& ||"];
const OF_PYTHON: [&str; 4] = ["/ //", "* // %", "/= //=", "<< >>"];
const WORDS: [&str; 19] = [
    "min max",
    "any all",
    "True False",
    "true false",
    "++ --",
    "break continue",
    "if elif",
    "if while",
    "floor ceil round",
    "bisect_left bisect_right",
    "bisect bisect_left",
    "lower_bound upper_bound",
    "min_element max_element",
    "pop popleft",
    "append appendleft",
    "front back",
    "first second",
    "find rfind",
    "sort reverse",
];

/// The most texts that one may be replaced with.
const MOST_WORDS: usize = 8;

pub(super) fn alternatives(source: &ParsedSource, node: Node) -> Vec<String> {
    const OPERATIONS: &str = "comparison_operator binary_operator boolean_operator assignment \
        augmented_assignment binary_expression assignment_expression";
    let text = source.of(node);
    let (own_operators, fixed_keywords): (&[&str], &[&str]) = match source.syntax {
        Syntax::C | Syntax::Cpp => (&[], &["if", "while"]),
        Syntax::Python => (&OF_PYTHON, &[]),
    };
    if node.child_count() > 0 || node.kind().contains("string") || fixed_keywords.contains(&text) {
        return Vec::new();
    }
    let is_in_operation = node.parent().is_some_and(|parent| is_among(OPERATIONS, parent.kind()));
    let rows = if is_in_operation && !node.is_named() {
        [&OPERATORS, own_operators].concat()
    } else {
        WORDS.into()
    };
    let rows = rows.into_iter().filter(|row| is_among(row, text));
    rows.flat_map(|row| row.split(' ').map(String::from)).collect()
}

/// The words that the true answers have, and then the source's own texts.
pub(super) fn words(source: &ParsedSource, nodes: &[Node], examples: &[Example]) -> Vec<String> {
    let answers =
        examples.iter().filter_map(|it| it.expected.as_deref()).flat_map(str::split_whitespace);
    let answers =
        answers.filter(|it| it.len() <= 20 && it.bytes().all(|it| it.is_ascii_alphabetic()));
    let own = nodes.iter().filter(|it| is_text(**it)).map(|it| source.of(*it));
    let own = own.filter(|it| it.len() <= 20 && !it.contains(['"', '\'', '\n', '%']));
    let first =
        |all: BTreeSet<&str>| Vec::from_iter(all.into_iter().take(MOST_WORDS).map(String::from));
    [first(answers.collect()), first(own.collect())].concat()
}

fn is_text(node: Node) -> bool {
    matches!(node.kind(), "string_content" | "character")
}

pub(super) fn texts(source: &ParsedSource, node: Node, words: &[String]) -> Vec<String> {
    let is_plain = is_text(node) && !source.of(node).contains(['%', '\n']);
    words
        .iter()
        .filter(|it| is_plain && (node.kind() != "character" || it.len() == 1))
        .cloned()
        .collect()
}
