//! Cuts one line of a description into tokens.

use crate::{DescriptionError, Span};

/// The advice for a user who has tried to escape a quote with a backslash.
const NO_ESCAPES: &str = "there are no escapes, so write \" as '\"'";

/// The most tokens on a line. A long chain such as `1+1+1+…` makes a deep expression tree without any brackets, and
/// this limit bounds that depth.
const MAX_TOKENS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TokenKind {
    Name,
    /// A number in digits, with an optional fraction and exponent.
    Number,
    /// A string in quotes. The token's text leaves the quotes out.
    Quoted,
    /// An operator or a punctuation mark.
    Mark,
    /// The end of the line, or the start of a comment.
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    /// Whether the token is the name or mark `text`. A quoted string never matches.
    pub fn is(&self, text: &str) -> bool {
        self.kind != TokenKind::Quoted && self.text == text
    }
}

/// The operators and punctuation marks. A mark comes before any shorter one that it starts with.
const MARKS: [&str; 21] = [
    "..", "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", "{",
    "}", ",", ":",
];

/// Operators and characters that people bring from other languages or from pasted text, each with what to write
/// instead.
const HABITS: [(&str, &str); 11] = [
    ("&&", "and"),
    ("||", "or"),
    ("!", "not"),
    ("=", "=="),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("…", ".."),
    ("“", "\""),
    ("−", "-"),
];

/// The tokens of the line at `span`, with an `End` after them.
pub(super) fn of_line(
    source: &str,
    Span { mut start, end }: Span,
) -> Result<Vec<Token<'_>>, DescriptionError> {
    let mut tokens = Vec::new();
    loop {
        let rest = source[start..end].trim_start();
        start = end - rest.len();
        let span = |length| Span { start, end: start + length };
        let name_length = |rest: &str| {
            rest.find(|character: char| !character.is_alphanumeric() && character != '_')
                .unwrap_or(rest.len())
        };
        let (kind, length) = match rest.chars().next() {
            None | Some('#') => (TokenKind::End, 0),
            Some(quote @ ('"' | '\'')) => match rest[1..].find(quote) {
                Some(length) => (TokenKind::Quoted, length + 2),
                None => {
                    let cause = format!("the quote is not closed; {NO_ESCAPES}");
                    return Err(DescriptionError::new(source, span(rest.len()), cause));
                }
            },
            Some('0'..='9') => (TokenKind::Number, number_length(rest)),
            Some(first) if first.is_alphabetic() || first == '_' => {
                (TokenKind::Name, name_length(rest))
            }
            Some(first) => match MARKS.iter().find(|mark| rest.starts_with(**mark)) {
                Some(mark) => (TokenKind::Mark, mark.len()),
                None => {
                    let cause = match HABITS.iter().find(|(habit, _)| rest.starts_with(habit)) {
                        Some((habit, ours)) => format!("write `{ours}` instead of `{habit}`"),
                        None if first == '\\' => NO_ESCAPES.into(),
                        None => format!("unexpected character {first:?}"),
                    };
                    return Err(DescriptionError::new(source, span(first.len_utf8()), cause));
                }
            },
        };
        if tokens.len() > MAX_TOKENS {
            let cause = format!("a line may have at most {MAX_TOKENS} tokens");
            return Err(DescriptionError::new(source, span(length), cause));
        }
        let text = if kind == TokenKind::Quoted { &rest[1..length - 1] } else { &rest[..length] };
        tokens.push(Token { kind, text, span: span(length) });
        if kind == TokenKind::End {
            return Ok(tokens);
        }
        start += length;
    }
}

/// The length of the number that `text` starts with. Letters are included, so that `1e9` and `2n`
/// are single tokens for which the parser can give a clear error.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    // A `.` belongs to the number in `0.5` but not in `1..5`, and a `-` only in an exponent such as `1e-6`.
    let is_in_number = |index: usize| {
        let has_digit_next = bytes.get(index + 1).is_some_and(u8::is_ascii_digit);
        bytes[index].is_ascii_alphanumeric()
            || bytes[index] == b'_'
            || (bytes[index] == b'.' && has_digit_next && bytes[index - 1] != b'.')
            || (bytes[index] == b'-'
                && has_digit_next
                && bytes[index - 1].eq_ignore_ascii_case(&b'e'))
    };
    (1..bytes.len()).find(|&index| !is_in_number(index)).unwrap_or(bytes.len())
}
