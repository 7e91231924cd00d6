//! Keys and values in the order of the text.

use std::ops::Index;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Keys and values in the order in which the plan gives them.
// A list, as most have two or three keys, and an `IndexMap` would allocate twice for each action.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Map<V>(Vec<(Arc<str>, V)>);

impl<V> Map<V> {
    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&V> {
        self.iter().find_map(|(found, value)| (found == key).then_some(value))
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &V)> {
        self.0.iter().map(|(key, value)| (&**key, value))
    }

    /// How many keys it has.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no key.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Sets a key, and returns the value that it had. A new key goes last.
    pub fn insert(&mut self, key: &str, value: impl Into<V>) -> Option<V> {
        match self.0.iter_mut().find(|(found, _)| **found == *key) {
            Some((_, old)) => return Some(std::mem::replace(old, value.into())),
            None => self.push(key, value.into()),
        }
        None
    }

    /// Takes a key out, and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<V> {
        let at = self.iter().position(|(found, _)| found == key)?;
        Some(self.0.remove(at).1)
    }

    pub(crate) fn push(&mut self, key: impl Into<Arc<str>>, value: V) {
        self.0.push((key.into(), value));
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.0.reserve_exact(more);
    }
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Panics if the key is absent, as the standard maps do.
impl<V> Index<&str> for Map<V> {
    type Output = V;

    fn index(&self, key: &str) -> &V {
        self.get(key).unwrap_or_else(|| panic!("the map has no key {key:?}"))
    }
}

impl<K: AsRef<str>, V> FromIterator<(K, V)> for Map<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let unique: IndexMap<_, _> =
            pairs.into_iter().map(|(key, value)| (key.as_ref().into(), value)).collect();
        Self(unique.into_iter().collect())
    }
}

impl<'a, V> IntoIterator for &'a Map<V> {
    type Item = (&'a str, &'a V);
    type IntoIter = Box<dyn ExactSizeIterator<Item = Self::Item> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.iter())
    }
}

impl<V: Serialize> Serialize for Map<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Map<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IndexMap::<String, V>::deserialize(deserializer).map(Self::from_iter)
    }
}
