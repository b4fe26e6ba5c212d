//! The subject's source, and its syntax tree.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridcheck_exec::{Source, Syntax};
use regex_lite::Regex;
use tree_sitter::{Node, Parser, Tree};

const MOST_BYTES: usize = 256 << 10;
const MOST_DEPTH: usize = 64;

pub(super) struct ParsedSource {
    file: Source,
    pub syntax: Syntax,
    /// The file's text, in which every line ends in `\n`.
    pub text: String,
    tree: Tree,
}

impl ParsedSource {
    pub fn parse(source: &Source) -> Result<Self> {
        let syntax = source.syntax().context("its language has no parser here")?;
        ensure!(
            source.text().len() <= MOST_BYTES,
            "it is larger than the limit of {} KiB",
            MOST_BYTES >> 10
        );
        let text = source.text().replace("\r\n", "\n").replace('\r', "\n");
        let (grammar, readable) = match syntax {
            // The grammar of C++ reads the C of contests too.
            Syntax::C | Syntax::Cpp => (tree_sitter_cpp::LANGUAGE, with_loop_macros_as_ifs(&text)),
            Syntax::Python => (tree_sitter_python::LANGUAGE, text.clone()),
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into())?;
        let tree = parser.parse(readable, None).context("the source could not be parsed")?;
        Ok(Self { file: source.with_text(text.clone()), syntax, text, tree })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn without_comments(&self) -> String {
        self.file.without_comments()
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// Every node, each before its children.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        self.walk(|_, _| true)
    }

    /// Those that may be edited. Finding a node's parent takes as long as the node is deep.
    pub fn code(&self) -> Vec<Node<'_>> {
        const NO_CODE: &str = "import_statement import_from_statement preproc_include preproc_function_def type decorator";
        let is_directive = |it: Node| {
            it.parent().is_some_and(|it| it.kind().starts_with("preproc"))
                && is_field(it, "condition")
        };
        self.walk(|node, depth| {
            depth < MOST_DEPTH && !is_among(NO_CODE, node.kind()) && !is_directive(node)
        })
    }

    fn walk(&self, enters: impl Fn(Node, usize) -> bool) -> Vec<Node<'_>> {
        let (mut all, mut open) = (Vec::new(), vec![(self.root(), 0)]);
        while let Some((node, depth)) = open.pop() {
            all.push(node);
            let inner = children(node).into_iter().rev().filter(|&it| enters(it, depth));
            open.extend(inner.map(|it| (it, depth + 1)));
        }
        all
    }

    pub fn of(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }

    /// The text of a node's field, which is empty if it has none of that name.
    pub fn field(&self, node: Node, name: &str) -> &str {
        node.child_by_field_name(name).map_or("", |it| self.of(it))
    }

    /// Lines count from 1.
    pub fn line(&self, line: usize) -> &str {
        self.text.lines().nth(line.wrapping_sub(1)).unwrap_or_default()
    }

    /// Whether this `if` stands for a macro such as `rep(i, n)`.
    pub fn is_loop_macro(&self, node: Node) -> bool {
        node.kind() == "if_statement" && !self.of(node).starts_with("if")
    }

    /// The text of a range, with a part of it replaced.
    pub fn replaced(&self, whole: Range<usize>, part: Range<usize>, new: &str) -> String {
        [&self.text[whole.start..part.start], new, &self.text[part.end..whole.end]].concat()
    }
}

pub(super) fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

/// Its children but for punctuation and comments.
pub(super) fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|it| !it.is_extra()).collect()
}

pub(super) fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|it| it == word)
}

pub(super) fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

/// Whether the node is its parent's field of this name.
pub(super) fn is_field(node: Node, name: &str) -> bool {
    node.parent().and_then(|it| it.child_by_field_name(name)) == Some(node)
}

pub(super) fn line_of(node: Node) -> usize {
    node.start_position().row + 1
}

/// `rep(i, n) …` is no C++ to a parser, but `if (i, n) …` is, and leaves every byte in its place.
fn with_loop_macros_as_ifs(text: &str) -> String {
    let pattern = |it: &str| Regex::new(it).expect("a valid pattern");
    let loops = pattern(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w\w+)\([^)]*\)[\s\\]*for\b");
    let mut names = Vec::from_iter(loops.captures_iter(text).map(|it| it[1].to_string()));
    names.push("if".into());
    let uses = pattern(&format!(r"(define[ \t]+)?\b({})\b", names.join("|")));
    let replace = |it: &regex_lite::Captures| match it.get(1) {
        Some(_) => it[0].to_string(),
        None => format!("{:1$}", "if", it[0].len()),
    };
    uses.replace_all(text, replace).into()
}
