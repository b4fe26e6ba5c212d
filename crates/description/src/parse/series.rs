//! The arguments of functions of many values: a list, a term with its `for`s, or terms over rounds.

use super::names::{Named, Naming};
use super::tokens::{Token, TokenKind};
use super::types::{Type, Typed};
use super::{Parsed, Parser};
use crate::context::MAX_VARIABLES;
use crate::{Access, Expr, Fold, Loop, Node, Notation, Over, RoundPath, Series, Span};

impl<'a> Parser<'a> {
    /// The tokens from here to the bracket that closes the function, each with its place and depth.
    pub(super) fn arguments(&self) -> impl Iterator<Item = (usize, usize, Token<'a>)> {
        let tokens = self.tokens.iter().copied().enumerate().skip(self.next);
        tokens.scan(0, |depth: &mut usize, (place, token)| {
            *depth = depth.checked_sub((token.is(")") || token.is("]")).into())?;
            let own = *depth;
            *depth += usize::from(token.is("(") || token.is("["));
            Some((place, own, token))
        })
    }

    /// The place of the function's first `for`, which is a name like any other unless `i in` follows.
    pub(super) fn first_for(&self) -> Option<usize> {
        let starts_loop = |place: usize| matches!(&self.tokens[place..], [word, name, keyword, ..] if word.is("for") && name.kind == TokenKind::Name && keyword.is("in"));
        self.arguments().find(|&(place, depth, _)| depth == 0 && starts_loop(place)).map(|it| it.0)
    }

    /// The loops come last, but are parsed first, since the terms name their variables.
    pub(super) fn over_loops(
        &mut self,
        fold: Fold,
        wanted: Option<Type>,
        first_for: usize,
    ) -> Parsed<(Node, Type)> {
        let (start, outer, mut loops) = (self.next, self.variables.len(), Vec::new());
        self.next = first_for;
        while self.eat("for") {
            let name = self.expect_kind(TokenKind::Name, "a name")?;
            self.require_free(name)?;
            self.expect("in")?;
            let first = self.expression(Type::Number)?;
            self.expect("..")?;
            let last = self.expression(Type::Number)?;
            let ends = self.within_64_bits([first, last])?;
            if self.variables.len() == MAX_VARIABLES {
                return self.fail(
                    name.span,
                    format!("at most {MAX_VARIABLES} `for`s stand around a term"),
                );
            }
            loops.push(Loop { variable: self.variables.len(), name: name.span, ends });
            self.variables.push(name.text);
        }
        let end = std::mem::replace(&mut self.next, start);
        let (terms, kind) = self.terms(fold, wanted)?;
        if self.next != first_for {
            return self.expected("`for`");
        }
        self.variables.truncate(outer);
        self.next = end;
        Ok((Node::OfTerms(fold, vec![Series { over: Over::Loops(loops), terms }]), kind))
    }

    /// One term, or for `distinct` a tuple, and the type of the function's value.
    fn terms(&mut self, fold: Fold, wanted: Option<Type>) -> Parsed<(Vec<Expr>, Type)> {
        if fold != Fold::Distinct {
            let term = self.any_expression()?;
            let (term, kind) = match wanted {
                Some(kind) => (self.demand(term, kind)?, kind),
                None => self.numeric(term)?,
            };
            return Ok((vec![term], kind));
        }
        let mut tuple = Vec::new();
        while tuple.is_empty() || self.eat(",") {
            tuple.push(match self.any_expression()? {
                condition @ (_, Type::Truth) => self.demand(condition, Type::Number)?,
                (term, _) => term,
            });
        }
        Ok((tuple, Type::Truth))
    }

    /// The argument of `sum` or `distinct` with no `for`.
    pub(super) fn over_rounds(&mut self, fold: Fold) -> Parsed<(Node, Type)> {
        let (start, first, outer) = (self.next, self.peek().span, self.naming);
        let (mut all, mut kinds, mut error) = (Vec::new(), Vec::new(), None);
        for branch in self.branches_meant() {
            (self.next, self.naming) = (start, Naming::EachRound(branch));
            let parsed = self
                .whole_table(fold)?
                .map_or_else(|| self.terms(fold, None), |(term, kind)| Ok((vec![term], kind)));
            self.naming = outer;
            let (mut terms, kind) = parsed?;
            // A table that is at hand here is folded itself.
            if let [Expr { node: Node::Field(access) | Node::OfItems(Fold::Sum, access), .. }] =
                &terms[..]
                && self.next == start + 1
                && self.description.fields[access.field].shape.is_some()
                && self.is_open(access.path.block)
            {
                return Ok((Node::OfItems(fold, access.clone()), kind));
            }
            match self.path_over(&terms, self.since(first)) {
                Ok(path)
                    if all
                        .iter()
                        .any(|it: &Series| it.path().is_some_and(|it| it.block == path.block)) => {}
                Ok(path) => {
                    all.push(Series { over: Over::Rounds(path), terms: std::mem::take(&mut terms) })
                }
                Err(mistake) => error = Some(mistake),
            }
            kinds.push(kind);
        }
        match error.filter(|_| all.is_empty()) {
            Some(mistake) => Err(mistake),
            None if kinds.iter().all(|kind| *kind == kinds[0]) => {
                Ok((Node::OfTerms(fold, all), kinds[0]))
            }
            None => {
                self.fail(self.since(first), "this has other places in one branch than in another")
            }
        }
    }

    /// The block of each field in the arguments that shares its name, or else just the first block.
    fn branches_meant(&self) -> Vec<usize> {
        let block_of = |field: usize| self.description.fields[field].block;
        let is_shared = |name: &&str| {
            self.fields_named(name).nth(1).is_some()
                && !self.fields_named(name).any(|it| self.is_open(block_of(it)))
        };
        let names = self.arguments().filter(|it| it.2.kind == TokenKind::Name).map(|it| it.2.text);
        let mut blocks = Vec::from_iter(
            names.filter(is_shared).flat_map(|it| self.fields_named(it)).map(block_of),
        );
        blocks.sort_unstable();
        blocks.dedup();
        if blocks.is_empty() { vec![0] } else { blocks }
    }

    /// The term for a table that is the only argument, if one is.
    fn whole_table(&mut self, fold: Fold) -> Parsed<Option<Typed>> {
        let (name, fields) = (self.peek(), &self.description.fields);
        let field = self
            .field_named(name.text)
            .filter(|_| name.kind == TokenKind::Name && self.ahead(1).is(")"));
        let Some(field) = field.filter(|&field| fields[field].shape.is_some()) else {
            return Ok(None);
        };
        if fold == Fold::Sum && fields[field].alphabet().is_some() {
            return self.fail(name.span, "symbols have no sum; use `count` or `len`");
        }
        let access = Access { field, path: RoundPath::at(fields[field].block) };
        self.take();
        Ok(Some(match fold {
            Fold::Sum => {
                (Expr { node: Node::OfItems(fold, access), span: name.span }, Type::Number)
            }
            _ => (Expr { node: Node::Field(access), span: name.span }, Type::Truth),
        }))
    }

    /// The rounds in which terms have their values, from where they stand.
    fn path_over(&self, terms: &[Expr], span: Span) -> Parsed<RoundPath> {
        let needed = Vec::from_iter(terms.iter().flat_map(Expr::needed_blocks));
        let (description, block) = (&self.description, needed.iter().copied().max().unwrap_or(0));
        if block == 0 || !needed.iter().all(|&it| description.is_within(block, it)) {
            return self.fail(span, "expected a grid, list or word, the fields of one `repeat`, or a term with its `for`");
        }
        Ok(self.path_to(block))
    }

    /// All rounds of a block from here. Inside it, those are the rounds of its nearest `repeat`.
    pub(super) fn path_to(&self, block: usize) -> RoundPath {
        let mut outward = self.description.ancestry(block);
        let within = match self.is_open(block) {
            true => outward.skip_while(|&it| self.description.is_branch(it)).nth(1),
            false => outward.find(|&it| self.is_open(it)),
        };
        RoundPath { within: within.unwrap_or(0), ..RoundPath::at(block) }
    }

    /// Takes a list: a table, or a field in the rounds of one `repeat`.
    pub(super) fn list(&mut self) -> Parsed<Named> {
        let mut named = self.access(true)?;
        let field = &self.description.fields[named.access.field];
        if named.unindexed > 0 || field.shape.is_some() {
            return Ok(named);
        }
        if !named.access.path.is_here()
            || !self.is_open(field.block)
            || self.description.blocks[field.block].repeat.is_none()
        {
            return self.fail(named.span, "expected a grid, list or word, but this is one value");
        }
        (named.access.path, named.unindexed) = (self.path_to(field.block), 1);
        Ok(named)
    }

    /// Takes a list of whole numbers.
    pub(super) fn numbers(&mut self) -> Parsed<Access> {
        let named = self.list()?;
        let field = &self.description.fields[named.access.field];
        let levels = named.unindexed + usize::from(field.shape.is_some());
        if levels > 1
            || field.alphabet().is_some()
            || field.is_grid()
            || field.notation != Notation::Whole
        {
            return self
                .fail(named.span, "expected a list of whole numbers, or a number of one `repeat`");
        }
        Ok(named.access)
    }

    /// The only argument of `len`, `min`, `max` or `sorted`.
    pub(super) fn over_list(&mut self, fold: Fold, function: &str) -> Parsed<(Node, Type)> {
        let Named { access, unindexed, span } = self.list()?;
        let (field, name) = (&self.description.fields[access.field], self.quote(span));
        let kind = if fold == Fold::Sorted { Type::Truth } else { Type::Number };
        let is_extreme = matches!(fold, Fold::Min | Fold::Max);
        let (term, item) =
            self.value_of(Access { field: access.field, path: RoundPath::at(field.block) }, span);
        if is_extreme && (field.alphabet().is_some() || field.notation != Notation::Whole) {
            self.demand((term.clone(), item), Type::Number)?;
        }
        if unindexed == 0 {
            return Ok((Node::OfItems(fold, access), kind));
        }
        let is_listed = self.description.blocks[field.block].is_list();
        let is_flat =
            field.shape.is_none() || (field.is_word() && (is_listed || fold == Fold::Sorted));
        if is_flat && (unindexed == 1 || is_extreme) {
            return Ok((
                Node::OfTerms(
                    fold,
                    vec![Series { over: Over::Rounds(access.path), terms: vec![term] }],
                ),
                kind,
            ));
        }
        let outer = self.description.ancestry(field.block).nth(unindexed - 1).unwrap_or(0);
        let count =
            self.description.blocks[outer].counts().last().map_or("n", |it| self.quote(it.span));
        let (each, all) = (
            format!("{function}({name}[i])"),
            if count.contains("..") { count.into() } else { format!("1..{count}") },
        );
        let whole = match fold {
            Fold::Len if count.contains("..") => format!("sum(1 for i in {all})"),
            Fold::Len => count.into(),
            Fold::Sorted => format!("all({each} for i in {all})"),
            _ => format!("{function}({each} for i in {all})"),
        };
        self.fail(span, format!("`{function}({name})` could be about one round or about all; write `{each}` or `{whole}`"))
    }
}
