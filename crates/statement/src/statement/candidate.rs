//! Holds a layout and its constraints to the samples.

use gridcheck_description::Description;

use super::facts::{Direction, Facts};
use super::format::Format;
use super::meaning::Interpreter;
use super::text::shown;
use super::write::{self, Body};

/// One reading of a statement.
pub(super) struct Reading {
    pub body: String,
    /// What it leaves out or guesses.
    pub unknown: Vec<String>,
}

/// A layout that fits the samples.
pub(super) struct Candidate<'a> {
    pub format: Format,
    pub samples: &'a [&'a str],
    pub direction: Option<Direction>,
    /// How many constraints may be tried one by one.
    pub tries: usize,
}

impl Candidate<'_> {
    pub fn reading(&self, constraints: &[String]) -> Option<Reading> {
        let mut interpreter = Interpreter::new(self.format.long_names());
        let claims = Vec::from_iter(constraints.iter().map(|it| interpreter.understand(it)));
        let mut facts = Facts::of_each(&claims, &self.format);
        let body = self.body(facts.iter().flatten()).or_else(|| self.sift(&mut facts))?;
        let unknown =
            constraints.iter().zip(&facts).filter(|it| it.1.is_none()).map(|it| shown(it.0));
        let guessed = (!body.guessed.is_empty()).then(|| {
            format!("the limits of {}, which are guessed from the samples", body.guessed.join(", "))
        });
        Some(Reading { unknown: unknown.chain(guessed).collect(), body: body.text })
    }

    /// Drops the facts that the language cannot say, or that a sample contradicts.
    fn sift(&self, facts: &mut [Option<Facts>]) -> Option<Body> {
        let mut order = Vec::from_iter((0..facts.len()).filter(|&at| facts[at].is_some()));
        order.sort_by_key(|&at| facts[at].as_ref().map(Facts::order));
        let (mut kept, mut body) = (Vec::new(), self.body([].into_iter())?);
        for (tries, at) in order.into_iter().enumerate() {
            kept.push(at);
            match (tries < self.tries)
                .then(|| self.body(kept.iter().flat_map(|&it| &facts[it])))
                .flatten()
            {
                Some(better) => body = better,
                None => facts[kept.pop()?] = None,
            }
        }
        Some(body)
    }

    /// The description with these facts, if it loads and takes the samples.
    fn body<'f>(&self, facts: impl Iterator<Item = &'f Facts>) -> Option<Body> {
        let mut all = Facts::default();
        facts.for_each(|it| all.join(it));
        [true, false].into_iter().find_map(|with_grids| {
            let body = write::body(&self.format, &all, self.direction, with_grids)?;
            let description = Description::parse(&body.text).ok()?;
            self.samples.iter().all(|it| description.read(it).is_ok()).then_some(body)
        })
    }
}
