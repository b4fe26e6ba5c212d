//! Parses a line of fields, such as `n: 1..9  a: list(n, 0..1)`.
//!
//! A *symbol* is one character of a word or grid. A *long number* is an integer whose range does not fit 64 bits,
//! and is stored as a word of digits.

use super::tokens::{Token, TokenKind};
use super::types::{Type, in_units};
use super::{Parsed, Parser};
use crate::Operator::{Add, Multiply};
use crate::{
    Access, Alphabet, Comparison, Domain, Element, Expr, Field, Fold, Line, MAX_ITEMS, Node,
    Notation, Number, Part, Places, Repeat, Role, RoundPath, Shape, Size, WordForm,
};

/// The most fields in a description. That is ample, since a description is meant to be only a few lines long.
const MAX_FIELDS: usize = 200;

/// What a field holds.
pub(super) type FieldKind = (Domain, Notation, Option<Shape>);

impl<'a> Parser<'a> {
    /// Parses the fields and quoted words of one line, and adds the line to the current block.
    pub(super) fn field_line(&mut self) -> Parsed<()> {
        let first = self.peek().span;
        let mut parts = Vec::new();
        while parts.is_empty() || !(self.peek().kind == TokenKind::End || self.peek().is("}")) {
            if self.peek().kind != TokenKind::Quoted {
                parts.push(self.field()?);
                continue;
            }
            parts
                .extend(self.take().text.split_whitespace().map(|word| Part::Literal(word.into())));
            // A `""` alone describes an empty line.
            if parts.is_empty() {
                break;
            }
        }
        for (index, part) in parts.iter().enumerate() {
            self.check_position(part, index, parts.len())?;
        }
        let span = self.span_since(first);
        self.description.layout_bytes += span.end - span.start;
        self.elements().push(Element::Line(Line { parts, span }));
        Ok(())
    }

    /// Checks that `part` may be at `index` on a line of `part_count` parts.
    fn check_position(&self, part: &Part, index: usize, part_count: usize) -> Parsed<()> {
        let is_alone = part_count == 1;
        let is_last = index + 1 == part_count;
        let blocks = &self.description.blocks;
        let fields = &self.description.fields;
        // A part is open-ended if only the end of the line shows where it stops. That is so for a `text`, for a list
        // whose length is a range, and for a word whose range of lengths starts at 0.
        let (field, is_open_ended) = match *part {
            Part::Literal(_) => return Ok(()),
            Part::List(block) => {
                (&fields[blocks[block].fields.start], blocks[block].counts().len() == 2)
            }
            Part::Field(field) => {
                let is_open_ended = |shape: &Shape| match &shape.sizes[1] {
                    Size::Free([least, _]) => shape.spaced || least.constant() == Some(0),
                    Size::Stated(_) => false,
                };
                let field = &fields[field];
                (field, field.is_text() || field.shape.as_ref().is_some_and(is_open_ended))
            }
        };
        if field.is_grid() && !is_alone {
            return self.fail(field.span, "a grid must be alone on its line");
        }
        if is_open_ended && !is_last {
            return self.fail(
                field.span,
                "this has no fixed length, so it must be the last value on its line. Values are separated by spaces; for other separators, describe the whole line as one `text`, and give a --generator and a --validator",
            );
        }
        Ok(())
    }

    /// Parses `NAME:`, and checks that the name is not taken.
    pub(super) fn new_name(&mut self) -> Parsed<Token<'a>> {
        if self.peek().kind != TokenKind::Name || !self.ahead(1).is(":") {
            let is_block = ["either", "repeat"].iter().any(|keyword| self.peek().is(keyword));
            return self.expected(if is_block {
                "a variable; `repeat` and `either` must begin a new line"
            } else {
                "a variable, such as `n: 1..10`"
            });
        }
        let name = self.take();
        self.take();
        self.require_unused_name(name)?;
        Ok(name)
    }

    /// Whether one of `kinds` comes next, followed by an opening parenthesis.
    fn sees_kind(&self, kinds: &[&str]) -> bool {
        kinds.iter().any(|kind| self.peek().is(kind)) && self.ahead(1).is("(")
    }

    /// Parses one field. A list becomes a table if its items are plain numbers that all have the same bounds. Any
    /// other list becomes a block with one round for each item.
    fn field(&mut self) -> Parsed<Part> {
        let name = self.new_name()?;
        if !self.sees_kind(&["list"]) {
            return self.item(name).map(Part::Field);
        }
        let start = self.next;
        let keyword = self.take();
        self.take();
        let (repeat, index) = match self.index_range(true)? {
            Some((repeat, index)) => {
                self.expect(",")?;
                (repeat, Some(index))
            }
            None => (Repeat::from_one(self.size()?, keyword.span, true), None),
        };
        if self.sees_kind(&["grid", "list", "text"]) {
            return self.fail(
                self.peek().span,
                "an item must be a number or a word; for several lines, use `grid` or `repeat`",
            );
        }
        // Look ahead to see whether the items are long numbers, and then go back.
        let item_start = self.next;
        let is_long = self.long_range().is_some();
        self.next = item_start;
        if index.is_none() && !is_long && !self.sees_kind(&["word", "oneof", "decimal"]) {
            self.next = start;
            let kind = self.table()?;
            return self.add_field(name, kind).map(Part::Field);
        }
        let block = self.open_block(name.span, Some(repeat), index)?;
        let field = self.item(name)?;
        self.expect(")")?;
        self.description.fields[field].span = self.span_since(name.span);
        self.require_non_empty_words(field)?;
        self.open.pop();
        Ok(Part::List(block))
    }

    /// Parses what follows `NAME:` for any field but a list, or the kind of a list's items. Adds the field, and
    /// returns its index.
    fn item(&mut self, name: Token) -> Parsed<usize> {
        if let Some(range) = self.long_range() {
            let field = self.add_field(name, self.long_number(name, &range)?)?;
            self.require_form(field, WordForm::LongNumber);
            self.require_long_bounds(field, range);
            return Ok(field);
        }
        let kind = self.kind()?;
        let field = self.add_field(name, kind)?;
        if self.description.fields[field].is_text() {
            self.require_form(field, WordForm::Trimmed);
        }
        Ok(field)
    }

    /// Adds the rule that a word has the given form, such as having no space at either end.
    fn require_form(&mut self, field: usize, form: WordForm) {
        let access = Access { field, path: RoundPath::at(self.current()) };
        self.add_rule(Expr {
            node: Node::Form(form, access),
            span: self.description.fields[field].span,
        });
    }

    /// Requires each word of a list to have at least one symbol, since an empty word could not be
    /// told from no word.
    fn require_non_empty_words(&mut self, field: usize) -> Parsed<()> {
        // The first size is the word's one row, and the second is its least length. A number has no sizes.
        let Some(least) = self.description.fields[field].sizes().nth(1).cloned() else {
            return Ok(());
        };
        if least.constant() == Some(0) {
            return self.fail(least.span, "a word in a list cannot be empty");
        }
        if least.constant().is_none() {
            let access = Access { field, path: RoundPath::at(self.current()) };
            let length = Expr { node: Node::OfItems(Fold::Len, access), span: least.span };
            self.add_rule(Expr::number(1, least.span).compared(Comparison::AT_MOST, length));
        }
        Ok(())
    }

    /// Adds a field to the current block, and returns its index.
    fn add_field(&mut self, name: Token, (domain, notation, shape): FieldKind) -> Parsed<usize> {
        let span = self.span_since(name.span);
        let index = self.description.fields.len();
        let block = self.current();
        if index == MAX_FIELDS {
            return self
                .fail(span, format!("a description may have at most {MAX_FIELDS} variables"));
        }
        for block in Vec::from_iter(self.description.ancestry(block)) {
            self.description.blocks[block].fields.end += 1;
        }
        let name = name.text.into();
        let role = Role::Free;
        self.description.fields.push(Field {
            name,
            span,
            block,
            domain,
            notation,
            shape,
            role,
            extremes: None,
        });
        Ok(index)
    }

    /// Parses what a field holds, unless it is a list or a long number.
    fn kind(&mut self) -> Parsed<FieldKind> {
        if self.sees_kind(&["grid", "word", "text"]) {
            self.table()
        } else if self.sees_kind(&["oneof"]) {
            self.oneof()
        } else if self.sees_kind(&["decimal"]) {
            self.decimal()
        } else {
            Ok((Domain::Numbers(self.range()?), Notation::Whole, None))
        }
    }

    /// Parses `oneof("a", "b", …)`.
    fn oneof(&mut self) -> Parsed<FieldKind> {
        let span = self.take().span;
        let mut words = Vec::<String>::new();
        self.take();
        while words.is_empty() || self.eat(",") {
            if self.peek().kind == TokenKind::Number {
                return self.expected(
                    "a word in quotes (`oneof` cannot mix words with ranges of numbers)",
                );
            }
            let word = self.expect_kind(TokenKind::Quoted, "a word in quotes")?;
            if word.text.is_empty()
                || word.text.contains(|character: char| {
                    character.is_whitespace() || character == '\u{feff}'
                })
                || words.iter().any(|earlier| earlier == word.text)
            {
                return self.fail(
                    word.span,
                    "each choice must be one word with no space, and must be listed only once",
                );
            }
            words.push(word.text.into());
        }
        self.expect(")")?;
        let ends = [0, words.len() - 1].map(|end| Expr::number(end as Number, span));
        Ok((Domain::Numbers(ends), Notation::Words(words), None))
    }

    /// Parses `decimal(least..greatest, places)`, and encodes its bounds as [`Places`] explains.
    fn decimal(&mut self) -> Parsed<FieldKind> {
        // Skip `decimal` and `(`.
        self.next += 2;
        let least = self.any_outermost().and_then(|bound| self.numeric(bound))?;
        self.expect("..")?;
        let greatest = self.any_outermost().and_then(|bound| self.numeric(bound))?;
        self.expect(",")?;
        let start = self.peek().span;
        let fewest = self.outermost(Type::Number)?.constant();
        let most = if self.eat("..") { self.outermost(Type::Number)?.constant() } else { fewest };
        // 10^18 is the largest power of ten that fits 64 bits.
        let places = match fewest.zip(most) {
            Some((fewest @ 0.., most @ ..=18)) if fewest <= most => {
                Places { fewest: fewest as u32, most: most as u32 }
            }
            _ => {
                return self.fail(
                    self.span_since(start),
                    "expected 0 to 18 decimal places, as in `3` or `0..3`",
                );
            }
        };
        self.expect(")")?;
        // A bound with more places than the field is rounded inwards. `in_units` rounds down, so the lower bound is
        // negated before and after it. Each value has `spellings` stored numbers, one for each count of places, and
        // the range runs from the first of the lower bound's to the last of the upper bound's.
        let least = in_units((least.0.apply_constant(Multiply, -1), least.1), places.most)
            .apply_constant(Multiply, -places.spellings());
        let greatest = in_units(greatest, places.most)
            .apply_constant(Multiply, places.spellings())
            .apply_constant(Add, places.spellings() - 1);
        Ok((
            Domain::Numbers(self.checked_range([least, greatest])?),
            Notation::Decimal(places),
            None,
        ))
    }

    /// Parses `grid(…)`, `word(…)`, `text(…)` or a `list(…)` of plain numbers.
    fn table(&mut self) -> Parsed<FieldKind> {
        let kind = self.take();
        self.take();
        let is_grid = kind.is("grid");
        let one = Size::Stated(Expr::number(1, kind.span));
        let sizes = [if is_grid { self.size()? } else { one }, self.size()?];
        let has_symbols = kind.is("word")
            || kind.is("text")
            || (is_grid && self.peek().kind == TokenKind::Quoted);
        let domain = if has_symbols {
            let mut symbols = self.symbols()?;
            symbols.extend(kind.is("text").then_some(b' '));
            Domain::Symbols(Alphabet { symbols, ..Alphabet::default() })
        } else {
            Domain::Numbers(self.range()?)
        };
        let is_spaced = is_grid && has_symbols && self.eat(",");
        if is_spaced {
            self.expect("spaced")?;
        }
        self.expect(")")?;
        Ok((
            domain,
            Notation::Whole,
            Some(Shape { sizes, is_grid, spaced: is_spaced || !has_symbols }),
        ))
    }

    /// Parses a size, which is a length or a range of lengths, and the comma after it.
    fn size(&mut self) -> Parsed<Size> {
        let least = self.length()?;
        let size =
            if self.eat("..") { Size::Free(self.range_from(least)?) } else { Size::Stated(least) };
        self.expect(",")?;
        Ok(size)
    }

    pub(super) fn length(&mut self) -> Parsed<Expr> {
        let length = self.outermost(Type::Number)?;
        self.checked_length(length)
    }

    /// Refuses a constant length that is negative or larger than [`MAX_ITEMS`].
    pub(super) fn checked_length(&self, length: Expr) -> Parsed<Expr> {
        if length.constant().is_some_and(|value| !(0..=MAX_ITEMS as Number).contains(&value)) {
            return self.fail(length.span, format!("a size must be from 0 to {MAX_ITEMS}"));
        }
        Ok(length)
    }

    pub(super) fn range(&mut self) -> Parsed<[Expr; 2]> {
        let least = self.outermost(Type::Number)?;
        self.expect("..")?;
        self.range_from(least)
    }

    /// Parses the upper bound of a range whose lower bound and `..` have been consumed.
    fn range_from(&mut self, least: Expr) -> Parsed<[Expr; 2]> {
        let ends = [least, self.outermost(Type::Number)?];
        self.checked_range(ends)
    }

    pub(super) fn within_64_bits(&self, ends: [Expr; 2]) -> Parsed<[Expr; 2]> {
        match ends.iter().find(|end| end.constant().is_some_and(|value| i64::try_from(value).is_err())) {
            Some(end) => self.fail(end.span, "this range does not fit in 64 bits. A longer integer must be non-negative and have simple bounds, as in `1..10^100`. For a `decimal`, use fewer decimal places or a fixed number of them"),
            None => Ok(ends),
        }
    }

    /// Refuses a constant range that is empty or does not fit 64 bits.
    fn checked_range(&self, ends: [Expr; 2]) -> Parsed<[Expr; 2]> {
        let ends = self.within_64_bits(ends)?;
        if ends[0].constant().zip(ends[1].constant()).is_some_and(|(least, most)| least > most) {
            return self.fail(ends[0].span.to(ends[1].span), "this range is empty");
        }
        Ok(ends)
    }

    /// Parses a set of symbols, written as `".#"` or `"a".."z"`, and drops duplicates.
    pub(super) fn symbols(&mut self) -> Parsed<Vec<u8>> {
        let first = self.expect_kind(TokenKind::Quoted, "characters in quotes, such as \".#\"")?;
        let mut listed = first.text.as_bytes().to_vec();
        if self.eat("..") {
            let last = self.expect_kind(TokenKind::Quoted, "the last character in quotes")?;
            let (&[from], &[to]) = (&listed[..], last.text.as_bytes()) else {
                return self.fail(
                    self.span_since(first.span),
                    "each end of a range must be one character",
                );
            };
            listed = (from..=to).collect();
        }
        if listed.is_empty() || !listed.iter().all(u8::is_ascii_graphic) {
            return self.fail(
                self.span_since(first.span),
                "expected one or more ASCII characters, and no space. Only `text` has spaces, and they need not be listed, as in text(n, \"!\"..\"~\")",
            );
        }
        let mut is_seen = [false; 128];
        listed.retain(|&symbol| !std::mem::replace(&mut is_seen[usize::from(symbol)], true));
        Ok(listed)
    }
}
