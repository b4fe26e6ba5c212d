//! Lets a caller interrupt the testing of rules, by a deadline or by a limit on the steps of their `for` loops.
//!
//! A rule with nested `for`s can take minutes on a large case, and a generator that adjusts a case to satisfy the
//! rule tests it thousands of times. The loops run many calls below the code that knows the deadline. So the limits
//! are not passed as arguments, but kept in thread-local variables while a closure runs.
//!
//! Once a limit is passed, no `for` takes another step and every rule that has one fails. The closure's result then
//! means nothing, so it is dropped.

use std::cell::{Cell, RefCell};

use super::EvalError;

/// A function that says whether the time is up. Once it has returned true, it must always return
/// true.
pub type Alarm = Box<dyn Fn() -> bool>;

/// How many steps pass between polls of the alarm. A poll reads a clock, which costs as much as
/// several steps.
const STEPS_BETWEEN_POLLS: u64 = 4096;

/// How many items of a list can be scanned in the time of one step, which evaluates a whole expression.
const ITEMS_PER_STEP: u64 = 16;

thread_local! {
    static STEPS_LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
    static ALARM: RefCell<Option<Alarm>> = const { RefCell::new(None) };
}

/// The result of `work`, or `None` if the rules that it tests use up `steps` loop steps.
pub fn within_steps<T>(steps: u64, work: impl FnOnce() -> T) -> Option<T> {
    let outer_steps = STEPS_LEFT.replace(steps);
    let result = work();
    (STEPS_LEFT.replace(outer_steps) > 0).then_some(result)
}

/// The result of `work`, or `None` if `alarm` says that the time is up before the work ends.
pub fn until_alarm<T>(alarm: Alarm, work: impl FnOnce() -> T) -> Option<T> {
    let outer_alarm = ALARM.replace(Some(alarm));
    let result = work();
    let has_rung = is_alarm_ringing();
    ALARM.set(outer_alarm);
    (!has_rung).then_some(result)
}

/// Whether this thread's [`Alarm`] says that the time is up, so that its work should be given up.
pub fn is_alarm_ringing() -> bool {
    ALARM.with_borrow(|alarm| alarm.as_ref().is_some_and(|alarm| alarm()))
}

/// Counts one step of a `for`.
#[inline]
pub(crate) fn step() -> Result<(), EvalError> {
    spend(1)
}

/// Counts a pass over `items` items. A rule such as `all(count(a, v) == 2 for v in 1..n)` makes one in each step of its
/// loop, and so takes quadratic time with a single `for`.
pub(crate) fn scan(items: usize) -> Result<(), EvalError> {
    spend(items as u64 / ITEMS_PER_STEP)
}

/// Takes `steps` from the limit, and polls the alarm whenever the count passes a multiple of [`STEPS_BETWEEN_POLLS`].
#[inline]
fn spend(steps: u64) -> Result<(), EvalError> {
    let left = STEPS_LEFT.get();
    if left == 0 || (left % STEPS_BETWEEN_POLLS < steps && is_alarm_ringing()) {
        return Err(EvalError::Interrupted);
    }
    STEPS_LEFT.set(left.saturating_sub(steps));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Description;

    #[test]
    fn a_costly_rule_is_interrupted_and_later_checks_run_in_full() {
        let text = "n: 1..9000\nrequire all(sum(j for j in 1..i) > 0 for i in 1..n)";
        let description = Description::parse(text).unwrap();
        let cases = description.read("500").unwrap();
        let is_valid = || description.check(&cases).is_ok();
        assert_eq!(within_steps(1000, is_valid), None);
        assert_eq!(within_steps(1_000_000, is_valid), Some(true));

        let result = Cell::new(true);
        assert_eq!(until_alarm(Box::new(|| true), || result.set(is_valid())), None);
        assert!(!result.get(), "the check ran to its end");
        assert_eq!(until_alarm(Box::new(|| false), is_valid), Some(true));
    }

    #[test]
    fn a_count_in_a_loop_costs_steps_for_its_whole_list() {
        let text = "n: 1..9000\na: list(n, 1..n)\nrequire all(count(a, v) <= n for v in 1..n)";
        let description = Description::parse(text).unwrap();
        let cases = description.read(&format!("1000\n{}", ["1"; 1000].join(" "))).unwrap();
        let is_valid = || description.check(&cases).is_ok();
        assert_eq!(within_steps(10_000, is_valid), None);
        assert_eq!(within_steps(100_000, is_valid), Some(true));
    }
}
