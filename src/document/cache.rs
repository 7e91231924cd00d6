//! What has been worked out from neighbouring files, kept so that a run over many documents does it once.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

type Slot = Arc<dyn Any + Send + Sync>;

/// It never notices that a file has changed, so it must not outlive one run.
#[derive(Debug, Default)]
pub(crate) struct Cache(Mutex<HashMap<(TypeId, String), Slot>>);

impl Cache {
    /// The value of this type under `key`. Other threads wait while the first makes it.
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
