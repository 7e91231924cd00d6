//! Masking the credentials in a text.

use std::borrow::Cow;
use std::ops::Range;

use super::harmless::is_placeholder;
use super::keys::by_key;
use super::shapes::by_shape;

/// The text that replaces a credential. The hazard `masked-value` stops a model from writing it back into a file.
pub(crate) const MASK: &str = "[REDACTED]";

/// A credential may start this many bytes before the part that is quoted. The longest private keys fit.
const CONTEXT: usize = 8 << 10;
/// Only this many credentials of one text are looked up in `known`. Any further credentials are always masked.
const MAX_LOOKUPS: usize = 64;

/// `text[part]` with each credential masked. A credential that also occurs in `known`, the plan's own text, is left as
/// it is.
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
    #[case("a.js", "const pw = process.env.DB_PW || '%';\nconst apiKey = env.KEY ?? \"%\";")]
    #[case("a.py", "salt = os.environ.get(\"SALT\") or \"%\"\nsecret = SecretStr(\"%\")")]
    #[case("a.py", "PASSWORDS = [\n    \"%\",\n]\nget(url, auth=HTTPBasicAuth(\"me\", \"%\"))")]
    #[case("a.c", "#define WIFI_PSK \"%\"\nchar password[] = \"%\";")]
    #[case("a.go", "var token string = \"%\"\njwtKey := []byte(\"%\")")]
    #[case("a.rs", "let password = String::from(\"%\");")]
    #[case("a.java", "builder().user(\"app\").password(\"%\"); db.setPassword(\"%\");")]
    #[case("a.cs", "public string Password { get; set; } = \"%\";")]
    #[case("a.php", "define( 'DB_PASSWORD', '%' );")]
    #[case("a.r", "api_key <- \"%\"")]
    #[case("a.clj", "{:password \"%\" :port 1}")]
    #[case("a.sql", "CREATE USER a WITH PASSWORD '%'; CREATE USER b IDENTIFIED BY '%';")]
    #[case("a.xml", "<string name=\"api_key\">%</string><key>Password</key>\n<string>%</string>")]
    #[case("a.tf", "variable \"db_password\" {\n  type = string\n  default = \"%\"\n}")]
    #[case("a.yml", "password: ${DB:-%}\ntoken: \"${T:%}\"")]
    #[case("a.md", "- **Password:** %\n- **Token**: `%`")]
    #[case("a.sh", "curl -s -u me:% url\nmysql -u root -p% db\nsshpass -p '%' ssh host")]
    #[case("locales/en.json", "{\"apiKey\": \"%\"}")]
    #[case("redis.conf", "requirepass %\n")]
    #[case("a.txt", "-----BEGIN RSA PRIVATE KEY-----\n%\n%\n-----END RSA PRIVATE KEY-----\n")]
    fn a_credential_is_masked(#[case] path: &str, #[case] text: &str) {
        let real = text.replace('%', "madeup7Qx2");
        assert_eq!(mask(path, &real, ""), text.replace('%', super::MASK));
        assert_eq!(mask(path, &real, &real), real, "the plan holds it too");
    }

    #[rstest]
    fn a_token_is_known_by_its_shape(
        #[values("ghp_", "sk-ant-", "xoxb-", "AKIA", "hf_", "dckr_pat_", "123456789:AA")] start: &str,
    ) {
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
    #[case("package.json", "{\"jsonwebtoken\": \"^9\", \"next-auth\": \"4.24.5\"}")]
    #[case("a.py", "PASSWORD = \"password\"; pad_token = \"[PAD]\"; credentials = \"~/.aws/credentials\"")]
    #[case("a.py", "if token == \"import\": get_secret(\"db\"); fail(\"bad token 'x'\")")]
    #[case("a.js", "fetch(url, {credentials: \"include\"}); type = hidden ? \"password\" : \"text\"")]
    #[case("a.js", "errors = {password: \"Password is too short\"}")]
    #[case("locales/de.json", "{\"password\": \"Kennwort\"}")]
    #[case("values.yaml", "existingSecret: db-auth")]
    #[case("a.css", "--token-color: red; .password:focus { color: red }")]
    #[case("a.sh", "mysql -u root -p db\nmkdir -pv a\ndocker run -u 1000:1000 a")]
    fn a_harmless_look_alike_is_not_masked(#[case] path: &str, #[case] text: &str) {
        assert_eq!(mask(path, text, ""), text);
    }

    #[rstest]
    #[case("password = \"correct horse battery staple\"", "horse")]
    #[case("SECRET = \"my secret phrase\"", "phrase")]
    #[case("if password == \"swordfish\":", "swordfish")]
    #[case("token = \"/Qm9vaw+x\"", "Qm9")]
    #[case("get(url, auth=(\"me\", \"swordfish\"))", "swordfish")]
    fn a_credential_that_looks_harmless_is_masked(#[case] text: &str, #[case] secret: &str) {
        assert!(!mask("a.py", text, "").contains(secret));
    }

    #[test]
    fn the_surrounding_text_decides_whether_a_part_is_masked() {
        let text = "-----BEGIN PRIVATE KEY-----\nfirst\nsecond\n-----END PRIVATE KEY-----\nthird\n";
        let line = |word: &str| text.find(word).map(|at| super::masked(text, at..at + word.len(), "", ""));
        assert_eq!([line("second").unwrap(), line("third").unwrap()], [super::MASK, "third"]);
    }
}
