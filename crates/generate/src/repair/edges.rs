//! The repair of a graph: the edges that break its rules are drawn again.

use std::cmp::Ordering;

use gridcheck_description::{Edge, Graph, GraphRule, Spot, Stop, link};
use rand::prelude::*;

use super::RuleRepair;
use crate::graphs::{Links, oriented};

impl RuleRepair<'_, '_> {
    pub(super) fn mend_graph(&mut self, graph: &Graph, broken: GraphRule) -> Result<(), Stop> {
        let (labels, edges) =
            (self.context().range(&graph.vertices)?, graph.edges(self.context())?);
        let vertices = (labels.end() - labels.start() + 1).clamp(0, 1 << 62) as usize;
        if graph.is(GraphRule::Connected) && vertices > edges.len() + 1 {
            return Ok(());
        }
        // Edges that all go upwards make no cycle.
        let order = graph.order.or(graph.is(GraphRule::Acyclic).then_some(Ordering::Less));
        let mut links = Links::new(graph, vertices, edges.len(), graph.is(GraphRule::Simple));
        let mut take = |edge: Edge| link(edge, &labels).is_some_and(|link| links.add(link));
        let refused = Vec::from_iter((0..edges.len()).filter(|&place| !take(edges[place])));
        if broken == GraphRule::Acyclic || !refused.is_empty() {
            for (place, &edge) in edges.iter().enumerate() {
                self.put_edge(&graph.spots(self.context(), place)?, oriented(order, edge));
            }
        }
        let mut draws = 0..30 * edges.len() + 200;
        for place in refused {
            let spots = graph.spots(self.context(), place)?;
            draws.find(|_| self.draw_edge(&spots, order).is_some_and(&mut take));
        }
        Ok(())
    }

    fn put_edge(&mut self, spots: &[Spot], edge: Edge) {
        spots.iter().zip(edge).for_each(|(&spot, end)| self.case.set_item(spot, end.into()));
    }

    /// Any edge within the bounds, if it keeps the rules of its round.
    fn draw_edge(&mut self, spots: &[Spot], order: Option<Ordering>) -> Option<Edge> {
        let description = self.repair.description;
        for &spot in spots {
            let range = description.range_at(self.case, spot.slot)?;
            self.case.set_item(spot, self.dice.random_range(range));
        }
        let edge = oriented(order, [spots[0], spots[1]].map(|spot| self.case.item(spot) as i64));
        self.put_edge(spots, edge);
        let (context, is_round) = (
            self.context().beside(spots[0].slot),
            self.case.tables_of(spots[0].slot.field).is_empty(),
        );
        let mut own = description
            .rules
            .iter()
            .filter(|it| is_round && it.block == context.binding.round.block && !it.looks_ahead);
        own.all(|rule| context.holds(&rule.expr) != Ok(false)).then_some(edge)
    }
}
