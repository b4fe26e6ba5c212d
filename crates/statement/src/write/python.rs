//! Writes the template of a checker or an interactor in Python. The script reads the input into variables with the
//! statement's names, and is left for the user to complete. In the script, `given` is the reader of the input.
//!
//! A *sequence* is a repeated part of the input. Its values are collected in Python lists, nested once for each
//! sequence around them.

use gridcheck_description::Operator;

use crate::facts::Bounds;
use crate::format::{CaseCount, Extent, Format, FormatPart};
use crate::math::{Op, Term};

/// The templates of the two scripts, written for an input of one case. Their comment `# READ` is replaced by the lines
/// that read that case.
const CHECKER: &str = include_str!("checker.py");
const INTERACTOR: &str = include_str!("interactor.py");

/// The names that Python or the templates already use, and that a statement might give to a variable.
const RESERVED: [&str; 20] = [
    "as", "def", "del", "for", "if", "in", "int", "is", "len", "max", "min", "try", "given",
    "output", "answer", "range", "send", "number", "words", "reject",
];

/// The Python code that reads an input of some format.
#[derive(Default)]
pub struct InputReader {
    /// The statements that read one case.
    lines: Vec<String>,
    cases: Option<CaseCount>,
}

impl InputReader {
    pub fn new(bounds: &Bounds) -> Self {
        let format = bounds.format;
        let mut script = Script { bounds, format, lines: Vec::new() };
        script.parts(&format.parts, 0, 1);
        Self { lines: script.lines, cases: format.cases.clone() }
    }

    /// The text of a checker.
    pub fn checker(&self) -> String {
        let call = "check_case(given, output, answer)";
        let cases = self.for_each_case("given.number()", call);
        CHECKER
            .replace(&format!("    {call}"), &cases)
            .replace("    # READ", &self.lines.join("\n"))
    }

    /// The text of an interactor that allows `query_limit` queries in each case.
    pub fn interactor(&self, query_limit: Option<u64>) -> String {
        let call = "play_case(given)";
        let mut cases = self.for_each_case("cases", call);
        if matches!(self.cases, Some(CaseCount::Named(_))) {
            cases.insert_str(0, "    cases = given.number()\n    send(cases)\n");
        } else if self.cases.is_none() {
            cases.insert_str(0, "    # The hidden input is one case. For several, read and send their number here, and call play_case in a loop.\n");
        }
        // The reader stores an input's queries in `queries`, but the interactor uses that name to count the
        // solution's queries.
        let lines = self.lines.join("\n").replace("queries", "operations");
        let lines = if lines.is_empty() {
            "    # Read the hidden values from `given`, as in: n = given.number()"
        } else {
            &lines
        };
        // The first replacement fills in the template's query limit, which is declared as `None`.
        INTERACTOR
            .replace(
                "] = None",
                &format!("] = {}", query_limit.map_or("None".into(), |limit| limit.to_string())),
            )
            .replace("    # READ", lines)
            .replace(&format!("    {call}"), &cases)
    }

    /// The loop that makes a `call` for each case. `count` is the expression for a stated number of cases.
    fn for_each_case(&self, count: &str, call: &str) -> String {
        match &self.cases {
            None => format!("    {call}"),
            Some(CaseCount::Named(_)) => format!("    for _ in range({count}):\n        {call}"),
            Some(CaseCount::Until(last)) => {
                format!("    while given.next_line() != {last:?}:\n        {call}")
            }
            Some(CaseCount::UntilEnd) => format!("    while given.next_line():\n        {call}"),
        }
    }
}

/// Collects the Python statements that read one case.
struct Script<'a> {
    bounds: &'a Bounds<'a>,
    format: &'a Format,
    lines: Vec<String>,
}

impl Script<'_> {
    fn line(&mut self, indent: usize, text: &str) {
        self.lines.push(format!("{}{text}", "    ".repeat(indent)));
    }

    /// A variable's name in Python, with `_` appended if the name is reserved.
    fn name(&self, variable: usize) -> String {
        let name = &self.format.variables[variable].name;
        if RESERVED.contains(&&**name) { format!("{name}_") } else { name.clone() }
    }

    /// How deeply a variable's lists are nested in Python, when it is read inside `depth` sequences. The sequences
    /// around a query do not count, since each query is stored as a tuple.
    fn list_depth(&self, variable: usize, depth: usize) -> usize {
        let declared = &self.format.variables[variable];
        if declared.branch.is_some() {
            depth.saturating_sub(self.depth_of_queries())
        } else {
            depth
        }
    }

    /// The number of sequences around the queries.
    fn depth_of_queries(&self) -> usize {
        let in_branches = self.format.variables.iter().filter(|variable| variable.branch.is_some());
        in_branches.map(|variable| variable.sequences.len()).min().unwrap_or(0)
    }

    /// The Python statement that assigns or appends `value` to a variable that is read inside `depth` sequences.
    fn store(&self, variable: usize, depth: usize, value: &str) -> String {
        match self.list_depth(variable, depth) {
            0 => format!("{} = {value}", self.name(variable)),
            depth => format!("{}{}.append({value})", self.name(variable), "[-1]".repeat(depth - 1)),
        }
    }

    /// The Python expression that reads one value of a variable.
    fn read(&self, variable: usize) -> &'static str {
        match self.format.variables[variable].extent {
            Extent::RestOfLine => "given.line()",
            _ if self.bounds.is_word(variable) => "given.word()",
            _ if self.bounds.is_decimal(variable) => "given.decimal()",
            _ => "given.number()",
        }
    }

    /// Adds the code that reads some parts, which stand inside `depth` sequences.
    fn parts(&mut self, parts: &[FormatPart], depth: usize, indent: usize) {
        for part in parts {
            match part {
                FormatPart::Variable(variable)
                    if self.format.variables[*variable].extent != Extent::Unstated =>
                {
                    self.line(indent, &self.store(*variable, depth, self.read(*variable)));
                }
                FormatPart::Sequence(sequence, body) => {
                    self.sequence(*sequence, body, depth, indent)
                }
                FormatPart::Either(branches) => self.either(branches, depth, indent),
                FormatPart::Variable(_) | FormatPart::Tag(_) | FormatPart::EmptyLine => {}
            }
        }
    }

    /// Adds the loop or the list comprehension that reads a sequence.
    fn sequence(&mut self, sequence: usize, body: &[FormatPart], depth: usize, indent: usize) {
        let range = &self.format.sequences[sequence];
        // If the input does not state the length, a sequence on one line runs to the end of that line. Any other runs
        // to the end of the input.
        let header = match (self.expression(&range.from), self.expression(&range.to.plus(1))) {
            (Some(from), Some(end)) => format!("for i{sequence} in range({from}, {end})"),
            _ if range.is_row => "for _ in given.next_line().split()".into(),
            _ => "for _ in iter(given.next_line, \"\")".into(),
        };
        if let [FormatPart::Variable(variable)] = body {
            let list = format!("[{} {header}]", self.read(*variable));
            return self.line(indent, &self.store(*variable, depth, &list));
        }
        let is_query_list = matches!(body, [FormatPart::Either(_)]);
        // Each variable of the loop starts as an empty list. Queries of several kinds share the one list `queries`.
        for (variable, declared) in self.format.variables.iter().enumerate() {
            if declared.sequences.contains(&sequence)
                && !is_query_list
                && declared.extent != Extent::Unstated
            {
                self.line(indent, &self.store(variable, depth, "[]"));
            }
        }
        if is_query_list {
            self.line(indent, "queries = []");
        }
        self.line(indent, &format!("{header}:"));
        self.parts(body, depth + 1, indent + 1);
    }

    /// Adds the code that reads one query of any kind, and appends it to `queries`.
    fn either(&mut self, branches: &[Vec<FormatPart>], depth: usize, indent: usize) {
        self.line(indent, "kind = given.word()");
        for ((number, parts), tag) in (1..).zip(branches).zip(&self.format.tags) {
            self.line(indent, &format!("if kind == {tag:?}:"));
            self.parts(parts, depth, indent + 1);
            let variables = (0..self.format.variables.len())
                .filter(|&variable| self.format.variables[variable].branch == Some(number));
            let values =
                String::from_iter(variables.map(|variable| format!(" {},", self.name(variable))));
            self.line(indent + 1, &format!("queries.append((kind,{values}))"));
        }
    }

    /// Writes a length as a Python expression. Returns `None` if the input does not state that length.
    fn expression(&self, term: &Term) -> Option<String> {
        Some(match (term, term.operator_and_operands()) {
            (Term::Number(number), _) => number.to_string(),
            (Term::Index(sequence), _) => format!("i{sequence}"),
            (Term::Variable(variable, indices), _) => {
                if self.format.variables[*variable].extent == Extent::Unstated {
                    return None;
                }
                self.name(*variable) + &"[-1]".repeat(self.list_depth(*variable, indices.len()))
            }
            (_, (Some(Op::AbsOrLength), [word])) => format!("len({})", self.expression(word)?),
            (_, (Some(Op::Floor), [inner])) => self.expression(inner)?,
            (_, (Some(Op::Arithmetic(operator)), [left, right])) => {
                let operand = |side: &Term| {
                    let text = self.expression(side)?;
                    Some(if matches!(side, Term::Apply(..)) { format!("({text})") } else { text })
                };
                let left = operand(left)?;
                let right = operand(right)?;
                match operator {
                    Operator::Add => format!("{left} + {right}"),
                    Operator::Subtract => format!("{left} - {right}"),
                    Operator::Multiply => format!("{left} * {right}"),
                    Operator::Divide => format!("{left} // {right}"),
                    Operator::Remainder => format!("{left} % {right}"),
                    Operator::Power => format!("{left} ** {right}"),
                    Operator::Min => format!("min({left}, {right})"),
                    Operator::Max => format!("max({left}, {right})"),
                    Operator::Distance => format!("abs({left} - {right})"),
                }
            }
            _ => return None,
        })
    }
}
