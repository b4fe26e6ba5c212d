//! Writes a format, and the facts that the statement gives about its variables, as a description.
//!
//! A *sequence* is a repeated part of the input. It becomes a `list`, one dimension of a `grid`, or a `repeat` block. A
//! *kind of query*, such as `1 x` or `2 l r`, becomes a branch of an `either`, and its first word is its *tag*.

mod aggregates;
mod kinds;
mod python;
mod term_writer;

use std::collections::BTreeMap;

pub use python::InputReader;
use term_writer::{Site, TermWriter};

use super::facts::{Bounds, Direction, Facts};
use super::format::{CaseCount, Extent, Format, FormatPart};
use super::math::Term;

/// Rules are joined with `and` on one `require` line while they stay under this many bytes, to keep lines readable.
const RULES_WIDTH: usize = 70;

/// The lines of fields and rules.
pub struct Body {
    pub text: String,
    /// The variables whose limits the statement does not give.
    pub guessed_variables: Vec<String>,
    /// The words whose alphabet is guessed. Each is among `guessed_variables` too.
    pub guessed_words: Vec<String>,
    /// The total number of guesses for the guessed variables. Each lower bound, upper bound and kind of item counts as one.
    pub guess_count: usize,
}

/// The block that a rule is written in. The pair holds the sequence of the innermost `repeat` around the rule, and the
/// number of the branch that the rule is in. Each is `None` if there is no such block.
type RuleScope = (Option<usize>, Option<usize>);

/// Lays out fields and rules, which are already written as text, in lines and blocks.
struct BodyWriter<'a> {
    term_writer: TermWriter<'a>,
    /// For each variable, the text for its items, such as `1..n`.
    kinds: Vec<String>,
    rules: BTreeMap<RuleScope, Vec<String>>,
}

/// Writes the fields and rules of a description. Returns `None` if the language cannot express some fact.
///
/// If `with_grids` is set, rows are written as a `grid` where possible. The generator tests a grid more thoroughly
/// than a `repeat` of words, but no rule can refer to a whole row of a grid.
pub fn body(
    format: &Format,
    facts: &Facts,
    direction: Option<Direction>,
    with_grids: bool,
) -> Option<Body> {
    let bounds = Bounds::new(format, facts);
    let kinds = Vec::from_iter(
        (0..format.variables.len()).map(|variable| kinds::VariableKind::new(&bounds, variable)),
    );
    let mut term_writer =
        TermWriter { bounds: &bounds, format, grids: Vec::new(), used_indices: Default::default() };
    if with_grids {
        term_writer.grids = (kinds.iter().enumerate())
            .filter_map(|(variable, kind)| kind.rows_of_grid(format, variable))
            .collect();
    }
    let mut rules = BTreeMap::<RuleScope, Vec<String>>::new();
    for promise in bounds.promises(direction)? {
        let (within, rule) = term_writer.rule(&promise)?;
        let branch = promise
            .claim
            .variables()
            .filter_map(|variable| format.variables[variable].branch)
            .max();
        let known = rules
            .entry((within.last().copied(), branch.filter(|_| !within.is_empty())))
            .or_default();
        if !known.contains(&rule) {
            known.push(rule);
        }
    }
    let guess_count = kinds.iter().map(|kind| kind.guess_count).sum();
    let names_where = |is_meant: fn(&kinds::VariableKind) -> bool| {
        let meant = kinds.iter().zip(&format.variables).filter(|(kind, _)| is_meant(kind));
        meant.map(|(_, variable)| variable.name.clone()).collect()
    };
    let guessed_variables = names_where(|kind| kind.guess_count > 0);
    let guessed_words = names_where(|kind| kind.has_guessed_alphabet);
    let kinds = kinds
        .iter()
        .enumerate()
        .map(|(variable, kind)| kind.written(&term_writer, variable))
        .collect::<Option<_>>()?;
    let writer = BodyWriter { term_writer, kinds, rules };
    // A sequence declares its index only if something uses it, and the length of an inner sequence may do so. So the
    // lines are written twice. This first pass only records which indices are used, and its text is discarded.
    writer.lines(&format.parts, &[], None)?;
    let cases = format.cases.as_ref().map(|count| match count {
        CaseCount::Named(_) => format!("cases {}: {}", format.variables[0].name, writer.kinds[0]),
        CaseCount::Until(last_line) => format!("cases until {}", crate::guess::quoted(last_line)),
        CaseCount::UntilEnd => "cases until end".into(),
    });
    let lines = cases.into_iter().chain(writer.lines(&format.parts, &[], None)?);
    Some(Body {
        text: lines.map(|line| line + "\n").collect(),
        guessed_variables,
        guessed_words,
        guess_count,
    })
}

impl BodyWriter<'_> {
    /// Writes some parts, followed by their rules. The parts stand in the sequences `within` and the kind of query
    /// `branch`.
    fn lines(
        &self,
        parts: &[FormatPart],
        within: &[usize],
        branch: Option<usize>,
    ) -> Option<Vec<String>> {
        let mut lines = Vec::<String>::new();
        for part in parts {
            let (variable, kind) = match part {
                FormatPart::Tag(word) => {
                    lines.push(crate::guess::quoted(word));
                    continue;
                }
                FormatPart::EmptyLine => {
                    lines.push("\"\"".into());
                    continue;
                }
                // A length that the input does not state gets no field.
                FormatPart::Variable(variable)
                    if self.term_writer.format.variables[*variable].extent == Extent::Unstated =>
                {
                    continue;
                }
                FormatPart::Either(branches) => {
                    for (nth, parts) in (1..).zip(branches) {
                        let head = if nth == 1 { "either" } else { "or    " };
                        let body = self.lines(parts, within, Some(nth))?;
                        match &body[..] {
                            [line] => lines.push(format!("{head} {{ {line} }}")),
                            _ => lines.extend(block(head, &body)),
                        }
                    }
                    continue;
                }
                FormatPart::Sequence(sequence, body) if self.term_writer.is_repeat(*sequence) => {
                    let head = format!("repeat {}", self.length_or_range(*sequence, within)?);
                    let body = self.lines(body, &[within, &[*sequence]].concat(), branch)?;
                    lines.extend(block(&head, &body));
                    continue;
                }
                FormatPart::Sequence(..) | FormatPart::Variable(_) => self.field(part, within)?,
            };
            let declared = &self.term_writer.format.variables[variable];
            let field = format!("{}: {kind}", declared.name);
            match lines.last_mut().filter(|_| !declared.starts_line) {
                Some(line) => *line += &format!("  {field}"),
                None => lines.push(field),
            }
        }
        let mut requirements = Vec::<String>::new();
        // These parts are in a branch if they start with its tag, or are the body of a `repeat` within it.
        let is_branch = matches!(parts.first(), Some(FormatPart::Tag(_)));
        let scope = (within.last().copied(), branch.filter(|_| is_branch || within.len() > 1));
        for rule in self.rules.get(&scope).into_iter().flatten() {
            // A rule with `or` keeps its own line, since `and` binds more tightly and would change its meaning.
            match requirements.last_mut().filter(|line| {
                line.len() + rule.len() < RULES_WIDTH
                    && !line.contains(" or ")
                    && !rule.contains(" or ")
            }) {
                Some(line) => *line += &format!(" and {rule}"),
                None => requirements.push(format!("require {rule}")),
            }
        }
        lines.extend(requirements);
        Some(lines)
    }

    /// For a part that is a single field, returns its variable and the text after the colon, such as `list(n,
    /// 1..9)`.
    fn field(&self, part: &FormatPart, within: &[usize]) -> Option<(usize, String)> {
        let (sequence, body) = match part {
            FormatPart::Variable(variable) => {
                return Some((*variable, self.kinds[*variable].clone()));
            }
            FormatPart::Sequence(sequence, body) => (*sequence, body),
            _ => return None,
        };
        let [inner] = &body[..] else { return None };
        let is_grid_rows = self.term_writer.grids.contains(&sequence);
        let is_grid_columns =
            within.last().is_some_and(|outer| self.term_writer.grids.contains(outer));
        let (variable, kind) = self.field(inner, &[within, &[sequence]].concat())?;
        let length = self.length_or_range(sequence, within)?;
        let text = if is_grid_rows {
            format!("grid({length}, {kind})")
        } else if is_grid_columns {
            format!("{length}, {kind}")
        } else {
            format!("list({length}, {kind})")
        };
        Some((variable, text))
    }

    /// Writes a sequence's length, or `i in from..to` if something uses its index.
    fn length_or_range(&self, sequence: usize, within: &[usize]) -> Option<String> {
        let range = &self.term_writer.format.sequences[sequence];
        let site = Site { within, narrowed: &[] };
        let term = |term: &Term| self.term_writer.term(term, site);
        let is_index_used = self.term_writer.used_indices.borrow().contains(&sequence);
        match is_index_used {
            true => Some(format!(
                "{} in {}..{}",
                self.term_writer.index(sequence),
                term(&range.from)?,
                term(&range.to)?
            )),
            false => term(&range.length()),
        }
    }
}

/// Writes `body` indented, in braces after `head`.
fn block(head: &str, body: &[String]) -> Vec<String> {
    let mut lines = vec![format!("{} {{", head.trim_end())];
    lines.extend(body.iter().map(|line| format!("  {line}")));
    lines.push("}".into());
    lines
}
