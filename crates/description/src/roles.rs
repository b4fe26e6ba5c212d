//! Reads from a description what its numbers and symbols are for.

use super::{Description, Domain, Expr, MAX_ITEMS, Node, Number, Role, Set, Size, implied};

/// A symbol that may stand more often than this is ground to fill with, not a piece to place.
const FEW: i128 = 32;

pub(super) fn assign(description: &mut Description) {
    for field in 0..description.fields.len() {
        description.fields[field].extremes = match description.fields[field].bounds() {
            [least, greatest] => description
                .extremes(least)
                .zip(description.extremes(greatest))
                .map(|(a, b)| (a.0, b.1)),
            _ => None,
        };
    }
    description.graphs = implied::graphs(description);
    description.implied = implied::rules(description);
    for field in 0..description.fields.len() {
        description.fields[field].role = role(description, field);
    }
    for rule in &description.rules {
        for (left, how, right) in rule.expr.readings() {
            let Node::Count(access, Set::Symbols(bits)) = left.bare() else { continue };
            let field = &mut description.fields[access.field];
            // A rule about one round, or in one branch, says nothing of the field's other tables.
            let is_about_each = access.path.is_here() && rule.block == field.block;
            let Domain::Symbols(alphabet) = &mut field.domain else { continue };
            let counted =
                Vec::from_iter(alphabet.symbols.iter().filter(|&it| bits >> it & 1 == 1).copied());
            let is_exact = is_about_each && !how.less && !how.greater;
            if is_about_each && !how.greater && right.constant().is_some_and(|most| most <= FEW) {
                alphabet.pieces.extend(&counted);
            }
            if let [marker] = counted[..]
                && is_exact
                && right.constant() == Some(1)
                && !alphabet.markers.contains(&marker)
            {
                alphabet.markers.push(marker);
            }
            alphabet.counted.extend(counted);
        }
    }
}

/// The roles of earlier fields are known by now.
fn role(description: &Description, field: usize) -> Role {
    let Description { fields, blocks, graphs, .. } = description;
    let names_it =
        |expr: &Expr| fields[field].shape.is_none() && expr.fields().any(|it| it == field);
    let shapes = || fields.iter().filter_map(|field| field.shape.as_ref());
    let is_it = |size: &Size| matches!(size, Size::Stated(size) if names_it(size));
    if shapes().any(|shape| shape.is_grid && shape.sizes.iter().any(is_it)) {
        return Role::Side;
    }
    let counts = blocks.iter().filter_map(|block| Some(&block.repeat.as_ref()?.count));
    let is_modest =
        fields[field].extremes.is_some_and(|it| it.0 >= 0 && it.1 <= MAX_ITEMS as Number);
    if shapes().map(|shape| &shape.sizes[1]).chain(counts).any(is_it)
        || (is_modest && graphs.iter().any(|graph| graph.size() == Some(field)))
    {
        return Role::Length;
    }
    let Some(size) = fields[field].bounds().last().and_then(|it| size_behind(description, it))
    else {
        return Role::Free;
    };
    let sizes = |dimension: usize| {
        shapes().any(|it| {
            it.sizes[dimension].exprs().iter().flat_map(Expr::fields).any(|it| it == size)
        })
    };
    // On a square, coordinates come in pairs with the row first.
    let is_row = |role| role == Role::Coordinate { size, dimension: 0 };
    let is_column = !sizes(0) || (sizes(1) && is_row(fields[field - 1].role));
    Role::Coordinate { size, dimension: (is_column && sizes(1)).into() }
}

/// The size that a bound goes up to: the `n` of `n-1`, also by way of an index or another pointer.
fn size_behind(description: &Description, bound: &Expr) -> Option<usize> {
    let leaf = bound.offset().0;
    if let Node::Index(block) = leaf.node {
        return size_behind(description, description.blocks[block].counts().last()?);
    }
    match description.fields[leaf.field()?].role {
        Role::Side | Role::Length => leaf.field(),
        Role::Coordinate { size, .. } => Some(size),
        Role::Free => None,
    }
}
