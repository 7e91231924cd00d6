//! How little does a re-plan loop need?
//!
//! `cargo run --example replan -- ROOT TRIES TASK COMMAND [ARGUMENT…]`
//!
//! The command is the model: it reads a prompt on standard input and prints a plan. The plan is applied to ROOT.

use std::error::Error;
use std::io::{self, Read, Write};
use std::process::{Command, ExitCode, Stdio};

use plangate::{
    Applied, DiskWorkspace, Event, Report, Request, Safety, Schema, StopReason, Stream, Validator,
};

#[derive(Debug)]
enum Outcome {
    Applied { applied: Box<Applied>, tries: usize },
    Repeated,
    OutOfTries,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [root, tries, task, program, arguments @ ..] = &args[..] else {
        return Err("usage: replan ROOT TRIES TASK COMMAND [ARGUMENT…]".into());
    };
    match replan(&DiskWorkspace::open(root)?, task, tries.parse()?, Command::new(program).args(arguments))? {
        Outcome::Applied { applied, tries } => {
            println!("applied on try {tries}");
            applied.changes.iter().for_each(|change| println!("changed {:?}", change.path));
            applied.commands.iter().for_each(|command| println!("to run: {:?}", command.text));
            applied.next.inspect(|next| println!("the actions from {next} on are not applied"));
            return Ok(ExitCode::SUCCESS);
        }
        Outcome::Repeated => eprintln!("stopped: the model repeated a refused answer"),
        Outcome::OutOfTries => eprintln!("stopped: no valid plan in {tries} tries"),
    }
    Ok(ExitCode::FAILURE)
}

fn replan(
    root: &DiskWorkspace,
    task: &str,
    limit: usize,
    model: &mut Command,
) -> Result<Outcome, Box<dyn Error>> {
    let validator = Validator::new().with_schema(Schema::named("coding")?).deny_hazards();
    let brief = format!("{}\n# Task\n\n{task}\n", validator.prompt());
    let (mut prompt, mut refused) = (brief.clone(), Vec::new());
    for tries in 1..=limit {
        let stream = validator.stream(Request::new("").workspace(root).fix(Safety::Safe));
        let (answer, report) = ask(model, &prompt, stream)?;
        // The feedback quotes the repaired text, so that is the answer to show with it.
        let answer = report.text.clone().unwrap_or(answer);
        if report.valid {
            let applied = validator.apply(Request::new(&answer).stop_reason(StopReason::Finished), root)?;
            return Ok(Outcome::Applied { applied: applied.into(), tries });
        }
        if refused.contains(&answer) {
            return Ok(Outcome::Repeated);
        }
        prompt = format!("{brief}\n# Your last answer\n\n{answer}\n\n# The verdict\n\n{}", report.feedback());
        refused.push(answer);
    }
    Ok(Outcome::OutOfTries)
}

/// Streams the model's answer, and stops the model as soon as that is doomed.
fn ask(model: &mut Command, prompt: &str, mut stream: Stream) -> io::Result<(String, Report)> {
    let mut child = model.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (stdin, prompt) = (child.stdin.take(), prompt.to_owned());
    // Writing from a thread keeps a model that answers early from blocking us both. It need not read it all.
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(prompt.as_bytes())));
    let mut stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let (mut answer, mut chunk, mut is_doomed) = (Vec::new(), [0; 4096], false);
    while !is_doomed && let length @ 1.. = stdout.read(&mut chunk)? {
        answer.extend(&chunk[..length]);
        is_doomed = stream.push(&chunk[..length]).iter().any(|event| matches!(event, Event::Doomed { .. }));
    }
    if is_doomed {
        child.kill()?;
    }
    let status = child.wait()?;
    if !is_doomed && !status.success() {
        return Err(io::Error::other(format!("the model failed: {status}")));
    }
    let (_, report) = stream.finish((!is_doomed).then_some(StopReason::Finished));
    Ok((String::from_utf8_lossy(&answer).into_owned(), report))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn run(script: &str) -> Result<(Outcome, bool), Box<dyn Error>> {
        let root = tempfile::tempdir()?;
        let outcome =
            replan(&DiskWorkspace::open(&root)?, "Greet.", 3, Command::new("sh").args(["-c", script]))?;
        Ok((outcome, root.path().join("docs/run.md").exists()))
    }

    #[rstest]
    #[case::repaired_without_a_round_trip("cat docs/examples/misnested.md", 1)]
    #[case::stopped_when_doomed_and_corrected_by_feedback(
        "if grep -q stray-content; then cat docs/examples/misnested.md; else printf 'Sure.\\n# T\\n'; yes; fi",
        2
    )]
    fn applies(#[case] script: &str, #[case] expected: usize) {
        assert!(matches!(run(script).unwrap(), (Outcome::Applied { tries, .. }, true) if tries == expected));
    }

    #[test]
    fn stops() {
        assert!(matches!(run("echo No.").unwrap(), (Outcome::Repeated, false)));
        assert!(matches!(run("echo No, says $$.").unwrap(), (Outcome::OutOfTries, false)));
        assert!(run("exit 3").is_err());
    }
}
