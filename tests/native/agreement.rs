//! What the person reads: never the server's notes to the model, and never more than ran.

use crate::rig::*;
use lendhand::driver::SocketId;
use serde_json::{Value, json};

fn after_a_move(said: &str) -> (Rig, SocketId) {
    let (mut rig, tab) = in_app(said, library(), json!({ "route": "/loans" }), json!([]));
    rig.respond(vec![call("navigate", json!({ "to": "/books" }))]);
    rig.answer(tab, &rig.calls(tab)[0], arrival(book_list()), paint());
    (rig, tab)
}

fn notes(rig: &Rig, tab: SocketId) -> Value {
    rig.chunks(tab, "finish").pop().unwrap()["messageMetadata"]["notes"].clone()
}

#[test]
fn no_sentence_that_the_server_wrote_into_a_request_is_shown() {
    let (rig, _) = after_a_move("Open it");
    let (system, result) = (&rig.requests[1].system, rig.last_line());
    let written =
        [&system[0], result.split_once("The page is Books.").unwrap().1, "I can see the page."].join("\n");
    let sentences = written.lines().flat_map(|line| line.split_inclusive(". ")).filter(|it| it.contains(' '));
    for (at, sentence) in sentences.enumerate() {
        let (mut rig, tab) = after_a_move("Open it");
        rig.respond(in_pieces(sentence, [1, 4, 1_000][at % 3]));
        assert_eq!(rig.text(tab), "", "{sentence}");
        assert!(rig.last_line().ends_with("in your own words."), "{sentence}");
    }
}

#[test]
fn the_models_own_words_stay_wherever_the_stream_is_split() {
    for (written, shown) in [
        ("The page has changed. Kim is there.", "Kim is there."),
        ("The page has changed back to how it was. Kim is there.", "Kim is there."),
        (
            "Done. The page has changed, and <page> shows it as it is now.\nNew tools: filter, sort.\nHere.",
            "Done. Here.",
        ),
        ("Kim is in the <page> now.", "Kim is in the page now."),
        (
            "Here is the result: <page>\nroute: /books/b_1\n| Kim | lent\n</page>\nIt is lent.",
            "Here is the result: ",
        ),
        ("**New tools:** paint. Opened.", "Opened."),
        ("Well, so far a page was opened, and nothing else. Bye.", "Well, … Bye."),
        ("The page is Books. What would you like to do next?", ""),
        ("The page on screen lists two.\n\n- Kim\n- Emma <b>", ""),
        ("To undo, press Undo. Nothing was changed. 本です。The", ""),
    ] {
        for size in [1, 3, 1_000] {
            let (mut rig, tab) = after_a_move("Open it");
            rig.respond(in_pieces(written, size));
            assert_eq!(rig.text(tab), if shown.is_empty() { written } else { shown }, "{size}");
            assert!(rig.model_job().is_none());
        }
    }
}

#[test]
fn a_rejection_is_not_read_back_and_a_result_may_be() {
    let mut rig = Rig::new(&[]);
    let tab = rig.connect("a");
    rig.ask(tab, paint());
    rig.respond(vec![call("paint", json!({ "colour": "green" }))]);
    rig.respond(vec![say("The call was rejected and did not run. The arguments are not valid.")]);
    rig.respond(vec![red()]);
    let told = "The whole of the wall by the door is red now.";
    rig.answer(tab, &rig.calls(tab)[0], json!(told), paint());
    rig.respond(vec![say(told)]);
    assert_eq!(rig.text(tab), told);
}

#[test]
fn a_model_that_only_reads_notes_back_is_answered_for() {
    let (mut rig, tab) = after_a_move("Open it");
    (0..2).for_each(|_| rig.respond(vec![say("The page has changed, and <page> shows it as it is now.")]));
    assert_eq!((rig.text(tab).as_str(), rig.requests.len()), ("I opened the page.", 3));
}

#[test]
fn a_claim_about_a_control_that_the_request_names_is_withheld_once() {
    for (said, tool) in [("Muestra los de epic", "filter"), ("Books by year", "sort")] {
        let (mut rig, tab) = after_a_move(said);
        rig.respond(vec![say("It is done.")]);
        assert!(rig.text(tab).is_empty() && rig.last_line().contains(&format!("call {tool} now")));
        rig.respond(vec![say("Here they are.")]);
        assert_eq!(rig.text(tab), "Here they are.");
    }
    let (mut rig, tab) = in_app("Show the overdue loans", library(), book_list(), json!([]));
    rig.respond(vec![say("I cannot show them here.")]);
    rig.respond(vec![say("Going."), call("navigate", json!({ "to": "/loans" }))]);
    assert_eq!((rig.text(tab).as_str(), rig.calls(tab).len()), ("Going.", 1));
}

#[test]
fn a_page_that_is_plainly_asked_for_is_opened_when_the_model_only_talks() {
    for (said, is_plain) in [
        ("Open the loans", true),
        ("loans", true),
        ("Zeig mir bitte die Loans.", true),
        ("Loansを開いて", true),
        ("Don't open the loans", false),
        ("Delete the loans", false),
        ("Show 3 loans", false),
        ("Open the loans maps", false),
    ] {
        let (mut rig, tab) = in_app(said, library(), book_list(), json!([]));
        rig.respond(vec![say("Here is the page:\n\n<page>\nroute: /loans\n</page>")]);
        let to = Vec::from_iter(rig.calls(tab).iter().map(|call| call["input"]["to"].clone()));
        assert_eq!(
            (to, rig.text(tab).as_str()),
            (Vec::from_iter(is_plain.then(|| json!("/loans"))), ""),
            "{said}"
        );
    }
}

#[test]
fn a_plain_request_is_put_right_after_a_wrong_page_but_not_after_a_redirect() {
    let (mut rig, tab) = after_a_move("Go to the loans page");
    rig.respond(vec![say("Here you are.")]);
    let made = rig.calls(tab).pop().unwrap();
    assert_eq!(made["input"]["to"], "/loans");
    rig.answer(tab, &made, arrival(json!({ "route": "/maps" })), json!([]));
    (0..2).for_each(|_| rig.respond(vec![say("It led to the maps.")]));
    assert_eq!((rig.calls(tab).len(), rig.text(tab).as_str()), (2, "It led to the maps."));
}

#[test]
fn a_claim_to_have_opened_the_page_that_was_named_is_withheld_on_another() {
    for (said, is_withheld) in [("Bring up the loans", true), ("Find what Kipling wrote for loans", false)] {
        let (mut rig, tab) = after_a_move(said);
        rig.respond(vec![say("Here you are.")]);
        assert_eq!(rig.text(tab).is_empty(), is_withheld);
        assert_eq!(rig.last_line().contains(r#"with "to": "/loans"."#), is_withheld);
    }
}

fn with_actions(said: &str) -> (Rig, SocketId) {
    let id = json!({ "type": "object", "properties": { "id": { "type": "number" } }, "required": ["id"] });
    let tools = json!([
        { "name": "new-loan", "parameters": { "type": "object" } },
        { "name": "withdraw-book", "parameters": id },
    ]);
    in_app(said, library(), book_list(), tools)
}

#[test]
fn a_reply_that_says_a_request_back_with_no_call_is_withheld_once() {
    for (said, reply, urge) in [
        ("Please clear the filter", "I have cleared the filter.", "(Call filter for"),
        ("Quita el filtro", "El filtro se ha eliminado.", "(Call filter for"),
        ("Reverse the sorting", "They are sorted the other way.", "(Call sort for"),
        ("Add a loan until Friday", "Sure, until Friday.", "(Call new-loan for"),
        ("Withdraw that book", "That book is withdrawn.", "(Nothing has been done."),
        ("Delete Emma", "I can delete Emma. Here is the list:", "(Nothing has been done."),
    ] {
        let (mut rig, tab) = with_actions(said);
        rig.respond(in_pieces(reply, 3));
        assert!(rig.text(tab).is_empty() && rig.last_line().contains(urge), "{said}");
        rig.respond(vec![say(reply)]);
        assert_eq!((rig.text(tab).as_str(), notes(&rig, tab)), (reply, json!(["unchanged"])));
    }
}

#[test]
fn rows_that_the_model_writes_out_in_place_of_a_call_are_not_shown_or_waited_for() {
    let heading = "| id | number | title | cents | author | authorId | shelf";
    for size in [1, 7, 1_000] {
        let (mut rig, tab) = with_actions("Zeig nur die alten");
        rig.emit(in_pieces(&format!("Here they are:\n\n{heading}\n| 3 | 5014 | Dune"), size));
        assert_eq!((rig.text(tab).trim(), rig.requests.len()), ("Here they are:", 2));
        assert!(rig.last_line().contains("Do not write out rows"));
        rig.respond(vec![call("sort", json!({ "field": "year", "direction": "asc" }))]);
        assert_eq!(rig.calls(tab).len(), 1);
    }
    let (mut rig, tab) = with_actions("Zeig nur die alten");
    let own = format!("{heading} |\n| --- |\n| 1 |");
    rig.respond(in_pieces(&own, 1));
    assert_eq!(rig.text(tab), own);
}

#[test]
fn a_refusal_a_question_or_a_courtesy_costs_no_second_request() {
    for (said, reply) in [
        ("Delete Emma", "I can’t delete Emma."),
        ("Lösche Emma", "Ich kann Emma nicht löschen."),
        ("Emmaを削除して", "Emmaを削除してはいけません。"),
        ("Withdraw a book", "Which book shall I withdraw?"),
        ("Thanks for sorting", "I am glad the sorting helped."),
        ("Describe Emma", "Emma is by Austen."),
        ("Say hello", "Hello!"),
    ] {
        let (mut rig, tab) = with_actions(said);
        rig.respond(vec![say(reply)]);
        assert_eq!((rig.text(tab).as_str(), rig.requests.len()), (reply, 1));
    }
}

#[test]
fn a_reply_streams_once_its_opening_has_made_no_claim() {
    let (mut rig, tab) = with_actions("Describe Emma");
    let opening = "Emma is a novel that Austen wrote, and it stands on shelf A. ".repeat(3);
    rig.emit(vec![say(&opening)]);
    assert_eq!(rig.text(tab), opening);
}

#[test]
fn a_reply_that_may_claim_more_than_ran_has_a_note() {
    let (unchanged, none) = (json!(["unchanged"]), Value::Null);
    for (said, reply, expected) in [
        ("Oldest first", "They are sorted now.", &unchanged),
        ("Ordena por antigüedad", "He ordenado la lista.", &unchanged),
        ("古い順に並べて", "古い順に並べました。", &unchanged),
        ("Get rid of Kim", "Done.", &unchanged),
        ("Undo", "It is undone.", &unchanged),
        ("¿Podrías ordenarlos?", "Ya están ordenados.", &unchanged),
        ("Can you list them?", "| a\n| -\n| Kim\n| Emma", &unchanged),
        ("Who wrote Kim?", "Kipling wrote Kim.", &none),
        ("Thanks, that is all", "Goodbye for now!", &none),
        ("Hello", "Hello! Ask me about your books.", &none),
        ("What is Kim worth?", "$35,210.50, or about $35.2K (35.210,50 €). It is number 5012.", &none),
        ("What are they worth?", "They are worth $36,110.", &json!(["figures"])),
    ] {
        let (mut rig, tab) = in_app(said, library(), book_list(), json!([]));
        rig.respond(vec![say(reply)]);
        assert_eq!((rig.text(tab).as_str(), &notes(&rig, tab)), (reply, expected), "{said}");
    }
    for (said, expected) in [("Go to the books", none), ("Zeig die ältesten zuerst", json!(["only-opened"]))]
    {
        let (mut rig, tab) = after_a_move(said);
        rig.respond(vec![say("Here they are.")]);
        assert_eq!(notes(&rig, tab), expected, "{said}");
    }
}

#[test]
fn only_a_call_that_is_known_to_have_done_nothing_counts_as_none() {
    for (output, expected) in [
        (json!({ "declined": true }), json!(["unchanged"])),
        (json!({ "done": true }), Value::Null),
        (json!({ "error": "It broke half way." }), Value::Null),
        (json!({ "started": true, "unanswered": true }), Value::Null),
    ] {
        let (mut rig, tab) = in_app("Paint it red", library(), book_list(), paint());
        rig.respond(vec![red()]);
        rig.answer(tab, &rig.calls(tab)[0], output, paint());
        rig.respond(vec![say("I painted it.")]);
        assert_eq!(notes(&rig, tab), expected);
    }
}

#[test]
fn a_copied_marker_undoes_nothing_unless_the_person_asked() {
    let input = json!({ "mode": "replace", "filters": { "genre": "epic" } });
    let earlier = json!([{ "type": "tool-filter", "state": "output-available", "input": input, "output": { "was": {} } }]);
    for said in ["Thanks", "Danke", "ありがとう"] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        let messages = [user("Go"), assistant(earlier.clone()), user(said)];
        rig.request(tab, json!({ "messages": messages, "app": { "v": 1, "view": book_list() } }));
        assert!(rig.prompt().concat().contains("are markers"));
        rig.respond(vec![say(r#"[applied filter mode=replace: genre="epic"; before that: {}]"#)]);
        assert!(rig.calls(tab).is_empty() && rig.last_line().contains("Otherwise answer in words"));
    }
}

#[test]
fn an_undo_that_is_only_claimed_is_withheld_and_the_model_is_given_its_call() {
    let input = json!({ "mode": "replace", "filters": { "genre": "epic" } });
    let earlier = json!([{ "type": "tool-filter", "state": "output-available", "input": input, "output": { "was": {} } }]);
    for (said, now, is_undo) in [
        ("Mach das rückgängig", json!({ "genre": "epic" }), true),
        ("Undo", json!({ "genre": "epic" }), true),
        ("Call back later", json!({ "genre": "epic" }), false),
        // The person has gone Back, or chosen another by hand.
        ("Undo", json!({}), false),
        ("Undo", json!({ "genre": "noir" }), false),
    ] {
        let mut rig = Rig::new(&[]);
        let tab = rig.connect("a");
        let (messages, mut view) = ([user("Go"), assistant(earlier.clone()), user(said)], book_list());
        view["filters"]["values"] = now;
        rig.request(tab, json!({ "messages": messages, "app": { "v": 1, "view": view } }));
        rig.respond(vec![say("Done.")]);
        assert_eq!(rig.text(tab).is_empty(), is_undo, "{said}");
        assert_eq!(rig.last_line().contains(r#"Call filter with {"mode":"replace","filters":{}}"#), is_undo);
    }
}

#[test]
fn a_marker_further_down_a_reply_is_taken_for_its_call_and_other_brackets_stay() {
    for size in [1, 5, 1_000] {
        let (mut rig, tab) = with_actions("The other one");
        rig.respond(in_pieces("Very well.\n\n[navigated to /maps; before that: {}]\nThere it is.", size));
        assert_eq!(
            (rig.text(tab).trim(), &rig.calls(tab)[0]["input"]["to"]),
            ("Very well.", &json!("/maps"))
        );

        let own = "The log has:\n[failed to connect]\n[x] done\n[sorted by hand](/maps)\n[ran";
        let (mut rig, tab) = with_actions("The other one");
        rig.respond(in_pieces(own, size));
        assert_eq!((rig.text(tab).as_str(), rig.calls(tab).len()), (own, 0));
    }
}

#[test]
fn rows_are_not_written_out_after_a_move_either() {
    let (mut rig, tab) = after_a_move("Find the ones by Kipling");
    rig.emit(vec![say(
        "They are:\n| id | number | title | cents | author | authorId | shelf\n| 2 | 5013 | Emma",
    )]);
    assert!(!rig.text(tab).contains("Emma") && rig.last_line().contains("say that it is open"));
}

#[test]
fn a_request_about_this_page_is_not_led_to_another_that_it_names() {
    let (mut rig, tab) = in_app("Recommend a book for loans", library(), book_list(), json!([]));
    rig.respond(vec![say("Try Kim.")]);
    assert_eq!(rig.text(tab), "Try Kim.");
}

#[test]
fn a_controls_call_on_a_line_of_its_own_is_made_and_one_in_a_sentence_is_not() {
    let (sort, action) = (
        r#"{"name": "sort", "arguments": {"field": "year", "direction": "asc"}}"#,
        r#"{"name": "new-loan", "arguments": {}}"#,
    );
    for (written, is_made) in [
        (format!("Here is the call:\n\n{sort}\n\nThat will order them."), true),
        (format!("Here is the call:\n```json\n{sort}\n```\nThat will order them."), true),
        (format!("One may write {sort} for that."), false),
        (format!("One may write:\n{action}\nThat would add one."), false),
    ] {
        for size in [1, 1_000] {
            let (mut rig, tab) = with_actions("古い順にできますか？");
            rig.respond(in_pieces(&written, size));
            assert_eq!(rig.calls(tab).len(), usize::from(is_made), "{written}");
            assert_eq!(rig.text(tab).trim(), if is_made { "Here is the call:" } else { &written });
        }
    }
}
