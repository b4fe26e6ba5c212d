//! The types of expressions, and the type checking of operators.

use super::{Parsed, Parser, Position};
use crate::arithmetic::OVERFLOW;
use crate::{Comparison, Expr, Node, Notation, Number, Operator, Span};

/// The most places of a decimal, so that the value 1, scaled by `10^places`, fits 128 bits.
const MAX_PLACES: u32 = 36;

/// An expression with its type.
pub(super) type Typed = (Expr, Type);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    Number,
    /// A decimal with the given number of places. Its value is scaled by `10^places`.
    Decimal(u32),
    /// One character of a word or grid.
    Symbol,
    Word,
    /// A *long number*, which is a whole number that may not fit 64 bits.
    Long,
    /// A condition, whose value is 0 or 1.
    Truth,
}

impl Type {
    fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Decimal(_) => {
                "a decimal, which can only be added, subtracted, multiplied and compared"
            }
            Self::Symbol => "one character",
            Self::Word => "a word",
            Self::Long => {
                "a number beyond 64 bits, which can only be compared with another or with a constant"
            }
            Self::Truth => "a condition",
        }
    }

    pub fn places(self) -> u32 {
        if let Self::Decimal(places) = self { places } else { 0 }
    }
}

/// Converts a number or decimal to a whole count of units of `10^-places`, rounding down.
pub(super) fn in_units((expr, kind): Typed, places: u32) -> Expr {
    let operator = if places < kind.places() { Operator::Divide } else { Operator::Multiply };
    expr.apply_constant(operator, Number::pow(10, places.abs_diff(kind.places())))
}

impl Parser<'_> {
    /// Unwraps an expression of the type `wanted`, and refuses any other.
    pub(super) fn require_type(&self, (expr, found): Typed, wanted: Type) -> Parsed<Expr> {
        if found == wanted {
            return Ok(expr);
        }
        self.fail(expr.span, format!("expected {}, but this is {}", wanted.name(), found.name()))
    }

    /// Accepts a number or a decimal, and refuses any other type.
    pub(super) fn numeric(&self, typed: Typed) -> Parsed<Typed> {
        match typed.1 {
            Type::Decimal(_) => Ok(typed),
            _ => Ok((self.require_type(typed, Type::Number)?, Type::Number)),
        }
    }

    /// The type of a value with `places` places, which is a whole number if there are none.
    pub(super) fn decimal_type(&self, places: u32, span: Span) -> Parsed<Type> {
        if places > MAX_PLACES {
            return self.fail(span, format!("this has more than {MAX_PLACES} decimal places"));
        }
        Ok(if places == 0 { Type::Number } else { Type::Decimal(places) })
    }

    /// Rescales two numeric operands to the same number of places, and returns that number too.
    fn aligned(&self, left: Typed, right: Typed) -> Parsed<([Expr; 2], u32)> {
        let places = left.1.places().max(right.1.places());
        Ok(([self.numeric(left)?, self.numeric(right)?].map(|side| in_units(side, places)), places))
    }

    /// Builds an arithmetic node. Constants are folded at once, so that their errors show before
    /// anything runs.
    pub(super) fn combine(&self, operator: Operator, left: Typed, right: Typed) -> Parsed<Typed> {
        let span = left.0.span.to(right.0.span);
        let (sides, places) = match operator {
            Operator::Add | Operator::Subtract => self.aligned(left, right)?,
            Operator::Multiply => {
                let places = left.1.places() + right.1.places();
                ([self.numeric(left)?.0, self.numeric(right)?.0], places)
            }
            _ => (
                [self.require_type(left, Type::Number)?, self.require_type(right, Type::Number)?],
                0,
            ),
        };
        // A product or power may overflow in a rule, which can still compare it with a number that
        // fits.
        let may_be_huge = self.position == Position::Rule
            && matches!(operator, Operator::Multiply | Operator::Power);
        let node =
            match sides[0].constant().zip(sides[1].constant()).map(|(a, b)| operator.apply(a, b)) {
                Some(Ok(number)) => Node::Constant(number),
                Some(Err(cause)) if !(may_be_huge && cause == OVERFLOW) => {
                    return self.fail(span, cause);
                }
                _ => Node::Arithmetic(operator, sides.into()),
            };
        Ok((Expr { node, span }, self.decimal_type(places, span)?))
    }

    /// Builds a comparison of two numbers, symbols, words or long numbers.
    pub(super) fn compare(
        &self,
        comparison: Comparison,
        left: Typed,
        right: Typed,
    ) -> Parsed<Expr> {
        let span = left.0.span.to(right.0.span);
        if [left.1, right.1].contains(&Type::Long) {
            let sides = [self.long(left)?, self.long(right)?];
            return Ok(Expr { node: Node::CompareWords(comparison, sides.into()), span });
        }
        let are_words = [left.1, right.1].contains(&Type::Word);
        let sides = match left.1 {
            Type::Word | Type::Symbol if are_words => [self.word(left)?, self.word(right)?],
            Type::Symbol => [left.0, self.require_type(right, Type::Symbol)?],
            _ => self.aligned(left, right)?.0,
        };
        self.check_quoted(comparison, &sides[0], &sides[1])?;
        self.check_quoted(comparison, &sides[1], &sides[0])?;
        let node = match sides[0].constant().zip(sides[1].constant()) {
            Some((a, b)) => Node::Constant(comparison.holds(a.cmp(&b)).into()),
            None if are_words => Node::CompareWords(comparison, sides.into()),
            None => Node::Compare(comparison, sides.into()),
        };
        Ok(Expr { node, span })
    }

    /// Converts an operand to a long number. A constant that is not negative qualifies too.
    fn long(&self, (expr, kind): Typed) -> Parsed<Expr> {
        match expr.constant().filter(|&number| kind == Type::Number && number >= 0) {
            Some(number) => Ok(Expr { node: Node::Digits(number.to_string()), ..expr }),
            None => self.require_type((expr, kind), Type::Long),
        }
    }

    /// Converts an operand to a word. A single symbol in quotes qualifies too.
    fn word(&self, (expr, kind): Typed) -> Parsed<Expr> {
        match expr.constant().filter(|_| kind == Type::Symbol) {
            Some(code) => Ok(Expr { node: Node::Word(char::from(code as u8).into()), ..expr }),
            None if kind == Type::Symbol => self.fail(
                expr.span,
                "this is one character, which cannot be compared with a whole word. For a word of one letter, write `c: word(1, \"abc\")` and compare `c[1]`",
            ),
            None => self.require_type((expr, kind), Type::Word),
        }
    }

    /// Refuses a comparison of the field `named` with a `quoted` character or word that the field can never hold,
    /// since that is surely a typing error.
    fn check_quoted(&self, comparison: Comparison, named: &Expr, quoted: &Expr) -> Parsed<()> {
        match (&named.node, &quoted.node) {
            (Node::Item(access, _), Node::Constant(code)) => {
                self.check_symbols(access.field, &[*code as u8], quoted.span)
            }
            // The guard selects `==` and `!=`. An ordering such as `<` makes sense with any word.
            (Node::Field(access), Node::Word(word)) if comparison.less == comparison.greater => {
                self.check_symbols(access.field, word.as_bytes(), quoted.span)?;
                self.index_of_word(access.field, word, quoted.span).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// The index of `word` among the words of a `oneof` field, or `None` for any other kind of
    /// field.
    pub(super) fn index_of_word(
        &self,
        field: usize,
        word: &str,
        span: Span,
    ) -> Parsed<Option<usize>> {
        let field = &self.description.fields[field];
        let Notation::Words(words) = &field.notation else { return Ok(None) };
        match words.iter().position(|known| known == word) {
            None => self.fail(
                span,
                format!("`{}` is {}, and never {word:?}", field.name, field.notation.wanted()),
            ),
            index => Ok(index),
        }
    }

    /// Refuses any of `symbols` that is not in the field's alphabet.
    pub(super) fn check_symbols(&self, field: usize, symbols: &[u8], span: Span) -> Parsed<()> {
        let field = &self.description.fields[field];
        let is_foreign = |symbol: &&u8| {
            field.alphabet().is_some_and(|alphabet| !alphabet.symbols.contains(symbol))
        };
        match symbols.iter().find(is_foreign) {
            Some(&symbol) => self.fail(
                span,
                format!(
                    "{:?} is not one of the characters of `{}`",
                    char::from(symbol),
                    field.name
                ),
            ),
            None => Ok(()),
        }
    }
}
