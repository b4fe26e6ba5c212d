//! The operators on numbers, and what they make of ranges.

use super::{Expr, Node, Number};

pub(super) const OVERFLOW: &str = "this overflows";

/// The least and the greatest that something can be.
pub type Extremes = (Number, Number);

/// Makes one number of two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// `|a - b|`.
    Distance,
}

impl Operator {
    /// The error is what to tell the description's author.
    pub fn apply(self, a: Number, b: Number) -> Result<Number, &'static str> {
        let floor = || {
            let quotient = a.checked_div(b)?;
            Some(quotient - Number::from(a % b != 0 && (a < 0) != (b < 0)))
        };
        let result = match self {
            Self::Divide | Self::Remainder if b == 0 => return Err("this divides by zero"),
            Self::Power if b < 0 => return Err("this has a negative exponent"),
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => floor(),
            Self::Remainder => floor().and_then(|times| a.checked_sub(times.checked_mul(b)?)),
            // Past 128 only the parity of the exponent can matter.
            Self::Power => a.checked_pow(b.min(128 + b % 2) as u32),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Distance => a.checked_sub(b).and_then(Number::checked_abs),
        };
        result.ok_or(OVERFLOW)
    }
}

impl Expr {
    /// The least and the greatest that it can be, if that is easy to tell from those of its leaves.
    pub fn extremes(&self, of_leaf: &impl Fn(&Node) -> Option<Extremes>) -> Option<Extremes> {
        match &self.node {
            Node::Constant(number) => Some((*number, *number)),
            Node::Arithmetic(operator, sides) => {
                let (a, b) = (sides[0].extremes(of_leaf)?, sides[1].extremes(of_leaf)?);
                let is_monotone = match operator {
                    _ if (a.0, b.0) == (a.1, b.1) => true,
                    Operator::Remainder if b.0 > 0 => return Some((0, b.1 - 1)),
                    Operator::Divide => b.0 > 0,
                    Operator::Power => a.0 > 0,
                    Operator::Remainder | Operator::Distance => false,
                    _ => true,
                };
                is_monotone.then_some(())?;
                let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)]
                    .map(|(a, b)| operator.apply(a, b).ok());
                let clamp = |number: Number| number.clamp(-(1 << 64), 1 << 64);
                Some((clamp(corners.into_iter().min()??), clamp(corners.into_iter().max()??)))
            }
            leaf => of_leaf(leaf),
        }
    }

    /// Itself and another under an operator, worked out at once if both are constant.
    pub fn with(self, operator: Operator, other: Self) -> Self {
        let span = self.span;
        match self.constant().zip(other.constant()).map(|(a, b)| operator.apply(a, b)) {
            Some(Ok(number)) => Self::number(number, span),
            _ => Self { node: Node::Arithmetic(operator, [self, other].into()), span },
        }
    }

    /// The same with a constant for the other side.
    pub fn by(self, operator: Operator, number: Number) -> Self {
        match (operator, number) {
            (Operator::Add | Operator::Subtract, 0)
            | (Operator::Multiply | Operator::Divide, 1) => self,
            _ => {
                let other = Self::number(number, self.span);
                self.with(operator, other)
            }
        }
    }

    /// It as some leaf plus a constant: `n` and −1 for `n-1`. A count's floor of 0 is left aside.
    pub fn offset(&self) -> (&Self, Number) {
        let Node::Arithmetic(operator, sides) = &self.node else { return (self, 0) };
        let (leaf, offset) = sides[0].offset();
        match (operator, sides[1].constant()) {
            (Operator::Add, Some(step)) => (leaf, offset.saturating_add(step)),
            (Operator::Subtract, Some(step)) => (leaf, offset.saturating_sub(step)),
            (Operator::Max, Some(0)) => (leaf, offset),
            _ => (self, 0),
        }
    }
}

/// Whether a number is prime.
pub fn is_prime(number: Number) -> bool {
    u64::try_from(number).is_ok_and(primal_check::miller_rabin)
}
