//! Finds what a statement says about the input in its *story*, the text before the Input and Constraints sections,
//! which [`Page`] calls `story_text`.
//!
//! A *mention* is a remark in passing about the input's structure, such as "you are given a tree". It often names no
//! variable, so the variables that it could mean are worked out separately for each candidate format.

use crate::account::{Account, Certainty, Claim, Fate};
use crate::facts::Bounds;
use crate::format::prose::asides;
use crate::text::{GLUE, Page, sentences};
use crate::{cues, harmless};

/// What a mention is about.
#[derive(Clone, Copy)]
enum Topic {
    Tree,
    Graph,
    List,
    Word,
    /// The number that the mention names.
    Number,
}

/// The known mentions. Each entry has a pattern for the mention, its topic, its claim, and a pattern that overrides it.
/// In the claim, `X` stands for the variable. `unparallel()` forbids parallel edges, and `reaches()` says that every
/// vertex can be reached from every other.
///
/// A mention is ignored if the overriding pattern matches the Input or Constraints section, since that section then
/// says itself whether the property holds.
const MENTIONS: [(&str, Topic, &str, &str); 14] = [
    // Matches "You are given a tree".
    (
        r"\btrees?\b",
        Topic::Tree,
        "tree()",
        r"\b(?:forms?|is|are|specif\w+|describes?) (?:\w+ ){0,2}tree",
    ),
    // Matches "a simple undirected graph".
    (
        r"\bsimple(?:,? \w+){0,3} graph|graph is (?:\w+ and )?simple",
        Topic::Graph,
        "simple()",
        "simple",
    ),
    // Matches "without multiple edges or self-loops".
    (
        r"\b(?:without|no|nor?|not contain|n't contain) (?:any )?(?:[\w-]+ (?:edges )?(?:and|or|nor) (?:no )?)?(?:self[- ])?loops|no \w+ connects [^.]*itself",
        Topic::Graph,
        "loopless()",
        "loop|itself",
    ),
    // Matches "no loops or multiple edges" or "at most one road between".
    (
        r"\b(?:without|no|nor?|not contain|n't contain) (?:any )?(?:[\w-]+ (?:and|or|nor) (?:no )?)?(?:multiple|multi|parallel)[- ]?(?:edges|roads)|(?:at most|no more than) one \w+ between",
        Topic::Graph,
        "unparallel()",
        "multiple|at most one",
    ),
    // Matches "acyclic" or "without cycles".
    (
        r"\bacyclic\b|\bDAG\b|(?:no|without) (?:directed )?cycles",
        Topic::Graph,
        "acyclic()",
        "acyclic|cycles",
    ),
    // Matches "a connected undirected graph".
    (
        r"\bconnected(?:,? \w+){0,3} graph|graph is (?:\w+ and )?connected",
        Topic::Graph,
        "connected()",
        "is connected",
    ),
    // Matches "from any city to any other" or "a path between every pair".
    (
        r"\bfrom (?:any|every|each) \w+(?: \w+){0,5} (?:any|every|each) other|\b(?:path|route|way) between (?:any|every|each) (?:two|pair)|(?:any|every) two (?:\w+ ){1,3}(?:there \w+ )?(?:always )?(?:exists |is )?a (?:unique )?(?:path|route)|reach (?:any|every) \w+ from (?:any|every)",
        Topic::Graph,
        "reaches()",
        "from any|between any",
    ),
    // Matches "a permutation" or "each number from 1 to n occurs exactly once".
    (
        r"\bpermutations?\b|each (?:number|integer|element) (?:between|from) [^.]* exactly once",
        Topic::List,
        "X is a permutation",
        // This pattern never overrides the mention, since a permutation in the Input section may be another list.
        "^$",
    ),
    // Matches "a sorted array" or "given in ascending order".
    (
        r"\b(?:sorted|non-decreasing) (?:array|sequence|list)|\b(?:sorted|given) in (?:non-decreasing|ascending) order",
        Topic::List,
        "X is sorted",
        r"sorted|decreasing|increasing|≤[ ~]*…",
    ),
    // Matches "an increasing sequence" or "sorted in strictly increasing order".
    (
        r"(?:^| )increasing (?:array|sequence|list)|\b(?:sorted|given) in (?:strictly )?increasing order",
        Topic::List,
        "X is increasing",
        r"sorted|increasing|<[ ~]*…",
    ),
    // Matches "an array of n distinct integers" or "are pairwise different".
    (
        r"\b(?:of|given|has|have|are|containing|with) (?:[^ ]+ )?(?:pairwise )?distinct (?:positive )?(?:integers|numbers|elements|values|points)|\b(?:are|be) (?:all |pairwise )+(?:distinct|different)",
        Topic::List,
        "X is distinct",
        r"distinct|different|unique|_\{?i\}?[ ~]*≠|<[ ~]*…|permutation",
    ),
    // Matches "a regular bracket sequence".
    (
        r"\b(?:regular|balanced|correct|valid) (?:bracket|parenthes[ei]s) (?:sequence|string)",
        Topic::Word,
        "balanced(X)",
        "regular|balanced",
    ),
    // Matches "of odd length n" or "n is always odd".
    (
        r"\bodd (?:length|size|number|integer) ~?(?<name>[a-zA-Z])\b|\b(?<subject>[a-zA-Z])~? is (?:always )?odd",
        Topic::Number,
        "X is odd",
        r"\bodd\b",
    ),
    // Matches "of even length n" or "n is always even".
    (
        r"\beven (?:length|size|number|integer) ~?(?<name>[a-zA-Z])\b|\b(?<subject>[a-zA-Z])~? is (?:always )?even",
        Topic::Number,
        "X is even",
        r"\beven\b",
    ),
];

/// Adds the story's guarantees to `account`, and also the limits that the story gives in brackets.
pub(crate) fn read(page: &Page, account: &mut Account) {
    let guarantees_in_notes = sentences(&page.notes)
        .filter(|sentence| regex!(r"(?i)\bguaranteed that\b").is_match(sentence));
    for sentence in sentences(&page.story_text).chain(guarantees_in_notes) {
        // "Assume" in a story usually introduces a rule of the game. The exception is "you may assume that there is
        // …".
        let is_rule_of_game = regex!(r"(?i)\bassume\b").is_match(sentence)
            && !regex!(r"(?i)\b(?:may|can) assume (?:that )?there (?:is|exists|always)")
                .is_match(sentence);
        let is_guarantee = regex!(cues::GUARANTEE).is_match(sentence)
            && !is_rule_of_game
            && !regex!(r"(?i)\bto guarantee|\bguarantees? (?:the|a|to|him)\b").is_match(sentence);
        if (is_guarantee || is_unmarked_promise(sentence)) && !harmless::is_consequence(sentence) {
            let sentence_index = account.add(sentence, Fate::Used);
            // The Input section often has the same sentence, which then has its claims already.
            if account.claims.iter().all(|claim| claim.sentence != sentence_index) {
                account.add_promise(sentence);
            }
        }
        for aside in
            asides(sentence).into_iter().map(|aside| &sentence[aside.start + 1..aside.end - 1])
        {
            if aside.contains(['≤', '<']) && aside.contains(|sign: char| sign.is_ascii_digit()) {
                let sentence_index = account.add(sentence, Fate::Harmless("tells the story"));
                account.claims.extend(
                    aside
                        .split(';')
                        .map(|limits| Claim::new(sentence_index, limits, Certainty::Fallback)),
                );
            }
        }
    }
}

/// Whether a sentence of the story restricts the input without any word of guarantee.
fn is_unmarked_promise(sentence: &str) -> bool {
    let is_about_input = |words: &str| !regex!(cues::NOT_ABOUT_THE_INPUT).is_match(words);
    // In "You are given an array and must find i such that…", the condition is part of the task.
    let is_condition_on_input =
        regex!(cues::GIVEN_WITH_CONDITION).captures(sentence).is_some_and(|found| {
            is_about_input(&found[1]) && !regex!(r"\b(?:find|count|asked)\b").is_match(&found[1])
        });
    let states_a_fact = regex!(cues::FACT_ABOUT_ALL).is_match(sentence);
    // The word "always" makes a clause a promise even in a sentence that sets the task.
    is_condition_on_input
        || (states_a_fact && is_about_input(sentence))
        || regex!(cues::ALWAYS_OCCURS).is_match(sentence)
}

/// Adds a claim for each mention of a structure that some variable of the format could have.
pub(crate) fn add_mentions(page: &Page, bounds: &Bounds, samples: &[&str], account: &mut Account) {
    static PATTERNS: std::sync::LazyLock<Vec<[regex_lite::Regex; 2]>> =
        std::sync::LazyLock::new(|| {
            MENTIONS
                .iter()
                .map(|(words, _, _, settled)| [words, settled].map(|words| crate::compiled(words)))
                .collect()
        });
    let input_sections = format!("{}\n{}", page.input, page.constraints);
    // In "Given a sorted array, your task is to…", only the part before the task describes the input.
    let describes_input = |sentence: &&str| {
        let task = regex!(r"^(?:You are given|Given) .*?(, (?:and )?(?:your task|you|find|determine|calculate|count)\b)").captures(sentence);
        let given =
            task.and_then(|found| found.get(1)).map_or(*sentence, |task| &sentence[..task.start()]);
        !regex!(cues::NOT_ABOUT_THE_INPUT).is_match(given) && sentence.ends_with(['.', ':'])
    };
    // The Input section mentions structures too, where it explains a line as "the edges of the tree".
    let explains_a_line = |sentence: &&str| regex!(r"\blines?\b").is_match(sentence);
    let descriptions = Vec::from_iter(
        sentences(&page.story_text)
            .filter(describes_input)
            .chain(sentences(&page.input).filter(explains_a_line)),
    );
    for ((_, topic, claim, _), [words, settled]) in MENTIONS.iter().zip(PATTERNS.iter()) {
        if settled.is_match(&input_sections) {
            continue;
        }
        let before_task = |sentence: &'_ str| {
            regex!(r", (?:and )?your task\b")
                .find(sentence)
                .map_or(sentence.len(), |task| task.start())
        };
        let may_be_about_topic = |sentence: &&&str| {
            !(matches!(topic, Topic::List) && regex!(cues::DEFINES_RANK).is_match(sentence))
        };
        let Some((sentence, found)) =
            descriptions.iter().filter(may_be_about_topic).find_map(|sentence| {
                Some((sentence, words.captures(&sentence[..before_task(sentence)])?))
            })
        else {
            continue;
        };
        let sentence_index = account.add(
            sentence,
            Fate::Harmless("is not about the input, as the samples or the format show"),
        );
        let rest = &sentence[found.get(0).map_or(0, |whole| whole.start())..];
        let named = found.name("name").or(found.name("subject")).map(|name| name.as_str());
        let subjects = subjects(*topic, named, rest, bounds);
        // A permutation that is "given", or that each row of a table is, must be somewhere in the input. If no list
        // fits, the whole sentence becomes the claim, and so a question.
        if subjects.is_empty()
            && claim.contains("permutation")
            && regex!(r"(?i)you are given (?:a|two) permutation|\b(?:each|every) (?:row|column)\b.* permutation").is_match(sentence)
            && !input_sections.contains("permutation")
        {
            account.claims.push(Claim::new(sentence_index, *sentence, Certainty::Mention));
        }
        // In "Ann had a sorted array. Bob shuffled it.", the property may no longer hold for the input, or only in
        // part.
        let has_changed = regex!(r"\b(?:had|was|were)\b").is_match(sentence)
            && regex!(r"\b(?:shuffled|changed|swapped|replaced|erased|removed|lost)\b")
                .is_match(&page.story_text);
        // In "An item's rank is its place in the sorted array", the property is not one of the input. A sample would
        // show that by breaking it. With no sample, as for the hidden input of an interactive problem, only a sentence
        // that introduces the input is trusted.
        let is_unconfirmed = samples.is_empty()
            && !regex!(r"(?i)\b(?:given|ha(?:s|ve)|there (?:is|are)|hidden|secret|lines?)\b")
                .is_match(sentence);
        let is_in_doubt =
            (has_changed || is_unconfirmed) && !matches!(topic, Topic::Tree | Topic::Graph);
        if is_in_doubt && !subjects.is_empty() {
            account.claims.push(Claim::new(sentence_index, *sentence, Certainty::Mention));
            continue;
        }
        for subject in subjects {
            account.claims.push(Claim::new(
                sentence_index,
                claim.replace('X', &format!("{GLUE}{subject}{GLUE}")),
                Certainty::Mention,
            ));
        }
    }
}

/// The variables that a mention could be about, each written as a formula. `named` is the variable's name if the
/// mention's pattern captured one, and `rest` is the sentence from the mention to its end.
fn subjects(topic: Topic, named: Option<&str>, rest: &str, bounds: &Bounds) -> Vec<String> {
    let format = bounds.format;
    let variables = || format.variables.iter().enumerate();
    let edges = bounds.possible_edges();
    // A claim about a graph names no variable, so one empty subject stands for the graph.
    let graph_subject = |has_graph: bool| if has_graph { vec![String::new()] } else { Vec::new() };
    let candidates = match topic {
        Topic::Tree => {
            // A tree is given as edges, or as any list of `n - 1` items, such as the parents of its vertices.
            let is_variable_minus_one =
                |length: crate::math::Term| length.plus(1).variable().is_some();
            return graph_subject(
                format.sequences.iter().any(|sequence| is_variable_minus_one(sequence.length()))
                    || !edges.is_empty(),
            );
        }
        Topic::Graph => return graph_subject(!edges.is_empty()),
        Topic::Number => {
            return variables()
                .filter(|(_, declared)| {
                    Some(&*declared.name) == named && declared.sequences.is_empty()
                })
                .map(|(_, declared)| declared.formula())
                .collect();
        }
        Topic::Word => {
            Vec::from_iter(variables().filter(|(variable, _)| bounds.is_word(*variable)))
        }
        Topic::List => {
            let is_only_variable_in = |variable: usize, sequence: usize| {
                variables().all(|(other, declared)| {
                    other == variable || declared.sequences.last() != Some(&sequence)
                })
            };
            let is_list = |(variable, declared): &(usize, &crate::format::Variable)| {
                !bounds.is_word(*variable)
                    && declared
                        .sequences
                        .last()
                        .is_some_and(|&last| is_only_variable_in(*variable, last))
            };
            let lists = Vec::from_iter(
                variables().filter(is_list).filter(|(_, declared)| declared.sequences.len() == 1),
            );
            if rest.contains("distinct points") {
                let coordinate = |letter: &str| {
                    variables().find(|(_, declared)| {
                        declared.name == letter && declared.sequences.len() == 1
                    })
                };
                if coordinate("x").and(coordinate("y")).is_some() {
                    return vec!["(x_i,y_i)".into()];
                }
            }
            lists
        }
    };
    // Looks for the variable's letter as a word of its own. An "a" between spaces is the article.
    let is_named = |(_, declared): &&(usize, &crate::format::Variable)| {
        regex!(r"(?:^|[ ~,\[(])([a-zA-Z])(?:$|[_~ ,.])")
            .captures_iter(rest)
            .any(|found| found[1] == declared.name && !found[0].starts_with(" a "))
    };
    let named = Vec::from_iter(candidates.iter().filter(is_named));
    // The mention may name a variable that is not among the candidates, as "permutation p of" does if the input has no
    // list `p`. It then applies to none of them. A mention that names nothing applies to all.
    let names_another = regex!(r"^[a-z -]+ ~[a-z]\b[^ ]*~ (?:of|with|and|,)").is_match(rest)
        && !rest.contains("distinct");
    let meant =
        if named.is_empty() && !names_another { candidates.iter().collect() } else { named };
    meant.into_iter().map(|(_, declared)| declared.formula()).collect()
}
