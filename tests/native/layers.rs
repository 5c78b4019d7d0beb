//! No import cycles: a module uses only those listed before it.

use std::path::Path;

const ENGINE: &str = "limits text json ids journal platform settings failure model tokens wire schema mend provider app \
    policy prompt auth account fill host mcp tools trace agent job turn reply socket http feedback threads lib";
const DURABLE: &str =
    "platform config refused door sql texts thread_store sockets http chat hub router lib export";

/// The product's code under `path`, without its tests and comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text =
        if path.ends_with("tests.rs") { String::new() } else { std::fs::read_to_string(path).unwrap() };
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The modules named by `crate::a::…` and `crate::{a, b}`.
fn imports(code: &str) -> Vec<&str> {
    let lists = code.split("crate::").skip(1).map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap(),
        None => rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap(),
    });
    lists.flat_map(|list| list.split(',')).map(str::trim).collect()
}

#[test]
fn each_module_uses_only_the_layers_under_it() {
    for (folder, order) in [("src", ENGINE), ("durable/src", DURABLE)] {
        let rank = |name: &str| order.split_whitespace().position(|listed| listed == name);
        for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension != "rs") {
                continue;
            }
            let name = path.file_stem().unwrap().to_str().unwrap();
            assert!(rank(name).is_some(), "{folder}/{name} has no place in the order");
            for used in imports(&code(&path)) {
                assert!(rank(used) <= rank(name), "{folder}/{name} uses {used}, which comes after it");
            }
        }
    }
}
