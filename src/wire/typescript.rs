//! Keeps `client-js/src/base/wire.ts` equal to the Rust types.

use super::{
    App, CallPolicy, ChangeReport, Chunk, Clock, Feedback, Handled, Notice, PageChange, Payload, Ran,
    RevisedProposal, ServerFrame, Thread, ThreadPage,
};
use crate::limits;
use ts_rs::{Config, TS, TypeVisitor};

const HEADER: &str = "// Generated from the server's types. To update it: LENDHAND_WRITE=1 cargo test -p lendhand typescript\n";

struct Declarations(Config, std::collections::BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            self.1.insert(
                T::ident(&self.0),
                format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0)),
            );
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_client_has_the_servers_types() {
    let mut found = Declarations(Config::new().with_large_int("number"), Default::default());
    found.visit::<Notice>();
    found.visit::<ServerFrame>();
    found.visit::<Chunk>();
    found.visit::<CallPolicy>();
    found.visit::<App>();
    found.visit::<Clock>();
    found.visit::<Feedback>();
    found.visit::<Handled>();
    found.visit::<ChangeReport>();
    found.visit::<PageChange>();
    found.visit::<Payload>();
    found.visit::<RevisedProposal>();
    found.visit::<Ran>();
    found.visit::<Thread>();
    found.visit::<ThreadPage>();
    let limits = serde_json::json!({
        "frameBytes": limits::FRAME_BYTES,
        "resultChars": limits::RESULT_CHARS,
        "oldResultChars": limits::OLD_RESULT_CHARS,
        "largeResultBytes": limits::LARGE_RESULT_BYTES,
        "changeBytes": limits::CHANGE_BYTES,
        "largestPage": limits::LARGEST_PAGE,
    });
    let types = serde_json::json!(limits::FILE_TYPES);
    let head = format!(
        "{HEADER}\nexport const LIMITS = {limits} as const;\n\nexport const FILE_TYPES: string[] = {types};\n"
    );
    let generated = found.1.into_values().fold(head, |all, one| all + &one).replace(" \n", "\n");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/client-js/src/base/wire.ts");
    if std::env::var_os("LENDHAND_WRITE").is_some() {
        std::fs::write(path, &generated).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), generated, "{HEADER}");
}
