//! Caches results computed from neighbouring files, so that a run over many documents computes each result once.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

type Slot = Arc<dyn Any + Send + Sync>;

/// The cache does not detect changes to files, so it must not outlive one run.
#[derive(Debug, Default)]
pub(crate) struct Cache(Mutex<HashMap<(TypeId, String), Slot>>);

impl Cache {
    /// The value of this type under `key`. The first thread to ask computes it, while other threads wait.
    pub(super) fn get<T: Send + Sync + 'static>(&self, key: String, make: impl FnOnce() -> T) -> Arc<T> {
        let slot = {
            let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            slots
                .entry((TypeId::of::<T>(), key))
                .or_insert_with(|| Arc::new(OnceLock::<Arc<T>>::new()))
                .clone()
        };
        let slot = slot.downcast_ref::<OnceLock<Arc<T>>>().expect("a slot's key has its type");
        slot.get_or_init(|| Arc::new(make())).clone()
    }
}
