//! The `plangate` command. This module is public only for the binary, and is not part of the library's API.

mod args;
mod baseline;
mod batch;
pub(crate) mod changes;
mod checker;
mod checkers;
mod console;
mod files;
mod gate;
mod git;
mod hook;
mod init;
mod inputs;
mod known;
mod lesson;
mod location;
mod plans;
pub(crate) mod publish;
mod rewrite;
mod server;
mod setup;
mod status;
mod stream;
mod substituted;
mod tidy;
mod undo;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use self::args::{Cli, Command};
use self::console::{Console, Stream};
use self::status::{Failure, Status};
use crate::report::manual;
use crate::schema::{AUTO, Format};
use crate::source::text::escape;
use crate::{Rule, Schema};

/// Runs the command with these arguments, the program's name first, and returns its exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args: Vec<OsString> = args.into_iter().collect();
    let cli = match Cli::try_parse_from(&args) {
        Ok(cli) => cli,
        // `hook` exits with 0 even on a usage error, because an agent would read any other status as a rejection of its
        // edit.
        Err(usage) if is_hook(&args) => {
            print_usage(&usage);
            return Status::Clean as u8;
        }
        Err(usage) => return print_usage(&usage),
    };
    let console = Console::new(cli.color);
    let status = dispatch(&cli.command, &console).unwrap_or_else(|failure| {
        publish::failure(failure, cli.command.reporting(), &console);
        Status::Failed
    });
    status as u8
}

fn is_hook(args: &[OsString]) -> bool {
    let cli = Cli::command();
    args.iter()
        .skip(1)
        .find(|arg| cli.find_subcommand(arg).is_some())
        .is_some_and(|command| command == "hook")
}

fn dispatch(command: &Command, console: &Console) -> Result<Status, Failure> {
    command.reject_ineffective_options()?;
    let text = match command {
        Command::Check(args) => return plans::check(args, console),
        Command::Parse(args) => return plans::parse(args, console),
        Command::Fix(args) => return plans::fix(args, console),
        Command::Preview(args) => return changes::preview(args, console),
        Command::Apply(args) => return changes::apply(args, console),
        Command::Undo(args) => return undo::run(args, console),
        Command::Init(args) if args.hook.is_empty() => return init::run(console),
        Command::Init(args) => return hook::install::run(&args.hook, console),
        Command::Hook(args) => return Ok(hook::run(args, console)),
        Command::Server(args) => return server::run(args),
        Command::Tidy(args) => return tidy::run(args, console),
        Command::Lesson(args) => return lesson::run(args, console),
        Command::Prompt(args) => {
            setup::Setup::load(&args.rules.choices(), args.root.as_deref())?.validator.prompt()
        }
        Command::Formats { name: Some(name) } => {
            let schema = Schema::named(name).map_err(Failure::new)?;
            match schema.0.about()[2] {
                "" => {
                    return Err(Failure::new(format!(
                        "{name} has no schema file; `plangate prompt --format {name}` describes it"
                    )));
                }
                file => file.to_owned(),
            }
        }
        Command::Formats { name: None } => {
            let shipped = Format::names().filter_map(Format::shipped).map(Format::about);
            let rows = shipped.chain([[AUTO, "Detects each file's format from its path and content.", ""]]);
            rows.map(|[name, description, _]| format!("{name:<16}{description}\n")).collect()
        }
        Command::Explain { code: Some(code) } => manual::explain(code.parse::<Rule>().map_err(Failure::new)?),
        Command::Explain { code: None } => {
            Rule::ALL.iter().map(|rule| format!("{:<27}{}\n", rule.code(), rule.info().summary)).collect()
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "plangate", &mut script);
            String::from_utf8_lossy(&script).into_owned()
        }
    };
    console.data(text.as_bytes()).map(|()| Status::Clean)
}

fn print_usage(usage: &clap::Error) -> u8 {
    if usage.use_stderr() {
        // The error is escaped because it quotes the arguments, which may be file names that a shell expanded.
        let text: String = usage.to_string().lines().map(|line| format!("{}\n", escape(line))).collect();
        let _ = Console::new(clap::ColorChoice::Never).print(Stream::Err, &text);
        Status::Failed as u8
    } else {
        let _ = usage.print();
        Status::Clean as u8
    }
}
