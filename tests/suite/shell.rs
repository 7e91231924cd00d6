//! Runs the command from a shell in a scratch folder, and compares all that it prints with a stored transcript.

use std::fs;
use std::path::Path;
use std::process::Command;

use rstest::Context;

/// Runs `script` beside `good.md` and `bad.md`, and returns its output and exit status.
pub(crate) fn sh(script: &str) -> (String, i32) {
    let (folder, state) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().canonicalize().unwrap();
    fs::write(path.join("good.md"), include_str!("../../docs/examples/plan.md")).unwrap();
    fs::write(path.join("bad.md"), include_str!("../../docs/examples/misnested.md")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_plangate")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {script}")])
        .current_dir(&path)
        .env("XDG_STATE_HOME", state.path())
        .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
        .env_remove("CLICOLOR_FORCE")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).replace(path.to_str().unwrap(), "[SCRATCH]");
    (printed, output.status.code().unwrap())
}

/// Compares a run with the transcript of this test case in `tests/transcripts`.
///
/// The status is stated in the test itself, so that an update of the transcripts cannot turn a rejection into a pass.
pub(crate) fn assert_transcript(
    case: &Context,
    script: &str,
    (output, status): (String, i32),
    expected: i32,
) {
    assert_eq!(status, expected, "{output}");
    assert_output(case, script, &output);
}

/// Like [`assert_transcript`], for a caller that has already checked the status.
pub(crate) fn assert_output(case: &Context, script: &str, output: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(format!("../transcripts/{}", case.name));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let transcript = format!("$ {script}\n{output}").replace('\x1b', "␛");
    settings.bind(|| insta::assert_snapshot!(case.description.unwrap(), transcript));
}
