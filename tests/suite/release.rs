//! How a release is found and installed, with a folder in place of the repository's web site.

use rstest::rstest;

use crate::shell::sh;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Makes a small clone and its release, with stand-ins for `uname` and `cargo`. Each command says where it came from.
const SET_UP: &str = r#"
    mkdir -p clone/src clone/.ci tools; cp -R "$root/.ci/release" clone/.ci
    echo 'version = "1.2.3"' > clone/Cargo.toml; touch clone/Cargo.lock clone/src/main.rs
    git init -q clone; git -C clone remote add origin "file://$PWD/site.git"

    release=$PWD/site/releases/download/v1.2.3 name=plangate-1.2.3-aarch64-apple-darwin
    mkdir -p "$release" $name; echo 'echo "prebuilt $*"' > $name/plangate; chmod +x $name/plangate
    tar -czf "$release/$name.tar.gz" $name; sh clone/.ci/release/source-id.sh > "$release/source-id.txt"
    (cd "$release"; sha256sum $name.tar.gz 2> /dev/null || shasum -a 256 $name.tar.gz) > "$release/$name.tar.gz.sha256"

    echo 'if [ "$1" = -s ]; then echo "${SYSTEM:-Darwin}"; else echo "${CPU:-arm64}"; fi' > tools/uname
    echo 'echo "echo built $3" > "$7/bin/plangate"; chmod +x "$7/bin/plangate"' > tools/cargo
    chmod +x tools/*; export PATH="$PWD/tools:/usr/bin:/bin"
    hook() { sh clone/.ci/release/pre-commit.sh check 'a b'; }
"#;

fn built_because(reason: &str) -> String {
    format!(
        "plangate: {reason}, so it is built from source. That takes some minutes, once.\nbuilt --locked\n"
    )
}

#[rstest]
#[case::a_release("hook", "prebuilt check a b\n".to_owned(), 0)]
#[case::only_once("hook; rm -r site; hook", "prebuilt check a b\n".repeat(2), 0)]
#[case::in_a_git_hook("git init -q own; export GIT_DIR=$PWD/own/.git; hook", "prebuilt check a b\n".to_owned(), 0)]
#[case::other_docs("touch clone/README.md; hook", "prebuilt check a b\n".to_owned(), 0)]
#[case::other_source(
    "echo // > clone/src/main.rs; hook",
    built_because("this revision differs from the release v1.2.3"),
    0
)]
#[case::no_release("rm -r site; hook", built_because("no release v1.2.3 could be downloaded"), 0)]
#[case::a_local_clone(
    "git -C clone remote set-url origin site; hook",
    built_because("no release v1.2.3 could be downloaded"),
    0
)]
#[case::no_archive(
    "export CPU=x86_64; hook",
    built_because("plangate-1.2.3-x86_64-apple-darwin.tar.gz could not be downloaded"),
    0
)]
#[case::another_system(
    "export SYSTEM=FreeBSD; hook",
    built_because("there is no prebuilt command for FreeBSD on arm64"),
    0
)]
#[case::another_cpu(
    "export CPU=riscv64; hook",
    built_because("there is no prebuilt command for Darwin on riscv64"),
    0
)]
#[case::a_damaged_archive(
    "echo >> $release/$name.tar.gz; hook || ls -A clone/target/pre-commit/bin",
    "plangate: plangate-1.2.3-aarch64-apple-darwin.tar.gz does not match its checksum\n".to_owned(),
    0
)]
#[case::a_failed_build(
    "export SYSTEM=Haiku; echo 'exit 101' > tools/cargo; hook > log 2>&1 || { tail -n 1 log; exit 7; }",
    "plangate: the build has failed\n".to_owned(),
    7
)]
fn the_hook_takes_a_prebuilt_command_if_there_is_one(
    #[case] script: &str,
    #[case] output: String,
    #[case] status: i32,
) {
    assert_eq!(sh(&format!("root='{ROOT}'\n{SET_UP}\n{script}")), (output, status));
}

#[test]
fn the_npm_package_has_the_version_of_the_crate() {
    let manifest: serde_json::Value = serde_json::from_str(include_str!("../../package.json")).unwrap();
    assert_eq!(manifest["version"], VERSION);
}

#[test]
fn the_workflow_builds_every_target_of_the_script() {
    let pattern = regex::Regex::new(r"(aarch64|x86_64)(-[a-z]+){2,3}").unwrap();
    let targets = |path| {
        let text = std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap();
        pattern.find_iter(&text).map(|it| it.as_str().to_owned()).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(targets(".ci/release/build.py").len(), 8);
    assert_eq!(targets(".ci/release/build.py"), targets(".github/workflows/release.yml"));
}
