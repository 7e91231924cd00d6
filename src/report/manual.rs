//! A rule's explanation, for `plangate explain` and the manual.

use crate::diagnostic::{Kind, Rule, Setting};
use crate::markdown::fence::enclose;

pub(crate) fn explain(rule: Rule) -> String {
    let info = rule.info();
    let lowerable = match info.kind {
        Kind::NotConfigurable => "cannot be lowered",
        Kind::Lowerable => "can be changed in the configuration",
        Kind::Hazard => "`--allow` lowers to a warning, and which can be changed in the configuration",
    };
    let setting = match info.setting {
        Setting::Workspace => {
            "- **Applies:** with a workspace. In the examples, `a.txt` holds the lines `x`, `y` and `x`.\n"
                .to_owned()
        }
        Setting::File(text) => format!(
            "- **Applies:** with a workspace. In the examples, `a.py` holds:\n\n{}",
            enclose("python", text.trim_end())
        ),
        Setting::Document(format, path) => {
            format!("- **Applies:** to documents. The examples are `{path}`, in the format `{format}`.\n")
        }
        Setting::Answer(format) => format!(
            "- **Applies:** to [chat answers](chat-answers.md). The examples are in the format `{format}`.\n"
        ),
        Setting::Policy(line) => format!("- **Applies:** under `[policy]`. The examples have `{line}`.\n"),
        Setting::RequiredEnd => "- **Applies:** always. The examples have `require-end`.\n".to_owned(),
        _ => String::new(),
    };
    let example = |text: &str| match info.setting {
        Setting::Described => format!(" {text}\n"),
        _ => format!("\n\n{}", enclose("markdown", text.trim_end())),
    };
    format!(
        "## {rule}\n\n{}\n\n- **Severity:** {}, which {lowerable}.\n- **Fix:** {}\n{setting}\nBad:{}\nGood:{}",
        info.summary,
        rule.severity(),
        info.fix,
        example(info.bad),
        example(info.good),
    )
}
