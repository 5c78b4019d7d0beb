//! Tools and system text built from what an app publishes.

use crate::rig::*;
use lendhand::driver::{Query, Report, Verdict, Work};
use serde_json::{Value, json};
use sha2::Digest;

fn routes() -> Value {
    let shelf = json!({ "type": "object", "properties": { "shelf": { "enum": ["new", "old"] } } });
    json!([
        { "path": "/books", "title": "Books", "purpose": "All books" },
        { "path": "/books/$id", "title": "Book", "purpose": "One book", "search": shelf },
    ])
}

fn hash() -> String {
    sha2::Sha256::digest(routes().to_string()).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn books() -> Value {
    let genre = json!({ "type": "array", "items": { "$ref": "#/$defs/genre" } });
    let schema = json!({ "type": "object", "properties": { "genre": genre }, "$defs": { "genre": { "enum": ["epic", "noir"] } } });
    json!({ "route": "/books", "filters": { "schema": schema, "values": {} }, "sort": { "fields": ["year"] } })
}

fn ask(rig: &mut Rig, catalog: Value, view: Value) -> lendhand::driver::SocketId {
    let tab = rig.connect("a");
    let app = json!({ "v": 1, "catalog": catalog, "view": view });
    rig.request(tab, json!({ "messages": [user("Go")], "system": "Host text.", "app": app, "clientTools": [{ "name": "sort" }] }));
    tab
}

fn answer_lookup(rig: &mut Rig, verdict: Verdict) {
    let lookup = rig.jobs.iter().find(|(_, (_, work))| matches!(work, Work::Account(_, Query::Catalog(_))));
    rig.finish(*lookup.unwrap().0, Report::Verdict(verdict));
}

#[test]
fn a_wrong_control_goes_back_with_the_allowed_values() {
    for (tool, input, told) in [
        ("navigate", json!({ "to": "/films" }), r#"["/books","/books/$id"]"#),
        ("navigate", json!({ "to": "/books/$id" }), r#""id" is a required"#),
        (
            "navigate",
            json!({ "to": "/books/$id", "params": { "id": "1" }, "search": { "shelf": "x" } }),
            r#"["new","old"]"#,
        ),
        ("navigate", json!({ "to": "/books", "search": { "page": 2 } }), "Allowed properties: []"),
        ("filter", json!({ "mode": "merge", "filters": { "genre": ["saga"] } }), r#"["epic","noir"]"#),
        (
            "filter",
            json!({ "mode": "merge", "filters": { "author": "x" } }),
            r#"Allowed properties: ["genre"]"#,
        ),
        ("sort", json!({ "field": "title", "direction": "asc" }), r#"["year"]"#),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = ask(&mut rig, json!({ "hash": hash(), "routes": routes() }), books());
        rig.respond(vec![call(tool, input)]);
        assert!(rig.last_line().contains(told) && rig.calls(tab).is_empty(), "{}", rig.last_line());
    }
}

#[test]
fn an_address_is_read_as_the_route_that_it_fits() {
    let book = json!({ "to": "/books/$id", "params": { "id": "7" }, "search": { "shelf": "old" } });
    for (given, sent) in [
        (json!({ "to": "/Books/" }), vec![json!({ "to": "/books" })]),
        (json!({ "to": "/books/7?shelf=old" }), vec![book.clone()]),
        (json!({ "to": "/books/{id}", "params": { "id": "7" }, "search": { "shelf": "old" } }), vec![book]),
        (json!({ "to": "/books/7", "params": { "id": "8" } }), vec![]),
        (json!({ "to": "/books/7/pages" }), vec![]),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = ask(&mut rig, json!({ "hash": hash(), "routes": routes() }), books());
        rig.respond(vec![call("navigate", given)]);
        assert_eq!(rig.calls(tab).iter().map(|call| call["input"].clone()).collect::<Vec<_>>(), sent);
    }
}

#[test]
fn like_rows_are_a_table_in_which_no_text_can_start_a_row_or_a_cell() {
    let mut rig = Rig::new(&[]);
    let rows = json!([
        { "id": 1, "title": "Emma", "tags": ["a"] },
        { "id": "2", "title": "A | B\n| 3\u{2028}" },
        "(cut: 5 more items)",
    ]);
    let queries = json!([{ "name": r#"["books"]"#, "data": { "total": 7, "rows": rows } }]);
    ask(
        &mut rig,
        json!({ "hash": hash(), "routes": routes() }),
        json!({ "route": "/books", "queries": queries }),
    );
    let lines: Vec<&str> = rig.requests[0].system.last().unwrap().lines().skip(1).collect();
    assert_eq!(
        lines,
        [
            "route: /books",
            "title: Books",
            r#"data ["books"]: {"total":7}"#,
            "its rows, 2 rows:",
            "| id | title | tags",
            r#"| 1 | Emma | ["a"]"#,
            r#"| "2" | "A | B\n| 3\u2028" | "#,
            r#""(cut: 5 more items)""#,
        ]
    );
}

#[test]
fn a_page_change_brings_its_controls_and_screen_across_memory_loss() {
    let mut rig = Rig::new(&[]);
    let tab = ask(&mut rig, json!({ "hash": hash(), "routes": routes() }), json!({ "route": "/books/$id" }));
    assert_eq!(rig.tool_names(), ["navigate", "sort"]);
    rig.respond(vec![call("navigate", json!({ "to": "/books" }))]);
    rig.forget();
    let mut view = books();
    view["queries"] = json!([{ "name": "books", "data": ["Emma"] }]);
    view["meta"] = json!({ "proposal": { "secret": "draft" } });
    rig.answer(tab, &rig.calls(tab)[0], json!({ "note": "On Books", "app": { "view": view } }), Value::Null);
    assert_eq!(rig.tool_names(), ["filter", "navigate", "sort"]);
    let seen = rig.last_line();
    assert!(
        seen.contains("On Books")
            && seen.contains("Emma")
            && !seen.contains("schema")
            && !seen.contains("draft"),
        "{seen}"
    );
    assert_eq!(rig.requests[0].system, rig.requests[1].system);
    assert!(rig.requests[1].system[0].contains("markers") && rig.requests[1].system[2] == "Host text.");
    rig.respond(vec![call("filter", json!({ "mode": "replace", "filters": {} }))]);
    assert_eq!(rig.calls(tab)[1]["input"]["route"], "/books");
}

#[test]
fn an_unknown_catalog_is_asked_for_once_and_cached() {
    let mut rig = Rig::new(&[]);
    let tab = ask(&mut rig, json!({ "hash": hash() }), books());
    answer_lookup(&mut rig, Verdict::Unavailable);
    assert_eq!(rig.frames(tab, "catalog_request")[0]["hash"], hash());
    rig.frame(tab, "lendhand_catalog", json!({ "hash": hash(), "routes": routes() }));
    assert!(rig.tool_names().contains(&"navigate"));
    assert!(rig.jobs.values().any(|(_, work)| matches!(work, Work::Account(_, Query::KeepCatalog(_)))));

    rig.forget();
    let tab = ask(&mut rig, json!({ "hash": hash() }), books());
    answer_lookup(&mut rig, Verdict::Catalog(routes().to_string()));
    assert!(rig.tool_names().contains(&"navigate") && rig.frames(tab, "catalog_request").is_empty());
}

#[test]
fn a_catalog_that_never_comes_or_an_unreadable_app_still_gets_an_answer() {
    let mut rig = Rig::new(&[]);
    ask(&mut rig, json!({ "hash": hash() }), books());
    answer_lookup(&mut rig, Verdict::Unavailable);
    rig.advance(3000);
    assert_eq!(rig.tool_names(), ["filter", "sort"]);

    let tab = ask(&mut rig, Value::Null, json!({ "route": 7 }));
    assert!(rig.frames(tab, "warning")[0]["message"].as_str().unwrap().contains("\"app\" was ignored"));
    assert_eq!(rig.requests[1].system, ["Host text."]);
}

#[test]
fn routes_under_a_false_hash_are_not_cached() {
    let mut rig = Rig::new(&[]);
    ask(&mut rig, json!({ "hash": "0".repeat(64), "routes": routes() }), books());
    assert!(rig.jobs.values().all(|(_, work)| matches!(work, Work::Model(_))));
}
