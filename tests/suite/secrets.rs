//! No secret leaves the workspace. All secrets here are made up.

use plangate::{Config, MemoryWorkspace, Request};
use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;

use crate::scratch::*;
use crate::{errors, seeded};

/// A path, and a line of it in which `%` is the secret.
const PLACES: &[(&str, &str)] = &[
    (".env", "ANYTHING=%"),
    ("web/.env.local", "export A='%'"),
    (".npmrc", "//registry.example/:_authToken=%"),
    (".netrc", "machine a.example login me password %"),
    ("tls/server.key", "%=="),
    ("customers/list.csv", "Ada,%"),
    ("settings.py", "URL = \"postgres://app:%@localhost/app\""),
    ("settings.py", "SECRET_KEY = '%'"),
    ("app.js", "const client = connect(\"ghp_%\");"),
    ("compose.yml", "      POSTGRES_PASSWORD: %"),
    ("app.json", "  \"apiKey\": \"%\","),
    ("notes.txt", "-----BEGIN PRIVATE KEY-----\n%\n-----END PRIVATE KEY-----"),
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_planted_secret_appears_in_any_report(
        (path, line) in select(PLACES),
        secret in "[A-Za-z][A-Za-z0-9]{23}",
        guess in "[a-z]{3,24}",
        kind in 0..9,
        ending in select(&["\n", "\r\n"][..]),
    ) {
        let file = |value: &str| format!("PORT=80\nHOST=localhost\n{}\nDEBUG=0\nLEVEL=info\n", line.replace('%', value));
        let (real, guessed, before) = (file(&secret), file(&guess), line.split('%').next().unwrap());
        let action = match kind {
            0 => edit(path, &guessed, "x\n"),
            1 => edit(path, &format!("{}\n", line.replace('%', &guess)), "x\n"),
            2 => edit(path, "HOST=localhost\nDEBUG=0\nLEVEL=info\n", "x\n"),
            3 => edit(path, &format!("{before}{}\n", &secret[..2]), "x\n"),
            4 => moving(path, "public.txt") + &edit("public.txt", &guessed, "x\n"),
            5 => create(path, &file("[REDACTED]")),
            6 => append(path),
            7 => delete(path),
            _ => moving(path, "public.txt") + &append("public.txt"),
        };
        let workspace = MemoryWorkspace::from_iter([(path, real.replace('\n', ending))]);
        let config = Config::from_toml("[rules]\ndenied-read = 'warning'\n[policy]\ndeny-reads = ['customers/']").unwrap();
        let (validator, text) = (coding().with_config(config).unwrap(), whole(&[&action]));
        let report = validator.check_in(&text, &workspace);
        let mut shown = format!("{report} {report:?} {} {}", report.feedback(), serde_json::json!(report));
        if let Ok(preview) = validator.preview_request(Request::new(&text).allow_hazards().workspace(&workspace)) {
            shown += &format!("{preview:?}");
            // The diff of a file that is not secret by its name stays exact.
            if PLACES[..6].contains(&(path, line)) {
                shown += &String::from_utf8_lossy(&preview.diff());
            }
        }
        prop_assert!(!secret.as_bytes().windows(8).any(|part| shown.contains(str::from_utf8(part).unwrap())), "{}", shown);
    }
}

#[test]
fn a_miss_in_a_secret_file_names_the_line_and_the_key() {
    let workspace = MemoryWorkspace::from_iter([(".env", "PORT=80\nDB_PASSWORD=madeup7\n")]);
    let report = coding().check_in(&whole(&[&edit(".env", "PORT=80\nDB_PASSWORD=x\n", "y\n")]), &workspace);
    assert!(report.feedback().contains("it differs at line 2 (DB_PASSWORD)"), "{report}");
}

#[test]
fn a_diff_withholds_a_secret_file_unless_it_is_asked_for() {
    let (workspace, text) =
        (MemoryWorkspace::from_iter([(".env", "A=madeup7\n")]), whole(&[&append(".env")]));
    let diff = |request: Request| {
        String::from_utf8(coding().preview_request(request.workspace(&workspace)).unwrap().diff()).unwrap()
    };
    assert!(diff(Request::new(&text)).contains("+++ b/.env\n@@ -? +? @@ lines withheld"));
    assert!(diff(Request::new(&text).show_secrets()).ends_with(" A=madeup7\n+new\n"));
}

#[rstest]
#[case::a_read(read("web/.env"), true)]
#[case::a_read_of_the_example(read(".env.example"), false)]
#[case::an_append(append("web/.env"), false)]
#[case::a_move_to_an_ordinary_name(moving("web/.env", "web/env.txt"), true)]
#[case::a_move_to_a_name_of_its_kind(moving("web/.env", "web/.env.local"), false)]
#[case::a_move_to_where_it_is_not_ignored(moving("keys/a.pem", "a.pem"), true)]
#[case::a_move_of_its_folder(moving("keys", "certs"), true)]
#[case::with_a_new_rule(moving("keys", "certs") + &edit(".gitignore", "keys/\n", "certs/\n"), false)]
#[case::its_rule_is_dropped(edit(".gitignore", ".env*\n", ""), true)]
#[case::another_rule_is_dropped(edit(".gitignore", "dist\n", ""), false)]
#[case::the_rules_are_deleted(delete(".gitignore"), true)]
#[case::and_written_again(delete(".gitignore") + &create(".gitignore", "*.pem\n.env\n"), false)]
#[case::but_only_after_a_command(delete(".gitignore") + &run("git add -A") + &create(".gitignore", "*.pem\n.env\n"), true)]
#[case::an_exception_below(create("web/.gitignore", "!.env\n"), true)]
#[case::an_exception_for_the_example(create("web/.gitignore", "!.env.example\n"), false)]
#[case::it_is_deleted_too(delete("web/.env") + &edit(".gitignore", ".env*\n", ""), false)]
fn a_secret_file_would_be_exposed(#[case] actions: String, #[case] is_exposed: bool) {
    let files = [
        (".gitignore", ".env*\nkeys/\ndist\n"),
        ("web/.env", "A=1\n"),
        ("keys/a.pem", "x\n"),
        (".env.example", ""),
    ];
    let mut codes = errors(&Scratch::new(&files).check(&[&actions]));
    codes.dedup();
    assert_eq!(codes, if is_exposed { &["secret-file"][..] } else { &[] });
}

#[cfg(unix)]
#[rstest]
#[case::a_link_to_a_secret(".env", "notes.txt")]
#[case::a_secret_name_on_a_link("notes.txt", ".env")]
fn a_link_hides_no_secret(#[case] file: &str, #[case] link: &str, #[values(".env", "notes.txt")] path: &str) {
    let project = Scratch::new(&[(file, "PORT=80\nA=madeup7\n")]);
    project.link(link, file);
    assert_eq!(errors(&project.check(&[&read(path)])), ["secret-file"]);
    assert!(!project.check(&[&edit(path, "PORT=80\nA=x\n", "y\n")]).to_string().contains("madeup7"));
    let diff = coding().preview(&whole(&[&append(path)]), &project.workspace).unwrap().diff();
    assert!(!String::from_utf8(diff).unwrap().contains("madeup7"));
}
