//! Cuts one line of a description into tokens.

use crate::{Mistake, Span};

/// It bounds how deep an expression can get without brackets.
const MAX_TOKENS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TokenKind {
    Name,
    /// Digits, with any fraction and exponent.
    Number,
    /// Its text is what stands between the quotes.
    Quoted,
    Mark,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    /// Whether it is this name or mark.
    pub fn is(&self, text: &str) -> bool {
        self.kind != TokenKind::Quoted && self.text == text
    }
}

const MARKS: [&str; 21] = [
    "..", "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", "{",
    "}", ",", ":",
];

/// What people write out of habit, and what to write instead.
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
) -> Result<Vec<Token<'_>>, Mistake> {
    let mut tokens = Vec::new();
    loop {
        let rest = source[start..end].trim_start();
        start = end - rest.len();
        let span = |length| Span { start, end: start + length };
        let word = |rest: &str| {
            rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())
        };
        let (kind, length) = match rest.chars().next() {
            None | Some('#') => (TokenKind::End, 0),
            Some(quote @ ('"' | '\'')) => match rest[1..].find(quote) {
                Some(length) => (TokenKind::Quoted, length + 2),
                None => {
                    let cause =
                        "the quote is not closed; there are no escapes, so write \" as '\"'";
                    return Err(Mistake::new(source, span(rest.len()), cause));
                }
            },
            Some('0'..='9') => (TokenKind::Number, number_length(rest)),
            Some(first) if first.is_alphabetic() || first == '_' => (TokenKind::Name, word(rest)),
            Some(first) => match MARKS.iter().find(|mark| rest.starts_with(**mark)) {
                Some(mark) => (TokenKind::Mark, mark.len()),
                None => {
                    let cause = match HABITS.iter().find(|habit| rest.starts_with(habit.0)) {
                        Some((habit, ours)) => format!("write `{ours}` for `{habit}`"),
                        None => format!("{first:?} means nothing here"),
                    };
                    return Err(Mistake::new(source, span(first.len_utf8()), cause));
                }
            },
        };
        if tokens.len() > MAX_TOKENS {
            let cause = format!("a line has at most {MAX_TOKENS} words and signs");
            return Err(Mistake::new(source, span(length), cause));
        }
        let text = if kind == TokenKind::Quoted { &rest[1..length - 1] } else { &rest[..length] };
        tokens.push(Token { kind, text, span: span(length) });
        if kind == TokenKind::End {
            return Ok(tokens);
        }
        start += length;
    }
}

/// Takes in letters too, so that `1e9` and `2n` are one word that the parser can explain.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let goes_on = |at: usize| {
        let has_digit_next = bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
        bytes[at].is_ascii_alphanumeric()
            || bytes[at] == b'_'
            || (bytes[at] == b'.' && has_digit_next && bytes[at - 1] != b'.')
            || (bytes[at] == b'-' && has_digit_next && bytes[at - 1].eq_ignore_ascii_case(&b'e'))
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}
