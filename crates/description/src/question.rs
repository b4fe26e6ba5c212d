//! Open questions: the comments in a description that mark a sentence of the problem's statement which the
//! description does not yet cover, such as `# not understood: The graph is planar.`

/// Lines that show the syntax of a description, each with the keywords of the questions that it may help with. The
/// first entry with a keyword in the question is used.
///
/// Keywords cannot tell what a question really means, so an example must not look like its answer. Each has names that
/// statements rarely use, and a comment that says what it means.
const EXAMPLES: [(&[&str], &str); 20] = [
    (
        &["which words", "one of", "either"],
        "items: list(size, oneof(\"left\", \"right\"))  # each item is one of these words",
    ),
    (&["the limits of"], "size: 1..2*10^5  # an integer from 1 to 200,000"),
    (&["the samples, which"], "samples \"FOLDER\"  # a folder of .in and .ans files"),
    (
        &["the input format", "the hidden input"],
        "items: list(size, 1..10^9)  # a line of `size` integers",
    ),
    (&["tree"], "require tree(1..size, from, to)  # the edges form a tree"),
    (&["cycle", "acyclic"], "require acyclic(from, to)  # the directed edges form no cycle"),
    (
        &["loop", "multiple edges", "simple", "at most one road", "at most one edge"],
        "require simple(from, to)  # there is no loop and no repeated edge",
    ),
    (
        &["reach", "route", "path"],
        "require reaches(1..size, from, to, 1, size)  # a path leads from the first vertex to the last",
    ),
    (&["connected"], "require connected(1..size, from, to)  # the graph is connected"),
    (&["bracket", "parenthes"], "require balanced(letters)  # the brackets match"),
    (
        &["sorted", "order", "increasing", "decreasing"],
        "require sorted(items)  # the items never decrease",
    ),
    (
        &["distinct", "different", "permutation", "same", "unique"],
        "require distinct(items)  # no two items are equal",
    ),
    (&["exactly", "at least one"], "require count(letters, \"S\") == 1  # there is exactly one S"),
    (
        &["at least", "contains"],
        "require count(letters, \"S\") >= size  # there are at least `size` letters S",
    ),
    (&["sum ", "total"], "require sum(items) <= 10^6  # the items add up to at most a million"),
    (&["even", "odd", "divisible"], "require size % 2 == 0  # the size is even"),
    (
        &["exist", "there will be", "there is", "solution"],
        "require any(x * x == size for x in 1..1000)  # some x meets the condition",
    ),
    (&["i < j"], "require sorted(items) and distinct(items)  # the items increase"),
    (&["≠"], "require all(from[i] != to[i] for i in 1..size-1)  # two values differ on every line"),
    (&["_i"], "require all(items[i] <= size for i in 1..size)  # a limit on every item"),
];

/// The example for a question that has none of the keywords.
const GENERAL_EXAMPLE: &str = "require size >= 2  # any condition on the input's values";

/// The kind of fact that a description lacks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QuestionKind {
    /// The statement makes a promise that no rule states, so a generated input may be invalid.
    NotUnderstood,
    /// The statement allows several answers, so an output that differs may still be right.
    NeedsChecker,
}

impl QuestionKind {
    /// The words that start a comment of this kind.
    pub const fn prefix(self) -> &'static str {
        match self {
            Self::NotUnderstood => "# not understood:",
            Self::NeedsChecker => "# needs a checker:",
        }
    }
}

/// A comment that asks the user to complete the description.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenQuestion {
    /// The kind of fact that the description lacks.
    pub kind: QuestionKind,
    /// The comment's line in the description, counted from 1.
    pub line: usize,
    /// The sentence of the statement that raises the question.
    pub text: String,
}

impl OpenQuestion {
    /// A line of some other description, which shows the syntax that an answer to this question is likely to need.
    pub fn example(&self) -> &'static str {
        let text = self.text.to_lowercase();
        let has_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
        match self.kind {
            QuestionKind::NeedsChecker if has_any(&["error", "precision", "decimal", "near"]) => {
                "output within 1e-6  # the allowed absolute or relative error"
            }
            QuestionKind::NeedsChecker => "checker \"FILE\"  # a program that judges each output",
            QuestionKind::NotUnderstood => EXAMPLES
                .iter()
                .find(|(keywords, _)| has_any(keywords))
                .map_or(GENERAL_EXAMPLE, |(_, example)| example),
        }
    }

    /// The questions in the text of a description, in their order there.
    pub fn all_in(description: &str) -> Vec<Self> {
        let parse = |(line, comment): (usize, &str)| {
            [QuestionKind::NotUnderstood, QuestionKind::NeedsChecker].into_iter().find_map(|kind| {
                let text = comment.trim().strip_prefix(kind.prefix())?;
                Some(Self { kind, line, text: text.trim().into() })
            })
        };
        (1..).zip(description.lines()).filter_map(parse).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Description;

    #[test]
    fn every_example_is_a_valid_line() {
        let fields = [
            "size: 2..9",
            "items: list(size, 1..9)",
            "letters: word(size, \"()S\")",
            "repeat size-1 { from: 1..size  to: 1..size }",
        ];
        for example in EXAMPLES.iter().map(|(_, example)| *example).chain([GENERAL_EXAMPLE]) {
            // An example that declares a field takes the place of the field with its name.
            let name = example.split(' ').next().unwrap();
            let mut lines = fields.to_vec();
            match fields.iter().position(|field| field.starts_with(name)) {
                Some(index) => lines[index] = example,
                None => lines.push(example),
            }
            let error = Description::parse(&lines.join("\n")).err();
            assert!(error.is_none(), "{example}: {error:?}");
        }
    }
}
