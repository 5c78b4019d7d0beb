//! No import cycles: a module uses only those listed before it, and the files inside one have an order too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const ENGINE: &str = "limits text terms json integers ids journal platform settings failure model tokens wire schema mend provider app \
    policy prompt auth account fill host mcp tools trace agent job turn reply socket http feedback changes threads lib";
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

/// The names after `root` in `root::a::…` and `root::{a, b}`.
fn imports<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let lists =
        code.split(root).skip(1).collect::<Vec<_>>().into_iter().map(|rest| match rest.strip_prefix('{') {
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
            for used in imports(&code(&path), "crate::") {
                assert!(rank(used) <= rank(name), "{folder}/{name} uses {used}, which comes after it");
            }
        }
    }
}

/// Files that use each other in a ring, or use such a file. What `mod.rs` defines itself is the module's common ground.
fn knotted(files: &BTreeMap<String, String>) -> BTreeSet<&str> {
    let passes_on = |file: &str, name: &str| imports(&files["mod"], &format!("use {file}::")).contains(&name);
    let home =
        |name: &str| files.keys().find(|file| *file == name || passes_on(file, name)).map(String::as_str);
    let uses =
        |file: &str| -> Vec<&str> { imports(&files[file], "super::").into_iter().filter_map(home).collect() };
    let mut left: BTreeSet<&str> = files.keys().map(String::as_str).filter(|file| *file != "mod").collect();
    while let Some(free) =
        left.iter().copied().find(|file| uses(file).iter().all(|used| used == file || !left.contains(used)))
    {
        left.remove(free);
    }
    left
}

#[test]
fn no_files_of_one_module_use_each_other() {
    let entries =
        |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    for module in
        entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).iter().filter(|path| path.is_dir())
    {
        let named =
            |path: &std::path::PathBuf| (path.file_stem().unwrap().to_str().unwrap().to_owned(), code(path));
        assert_eq!(knotted(&entries(module).iter().map(named).collect()), BTreeSet::new(), "in {module:?}");
    }
    let ring =
        [("mod", "pub use a::A;"), ("a", "use super::b::B;"), ("b", "use super::{A, Shared};"), ("c", "")];
    assert_eq!(
        knotted(&ring.map(|(file, code)| (file.to_owned(), code.to_owned())).into()),
        ["a", "b"].into()
    );
}
