//! Where in an input a rule is broken.

use super::Complaint;
use crate::{
    Breach, Case, Cause, Description, Expr, Loop, Memo, Over, RoundPath, Series, Slot, Stop,
};

impl Description {
    /// The value whose line is to be shown, and what to say.
    pub(super) fn broken_rule(
        &self,
        case: &Case,
        Breach { span, cause, rule }: Breach,
    ) -> (Slot, Complaint) {
        let (mut slot, mut example, memo) =
            (Slot { field: 0, round: 0 }, String::new(), Memo::default());
        if let Some((place, round)) = rule {
            let (rule, context) = (&self.rules[place], self.context(case, &memo).at(round));
            let block = self.fields[rule.last_field].block;
            let within =
                self.ancestry(block).find(|&it| self.is_within(rule.block, it)).unwrap_or(0);
            let rounds = context.rounds(&RoundPath { within, ..RoundPath::at(block) });
            slot = Slot { field: rule.last_field, round: rounds.map_or(0, |it| it.start) };
            // Only the whole input has its totals.
            match context.counterexample(&rule.expr).filter(|_| !rule.has_total()) {
                Some((Series { over: Over::Loops(loops), .. }, at)) => {
                    let value = |it: &Loop| {
                        format!("{} = {}", self.quote(it.name), at.variables[it.variable])
                    };
                    example =
                        format!(" for {}", Vec::from_iter(loops.iter().map(value)).join(", "));
                }
                Some((series, at)) => {
                    let own = series
                        .terms
                        .iter()
                        .flat_map(Expr::fields)
                        .find(|&it| self.fields[it].block == at.round.block);
                    slot = own.map_or(slot, |field| at.round.slot(field));
                }
                None => {}
            }
        }
        let complaint = match cause {
            Cause::Mistake(cause) => Stop::Mistake(span, cause).into(),
            Cause::Unmet => Complaint::new(
                span,
                format!("the rule `{}` does not hold{example}", self.quote(span)),
            ),
        };
        (slot, complaint)
    }
}
