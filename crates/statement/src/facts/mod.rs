//! Turns the statement's claims into facts about a format's variables: inequalities, rules and kinds of item.
//!
//! A *sequence* is a repeated part of the format, such as a list or a group of lines. An input may have several *kinds
//! of query*, such as `1 x` and `2 l r`. Each is a *branch*, counted from 1, and its first word is its *tag*. As a
//! subscript, [`Term::Ellipsis`] means any character of a word.

mod bounds;
mod graphs;
mod indices;
mod pairs;

pub use bounds::{Bounds, Quantity, Side};
pub use graphs::{Direction, Edges};
use gridcheck_description::Number;
use indices::bind_indices;

use super::format::{Format, Sequence};
use super::math::{Op, Term};

/// What some claims say about the variables of one format.
#[derive(Clone, Default)]
pub struct Facts {
    inequalities: Vec<Inequality>,
    /// Inequalities that hold only under a condition, or as one of several alternatives. If a variable has no other
    /// bound, the loosest of these is used.
    conditional_inequalities: Vec<Inequality>,
    promises: Vec<Promise>,
    /// The kinds of item that are stated, each with the index of its variable.
    pub item_kinds: Vec<(usize, ItemKind)>,
    /// Claims about "the graph", whose edges are yet to be found.
    graphs: Vec<Term>,
}

/// The inequality `sides[0] + gap ≤ sides[1]`. A strict inequality has a gap of 1.
#[derive(Clone, PartialEq)]
struct Inequality {
    sides: [Term; 2],
    gap: Number,
}

/// A claim that holds for all values of its indices, as `a_i ≠ i` holds for every `i`. It is written as a `require`
/// rule.
#[derive(Clone)]
pub struct Promise {
    pub claim: Term,
    /// The sequences that the claim covers only in part, each with the range that it covers.
    pub narrowed: Vec<(usize, Sequence)>,
}

/// What a variable's items are, if they are not whole numbers.
#[derive(Clone, PartialEq)]
pub enum ItemKind {
    /// A word over these symbols. An empty list means that the symbols are not stated.
    Word(Vec<String>),
    /// One of these words.
    OneOf(Vec<String>),
    /// A decimal, with its least and greatest number of decimal places.
    Decimal(Number, Number),
}

impl Facts {
    /// Converts each claim to facts. An entry is `None` if some part of its claim is not understood.
    pub fn of_each(claims: &[Option<Term>], format: &Format) -> Vec<Option<Self>> {
        // In `|S| = N`, the name `N` may be no variable of the input. It is then replaced by `|S|` in all claims.
        let is_unknown = |name: &Term| matches!(format.resolved(name, None), Some(Term::Name(..)));
        let aliases =
            Vec::from_iter(claims.iter().flatten().flat_map(Term::subterms).filter_map(|term| {
                match term.operator_and_operands() {
                    (
                        Some(Op::Equal),
                        [length @ Term::Apply(Op::AbsOrLength, _), name]
                        | [name, length @ Term::Apply(Op::AbsOrLength, _)],
                    ) if is_unknown(name) => Some((name, length)),
                    _ => None,
                }
            }));
        let facts = |claim: &Term| {
            let claim = aliases
                .iter()
                .fold(claim.clone(), |claim, (name, length)| claim.replaced(name, length));
            let mut facts = Self::default();
            facts.add(&claim, &[], format).map(|()| facts)
        };
        claims.iter().map(|claim| facts(claim.as_ref()?)).collect()
    }

    pub fn join(&mut self, other: &Self) {
        let other = other.clone();
        self.inequalities.extend(other.inequalities);
        self.conditional_inequalities.extend(other.conditional_inequalities);
        self.promises.extend(other.promises);
        self.item_kinds.extend(other.item_kinds);
        self.graphs.extend(other.graphs);
    }

    /// Whether some rule names the variable. That includes an inequality between items of lists, such as `a_i ≤ b_i`.
    /// Aggregates whose operator is among `ignored` do not count.
    pub fn has_rule_on(&self, variable: usize, ignored: &[Op]) -> bool {
        let names_variable = |term: &Term| term.variables().any(|named| named == variable);
        let is_ignored =
            |claim: &Term| matches!(claim, Term::Aggregate(op, ..) if ignored.contains(op));
        let is_between_items = |Inequality { sides, .. }: &Inequality| {
            sides.iter().any(names_variable)
                && sides.iter().all(|side| !side.free_indices().is_empty())
        };
        self.promises
            .iter()
            .any(|promise| names_variable(&promise.claim) && !is_ignored(&promise.claim))
            || self.inequalities.iter().any(is_between_items)
    }

    /// Whether some rule states `property` of all the variable's values together, as `sorted` does.
    pub fn says_of_list(&self, variable: usize, property: Op) -> bool {
        self.promises.iter().any(|promise| {
            matches!(promise.claim, Term::Aggregate(op, ..) if op == property)
                && promise.claim.variables().any(|named| named == variable)
        })
    }

    /// Whether the statement claims any of `properties` for its graph.
    pub fn says_of_graph(&self, properties: &[Op]) -> bool {
        self.graphs
            .iter()
            .any(|claim| claim.operator_and_operands().0.is_some_and(|op| properties.contains(&op)))
    }

    /// A sort key that puts facts after those that they depend on.
    ///
    /// Kinds of item come first, because `|s|` is a length only if `s` is known to be a word. Claims about graphs
    /// come last, because edges are recognized by their bounds.
    pub fn order(&self) -> (bool, bool) {
        (self.item_kinds.is_empty(), !self.graphs.is_empty())
    }

    /// Adds a claim that holds under `conditions`. Returns `None` if the claim does not fit the format.
    fn add(&mut self, claim: &Term, conditions: &[&Term], format: &Format) -> Option<()> {
        match claim.operator_and_operands() {
            (Some(Op::And), claims) => {
                return claims.iter().try_for_each(|part| self.add(part, conditions, format));
            }
            (Some(Op::If), [condition, claim]) => {
                return self.add(
                    claim,
                    &[conditions, &condition.operands(Op::And)].concat(),
                    format,
                );
            }
            (Some(Op::Equal), [left, right]) if left == right => return Some(()),
            _ => {}
        }
        if let (Some(Op::Occurs), kinds) = claim.operator_and_operands() {
            return self.add_occurrence(kinds, format);
        }
        let (kinds, conditions): (Vec<&Term>, Vec<_>) = conditions
            .iter()
            .partition(|condition| condition.operator_and_operands().0 == Some(Op::Kind));
        let names_kind_by_number =
            kinds.iter().flat_map(|kind| kind.parts()).any(|kind| kind.constant().is_some());
        if names_kind_by_number && format.has_ambiguous_kind_numbers {
            return None;
        }
        // A branch is meant if every condition on the kind of query names it, by its number or by its tag.
        let is_meant = |branch: &usize| {
            let tag = format.tags.get(branch - 1).map(|tag| Term::Symbol(tag.clone()));
            let names = [Some(Term::Number(*branch as Number)), tag];
            kinds.iter().all(|kind| names.iter().flatten().any(|name| kind.parts().contains(name)))
        };
        let implication = Op::If.of([Op::And.of(conditions.into_iter().cloned()), claim.clone()]);
        format.claims_per_variable(&implication).iter().try_for_each(|implication| {
            // Different kinds of query may use the same name, so the claim is resolved once for each kind that is
            // meant. If it uses no variable of any query, it is resolved once, outside the queries.
            let promise_in = |branch| bind_indices(&format.resolved(implication, branch)?, format);
            let uses_query_variable = |promise: &Promise| {
                promise
                    .claim
                    .variables()
                    .any(|variable| format.variables[variable].branch.is_some())
            };
            let mut promises = Vec::from_iter(
                (1..=format.query_kind_count())
                    .filter(is_meant)
                    .map(Some)
                    .filter_map(promise_in)
                    .filter(uses_query_variable),
            );
            if promises.is_empty() && kinds.is_empty() {
                promises.extend(promise_in(None));
            }
            if promises.is_empty() {
                return None;
            }
            promises.into_iter().try_for_each(|promise| self.classify(promise, format))
        })
    }

    /// Adds the promise that at least one query is of one of `kinds`.
    fn add_occurrence(&mut self, kinds: &[Term], format: &Format) -> Option<()> {
        let tag = |kind: &Term| {
            let branch = match kind {
                Term::Symbol(tag) => format.tags.iter().position(|known| known == tag)? + 1,
                _ => {
                    usize::try_from(kind.constant().filter(|_| !format.has_ambiguous_kind_numbers)?)
                        .ok()?
                }
            };
            format.tags.get(branch.checked_sub(1)?).map(|tag| Term::Symbol(tag.clone()))
        };
        let tags = kinds.iter().map(tag).collect::<Option<Vec<_>>>()?;
        self.promises.push(Promise { claim: Op::Occurs.of(tags), narrowed: Vec::new() });
        Some(())
    }

    /// Stores a promise in the most specific form that fits it: a kind of item, inequalities, a claim about the graph
    /// or a general rule.
    fn classify(&mut self, promise: Promise, format: &Format) -> Option<()> {
        let claim = as_membership(&promise.claim).unwrap_or(promise.claim.clone());
        // Gives a term's variable, if the promise covers all values of that variable.
        let whole_variable =
            |term: &Term| format.variable_meant_by(term).filter(|_| promise.narrowed.is_empty());
        match claim.operator_and_operands() {
            (Some(Op::And), claims) => {
                let add_part = |claim: &Term| {
                    self.classify(Promise { claim: claim.clone(), ..promise.clone() }, format)
                };
                claims.iter().try_for_each(add_part)?;
            }
            (Some(Op::Consists), [word, set @ ..]) => {
                self.item_kinds.push((whole_variable(word)?, ItemKind::Word(words(set)?)))
            }
            (Some(Op::Places), [number, fewest, most]) => {
                self.item_kinds.push((
                    whole_variable(number)?,
                    ItemKind::Decimal(fewest.constant()?, most.constant()?),
                ));
            }
            (Some(Op::Permutation), [list]) => {
                let variable = &format.variables[whole_variable(list)?];
                let sequence = *variable.sequences.last()?;
                // A permutation starts at 1, unless the statement or a sample shows that it starts at 0.
                let least = i128::from(
                    !format.counts_from_zero && variable.words().all(|word| word != "0"),
                );
                let greatest = format.sequences[sequence].length().plus(least - 1);
                let bounds = [[Term::Number(least), list.clone()], [list.clone(), greatest]];
                self.inequalities.extend(bounds.map(|sides| Inequality { sides, gap: 0 }));
                self.promises.push(Promise {
                    claim: Term::Aggregate(Op::Distinct, vec![sequence], vec![list.clone()]),
                    ..promise
                });
            }
            (Some(Op::DistinctInList), [list]) => {
                let sequence = *format.variables[whole_variable(list)?].sequences.last()?;
                let claim = Term::Aggregate(Op::Distinct, vec![sequence], vec![list.clone()]);
                self.promises.push(Promise { claim, ..promise });
            }
            (Some(Op::In), [item, set]) => {
                self.add_membership(item, whole_variable(item), set.parts(), &promise, format)?
            }
            (
                Some(
                    Op::Tree
                    | Op::Simple
                    | Op::Loopless
                    | Op::NoParallelEdges
                    | Op::Connected
                    | Op::Acyclic
                    | Op::Reaches,
                ),
                _,
            ) => self.graphs.push(claim),
            (Some(Op::Less | Op::AtMost), _) if promise.narrowed.is_empty() => {
                self.inequalities.extend(inequalities(&claim))
            }
            (Some(Op::Equal), sides)
                if is_definition(sides, format) && promise.narrowed.is_empty() =>
            {
                self.inequalities.extend(inequalities(&claim));
            }
            (Some(op), parts) => {
                if matches!(op, Op::If | Op::Or) {
                    let alternatives = if op == Op::If { &parts[1..] } else { parts };
                    self.conditional_inequalities
                        .extend(alternatives.iter().flat_map(inequalities));
                }
                self.promises.push(Promise { claim, ..promise });
            }
            (None, _) if matches!(claim, Term::Aggregate(..)) => self.promises.push(promise),
            (None, _) => return None,
        }
        Some(())
    }

    /// Adds the claim `item ∈ set`. `whole_variable` is the item's variable, if the claim covers all of that variable's
    /// values.
    ///
    /// The set becomes an alphabet if the item is a character of a word, a choice of words if it holds words, and two
    /// bounds if it holds consecutive numbers. Otherwise it becomes a rule such as `x == 1 or x == 5`.
    fn add_membership(
        &mut self,
        item: &Term,
        whole_variable: Option<usize>,
        set: &[Term],
        promise: &Promise,
        format: &Format,
    ) -> Option<()> {
        let has_duplicate = (0..set.len()).any(|index| set[..index].contains(&set[index]));
        if has_duplicate {
            return None;
        }
        let words = words(set);
        let numbers = set.iter().map(|member| {
            if let Term::Symbol(word) = member { word.parse().ok() } else { member.constant() }
        });
        match (whole_variable, numbers.collect::<Option<Vec<Number>>>()) {
            (Some(variable), _)
                if item.parts().contains(&Term::Ellipsis)
                    || format.variables[variable].packed.is_some() =>
            {
                self.item_kinds.push((variable, ItemKind::Word(words?)));
            }
            (Some(variable), None) if words.is_some() => {
                self.item_kinds.push((variable, ItemKind::OneOf(words?)))
            }
            (Some(_), Some(numbers))
                if numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1)) =>
            {
                let [least, greatest] =
                    [numbers.first()?, numbers.last()?].map(|number| Term::Number(*number));
                self.inequalities.extend(
                    [[least, item.clone()], [item.clone(), greatest]]
                        .map(|sides| Inequality { sides, gap: 0 }),
                );
            }
            (_, numbers) => {
                let set = numbers.map_or(set.to_vec(), |numbers| {
                    numbers.into_iter().map(Term::Number).collect()
                });
                let claim =
                    Op::Or.of(set.into_iter().map(|member| Op::Equal.of([item.clone(), member])));
                self.conditional_inequalities.extend(inequalities(&claim));
                self.promises.push(Promise { claim, ..promise.clone() });
            }
        }
        Some(())
    }
}

/// The inequalities in a claim, including those in the operands of `and` and `or`. An equation gives two.
fn inequalities(claim: &Term) -> Vec<Inequality> {
    let inequality =
        |less: &Term, more: &Term, gap| Inequality { sides: [less.clone(), more.clone()], gap };
    match claim.operator_and_operands() {
        (Some(Op::Less), [less, more]) => vec![inequality(less, more, 1)],
        (Some(Op::AtMost), [less, more]) => vec![inequality(less, more, 0)],
        (Some(Op::Equal), [left, right]) => {
            vec![inequality(left, right, 0), inequality(right, left, 0)]
        }
        (Some(Op::And | Op::Or), claims) => claims.iter().flat_map(inequalities).collect(),
        _ => Vec::new(),
    }
}

/// Whether an equation gives a word's length from earlier variables, or sets a single number to a constant.
fn is_definition(sides: &[Term], format: &Format) -> bool {
    let defines = |side: &Term, other: &Term| match side.operator_and_operands() {
        (Some(Op::AbsOrLength), [word]) => format
            .variable_meant_by(word)
            .is_some_and(|defined| other.variables().all(|used| used < defined)),
        _ => side.variable().is_some() && side.parts().is_empty() && other.constant().is_some(),
    };
    defines(&sides[0], &sides[1]) || defines(&sides[1], &sides[0])
}

/// Rewrites `x = a or x = b` as `x ∈ {a, b}`. Returns `None` for a claim of any other form.
fn as_membership(claim: &Term) -> Option<Term> {
    let choices = claim.operands(Op::Or);
    if choices.len() < 2 {
        return None;
    }
    let item = choices[0].parts().first()?;
    let set = choices.iter().map(|choice| match choice.operator_and_operands() {
        (Some(Op::Equal), [left, value @ (Term::Symbol(_) | Term::Number(_))]) if left == item => {
            Some(value.clone())
        }
        _ => None,
    });
    Some(Op::In.of([item.clone(), Op::List.of(set.collect::<Option<Vec<_>>>()?)]))
}

/// The members of a set as text, if all of them are symbols or numbers.
fn words(set: &[Term]) -> Option<Vec<String>> {
    let members =
        set.iter().flat_map(|member| member.operands(Op::List)).map(|member| match member {
            Term::Symbol(word) => Some(word.clone()),
            Term::Number(number) => Some(number.to_string()),
            _ => None,
        });
    members.collect()
}
