//! `init`: finds the plans in a project, and writes its configuration.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use super::console::{Console, Stream};
use super::plans::Checker;
use super::setup::Setup;
use super::status::{Failure, Status};
use super::{batch, inputs};
use crate::config::search;
use crate::paths::CONFIG_FILE;
use crate::schema::AUTO;
use crate::source::text::{count, escape};
use crate::validator::settings::Choices;

const CONFIG: &str = "\
version = 1
# Tell each file's format by its path and content, and pass over other Markdown.
format = \"auto\"
";

const NEXT: &str = "\
Wrote plangate.toml. Next:
  plangate check .              check every plan; run this in CI too
  plangate fix .                repair what can be proved
  plangate init --hook AGENT    have a coding agent's edits and plans checked as it writes them
";

pub(super) fn run(console: &Console) -> Result<Status, Failure> {
    let checker =
        Checker::of(Setup::search(&Choices { format: Some(AUTO.to_owned()), ..Choices::default() }, &[])?);
    let found = inputs::expand(&[".".into()], None, true, inputs::is_markdown);
    let mut formats: BTreeMap<String, usize> = BTreeMap::new();
    for format in
        batch::map(&found.files, |path| checker.file(path, false).ok()??.format).into_iter().flatten()
    {
        *formats.entry(format).or_default() += 1;
    }
    let path = Path::new(CONFIG_FILE);
    super::files::create(path, CONFIG.as_bytes()).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Failure::new(format!("{CONFIG_FILE} already exists, and is left as it is"))
        }
        _ => Failure::at(path, "write", error),
    })?;
    let mut summary: String = formats
        .iter()
        .map(|(format, &files)| format!("Found {} in the format {format}.\n", count(files, "file")))
        .collect();
    summary += if formats.is_empty() {
        "Found no plan yet. Until there is one, `plangate check .` fails.\n"
    } else {
        ""
    };
    for above in search::files_from(&std::env::current_dir().unwrap_or_default()).iter().skip(1) {
        summary += &format!("The policy in {} holds here too.\n", escape(&above.to_string_lossy()));
    }
    console.print(Stream::Out, &(summary + NEXT)).map(|()| Status::Clean)
}
