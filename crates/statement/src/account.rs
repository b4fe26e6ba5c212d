//! Records each sentence of a statement, the claims that it makes about the input, and what became of it.

use std::fmt;

use crate::alphabet;
use crate::text::on_one_line;

/// What became of a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// The description expresses the sentence.
    Used,
    /// The sentence promises nothing about the input, for the given reason.
    Harmless(&'static str),
    /// The sentence may promise something that the description does not express.
    NotUnderstood,
    /// The sentence may allow outputs that differ from the reference's.
    NeedsChecker,
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Used => write!(f, "used"),
            Self::Harmless(reason) => write!(f, "harmless, since it {reason}"),
            Self::NotUnderstood => write!(f, "not understood"),
            Self::NeedsChecker => write!(f, "needs a checker"),
        }
    }
}

/// A sentence of the statement.
#[derive(Clone, Debug)]
pub struct Sentence {
    /// The sentence's text, with plain signs in place of TeX.
    pub text: String,
    /// What became of the sentence.
    pub fate: Fate,
}

/// How sure we are that a claim is a promise, which is something that the statement guarantees of every input.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Certainty {
    /// The claim is certainly a promise. If it cannot be used, it becomes an open question.
    Promise,
    /// The claim is a promise unless a sample contradicts it, since its sentence may be about something else.
    Mention,
    /// The claim is used if possible, and is otherwise dropped without a question.
    Hint,
    /// The claim is used only if it supplies a bound or an alphabet that would otherwise be guessed from the samples.
    Fallback,
}

/// Something that a sentence may say about the input, as a text that names the variables, such as "a_i is even".
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    /// The index of the claim's sentence in [`Account::sentences`].
    pub sentence: usize,
    pub text: String,
    pub certainty: Certainty,
    /// The part of the sentence to show if the claim is not understood. `None` shows the whole sentence.
    pub excerpt: Option<String>,
    /// Set if the claim is about only one kind of query. It holds the word that such queries begin with, such as the
    /// `2` of `2 l r`.
    pub kind: Option<String>,
    /// Says which variables are meant when several input lines use the same name. A second `x` is written `x†`, with
    /// the mark [`REUSED`](crate::math::REUSED).
    ///
    /// The claim is made once for each inner list. If a list holds `x†`, then `x` in the claim means that second
    /// variable. With no list, the claim is made once, for the names as they are written.
    pub reused_names: Vec<Vec<String>>,
}

impl Claim {
    pub fn new(sentence: usize, text: impl Into<String>, certainty: Certainty) -> Self {
        Self {
            sentence,
            text: text.into(),
            certainty,
            excerpt: None,
            kind: None,
            reused_names: Vec::new(),
        }
    }
}

/// The sentences that have been looked at, and their claims.
#[derive(Clone, Default)]
pub(crate) struct Account {
    /// The sentences, each with a provisional fate. That fate changes later if one of the sentence's claims is used or
    /// becomes an open question.
    pub sentences: Vec<Sentence>,
    pub claims: Vec<Claim>,
}

impl Account {
    /// Adds a sentence unless it is there already, and returns its index.
    pub fn add(&mut self, sentence: &str, fate: Fate) -> usize {
        let text = on_one_line(sentence);
        self.sentences.iter().position(|known| known.text == text).unwrap_or_else(|| {
            self.sentences.push(Sentence { text, fate });
            self.sentences.len() - 1
        })
    }

    /// Adds a sentence that must become an open question, even if its words could be read as a rule.
    pub fn add_question(&mut self, sentence: &str) {
        let index = self.add(sentence, Fate::NotUnderstood);
        // No rule has an empty text, so this claim is never understood.
        self.claims.push(Claim::new(index, "", Certainty::Promise));
    }

    /// Adds a sentence whose whole text is one claim, and certainly a promise. If it has two readings, it becomes an
    /// open question.
    pub fn add_promise(&mut self, sentence: &str) {
        if alphabet::is_ambiguous_guarantee(sentence) {
            return self.add_question(sentence);
        }
        let index = self.add(sentence, Fate::Used);
        self.claims.push(Claim::new(index, sentence, Certainty::Promise));
    }
}
