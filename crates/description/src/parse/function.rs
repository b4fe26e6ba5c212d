//! Parses the functions of rules, such as `count` and `connected`.
//!
//! A function such as `sum` is a [`Fold`]: it evaluates a *term* many times, and reduces the values to one.

use super::expression::zero;
use super::tokens::{Token, TokenKind};
use super::types::Type;
use super::{Parsed, Parser, Position};
use crate::{
    Access, Expr, Fold, GraphRule, Node, Notation, Number, Operator, Over, RoundPath, Routes,
    Series, Set, Span, WordForm,
};

const FUNCTIONS: [&str; 20] = [
    "min",
    "max",
    "abs",
    "len",
    "count",
    "sum",
    "total",
    "all",
    "any",
    "distinct",
    "sorted",
    "prime",
    "border",
    "connected",
    "reaches",
    "simple",
    "tree",
    "acyclic",
    "unique",
    "balanced",
];

/// The kinds of field, which are written like calls but are not functions.
const KINDS: [&str; 6] = ["grid", "list", "word", "text", "oneof", "decimal"];

impl Parser<'_> {
    /// Parses a call. A costly call that would be evaluated many times with the same result is
    /// wrapped in [`Node::Cached`].
    pub(super) fn function(&mut self) -> Parsed<(Node, Type)> {
        let name = self.take();
        self.take();
        let (node, kind) = match self.first_for() {
            Some(first_for) if FUNCTIONS.contains(&name.text) => self.with_for(name, first_for)?,
            _ => self.without_for(name)?,
        };
        self.expect(")")?;
        let expr = Expr { node, span: self.span_since(name.span) };
        let is_cheap = matches!(
            expr.node,
            Node::Constant(_)
                | Node::Arithmetic(..)
                | Node::Total { .. }
                | Node::Prime(_)
                | Node::OfItems(Fold::Len, _)
        );
        // The call may be evaluated again with the same result in two situations. It depends only on an outer block,
        // and so is the same in each round of the current one. Or it is nested in a larger expression, such as a
        // `for`.
        let is_repeated =
            expr.block() < self.current() || (self.depth > 1 && self.is_open(expr.block()));
        // A call that uses the variable of an enclosing `for` changes at each step, and so cannot be cached.
        let uses_outer_loop_variable = expr.descendants().any(|inner| match inner.node {
            Node::Variable(variable) => variable < self.variables.len(),
            _ => false,
        });
        Ok((
            if is_repeated && !is_cheap && !uses_outer_loop_variable {
                Node::Cached(expr.block(), expr.into())
            } else {
                expr.node
            },
            kind,
        ))
    }

    /// Parses the arguments of a call that has a `for`, at the token index `first_for`.
    fn with_for(&mut self, name: Token, first_for: usize) -> Parsed<(Node, Type)> {
        let (fold, term_type) = match name.text {
            "all" => (Fold::All, Some(Type::Truth)),
            "any" => (Fold::Any, Some(Type::Truth)),
            "count" => (Fold::Sum, Some(Type::Truth)),
            "sum" => (Fold::Sum, None),
            "min" => (Fold::Min, Some(Type::Number)),
            "max" => (Fold::Max, Some(Type::Number)),
            "distinct" => (Fold::Distinct, None),
            _ => {
                return self.fail(
                    self.tokens[first_for].span,
                    "`for` may only be used in `all`, `any`, `count`, `sum`, `min`, `max` or `distinct`",
                );
            }
        };
        let (node, kind) = self.over_loops(fold, term_type, first_for)?;
        Ok((node, if name.is("count") { Type::Number } else { kind }))
    }

    /// Parses the arguments of a call that has no `for`.
    fn without_for(&mut self, name: Token) -> Parsed<(Node, Type)> {
        // The first separator tells overloads apart, such as `min(a)` and `min(a, b)`.
        let first_separator = self
            .arguments()
            .find(|(_, depth, token)| *depth == 0 && (token.is(",") || token.is("..")))
            .map(|(_, _, token)| token.text);
        Ok(match (name.text, first_separator) {
            ("min", None) => self.over_list(Fold::Min, name.text)?,
            ("max", None) => self.over_list(Fold::Max, name.text)?,
            ("len", _) => self.over_list(Fold::Len, name.text)?,
            ("sorted", _) => self.over_list(Fold::Sorted, name.text)?,
            ("sum", _) => self.over_rounds(Fold::Sum)?,
            ("distinct", _) => self.over_rounds(Fold::Distinct)?,
            ("min", _) => (self.extreme(Operator::Min)?, Type::Number),
            ("max", _) => (self.extreme(Operator::Max)?, Type::Number),
            ("abs", _) => {
                let inner = self.any_expression()?;
                (self.combine(Operator::Distance, zero(name.span), inner)?.0.node, Type::Number)
            }
            ("count", _) if self.peek().kind == TokenKind::Quoted => {
                (self.count_of_branches()?, Type::Number)
            }
            ("count", _) => (self.count()?, Type::Number),
            ("total", _) => self.total(name.span)?,
            ("prime", _) => (Node::Prime(self.expression(Type::Number)?.into()), Type::Truth),
            ("simple", _) => (self.graph(GraphRule::Simple)?, Type::Truth),
            ("acyclic", _) => (self.graph(GraphRule::Acyclic)?, Type::Truth),
            ("tree", Some("..")) => (self.graph(GraphRule::Tree)?, Type::Truth),
            ("connected", Some("..")) => (self.graph(GraphRule::Connected)?, Type::Truth),
            ("reaches", Some("..")) => (self.routes()?, Type::Truth),
            ("unique", _) => (self.unique()?, Type::Truth),
            ("balanced", _) => (self.balanced()?, Type::Truth),
            ("tree", _) => return self.expected("the vertices first, as in `tree(1..N, u, v)`"),
            ("connected", _) if self.has_arguments_of_a_graph() => {
                return self.expected("a range of vertices first, as in `connected(1..N, u, v)`");
            }
            ("border", _) => {
                let grid = self.table_name()?;
                let set = self.set(grid.field)?;
                (Node::Border(grid, set), Type::Truth)
            }
            ("connected", _) => {
                let grid = self.table_name()?;
                (
                    Node::Connected { of: self.set(grid.field)?, diagonal: self.diagonal()?, grid },
                    Type::Truth,
                )
            }
            ("reaches", _) => {
                let grid = self.table_name()?;
                let sets =
                    [self.set(grid.field)?, self.set(grid.field)?, self.set(grid.field)?].into();
                (Node::Reaches { grid, sets, diagonal: self.diagonal()? }, Type::Truth)
            }
            ("all" | "any", _) => {
                return self.fail(
                    name.span,
                    format!("this needs a `for`, as in `{}(a[i] > 0 for i in 1..n)`", name.text),
                );
            }
            (kind, _) if KINDS.contains(&kind) => {
                return self
                    .fail(name.span, "this declares a variable, and cannot be used as a number");
            }
            _ => return self.unknown(name, "function", FUNCTIONS.into_iter().chain(KINDS)),
        })
    }

    /// Parses the two or more arguments of `min(a, b, …)` or `max(a, b, …)`.
    fn extreme(&mut self, operator: Operator) -> Parsed<Node> {
        let mut result = self.any_expression()?;
        self.expect(",")?;
        loop {
            let next = self.any_expression()?;
            result = self.combine(operator, result, next)?;
            if !self.eat(",") {
                return Ok(result.0.node);
            }
        }
    }

    /// Parses a reference to one grid, list or word.
    fn table_name(&mut self) -> Parsed<Access> {
        let named = self.access(false)?;
        if self.description.fields[named.access.field].shape.is_none() {
            let cause = "expected a grid, list or word, but this is a number; a graph's vertices come first, as in `connected(1..N, u, v)`";
            return self.fail(named.span, cause);
        }
        self.single(named)
    }

    /// Parses the arguments of `count(list, set)`.
    fn count(&mut self) -> Parsed<Node> {
        let named = self.list()?;
        let field = named.access.field;
        let span = named.span;
        let access = match &self.description.fields[field] {
            described if described.shape.is_some() => self.single(named)?,
            described if matches!(described.notation, Notation::Decimal(_)) => {
                return self.fail(
                    span,
                    "to count decimals, give a condition, as in `count(x[i] < 0.5 for i in 1..n)`",
                );
            }
            _ => named.access,
        };
        let set = self.set(field)?;
        let alphabet = self.description.fields[field].alphabet();
        // Counting every character that a word may have gives its length, so such a call becomes `len`. Generators
        // can choose a length in advance, whereas they could meet a count only by adjusting the word afterwards.
        let is_length = match (&set, alphabet) {
            (Set::Symbols(bits), Some(alphabet)) => {
                alphabet.symbols.iter().all(|symbol| bits >> symbol & 1 == 1)
            }
            _ => false,
        };
        Ok(if is_length && self.description.fields[field].is_word() {
            Node::OfItems(Fold::Len, access)
        } else {
            Node::Count(access, set)
        })
    }

    /// Parses the arguments of `count("a", "b")`, which are the first words of the branches whose
    /// rounds are counted.
    fn count_of_branches(&mut self) -> Parsed<Node> {
        let mut series = Vec::new();
        while series.is_empty() || self.eat(",") {
            let word = self.expect_kind(TokenKind::Quoted, "the first word of a branch")?;
            let blocks = &self.description.blocks;
            let is_meant = |&block: &usize| {
                self.description.is_branch(block) && blocks[block].tag() == Some(word.text)
            };
            let Some(branch) = (0..blocks.len()).rfind(is_meant) else {
                return self
                    .fail(word.span, "no earlier branch of an `either` begins with this word");
            };
            series.push(Series {
                over: Over::Rounds(self.path_to(branch)),
                terms: vec![Expr::number(1, word.span)],
            });
        }
        Ok(Node::OfTerms(Fold::Sum, series))
    }

    /// Parses the arguments of `simple`, `acyclic`, `tree` or a graph's `connected`.
    fn graph(&mut self, rule: GraphRule) -> Parsed<Node> {
        let names_vertices = matches!(rule, GraphRule::Tree | GraphRule::Connected);
        let vertices = if names_vertices { self.vertices()? } else { Vec::new() };
        Ok(Node::Graph { rule, vertices, ends: self.ends()? })
    }

    /// Parses the arguments of `reaches(1..n, u, v, start, goal)`, where the last two may be left
    /// out.
    fn routes(&mut self) -> Parsed<Node> {
        let mut vertices = self.vertices()?;
        let ends = self.ends()?;
        let mut routes = Routes::AllToAll;
        // Each optional argument narrows the rule: first the start, and then the goal.
        for narrower in [Routes::OneToAll, Routes::OneToOne] {
            if self.eat(",") {
                vertices.push(self.expression(Type::Number)?);
                routes = narrower;
            }
        }
        Ok(Node::Graph { rule: GraphRule::Reaches(routes), vertices, ends })
    }

    /// Whether a call of `connected` looks like `connected(n, u, v)`. A call for a grid can have
    /// three arguments too, but then has a quoted set or the word `diagonal` among them.
    fn has_arguments_of_a_graph(&self) -> bool {
        let commas = self.arguments().filter(|(_, depth, token)| *depth == 0 && token.is(","));
        let is_for_grid = |token: Token| token.kind == TokenKind::Quoted || token.is("diagonal");
        commas.count() == 2 && !self.arguments().any(|(_, _, token)| is_for_grid(token))
    }

    /// Parses a graph's range of vertices and the comma after it, as in `1..n,`.
    fn vertices(&mut self) -> Parsed<Vec<Expr>> {
        let least = self.expression(Type::Number)?;
        self.expect("..")?;
        let greatest = self.expression(Type::Number)?;
        self.expect(",")?;
        Ok(self.within_64_bits([least, greatest])?.into())
    }

    /// Parses the two lists that hold the ends of a graph's edges, as in `u, v`.
    fn ends(&mut self) -> Parsed<Box<[Access; 2]>> {
        let start = self.numbers()?;
        self.expect(",")?;
        Ok([start, self.numbers()?].into())
    }

    /// Parses the arguments of `unique(a, b, …)`.
    fn unique(&mut self) -> Parsed<Node> {
        let mut accesses = Vec::<Access>::new();
        while accesses.is_empty() || self.eat(",") {
            let named = self.access(true)?;
            let field = &self.description.fields[named.access.field];
            if field.alphabet().is_some() || field.notation != Notation::Whole {
                return self.fail(named.span, "expected whole numbers: one, a list or a grid");
            }
            accesses.push(named.access);
        }
        Ok(Node::Unique(accesses))
    }

    /// Parses the argument of `balanced(s)`.
    fn balanced(&mut self) -> Parsed<Node> {
        let named = self.access(false)?;
        let field = &self.description.fields[named.access.field];
        if !field.is_word()
            || field.alphabet().is_some_and(|alphabet| alphabet.brackets().is_empty())
        {
            return self.fail(
                named.span,
                "expected a word that has brackets among its characters, such as \"()\"",
            );
        }
        Ok(Node::Form(WordForm::Balanced, self.single(named)?))
    }

    /// Parses a comma, and then a set of items that `field` may hold.
    fn set(&mut self, field: usize) -> Parsed<Set> {
        self.expect(",")?;
        let first = self.peek();
        if let Notation::Words(_) = self.description.fields[field].notation {
            let word = self.expect_kind(TokenKind::Quoted, "a word in quotes")?;
            let index = self.index_of_word(field, word.text, word.span)?;
            return Ok(Set::Numbers(Vec::from_iter(
                index.map(|index| Expr::number(index as Number, word.span)),
            )));
        }
        if self.description.fields[field].alphabet().is_none() {
            let least = self.expression(Type::Number)?;
            let greatest = self.eat("..").then(|| self.expression(Type::Number)).transpose()?;
            return Ok(Set::Numbers([least].into_iter().chain(greatest).collect()));
        }
        if first.kind == TokenKind::Quoted && first.text.is_empty() {
            self.take();
            return Ok(Set::Symbols(0));
        }
        let is_range = self.ahead(1).is("..");
        let symbols = self.symbols()?;
        if !is_range {
            self.check_symbols(field, &symbols, first.span)?;
        }
        Ok(Set::Symbols(symbols.iter().fold(0, |bits, symbol| bits | 1 << symbol)))
    }

    /// Parses an optional `, diagonal`, and says whether it was there.
    fn diagonal(&mut self) -> Parsed<bool> {
        if self.eat(",") { self.expect("diagonal").map(|()| true) } else { Ok(false) }
    }

    /// Parses the argument of `total`, the sum of a term over all cases.
    fn total(&mut self, span: Span) -> Parsed<(Node, Type)> {
        if self.position != Position::Rule || !self.variables.is_empty() {
            return self.fail(
                span,
                "`total` may only be used in a `require` line, and not inside another `total` or a `for`",
            );
        }
        self.position = Position::Total;
        let (term, kind) = self.any_expression().and_then(|term| self.numeric(term))?;
        self.position = Position::Rule;
        // The term must have one value for each case, and not one for each round of a `repeat` within the case.
        if term.block() > self.description.case_block.unwrap_or(0) {
            return self
                .fail(term.span, "this has a value for each repetition; write `total(sum(…))`");
        }
        // If the input's cases are stored as the rounds of a `repeat`, the total is an ordinary sum over those
        // rounds.
        if let Some(block) = self.description.case_block {
            let over = Over::Rounds(RoundPath { within: 0, ..RoundPath::at(block) });
            return Ok((Node::OfTerms(Fold::Sum, vec![Series { over, terms: vec![term] }]), kind));
        }
        self.description.totals.push(term.clone());
        Ok((Node::Total { place: self.description.totals.len() - 1, term: term.into() }, kind))
    }
}
