//! Tidy and its segments.

use plangate::tidy::{Fix, Options, segments, tidy};
use plangate::{Rule, Safety};
use proptest::prelude::*;
#[cfg(all(feature = "cli", unix))]
use rstest::Context;
use rstest::rstest;

use crate::{invariants, seeded};

#[rstest]
#[case::metadata_but_not_in_code(
    "**File:** a\n**Model:** b\n\n```python\n**File:** a\n**Model:** b\n```\n",
    "- **File:** a\n- **Model:** b\n\n```python\n**File:** a\n**Model:** b\n```\n"
)]
#[case::a_list_after_metadata_keeps_its_nesting(
    "**Aa:** 1\n**Bb:** 2\n- x\n  - y\n",
    "- **Aa:** 1\n- **Bb:** 2\n  - x\n    - y\n"
)]
#[case::inside_a_markdown_fence(
    "```markdown\n✅ built\n❌ tested\n```\n",
    "```markdown\n- ✅ built\n- ❌ tested\n```\n"
)]
#[case::prefixes_inside_a_list_item(
    "1. Step\n   NOTE: a\n   TODO: b\n2. Next\n",
    "1. Step\n   - NOTE: a\n   - TODO: b\n2. Next\n"
)]
#[case::dunders(
    "## About __init__.py\n\n# `Foo.__init__()`\n",
    "## About `__init__.py`\n\n# `Foo.__init__()`\n"
)]
#[case::lettered_items(
    "2. Parent\n   a. One\n   b. Two\n\nSmith\nv. Jones was decided.\n",
    "2. Parent\n   1. One\n   2. Two\n\nSmith\nv. Jones was decided.\n"
)]
#[case::a_numbered_list_under_a_label("**Steps:**\n1. One\n2. Two\n", "**Steps:**\n\n1. One\n2. Two\n")]
#[case::a_numbered_list_that_goes_on("Then:\n3. One\n4. Two\n", "Then:\n\n3. One\n4. Two\n")]
#[case::a_last_step_under_a_label("> **Last:**\n> 5. Ship\n", "> **Last:**\n>\n> 5. Ship\n")]
#[case::backticks_in_prose("Open it with ```python as usual.\n", "Open it with `` ```python `` as usual.\n")]
#[case::spaces_in_code_spans(
    "Split on ` | ` or `x ` or ` y` but not `z`.\n",
    "Split on `\" | \"` or `\"x \"` or `\" y\"` but not `z`.\n"
)]
#[case::a_nested_markdown_fence(
    "```markdown\n```py\na\n```\n```\n\n```\nb\n```\n",
    "````markdown\n```py\na\n```\n````\n\n```\nb\n```\n"
)]
#[case::crlf_is_kept("✅ a\r\n✅ b\r\n\r\ntext\r\n", "- ✅ a\r\n- ✅ b\r\n\r\ntext\r\n")]
#[case::a_sentence_after_the_items(
    "NOTE: a\nTODO: b\nThat is all.\n",
    "- NOTE: a\n- TODO: b\n\nThat is all.\n"
)]
#[case::two_kinds_make_one_list("✅ a\n❌ b\nNOTE: c\nTODO: d\n", "- ✅ a\n- ❌ b\n- NOTE: c\n- TODO: d\n")]
#[case::in_a_quote("> [OK] a\n> [FAIL] b\n", "> - [OK] a\n> - [FAIL] b\n")]
#[case::tags_in_any_case("[info] a\n[warn] b\n", "- [info] a\n- [warn] b\n")]
#[case::a_quoted_markdown_fence(
    "> ```md\n> Steps:\n> 1. a\n> ```\n",
    "> ```md\n> Steps:\n>\n> 1. a\n> ```\n"
)]
#[case::a_collision_in_a_list(
    "1. A\n\n    ```md\n    ```py\n    a\n    ```\n    ```\n",
    "1. A\n\n    ````md\n    ```py\n    a\n    ```\n    ````\n"
)]
#[case::two_mentions_of_a_fence(
    "Open with ```py and close with ```.\n",
    "Open with `` ```py `` and close with `` ``` ``.\n"
)]
#[case::a_dunder_in_a_link("# [__init__.py](p/__init__.py)\n", "# [`__init__.py`](p/__init__.py)\n")]
fn tidied(#[case] text: &str, #[case] expected: &str) {
    assert_eq!(tidy(text, &Options::default()).text, expected);
    invariants::tidy(text);
}

#[rstest]
#[case::empty("")]
#[case::a_bare_fence("```\nNOTE: a\nTODO: b\n```\n")]
#[case::tildes_indented_code_and_a_quoted_fence(
    "~~~python\n# one\n# two\nx = ` a `\n~~~\n\n    [a] one\n    [b] two\n\n> ```json\n> {}\n> ```\n"
)]
#[case::front_matter("---\nA: 1\nB: 2\n\ntasks: [ build, test ]\n---\n")]
#[case::markdown_nested_in_python("````python\n```markdown\n✅ a\n✅ b\n| x | y |\n| 1 | 2 |\n```\n````\n")]
#[case::headings_tables_and_plus_bullets(
    "## A\n### B\n\n| Build | Done |\n| --- | --- |\n| a | b |\n\n+ one\n+ two\n"
)]
#[case::two_sound_blocks_in_a_row("```py\na\n```\n\n## Next\n\n```\nb\n```\n")]
#[case::a_code_span_over_two_lines("Use `git\ncommit` and `git push` now.\n")]
#[case::a_plans_blocks("### `CREATE`\n- **File Path:** a.md\n```markdown\n✅ a\n✅ b\n```\n")]
#[case::math_and_html("$$\nA: 1\nNOTE: a\nTODO: b\n$$\n\n<div>\nNOTE: a\nTODO: b\n</div>\n")]
#[case::hard_breaks("**A:** 1  \n**B:** 2\n")]
#[case::a_number_that_ends_a_sentence("It came out in\n1986. Then it grew to\n12. That was all.\n")]
#[case::a_bold_heading("## __Overview__\n")]
#[case::a_list_with_code_under_metadata("**A:** 1\n**B:** 2\n- x\n  ```\n  y\n  ```\n")]
#[case::a_lone_label("**Files:**\n- a\n")]
fn untouched(#[case] text: &str) {
    let tidied = tidy(text, &Options::default());
    assert_eq!((tidied.text.as_str(), tidied.diagnostics.len()), (text, 0));
}

#[test]
fn a_plan_in_a_users_format_keeps_its_blocks() {
    let schema = "[[section]]\nname = 'Steps'\nbody = 'actions'\n[[action]]\nname = 'write'\nbody = 'block'";
    let options = Options::default().with_schema(plangate::Schema::from_toml(schema).unwrap());
    let text = "# T\n\n## Steps\n\n### `write`\n```markdown\n✅ a\n✅ b\n```\n";
    assert_eq!(tidy(text, &options).text, text);
    assert!(tidy(text, &Options::default()).text.contains("- ✅ a"), "in no known format it is a document");
}

#[test]
fn fixes_are_switched_on_and_off() {
    let options = Options::default().enable(Fix::LabelLists).disable("warning-lines".parse().unwrap());
    assert_eq!(tidy("✅ a\n✅ b\n\n**Files:**\n- a\n", &options).text, "✅ a\n✅ b\n\n- **Files:**\n  - a\n");
}

#[test]
fn a_collision_in_code_is_an_error_and_the_rest_is_tidied() {
    let inside = "python\n# Example:\n```markdown\n✅ a\n✅ b\n```\n";
    let text = format!("```{inside}```\n\n✅ c\n✅ d\n");
    let tidied = tidy(&text, &Options::default());
    assert_eq!(tidied.text, format!("```{inside}```\n\n- ✅ c\n- ✅ d\n"));
    assert_eq!(
        tidied.diagnostics.iter().map(|found| (found.code, found.span.start.line)).collect::<Vec<_>>(),
        [(Rule::InnerFence, 3)]
    );
    let tidied = tidy(&text, &Options::default().allow(Safety::Unsafe));
    assert_eq!(
        (tidied.text, tidied.diagnostics),
        (format!("````{inside}````\n\n- ✅ c\n- ✅ d\n"), Vec::new())
    );
}

#[rstest]
#[case::empty("", &[])]
#[case::prose("a\n\nb", &[(1, true, None)])]
#[case::tagged("```py\na\n```\n", &[(1, false, Some("py"))])]
#[case::bare("~~~\na\n~~~", &[(1, false, None)])]
#[case::markdown("```markdown\na\n```\n", &[(1, true, Some("markdown"))])]
#[case::text_around_a_fence("a\n```\nb\n```\nc\n", &[(1, true, None), (2, false, None), (5, true, None)])]
#[case::two_in_a_row("```a\n```\n```b\n```\n", &[(1, false, Some("a")), (3, false, Some("b"))])]
#[case::markdown_in_python("````python\n```markdown\na\n```\n````\n", &[(1, false, Some("python"))])]
#[case::a_collision("```python\n```markdown\na\n```\nb\n```\n", &[(1, false, Some("python"))])]
#[case::python_in_markdown("````md\n```py\na\n```\n````\n", &[(1, true, Some("md")), (2, false, Some("py")), (5, true, Some("md"))])]
#[case::front_matter("---\na: 1\n---\nb\n", &[(1, false, None), (4, true, None)])]
fn segmented(#[case] text: &str, #[case] expected: &[(usize, bool, Option<&str>)]) {
    let found = segments(text);
    assert_eq!(
        found
            .iter()
            .map(|one| (one.start_line, one.processable, one.language.as_deref()))
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn markdown_fences_past_the_depth_limit_are_protected() {
    let nest = |depth: usize| {
        (3..3 + depth).fold("✅ a\n✅ b\n".to_owned(), |text, length| {
            format!("{0}md\n{text}{0}\n", "`".repeat(length))
        })
    };
    assert!(tidy(&nest(8), &Options::default()).text.contains("- ✅ a"));
    assert_eq!(tidy(&nest(200), &Options::default()).text, nest(200));
}

#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "", "text", "**A:** 1", "**B:**", "NOTE: a", "✅ a", "a. x", "b. y", "1. one", "- item", "  NOTE: b", "> ✅ q", "```",
    "```md", "```py", "````markdown", "````", "~~~", "    code", "# __init__", "a ```py b", "` x` `", "| a |", "|---|", "---",
    "<div>", "$$", "{% raw %}", "{% endraw %}", "{{ a", "` b` }}", "See option b.", "Create a.md:", "- [ ] Task",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn invariants_hold(lines in prop::collection::vec(prop::sample::select(LINES), 0..16), newline in prop::sample::select(&["\n", "\r\n"][..])) {
        invariants::tidy(&lines.join(newline));
    }
}

#[rstest]
#[case::letters_over_bullets("a. A\n   - x\n\nb. B\n", Some("1. A\n   - x\n\n2. B\n"))]
#[case::letters_beside_bullets("a. A\n- x\n\nb. B\n", None)]
#[case::prose_between_spans("It calls `f(\"`\", \"\")`. For `### `A**`, it fails.\n", None)]
#[case::a_joined_letter("a. A\nb. B is done. c. C\n", None)]
#[case::an_abbreviation("a. A\nb. B, e. g. this\n", Some("1. A\n2. B, e. g. this\n"))]
#[case::a_slip_in_a_row_of_names("Use `serde` + ` toml`.\n", None)]
#[case::a_slip_beside_an_operator("Chain `?? ` or ` ?? `.\n", Some("Chain `?? ` or `\" ?? \"`.\n"))]
#[case::a_slip_after_an_identifier(
    "Add `FD_SET ` and `Bearer `.\n",
    Some("Add `FD_SET ` and `\"Bearer \"`.\n")
)]
#[case::a_row_of_separators("Use `;` + ` | `.\n", Some("Use `;` + `\" | \"`.\n"))]
#[case::a_label_announces_a_list("**A:** 1\n**B:**\n\n- x\n", Some("- **A:** 1\n- **B:**\n\n  - x\n"))]
#[case::a_list_of_its_own_below("**A:** 1\n**B:** 2\n\n- x\n", Some("* **A:** 1\n* **B:** 2\n\n- x\n"))]
#[case::a_list_of_its_own_above("- x\n\n✅ a\n✅ b\n", Some("- x\n\n* ✅ a\n* ✅ b\n"))]
#[case::a_list_of_the_item_above(
    "**A:** 1\n**B:**\n- x\n\n**C:** 3\n**D:** 4\n",
    Some("- **A:** 1\n- **B:**\n  - x\n\n- **C:** 3\n- **D:** 4\n")
)]
#[case::a_label_after_the_list(
    "**A:** 1\n**B:**\n- x\n**C:** 3\n",
    Some("- **A:** 1\n- **B:**\n  - x\n- **C:** 3\n")
)]
#[case::a_wrapped_item_after_them("**A:** 1\n**B:**\n- x\ny\n", Some("- **A:** 1\n- **B:**\n  - x\ny\n"))]
#[case::a_wrapped_value("**A:** 1\n**B:** Ada,\nBob\n", Some("- **A:** 1\n- **B:** Ada,\nBob\n"))]
#[case::a_table_under_labels(
    "**A:** 1\n**B:** 2\n| a |\n|---|\n",
    Some("- **A:** 1\n- **B:** 2\n\n| a |\n|---|\n")
)]
#[case::a_table_under_marks("✅ a\n✅ b\n| a |\n|---|\n", Some("- ✅ a\n- ✅ b\n\n| a |\n|---|\n"))]
#[case::a_table_under_letters("a. A\nb. B\n| id |\n|---|\n", Some("1. A\n2. B\n\n| id |\n|---|\n"))]
#[case::a_table_under_glyphs("• a\n• b\n| a |\n|---|\n", Some("- a\n- b\n\n| a |\n|---|\n"))]
#[case::a_table_set_apart("✅ a\n✅ b\n\n| a |\n|---|\n", Some("- ✅ a\n- ✅ b\n\n| a |\n|---|\n"))]
#[case::a_quote_under_marks("✅ a\n✅ b\n> q\n", Some("- ✅ a\n- ✅ b\n> q\n"))]
#[case::a_wrapped_sentence(
    "**A:** 1\n**B:** a queue and\nRedis.\n",
    Some("- **A:** 1\n- **B:** a queue and\nRedis.\n")
)]
#[case::a_value_on_the_next_line("**A:** 1\n**B:**\nText.\n", Some("- **A:** 1\n- **B:**\nText.\n"))]
#[case::letters_under_numbers("1. A\n\na. B\nb. C\n", None)]
#[case::letters_over_numbers("a. B\nb. C\n\n3. D\n", None)]
#[case::letters_that_resume("a. A\nb. B\n\nText\n\nc. C\n", None)]
#[case::letters_around_roman_numbers("a. A\nb. B\n   i. x\nc. C\n", None)]
#[case::two_lettered_lists("a. A\nb. B\n\nOr:\n\na. C\nb. D\n", Some("1. A\n2. B\n\nOr:\n\n1. C\n2. D\n"))]
#[case::steps_after_files("**Goal:** a\n**Files:**\n- a\n\n- [ ] Step\n", None)]
#[case::a_stressed_word("## Do __not__ call __init__\n", Some("## Do __not__ call `__init__`\n"))]
#[case::a_glyph_before_a_mark("• > 5 ms\n• # of items\n", None)]
#[case::code_out_of_its_item("1. Do:\n   ```yaml\nHOST: a\nPORT: 1\n   ```\n", None)]
#[case::a_block_in_a_string("```py\np = '''\n```\nHOST: a\nPORT: 1\n```\n'''\n```\n", None)]
#[case::prose_between_blocks(
    "```py\np\n```\nNOTE: a\nTODO: b\n```\nx\n```\n",
    Some("```py\np\n```\n- NOTE: a\n- TODO: b\n```\nx\n```\n")
)]
#[case::a_separator("Split on `, ` here.\n", Some("Split on `\", \"` here.\n"))]
#[case::glyphs("Pack:\n• a\n• b\n", Some("Pack:\n- a\n- b\n"))]
#[case::a_wrapped_separator("Home • Docs\n• About\n", None)]
#[case::bold_that_does_not_close("**提示：**先保存。\n", Some("**提示**：先保存。\n"))]
#[case::bold_that_closes("**提示：** 先 `**甲：**乙` **甲**说：**乙**\n", None)]
fn a_fix_is_told_from_its_look_alike(#[case] text: &str, #[case] expected: Option<&str>) {
    let options = Options::default().enable(Fix::BulletGlyphs).enable(Fix::BoldPunctuation);
    assert_eq!(tidy(text, &options).text, expected.unwrap_or(text));
}

#[rstest]
#[case::after_a_colon("Save this:```yaml", "```\n\nDone.\n", true)]
#[case::with_attributes("Save: ```yaml title=\"a\"", "```\n", true)]
#[case::in_a_heading("## Save ```yaml", "```\n", true)]
#[case::after_a_tag("<Good>```yaml", "```\n</Good>\n", true)]
#[case::of_tildes("Save: ~~~yaml", "~~~\n", true)]
#[case::cut_off("Save: ```yaml", "", true)]
#[case::only_mentioned("Open it with ```yaml", "\n```\nx\n```\n", false)]
#[case::in_a_sentence("Note: ```yaml opens it", "\n```\nx\n```\n", false)]
#[case::before_a_sound_block("Use: ```yaml", "\n```sh\nx\n```\n", false)]
fn code_under_a_glued_fence_is_left_alone(#[case] first: &str, #[case] end: &str, #[case] is_glued: bool) {
    let text = format!("{first}\nHOST: db\nPORT: 1\n{end}");
    let tidied = tidy(&text, &Options::default());
    let lines: Vec<_> = tidied.diagnostics.iter().map(|fault| fault.span.start.line).collect();
    assert_eq!((tidied.text == text, lines), (is_glued, Vec::from_iter(is_glued.then_some(1))));
}

#[rstest]
#[case::a_blank_line_in_the_block(
    "<Good>\n```ts\na\n\nNOTE: b\nTODO: c\n```\n</Good>\n\n```sh\nd\n```\n",
    Some(2)
)]
#[case::the_second_of_two("<Good>\n```\na\n```\n</Good>\n<Bad>\n~~~\nb\n\n<p>\n~~~\n", Some(7))]
#[case::all_inside_the_html("<Good>\n```ts\na\n```\n</Good>\n", None)]
#[case::set_apart("<Good>\n\n```ts\na\n\nb\n```\n</Good>\n", None)]
#[case::in_a_comment("<!--\n```\n-->\n\n```\nb\n```\n", None)]
#[case::preformatted("<pre>\n```\n</pre>\n\n```\nb\n```\n", None)]
fn a_fence_under_a_tag_is_blamed_on_its_own_line(#[case] text: &str, #[case] line: Option<usize>) {
    let tidied = tidy(text, &Options::default().allow(Safety::Unsafe));
    let report = plangate::Validator::new().detect_format().check(text);
    assert_eq!(tidied.text, text);
    for faults in [tidied.diagnostics, report.diagnostics] {
        assert_eq!(
            faults.iter().map(|fault| fault.span.start.line).collect::<Vec<_>>(),
            Vec::from_iter(line)
        );
    }
}

#[rstest]
#[case("We chose option b.", true)]
#[case("Option A costs less.", true)]
#[case("We chose B.", true)]
#[case("See (a) above.", true)]
#[case("Then a is the default.", true)]
#[case("Repeat step 2b.", true)]
#[case("Do a-b in order.", true)]
#[case("## Why **b**", true)]
#[case("We took option\nb. It is cheap.", true)]
#[case("| Pick |\n|---|\n| `b` |", true)]
#[case("| Pick |\n|---|\n| a |", true)]
#[case("我们选择方案b。", true)]
#[case("A table is a risk, e.g. at 9 a.m. in a \"cold\" start.", false)]
#[case("Run `ls -a` on src/b.rs and the <b>B-tree</b>.", false)]
#[case("We chose option c from the other list.", false)]
#[case("```py\nb = 1\n```", false)]
fn letters_that_the_prose_refers_to_stay(#[case] prose: &str, #[case] stays: bool) {
    for list in ["a. Keep it\nb. Drop it\n", "```md\na. Keep it\nb. Drop it\n```\n"] {
        for text in [format!("{list}\n{prose}\n"), format!("{prose}\n\n{list}")] {
            assert_eq!(tidy(&text, &Options::default()).text.contains("b. Drop"), stays, "{text}");
        }
    }
}

#[test]
fn an_item_may_refer_to_another() {
    let text = "a. Keep it\nb. As in a, but faster\n";
    assert_eq!(tidy(text, &Options::default()).text, text);
}

#[rstest]
#[case::liquid("{% highlight yaml %}", "{% endhighlight %}", true)]
#[case::jinja("{%- filter indent -%}\n", "\n{%- endfilter %}", true)]
#[case::nested("{% if a %}\n\n{% if b %}x{% endif %}\n", "\n{% endif %}", true)]
#[case::hugo("{{< tab name=\"a\" >}}\n", "\n{{< /tab >}}", true)]
#[case::hugo_with_percent("{{% code %}}", "{{% /code %}}", true)]
#[case::markdoc("{% code %}", "{% /code %}", true)]
#[case::handlebars("{{#each hosts}}", "{{/each}}", true)]
#[case::raw_handlebars("{{{{raw}}}}", "{{{{/raw}}}}", true)]
#[case::go("{{ range .Hosts }}", "{{ end }}", true)]
#[case::ejs("<% if (a) { %>", "<% } %>", true)]
#[case::php("<?php if ($a): ?>", "<?php endif; ?>", true)]
#[case::erb("<% hosts.each do |host| %>", "<% end %>", true)]
#[case::inside_one_tag("{% include card\n", "\n%}", true)]
#[case::a_comment("{#", "#}", true)]
#[case::opened_in_html("<div>\n{% capture a %}\n", "{% endcapture %}", true)]
#[case::never_closed("{% highlight yaml %}\n", "", true)]
#[case::after_the_end("{% raw %}\nx\n{% endraw %}\n", "", false)]
#[case::single_tags("{% include a.html %}\n", "\n{{< figure >}}", false)]
#[case::variables("{{ raw }}\n", "\n{{ end }}", false)]
#[case::mentioned("Open with `{% raw %}`.\n", "\nClose with `{% endraw %}`.", false)]
#[case::shown_in_a_block("```\n{% raw %}\n```\n", "", false)]
#[case::a_heading_id("# A {#a}\n", "\n{# b #}", false)]
fn code_between_template_tags_stays(#[case] before: &str, #[case] after: &str, #[case] stays: bool) {
    let text = format!("{before}\nHOST: db\nPORT: 1\n{after}\n");
    assert_eq!(tidy(&text, &Options::default()).text == text, stays);
    invariants::tidy(&text);
}

#[rstest]
#[case::a_dunder("# {{ item.__class__ }}\n", None)]
#[case::a_raw_string("Say {{ print `a ` }} now.\n", None)]
#[case::values("**A:** {{ a }}\n**B:** {{ b }}\n", Some("- **A:** {{ a }}\n- **B:** {{ b }}\n"))]
fn a_tag_in_a_line_of_prose_stays(#[case] text: &str, #[case] expected: Option<&str>) {
    assert_eq!(tidy(text, &Options::default()).text, expected.unwrap_or(text));
}

#[rstest]
#[case::a_named_file("In `docs/judge.md`:\n\nIt goes last.", "", true)]
#[case::a_name_in_the_heading("## README", "", true)]
#[case::a_name_on_the_fence("", " title=\"a.md\"", true)]
#[case::a_replacement("Replace\n```md\nold\n```\nwith", "", true)]
#[case::a_plans_title("# Judge Implementation Plan\n\nThe prompt:", "", true)]
#[case::a_plans_tasks("- [ ] T001 The prompt", "", true)]
#[case::a_plans_format("## ADDED Requirements\n\nThe prompt:", "", true)]
#[case::an_example("A report looks like this:", "", false)]
#[case::a_topic("## File formats", "", false)]
#[case::a_name_in_another_section("See a.md.\n\n## Example", "", false)]
fn a_quoted_file_stays(#[case] before: &str, #[case] info: &str, #[case] stays: bool) {
    let text = format!("{before}\n\n```markdown{info}\nVERDICT: yes\nREASON: text\n```\n\nSplit on `, `.\n");
    let tidied = tidy(&text, &Options::default()).text;
    assert_eq!(tidied.contains("\nVERDICT: yes\nREASON"), stays);
    assert!(tidied.ends_with("Split on `\", \"`.\n"), "the prose is still tidied");
}

#[rstest]
#[case::a_file_in_a_quote("Write this to a.md:\n\n> NOTE: a\n> TODO: b\n", true)]
#[case::a_remark_in_a_quote("We read a.md.\n\n> NOTE: a\n> TODO: b\n", false)]
#[case::a_wrapped_plan("```md\n# A plan\n\nNOTE: a\nTODO: b\n```\n", false)]
#[case::a_file_in_a_wrapped_plan("````md\n# A plan\n\n```md\nNOTE: a\nTODO: b\n```\n````\n", true)]
fn a_quoted_file_is_told_from_other_quoted_text(#[case] text: &str, #[case] stays: bool) {
    assert_eq!(tidy(text, &Options::default()).text == text, stays);
}

/// Each script runs beside the untidy file `c.yml`, which must not change.
#[cfg(all(feature = "cli", unix))]
#[rstest]
#[case::a_glob("cp c.yml a.MD; plangate tidy a.MD c.*", 0)]
#[case::a_long_extension("cp c.yml a.markdown; plangate tidy a.markdown", 0)]
#[case::mdx("cp c.yml a.mdx; plangate tidy a.mdx good.md", 0)]
#[case::no_extension("cp c.yml Makefile; plangate tidy Makefile good.md", 0)]
#[case::a_link_to_yaml("rm bad.md; ln -s c.yml a.md; plangate tidy .", 0)]
#[case::a_link_to_markdown("cp c.yml b.md; ln -s b.md a.md; plangate tidy a.md; cat b.md", 0)]
#[case::a_check("plangate tidy --check c.yml good.md", 0)]
#[case::a_diff("plangate tidy --diff c.yml good.md 2>log | wc -c | tr -d ' ' | grep -x 0", 0)]
#[case::json("plangate tidy c.yml good.md --output-format json >out", 0)]
#[case::nothing_else("plangate tidy c.yml", 2)]
#[case::a_missing_file("plangate tidy absent.yml good.md", 2)]
#[case::a_filter("plangate tidy - < c.yml", 0)]
#[case::a_plan_by_its_path(
    "mkdir -p .kiro/specs/a; (echo 'So:\n```md'; cat c.yml; echo '```') | tee a.md > .kiro/specs/a/design.md; plangate tidy .kiro a.md",
    0
)]
fn the_command_changes_only_markdown(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let script =
        format!("printf 'HOST: db\\nPORT: 1\\n' > c.yml\n{script}\nstatus=$?; cat c.yml; exit $status");
    crate::shell::assert_transcript(&case, &script, crate::shell::sh(&script), status);
}

#[rstest]
#[case::it_protects_the_rest("```python\n✅ a\n✅ b\n", "unclosed-fence@1")]
#[case::an_item_would_take_it_in("**A:** 1\n**B:** 2\n  ```\n` a`", "unclosed-fence@3")]
#[case::in_a_list("- a\n  ```\n  b\n\nText.\n", "unclosed-fence@2")]
#[case::shown_in_a_longer_block("````markdown\n```sh\n````\n", "")]
fn a_fence_that_never_closes_is_a_warning(#[case] text: &str, #[case] expected: &str) {
    let tidied = tidy(text, &Options::default());
    let warnings = tidied.diagnostics.iter().filter(|it| it.severity == plangate::Severity::Warning);
    let found: Vec<_> = warnings.map(|it| format!("{}@{}", it.code, it.span.start.line)).collect();
    assert_eq!((tidied.text.as_str(), found.join(" ").as_str()), (text, expected));
}

#[rstest]
#[case::glued("Go on?### Summary\r\nAll is well.\r\n", "Go on?\r\n\r\n### Summary\r\nAll is well.\r\n")]
#[case::named_in_a_sentence("It has a title. ## Summary is next.\n", "")]
#[case::in_code("Write `Done.## Next` there.\n", "")]
#[case::in_a_link("See [it](<a.## B>).\n", "")]
#[case::a_language("I like C## Sharp.\n", "")]
#[case::round_bullets("● one\n● two\n", "- one\n- two\n")]
#[case::two_kinds_of_bullet("● one\n◦ a part of it\n", "")]
#[case::a_rating("● ● ○ fair\n● ○ ○ poor\n", "")]
#[case::a_bare_inner_block(
    "```markdown\nRun this:\n```\nmake\n```\nThen wait.\n```\n",
    "````markdown\nRun this:\n```\nmake\n```\nThen wait.\n````\n"
)]
#[case::two_blocks("```markdown\n# Todo\n```\nThen run:\n```\nmake\n```\n", "")]
#[case::two_blocks_after_a_label("```markdown\nNotes:\n```\nThen I ran this.\n```\nmake\n```\n", "")]
fn headings_bullets_and_bare_blocks(#[case] text: &str, #[case] expected: &str) {
    let options = Options::default().enable(Fix::GluedHeadings).enable(Fix::BulletGlyphs);
    assert_eq!(tidy(text, &options).text, if expected.is_empty() { text } else { expected });
}
