//! The small edits of a source: each undoes one slip that people make.

mod names;
mod tokens;

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use super::examples::Example;
use super::source::{Source, ancestors, children, is_field, line_of};
use crate::console::clip;

/// The most edits to try. A long source loses its least likely ones.
const MOST: usize = 5000;

/// What an edit undoes, likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slip {
    Operator,
    Constant,
    NarrowType,
    OffByOne,
    Statement,
    Term,
    Name,
    /// A condition that is forced or negated. That is seldom the repair, but shows that it matters.
    Condition,
}

#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub range: Range<usize>,
    pub new: String,
    pub line: usize,
    pub slip: Slip,
}

impl Edit {
    /// As the start of a sentence: "with `<=` for `<`".
    pub fn phrase(&self, source: &Source) -> String {
        let short = |text: &str| clip(&Vec::from_iter(text.split_whitespace()).join(" "), 40);
        match (self.slip, short(&source.text[self.range.clone()])) {
            (Slip::Statement, old) => format!("without `{old}`"),
            (_, old) => format!("with `{}` for `{old}`", short(&self.new)),
        }
    }

    pub fn applied(&self, source: &Source) -> String {
        source.replaced(0..source.text.len(), self.range.clone(), &self.new)
    }
}

/// The likeliest come first.
pub(super) fn all(source: &Source, examples: &[Example]) -> Vec<Edit> {
    let (nodes, mut edits, mut seen) = (source.nodes(), Vec::new(), HashSet::new());
    let (variables, words) =
        (names::variables(source, &nodes), tokens::words(source, &nodes, examples));
    let may_overflow = source.language.is_c() && examples.iter().any(has_large_number);
    for node in nodes.into_iter().filter(|&node| is_code(node)) {
        let kinds = [
            (Slip::Operator, tokens::alternatives(source, node)),
            (Slip::Constant, tokens::constants(source, node, &words)),
            (Slip::NarrowType, if may_overflow { widened(source, node) } else { Vec::new() }),
            (Slip::OffByOne, off_by_one(source, node)),
            (Slip::Statement, dropped(source, node)),
            (Slip::Term, terms(source, node)),
            (Slip::Name, names::others(source, node, &variables)),
            (Slip::Condition, forced(source, node)),
        ];
        for (slip, new) in
            kinds.into_iter().flat_map(|(slip, all)| all.into_iter().map(move |it| (slip, it)))
        {
            if new != source.of(node) && seen.insert((node.byte_range(), new.clone())) {
                edits.push(Edit { range: node.byte_range(), new, line: line_of(node), slip });
            }
        }
    }
    edits.sort_by_key(|edit| edit.slip);
    edits.truncate(MOST);
    edits
}

fn is_code(node: Node) -> bool {
    const NO_CODE: [&str; 6] = [
        "import_statement",
        "import_from_statement",
        "preproc_include",
        "preproc_function_def",
        "type",
        "decorator",
    ];
    !ancestors(node).any(|it| NO_CODE.contains(&it.kind()))
}

/// Whether a product of two of its numbers may be past 32 bits.
fn has_large_number(example: &Example) -> bool {
    let words = example
        .text
        .split_whitespace()
        .chain(example.expected.iter().flat_map(|it| it.split_whitespace()));
    example.fails && words.filter_map(|it| it.parse::<i128>().ok()).any(|it| it.abs() > 46_340)
}

fn operator<'a>(source: &'a Source, node: Node) -> &'a str {
    node.child_by_field_name("operator").map_or("", |it| source.of(it))
}

fn is_arithmetic(source: &Source, node: Node) -> bool {
    ["+", "-", "*", "/", "//", "%", "**"].contains(&operator(source, node))
        && matches!(node.kind(), "binary_operator" | "binary_expression")
}

fn is_comparison(source: &Source, node: Node) -> bool {
    node.kind() == "comparison_operator"
        || ["<", "<=", ">", ">=", "==", "!="].contains(&operator(source, node))
}

fn widened(source: &Source, node: Node) -> Vec<String> {
    let (text, parent) =
        (source.of(node), node.parent().map(|it| source.of(it)).unwrap_or_default());
    match (node.kind(), text) {
        ("primitive_type", "int") if !parent.contains("main(") && !parent.contains("long") => {
            vec!["long long".into()]
        }
        ("primitive_type", "float") => vec!["double".into()],
        ("binary_expression", _) if ["*", "+"].contains(&operator(source, node)) => {
            vec![format!("1LL * {text}")]
        }
        ("number_literal", "0" | "1")
            if parent.starts_with("1 <<") || parent.starts_with("1<<") || parent.ends_with(')') =>
        {
            vec![format!("{text}LL")]
        }
        _ => Vec::new(),
    }
}

/// A bound, an index, or a value that is stored, returned or printed.
fn off_by_one(source: &Source, node: Node) -> Vec<String> {
    const VALUES: &str =
        "identifier call call_expression subscript subscript_expression parenthesized_expression";
    const HOLDERS: &str =
        "argument_list subscript_argument_list slice return_statement comma_expression";
    let Some(parent) = node.parent() else { return Vec::new() };
    let is_value = is_arithmetic(source, node) || VALUES.split(' ').any(|it| it == node.kind());
    let is_stored = ["assignment", "augmented_assignment", "assignment_expression"]
        .contains(&parent.kind())
        && is_field(node, "right")
        || parent.kind() == "init_declarator" && is_field(node, "value");
    let is_printed =
        operator(source, parent) == "<<" && is_field(node, "right") && source.of(node) != "endl";
    let is_held = HOLDERS.split(' ').any(|it| it == parent.kind())
        || is_comparison(source, parent)
        || is_field(node, "subscript")
        || is_field(node, "size");
    let text = source.of(node);
    match () {
        () if !is_value || names::is_declared_by_macro(source, node) => Vec::new(),
        () if is_stored || is_printed || is_held => {
            vec![format!("{text} + 1"), format!("{text} - 1")]
        }
        () if is_arithmetic(source, parent) && !["+", "-"].contains(&operator(source, parent)) => {
            vec![format!("({text} + 1)"), format!("({text} - 1)")]
        }
        () => Vec::new(),
    }
}

fn dropped(source: &Source, node: Node) -> Vec<String> {
    const SIMPLE: [&str; 4] =
        ["expression_statement", "return_statement", "break_statement", "continue_statement"];
    let is_droppable = SIMPLE.contains(&node.kind())
        && !(source.language.is_c()
            && node.kind() == "return_statement"
            && node.named_child_count() > 0
            && source.of(node) != "return 0;");
    Vec::from_iter(is_droppable.then(|| if source.language.is_c() { ";" } else { "pass" }.into()))
}

/// One side of an operation alone, the argument in place of a call, or a result kept from going negative.
fn terms(source: &Source, node: Node) -> Vec<String> {
    let (text, field) = (source.of(node), |name| node.child_by_field_name(name));
    let is_logic = ["and", "or", "&&", "||"].contains(&operator(source, node));
    let mut terms = Vec::new();
    if is_logic || is_arithmetic(source, node) {
        terms
            .extend(["left", "right"].into_iter().filter_map(field).map(|it| source.of(it).into()));
    }
    if ["not_operator", "unary_operator", "unary_expression"].contains(&node.kind()) {
        terms.extend(field("argument").map(|it| source.of(it).into()));
    }
    let function = field("function").map_or("", |it| source.of(it));
    if ["abs", "sorted", "reversed", "set", "int", "round", "min", "max"].contains(&function) {
        let arguments = field("arguments").map(children).unwrap_or_default();
        terms.extend(
            arguments.into_iter().filter(Node::is_named).take(3).map(|it| source.of(it).into()),
        );
    }
    if is_arithmetic(source, node) && operator(source, node) == "-" {
        terms.push(format!("abs({text})"));
        terms.extend((!source.language.is_c()).then(|| format!("max(0, {text})")));
    }
    terms
}

fn forced(source: &Source, node: Node) -> Vec<String> {
    let holder = node.parent().filter(|it| it.kind() == "condition_clause").unwrap_or(node);
    let is_condition =
        node.is_named() && node.kind() != "condition_clause" && is_field(holder, "condition");
    let is_branch = |it: Node| {
        ["if_statement", "elif_clause"].contains(&it.kind()) && !source.is_loop_macro(it)
    };
    match source.of(node) {
        _ if !is_condition || !holder.parent().is_some_and(is_branch) => Vec::new(),
        text if source.language.is_c() => vec!["1".into(), "0".into(), format!("!({text})")],
        text => vec!["True".into(), "False".into(), format!("not ({text})")],
    }
}
