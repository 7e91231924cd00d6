//! Typed indices, so that an index into one list cannot be used with another list.

/// Declares `$name` as the index of a list of `$item`.
macro_rules! index_type {
    ($(#[$doc:meta])* $vis:vis $name:ident for $(<$($generic:tt),*>)? [$item:ty]) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(u32);

        impl $name {
            $vis const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            $vis fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl$(<$($generic),*>)? std::ops::Index<$name> for [$item] {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self[id.index()]
            }
        }

        impl$(<$($generic),*>)? std::ops::Index<$name> for Vec<$item> {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self[id.index()]
            }
        }
    };
}

pub(crate) use index_type;
