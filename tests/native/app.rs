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
        ("navigate", json!({ "to": "/books", "search": { "page": 2 } }), "/books takes no \"search\""),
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
fn a_wrong_address_goes_back_with_a_call_that_would_pass() {
    let book = json!({ "route": "/books/$id", "params": { "id": "7" } });
    let shelf = |shelf: &str| json!({ "to": "/books/$id", "search": { "shelf": shelf } });
    let paged = json!({ "to": "/books", "search": { "page": 2 } });
    for (view, input, advice) in [
        (&books(), paged, "That page is open already"),
        (&book, shelf("old"), r#"with {"to":"/books/$id","params":{"id":"7"},"search":{"shelf":"old"}}"#),
        (&book, shelf("x"), "Put that right"),
        (&books(), shelf("old"), "Put that right"),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = ask(&mut rig, json!({ "hash": hash(), "routes": routes() }), view.clone());
        rig.respond(vec![call("navigate", input)]);
        assert!(rig.last_line().contains(advice) && rig.calls(tab).is_empty(), "{}", rig.last_line());
    }
}

#[test]
fn a_search_for_another_page_that_takes_none_is_dropped() {
    let mut rig = Rig::new(&[]);
    let book = json!({ "route": "/books/$id", "params": { "id": "7" } });
    let tab = ask(&mut rig, json!({ "hash": hash(), "routes": routes() }), book);
    rig.respond(vec![call("navigate", json!({ "to": "/books", "search": { "genre": "noir" } }))]);
    assert_eq!(rig.calls(tab)[0]["input"], json!({ "to": "/books" }));
}

#[test]
fn the_examples_follow_the_screen_and_name_only_tools_on_offer() {
    for (view, has_filter) in [(books(), true), (json!({ "route": "/books/$id" }), false)] {
        let mut rig = Rig::new(&[]);
        ask(&mut rig, json!({ "hash": hash(), "routes": routes() }), view);
        let examples = rig.requests[0].system.last().unwrap();
        let named = ["to navigate", "to filter", "generate", "revise"].map(|tool| examples.contains(tool));
        assert_eq!(named, [true, has_filter, false, false], "{examples}");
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
    let page = rig.prompt().remove(0);
    let lines: Vec<&str> = page.lines().skip(1).collect();
    assert_eq!(
        lines,
        [
            "route: /books",
            r#"data ["books"]: {"total":7}"#,
            "its rows, 2 rows:",
            "| id | title | tags",
            r#"| 1 | Emma | ["a"]"#,
            r#"| "2" | "A | B\n| 3\u2028" | "#,
            r#""(cut: 5 more items)""#,
            "</page>",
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
    let seen = rig.prompt().concat();
    assert!(
        seen.contains("On Books")
            && seen.contains("Emma")
            && !seen.contains("schema")
            && !seen.contains("draft"),
        "{seen}"
    );
    assert_eq!(rig.requests[0].system[..4], rig.requests[1].system[..4]);
    assert!(rig.requests[1].system[0].contains("web app") && rig.requests[1].system[2] == "Host text.");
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
    assert_eq!((rig.requests[1].system.len(), rig.requests[1].system[0].as_str()), (2, "Host text."));
}

#[test]
fn routes_under_a_false_hash_are_not_cached() {
    let mut rig = Rig::new(&[]);
    ask(&mut rig, json!({ "hash": "0".repeat(64), "routes": routes() }), books());
    assert!(rig.jobs.values().all(|(_, work)| matches!(work, Work::Model(_))));
}

/// What the model is told when the page answers a `sort` with `output`, and lends `tools` from then on.
fn told(output: Value, tools: Value) -> String {
    let mut rig = Rig::new(&[]);
    let tab = ask(&mut rig, json!({ "hash": hash(), "routes": routes() }), books());
    rig.respond(vec![call("sort", json!({ "field": "year", "direction": "asc" }))]);
    rig.answer(tab, &rig.calls(tab)[0], output, tools);
    rig.last_line().split_once(" -> ").unwrap().1.to_owned()
}

#[test]
fn a_result_is_told_in_sentences() {
    let moved =
        json!({ "was": {}, "note": "The page is Book.", "app": { "view": { "route": "/books/$id" } } });
    for (output, expected) in [
        (json!({ "done": true, "was": {} }), "Done.\nThe page has not changed."),
        (json!({ "done": true, "result": [1] }), "Done. It returned: [1]\nThe page has not changed."),
        (json!({ "declined": true }), "The person declined, so nothing was changed."),
        (json!({ "error": "It is locked.", "refused": true }), "Error: It is locked."),
        (
            moved,
            "Done. The page is Book.\nThe page has changed, and <page> shows it as it is now.\nIf more is needed, make the next call. Otherwise tell the person, in one sentence.",
        ),
        (json!({ "done": true, "count": 2 }), r#"{"done":true,"count":2}"#),
        (json!({ "error": { "code": 7 } }), r#"{"error":{"code":7}}"#),
    ] {
        assert_eq!(told(output, json!([])), expected);
    }
    assert_eq!(
        told(json!("Open."), paint()),
        "Open.\nNew tools: paint. If the request needs one, call it with no other words.\n\nThe request is still: Go"
    );
    for (note, start) in
        [("The page is Books. All books", "Done.\nThe page has changed"), ("Saved.", "Done. Saved.\n")]
    {
        assert!(told(json!({ "note": note, "app": { "view": books() } }), json!([])).starts_with(start));
    }
    assert_eq!(
        told(json!({ "done": true }), paint()),
        "That only brought up new tools. Call paint now, if this needs it: Go\n\n(Reply with just the tool call.)"
    );
}

#[test]
fn a_navigation_is_not_told_as_if_it_had_done_more_and_no_failure_is_urged_on() {
    let view_of_a_book = json!({ "route": "/books/$id" });
    for (output, tools, ending) in [
        (json!({ "done": true }), json!([]), "The page has not changed."),
        (
            json!({ "app": { "view": books() } }),
            paint(),
            "and nothing else was done. If the request needs one, call it with no other words.\n\nThe request is still: Go",
        ),
        (json!({ "error": "No." }), paint(), "Error: No."),
        (json!({ "declined": true }), paint(), "so nothing was changed."),
        (json!({ "error": "No.", "app": { "view": view_of_a_book } }), paint(), "shows it as it is now."),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = ask(&mut rig, json!({ "hash": hash(), "routes": routes() }), books());
        rig.respond(vec![call("navigate", json!({ "to": "/books" }))]);
        rig.answer(tab, &rig.calls(tab)[0], output, tools);
        assert!(rig.last_line().ends_with(ending), "{}", rig.last_line());
    }
}

#[test]
fn a_marker_after_a_request_to_undo_restores_what_the_last_call_replaced() {
    let (epic, noir) = (json!({ "genre": ["epic"] }), json!({ "genre": ["noir"] }));
    let filter = |mode: &str, filters: &Value| json!({ "mode": mode, "filters": filters });
    let sort = |direction: &str| json!({ "field": "year", "direction": direction });
    let garbled = r#"[applied filter mode=merge: genre=["epic"]]"#;
    let both = r#"[applied filter mode=replace: genre=["epic"]; before that: {"genre":["noir"]}]"#;
    let (unreadable, cleared) =
        (r#"[applied filter mode=replace: {"genre":["noir"]}]"#, "[applied filter mode=replace: none]");
    for (tool, input, was, said, written, made) in [
        ("filter", filter("replace", &epic), json!({}), "Undo!", garbled, filter("replace", &json!({}))),
        (
            "filter",
            filter("replace", &epic),
            noir.clone(),
            "revert it",
            "[undid it]",
            filter("replace", &noir),
        ),
        ("sort", sort("asc"), sort("desc"), "undo that", "[sorted by year asc]", sort("desc")),
        (
            "filter",
            filter("replace", &noir),
            json!({}),
            "Undo that and add the epics",
            garbled,
            filter("merge", &epic),
        ),
        (
            "filter",
            filter("replace", &epic),
            json!({}),
            "Mach das rückgängig",
            garbled,
            filter("replace", &json!({})),
        ),
        ("filter", filter("replace", &epic), noir.clone(), "元に戻して", both, filter("replace", &noir)),
        ("filter", filter("replace", &epic), noir.clone(), "Deshazlo", unreadable, filter("replace", &noir)),
        ("filter", filter("replace", &epic), noir.clone(), "Only epic ones", garbled, filter("merge", &epic)),
        (
            "filter",
            filter("replace", &epic),
            noir.clone(),
            "Clear it",
            cleared,
            filter("replace", &json!({})),
        ),
        ("sort", sort("asc"), sort("desc"), "Undo", garbled, filter("merge", &epic)),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        let earlier = json!([{ "type": format!("tool-{tool}"), "state": "output-available", "input": input, "output": { "was": was } }]);
        let app = json!({ "v": 1, "view": books() });
        rig.request(tab, json!({ "messages": [user("Go"), assistant(earlier), user(said)], "app": app }));
        rig.respond(vec![lendhand::model::Event::Text(written.to_owned())]);
        let mut sent = rig.calls(tab)[0]["input"].clone();
        sent.as_object_mut().unwrap().retain(|key, _| made.get(key).is_some());
        assert_eq!(sent, made, "{said}");
    }
}

/// The words and calls that reach the page when the model answers a follow-up with `text`, in pieces of `size`.
fn follow_up(text: &str, size: usize) -> (Rig, String, Value) {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    let input = json!({ "mode": "replace", "filters": { "genre": ["epic"] } });
    let earlier =
        json!([{ "type": "tool-filter", "state": "output-available", "input": input, "output": {} }]);
    let app = json!({ "v": 1, "catalog": { "hash": hash(), "routes": routes() }, "view": books() });
    let messages = [user("Epics"), assistant(earlier), user("Now another")];
    rig.request(tab, json!({ "messages": messages, "app": app, "clientTools": paint() }));
    for piece in text.chars().collect::<Vec<_>>().chunks(size) {
        rig.emit(vec![say(&piece.iter().collect::<String>())]);
    }
    rig.end(Ok(lendhand::model::Finish::Stop));
    let calls = rig.calls(tab).iter().map(|call| json!([call["toolName"], call["input"]])).collect();
    let words = rig.text(tab);
    (rig, words, calls)
}

#[test]
fn a_marker_that_the_model_writes_for_a_control_is_that_call() {
    for (text, call) in [
        (
            "[applied filter mode=merge: genre=[\"noir\"]; before that: {}]\nHere they are.",
            json!(["filter", { "mode": "merge", "filters": { "genre": ["noir"] }, "route": "/books" }]),
        ),
        (
            " [applied filter mode=replace: none]",
            json!(["filter", { "mode": "replace", "filters": {}, "route": "/books" }]),
        ),
        (
            "[sorted by year desc] Done.",
            json!(["sort", { "field": "year", "direction": "desc", "route": "/books" }]),
        ),
        (
            "[navigated to /books/7]",
            json!(["navigate", { "to": "/books/$id", "search": {}, "params": { "id": "7" } }]),
        ),
    ] {
        for size in [1, 5, 1_000] {
            let (_, words, calls) = follow_up(text, size);
            assert_eq!((words.as_str(), calls), ("", json!([call])), "{text}");
        }
    }
}

#[test]
fn any_other_claim_runs_nothing_and_is_never_shown() {
    for text in [
        "[ran paint colour=\"red\"] I painted it.",
        "[reverted the last change] It is undone.",
        "[undoing the filter]",
        "[setzte den Filter zurück]",
        "[updated the filter: {\"genre\":[\"noir\"]}]\nIt is updated.",
        "[applied filter mode=replace: genre=[\"epic\"]; reverted] It is undone.",
        "[applied filter mode=replace: genre=[\"epic\"]] It is undone.",
    ] {
        let (rig, words, calls) = follow_up(text, 3);
        assert_eq!((words.as_str(), calls), ("", json!([])), "{text}");
        assert!(rig.last_line().contains("You wrote a marker"), "{}", rig.last_line());
    }
}

#[test]
fn other_brackets_are_words() {
    for text in [
        "[Books](/books) has them.",
        "[ran",
        "[undo log](/log) has it.",
        "[re",
        "[related books](/books)",
        "[Revised plan](/p) is ready.",
        "[Failed payments](/payments)",
        "[Sorted by year desc][1] has them.\n\n[1]: /books",
        "[Revised plan][] is ready.",
        "[Revised plan] is ready.\n\n[revised plan]: /p",
        "[Ran paint]: https://paint.test \"Paint\"",
        "[Made the\nlist](/list)",
        "![Revised plan](/p.png)",
        "[your name], welcome.",
        "[edited] So.",
        "I wrote [sorted by year desc] earlier.",
    ] {
        for size in [1, 7, 1_000] {
            let (_, words, calls) = follow_up(text, size);
            assert_eq!((words.as_str(), calls), (text, json!([])));
        }
    }
    assert_eq!(follow_up("[no response]\nSorry, here it is.", 1).1, "Sorry, here it is.");
}

#[test]
fn only_a_question_about_an_app_is_followed_by_a_reminder() {
    let app = json!({ "v": 1, "view": books() });
    for (text, app, reminded) in [
        ("Who wrote it? ", &app, true),
        ("Sort them", &app, false),
        ("Wer hat es geschrieben?", &app, true),
        ("誰が書きましたか？", &app, true),
        ("Who?", &Value::Null, false),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        rig.request(tab, json!({ "messages": [user("Why?"), assistant(json!([])), user(text)], "app": app }));
        let reminders = rig.prompt().concat().matches("with no call").count();
        assert_eq!(
            (reminders, rig.last_line() != format!("user: {text}")),
            (usize::from(reminded), reminded),
            "{text}"
        );
    }
}
