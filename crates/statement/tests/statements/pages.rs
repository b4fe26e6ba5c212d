//! Tests the markup of judges' pages, and statements in TeX.

use gridcheck_statement::from_statement;

use crate::check;

/// The formula `1 ≤ n ≤ 10^6` in each kind of markup: MathJax with its TeX source, with MathML, as HTML glyphs and as
/// SVG, then KaTeX, and then plain HTML.
const FORMULAS: [&str; 6] = [
    r#"<span class="MathJax_Preview">x</span><span class="MathJax"><nobr>1n106</nobr><span class="MJX_Assistive_MathML"><math><mn>1</mn></math></span></span><script type="math/tex">1 \le n \le 10^6</script>"#,
    r#"<mjx-container class="MathJax"><mjx-math></mjx-math><mjx-assistive-mml><math><mn>1</mn><mo>≤</mo><mi>n</mi><mo>≤</mo><msup><mn>10</mn><mn>6</mn></msup></math></mjx-assistive-mml></mjx-container>"#,
    r#"<mjx-container class="MathJax"><mjx-math><mjx-mn><mjx-c class="mjx-c31"></mjx-c></mjx-mn><mjx-mo><mjx-c class="mjx-c2264"></mjx-c></mjx-mo><mjx-mi><mjx-c class="mjx-c1D45B TEX-I"></mjx-c></mjx-mi><mjx-mo><mjx-c class="mjx-c2264"></mjx-c></mjx-mo><mjx-msup><mjx-mn><mjx-c class="mjx-c31"></mjx-c><mjx-c class="mjx-c30"></mjx-c></mjx-mn><mjx-script><mjx-mn><mjx-c class="mjx-c36"></mjx-c></mjx-mn></mjx-script></mjx-msup></mjx-math></mjx-container>"#,
    r##"<mjx-container class="MathJax"><svg><defs><path id="a"/></defs><g data-mml-node="math"><g data-mml-node="mn"><use data-c="31"/></g><g data-mml-node="mo"><use data-c="2264"/></g><g data-mml-node="mi"><use data-c="1D45B"/></g><g data-mml-node="mo"><use data-c="2264"/></g><g data-mml-node="msup"><g data-mml-node="mn"><use data-c="31"/><use data-c="30"/></g><g data-mml-node="mn"><use data-c="36"/></g></g></g></svg></mjx-container>"##,
    r#"<span class="katex"><math><semantics><mrow><mn>1</mn></mrow><annotation>1 \le n \le 10^6</annotation></semantics></math><span class="katex-html">1n</span></span>"#,
    "<span class=\"tex-span\">1\u{2009}≤\u{2009}<i>n</i>\u{2009}≤\u{2009}10<sup class=\"upper-index\">6</sup></span>",
];

/// A sample in a table, as Kattis shows it.
const TABLE: &str = "<table class=\"sample\"><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr><tr><td><pre>3\n</pre></td><td><pre>9\n</pre></td></tr></table>";

fn page(formula: &str, samples: &str) -> String {
    format!(
        "<html><h2>Input</h2><p>One integer n ({formula}).</p><h2>Output</h2><p>Its square.</p>{samples}</html>"
    )
}

/// Asserts that the statement has exactly one sample, with the input 3 and the answer 9.
#[track_caller]
fn check_sample(statement: &str) {
    let samples = from_statement(statement, &[]).unwrap().samples;
    assert_eq!(
        (samples.len(), &*samples[0].input, samples[0].answer.as_deref()),
        (1, "3\n", Some("9\n"))
    );
}

#[test]
fn every_markup_of_a_formula_gives_the_same_description() {
    for formula in FORMULAS {
        check(&page(formula, TABLE), "n: 1..10^6");
    }
}

#[test]
fn samples_are_found_or_reported_as_missing() {
    check_sample(&page(FORMULAS[0], TABLE));
    check_sample(&page(
        FORMULAS[0],
        "<H2>Sample Input</H2><pre>3</pre><H2>Output for the Sample Input</H2><pre>9</pre>",
    ));
    check(
        &page(FORMULAS[0], "<pre>3</pre><pre>9</pre>"),
        "n: 1..10^6 / # not understood: the samples, which were not found on the page",
    );
}

#[test]
fn input_and_output_file_names_are_read_from_a_page_header_or_section_headings() {
    let usaco = "Square N (1≤N≤105).\nINPUT FORMAT (file sq.in):\nThe only line contains N.\nOUTPUT FORMAT (file sq.out):\nThe square.\nSAMPLE INPUT:\n3\nSAMPLE OUTPUT:\n9\n";
    check(
        usaco,
        "# Copying has lost the superscripts, so this description reads 105 as 10^5. / files \"sq.in\" \"sq.out\" / N: 1..10^5",
    );
    check_sample(usaco);
    let header = "<div><div>input</div>input.txt</div><div><div>output</div>output.txt</div>";
    check(
        &page(FORMULAS[5], TABLE).replace("<html>", &format!("<html>{header}")),
        "files \"input.txt\" \"output.txt\" / n: 1..10^6",
    );
}

#[test]
fn tex_is_read_in_the_kattis_and_olymp_styles() {
    let kattis = "\\problemname{Square}\n% It is guaranteed that this is a comment.\n\\section*{Input}\nOne\ninteger~$\\ell$ ($1 \\le \\ell \\le 2\\,500$).\n\\section*{Output}\nIts square, with an absolute error of at most $10^{-4}$.";
    check(kattis, "output within 1e-4 absolute / l: 1..2500");
    let olymp = "\\begin{problem}{Square}{standard input}{standard output}{1 second}{64 megabytes}\n\\InputFile\nOne integer $n$ ($1 \\le n \\le 9$).\n\\OutputFile\nIts square.\n\\Example\n\\begin{example}\n\\exmp{3\n}{9\n}%\n\\end{example}\n\\end{problem}";
    check(olymp, "time limit 1s / memory limit 64MiB / n: 1..9");
    check_sample(olymp);
}

#[test]
fn a_bound_that_may_be_a_power_of_two_without_its_superscript_is_a_question() {
    let copied = "A pen costs $1 and a book $2.\nInput\nThe line contains an integer k (0≤k≤230).\nOutput\nPrint it.\n";
    check(copied, "k: 0..230 / # not understood: whether 230 stands for 2^30");
}

#[test]
fn the_format_for_hacks_is_read_or_else_asked_about() {
    let description_with = |hacks: &str| {
        let page = format!("This is an interactive problem.\n## Hacks\n{hacks}\n");
        gridcheck_statement::from_statement(&page, &[]).unwrap().description
    };
    let read = description_with(
        r"The first line of the hack contains an integer $n$ ($3 \le n \le 9$).
          The second line of the hack contains $n$ integers $p_1, \ldots, p_n$ ($1 \le p_i \le n$).",
    );
    assert!(read.contains("p: list(n, 1..n)") && !read.contains("not understood"), "{read}");

    let unread = description_with("Simply $p_i$, as usual.");
    assert!(unread.contains("Compare it with the statement's format for hacks"), "{unread}");
    assert_eq!(unread.matches("# not understood").count(), 1, "{unread}");

    let disabled = description_with("Hacks are disabled.");
    assert!(disabled.contains("the statement gives no format"), "{disabled}");
}
