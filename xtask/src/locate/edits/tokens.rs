//! Edits of one token: an operator, a keyword, a function's name, a number or a text.

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::locate::examples::Example;
use crate::locate::source::Source;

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

pub(super) fn alternatives(source: &Source, node: Node) -> Vec<String> {
    const OPERATIONS: &str = "comparison_operator binary_operator boolean_operator assignment \
        augmented_assignment binary_expression assignment_expression";
    let (text, is_c) = (source.of(node), source.language.is_c());
    let is_operator =
        node.parent().is_some_and(|it| OPERATIONS.split_whitespace().any(|kind| kind == it.kind()));
    let rows = match () {
        () if node.child_count() > 0
            || node.kind().contains("string")
            || is_c && ["if", "while"].contains(&text) =>
        {
            Vec::new()
        }
        () if node.is_named() || !is_operator => WORDS.into(),
        () if is_c => OPERATORS.into(),
        () => [&OPERATORS[..], &OF_PYTHON].concat(),
    };
    let rows = rows.into_iter().filter(|row| row.split(' ').any(|it| it == text));
    rows.flat_map(|row| row.split(' ').map(String::from)).collect()
}

/// The words that the true answers have, and then the source's own texts.
pub(super) fn words(source: &Source, nodes: &[Node], examples: &[Example]) -> Vec<String> {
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

pub(super) fn constants(source: &Source, node: Node, words: &[String]) -> Vec<String> {
    let text = source.of(node).trim();
    if is_text(node) && !text.contains(['%', '\n']) {
        return Vec::from_iter(
            words.iter().filter(|it| node.kind() != "character" || it.len() == 1).cloned(),
        );
    }
    let is_number = matches!(node.kind(), "integer" | "float" | "number_literal" | "preproc_arg");
    let digits = text.trim_end_matches(['l', 'L', 'u', 'U']).replace(['_', '\''], "");
    let Some(value) = digits.parse::<f64>().ok().filter(|it| is_number && it.is_finite()) else {
        return Vec::new();
    };
    let is_exponent = source.text[..node.start_byte()].trim_end().ends_with(['*', '<'])
        && node.prev_sibling().is_some_and(|it| ["**", "<<"].contains(&source.of(it)));
    let Ok(whole) = digits.parse::<i128>().or(format!("{value}").parse()) else {
        return [value * 10.0, value / 10.0, value / 1000.0].map(|it| format!("{it:e}")).into();
    };
    let mut values = vec![whole.saturating_add(1), whole.saturating_sub(1)];
    values.extend((whole == 1).then_some(-1));
    values.extend((is_exponent || whole >= 10).then(|| whole.saturating_mul(2)));
    // A limit that is too low, or an infinity that is too small.
    if whole >= 100 {
        values.extend([whole.saturating_mul(10), whole / 10]);
    }
    if whole >= 10_000 {
        values.extend([10i128.pow(18), 1_000_000_007, 998_244_353]);
    }
    let point = if text.contains('.') { ".0" } else { "" };
    values.into_iter().map(|it| format!("{it}{point}")).collect()
}
