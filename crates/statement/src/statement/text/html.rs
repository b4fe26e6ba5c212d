//! Turns HTML into the Markdown that says the same.

use std::borrow::Cow;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

/// Classes of what is no part of the statement: another language, buttons, and drawn formulas.
const UNWANTED: [&str; 9] = [
    "lang-ja",
    "btn-copy",
    "div-btn-copy",
    "input-output-copier",
    "katex-html",
    "MathJax",
    "MathJax_Preview",
    "MathJax_SVG",
    "MathJax_CHTML",
];

/// A page flows as a browser shows it. Markdown keeps its lines, and loses the tags among them.
/// It is `None` if that has more than so many bytes.
pub(super) fn to_markdown(text: &str, most: usize) -> Option<String> {
    let is_page = regex!(r"(?i)<(?:html|h[1-6]|pre|section)[ >]").is_match(text)
        && !regex!(r"(?m)^(?:```|#+ +\**Input)").is_match(text);
    (is_page || text.len() <= most).then_some(())?;
    // In Markdown, `a<b` opens no tag.
    let tags = regex!(
        r"</?(?:br|p|span|div|section|ul|ol|li|var|code|sub|sup|strong|em|font|details|summary|img)(?: +[a-z]+=[^<>\n]*)? ?/?>|(<)"
    );
    let text = match is_page {
        true => Cow::Borrowed(text),
        false => tags.replace_all(text, |it: &regex_lite::Captures| {
            it.get(1).map_or(&it[0], |_| "&lt;").to_owned()
        }),
    };
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Markdown { is_flowing: is_page, ..Markdown::default() };
    for token in Tokenizer::new_with_emitter(&*text, emitter).flatten() {
        match token {
            Token::StartTag(tag) => page.open(&tag),
            Token::EndTag(tag) => page.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(words) => page.words(&String::from_utf8_lossy(&words)),
            _ => {}
        }
    }
    Some(page.text).filter(|it| it.len() <= most)
}

#[derive(Default)]
struct Markdown {
    text: String,
    is_flowing: bool,
    is_preformatted: bool,
    /// The element that is being left out, and how many of its name are open.
    unwanted: Option<(String, usize)>,
    lists: usize,
}

impl Markdown {
    fn open(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name);
        let attribute = |key: &str| {
            tag.attributes.get(key.as_bytes()).map_or("".into(), |it| String::from_utf8_lossy(it))
        };
        if let Some((unwanted, depth)) = &mut self.unwanted {
            return *depth += usize::from(*unwanted == name);
        }
        let is_unwanted = match &*name {
            "script" => !attribute("type").starts_with("math/tex"),
            // MathML comes with its source, as an annotation.
            "style" | "title" | "mrow" | "mi" | "mn" => true,
            _ => attribute("class").split(' ').any(|it| UNWANTED.contains(&it)),
        };
        if is_unwanted {
            return self.unwanted = Some((name.into(), 1));
        }
        match &*name {
            "pre" => {
                self.is_preformatted = true;
                self.text += "\n```\n";
            }
            "br" => self.text.push('\n'),
            "ul" | "ol" => self.lists += 1,
            "li" => self.text += if self.lists > 1 { "\n  - " } else { "\n- " },
            "h2" | "h3" | "h4" => self.text += "\n## ",
            "sub" => self.text += "_{",
            "sup" => self.text += "^{",
            name => self.edge(name),
        }
    }

    fn close(&mut self, name: &str) {
        if let Some((unwanted, depth)) = &mut self.unwanted {
            *depth -= usize::from(unwanted == name);
            self.unwanted.take_if(|it| it.1 == 0);
            return;
        }
        match name {
            "pre" => {
                self.is_preformatted = false;
                self.text += "\n```\n";
            }
            "ul" | "ol" => self.lists = self.lists.saturating_sub(1),
            "sub" | "sup" => self.text.push('}'),
            name => self.edge(name),
        }
    }

    /// What stands at both ends of an element.
    fn edge(&mut self, name: &str) {
        match name {
            "var" | "script" | "annotation" => self.text.push('$'),
            "code" | "tt" if !self.is_preformatted => self.text.push('`'),
            "p" | "div" | "section" | "tr" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"
                if self.is_flowing && !self.text.ends_with('\n') && !self.text.ends_with("- ") =>
            {
                self.text.push('\n')
            }
            _ => {}
        }
    }

    fn words(&mut self, words: &str) {
        if self.unwanted.is_some() {
        } else if self.is_flowing && !self.is_preformatted {
            let words = words.replace(['\n', '\t'], " ");
            self.text += if self.text.ends_with('\n') { words.trim_start() } else { &words };
        } else {
            self.text += words;
        }
    }
}
