//! Finds credentials by their shape, such as the prefix `ghp_` of a GitHub token.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::compile;

/// If a pattern has a capture group, only that group is secret.
const SHAPES: &[&str] = &[
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----((?s:.*?))(?:-----END|\z)",
    r"\b(?:AKIA|ASIA)[0-9A-Z]{12,}",
    r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|sk-|[sr]k_(?:live|test)_|whsec_|AIza|ya29\.|GOCSPX-)[\w.-]{16,}",
    r"\b(?:npm_|hf_|gsk_|xai-|dop_v1_|shp[a-z]{2}_|lin_api_)[A-Za-z0-9]{24,}",
    r"\b(?:dckr_pat_|[0-9]{8,10}:AA|bot[0-9]{8,10}:AA)[\w-]{24,}",
    r"\b(?:pypi-Ag|SG\.[\w-]{16,}\.|hvs\.|AGE-SECRET-KEY-)[\w-]{16,}",
    r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{16,})",
    r#"://[^\s:/@"']*:([^\s"'/]+|[^\s"'\d][^\s"']*)@"#,
    r"://(\w{20,})@",
    r#"\w:([^\s"':]+)@tcp\("#,
    r"\b(?:[Bb]earer|Basic) +([\w+/.~-]*[0-9=][\w+/=.~-]*)",
    r#"\b(?:IDENTIFIED|identified) (?:\w+ \w+ )?(?:BY|by) +["']([^"'\n]+)"#,
    r#"\bcurl [^\n]{0,200}?(?:-u|--user)[ =]?["']?[^\s:"']*:([^\s"']+)"#,
    r#"\b(?:(?:mysql|mariadb)\w* (?:[^\n]{0,200}? )?-p|sshpass +-p *)["']?([^\s"']+)"#,
    r#"BasicAuth\([^,()\n]*,\s*["']([^"'\n]+)"#,
];

pub(super) fn by_shape(text: &str) -> impl Iterator<Item = Range<usize>> {
    static ANY_SHAPE: LazyLock<Regex> = LazyLock::new(|| compile(&SHAPES.join("|")));
    ANY_SHAPE.captures_iter(text).filter_map(|groups| Some(groups.iter().flatten().last()?.range()))
}
