//! The fuzz targets, and their seeds.

use anyhow::Result;
use gridcheck_fuzz::Puzzle;

use crate::catalog::Catalog;
use crate::options::SubjectOptions;
use crate::store::corpus;

/// Together they use every part of the language. Each is followed by an input that keeps it.
const TOURS: [&str; 2] = [
    "cases T: 1..3\n\"go\" n: 1..4  m: 1..max(n, 2)\ng: grid(n, m, \".#S\")\n\"\"\nw: word(0..5, \"a\"..\"c\")\n\
    repeat n {\n r: 1..n  a: list(r, -5..2^3)\n require sum(a) % 2 == 0 or not g[r][1] != \".\"\n}\n\
    require connected(g, \".S\", diagonal) and reaches(g, \"S\", \".\", \"\") and total(n*m) <= 20\n\
    require distinct(r) and count(g, \"#\") < 3 and border(g, \".#S\")\noutput within 1e-6\n\
    \x001\ngo 1 2\nS.\n\nab\n1 4\n",
    "n: 2..9  q: 0..3\nP: list(i in 2..n, 1..i-1)\nrepeat i in 1..n-1 { u: 1..n  v: 1..n  x: decimal(0..2.5, 0..2) }\n\
    require tree(1..n, u, v) and simple(u, v) and acyclic(u, v) and sum(x) < 9.5\nS: list(2, word(1..2, \"ab\"))\n\
    repeat q {\n either { \"a\" k: 2..9 } or { \"b\" k: 2..5  o: oneof(\"L\", \"R\") }\n}\n\
    require sorted(S) and distinct(k) and all(prime(P[i] + 1) or S[1] != \"b\" for i in 2..len(P))\n\
    \x002 1\n1\n1 2 1.50\na ab\nb 3 R\n",
];

#[derive(Clone, Copy)]
pub enum Target {
    Puzzle(&'static Puzzle),
    Readers(Catalog),
    Descriptions(Catalog),
}

impl Target {
    /// All that have this subject.
    pub fn all(catalog: Catalog, subject: &SubjectOptions) -> Result<Vec<Self>> {
        let readers = [Self::Readers(catalog), Self::Descriptions(catalog)]
            .into_iter()
            .filter(|_| subject.mutant.is_none());
        Ok(subject.narrow(catalog.all())?.into_iter().map(Self::Puzzle).chain(readers).collect())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Puzzle(puzzle) => &puzzle.name,
            Self::Readers(_) => "readers",
            Self::Descriptions(_) => "descriptions",
        }
    }

    /// The corpus, in the form that this target reads.
    pub fn seeds(self) -> Result<Vec<Vec<u8>>> {
        let mut seeds = if let Self::Descriptions(_) = self {
            TOURS.map(Into::into).into()
        } else {
            Vec::new()
        };
        let puzzles = match self {
            Self::Puzzle(puzzle) => vec![puzzle],
            Self::Readers(catalog) | Self::Descriptions(catalog) => catalog.all(),
        };
        for puzzle in puzzles {
            for entry in corpus::embedded(puzzle)? {
                match self {
                    Self::Puzzle(_) => {
                        seeds.extend(entry.cases.iter().filter_map(|case| puzzle.encode(case)))
                    }
                    Self::Readers(_) => seeds.push(puzzle.write(&entry.cases).into()),
                    Self::Descriptions(_) => seeds.push(
                        format!("{}\0{}", puzzle.description.source(), puzzle.write(&entry.cases))
                            .into(),
                    ),
                }
            }
        }
        Ok(seeds)
    }
}

#[test]
fn the_tour_of_the_language_is_valid() {
    for (description, input) in TOURS.map(|tour| tour.split_once('\0').unwrap()) {
        let description = gridcheck_fuzz::puzzle::Description::parse(description).unwrap();
        assert_eq!(description.read(input).unwrap().len(), 1);
    }
}
