//! Recognizes secret files by their paths.

use super::is_among;
use crate::paths::{self, windows};

const SECRET_NAMES: &str = ".authinfo .boto .dev.vars .dockercfg .envrc .flaskenv .git-credentials .htpasswd .my.cnf .netrc \
    .npmrc .pgpass .pypirc .s3cfg .terraformrc .vault-token .vault_pass .vault_pass.txt .vault_password _netrc \
    auth.json env.dev env.development env.local env.prod env.production env.staging htpasswd key.properties \
    keystore.properties kubeconfig rclone.conf token.json token.pickle";
const SECRET_EXTENSIONS: &str =
    "env jks kdbx key keystore keytab kubeconfig p12 p8 pem pfx ppk secret secrets tfstate tfvars";
/// A file is a private key if its name starts with one of these, and it has no extension or `.txt`.
const PRIVATE_KEY_PREFIXES: [&str; 6] =
    ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "deploy_key", "private_key"];
/// A data file holds secrets if its name has one of these words. A program such as `secrets.py` only handles them.
const SECRET_WORDS: [&str; 4] = ["credentials", "secret", "secrets", "passwords"];
const DATA_EXTENSIONS: &str = "cfg conf csv ini json properties toml txt xml yaml yml";
/// A name that starts or ends with one of these words is an example, a template, documentation or a public key.
const HARMLESS_WORDS: &str = "defaults dist example examples md pub sample schema template tmpl tpl";
/// These are harmless in any folder: a package's manifest, type declarations, and public certificates.
const HARMLESS_NAMES: &str = ".env.d.ts .env.default .gitignore .gitkeep ca.pem cacert.pem cargo.toml cmakelists.txt dockerfile \
    license makefile package.json public.key public.pem pubkey.pem pyproject.toml readme readme.txt tsconfig.json";
const BACKUP_SUFFIXES: [&str; 6] = [".bak", ".backup", ".old", ".orig", ".save", "~"];

pub(crate) fn is_secret_file(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let (folder, name) = paths::split(&path);
    let name = windows::without_ignored_suffix(name);
    let name = BACKUP_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    let is_data = extension.is_some_and(|extension| is_among(extension, DATA_EXTENSIONS));
    let is_in_secret_folder = match paths::file_name(folder) {
        ".ssh" => !["authorized_keys", "config", "known_hosts"].contains(&name),
        ".docker" => name == "config.json",
        ".kube" => name == "config",
        "secrets" | ".secrets" | ".env" => name != "pyvenv.cfg" && (is_data || extension.is_none()),
        _ => folder.split('/').any(|name| name == ".envs") && !name.trim_start_matches('.').contains('.'),
    };
    // A workflow or a chart's template only says where the secrets come from.
    let only_handles_secrets =
        folder.ends_with(".github/workflows") || paths::file_name(folder) == "templates";
    let is_secret = is_in_secret_folder
        || is_among(name, SECRET_NAMES)
        || [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
        || extension.is_some_and(|extension| is_among(extension, SECRET_EXTENSIONS))
        || (extension.is_none_or(|it| it == "txt")
            && PRIVATE_KEY_PREFIXES.iter().any(|key| name.starts_with(key)))
        || SECRET_WORDS.contains(&name.trim_start_matches('.'))
        || (is_data && !only_handles_secrets && is_named_as_secret_data(name));
    is_secret && !is_harmless(name)
}

fn is_named_as_secret_data(name: &str) -> bool {
    let joined = || name.replace(['-', '_'], "");
    name.rsplit(['.', '-', '_']).nth(1).is_some_and(|last| SECRET_WORDS.contains(&last))
        || ["secrets.", "credentials.", "client_secret"].iter().any(|start| name.starts_with(start))
        || (name.ends_with(".json")
            && ["serviceaccount", "adminsdk", ".tfvars."].iter().any(|it| joined().contains(it)))
}

/// `.env.example` and `secrets-sample.yml` are harmless, but `example.com.key` is a real site's key.
fn is_harmless(name: &str) -> bool {
    let is_key = [".key", ".pem"].iter().any(|extension| name.ends_with(extension));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let last_words = [name, stem].map(|it| it.rsplit(['.', '-', '_']).next().unwrap_or(it));
    let first_word = name.split(['.', '-', '_']).next().filter(|_| !is_key && !name.contains(".com"));
    is_among(name, HARMLESS_NAMES)
        || last_words.into_iter().chain(first_word).any(|word| is_among(word, HARMLESS_WORDS))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    fn a_secret_file_is_recognized(
        #[values(
            ".env",
            "web/.ENV.production",
            ".env.bak",
            ".env-local",
            "prod.env",
            ".npmrc",
            "tls/server.key",
            "deploy/id_ed25519",
            ".aws/credentials",
            "gcp-credentials.json",
            "config/secrets.prod.yml",
            "secrets/db.txt",
            "service-account-key.json",
            ".kube/config",
            "terraform.tfstate.backup",
            "application_default_credentials.json",
            "tls/example.com.key",
            "default.pem",
            ".envs/.production/.django",
            ".env/prod",
            "prod.auto.tfvars.json",
            "app-firebase-adminsdk-x1.json",
            "deploy_key",
            "private_key.txt",
            "android/key.properties"
        )]
        path: &str,
    ) {
        assert!(super::is_secret_file(path));
    }

    #[rstest]
    fn a_harmless_look_alike_is_not_a_secret_file(
        #[values(
            ".env.example",
            ".env.local.sample",
            "example.env",
            "env.py",
            "src/secrets.py",
            "credentials.ts",
            "id_rsa.pub",
            "docs/secrets.md",
            "secrets/mod.rs",
            "keyboard.json",
            ".environment",
            "config",
            ".github/workflows/secret-scan.yml",
            "serviceaccount.yaml.tpl",
            "secrets-sample.yml",
            ".env.example.local",
            "crates/secrets/Cargo.toml",
            ".github/workflows/rotate-secrets.yml",
            "chart/templates/secret.yaml",
            ".env.d.ts",
            ".env/pyvenv.cfg",
            "certifi/cacert.pem",
            "private_key.py"
        )]
        path: &str,
    ) {
        assert!(!super::is_secret_file(path));
    }
}
