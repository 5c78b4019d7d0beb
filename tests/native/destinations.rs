//! Where `navigate` can go, and what is set once it is there.

use crate::rig::*;
use serde_json::{Value, json};

fn inputs(rig: &Rig, tab: lendhand::driver::SocketId) -> Vec<Value> {
    let input = |call: &Value| json!([call["toolName"], call["input"]]);
    rig.calls(tab).iter().map(input).collect()
}

#[test]
fn a_search_for_the_next_pages_controls_is_applied_with_no_trip_to_the_model() {
    let filter = json!(["filter", { "mode": "merge", "filters": { "genre": "noir" }, "route": "/books" }]);
    let sort = json!(["sort", { "field": "year", "direction": "desc", "route": "/books" }]);
    for (given, controls) in [
        (json!({ "search": { "genre": "Noir" } }), vec![&filter]),
        (json!({ "to": "/books?genre=noir&sort=year&order=DESC" }), vec![&filter, &sort]),
        (
            json!({ "search": { "filter": r#"{"genre":"noir"}"#, "sort": "-year", "q": "" } }),
            vec![&filter, &sort],
        ),
        (
            json!({ "params": { "id": 7 }, "sort": { "field": "year", "direction": "descending" } }),
            vec![&sort],
        ),
    ] {
        let (mut rig, tab) = in_app("Go", library(), json!({ "route": "/loans" }), json!([]));
        let mut input = json!({ "to": "/books" });
        input.as_object_mut().unwrap().extend(given.as_object().unwrap().clone());
        rig.respond(vec![call("navigate", input)]);
        rig.forget();
        rig.answer(tab, &rig.calls(tab)[0], arrival(book_list()), json!([]));
        let sent = inputs(&rig, tab);
        assert_eq!(sent[0], json!(["navigate", { "to": "/books" }]), "{given}");
        assert_eq!((sent[1..].iter().collect::<Vec<_>>(), rig.requests.len()), (controls, 1), "{given}");
    }
}

#[test]
fn all_for_a_filter_that_has_no_such_value_takes_that_filter_away() {
    let fields = json!({
        "genre": { "type": "array", "items": { "enum": ["epic", "noir"] } },
        "shelf": { "enum": ["A", "B"] },
        "lent": { "enum": ["all", "yes"] },
        "title": { "type": "string" },
    });
    let (schema, values) =
        (json!({ "type": "object", "properties": fields }), json!({ "shelf": "A", "title": "K" }));
    let view = json!({ "route": "/books", "filters": { "schema": schema, "values": values } });
    for (given, sent) in [
        (json!(["merge", { "genre": "All", "shelf": "B" }]), json!(["merge", { "shelf": "B" }])),
        (json!(["replace", { "genre": ["any"], "shelf": "*" }]), json!(["replace", {}])),
        (
            json!(["merge", { "shelf": "all", "lent": "yes" }]),
            json!(["replace", { "lent": "yes", "title": "K" }]),
        ),
        (
            json!(["merge", { "lent": "all", "title": "all" }]),
            json!(["merge", { "lent": "all", "title": "all" }]),
        ),
    ] {
        let (mut rig, tab) = in_app("Go", library(), view.clone(), json!([]));
        rig.respond(vec![call("filter", json!({ "mode": given[0], "filters": given[1] }))]);
        let input = json!({ "mode": sent[0], "filters": sent[1], "route": "/books" });
        assert_eq!(inputs(&rig, tab), [json!(["filter", input])], "{given}");
    }
}

#[test]
fn what_the_page_has_no_control_for_is_told_and_the_rest_is_applied() {
    let (mut rig, tab) = in_app("Go", library(), json!({ "route": "/loans" }), json!([]));
    rig.respond(vec![call(
        "navigate",
        json!({ "to": "/books", "search": { "genre": "noir", "colour": "red" } }),
    )]);
    rig.answer(tab, &rig.calls(tab)[0], arrival(book_list()), json!([]));
    rig.answer(tab, &rig.calls(tab)[1], json!({ "done": true }), json!([]));
    assert!(rig.last_line().contains(r#"no filter for ["colour"]"#), "{}", rig.last_line());
    assert_eq!((rig.calls(tab).len(), rig.requests.len()), (2, 2));
}

#[test]
fn nothing_is_set_after_a_navigation_that_did_not_arrive() {
    for output in [
        json!({ "declined": true }),
        json!({ "error": "No." }),
        arrival(json!({ "route": "/maps", "sort": { "fields": ["year"] } })),
    ] {
        let (mut rig, tab) = in_app("Go", library(), json!({ "route": "/loans" }), json!([]));
        rig.respond(vec![call("navigate", json!({ "to": "/books", "search": { "sort": "year" } }))]);
        rig.answer(tab, &rig.calls(tab)[0], output, json!([]));
        assert_eq!((rig.calls(tab).len(), rig.requests.len()), (1, 2));
    }
}

#[test]
fn over_http_the_browser_carries_what_is_still_to_be_set() {
    let (mut rig, tab) = in_app("Go", library(), json!({ "route": "/loans" }), json!([]));
    rig.respond(vec![call("navigate", json!({ "to": "/books", "search": { "genre": "noir" } }))]);
    let made = &rig.calls(tab)[0];
    let part = json!({
        "type": "tool-navigate", "state": "output-available", "input": made["input"],
        "callProviderMetadata": made["providerMetadata"], "output": arrival(book_list()),
    });
    let app = json!({ "v": 1, "catalog": { "hash": "", "routes": library() }, "view": book_list() });
    let chunks = rig.post(&json!({ "messages": [user("Go"), assistant(json!([part]))], "app": app }), None);
    let next = chunks.iter().find(|chunk| chunk["type"] == "tool-input-available").unwrap();
    assert_eq!(next["input"]["filters"], json!({ "genre": "noir" }));
}

#[test]
fn a_routes_own_search_stays_with_it_and_its_filters_are_listed() {
    let mut routes = library();
    (routes[0]["filters"], routes[0]["sort"]) = (book_list()["filters"]["schema"].clone(), json!(["year"]));
    let (mut rig, tab) = in_app("Go", routes, json!({ "route": "/loans" }), json!([]));
    let listed = r#"- /books "Books" search: {"genre":{"enum":["epic","noir"]},"sort":{"enum":["year"]}"#;
    assert!(rig.requests[0].system[1].contains(listed), "{}", rig.requests[0].system[1]);
    rig.respond(vec![call("navigate", json!({ "to": "/maps", "search": { "shelf": "old", "scale": 2 } }))]);
    assert_eq!(rig.calls(tab)[0]["input"], json!({ "to": "/maps", "search": { "shelf": "old" } }));
}

fn lent(route: &str) -> Value {
    let addresses = json!([
        { "path": "/dogs/7?tab=stays", "title": "Pickle" },
        { "path": "/books/3" },
        { "path": "/loans?page=2" },
        { "path": "/a", "title": "More" },
        { "path": "/b", "title": "More" },
    ]);
    json!({ "route": route, "addresses": addresses })
}

#[test]
fn an_address_of_the_view_can_be_opened_and_no_other() {
    let dog = json!({ "to": "/dogs/7?tab=stays" });
    for (routes, to, sent) in [
        (json!([]), "/dogs/7?tab=stays", dog.clone()),
        (json!([]), "https://kennel.test/Dogs/7?tab=stays", dog.clone()),
        (json!([]), "pickle", dog),
        (json!([]), "More", Value::Null),
        (json!([]), "/logout", Value::Null),
        (library(), "/books/3", json!({ "to": "/books/$id", "params": { "id": "3" } })),
        (library(), "/loans?page=2", json!({ "to": "/loans?page=2" })),
    ] {
        let (mut rig, tab) = in_app("Go", routes, lent("/"), json!([]));
        rig.respond(vec![call("navigate", json!({ "to": to }))]);
        assert_eq!(rig.calls(tab).pop().unwrap_or_default()["input"], sent, "{to}");
    }
}

#[test]
fn the_tools_and_the_system_text_are_the_same_whatever_a_view_adds() {
    let opening = |view: Value| {
        let (rig, _) = in_app("Go", library(), view, json!([]));
        (format!("{:?}{:?}", rig.requests[0].tools, rig.requests[0].system), rig.prompt().concat())
    };
    let (found, page) = opening(json!({ "route": "/", "routes": [{ "path": "/fines", "title": "Fines" }] }));
    assert!(page.contains(r#"- /fines "Fines""#));
    for view in [lent("/"), json!({ "route": "/x", "addresses": [] }), json!({ "route": "/", "routes": [] })]
    {
        assert_eq!(opening(view).0, found);
    }
}

#[test]
fn a_route_that_a_search_found_is_checked_like_any_other() {
    let search = json!([{ "name": "search" }]);
    let (mut rig, tab) = in_app("Go", library(), json!({ "route": "/", "routes": [] }), search.clone());
    rig.respond(vec![call("search", json!({}))]);
    let found = json!({ "done": true, "told": "See /fines/$id.", "routes": [{ "path": "/fines/$id" }] });
    rig.answer(tab, &rig.calls(tab)[0], found, search);
    assert!(rig.last_line().ends_with("-> See /fines/$id."));
    rig.respond(vec![call("navigate", json!({ "to": "/fines/4" }))]);
    assert_eq!(rig.calls(tab)[1]["input"], json!({ "to": "/fines/$id", "params": { "id": "4" } }));
}

#[test]
fn on_a_lent_page_the_request_is_restated_and_a_failure_still_brings_its_page() {
    let (mut rig, tab) = in_app("Book a stay", json!([]), lent("/"), paint());
    rig.respond(vec![call("navigate", json!({ "to": "/a" }))]);
    rig.answer(tab, &rig.calls(tab)[0], arrival(lent("/a")), paint());
    assert!(rig.last_line().ends_with("The request is still: Book a stay"));
    rig.respond(vec![red()]);
    rig.answer(
        tab,
        &rig.calls(tab)[1],
        json!({ "error": "No date.", "note": "", "app": { "view": lent("/b") } }),
        paint(),
    );
    assert!(rig.last_line().contains("-> Error: No date.\n") && rig.prompt()[0].contains("route: /b"));
}

#[test]
fn tools_past_the_limit_are_told_of_to_the_developer_and_the_model() {
    let tools: Vec<Value> = (0..130).map(|n| json!({ "name": format!("tool{n}") })).collect();
    let (rig, tab) = in_app("Go", json!([]), json!({ "route": "/" }), json!(tools));
    assert!(rig.frames(tab, "warning").pop().unwrap()["message"].as_str().unwrap().contains("tool129"));
    assert!(rig.requests[0].system.concat().contains("more tools than could be listed"));
}

#[test]
fn params_are_listed_only_where_they_say_more_than_the_path() {
    let route = |path: &str, kind: &str| json!({ "path": path, "params": { "properties": { "id": { "type": kind } } } });
    let routes = json!([route("/books/$id", "string"), route("/loans/$id", "integer")]);
    let (rig, _) = in_app("Go", routes, book_list(), json!([]));
    let listed: Vec<&str> = rig.requests[0].system[1].lines().skip(1).collect();
    assert_eq!(listed, [r#"- /books/$id """#, r#"- /loans/$id "" params: {"id":{"type":"integer"}}"#]);
}
