//! How little does a re-plan loop need?
//!
//! `cargo run --example replan -- ROOT TRIES TASK COMMAND [ARGUMENT…]`
//!
//! The command is the model: it reads a prompt on standard input and prints a plan. The plan is applied to ROOT,
//! and each of its commands is run if you confirm it.

use std::error::Error;
use std::io::{self, Read, Write};
use std::process::{Command, ExitCode, Stdio};

use plangate::{Answer, DiskWorkspace, Exit, Outcome, Schema, Status, StopReason, Validator};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<ExitCode> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [root, tries, task, program, arguments @ ..] = &args[..] else {
        return Err("usage: replan ROOT TRIES TASK COMMAND [ARGUMENT…]".into());
    };
    let outcome =
        replan(&DiskWorkspace::open(root)?, task, tries.parse()?, Command::new(program).args(arguments))?;
    outcome.changes.iter().for_each(|change| println!("{} {:?}", change.kind, change.path));
    outcome.message.iter().for_each(|message| println!("the model says {message:?}"));
    println!("{:?} after {} answers", outcome.status, outcome.turns);
    Ok(if outcome.status == Status::Done { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn replan(root: &DiskWorkspace, task: &str, tries: usize, model: &mut Command) -> Result<Outcome> {
    let validator = Validator::new().with_schema(Schema::named("coding")?);
    Ok(validator.driver(root).tries(tries).run(task, |prompt, answer| ask(model, prompt, answer), run)?)
}

/// Streams the model's answer, and stops the model as soon as that can no longer be valid.
fn ask(model: &mut Command, prompt: &str, answer: &mut Answer) -> Result<Option<StopReason>> {
    let mut child = model.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (stdin, prompt) = (child.stdin.take(), prompt.to_owned());
    // Writing from a thread keeps a model that answers early from blocking us both. It need not read it all.
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(prompt.as_bytes())));
    let (mut stdout, mut chunk) = (child.stdout.take().ok_or("the model has no output")?, [0; 4096]);
    while let length @ 1.. = stdout.read(&mut chunk)? {
        if !answer.push(&chunk[..length]) {
            child.kill().and_then(|()| child.wait())?;
            return Ok(None);
        }
    }
    match child.wait()? {
        status if status.success() => Ok(Some(StopReason::Finished)),
        status => Err(status.to_string().into()),
    }
}

fn run(command: &plangate::Command) -> Result<Exit> {
    eprintln!("{command}\nRun it? [y/N]");
    if io::stdin().lines().next().transpose()?.as_deref() != Some("y") {
        return Ok(Exit { status: 1, output: "The user declined to run this command.".to_owned() });
    }
    let mut shell = Command::new("sh");
    Ok(shell.args(["-c", &command.text]).current_dir(&command.cwd).envs(&command.env).output()?.into())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn drive(script: &str) -> Result<(Status, usize, bool)> {
        let (root, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let workspace = DiskWorkspace::open(&root)?.with_state_folder(state.path());
        let outcome = replan(&workspace, "Greet.", 3, Command::new("sh").args(["-c", script]))?;
        Ok((outcome.status, outcome.turns, root.path().join("docs/run.md").exists()))
    }

    #[rstest]
    #[case::repaired_without_a_round_trip("cat docs/examples/misnested.md", 1)]
    #[case::stopped_when_doomed_and_corrected_by_feedback(
        "if grep -q stray-content; then cat docs/examples/misnested.md; else printf 'Sure.\\n# T\\n'; yes; fi",
        2
    )]
    fn applies(#[case] script: &str, #[case] turns: usize) {
        assert_eq!(drive(script).unwrap(), (Status::Done, turns, true));
    }

    #[test]
    fn stops() {
        assert_eq!(drive("echo No.").unwrap(), (Status::Repeated, 2, false));
        assert_eq!(drive("echo No, says $$.").unwrap(), (Status::OutOfTries, 3, false));
        assert!(drive("exit 3").is_err());
    }
}
