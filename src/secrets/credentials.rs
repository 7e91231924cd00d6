//! Finding and masking the credentials in a text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::language::Language;

/// What stands in the place of a credential. The hazard `masked-value` keeps it from being written back.
pub(crate) const MASK: &str = "[REDACTED]";

/// A credential may start this many bytes before the part that is quoted. The longest private keys fit.
const CONTEXT: usize = 8 << 10;
/// Only this many credentials of one text are looked for in the plan. The others are masked regardless.
const MAX_LOOKUPS: usize = 64;

/// Credentials that are known by their shape. Where a shape has a group, only the group is secret.
const SHAPES: &[&str] = &[
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----((?s:.*?))(?:-----END|\z)",
    r"\b(?:AKIA|ASIA)[0-9A-Z]{12,}",
    r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|sk-|[sr]k_(?:live|test)_|whsec_|AIza|ya29\.|GOCSPX-)[\w.-]{16,}",
    r"\b(?:npm_|hf_|gsk_|xai-|dop_v1_|shp[a-z]{2}_|lin_api_)[A-Za-z0-9]{24,}",
    r"\b(?:pypi-Ag|SG\.[\w-]{16,}\.|hvs\.|AGE-SECRET-KEY-)[\w-]{16,}",
    r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{16,})",
    r#"://[^\s:/@"']*:([^\s"'/]+|[^\s"'\d][^\s"']*)@"#,
    r"://(\w{20,})@",
    r#"\w:([^\s"':]+)@tcp\("#,
    r"\b(?:[Bb]earer|Basic) +([\w+/.~-]*[0-9=][\w+/=.~-]*)",
];

/// The words that make a key's value a credential.
const SECRET_WORDS: &str =
    "apikey auth authorization credential credentials pass passphrase passwd pwd requirepass token";
/// `key` is such a word only after one of these.
const KINDS_OF_KEY: &str = "access account admin api app auth client consumer deploy encryption hmac jwt license \
    master openai private session signing stripe subscription";
/// A key that ends in one of these words says something about a credential, and is none itself.
const ABOUT_A_SECRET: &str = "count dir enabled endpoint env expiry field file header id ids index kind label \
    length lifetime limit method mode name path pattern policy prefix provider ref regex required size timeout \
    ttl type uri url user username";
const PLAIN_VALUES: &str =
    "false inherit nil no none null off on optional read required str string true write yes";
/// In these languages a value without quotes is an expression.
const PROGRAMS: &str =
    "c cc cpp cs cjs dart ex exs go h hpp java js jsx kt lua mjs php py pyi rb rs scala swift tf ts tsx";

/// `text[part]` with each credential masked, except for those that `known` holds too.
///
/// `path` names the file that the text is from, and may be empty.
pub(crate) fn masked<'a>(text: &'a str, part: Range<usize>, path: &str, known: &str) -> Cow<'a, str> {
    let start = text.floor_char_boundary(part.start.saturating_sub(CONTEXT));
    let around = &text[start..text.ceil_char_boundary(part.end.saturating_add(CONTEXT))];
    let part = part.start - start..part.end - start;
    let mut found: Vec<_> = by_shape(around).chain(by_key(around, path)).collect();
    found.retain(|secret| {
        secret.start < part.end && part.start < secret.end && !is_placeholder(&around[secret.clone()])
    });
    found.sort_by_key(|secret| secret.start);
    let (mut shown, mut copied) = (String::new(), part.start);
    for (nth, secret) in found.into_iter().enumerate() {
        if secret.end <= copied || (nth < MAX_LOOKUPS && known.contains(around[secret.clone()].trim())) {
            continue;
        }
        let hidden = secret.start.max(copied)..secret.end.min(part.end);
        shown.push_str(&around[copied..hidden.start]);
        // Line breaks stay, so that the lines after a private key keep their numbers.
        let lines =
            around[hidden.clone()].split('\n').map(|line| if line.trim().is_empty() { line } else { MASK });
        shown.push_str(&lines.collect::<Vec<_>>().join("\n"));
        copied = hidden.end;
    }
    if copied == part.start { around[part].into() } else { (shown + &around[copied..part.end]).into() }
}

fn compile(pattern: &str) -> Regex {
    // Unicode classes would make each pattern many times slower to compile, and credentials are ASCII.
    let ascii = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\b", r"(?-u:\b)");
    Regex::new(&ascii).expect("the patterns are constants")
}

fn by_shape(text: &str) -> impl Iterator<Item = Range<usize>> {
    static ANY_SHAPE: LazyLock<Regex> = LazyLock::new(|| compile(&SHAPES.join("|")));
    ANY_SHAPE.captures_iter(text).filter_map(|groups| Some(groups.iter().flatten().last()?.range()))
}

fn by_key(text: &str, path: &str) -> impl Iterator<Item = Range<usize>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| compile(r"[A-Za-z_-][\w.-]*"));
    let is_program = is_among(path.rsplit('.').next().unwrap_or_default(), PROGRAMS);
    let is_prose = Language::of_path(path) == Language::Markdown;
    let mut reached = 0;
    NAME.find_iter(text).filter(|name| names_a_secret(name.as_str())).filter_map(move |key| {
        if key.start() < reached {
            return None;
        }
        let before = &text[text.ceil_char_boundary(key.start().saturating_sub(200))..key.start()];
        let (before, after) = (before.rsplit('\n').next().unwrap_or(before), &text[key.end()..]);
        let value = quoted_value(before, after).or_else(|| {
            let value = bare_value(before, key.as_str(), after, is_program)?;
            (!is_prose || !after[value.clone()].contains(' ')).then_some(value)
        })?;
        // A placeholder such as `${PASSWORD:-default}` may hold a key of its own.
        if !is_placeholder(&after[value.clone()]) {
            reached = key.end() + value.end;
        }
        Some(key.end() + value.start..key.end() + value.end)
    })
}

/// Whether a key such as `DB_PASSWORD` or `apiKey` is one whose value is a credential.
fn names_a_secret(key: &str) -> bool {
    let mut spaced = String::new();
    for c in key.chars() {
        if c.is_ascii_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphabetic() { c } else { ' ' });
    }
    spaced.make_ascii_lowercase();
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let Some(&last) = words.last() else { return false };
    let is_strong = |word: &&str| word.ends_with("password") || word.ends_with("secret") || *word == "token";
    let is_key = |pair: &[&str]| pair[1] == "key" && is_among(pair[0], KINDS_OF_KEY);
    let is_constant_key = last == "key" && key.ends_with("_KEY") && !words.contains(&"public");
    !is_among(last, ABOUT_A_SECRET)
        && (is_among(last, SECRET_WORDS)
            || last.ends_with("token")
            || is_constant_key
            || words.iter().any(is_strong)
            || words.windows(2).any(is_key))
}

/// The inside of the string that a key is set to, as in `key: str = "…"`, `get("KEY", "…")` or `<key>…</key>`.
fn quoted_value(before: &str, after: &str) -> Option<Range<usize>> {
    const STRING: &str =
        r#"[rbuRBU@]?(?:"""([^"]*)|'''([^']*)|"((?:[^"\\\n]|\\.)*)|'((?:[^'\\\n]|\\.)*)|`([^`\n]*))"#;
    const SET_TO: &str = r#"(?:\\?["'`]\]?)?[ \t]*(?::(?:[^=\n"'`:,()]|'static){1,40}=|[:!?]?=+>?|:|["']?,?\s+"?value"?[ \t]*[:=])"#;
    static ASSIGNED: LazyLock<Regex> =
        LazyLock::new(|| compile(&format!(r"^{SET_TO}[ \t]*(?:\(\s*|\n[ \t]+)?\\?{STRING}")));
    static ARGUMENT: LazyLock<Regex> =
        LazyLock::new(|| compile(&format!(r#"^["'][ \t]*,\s*(?:default=)?{STRING}"#)));
    static ELEMENT: LazyLock<Regex> = LazyLock::new(|| compile(r"^>([^<\n]+)</"));
    // In `input("Password: ")` the quote ends the string that holds the key, and opens none.
    let is_in_string = before.matches('"').count() % 2 == 1 && !after.starts_with(['"', '\\']);
    let pattern = if before.ends_with('<') {
        &ELEMENT
    } else if before.ends_with("(\"") || before.ends_with("('") {
        &ARGUMENT
    } else {
        &ASSIGNED
    };
    let value = pattern.captures(after).or_else(|| ASSIGNED.captures(after))?.iter().flatten().last()?;
    let opener = &after[..value.start()];
    if is_in_string && opener.ends_with('"') && !opener.ends_with("\\\"") {
        None
    } else {
        Some(value.range())
    }
}

/// A value without quotes, as in `KEY=…`, `key: …`, `--key …` or a YAML block.
fn bare_value(before: &str, key: &str, after: &str, is_program: bool) -> Option<Range<usize>> {
    static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
        compile(
            r#"^["']?(?:[ \t]*(?:[:?]?=|:)|\s+value:)[ \t]*(?:[|>][-+]?[ \t]*\r?\n\s*)?([^\s=][^\r\n]{0,4000})"#,
        )
    });
    static SPACED: LazyLock<Regex> = LazyLock::new(|| compile(r"^[ \t]+([^\s=-][^\s]{0,4000})([ \t]*\S)?"));
    let is_in_string = before.matches(['"', '\'']).count() % 2 == 1 && !after.starts_with(['"', '\'']);
    let is_in_comment = before.contains('#') || before.contains("//") || before.trim_start().starts_with('*');
    if is_program && !is_in_string && !is_in_comment {
        return None;
    }
    if let Some(value) = ASSIGNED.captures(after).and_then(|groups| groups.get(1)) {
        let text = value.as_str();
        let end = if is_in_string { text.find(['"', '\'', ';', '&', ' ']) } else { text.find(" #") };
        return Some(value.start()..value.start() + text[..end.unwrap_or(text.len())].trim_end().len());
    }
    let groups = SPACED.captures(after)?;
    let is_setting = matches!(before.trim(), "" | "ENV") && groups.get(2).is_none() && !is_program;
    if is_setting || key.starts_with("--") { Some(groups.get(1)?.range()) } else { None }
}

/// Whether a value only says where the credential comes from, or that there is none.
fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    });
    let is_template = [("{", "}"), ("<", ">"), ("%(", ")s")]
        .iter()
        .any(|(open, close)| value.starts_with(open) && value.ends_with(close));
    is_variable
        || is_template
        || !value.contains(char::is_alphanumeric)
        || is_among(&value.trim_end_matches(',').to_ascii_lowercase(), PLAIN_VALUES)
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    fn mask(path: &str, text: &str, known: &str) -> String {
        super::masked(text, 0..text.len(), path, known).into_owned()
    }

    /// Each `%` is a made-up credential.
    #[rstest]
    #[case("a.py", "URL = \"postgres://app:%@localhost/app\"")]
    #[case("a.py", "DB_PASSWORD: str = '%'  # rotate")]
    #[case("a.py", "key = os.getenv(\"API_KEY\", \"%\")")]
    #[case("a.py", "SECRET_KEY = (\n    \"%\"\n)")]
    #[case("a.py", "connect(user=\"app\", passwd=\"%\", port=1)")]
    #[case("a.rs", "const TOKEN: &'static str = \"%\";")]
    #[case("a.js", "headers = { Accept: 'a', clientSecret: `%` }")]
    #[case("a.cs", "var c = \"Server=db;Password=%;Port=1\";")]
    #[case("a.go", "// the admin password: %")]
    #[case("a.json", "{\"apiKey\": \"%\", \"port\": \"80\"}")]
    #[case("a.yml", "db:\n  password: % # rotate\n  port: 1")]
    #[case("a.yml", "token: |\n  %\n")]
    #[case("a.yml", "- name: DB_PASSWORD\n  value: %\n")]
    #[case("a.xml", "<password>%</password><add key=\"token\" value=\"%\"/>")]
    #[case("a.sh", "export PGPASSWORD=%\nmysql --password % db\ncurl -H 'X: Bearer %'")]
    #[case("redis.conf", "requirepass %\n")]
    #[case("a.txt", "-----BEGIN RSA PRIVATE KEY-----\n%\n%\n-----END RSA PRIVATE KEY-----\n")]
    fn a_credential_is_masked(#[case] path: &str, #[case] text: &str) {
        let real = text.replace('%', "madeup7Qx2");
        assert_eq!(mask(path, &real, ""), text.replace('%', super::MASK));
        assert_eq!(mask(path, &real, &real), real, "the plan holds it too");
    }

    #[rstest]
    fn a_token_is_known_by_its_shape(#[values("ghp_", "sk-ant-", "xoxb-", "AKIA", "hf_")] start: &str) {
        assert_eq!(mask("a.py", &format!("f({start}{})", "MADEUP07".repeat(4)), ""), "f([REDACTED])");
    }

    #[rstest]
    #[case("a.py", "token = request.headers[\"Authorization\"]")]
    #[case("a.py", "def login(password: str, token=None):")]
    #[case("a.py", "password = input(\"Password: \") + suffix(\"a\")")]
    #[case("a.py", "max_tokens = \"many\"; tokenizer = \"gpt2\"; token_url = \"https://a.example:8080/b@c\"")]
    #[case("a.yml", "password: ${{ secrets.DB }}\npassword_file: /run/db\nid-token: write\nkey: name")]
    #[case("a.sh", "TOKEN=$GITHUB_TOKEN\nbypass=always")]
    #[case("a.md", "Token: a unit of text. Use Basic authentication for task-management-and-planning.")]
    fn its_look_alike_is_not(#[case] path: &str, #[case] text: &str) {
        assert_eq!(mask(path, text, ""), text);
    }

    #[test]
    fn a_part_is_masked_by_what_stands_around_it() {
        let text = "-----BEGIN PRIVATE KEY-----\nfirst\nsecond\n-----END PRIVATE KEY-----\nthird\n";
        let line = |word: &str| text.find(word).map(|at| super::masked(text, at..at + word.len(), "", ""));
        assert_eq!([line("second").unwrap(), line("third").unwrap()], [super::MASK, "third"]);
    }
}
