//! Reads interactive statements, to describe the hidden input that only the interactor reads.
//!
//! On Codeforces, a *hack* is a test that one contestant writes to break another's solution. So a statement often gives
//! the format of the hidden input as its *format for hacks*. Where a statement has no such part, its Input section is
//! the best guess, although that section leaves out the hidden values.

use crate::text::{Page, sentences};

/// The parts of an interactive statement, as Markdown.
#[derive(Default)]
pub(super) struct InteractiveStatement {
    story: String,
    constraints: String,
    input: String,
    interaction: String,
    hacks: String,
}

/// A section of an interactive statement.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Story,
    Constraints,
    Input,
    Interaction,
    Hacks,
    Other,
}

impl Part {
    /// The part that a heading opens. `title` is the line in lower case, without the markup around it.
    fn of_title(title: &str) -> Option<Self> {
        Some(match title {
            "constraints" => Self::Constraints,
            "input" | "input format" => Self::Input,
            "interaction"
            | "interaction protocol"
            | "input and output"
            | "output"
            | "output format" => Self::Interaction,
            // Matches "hacks" or "input format for hacking".
            _ if regex!(r"^(?:(?:input )?format (?:for|of) )?hack(?:s|ing)?(?: format)?$")
                .is_match(title) =>
            {
                Self::Hacks
            }
            // Matches "examples", "note" or "sample interaction".
            _ if regex!(r"^(?:examples?|notes?|scoring|samples?(?: \w+)?)$").is_match(title) => {
                Self::Other
            }
            _ => return None,
        })
    }
}

/// Whether the statement says "This is an interactive problem" or the like, or has the heading "Interaction".
pub(super) fn is_interactive(markdown: &str) -> bool {
    regex!(r"(?im)\bis an \W*interactive|\b(?:problem|task) is \W*interactive|^\W*(?:sample )?interaction\W*$").is_match(markdown)
}

impl InteractiveStatement {
    pub fn new(markdown: &str) -> Self {
        let mut statement = Self::default();
        let mut part = Part::Story;
        let mut lines = markdown.lines().peekable();
        while let Some(line) = lines.next() {
            let title = line.trim_matches(|sign: char| !sign.is_alphabetic()).to_lowercase();
            // A page's header has "input" above "standard input", and there the word is not a heading.
            let is_in_page_header =
                lines.peek().is_some_and(|next| next.trim_start().starts_with("standard "));
            let heading = Part::of_title(&title).filter(|_| !is_in_page_header);
            part = match heading {
                // Within the samples, "Input" and "Output" only label the two halves of a sample.
                Some(Part::Input | Part::Interaction) if part == Part::Other => part,
                Some(heading) => heading,
                // The format for hacks may start without a heading, as in "to make a hack, use this format".
                None if regex!(r"^(?:in order )?(?:to|for) (?:make (?:a )?)?hack")
                    .is_match(&title) =>
                {
                    Part::Hacks
                }
                // A code block after the format for hacks is a sample, and ends that part.
                None if line.starts_with("```") && part == Part::Hacks => Part::Other,
                None => part,
            };
            let text = match part {
                _ if heading.is_some() => continue,
                Part::Story => &mut statement.story,
                Part::Constraints => &mut statement.constraints,
                Part::Input => &mut statement.input,
                Part::Interaction => &mut statement.interaction,
                Part::Hacks => &mut statement.hacks,
                Part::Other => continue,
            };
            text.extend([line, "\n"]);
        }
        statement
    }

    /// Whether the statement gives a format for hacks, whether or not it can be read. A section on hacks that has no
    /// formula only says that hacks are disabled, or the like.
    pub fn has_format_for_hacks(&self) -> bool {
        self.hacks.contains('$')
    }

    /// A page whose Input section is the format for hacks, if there is one.
    pub fn page_of_hacks(&self) -> Option<Page> {
        let mut format = self.hacks.clone();
        // The format is often an instruction to the hacker, while the prose parser expects a description.
        let rewordings = [
            // Drops "Use the following test format:".
            (regex!(r"(?i)[^.:\n]*\bfollowing (?:\w+ )?format[^.:\n]*[.:]?"), ""),
            (
                regex!(
                    // Matches "To make a hack, print ".
                    r"(?i)(?:in order )?(?:to|for) (?:make (?:a )?)?hack[^,.\n]*, (?:print|output|use|provide) "
                ),
                "The first line contains ",
            ),
            // Matches "the first line of the hack".
            (regex!(r"\b(lines?) of (?:the|a|your) hack\b"), "$1"),
            // Matches "On the second line, print ".
            (regex!(r"\b(?:On|In) (the [^.,]*? lines?),? (?:print|output) "), "In $1 there are "),
            (regex!(r"\b(?:should|must) (contain|consist|form|satisfy)\b"), "${1}s"),
            (regex!(r"\b(?:should|must) be\b"), "is"),
            (regex!(r"\bYou must ensure that\b|\bIt is true that\b"), "It is guaranteed that"),
            // Corrects the verb that an earlier rewording makes of "must satisfy".
            (regex!(r"satisfys"), "satisfies"),
        ];
        for (pattern, replacement) in rewordings {
            format = pattern.replace_all(&format, replacement).into();
        }
        (!format.trim().is_empty()).then(|| self.page(&self.input, &format))
    }

    /// Builds a page whose Input section says what a solution reads first. That is the statement's own Input section,
    /// or else the first sentence of the Interaction section that tells the solution to read something.
    pub fn page_of_input(&self) -> Option<Page> {
        if !self.input.trim().is_empty() {
            return Some(self.page("", &self.input));
        }
        let first_read = regex!(r"(?i)\b(?:read|reading|receive|be fed) (.*\$.*)");
        let values =
            sentences(&self.interaction).find_map(|sentence| first_read.captures(sentence))?;
        Some(self.page("", &format!("The first line contains {}", &values[1])))
    }

    /// The names of lists, such as the `a` of `a_i`, that occur in the format for hacks and have no field in the
    /// description `body`. An interactive problem has no usable sample that could reveal such a gap.
    pub fn missing_lists(&self, body: &str) -> Vec<String> {
        let names =
            regex!(r"\$([a-zA-Z])_").captures_iter(&self.hacks).map(|found| found[1].to_owned());
        let mut missing = Vec::from_iter(names.filter(|name| !body.contains(&format!("{name}:"))));
        missing.sort();
        missing.dedup();
        missing
    }

    /// Builds an ordinary page with `input` as its Input section. A statement may give a value's limits only in the
    /// Interaction section, where the solution reads that value. So that section's sentences about reading are added to
    /// the story, which is the text before the sections.
    fn page(&self, more_story: &str, input: &str) -> Page {
        let Self { story, constraints, interaction, .. } = self;
        // Matches "read an integer", "it is guaranteed" or "the first line contains".
        let is_about_input = |sentence: &&str| {
            regex!(r"(?i)\bread(?:ing)?\b|\bguaranteed\b|\bline (?:\w+ ){0,4}contains\b")
                .is_match(sentence)
        };
        let limits = Vec::from_iter(sentences(interaction).filter(is_about_input)).join("\n");
        Page::new(&format!(
            "{story}\n{more_story}\n{limits}\n## Constraints\n{constraints}\n## Input\n{input}"
        ))
    }

    /// The greatest number of queries that a solution may ask in one case, if the statement gives it as a plain number
    /// and never gives a different one.
    pub fn query_limit(&self) -> Option<u64> {
        // Matches "at most $20$ queries" or "ask 30 questions".
        let limit = regex!(
            r"(?i)(?:at most|no more than|not more than|up to|more than|ask) [$*]*(?:\\\w+\{)?(\d{1,9})[$*}]* (?:such )?(?:queries|questions|guesses|requests)"
        );
        let parts = [&self.story, &self.input, &self.interaction];
        let mut numbers = parts
            .into_iter()
            .flat_map(|part| limit.captures_iter(part))
            .filter_map(|found| found[1].parse().ok());
        let first = numbers.next()?;
        numbers.all(|other| other == first).then_some(first)
    }
}
