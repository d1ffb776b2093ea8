use alidade_message::Result;
use alidade_project::{Actor, Project};
use alidade_tools::{Attempt, Environment, JobRequest, Need, Outcome, Scope, Workbench, find_any};
use serde_json::Value;

/// A project with a worker that already holds every chunk.
#[derive(Default)]
pub struct Bench {
    pub project: Project,
    pub environment: Environment,
    pub workbench: Workbench,
    /// What the host answers.
    pub services: Vec<(Need, Vec<u8>)>,
    steps: u32,
}

impl Bench {
    /// Prepares and runs a call, and applies its edits.
    pub fn call(&mut self, tool: &str, args: Value) -> Result<Outcome> {
        let prepared = find_any(tool)?.prepare(args, Scope::new(&self.project, Actor::Person, &self.environment))?;
        self.steps += 1;
        let request = JobRequest {
            tool: prepared.tool,
            args: prepared.args,
            project: self.project.clone().into(),
            step: self.steps,
            rehearsal: false,
            environment: self.environment.clone(),
        };
        loop {
            match self.workbench.attempt(&request, &|_| {}) {
                Attempt::Needs { chunks, needs } => {
                    assert_eq!(chunks, []);
                    for need in needs {
                        let answer = self.services.iter().find(|(known, _)| *known == need);
                        let answer = answer.unwrap_or_else(|| panic!("no answer for {need:?}")).1.clone();
                        self.workbench.answer(need, Ok(answer));
                    }
                }
                Attempt::Finished(result) => {
                    let outcome = *result?;
                    self.project = self.project.with(&outcome.edits)?;
                    return Ok(outcome);
                }
            }
        }
    }
}
