//! Evaluates expressions on a case.
//!
//! Every value is a [`Number`]: a condition is 0 or 1, and a *symbol*, which is a character of a word or grid, is
//! its ASCII code.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::arithmetic::OVERFLOW;
use super::folds::are_distinct;
use super::{
    Context, EvalError, Expr, Node, Number, Operator, Set, Table, interrupt, is_prime, regions,
};

/// The items that a function such as `count` looks for. It is a [`Set`] whose bounds have been evaluated.
#[derive(Clone, PartialEq)]
pub enum Members {
    /// A bit for each ASCII code.
    Symbols(u128),
    /// Every number in the range.
    Numbers(RangeInclusive<Number>),
}

impl Members {
    /// Whether `item` is a member of the set.
    #[inline]
    pub fn has(&self, item: i64) -> bool {
        match self {
            Self::Symbols(bits) => bits >> (item & 127) & 1 == 1,
            Self::Numbers(range) => range.contains(&item.into()),
        }
    }

    /// How many of the table's items are members of the set.
    pub fn count(&self, table: &Table) -> usize {
        match (self, table) {
            // The compiler can vectorize the count of a single symbol.
            (Self::Symbols(bits), Table::Symbols(grid)) if bits.count_ones() == 1 => {
                let symbol = bits.trailing_zeros() as u8;
                grid.iter().filter(|&&found| found == symbol).count()
            }
            _ => table.items().filter(|&item| self.has(item)).count(),
        }
    }
}

impl Context<'_> {
    /// Whether a rule holds. A rule with an index out of range counts as broken.
    pub fn holds(&self, rule: &Expr) -> Result<bool, EvalError> {
        match self.value(rule) {
            Err(EvalError::OutOfRange(_)) => Ok(false),
            result => Ok(result? != 0),
        }
    }

    /// Evaluates the bounds of a set.
    pub fn members(&self, set: &Set) -> Result<Members, EvalError> {
        Ok(match set {
            Set::Symbols(bits) => Members::Symbols(*bits),
            Set::Numbers(ends) => {
                Members::Numbers(self.value(&ends[0])?..=self.value(&ends[ends.len() - 1])?)
            }
        })
    }

    /// The expression's value.
    pub fn value(&self, expr: &Expr) -> Result<Number, EvalError> {
        let apply = |operator: Operator, a, b| {
            operator.apply(a, b).map_err(|cause| EvalError::DescriptionError(expr.span, cause))
        };
        let is_true = |expr| self.value(expr).map(|value| value != 0);
        Ok(match &expr.node {
            Node::Constant(number) => *number,
            Node::Word(_) | Node::Digits(_) => unreachable!("a word is only compared"),
            Node::Field(access) => self.case.number(self.slot(access)?),
            Node::Item(access, place) => self.case.item(self.location(access, place)?),
            Node::Index(block) => self.index(*block)?,
            Node::Variable(variable) => self.binding.variables[*variable].into(),
            Node::Arithmetic(operator, sides) => {
                apply(*operator, self.value(&sides[0])?, self.value(&sides[1])?)?
            }
            Node::Compare(comparison, sides) => comparison.holds(self.order(sides)?).into(),
            Node::CompareWords(comparison, sides) => {
                comparison.holds(self.atom(&sides[0])?.cmp(&self.atom(&sides[1])?)).into()
            }
            Node::And(sides) => (is_true(&sides[0])? && is_true(&sides[1])?).into(),
            Node::Or(sides) => (is_true(&sides[0])? || is_true(&sides[1])?).into(),
            Node::Not(inner) => (!is_true(inner)?).into(),
            Node::Prime(inner) => match self.value(inner)? {
                number if number <= u64::MAX.into() => is_prime(number).into(),
                _ => {
                    return Err(EvalError::DescriptionError(
                        inner.span,
                        "this value does not fit in 64 bits",
                    ));
                }
            },
            Node::Count(access, set) => {
                let members = self.members(set)?;
                let (count, scanned) = match self.description.fields[access.field].shape {
                    Some(_) => {
                        let table = self.table(access)?;
                        (members.count(table), table.cells())
                    }
                    None => {
                        let list = self.list(access)?;
                        (list.iter().filter(|&&item| members.has(item)).count(), list.len())
                    }
                };
                // Only a set of numbers can depend on a loop variable, and so make a loop scan one list many times.
                if let Members::Numbers(_) = members {
                    interrupt::scan(scanned)?;
                }
                count as Number
            }
            Node::Border(access, set) => {
                let table = self.table(access)?;
                let members = self.members(set)?;
                regions::border(table.shape()).all(|cell| members.has(table.get(cell))).into()
            }
            Node::Connected { grid, of, diagonal } => {
                self.is_one_region(self.table(grid)?, of, *diagonal)?.into()
            }
            Node::Reaches { grid, sets, diagonal } => {
                self.do_all_reach(self.table(grid)?, sets, *diagonal)?.into()
            }
            Node::Form(form, access) => {
                let alphabet = self.description.fields[access.field].alphabet();
                let word = self.atom_at(self.slot(access)?).symbols();
                alphabet.is_some_and(|alphabet| form.holds(word, alphabet)).into()
            }
            Node::Unique(accesses) => {
                let locations = self.locations_of(accesses)?;
                are_distinct(locations.into_iter().map(|at| self.case.item(at)).collect()).into()
            }
            Node::Graph { rule, vertices, ends } => {
                // `vertices` has the least and the greatest label first, and then any start and goal of a `reaches`.
                let labels = vertices.first_chunk().map(|ends| self.range(ends)).transpose()?;
                let terminals = vertices.iter().skip(2).map(|terminal| self.value(terminal));
                let terminals = terminals.collect::<Result<Vec<_>, _>>()?;
                rule.holds(labels, &terminals, self.list(&ends[0])?, self.list(&ends[1])?).into()
            }
            Node::OfItems(fold, access) => fold.of_items(self.table(access)?, expr.span)?,
            Node::OfTerms(fold, series) => self.fold(*fold, series, expr.span)?,
            Node::Total { place, term } => match self.totals.get(*place) {
                Some(total) => *total,
                None => {
                    // The input is unknown, so take it to be the fewest allowed copies of this case.
                    let copies = *self.description.case_counts().start();
                    apply(Operator::Multiply, self.value(term)?, copies as Number)?
                }
            },
            Node::Cached(block, inner) => {
                self.memo.recall(expr.span, self.round_of(*block), || self.value(inner))?
            }
        })
    }

    /// Compares two expressions. One of them may be a product or power that overflows 128 bits.
    pub fn order(&self, [left, right]: &[Expr; 2]) -> Result<Ordering, EvalError> {
        match (self.wide(left)?, self.wide(right)?) {
            (Wide::Fits(left), Wide::Fits(right)) => Ok(left.cmp(&right)),
            (Wide::Huge(sign), Wide::Fits(_)) => Ok(sign.cmp(&0)),
            (Wide::Fits(_), Wide::Huge(sign)) => Ok(0.cmp(&sign)),
            (Wide::Huge(_), Wide::Huge(_)) => Err(EvalError::DescriptionError(left.span, OVERFLOW)),
        }
    }

    /// Evaluates an expression whose value may be too large for 128 bits. If a product or power overflows, only its
    /// sign is kept.
    fn wide(&self, expr: &Expr) -> Result<Wide, EvalError> {
        let Node::Arithmetic(operator @ (Operator::Multiply | Operator::Power), sides) = &expr.node
        else {
            return self.value(expr).map(Wide::Fits);
        };
        let left = self.wide(&sides[0])?;
        let right = self.wide(&sides[1])?;
        // Each of `x` and `y` is the operand's value, or its sign if it is huge.
        let (Wide::Fits(x) | Wide::Huge(x)) = left;
        let (Wide::Fits(y) | Wide::Huge(y)) = right;
        let mistake = |cause| EvalError::DescriptionError(expr.span, cause);
        if let (Wide::Fits(_), Wide::Fits(_)) = (left, right) {
            match operator.apply(x, y) {
                Err(OVERFLOW) => {}
                result => return result.map(Wide::Fits).map_err(mistake),
            }
        }
        // The sign of a negative number's power needs the exponent's parity.
        if *operator == Operator::Power && x < 0 && matches!(right, Wide::Huge(_)) {
            return Err(mistake(OVERFLOW));
        }
        let sign = match operator {
            Operator::Power => operator.apply(x.signum(), y).map_err(mistake)?,
            _ => x.signum() * y.signum(),
        };
        // Even with a huge operand, the result is 0 or 1 for a factor or base of 0, a base of 1, or an exponent of
        // 0.
        let is_small =
            sign == 0 || (*operator == Operator::Power && (y == 0 || left == Wide::Fits(1)));
        Ok(if is_small { Wide::Fits(sign) } else { Wide::Huge(sign) })
    }

    /// Whether the cells whose items are in `set` form at most one connected region.
    fn is_one_region(&self, table: &Table, set: &Set, diagonal: bool) -> Result<bool, EvalError> {
        let members = self.members(set)?;
        let is_member = |cell| members.has(table.get(cell));
        let first = (0..table.cells()).find(|&cell| is_member(cell));
        let reached = regions::flood(table.shape(), first, diagonal, is_member);
        Ok((0..table.cells()).all(|cell| reached[cell] || !is_member(cell)))
    }

    /// Whether every start cell can reach a goal cell. The three `sets` hold the items that mark a start, the items
    /// that mark a goal, and the other items that a route may cross.
    fn do_all_reach(
        &self,
        table: &Table,
        sets: &[Set; 3],
        diagonal: bool,
    ) -> Result<bool, EvalError> {
        let sets = [self.members(&sets[0])?, self.members(&sets[1])?, self.members(&sets[2])?];
        let [starts, goals, _] = &sets;
        let goals = (0..table.cells()).filter(|&cell| goals.has(table.get(cell)));
        let is_open = |cell| sets.iter().any(|set| set.has(table.get(cell)));
        let reached = regions::flood(table.shape(), goals, diagonal, is_open);
        Ok(table.items().zip(reached).all(|(item, reached)| reached || !starts.has(item)))
    }
}

/// A number, or only the sign of a number that overflows 128 bits.
#[derive(Clone, Copy, PartialEq)]
enum Wide {
    Fits(Number),
    Huge(Number),
}
