//! How little does a re-plan loop need?
//!
//! `cargo run --example replan -- TRIES TASK COMMAND [ARGUMENT…]`
//!
//! The command is the model: it reads a prompt on standard input and prints a plan.

use std::error::Error;
use std::io::{self, Write};
use std::process::{Command, ExitCode, Stdio};

use plangate::{Safety, Validator};

#[derive(Debug, PartialEq)]
enum Outcome {
    Accepted { plan: String, tries: usize },
    Repeated,
    OutOfTries,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [tries, task, program, arguments @ ..] = &args[..] else {
        return Err("usage: replan TRIES TASK COMMAND [ARGUMENT…]".into());
    };
    match replan(task, tries.parse()?, |prompt| ask(Command::new(program).args(arguments), prompt))? {
        Outcome::Accepted { plan, tries } => {
            eprintln!("accepted on try {tries}");
            io::stdout().write_all(plan.as_bytes())?;
            return Ok(ExitCode::SUCCESS);
        }
        Outcome::Repeated => eprintln!("stopped: the model repeated a refused answer"),
        Outcome::OutOfTries => eprintln!("stopped: no valid plan in {tries} tries"),
    }
    Ok(ExitCode::FAILURE)
}

fn replan(
    task: &str,
    limit: usize,
    mut model: impl FnMut(&str) -> io::Result<String>,
) -> io::Result<Outcome> {
    let validator = Validator::new();
    let brief = format!("{}\n# Task\n\n{task}\n", validator.prompt());
    let (mut prompt, mut refused) = (brief.clone(), Vec::new());
    for tries in 1..=limit {
        let fixed = validator.fix(&model(&prompt)?, Safety::Safe);
        if fixed.report.valid {
            return Ok(Outcome::Accepted { plan: fixed.text, tries });
        }
        if refused.contains(&fixed.text) {
            return Ok(Outcome::Repeated);
        }
        // The feedback quotes the repaired text, so that is the answer to show with it.
        prompt = format!(
            "{brief}\n# Your last answer\n\n{}\n\n# The verdict\n\n{}",
            fixed.text,
            fixed.report.feedback()
        );
        refused.push(fixed.text);
    }
    Ok(Outcome::OutOfTries)
}

fn ask(command: &mut Command, prompt: &str) -> io::Result<String> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let stdin = child.stdin.take();
    // Writing from a thread keeps a model that answers early from blocking us both. It need not read it all.
    let output = std::thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(prompt.as_bytes())));
        child.wait_with_output()
    })?;
    if !output.status.success() {
        return Err(io::Error::other(format!("the model failed: {}", output.status)));
    }
    String::from_utf8(output.stdout).map_err(io::Error::other)
}

#[cfg(all(test, unix))]
mod tests {
    use rstest::rstest;

    use super::*;

    fn run(script: &str) -> io::Result<Outcome> {
        replan("Greet.", 3, |prompt| ask(Command::new("sh").args(["-c", script]), prompt))
    }

    #[rstest]
    #[case::repaired_without_a_round_trip("cat docs/examples/misnested.md", 1)]
    #[case::corrected_by_feedback(
        "if grep -q unclosed-fence; then cat docs/examples/plan.md; else head -n 18 docs/examples/plan.md; fi",
        2
    )]
    fn accepts(#[case] script: &str, #[case] expected: usize) {
        assert!(matches!(run(script).unwrap(), Outcome::Accepted { tries, .. } if tries == expected));
    }

    #[test]
    fn stops() {
        assert_eq!(run("echo No.").unwrap(), Outcome::Repeated);
        assert_eq!(run("echo No, says $$.").unwrap(), Outcome::OutOfTries);
        assert!(run("exit 3").is_err());
    }
}
