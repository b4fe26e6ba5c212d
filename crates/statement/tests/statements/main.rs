//! Tests that statements and samples give the expected descriptions.

mod packages;
mod pages;
mod promises;
mod prose;
mod prose_pages;

use gridcheck_description::Description;
use gridcheck_statement::{from_samples, from_statement};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

/// Builds a statement in Markdown. The separators are ` / ` between the lines of `format`, ` | ` between
/// `constraints`, and `/` between the lines of `sample`.
fn markdown(format: &str, constraints: &str, sample: &str) -> String {
    let format = format.replace(" / ", "\n");
    let constraints = constraints.replace(" | ", "\n- ");
    let sample = sample.replace('/', "\n");
    format!(
        "## Constraints\n\n- {constraints}\n\n## Input\n\n{format}\n\n## Output\n\nPrint it.\n\n```input1\n{sample}\n```\n"
    )
}

/// Joins a description's lines with ` / `, without indentation, empty lines or `# guessed` comments.
fn one_line(description: &str) -> String {
    let lines = description.lines().map(|line| line.split("  # guessed").next().unwrap().trim());
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join(" / ")
}

/// Asserts that a statement gives the `expected` description, which is written as by [`one_line`].
#[track_caller]
fn check(statement: &str, expected: &str) {
    let read =
        from_statement(statement, &[]).unwrap_or_else(|error| panic!("{error:#} in\n{statement}"));
    assert_eq!(one_line(&read.description), expected, "from\n{statement}");
}

/// Statements that draw their format, which means that they show it as lines of names. Each entry has the format, the
/// constraints, a sample, and the expected description.
const DRAWN: &[[&str; 4]] = &[
    [
        r"$N$ $L$ $W$ / $A_1$ $A_2$ $\ldots$ $A_N$",
        r"$1 \le N \le 1.5\times 10^5$ | $1 \le W \le L < 10^{18}$ | $0 \le A_1 \lt A_2 \lt \cdots \lt A_N \le L-W$ | All values are integers.",
        "2 9 3/0 6",
        "N: 1..150000  L: 1..10^18-1  W: 1..L / A: list(N, 0..L-W) / require sorted(A) and distinct(A)",
    ],
    [
        r"$N$ $M$ / $u_1$ $v_1$ / $\vdots$ / $u_M$ $v_M$",
        r"$2 \le N \le 200000$ | $N-1 \le M \le \min(\frac{N(N-1)}{2}, 10^5)$ | $1 \le u_i < v_i \le N\ (1 \le i \le M)$ | The graph is simple and connected.",
        "2 1/1 2",
        "N: 2..2*10^5  M: N-1..min(N*(N-1)/2, 10^5) / repeat M { / u: 1..N-1  v: u+1..N / } / require simple(u, v) and connected(1..N, u, v)",
    ],
    [
        r"$N$ / $c_1$ $d_1$ / $:$ / $c_N$ $d_N$ / $a_1$ $b_1$ / $:$ / $a_{N-1}$ $b_{N-1}$",
        r"$2 \le N \le 9$ | $1 \le a_i, b_i, c_i, d_i \le N$ | The given graph is a tree. | If $i \ne j$, then $(c_i, d_i) \ne (c_j, d_j)$.",
        "2/1 1/1 2/2 1",
        "N: 2..9 / repeat N { / c: 1..N  d: 1..N / } / repeat N-1 { / a: 1..N  b: 1..N / } / require tree(1..N, a, b) and distinct(c, d)",
    ],
    [
        r"$H$ $W$ / $C_{1,1}$ $\dots$ $C_{1,W}$ / $\vdots$ / $C_{H,1}$ $\dots$ $C_{H,W}$",
        r"$1 \le H, W$ | $H \times W \le 10^6$ | $C_{i,j}$ is `#`, `.` or `S`. | $C_{1,1} \ne$ `#` | `S` appears exactly once in $C_{i,j}$.",
        "2 2/.#/S.",
        "H: 1..10^6  W: 1..10^6 / C: grid(H, W, \".#S\") / require H*W <= 10^6 and C[1][1] != \"#\" and count(C, \"S\") == 1",
    ],
    [
        r"$H$ $W$ / $a_{11}$ $...$ $a_{1W}$ / $:$ / $a_{H1}$ $...$ $a_{HW}$",
        r"$1 \le H, W \le 9$ | $a_{ij}$ is `.` or `#`.",
        "1 2/. #",
        "H: 1..9  W: 1..9 / a: grid(H, W, \".#\", spaced)",
    ],
    [
        r"$N$ / $D_{1,2}$ $D_{1,3}$ $\ldots$ $D_{1,N}$ / $D_{2,3}$ $\ldots$ $D_{2,N}$ / $\vdots$ / $D_{N-1,N}$ / $P_2$ $\ldots$ $P_N$",
        r"$2 \le N \le 16$ | $|D_{i,j}| \le 99\ (1 \le i < j \le N)$ | $1 \le P_i < i$",
        "3/1 -2/3/1 2",
        "N: 2..16 / repeat i in 1..N-1 { / D: list(N-i, -99..99) / } / P: list(i in 2..N, 1..i-1)",
    ],
    [
        r"$T$ / $\mathrm{case}_1$ / $\vdots$ / $\mathrm{case}_T$ / Each case has this form: / $N$ / $K_1$ $A_{1,1}$ $\ldots$ $A_{1,K_1}$ / $\vdots$ / $K_N$ $A_{N,1}$ $\ldots$ $A_{N,K_N}$",
        r"$1 \le T, N \le 99$ | $0 \le K_i$ | $\sum_{i=1}^N K_i \le 500$ | $1 \le A_{i,j} \le N$ | $A_{i,j} \ne A_{i,k}\ (j \ne k)$ | The sum of $N$ over all test cases does not exceed $300$.",
        "1/2/2 1 2/0",
        "cases T: 1..99 / N: 1..99 / repeat N { / K: 0..500  A: list(K, 1..N) / require distinct(A) / } / require sum(K) <= 500 and total(N) <= 300",
    ],
    [
        r"$N$ $Q$ / $\text{query}_1$ / $\vdots$ / $\text{query}_Q$ / A query is one of `1 i x`, `2 i` and `3`.",
        r"$1 \le N, Q \le 9$ | For a query of the first kind, $1 \le i \le N$. | In a type-2 query, $0 \le i < N$. | $x \in \{0, 1\}$",
        "5 3/1 5 0/2 0/3",
        "N: 1..9  Q: 1..9 / repeat Q { / either { \"1\"  i: 1..N  x: 0..1 } / or     { \"2\"  i: 0..N-1 } / or     { \"3\" } / }",
    ],
    [
        r"$N$ / $P_1$ $\ldots$ $P_N$ / $S_1$ / $\vdots$ / $S_N$",
        r"$N$ is an even number between $2$ and $100$ (inclusive). | $(P_1, \ldots, P_N)$ is a permutation of $(1, \ldots, N)$. | $P_i \ne i$ | $S_i$ is a string of length at most $5$ consisting of lowercase English letters. | $S_1, \ldots, S_N$ are distinct.",
        "2/2 1/ab/c",
        "N: 2..100 / P: list(N, 1..N) / repeat N { / S: word(1..5, \"a\"..\"z\") / } / require N % 2 == 0 and distinct(P) and all(P[i] != i for i in 1..N) / require distinct(S)",
    ],
    [
        r"$Q$ $X$ / $t_1$ $y_1$ / $\vdots$ / $t_Q$ $y_Q$",
        r"$1 \le Q \le 9$ | $0 \le X < 100$ | $X$ has exactly two decimal places. | $t_i = 1$ or $2$. | $1 \le y_i \le Q$ if $t_i = 1$. | $y_i = 0$ if $t_i = 2$. | $t_i \le t_{i+1}$",
        "2 0.50/1 2/2 0",
        "Q: 1..9  X: decimal(0..100, 2) / repeat Q { / t: 1..2  y: 0..Q / require t != 1 or y >= 1 / require t != 1 or y <= Q / require t != 2 or y == 0 / } / require X < 100 and all(t[i] <= t[i+1] for i in 1..Q-1)",
    ],
    [
        "$S$ / $K$",
        r"$|S| = N$ | $1 \le N \le 50$ | $S$ consists of `0` and `1`. | $1 \le K < 10^{100}$",
        "101/7",
        "S: word(1..50, \"01\") / K: 1..10^100-1",
    ],
];

#[test]
fn drawn_formats_and_standard_constraints_are_read() {
    for [format, constraints, sample, description] in DRAWN {
        check(&markdown(format, constraints, sample), description);
    }
}

#[test]
fn what_is_not_understood_stays_as_a_comment() {
    let format = r"$N$ / $S_1$ / $\vdots$ / $S_N$";
    let known = r"$1 \le N \le 9$ | $S_i$ is a string of length $N$ consisting of `o` and `x`.";
    for unknown in [
        "The squares form a ring.",
        // The sample has N = 2, which breaks this constraint.
        "N ≥ 3",
        "N/2 ≤ 3",
        "M ≤ N",
        "N ≤ 9-N/2",
        "N ≤ 5 if K < 3",
        "S_i ≠ S_j if |i-j| = 1",
        "N ∈ {1,…,5,9}",
        "S_i consists of lowercase English letters except for `z`.",
        "In other words, N is small.",
        "For every j (1 ≤ j ≤ N), there is an i such that the j-th character of S_i is `o`.",
        "S_i is a string consisting of N `o`s and N `x`s.",
    ] {
        let statement = markdown(format, &format!("{known} | {unknown}"), "2/ox/xo");
        check(
            &statement,
            &format!("N: 1..9 / S: grid(N, N, \"ox\") / # not understood: {unknown}"),
        );
    }
    check(
        &markdown("$N$", r"$1 \le N$", "70"),
        "N: 1..100 / # not understood: the limits of N, which are guessed from the samples",
    );
    check(
        &markdown("$N$ $M$", r"$1 \le N \le 9$", "7"),
        "N: 1..9 / # not understood: the input format, which is guessed from the samples",
    );
}

/// A saved page in AtCoder's style, with a script and a Japanese part that must be skipped.
const PAGE: &str = r#"<html><head><script>a<b && "<h3>Input</h3>"</script></head><p>Time Limit: 2.5 sec / Memory Limit: 64 MB</p>
<span class="lang-ja"><span><h3>Input</h3></span><pre><var>X</var></pre></span>
<h3>Constraints</h3><ul><li><var>1 \leq N
 \leq 10^5</var></li><li><var><span class="katex"><math><semantics><mrow><mi>A</mi></mrow><annotation>0 &lt; A_i \leq N</annotation></semantics></math><span class="katex-html"><span>0</span></span></span></var></li>
<li><var>A_i \neq A_j</var> (<var>i \neq j</var>)</li></ul>
<h3>Input</h3><pre><var>N</var>
<var>A_1</var> <var>\dots</var> <var>A_N</var></pre><h3>Output</h3><p>Print it.</p>
<h3>Sample Input 1 <span class="btn btn-copy">Copy</span></h3><pre>2
2 1
</pre><h3>Sample Output 1</h3><pre>Yes</pre><p>It is.</p>"#;

/// The text of [`PAGE`] as a browser copies it. `Z` stands for a zero-width space, and `\u{e020}` before `=` is the
/// stroke with which KaTeX draws `≠`.
const COPIED: &str = "Time Limit: 2.5 sec / Memory Limit: 64 MB\nConstraints\n1≤N≤10 \n5\n \n0<A \ni\nZ\n ≤N\nIf \ni\n\u{e020}\n=j, then \nA \ni\nZ\n \n\u{e020}\n=A \nj\nZ\n .\n\
    Input\nIt has this format:\n\nN\nA \n1\nZ\n  \n… \nA \nN\nZ\n \nOutput\nPrint it.\n\nSample Input 1\nCopy\n2\n2 1\nSample Output 1\nCopy\nYes\nSample Input \n1 is short.\n";

#[test]
fn a_saved_page_and_its_copied_text_give_the_same_description() {
    let stripped = String::from_iter(
        COPIED.replace('Z', "").lines().map(|line| format!("{}\r\n", line.trim_end())),
    );
    for statement in [PAGE, &COPIED.replace('Z', "\u{200b}"), &stripped] {
        check(
            statement,
            "time limit 2.5s / memory limit 64MiB / N: 1..10^5 / A: list(N, 1..N) / require distinct(A)",
        );
        let samples = from_statement(statement, &[]).unwrap().samples;
        assert_eq!(
            (samples.len(), &*samples[0].input, samples[0].answer.as_deref()),
            (1, "2\n2 1\n", Some("Yes\n"))
        );
    }
}

#[test]
fn a_copied_answer_is_left_out_if_its_end_is_not_clear() {
    let statement = COPIED.replace('Z', "\u{200b}").replace("Sample Input \n1 is", "2\nN=2 is");
    assert_eq!(from_statement(&statement, &[]).unwrap().samples[0].answer, None);
}

/// Statements that give their format in prose. Each has an Input section, a sample, and the expected description.
const PROSE: &[[&str; 3]] = &[
    [
        "The first line contains two distinct integers 𝑛 and 𝑘 (1 ≤ n, k ≤ 1,500,000) — the size, and the number of odd values. \
         The next line contains n non-zero integers a_i (|a_i| ≤ 9), not necessarily distinct. They are given in a coprime order.",
        "2 1/3 4",
        "n: 1..15*10^5  k: 1..15*10^5 / a: list(n, -9..9) / require n != k and all(a[i] != 0 for i in 1..n) / # not understood: They are given in a coprime order.",
    ],
    [
        "The first line contains n (1 ≤ n ≤ 9). The next line contains a string consisting of n lowercase letters. Each of the next n lines contains a string w (1 ≤ |w| ≤ 9) of lowercase letters.",
        "2/ab/output/note",
        "n: 1..9 / s: word(n, \"a\"..\"z\") / repeat n { / w: word(1..9, \"a\"..\"z\") / }",
    ],
    [
        "The first line has the number of test cases t\n (1≤t≤104\n).\n\nThe first line of a case contains two integers n\n and k\n (1≤n≤2⋅105\n, 1≤k≤n\n) — two sizes.\n\n\
         The next line contains n\n distinct integers a1,a2,…,an\n (−109≤ai≤109\n).\n\nThe last line contains a binary string s\n of length n\n.\n\n\
         It is guaranteed that the sum of n\n over all test cases does not exceed 2⋅105\n.",
        "2/3 2/1 -2 3/010/1 1/5/1",
        "# Copying has lost the superscripts, so this description reads 104 as 10^4, 105 as 10^5, 109 as 10^9. / cases t: 1..10^4 / n: 1..2*10^5  k: 1..n / a: list(n, -10^9..10^9) / s: word(n, \"01\") / require total(n) <= 2*10^5 and distinct(a)",
    ],
    [
        r"The first line holds $$$n$$$ and $$$q$$$ ($$$2 \le n \le 10^5$$$; $$$1 \le q \le 9$$$). Then come the edges, given as $$$u_i$$$ and $$$v_i$$$ ($$$1 \le u_i, v_i \le n$$$). These edges form a tree. Then $$$q$$$ lines follow. Each of them contains $$$l$$$ and $$$r$$$ ($$$1 \le l \le r \le n$$$). No range holds another.",
        "3 1/1 2/3 2/1 3",
        "n: 2..10^5  q: 1..9 / repeat n-1 { / u: 1..n  v: 1..n / } / repeat q { / l: 1..n  r: l..n / } / require tree(1..n, u, v) / # not understood: No range holds another.",
    ],
    [
        "The first line contains n, m and q (1 ≤ n, m, q ≤ 10 5). Each of the next n lines contains m characters. Each character is either `.` or `#`.\n\
         Each of the next q lines is a query of one of two types:\n- `1 x` (1 ≤ x ≤ n) — a row\n- `2 y` (1 ≤ y ≤ m) — a column",
        "1 2 2/.#/1 1/2 2",
        "n: 1..10^5  m: 1..10^5  q: 1..10^5 / s: grid(n, m, \".#\") / repeat q { / either { \"1\"  x: 1..n } / or     { \"2\"  y: 1..m } / }",
    ],
];

/// Builds a statement from an entry of [`PROSE`], as if it were copied from Codeforces.
fn prose([input, sample, _]: &[&str; 3]) -> String {
    format!(
        "input\nstandard input\nInput\n{input}\n\nOutput\nPrint it.\n\nExample\nInputCopy\n{}\nOutputCopy\n1\n",
        sample.replace('/', "\n")
    )
}

#[test]
fn prose_gives_the_names_and_limits_and_the_samples_give_the_layout() {
    PROSE.iter().for_each(|entry| check(&prose(entry), entry[2]));
}

#[test]
fn the_output_section_says_how_to_judge() {
    for (sentence, line) in [
        (r"An absolute or relative error of at most $10^{-6}$ is accepted.", "output within 1e-6"),
        ("To 10^{-2} km is not enough. The error must be below 5×10^{-6}.", "output within 5e-6"),
        ("You may print each letter in any case.", "output any case"),
        (
            "If several orders work, print any.",
            "# needs a checker: If several orders work, print any.",
        ),
    ] {
        check(
            &markdown("$N$", r"$1 \le N \le 9$", "1").replace("Print it.", sentence),
            &format!("{line} / N: 1..9"),
        );
    }
}

#[test]
fn a_structure_in_the_story_becomes_a_rule_only_if_it_is_unambiguous() {
    let edges =
        markdown("N / a_1 b_1 / : / a_N b_N", "1 ≤ N ≤ 9 | 1 ≤ a_i, b_i ≤ N", "3/1 2/2 3/3 1");
    let fields = "N: 1..9 / repeat N { / a: 1..N  b: 1..N";
    for (story, rest) in [
        ("You are given a simple graph.", "} / require simple(a, b)"),
        ("You are given a simple directed graph.", "require a != b / } / require distinct(a, b)"),
        (
            "You are given a simple undirected graph. Make it directed.",
            "} / # not understood: You are given a simple undirected graph.",
        ),
        ("You are given a permutation.", "} / # not understood: You are given a permutation."),
    ] {
        check(&format!("{story}\n{edges}"), &format!("{fields} / {rest}"));
    }
}

#[test]
fn what_cannot_be_described_is_refused_with_its_cause() {
    for (statement, cause) in [
        ("Dear reader".into(), "no Input section"),
        ("Input\nAnything goes.".into(), "no sample"),
        ("word ".repeat(30_000), "128 KiB"),
        (markdown("$N$", &"N < 9 | ".repeat(101), "1"), "too many constraints"),
    ] {
        let error = from_statement(&statement, &[]).err().expect(cause).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_corrupted_statement_gives_an_error_or_a_description_that_accepts_its_samples() {
    let drawn =
        DRAWN.iter().map(|[format, constraints, sample, _]| markdown(format, constraints, sample));
    let statements =
        drawn.chain(PROSE.iter().map(prose)).chain([PAGE.into(), COPIED.replace('Z', "\u{200b}")]);
    let statements = Vec::from_iter(statements.map(String::into_bytes));
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..1000 {
        // Replaces a random piece of one statement with a random piece of another.
        let mut text = statements.choose(&mut rng).unwrap().clone();
        let donor = statements.choose(&mut rng).unwrap();
        let start = rng.random_range(0..text.len());
        let donor_start = rng.random_range(0..donor.len());
        let lengths = [0, 1, 3, 20, 999];
        let removed = *lengths.choose(&mut rng).unwrap();
        let inserted = *lengths.choose(&mut rng).unwrap();
        text.splice(
            start..text.len().min(start + removed),
            donor[donor_start..].iter().take(inserted).copied(),
        );
        let Ok(statement) = from_statement(&String::from_utf8_lossy(&text), &[]) else { continue };
        let description = Description::parse(&statement.description).unwrap();
        for sample in statement.samples {
            description.read(&sample.input).unwrap();
        }
    }
}

#[test]
fn a_layout_is_inferred_from_samples() {
    for (samples, layout) in [
        (&["2 3/.#./S..", "1 2/.S"][..], "n: 1..10  m: 1..10 / g: grid(n, m, \".S#\")"),
        (&["3/5 0 120"], "k: 1..10 / a: list(k, 0..1000)"),
        (
            &["2/1 2/3 4/3/1 1/2 1/2 2", "1/7/1/1 1"],
            "n: 1..10 / g: grid(n, n, 1..10) / q: 1..10 / repeat q { / x: 1..n  y: 1..n / }",
        ),
        (&["2/1 2/ab/2 1/a/a"], "cases T: 1..10 / n: 1..10  m: 1..10 / g: grid(n, m, \"ab\")"),
        (
            &["1 2/ab/2 1/a/a/0 0"],
            "cases until \"0 0\" / n: 1..10  m: 1..10 / g: grid(n, m, \"ab\")",
        ),
        (&["..#/#..", ".#/../.."], "g: grid(1..10, 1..10, \".#\")"),
        (
            &["2 2/. #/. ./LRL", "1 1/./RRRRR"],
            "n: 1..10  m: 1..10 / g: grid(n, m, \".#\", spaced) / s: word(1..10, \"RL\")",
        ),
        (
            &["2 0.5/1.25 3", "1 10.0/7"],
            "k: 1..10  k2: decimal(0..10, 1) / a: list(k, decimal(1..10, 0..2))",
        ),
        (&["3/ab c def", "2/a bc"], "k: 1..10 / a: list(k, word(1..10, \"a\"..\"z\"))"),
        (
            &["4/1 2/3 2/2 4", "2/2 1"],
            "n: 1..10 / repeat n-1 { / u: 1..n  v: 1..n / } / require tree(1..n, u, v)",
        ),
        (
            &["12/2 4 1 3 9 5 8 12 7 6 11 10", "2/1 2"],
            "k: 1..100 / a: list(k, 1..k) / require distinct(a)",
        ),
        (
            &["4/1 5 7/2 9/1 6 6/3"],
            "q: 1..10 / repeat q { / either { \"1\"  x: 1..10  y: 1..10 } / or     { \"2\"  x2: 1..10 } / or     { \"3\" } / }",
        ),
        (&["3/2 5 7/0/3 9 9 9"], "q: 1..10 / repeat q { / c: 0..10  a: list(c, 1..10) / }"),
        (&["4/5 7 7/9 9/6", "2/8"], "n: 1..10 / repeat i in 1..n-1 { / a: list(n-i, 1..10) / }"),
    ] {
        let samples = Vec::from_iter(samples.iter().map(|sample| sample.replace('/', "\r\n")));
        let text = from_samples(&Vec::from_iter(samples.iter().map(String::as_str))).expect(layout);
        assert_eq!(one_line(text.split_once('\n').unwrap().1), layout);
    }
    assert_eq!(from_samples(&["1 2 3", "ünï"]), None);
}
