//! Suggests existing paths for a path that does not exist.

use crate::paths::split;
use crate::source::text::quote;

/// Up to three paths with the same or nearly the same file name, the likeliest first.
pub(super) fn paths(path: &str, known: &[String]) -> Vec<String> {
    let stem = |name: &'_ str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
    let (folder, name) = split(path);
    let is_near = |other: &&String| match split(other) {
        _ if *other == path => false,
        (_, other) if other.eq_ignore_ascii_case(name) => true,
        (place, other) if place == folder && other.len().abs_diff(name.len()) <= 4 && name.len() < 64 => {
            strsim::osa_distance(name, other) <= (name.len() / 4).min(2)
                || (!stem(name).is_empty() && stem(name) == stem(other))
        }
        _ => false,
    };
    let mut near: Vec<&String> = known.iter().filter(is_near).collect();
    let shared = |other: &str| {
        other.split('/').filter(|part| folder.split('/').take(16).any(|own| own == *part)).count()
    };
    near.sort_by_cached_key(|other| {
        (
            !split(other).1.eq_ignore_ascii_case(name),
            std::cmp::Reverse(shared(other)),
            other.len().abs_diff(path.len()),
            *other,
        )
    });
    near.dedup();
    near.into_iter().take(3).map(|path| quote(path)).collect()
}
