//! The npm package's types, from the same declarations as the JSON.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::docs::assert_current;

/// The declaration of each type that has been visited, and of those that it uses, by name.
struct Declarations(BTreeMap<String, String>, Config);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let Self(declared, config) = self;
        // Only a type of our own has a file that ts-rs would write it to.
        if T::output_path().is_some() {
            let declaration = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(config));
            if declared.insert(T::ident(config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

#[test]
fn the_typescript_types_are_current() {
    let mut types = Declarations(BTreeMap::new(), Config::new().with_large_int("number"));
    types.visit::<crate::report::Printed>();
    types.visit::<crate::Event>();
    types.visit::<crate::CommandRun>();
    types.visit::<crate::FileRead>();
    types.visit::<crate::Status>();
    types.visit::<crate::ChangeKind>();
    types.visit::<crate::Undone>();
    types.visit::<crate::lesson::Lesson>();
    let head = "// Generated from the Rust types by `UPDATE_DOCS=1 cargo test`.\n".to_owned();
    assert_current(
        "../src/bindings/node/plangate/reports.ts",
        &(head + &types.0.into_values().collect::<String>()),
    );
}
