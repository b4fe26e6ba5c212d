//! Builds statements that give their input format in prose, and has the Input sections that many tests share.

/// Builds a statement in Markdown. In `sample`, `/` separates the lines.
pub fn statement(story: &str, input: &str, sample: &str) -> String {
    format!(
        "{story}\n## Input\n{input}\n## Output\nPrint it.\n```input1\n{}\n```\n",
        sample.replace('/', "\n")
    )
}

/// The Input section for a list of numbers. [`LIST_FIELDS`] is its description.
pub const LIST: &str = r"The first line has an integer $n$ ($1 \le n \le 99$). The second has $n$ integers $a_1, \ldots, a_n$ ($1 \le a_i \le 99$).";
pub const LIST_FIELDS: &str = "n: 1..99 / a: list(n, 1..99)";
/// The Input section for a list of edges. [`GRAPH_FIELDS`] is its description.
pub const GRAPH: &str = r"The first line has integers $n$ and $m$ ($2 \le n, m \le 9$). Each of the next $m$ lines has two integers $u$ and $v$ ($1 \le u, v \le n$).";
pub const GRAPH_FIELDS: &str = "n: 2..9  m: 2..9 / repeat m { / u: 1..n  v: 1..n / }";
