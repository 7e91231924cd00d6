//! The options of each method, under their Python names. Passing an option that the method would ignore is an error.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Call, Failure, Result, Root};
use crate::driver::Limits;
use crate::validator::job::Job;
use crate::{Safety, paths};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// `parse`, `fix` and `stream` take the same options as `check`.
    Check,
    Preview,
    Apply,
    Drive,
}

impl Call {
    /// Each option is a tuple of its Python name, its name as the caller wrote it, and its value. A null value counts
    /// as not given.
    pub(crate) fn new(
        method: Method,
        root: Option<Root>,
        options: Vec<(String, String, Value)>,
    ) -> Result<Self> {
        use Method::{Apply, Drive, Preview};
        let (mut job, mut limits) = (Job::default(), Limits::default());
        let (mut fix, mut unsafe_fixes) = (method == Drive, false);
        for (name, written, value) in options {
            let option = GivenOption { written: &written, value };
            match (name.as_str(), method) {
                ("fix", _) => option.read_into(&mut fix)?,
                ("unsafe_fixes", _) => option.read_into(&mut unsafe_fixes)?,
                ("extend_safe_fixes", _) => job.also_fixes = option.parse_each()?,
                ("allow", _) => job.allowed = option.parse_each()?,
                ("allow_hazards", _) => option.read_into(&mut job.allows_hazards)?,
                ("deny_warnings", _) => option.read_into(&mut job.denies_warnings)?,
                ("seen", _) => {
                    for (path, hash) in option.read::<BTreeMap<String, String>>()?.unwrap_or_default() {
                        job.seen.insert(&path, &hash).map_err(Failure::value)?;
                    }
                }
                ("tries", Drive) => option.read_into(&mut limits.tries)?,
                ("turns", Drive) => option.read_into(&mut limits.turns)?,
                ("no_undo", Apply | Drive) => option.read_into(&mut job.no_undo)?,
                ("skip_commands", Apply) => option.read_into(&mut job.skips_commands)?,
                ("expect", Apply) => job.expected_digest = option.read()?,
                ("show_secrets", Preview) => option.read_into(&mut job.shows_secrets)?,
                ("path", _) if method != Drive => {
                    job.path = option.read::<String>()?.map(|path| from_root(&path, root.as_ref()))
                }
                ("stop_reason", _) if method != Drive => {
                    job.stop_reason = option.read::<String>()?.as_deref().map(Into::into)
                }
                ("resume_from", _) if method != Drive => job.from = option.read()?,
                _ => return Err(Failure::Type(format!("unexpected option '{written}'"))),
            }
        }
        if !fix && (unsafe_fixes || !job.also_fixes.is_empty()) {
            return Err(Failure::value("unsafe fixes are made only if fix is set too"));
        } else if root.is_none() && !job.seen.0.is_empty() {
            return Err(Failure::value(
                "the seen option needs a root, whose files the hashes are compared with",
            ));
        }
        job.fixes = fix.then_some(Safety::allowing(unsafe_fixes));
        Ok(Self { root, job, limits })
    }
}

struct GivenOption<'a> {
    written: &'a str,
    value: Value,
}

impl GivenOption<'_> {
    fn read<T: DeserializeOwned>(self) -> Result<Option<T>> {
        serde_json::from_value(self.value)
            .map_err(|error| Failure::Type(format!("{}: {error}", self.written)))
    }

    fn read_into<T: DeserializeOwned>(self, place: &mut T) -> Result<()> {
        if let Some(value) = self.read()? {
            *place = value;
        }
        Ok(())
    }

    fn parse_each<T: FromStr<Err: ToString>>(self) -> Result<Vec<T>> {
        let texts = self.read::<Vec<String>>()?.unwrap_or_default();
        texts.iter().map(|text| text.parse().map_err(Failure::value)).collect()
    }
}

/// Makes a document's path relative to the root, if it is an absolute path inside the root.
fn from_root(path: &str, root: Option<&Root>) -> String {
    let locations = root.map(|root| root.workspace().locations()).unwrap_or_default();
    let inside = locations.into_iter().find_map(|root| Path::new(path).strip_prefix(root).ok());
    paths::clean(&inside.map_or_else(|| path.to_owned(), paths::with_slashes))
}
