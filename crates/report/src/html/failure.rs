//! Renders one failure of the HTML page. The input comes first, since most readers want to copy it.

use gridcheck_engine::clip;
use maud::{Markup, html};

use super::{graph, source, svg};
use crate::console::{capitalized, printable};
use crate::failure::FailureReport;
use crate::failure_words::Section;
use crate::picture::{Picture, Topic};
use crate::{picture_text, transcript};

/// The most characters of an input or an output on the page. Browsers grow slow with much more.
const MOST_CHARACTERS: usize = 100_000;

/// Renders all that is known of one failure.
pub(super) fn render(failure: &FailureReport) -> Markup {
    let (output_pictures, mut pictures): (Vec<_>, Vec<_>) =
        failure.pictures.iter().partition(|picture| picture.topic == Topic::Output);
    // A grid is easier to read as a drawing, so an input with one is drawn even if nothing in it is marked.
    let has_marked_input = pictures.iter().any(|picture| picture.topic == Topic::WhatMatters);
    let drawn_input =
        (failure.shape.is_some() && !has_marked_input).then(|| svg::of_input(&failure.input));
    pictures.extend(&drawn_input);
    pictures.sort_by_key(|picture| picture.topic);
    html! {
        section {
            h2 { (printable(&failure.headline())) }
            @for remark in failure.remarks() { p { (remark) } }
            @if !failure.input.is_empty() { (input(failure)) }
            @if let Some(dialogue) = transcript::text(failure, usize::MAX) {
                h3 { "Dialogue" }
                pre.block { (printable(&dialogue)) }
            }
            div.outputs { @for output in failure.outputs() { div { (section(&output)) } } }
            div.pictures { @for picture in output_pictures { (figure(picture)) } }
            @if !failure.detail.is_empty() { pre.block.wrapped { (printable(&failure.detail)) } }
            @for note in &failure.notes { pre.note { "note: " (printable(note)) } }
            (source::render(failure))
            div.pictures {
                @if let Some(graph) = &failure.graph {
                    figure { figcaption { (printable(&graph.caption)) } (graph::render(graph)) }
                }
                @for picture in pictures { (figure(picture)) }
            }
            @for Section { heading, text: command } in failure.next_commands() {
                h3 { (heading) }
                pre.block.copy.wrapped { (printable(&command)) }
            }
            @for sentence in failure.whereabouts() { p.quiet { (printable(&sentence)) } }
            @if let Some(tried) = &failure.tried {
                p.quiet { "These smaller inputs were tried too: " (printable(tried)) }
            }
        }
    }
}

/// Renders the input as text that one click selects. An input that had to be shortened or escaped is not selectable in
/// this way, since a copy of it would be wrong.
fn input(failure: &FailureReport) -> Markup {
    let shown = printable(&clip(&failure.input, MOST_CHARACTERS));
    let is_exact = shown == failure.input;
    html! {
        h3 {
            (failure.input_heading()) " "
            span.hint { @if is_exact { "Click it to select it." } @else { "It is shortened or escaped here, so copy it from its file." } }
        }
        // A browser drops one line break right after `<pre>`, and an input may start with an empty line.
        pre.block.copy[is_exact] { "\n" (shown) }
    }
}

fn section(Section { heading, text }: &Section) -> Markup {
    html! {
        h3 { (printable(heading)) }
        pre.block.wrapped[!text.contains('\n')] { (printable(&clip(text, MOST_CHARACTERS))) }
    }
}

/// Renders a picture with its caption, as SVG or else as text if it is a list of sentences.
fn figure(picture: &Picture) -> Markup {
    // A terminal prints dots for values that do not matter, and explains them below the picture. This page draws such
    // values as pale tiles, and explains those in the caption.
    let caption = match picture.topic {
        Topic::WhatMatters => "What matters (each pale value also failed with other values)".into(),
        _ => capitalized(&picture.caption),
    };
    html! {
        figure {
            figcaption { (printable(&caption)) }
            @if svg::is_prose(picture) {
                @let text = picture_text::picture_as_text(picture);
                // The text's first line is the caption, which is already shown.
                pre.block.list { (printable(text.split_once('\n').unwrap_or_default().1)) }
            } @else {
                (svg::render(picture))
            }
        }
    }
}
