//! Runs a package's input validators on its tests.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result};
use gridcheck_engine::{
    Culprit, FailingInput, Failure, Fault, HelperRole, Input, Kind, Outcome, Program, ProgramSpec,
    Question, Request, Response, SharedProgram,
};
use gridcheck_package::Test;
use gridcheck_report::{Stage, Status, TESTS_STAGE};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::{OpenPackage, table};
use crate::options::SubjectOptions;
use crate::stages::Stages;
use crate::stages::build::Builder;

/// One mistake in a generator or a validator can spoil every test, so only the first few are reported in full.
const MAX_REPORTED: usize = 5;

impl OpenPackage<'_> {
    /// Runs the stage that validates the tests. Returns whether every test is accepted, and every
    /// input that is meant to be invalid is refused. A validator that the options name runs after
    /// the package's own.
    pub(super) fn validate(&self, stages: &mut Stages, options: &SubjectOptions) -> Result<bool> {
        let package = &self.package;
        self.skipped_validators().for_each(|sentence| stages.reporter.leave_out(sentence));
        package.unsupported.iter().for_each(|sentence| stages.reporter.leave_out(sentence.clone()));
        if let Some(test) = package.tests.iter().find(|test| test.has_byte_order_mark_in_answer()) {
            stages.reporter.warn(format!(
                "the answer to {} starts with a byte-order mark, which a judge takes for a part of the first word",
                package.display_test(test)
            ));
        }
        let users_validator = self.users_validator(options)?;
        if users_validator.is_none() && self.validators.iter().all(Option::is_none) {
            let why = match self.validators.is_empty() {
                true => {
                    "the package has no validator. Add one (in a Kattis package, to input_validators/), or give --validator FILE"
                }
                false => "no validator of the package can run here",
            };
            stages.reporter.skip(TESTS_STAGE, &package.name, why);
            return Ok(true);
        }

        let started = Instant::now();
        // The inputs that are meant to be invalid are tried only if every validator can run, since
        // a skipped validator may be the one that refuses them.
        let invalid = if self.validators.iter().all(Option::is_some) {
            &package.invalid_inputs[..]
        } else {
            &[]
        };
        let tests = Vec::from_iter(package.tests.iter().chain(invalid));
        let refusals = self.refusals(&tests, users_validator.as_ref())?;
        let mut stage = Stage::new(TESTS_STAGE, &package.name, Status::Passed);
        for (index, (test, refusal)) in tests.iter().zip(refusals).enumerate() {
            let should_be_valid = index < package.tests.len();
            let fault = match (refusal, should_be_valid) {
                (Some(why), true) => {
                    Fault::new(Kind::InvalidTest, "an input validator rejects this test")
                        .with_detail(&why)
                }
                (None, false) => Fault::new(
                    Kind::InvalidTest,
                    "this input is meant to be invalid, but every validator accepts it",
                ),
                _ => {
                    stage.ledger.count(Outcome::Compared, 1);
                    continue;
                }
            };
            stage.ledger.count(Outcome::Failed(()), 1);
            stage.status = Status::Failed;
            if stage.ledger.failed_cases <= MAX_REPORTED as u64 {
                let input = FailingInput {
                    text: String::from_utf8_lossy(&test.read_input()?).into(),
                    ..FailingInput::default()
                };
                let failure = Failure { input, ..Failure::new(Culprit::Package, fault) };
                stages.findings.push(table::finding(
                    package,
                    &SubjectOptions {
                        helpers: options.helpers.clone(),
                        ..SubjectOptions::default()
                    },
                    TESTS_STAGE,
                    Some(test),
                    failure,
                ));
            }
        }
        stage.seconds = started.elapsed().as_secs_f64();
        let failed = stage.ledger.failed_cases;
        stage.coverage = (failed > MAX_REPORTED as u64)
            .then(|| format!("{failed} tests fail; only the first {MAX_REPORTED} are shown"));
        stages.reporter.add_stage(stage);
        Ok(failed == 0)
    }

    /// A sentence for each validator that cannot run here.
    pub(super) fn skipped_validators(&self) -> impl Iterator<Item = String> {
        self.package.validators.iter().filter_map(|validator| {
            Some(format!("the validator {}: {}", validator.name, validator.spec.as_ref().err()?))
        })
    }

    /// Builds the validator that the options name, if they name one.
    fn users_validator(&self, options: &SubjectOptions) -> Result<Option<SharedProgram>> {
        let Some(program) = options.helpers.program(HelperRole::Validator) else { return Ok(None) };
        let problem = self.package.problem_for_test(self.package.template_test()?)?;
        let builder = Builder::for_helper(self.app, &problem, HelperRole::Validator, false);
        let built = builder.build(&ProgramSpec::new(program)).context("the validator")?;
        Ok(Some(built.program))
    }

    /// For each test, the message of the first validator that refuses it, or `None` if all accept it.
    fn refusals(
        &self,
        tests: &[&Test],
        users_validator: Option<&SharedProgram>,
    ) -> Result<Vec<Option<String>>> {
        let _activity = self.app.session.activity("validating");
        let problem = self.package.problem_for_test(self.package.template_test()?)?;
        let builder = Builder::for_helper(self.app, &problem, HelperRole::Validator, false);
        // There is one program for each pair of a validator's index and its arguments, which may
        // differ from test to test.
        let mut programs = HashMap::new();
        for test in tests {
            for (index, (spec, launch)) in
                self.package.validators_for(test).into_iter().zip(&self.validators).enumerate()
            {
                if let Some((spec, launch)) = spec.zip(launch.clone()) {
                    programs
                        .entry((index, &test.validator_arguments[index]))
                        .or_insert_with(|| builder.executable(&spec, launch).into_program());
                }
            }
        }

        // Scored groups often share tests, so each accepted run is remembered and not repeated.
        let accepted = Mutex::new(HashSet::new());
        let refusal = |test: &&Test| {
            let bytes = test.read_input()?;
            let input = Input::verbatim(&problem.description, &bytes);
            for (validator, arguments) in test.validator_arguments.iter().enumerate() {
                let run = (xxh3_128(&bytes), validator, arguments.clone());
                let is_known = accepted.lock().expect("no panic while it is held").contains(&run);
                let Some(program) = programs.get(&(validator, arguments)).filter(|_| !is_known)
                else {
                    continue;
                };
                if let Some(why) = confirmed_refusal(program, &input)? {
                    return Ok(Some(format!("{}: {why}", self.package.validators[validator].name)));
                }
                accepted.lock().expect("no panic while it is held").insert(run);
            }
            users_validator.map_or(Ok(None), |validator| confirmed_refusal(&**validator, &input))
        };
        tests.par_iter().with_max_len(1).map(refusal).collect()
    }
}

/// The validator's message if it refuses the input twice. The first run may reuse a process (a warm
/// start), which could cause a false refusal, so a fresh process must confirm it.
fn confirmed_refusal(validator: &dyn Program, input: &Input) -> Result<Option<String>> {
    if refusal_message(validator, input, Request::default())?.is_none() {
        return Ok(None);
    }
    refusal_message(validator, input, Request::FRESH)
}

/// The validator's message if it refuses the input or crashes on it.
fn refusal_message(
    validator: &dyn Program,
    input: &Input,
    request: Request,
) -> Result<Option<String>> {
    Ok(match validator.ask(Question::Validate(input), request)?.response {
        Response::Refusal(why) => Some(why),
        Response::Fault(fault) => Some(format!("{}\n{}", fault.actual, fault.detail)),
        _ => None,
    })
}
