//! Writing to the terminal. Whatever passes through here stays text, whoever wrote it.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

/// Ordinary text.
pub const PLAIN: Style = Style::new();
/// A pass.
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
/// A warning.
pub const WARY: Style = AnsiColor::Yellow.on_default().bold();
/// A failure or an error.
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// A part of a picture that does not matter.
pub(crate) const DIM: Style = Style::new().dimmed();
/// A part of a picture to look at.
pub(crate) const KEY: Style = AnsiColor::Yellow.on_default().bold().underline();

/// Whether a terminal would obey it, XML forbids it, or it looks like nothing or like a blank.
pub(crate) fn is_invisible(c: char) -> bool {
    let is_format = matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    (is_format || c.is_control() || c.is_whitespace()) && !matches!(c, '\n' | '\t' | ' ')
}

/// Escapes the characters that a terminal would obey or that do not show.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for c in text.chars() {
        if is_invisible(c) {
            printable.extend(c.escape_default());
        } else {
            printable.push(c);
        }
    }
    printable
}

/// Prints a result, with its first line in `style`. A reader that has gone away must not keep us
/// from saving failures and writing reports, so errors are dropped.
pub fn say(style: Style, text: &str) {
    let _ = write_styled(anstream::stdout().lock(), style, text);
}

/// Pieces of text, each in its style.
pub type Styled = Vec<(Style, String)>;

/// Prints a result that has styles of its own.
pub fn say_styled(text: &Styled) {
    let mut out = anstream::stdout().lock();
    let _ = text
        .iter()
        .try_for_each(|(style, piece)| write!(out, "{style}{}{style:#}", printable(piece)));
}

/// Prints progress, or anything else that is no result.
pub fn note(text: &str) {
    let _ = write_styled(anstream::stderr().lock(), PLAIN, text);
}

/// Prints an error with its causes.
pub fn error(error: &anyhow::Error) {
    let _ = write_styled(anstream::stderr().lock(), BAD, &format!("error: {error:#}"));
}

fn write_styled(mut stream: impl Write, style: Style, text: &str) -> io::Result<()> {
    let text = printable(text);
    let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    writeln!(stream, "{style}{first}{style:#}{rest}")
}

/// `1 case`, or `12,000 cases`.
pub fn count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// Indents every line by four blanks.
pub fn indent(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

/// `a 2x3 grid`, or `an 8x8 grid`.
pub(crate) fn grid((rows, columns): (usize, usize)) -> String {
    let digits = rows.to_string();
    let starts_with_vowel =
        digits.starts_with('8') || (digits.len() % 3 == 2 && ["11", "18"].contains(&&digits[..2]));
    format!("{} {rows}x{columns} grid", if starts_with_vowel { "an" } else { "a" })
}
