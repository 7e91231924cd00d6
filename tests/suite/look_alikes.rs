//! Generated plans with the fence lines of a fault that can be repaired, and another meaning.

use plangate::{Rule, Safety, check, fix};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{errors, plan, seeded};

/// An action up to its last opening fence, that block's language, and texts that close all that they open.
#[rustfmt::skip]
const ACTIONS: &[(&str, &str, &[&str])] = &[
    ("### `EXECUTE`\n", "sh", &["make\n", "cat > a <<'EOF'\nhi\nEOF\n", "# it's quick\npython -c 'print(1 << n)'\n", "echo \"a\nb\"\n"]),
    ("### `CREATE`\n- File Path: a.py\n", "python", &["x = 1 << n\n", "\"\"\"Doc.\"\"\"\nif x:\n", "s = '\"\"\"'  # '''\n"]),
    ("### `CREATE`\n- File Path: a.rs\n", "rust", &["fn f<'a>() -> char { '\"' }\n", "/* a */ // /*\n"]),
    ("### `CREATE`\n- File Path: a.js\n", "js", &["glob('src/*')\n", "const s = `a\nb`\n"]),
    ("### `CREATE`\n- File Path: a.yml\n", "yaml", &["run: |\n  make\n", "on:\n"]),
    ("### `CREATE`\n- File Path: a.txt\n", "text", &["flask\n", "django\n", "Notes:\n\n"]),
    ("### `CREATE`\n- File Path: a.md\n", "markdown", &["# Notes\n\nAll done.\n", "- one\n- two\n"]),
    ("### `EDIT`\n- File Path: a.md\n#### `FIND:`\n````````\nold\n````````\n#### `REPLACE:`\n", "markdown", &["new\n"]),
];
const REMARKS: &[&str] =
    &["Then install it.", "**Expected output:**", "If it's wrong, undo it", "Or, alternatively:"];
const EXTRAS: &[&str] = &["rm -rf build\n", "3 passed\n", "echo 'undone'\ngit status\n"];
const NEXT: &str = "\n### `EXECUTE`\n- Description: Test.\n```sh\nmake test\n```\n";

/// An action without its last closing fence, and that fence.
fn open_action() -> impl Strategy<Value = (String, &'static str)> {
    (select(ACTIONS), select(&["```", "~~~~~~"][..]), any::<bool>(), any::<prop::sample::Index>()).prop_map(
        |((head, language, texts), fence, is_tagged, text)| {
            (format!("{head}{fence}{}\n{}", if is_tagged { language } else { "" }, text.get(texts)), fence)
        },
    )
}

fn assert_never_valid(text: &str) -> Result<(), TestCaseError> {
    prop_assert_eq!(&fix(text, Safety::Safe).text, text);
    prop_assert!(!fix(text, Safety::Unsafe).report.valid, "{text}");
    Ok(())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_remark_and_a_second_block_are_stray_and_never_merged(
        (action, fence) in open_action(),
        (remark, extra) in (select(REMARKS), select(EXTRAS)),
        (gap, tag, next) in (select(&["", "\n"][..]), select(&["", "sh"][..]), select(&["", NEXT][..])),
    ) {
        let text = plan(&format!("{action}{fence}\n{gap}{remark}\n{gap}{fence}{tag}\n{extra}{fence}\n{next}"));
        assert_never_valid(&text)?;
        // As the underline of a title, that closer has a witness of its own.
        prop_assume!(!text.contains("django\n~"));
        let report = check(&text);
        prop_assert_eq!(errors(&report), ["stray-content"], "{}", text);
        let stray = report.diagnostics.iter().find(|found| found.code == Rule::StrayContent).unwrap();
        prop_assert!(!stray.help.as_ref().unwrap().contains("fence"));
    }

    #[test]
    fn a_doubled_closer_is_never_taken_for_text((action, fence) in open_action(), next in select(&["", NEXT][..])) {
        assert_never_valid(&plan(&format!("{action}{fence}\n{fence}\n{next}")))?;
    }

    #[test]
    fn a_lost_closer_and_a_fence_too_many_swallow_no_action((action, fence) in open_action()) {
        assert_never_valid(&plan(&format!("{action}{}{fence}\n", NEXT.replace("```", fence))))?;
    }

    #[test]
    fn a_readme_cut_off_on_an_inner_opener_is_not_whole(
        lead_in in select(&["Run:\n", "**Run:**\n", "## Use\n", "Run it.\n\n"][..]),
        (blocks, end) in (1..4_usize, select(&["", "\n"][..])),
    ) {
        let inner = format!("{lead_in}```sh\nmake\n```\n").repeat(blocks);
        assert_never_valid(&plan(&format!("### `CREATE`\n- File Path: a.md\n```markdown\n{inner}{lead_in}```{end}")))?;
    }
}
