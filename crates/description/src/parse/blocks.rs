//! What opens and closes a block: `repeat`, `either`, `or`, and the lists that are blocks.

use super::tokens::{Token, TokenKind};
use super::{Parsed, Parser};
use crate::{Block, Element, Expr, Operator, Repeat, Size, Span};

/// Past these, a description is no longer a few lines.
const MAX_BLOCKS: usize = 200;
const MAX_NESTING: usize = 8;

impl<'a> Parser<'a> {
    /// The innermost open block.
    pub(super) fn current(&self) -> usize {
        self.open.last().map_or(0, |it| it.0)
    }

    pub(super) fn is_open(&self, block: usize) -> bool {
        block == 0 || self.open.iter().any(|it| it.0 == block)
    }

    /// What the next line is added to.
    pub(super) fn elements(&mut self) -> &mut Vec<Element> {
        let current = self.current();
        &mut self.description.blocks[current].elements
    }

    /// Opens a block in which `index` names the round, and gives its place.
    pub(super) fn open_block(
        &mut self,
        span: Span,
        repeat: Option<Repeat>,
        index: Option<&'a str>,
    ) -> Parsed<usize> {
        let (place, next) = (self.description.blocks.len(), self.description.fields.len());
        if place > MAX_BLOCKS || self.open.len() > MAX_NESTING {
            return self.fail(span, format!("a description has at most {MAX_BLOCKS} blocks, nested at most {MAX_NESTING} deep"));
        }
        let block = Block {
            parent: self.current(),
            repeat,
            elements: Vec::new(),
            fields: next..next,
            span,
        };
        self.description.blocks.push(block);
        self.open.push((place, index));
        Ok(place)
    }

    /// Takes `i in a..b`, if that comes.
    pub(super) fn index_range(&mut self, is_list: bool) -> Parsed<Option<(Repeat, &'a str)>> {
        if self.peek().kind != TokenKind::Name || !self.ahead(1).is("in") {
            return Ok(None);
        }
        let name = self.take();
        self.require_free(name)?;
        self.take();
        let [first, last] = self.range()?;
        let span = first.span.to(last.span);
        let count = match first.constant() {
            Some(first) => last.by(Operator::Subtract, first - 1),
            None => last.with(Operator::Subtract, first.clone()).by(Operator::Add, 1),
        };
        let count = self.checked_length(Expr { span, ..count.by(Operator::Max, 0) })?;
        Ok(Some((Repeat { count: Size::Stated(count), first, is_list }, name.text)))
    }

    pub(super) fn repeat(&mut self, keyword: Token) -> Parsed<()> {
        let (repeat, index) = match self.index_range(false)? {
            Some((repeat, index)) => (repeat, Some(index)),
            None => (Repeat::from_one(Size::Stated(self.length()?), keyword.span, false), None),
        };
        let span = self.since(keyword.span);
        self.expect("{")?;
        let next = self.description.blocks.len();
        self.elements().push(Element::Repeat(next));
        self.open_block(span, Some(repeat), index).map(drop)
    }

    pub(super) fn either(&mut self, keyword: Token) -> Parsed<()> {
        self.elements().push(Element::Either(Vec::new()));
        self.branch(keyword)
    }

    /// `either` and `or` both open one.
    pub(super) fn branch(&mut self, keyword: Token) -> Parsed<()> {
        self.expect("{")?;
        let next = self.description.blocks.len();
        match self.elements().last_mut() {
            Some(Element::Either(branches)) => branches.push(next),
            _ => return self.fail(keyword.span, "`or` follows the `}` of an `either`"),
        }
        self.open_block(keyword.span, None, None).map(drop)
    }

    pub(super) fn close_block(&mut self) -> Parsed<()> {
        let (brace, place) = (self.take(), self.current());
        if place == 0 || Some(place) == self.description.case_block {
            return self.fail(brace.span, "no `repeat` or `either` is open");
        }
        self.require_whole_either()?;
        self.open.pop();
        let (blocks, block) = (&self.description.blocks, &self.description.blocks[place]);
        if block.repeat.is_some() {
            let is_empty = block.fields.is_empty() && blocks.len() == place + 1;
            return if is_empty {
                self.fail(block.span, "this `repeat` has no field")
            } else {
                Ok(())
            };
        }
        let Some(tag) = block.tag() else {
            return self.fail(
                block.span,
                "a branch begins with the word that tells it apart, as in `{ \"1\"  x: 1..9 }`",
            );
        };
        let siblings = match blocks[block.parent].elements.last() {
            Some(Element::Either(branches)) => &branches[..],
            _ => &[],
        };
        if siblings.iter().any(|&other| other != place && blocks[other].tag() == Some(tag)) {
            return self.fail(
                block.span,
                format!("another branch begins with {tag:?}; each needs a first word of its own"),
            );
        }
        Ok(())
    }

    /// Anything but an `or` ends an `either`, which by then needs a second branch.
    pub(super) fn require_whole_either(&self) -> Parsed<()> {
        let blocks = &self.description.blocks;
        match blocks[self.current()].elements.last() {
            Some(Element::Either(branches)) if branches.len() < 2 => {
                self.fail(blocks[branches[0]].span, "this `either` needs an `or { … }` after it")
            }
            _ => Ok(()),
        }
    }
}

impl Repeat {
    /// One whose rounds are counted from 1.
    pub(super) fn from_one(count: Size, span: Span, is_list: bool) -> Self {
        Self { count, first: Expr::number(1, span), is_list }
    }
}
