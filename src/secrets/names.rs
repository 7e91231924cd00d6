//! The files that hold secrets, as far as their names tell.

use crate::paths::{self, windows};

const NAMES: &str = ".boto .dev.vars .dockercfg .envrc .flaskenv .git-credentials .htpasswd .my.cnf .netrc .npmrc \
    .pgpass .pypirc .s3cfg .terraformrc .vault-token _netrc htpasswd kubeconfig";
const EXTENSIONS: &str =
    "env jks kdbx key keystore keytab kubeconfig p12 p8 pem pfx ppk secret secrets tfstate tfvars";
const SSH_KEYS: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
/// A data file holds secrets if its name has one of these words. A program such as `secrets.py` only handles them.
const WORDS: [&str; 4] = ["credentials", "secret", "secrets", "passwords"];
const DATA_EXTENSIONS: &str = "cfg conf csv ini json properties toml txt xml yaml yml";
/// A name with one of these words is a pattern to copy, or the public half of a key.
const HARMLESS_WORDS: &str = "default defaults dist example examples md pub sample schema template tmpl tpl";
const BACKUP_SUFFIXES: [&str; 6] = [".bak", ".backup", ".old", ".orig", ".save", "~"];

pub(crate) fn is_secret_file(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let (folder, name) = paths::split(&path);
    let name = windows::as_read(name);
    let name = BACKUP_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    let words = || name.split(['.', '-', '_']);
    if words().any(|word| is_among(word, HARMLESS_WORDS)) && !name.starts_with("application_default_") {
        return false;
    }
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    let is_data = extension.is_some_and(|extension| is_among(extension, DATA_EXTENSIONS));
    let is_in_secret_folder = match paths::file_name(folder) {
        ".ssh" => !["authorized_keys", "config", "known_hosts"].contains(&name),
        ".docker" => name == "config.json",
        ".kube" => name == "config",
        "secrets" | ".secrets" => is_data || !name.contains('.'),
        _ => false,
    };
    is_in_secret_folder
        || is_among(name, NAMES)
        || [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
        || extension.is_some_and(|extension| is_among(extension, EXTENSIONS))
        || (extension.is_none() && SSH_KEYS.iter().any(|key| name.starts_with(key)))
        || WORDS.contains(&name.trim_start_matches('.'))
        || (is_data && words().rev().nth(1).is_some_and(|last| WORDS.contains(&last)))
        || (is_data && ["secrets.", "credentials.", "client_secret"].iter().any(|it| name.starts_with(it)))
        || (extension == Some("json") && name.replace(['-', '_'], "").contains("serviceaccount"))
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    fn holds_secrets(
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
            "application_default_credentials.json"
        )]
        path: &str,
    ) {
        assert!(super::is_secret_file(path));
    }

    #[rstest]
    fn its_look_alike_does_not(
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
            "serviceaccount.yaml.tpl"
        )]
        path: &str,
    ) {
        assert!(!super::is_secret_file(path));
    }
}
