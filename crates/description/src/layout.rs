//! A case's layout as a tree of lines, repeats and alternatives, and the one walk over it.
//!
//! Reading, writing, checking, drawing, enumerating and resizing are each a [`Walker`].

use std::ops::Range;

use super::{Description, Expr, Round, Size, Slot, Span};

/// Lines that come together, once in each of the block's *rounds*. The first block is the whole
/// case, and every other comes after the one that it stands in.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The block that it stands in.
    pub parent: usize,
    /// How often it comes. With none it is the case, or a branch of an `either`.
    pub repeat: Option<Repeat>,
    /// What one round has. A list has only its field.
    pub elements: Vec<Element>,
    /// Its fields, and those of the blocks in it.
    pub fields: Range<usize>,
    /// Where it was opened.
    pub span: Span,
}

/// What makes a block a `repeat`, or a list whose items differ by more than a table's can.
#[derive(Clone, Debug)]
pub struct Repeat {
    /// Its rounds, in each round of its parent.
    pub count: Size,
    /// The index of the first.
    pub first: Expr,
    /// Whether its rounds are items on one line.
    pub is_list: bool,
}

/// A child of a block.
#[derive(Clone, Debug)]
pub enum Element {
    /// A line.
    Line(Line),
    /// The block at this place in the description.
    Repeat(usize),
    /// One of these blocks.
    Either(Vec<usize>),
}

/// A line of the input, or all rows of a grid.
#[derive(Clone, Debug)]
pub struct Line {
    /// It is empty for an empty line.
    pub parts: Vec<Part>,
    /// Where it was described.
    pub span: Span,
}

/// A piece of a line.
#[derive(Clone, Debug)]
pub enum Part {
    /// The field at this place in the description.
    Field(usize),
    /// The block at this place.
    List(usize),
    /// One word that never changes.
    Literal(String),
}

impl Block {
    /// Whether it is a list.
    pub fn is_list(&self) -> bool {
        self.repeat.as_ref().is_some_and(|repeat| repeat.is_list)
    }

    /// The expressions of its count.
    pub fn counts(&self) -> &[Expr] {
        self.repeat.as_ref().map_or(&[], |repeat| repeat.count.exprs())
    }

    /// The word that it begins with, as every branch does.
    pub fn tag(&self) -> Option<&str> {
        let Element::Line(line) = self.elements.first()? else { return None };
        if let Part::Literal(word) = line.parts.first()? { Some(word) } else { None }
    }
}

/// What a walk does at each place. It makes the choices, and calls `walk` to go on below them.
pub trait Walker<'a>: Sized {
    /// Why it ends early.
    type Halt;

    /// Walks the rounds that a `repeat` or list has in the round `outer`.
    fn repeat(
        &mut self,
        block: usize,
        outer: Round,
        walk: impl Fn(&mut Self, Round) -> Result<(), Self::Halt>,
    ) -> Result<(), Self::Halt>;

    /// Walks one of the branches.
    fn either(
        &mut self,
        branches: &[usize],
        outer: Round,
        walk: impl Fn(&mut Self, Round) -> Result<(), Self::Halt>,
    ) -> Result<(), Self::Halt>;

    /// Walks the parts of a line.
    fn line(
        &mut self,
        _line: &Line,
        _round: Round,
        walk: impl Fn(&mut Self) -> Result<(), Self::Halt>,
    ) -> Result<(), Self::Halt> {
        walk(self)
    }

    /// Meets a number or table.
    fn field(&mut self, slot: Slot) -> Result<(), Self::Halt>;

    /// Meets a word that never changes.
    fn literal(&mut self, _word: &'a str, _line: &Line) -> Result<(), Self::Halt> {
        Ok(())
    }
}

impl Description {
    /// Takes the walker through one case, in the order of its text.
    pub fn walk<'a, W: Walker<'a>>(&'a self, walker: &mut W) -> Result<(), W::Halt> {
        self.walk_round(walker, Round::CASE)
    }

    fn walk_round<'a, W: Walker<'a>>(
        &'a self,
        walker: &mut W,
        round: Round,
    ) -> Result<(), W::Halt> {
        let block = &self.blocks[round.block];
        if block.is_list() {
            return walker.field(round.slot(block.fields.start));
        }
        let below = |walker: &mut W, inner| self.walk_round(walker, inner);
        block.elements.iter().try_for_each(|element| match element {
            Element::Repeat(block) => walker.repeat(*block, round, below),
            Element::Either(branches) => walker.either(branches, round, below),
            Element::Line(line) => walker.line(line, round, |walker| {
                line.parts.iter().try_for_each(|part| match part {
                    Part::Field(field) => walker.field(round.slot(*field)),
                    Part::List(block) => walker.repeat(*block, round, below),
                    Part::Literal(word) => walker.literal(word, line),
                })
            }),
        })
    }

    /// A block, the one that it stands in, and so on up to the case.
    pub fn ancestry(&self, block: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(block), |&it| (it > 0).then(|| self.blocks[it].parent))
    }

    /// Whether a block is `outer`, or stands in it.
    pub fn is_within(&self, block: usize, outer: usize) -> bool {
        self.ancestry(block).any(|it| it == outer)
    }

    /// Whether a block is a branch of an `either`.
    pub fn is_branch(&self, block: usize) -> bool {
        block > 0 && self.blocks[block].repeat.is_none()
    }

    /// Every line, block by block.
    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        let elements = self.blocks.iter().flat_map(|block| &block.elements);
        elements.filter_map(|it| if let Element::Line(line) = it { Some(line) } else { None })
    }
}
