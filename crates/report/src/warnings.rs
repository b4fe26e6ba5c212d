//! Describes how much a stage that passed has proven, and warns where its evidence is weak.
//!
//! A *stage* is one part of a run, such as the random tests. Its `Plan` says which inputs to run, and its `Ledger`
//! counts what became of their cases. The *reference* is the solution that is taken to be right, and a *worst-case
//! input* is one at the problem's limits, which users know as a maximum test.

use gridcheck_description::Number;
use gridcheck_engine::{
    CaseIsolation, EMPTY_ANSWER, Ledger, Plan, Programs, Reached, Reason, RejectedWorstCase,
    Slowest, clip,
};
use gridcheck_generate::{CaseSource, Enumeration, WorstCases};

use crate::console::{count, indent};
use crate::{summary, text};

/// A run with a time budget that compares fewer cases than this gets a warning that its evidence is thin.
const FEW_CASES: u64 = 300;

/// The share of inputs that a validator rejects says little if it has seen fewer than this.
const FEW_SCREENED: u64 = 20;

/// A worst-case input counts as small if each size is below its limit divided by this. Rules that bound a sum or a
/// product often keep a size from its limit, but seldom keep all sizes this far away.
const SMALL_SIZE_DIVISOR: Number = 10;

/// The warning for a run that has no solution under test.
const NO_SUBJECT: &str = "only the reference ran. Name the solution to test with --source or --cmd";

/// The warning for a description that keeps the worst-case inputs from running at full size.
const COSTLY_RULE: &str = "a `require` line of the description is too slow for large inputs, so the limits were not tested. \
    Write a program that prints large inputs, give it as --generator, and move the rule into a --validator";

/// What became of the inputs that a stage's plan lists.
#[derive(Default)]
pub struct PlanProgress {
    /// How many of the plan's items have run. An item is a generated or enumerated case, or a whole stored or
    /// worst-case input.
    pub items_run: u64,
    /// The worst-case inputs for which no valid case was found.
    pub rejections: Vec<RejectedWorstCase>,
}

/// Returns a remark on how much a stage has covered, if its case count alone could mislead.
pub fn coverage(
    programs: &Programs,
    plan: &Plan,
    ledger: &Ledger,
    progress: &PlanProgress,
) -> Option<String> {
    match &plan.source {
        CaseSource::Enumerated(enumeration) => enumeration_caveats(programs, enumeration, ledger),
        CaseSource::Worst(worst_cases) if worst_cases.has_costly_rule() => {
            Some("a slow rule keeps them small".into())
        }
        CaseSource::Worst(worst_cases) => why_not_all_ran(worst_cases.count(), progress),
        _ => None,
    }
}

/// Says how many of the `planned` worst-case inputs were left out for each reason. Returns `None` if all have run.
fn why_not_all_ran(planned: u64, progress: &PlanProgress) -> Option<String> {
    let run = progress.items_run;
    let rejected = progress.rejections.len() as u64;
    let out_of_time = planned.saturating_sub(run + rejected);
    let inputs = count(planned, "input");
    Some(match (rejected, out_of_time) {
        (0, 0) => return None,
        (0, _) => format!("only {run} of {inputs} ran, so raise --time for the rest"),
        (_, 0) => format!("the validator rejected {rejected} of {inputs}"),
        _ => format!(
            "the validator rejected {rejected} of {inputs}, and --time was too short for {out_of_time}"
        ),
    })
}

/// Returns a warning if the stage's worst-case inputs did not test the problem's limits: either an important one did
/// not run, or those that ran were all small.
pub fn for_worst_cases(
    plan: &Plan,
    ledger: &Ledger,
    progress: &PlanProgress,
    advice_if_rejected: &str,
) -> Option<String> {
    let CaseSource::Worst(worst_cases) = &plan.source else { return None };
    let untried = for_untried_worst_cases(worst_cases, progress, advice_if_rejected);
    let small = for_small_worst_cases(ledger).filter(|_| worst_cases.has_full_scope());
    let warning = untried.or(small)?;
    // If a slow rule is the cause, the advice in those two warnings would not help.
    Some(if worst_cases.has_costly_rule() { COSTLY_RULE.into() } else { warning })
}

/// Returns a warning if an important worst-case input did not run. The inputs run in order, and the last ones only
/// repeat the largest sizes in other shapes, such as a star for a tree. Skipping those gets no warning.
fn for_untried_worst_cases(
    worst_cases: &WorstCases,
    progress: &PlanProgress,
    advice_if_rejected: &str,
) -> Option<String> {
    let is_important = |index| index < worst_cases.count() && !worst_cases.is_shape_variant(index);
    let risk = "some maximum tests did not run, so a slow solution or an overflow could pass";
    let Some(rejected) = progress.rejections.iter().find(|rejected| is_important(rejected.index))
    else {
        let first_untried = progress.items_run + progress.rejections.len() as u64;
        return is_important(first_untried).then(|| format!("{risk}. They need more --time"));
    };
    let how = match rejected.complaint.trim() {
        "" => "without a message.\n".into(),
        complaint => format!("with:\n{}", indent(&text::excerpt(complaint))),
    };
    Some(format!("{risk}. The validator rejected one of them {how}{advice_if_rejected}"))
}

/// Says what an exhaustive enumeration has proven, and what limits that proof.
fn enumeration_caveats(
    programs: &Programs,
    enumeration: &Enumeration,
    ledger: &Ledger,
) -> Option<String> {
    let mut parts = Vec::new();
    if ledger.uncompared_cases > 0 {
        parts.push(format!(
            "this is no proof, since the answers to {} were not compared",
            count(ledger.uncompared_cases, "case")
        ));
    } else if programs.alone != CaseIsolation::Never && programs.allows_many_cases() {
        parts.push(match ledger.alone_cases >= ledger.cases {
            true => "every case also passed as an input of its own".into(),
            false => format!(
                "most cases ran together with others, and {} ran alone; --alone runs every case alone",
                count(ledger.alone_cases, "case")
            ),
        });
    }
    if !enumeration.limited.is_empty() {
        let names = Vec::from_iter(enumeration.limited.iter().cloned()).join(", ");
        parts.push(format!("only the values nearest to zero were tried for {names}"));
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// Returns a warning for each reason to doubt a stage that passed. `subject_names` has the name of each solution under
/// test.
pub fn for_passed_stage(
    programs: &Programs,
    plan: &Plan,
    ledger: &Ledger,
    slowest: Option<&Slowest>,
    subject_names: &[&str],
) -> Vec<String> {
    let mut warnings = Vec::new();
    let limit = programs.time_limit();
    // Only a built-in solver has a supervisor, and this warning is meant for a solution that will be submitted.
    if let Some(slowest) = slowest.filter(|slowest| {
        programs.supervisor.is_none() && slowest.seconds > limit.as_secs_f64() / 2.0
    }) {
        let name = subject_names.get(slowest.subject).unwrap_or(&"the solution");
        let first_line = clip(slowest.input.lines().next().unwrap_or_default(), 30);
        warnings.push(format!(
            "{name} took {:.2} s on an input that starts with {first_line:?}. That is near the time limit of {limit:?}, so it may be too slow on the judge",
            slowest.seconds
        ));
    }
    let answer_count: u64 = ledger.answers.values().sum();
    let commonest = ledger
        .answers
        .iter()
        .filter(|(answer, _)| *answer != Ledger::OTHERS)
        .max_by_key(|&(_, times)| times);
    match (commonest, &plan.source) {
        (Some((answer, &times)), _)
            if answer == EMPTY_ANSWER
                && times == answer_count
                && programs.protocol.has_unique_answers() =>
        {
            warnings.push("every expected output was empty, so the comparison shows nothing. Does the reference print its answer?".into());
        }
        // One answer makes up at least 97% of all answers, and there are enough answers for that to mean something.
        (Some((answer, &times)), CaseSource::Generated { .. })
            if answer_count >= 50 && times * 100 >= answer_count * 97 =>
        {
            let share = 100.0 * times as f64 / answer_count as f64;
            warnings.push(format!("{share:.1}% of the answers were {answer:?}, so other answers were hardly tested. Samples or a generator that lead to other answers would help.{}", summary::histogram(ledger)));
        }
        _ => {}
    }
    let has_uncompared = |reason| ledger.uncompared.contains_key(&reason);
    if matches!(plan.source, CaseSource::Enumerated(_)) && has_uncompared(Reason::NoSubject) {
        warnings.push(NO_SUBJECT.into());
    }
    let CaseSource::Generated { count: wanted, .. } = plan.source else { return warnings };
    if were_most_refused(ledger) {
        warnings.push(format!(
            "{}. Those that it accepts may mostly be small or simple, so a wrong solution could pass. To avoid that, {}",
            text::refusals(ledger),
            advice_on_generator(programs.generator.is_some())
        ));
    }
    warnings.push(match () {
        () if wanted == 0 => "no random test was generated, so only stored tests were checked".into(),
        () if has_uncompared(Reason::NoReference) => "there is no reference, so random tests were checked only for crashes and limits. To compare answers, name a brute force with --reference".into(),
        () if has_uncompared(Reason::CheckerOnly) => "there is no reference, so the checker got the solution's own output as the answer. It can tell that an output is valid, but not that it is optimal".into(),
        () if has_uncompared(Reason::NoSubject) => NO_SUBJECT.into(),
        // A wanted count of `u64::MAX` means that only time limits the stage.
        () if ledger.compared_cases < FEW_CASES && wanted == u64::MAX && ledger.uncompared_cases > ledger.compared_cases => format!(
            "the reference answered only {} of {}, which is little evidence. Use a quicker reference, or lower a limit with --max NAME=N",
            ledger.compared_cases,
            count(ledger.cases, "case")
        ),
        () if ledger.compared_cases < FEW_CASES && wanted == u64::MAX => format!(
            "there was time to compare only {}, which is little evidence. Run for longer with --time 1m{}",
            count(ledger.compared_cases, "case"),
            if ledger.largest.shape.is_some() { ", or use smaller grids with --max-side 6" } else { "" }
        ),
        () => return warnings,
    });
    warnings
}

/// Says how to run only inputs of the user's own generator, as the second half of a sentence.
pub fn advice_on_generator(has_generator: bool) -> &'static str {
    match has_generator {
        true => "add --family generator, to use only your generator's inputs",
        false => {
            "write a program that prints valid inputs, and give it as --generator FILE --family generator"
        }
    }
}

/// Whether the validator saw at least [`FEW_SCREENED`] of a stage's inputs, and rejected most of them.
pub(crate) fn were_most_refused(ledger: &Ledger) -> bool {
    ledger.screened >= FEW_SCREENED && 2 * ledger.refused > ledger.screened
}

/// Returns a warning if no size of any worst-case input came near its limit. More time would not help then: the
/// generator cannot meet some rule in a large input.
fn for_small_worst_cases(ledger: &Ledger) -> Option<String> {
    let mut sizes = ledger.reached.values().filter(|reached| reached.is_size).peekable();
    let is_small = |reached: &Reached| {
        reached.run.zip(reached.limit).is_some_and(|(run, limit)| run < limit / SMALL_SIZE_DIVISOR)
    };
    (sizes.peek().is_some() && sizes.all(is_small)).then(|| {
        "even the maximum tests were small, since gridcheck found no large input that meets the description's rules. If there are such inputs, write a program that prints them, and give it as --generator".into()
    })
}

#[cfg(test)]
mod tests {
    use gridcheck_description::Description;
    use gridcheck_generate::{Generator, Space};

    use super::*;

    #[test]
    fn small_worst_cases_are_blamed_on_the_rules_only_if_the_important_ones_ran() {
        let description = Description::parse("n: 1..1000\na: list(n, 1..9)").unwrap();
        let space = Space::of(&description);
        let worst_cases = WorstCases::new(space, Generator::new(space, 1), true);
        let planned = worst_cases.count();
        let plan = Plan::of_worst_cases(worst_cases, None);
        let warning = |items_run, largest_n| {
            let reached = Reached {
                run: Some(largest_n),
                limit: Some(1000),
                is_size: true,
                ..Reached::default()
            };
            let mut ledger = Ledger::default();
            ledger.reached.insert("n".into(), reached);
            for_worst_cases(&plan, &ledger, &PlanProgress { items_run, rejections: Vec::new() }, "")
        };
        assert_eq!(warning(planned, 1000), None);
        assert!(warning(planned, 20).unwrap().starts_with("even the maximum tests were small"));
        assert!(warning(planned - 1, 20).unwrap().starts_with("even the maximum tests"));
        assert!(warning(0, 20).unwrap().ends_with("They need more --time"));
    }

    #[test]
    fn each_reason_for_leaving_out_worst_cases_is_counted() {
        let remark = |items_run, rejected| {
            let rejection = |index| RejectedWorstCase { index, complaint: String::new() };
            let rejections = (0..rejected).map(rejection).collect();
            why_not_all_ran(9, &PlanProgress { items_run, rejections })
        };
        assert_eq!(remark(9, 0), None);
        assert_eq!(remark(3, 0).unwrap(), "only 3 of 9 inputs ran, so raise --time for the rest");
        assert_eq!(remark(7, 2).unwrap(), "the validator rejected 2 of 9 inputs");
        assert_eq!(
            remark(3, 2).unwrap(),
            "the validator rejected 2 of 9 inputs, and --time was too short for 4"
        );
    }
}
