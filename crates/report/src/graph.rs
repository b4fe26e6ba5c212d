//! A small graph as SVG: a tree hangs from its first vertex, and any other stands on a circle.

use std::f64::consts::TAU;

use maud::{Markup, html};

use crate::console::printable;
use crate::picture::GraphPicture;

const RADIUS: f64 = 13.0;

/// The distance between neighbouring vertices.
const SPACING: f64 = 58.0;

type Point = (f64, f64);

pub(super) fn render(graph: &GraphPicture) -> Markup {
    let place = |label: &i64| graph.vertices.iter().position(|it| it == label);
    let edges = Vec::from_iter(
        graph.edges.iter().filter_map(|(u, v, text)| Some(([place(u)?, place(v)?], text))),
    );
    let links = Vec::from_iter(edges.iter().map(|edge| edge.0));
    let points =
        hanging(graph.vertices.len(), &links).unwrap_or_else(|| circle(graph.vertices.len()));
    let (width, height) =
        points.iter().fold((0.0, 0.0), |far: Point, it| (far.0.max(it.0), far.1.max(it.1)));
    let (width, height) = ((width + 2.0 * SPACING).round(), (height + 2.0 * SPACING).round());
    html! {
        svg.graph role="img" aria-label=(printable(&graph.caption)) viewBox={ (-SPACING) " " (-SPACING) " " (width) " " (height) } width=(width) height=(height) {
            marker #arrow viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto" { path d="M0 0L8 4L0 8z" {} }
            @for (place, &([u, v], text)) in edges.iter().enumerate() {
                @let twins = links[..place].iter().filter(|it| **it == [u, v] || **it == [v, u]).count();
                @let (path, (x, y)) = curve(points[u], points[v], twins, u < v);
                path.edge d=(path) marker-end=[graph.is_directed.then_some("url(#arrow)")] {}
                @if !text.is_empty() { text.weight x=(x.round()) y=((y + 4.0).round()) { (printable(text)) } }
            }
            @for (label, (x, y)) in graph.vertices.iter().zip(&points) {
                circle cx=(x.round()) cy=(y.round()) r=(RADIUS) {}
                text x=(x.round()) y=((y + 4.0).round()) { (label) }
            }
        }
    }
}

fn circle(vertices: usize) -> Vec<Point> {
    let radius = (SPACING * vertices as f64 / TAU).max(SPACING);
    let angles = (0..vertices).map(|vertex| TAU * vertex as f64 / vertices as f64);
    angles.map(|angle| (radius * (1.0 + angle.sin()), radius * (1.0 - angle.cos()))).collect()
}

/// Leaves stand side by side, and a parent above the middle of its children. A graph that is no
/// tree has no such layout.
fn hanging(vertices: usize, links: &[[usize; 2]]) -> Option<Vec<Point>> {
    fn hang(
        vertex: usize,
        depth: f64,
        links: &[[usize; 2]],
        points: &mut [Option<Point>],
        leaves: &mut f64,
    ) {
        let first = *leaves;
        points[vertex] = Some((first, depth));
        for link in links.iter().filter(|link| link.contains(&vertex)) {
            let child = link[0] + link[1] - vertex;
            if points[child].is_none() {
                hang(child, depth + SPACING, links, points, leaves);
            }
        }
        *leaves = leaves.max(first + SPACING);
        points[vertex] = Some(((first + *leaves - SPACING) / 2.0, depth));
    }
    let mut points = vec![None; vertices];
    (links.len() + 1 == vertices).then(|| hang(0, 0.0, links, &mut points, &mut 0.0))?;
    points.into_iter().collect()
}

/// The path of an edge that has so many twins before it, and the place for its text.
fn curve(from: Point, to: Point, twins: usize, is_forward: bool) -> (String, Point) {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let length = dx.hypot(dy);
    if length == 0.0 {
        let (x, y, reach) = (from.0, from.1 - RADIUS + 2.0, 30.0 + 10.0 * twins as f64);
        return (format!("M{:.0} {y:.0}c-20 -{reach} 32 -{reach} 12 0", x - 6.0), (x, y - reach));
    }
    let side = if twins.is_multiple_of(2) == is_forward { 1.0 } else { -1.0 };
    let bend = side * 26.0 * twins.div_ceil(2) as f64 / length;
    let control = (from.0 + dx / 2.0 - dy * bend, from.1 + dy / 2.0 + dx * bend);
    let rim = |centre: Point| {
        let (dx, dy) = (control.0 - centre.0, control.1 - centre.1);
        (centre.0 + dx * RADIUS / dx.hypot(dy), centre.1 + dy * RADIUS / dx.hypot(dy))
    };
    let (start, end) = (rim(from), rim(to));
    let path = format!(
        "M{:.0} {:.0}Q{:.0} {:.0} {:.0} {:.0}",
        start.0, start.1, control.0, control.1, end.0, end.1
    );
    (path, ((start.0 + 2.0 * control.0 + end.0) / 4.0, (start.1 + 2.0 * control.1 + end.1) / 4.0))
}
