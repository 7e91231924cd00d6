//! Finding the value that a key is set to, in any language.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::keys::key_words;
use super::{compile, is_among};
use crate::language::Language;

/// In these languages a value without quotes is an expression, and is not masked. The list is deliberately shorter than
/// that of [`Language::is_program`], because a wrong entry here would show a secret.
const PROGRAMS: &str =
    "c cc cpp cs cjs dart ex exs go h hpp java js jsx kt lua mjs php py pyi r rb rs scala swift tf ts tsx";

/// A string literal without its closing quote. The one capture group that matches is the string's content.
const STRING: &str =
    r#"[rbuRBU@]?(?:"""([^"]*)|'''([^']*)|"((?:[^"\\\n]|\\.)*)|'((?:[^'\\\n]|\\.)*)|`([^`\n]*))"#;
/// What may stand between a key and its operator: a closing quote, bold marks, `[]`, Go's type or C#'s accessors.
const AFTER_KEY: &str = r#"(?:\\?["'`]\]?|\*\*|\[\w*\]| string| \{[ a-z;]*\})?[ \t]*"#;
/// An operator, after a type if there is one. A `value` attribute counts as one too.
const OPERATOR: &str =
    r#"(?::(?:[^=\n"'`:,()]|'static){1,40}=|[:!?]?=+>?|<-|:(?:\*\*)?|["']?,?\s+"?value"?[ \t]*[:=])"#;
/// Calls that only convert the string that they are given.
const CONVERSION: &str =
    r"(?:(?:new )?(?:Secret\w*|String|Some|Buffer|\[\]byte|bytes|str)(?:::from|::new|\.from)?\()?";

/// A key that names a credential, with the text around it.
pub(super) struct Setting<'a> {
    /// The file's path, which may be empty.
    pub(super) path: &'a str,
    /// The key's line up to the key.
    pub(super) before: &'a str,
    pub(super) key: &'a str,
    /// All of the text after the key.
    pub(super) after: &'a str,
}

/// A pattern that is compiled when it is first used.
macro_rules! pattern {
    ($($parts:tt)*) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(&format!($($parts)*)));
        &*PATTERN
    }};
}

impl Setting<'_> {
    /// Where the value lies in `after`. Of `${NAME:-default}`, only the default is a value.
    pub(super) fn value(&self) -> Option<Range<usize>> {
        let value = self.in_element().or_else(|| self.quoted()).or_else(|| self.bare())?;
        let default = pattern!(r"^\$\{{[\w.]+:[-=]?([^?}}][^}}]*)\}}$").captures(&self.after[value.clone()]);
        Some(
            default
                .and_then(|groups| groups.get(1))
                .map_or(value.clone(), |it| value.start + it.start()..value.start + it.end()),
        )
    }

    fn find(&self, pattern: &Regex) -> Option<Range<usize>> {
        Some(pattern.captures(self.after)?.iter().flatten().last()?.range())
    }

    /// As in `<key>…</key>`, `<a name="key">…</a>` or `<key>name</key><string>…</string>`.
    fn in_element(&self) -> Option<Range<usize>> {
        let is_in_tag = self.before.ends_with(['<', '>'])
            || self.before.ends_with("name=\"")
            || self.before.ends_with("key=\"");
        if !is_in_tag {
            return None;
        }
        self.find(pattern!(r#"^(?:"?|</(?:key|name)>\s*<(?:string|value))>([^<\n]+)</"#))
    }

    /// The inside of the string that the key is set to, or of its list of strings.
    fn quoted(&self) -> Option<Range<usize>> {
        let Self { before, key, after, .. } = *self;
        let before_quote = before.strip_suffix(['"', '\'']).map(str::trim_end);
        // In `hidden ? "password" : "text"`, the colon is not an assignment.
        if before_quote.is_some_and(|before| before.ends_with('?')) {
            return None;
        }
        // In `input("Password: ")`, the quote after the key closes the key's own string, and does not open a value.
        let is_in_string = before.matches('"').count() % 2 == 1 && !after.starts_with(['"', '\\']);
        let name = key_words(key.rsplit('.').next().unwrap_or(key));
        let is_setter = name.starts_with("set ")
            || name.starts_with("with ")
            || is_among(&name, "password secret")
            || name == "api key";
        let may_lack_operator = key != "token" && (!is_in_string || key == "PASSWORD") && !self.is_prose();
        let find_if =
            |applies: bool, pattern: fn() -> &'static Regex| applies.then(|| self.find(pattern()))?;
        let value = find_if(before_quote.is_some_and(|it| it.ends_with('(')), || {
            pattern!(r#"^["'][ \t]*,\s*(?:default=)?{STRING}"#)
        })
        .or_else(|| self.find(pattern!(r#"^{AFTER_KEY}{OPERATOR}[ \t]*[\[(]\s*["']([^\])]*)["'],?\s*[\])]"#)))
        .or_else(|| {
            self.find(pattern!(r"^{AFTER_KEY}{OPERATOR}[ \t]*(?:\(\s*|\n[ \t]+)?{CONVERSION}\\?{STRING}"))
        })
        .or_else(|| find_if(is_setter, || pattern!(r"^\([ \t]*{STRING}")))
        .or_else(|| find_if(may_lack_operator, || pattern!(r"^[ \t]+{STRING}")))
        .or_else(|| find_if(before == "variable \"", || pattern!(r#"^" *\{{[^}}]*?\bdefault *= *{STRING}"#)))
        .or_else(|| {
            find_if(!self.is_prose(), || {
                pattern!(r"^[^\n;,]{{0,80}}?(?:\|\||\?\?|\?:| or |unwrap_or\()[ \t]*{STRING}")
            })
        })?;
        let opener = &after[..value.start];
        (!is_in_string || !opener.ends_with('"') || opener.ends_with("\\\"")).then_some(value)
    }

    /// A value without quotes, as in `KEY=…`, `key: …`, `--key …` or a YAML block.
    fn bare(&self) -> Option<Range<usize>> {
        let Self { path, before, key, after } = *self;
        let is_program = is_among(path.rsplit('.').next().unwrap_or_default(), PROGRAMS);
        let is_in_string = before.matches(['"', '\'']).count() % 2 == 1 && !after.starts_with(['"', '\'']);
        let is_in_comment =
            before.contains('#') || before.contains("//") || before.trim_start().starts_with('*');
        if is_program && !is_in_string && !is_in_comment {
            return None;
        }
        let assigned = pattern!(
            r#"^(?:["']|\*\*)?(?:[ \t]*(?:[:?]?=|:(?:\*\* )?)|\s+value:)[ \t]*(?:[|>][-+]?[ \t]*\r?\n\s*)?([^\s=][^\r\n]{{0,4000}})"#
        );
        if let Some(value) = self.find(assigned) {
            let text = &after[value.clone()];
            let end = if is_in_string { text.find(['"', '\'', ';', '&', ' ']) } else { text.find(" #") };
            let text = text[..end.unwrap_or(text.len())].trim_end();
            return (!self.is_prose() || !text.contains(' '))
                .then_some(value.start..value.start + text.len());
        }
        let groups = pattern!(r"^[ \t]+([^\s=-][^\s]{{0,4000}})([ \t]*\S)?").captures(after)?;
        let is_setting = matches!(before.trim(), "" | "ENV") && groups.get(2).is_none() && !is_program;
        if is_setting || key.starts_with("--") { Some(groups.get(1)?.range()) } else { None }
    }

    fn is_prose(&self) -> bool {
        Language::of_path(self.path) == Language::Markdown
    }
}
