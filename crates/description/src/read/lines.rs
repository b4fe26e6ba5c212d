//! The lines of an input, trimmed, and the places where empty ones may stand.

use super::{Complaint, complain};
use crate::Span;

/// Empty lines that a description asks for may be missing at the end, but no more than this many.
const MISSING_AT_END: usize = 1 << 16;

#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: &'a str,
    /// The number of the last line taken.
    pub taken: usize,
    /// At the start, and after rows that the input does not count.
    may_skip_empty: bool,
    missing: usize,
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.taken += 1;
        Some(line.trim_matches(is_blank))
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, taken: 0, may_skip_empty: true, missing: 0 }
    }

    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.chars().all(is_blank)
    }

    /// Takes a line that has words.
    pub fn filled(&mut self, span: Span) -> Result<&'a str, Complaint> {
        if self.is_at_end() {
            self.taken += 1;
            return complain(span, "the input ends too soon");
        }
        let may_skip = std::mem::take(&mut self.may_skip_empty);
        match self.find(|line| !may_skip || !line.is_empty()) {
            Some("") | None => {
                complain(span, "the line is empty; if the format has that, describe it as \"\"")
            }
            Some(line) => Ok(line),
        }
    }

    /// Takes a line whose list or word may have no items.
    pub fn maybe_empty(&mut self) -> &'a str {
        if self.may_skip_empty && self.taken > 0 {
            self.next();
        }
        self.gap()
    }

    /// Takes a line that should be empty. It also ends rows that the input does not count.
    pub fn gap(&mut self) -> &'a str {
        self.may_skip_empty = false;
        self.next().unwrap_or_else(|| {
            self.taken += 1;
            self.missing += 1;
            if self.missing > MISSING_AT_END { "(the end of the input)" } else { "" }
        })
    }

    /// Takes a row of a grid whose rows the input does not count, unless they have ended.
    pub fn uncounted_row(&mut self, is_first: bool) -> Option<&'a str> {
        if is_first && self.may_skip_empty && self.taken > 0 {
            self.next();
        }
        let row = self.clone().next().filter(|row| !row.is_empty());
        self.may_skip_empty = row.is_none();
        row.and_then(|_| self.next())
    }

    /// Takes the next line that has words, if they are these.
    pub fn take_if(&mut self, words: &str) -> bool {
        let mut ahead = self.clone();
        let is_there = ahead
            .filled(Span::default())
            .is_ok_and(|it| it.split_whitespace().eq(words.split(' ')));
        if is_there {
            *self = ahead;
        }
        is_there
    }
}
