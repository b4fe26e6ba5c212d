//! What the numbers of a `repeat` should be, planned for all its rounds at once.

use gridcheck_description::{Graph, Number, Round, Table};

use super::Draft;
use crate::repair::with_distinct_items;
use crate::{SizeClass, graphs};

/// A field, and a value for each of its rounds or items.
pub(super) type Wishes = (usize, Vec<i64>);

impl Draft<'_> {
    /// A graph's ends get its edges, and other numbers may be filled as a list would be.
    pub(super) fn wishes(&mut self, block: usize, outer: Round, rounds: usize) -> Vec<Wishes> {
        let description = self.description;
        let mut wishes = Vec::new();
        let own = description.blocks[block]
            .fields
            .clone()
            .filter(|&it| description.fields[it].block == block);
        for field in own.filter(|&it| description.fields[it].shape.is_none() && rounds > 0) {
            wishes.extend(self.edges(field, outer, rounds));
            if wishes.iter().all(|it| it.0 != field) {
                wishes.extend(self.column(field, outer, rounds).map(|values| (field, values)));
            }
        }
        wishes
    }

    /// The ends of so many edges, if the field is the first of a graph's.
    pub(super) fn edges(&mut self, field: usize, round: Round, count: usize) -> Vec<Wishes> {
        let is_ours =
            |graph: &&Graph| graph.fields()[0].field == field && graph.block == round.block;
        let Some(graph) = self.description.graphs.iter().find(is_ours) else { return Vec::new() };
        let Ok(labels) = self.context().at(round).range(&graph.vertices) else { return Vec::new() };
        if graph.rules.is_empty() && !self.style.favours_shape {
            return Vec::new();
        }
        self.work += 8 * count;
        let is_plain = self.style.size == SizeClass::Utmost;
        let child = graph.fields().iter().position(|it| self.description.is_distinct(it.field));
        let edges =
            graphs::draw(graph, self.style.shape, (labels, count), is_plain, child, self.dice);
        let ends = graph.fields().iter().enumerate();
        ends.map(|(end, access)| (access.field, edges.iter().map(|edge| edge[end]).collect()))
            .collect()
    }

    fn column(&mut self, place: usize, outer: Round, rounds: usize) -> Option<Vec<i64>> {
        let (description, field) = (self.description, &self.description.fields[place]);
        let is_distinct = description.is_distinct(place);
        let is_fixed = field.bounds().iter().all(|end| end.block() != field.block);
        (is_fixed && !field.is_size() && (is_distinct || self.style.relates && self.chance(40)))
            .then_some(())?;
        let range = self.context().at(outer).range(field.bounds().try_into().ok()?).ok()?;
        let mut table = self.painted(place, (1, rounds), range.clone()).ok()?;
        if is_distinct {
            table = with_distinct_items(table, field, &range, self.dice, |_, _| true);
        }
        Some(table.items().collect())
    }

    /// What was planned for the field's current round. A round that keeps failing is left to chance.
    pub(super) fn wish(&self, field: usize) -> Option<Number> {
        let open = self.open.last().filter(|it| it.draw < 3)?;
        let (_, values) = open.wishes.iter().find(|it| it.0 == field)?;
        Some(values[open.done].into())
    }

    /// The same for a list that is one end of a graph's edges.
    pub(super) fn list_of_ends(
        &mut self,
        field: usize,
        round: Round,
        length: usize,
    ) -> Option<Table> {
        let edges = self.edges(field, round, length);
        self.lists.extend(edges);
        let (_, ends) = self.lists.swap_remove(self.lists.iter().rposition(|it| it.0 == field)?);
        (ends.len() == length).then(|| Table::from_fn(false, (1, length), |_, item| ends[item]))
    }
}
