//! Shortens a program's text for a message.

/// The first `most` characters of a text, with an ellipsis if there are more.
pub fn clip(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}
