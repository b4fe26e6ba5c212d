//! One C or C++ text that holds many edits, of which a global number picks one at run time.
//!
//! Each statement, condition or initial value is a *site*. It becomes a chain of choices between its
//! edited copies, and last itself, which notes that its line was reached.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use tree_sitter::Node;

use crate::edits::SourceEdit;
use crate::source::{ParsedSource, ancestors, children, is_field, line_of};

const PRELUDE: &str = "extern int gridcheck_edit; extern unsigned char *gridcheck_reached;\n";

/// The most lines that the driver has room to note.
const MOST_LINES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
enum SiteRole {
    Statement,
    Condition,
    /// Only its effect counts, as in the last part of a `for`.
    Effect,
    Value,
}

struct SwitchSite {
    range: Range<usize>,
    line: usize,
    role: SiteRole,
    edits: Vec<usize>,
}

pub(super) struct Switched<'a> {
    source: &'a ParsedSource,
    edits: &'a [SourceEdit],
    /// In the order of their starts, and each before those within it.
    sites: Vec<SwitchSite>,
}

/// A text, and what its lines belong to.
#[derive(Default)]
pub(super) struct SwitchedText {
    pub text: String,
    lines: usize,
    edit_on_line: HashMap<usize, usize>,
    /// Where in the source the site starts that is written from this line on.
    site_from_line: BTreeMap<usize, usize>,
}

impl SwitchedText {
    fn push(&mut self, text: &str) {
        self.text += text;
        self.lines += text.matches('\n').count();
    }

    fn push_edit(&mut self, edit: usize, text: &str) {
        self.push("\n");
        let first = self.lines + 1;
        self.push(&format!("{text}\n"));
        self.edit_on_line.extend((first..=self.lines).map(|line| (line, edit)));
    }
}

impl<'a> Switched<'a> {
    pub fn new(source: &'a ParsedSource, edits: &'a [SourceEdit]) -> Self {
        let site = |node: Node| {
            let role = role(source, node).filter(|_| is_at_run_time(source, node))?;
            Some(SwitchSite {
                range: node.byte_range(),
                line: line_of(node).min(MOST_LINES - 1),
                role,
                edits: Vec::new(),
            })
        };
        let mut sites = Vec::from_iter(source.code().into_iter().filter_map(site));
        for (place, SourceEdit { range, .. }) in edits.iter().enumerate() {
            let innermost = sites
                .iter_mut()
                .rfind(|it| it.range.start <= range.start && range.end <= it.range.end);
            innermost.into_iter().for_each(|site| site.edits.push(place));
        }
        Self { source, edits, sites }
    }

    /// The edits that the text does not hold.
    pub fn left_out(&self) -> Vec<usize> {
        let mut is_held = vec![false; self.edits.len()];
        self.sites.iter().flat_map(|it| &it.edits).for_each(|&edit| is_held[edit] = true);
        (0..self.edits.len()).filter(|&edit| !is_held[edit]).collect()
    }

    /// Takes out what the compiler's errors name: edits, and a site that was misread or must be constant.
    /// If they name nothing, all edits go, and the lines that are reached can still be noted.
    pub fn remove(&mut self, text: &SwitchedText, errors: &[usize]) {
        let first = errors.first().filter(|line| !text.edit_on_line.contains_key(line));
        let site =
            first.and_then(|line| text.site_from_line.range(..=line).next_back()).map(|it| *it.1);
        let faulty = Vec::from_iter(errors.iter().filter_map(|line| text.edit_on_line.get(line)));
        // A template's error is also reported where it is used.
        let site = site.filter(|_| faulty.is_empty());
        let is_unexplained = faulty.is_empty() && site.is_none();
        self.sites.retain(|it| Some(it.range.start) != site);
        self.sites
            .iter_mut()
            .for_each(|it| it.edits.retain(|edit| !is_unexplained && !faulty.contains(&edit)));
    }

    pub fn text(&self) -> SwitchedText {
        let mut writer = SwitchedText::default();
        writer.push(PRELUDE);
        self.write(0..self.source.text.len(), &mut self.sites.iter().peekable(), &mut writer);
        writer
    }

    fn write(
        &self,
        mut range: Range<usize>,
        sites: &mut std::iter::Peekable<std::slice::Iter<SwitchSite>>,
        writer: &mut SwitchedText,
    ) {
        while let Some(site) = sites.next_if(|it| it.range.start < range.end) {
            writer.push(&self.source.text[range.start..site.range.start]);
            writer.push("\n");
            writer.site_from_line.insert(writer.lines + 1, site.range.start);
            let (open, close) = match site.role {
                SiteRole::Statement => ("{ ", " }"),
                SiteRole::Condition => ("((", ") ? 1 : 0)"),
                SiteRole::Effect => ("(void)(", ")"),
                SiteRole::Value => ("(", ")"),
            };
            let is_statement = site.role == SiteRole::Statement;
            writer.push(if is_statement { "{" } else { "(" });
            for &edit in &site.edits {
                let copy = self.source.replaced(
                    site.range.clone(),
                    self.edits[edit].range.clone(),
                    &self.edits[edit].new,
                );
                let (test, copy) =
                    (format!("gridcheck_edit == {}", edit + 1), format!("{open}{copy}{close}"));
                writer.push_edit(
                    edit,
                    &if is_statement {
                        format!("if ({test}) {copy} else")
                    } else {
                        format!("{test} ? {copy} :")
                    },
                );
            }
            let note = format!("gridcheck_reached[{}] = 1", site.line);
            writer.push(&if is_statement {
                format!("{{ {note}; ")
            } else {
                format!("({note}, {open}")
            });
            self.write(site.range.clone(), sites, writer);
            writer.push(&if is_statement { " }}".into() } else { format!("{close}))") });
            range.start = site.range.end;
        }
        writer.push(&self.source.text[range]);
    }
}

fn role(source: &ParsedSource, node: Node) -> Option<SiteRole> {
    let parent = node.parent().filter(|_| node.is_named() && !node.has_error())?;
    let is_in_macro =
        ancestors(node).find(|it| it.kind() != "comma_expression").is_some_and(|clause| {
            clause.kind() == "condition_clause"
                && clause.parent().is_some_and(|it| source.is_loop_macro(it))
        });
    let is_initial = |node: Node| {
        is_field(node, "value") && node.parent().is_some_and(|it| it.kind() == "init_declarator")
    };
    const NO_VALUES: [&str; 6] = [
        "initializer_list",
        "argument_list",
        "lambda_expression",
        "string_literal",
        "declaration",
        "comment",
    ];
    match node.kind() {
        // A macro that declares a name looks like a call, and must stay in its scope.
        "expression_statement" if calls_macro(source, node) => None,
        "expression_statement" | "return_statement" | "break_statement" | "continue_statement" => {
            Some(SiteRole::Statement)
        }
        kind if NO_VALUES.contains(&kind) => None,
        kind if is_in_macro => {
            let is_variable =
                is_field(node, "left") && parent.parent()?.kind() == "condition_clause";
            (kind != "comma_expression" && parent.kind() == "comma_expression" && !is_variable)
                .then_some(SiteRole::Value)
        }
        _ if parent.kind() == "condition_clause"
            && parent.parent()?.kind() != "switch_statement" =>
        {
            is_field(node, "value").then_some(SiteRole::Condition)
        }
        _ if parent.kind() == "for_statement" && is_field(node, "condition") => {
            Some(SiteRole::Condition)
        }
        _ if parent.kind() == "for_statement" => {
            (is_field(node, "update") || is_field(node, "initializer")).then_some(SiteRole::Effect)
        }
        _ => (is_initial(node) || parent.kind() == "argument_list" && is_initial(parent))
            .then_some(SiteRole::Value),
    }
}

fn calls_macro(source: &ParsedSource, statement: Node) -> bool {
    let function = statement.named_child(0).and_then(|it| it.child_by_field_name("function"));
    function.is_some_and(|it| {
        source.text.contains(&format!("define {}(", source.of(it)))
            && source.of(it).chars().all(|it| !it.is_lowercase())
    })
}

/// Whether it is worked out while a function runs, and not by the compiler.
fn is_at_run_time(source: &ParsedSource, node: Node) -> bool {
    let has = |node: Node, words: &[&str]| {
        children(node).iter().any(|it| words.contains(&source.of(*it)))
    };
    let declaration = ancestors(node).take(3).find(|it| it.kind() == "declaration");
    !declaration.is_some_and(|it| has(it, &["const", "constexpr", "static"]))
        && ancestors(node).any(|it| it.kind() == "compound_statement")
        && !ancestors(node).any(|it| it.kind() == "function_definition" && has(it, &["constexpr"]))
}
