use super::*;
use serde_json::json;

/// As the validator sees it: a value that had to be mended was not valid.
fn check(schema: Value, value: Value) -> Result<(), Refusal> {
    let mended = mended(schema, value.clone())?;
    if mended == value { Ok(()) } else { Err(Refusal::Invalid("It was mended.".to_owned())) }
}

fn mended(schema: Value, mut value: Value) -> Result<Value, Refusal> {
    Schema::new(schema).map_err(Refusal::Unusable)?.check(&mut value).map(|()| value)
}

fn faults(schema: Value, value: Value) -> String {
    match check(schema, value) {
        Err(Refusal::Invalid(faults)) => faults,
        other => panic!("expected faults, got {other:?}"),
    }
}

#[test]
#[ignore = "needs LENDHAND_SHARED"]
fn agrees_with_the_json_schema_test_suite() {
    let shared = std::env::var_os("LENDHAND_SHARED").expect("LENDHAND_SHARED is not set");
    let drafts = [
        ("draft7", "http://json-schema.org/draft-07/schema#"),
        ("draft2020-12", "https://json-schema.org/draft/2020-12/schema"),
    ];
    let (mut agreed, mut remote, mut wrong) = (0, 0, Vec::new());
    for (folder, uri) in drafts {
        for file in
            std::fs::read_dir(std::path::Path::new(&shared).join("json-schema-suite").join(folder)).unwrap()
        {
            let groups: Vec<Value> =
                serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
            for group in groups {
                let mut schema = group["schema"].clone();
                if let Value::Object(root) = &mut schema {
                    root.entry("$schema").or_insert(uri.into());
                }
                let needs_remote = schema.to_string().contains("localhost:1234");
                for case in group["tests"].as_array().unwrap() {
                    match check(schema.clone(), case["data"].clone()) {
                        Err(Refusal::Unusable(_)) if needs_remote => remote += 1,
                        Ok(()) if case["valid"] == true => agreed += 1,
                        Err(Refusal::Invalid(faults)) if case["valid"] == false && !faults.is_empty() => {
                            agreed += 1
                        }
                        _ if schema["$schema"].to_string().contains("localhost:1234") => remote += 1,
                        other => wrong.push(format!(
                            "{folder} {} {}: {other:?}",
                            group["description"], case["description"]
                        )),
                    }
                }
            }
        }
    }
    println!("{agreed} cases agree; {remote} need a remote schema");
    assert_eq!(wrong, Vec::<String>::new());
    assert!(agreed > 2000 && remote < 30, "{agreed} agreed, {remote} remote");
}

#[test]
fn a_fault_names_the_path_and_every_allowed_value() {
    let schema =
        json!({ "properties": { "a": { "items": { "enum": ["n", "e", "s", "w", "up", "down"] } } } });
    assert_eq!(
        faults(schema, json!({ "a": ["n", "x"] })),
        r#"- at /a/1: "x" is not allowed. Allowed values: ["n","e","s","w","up","down"]"#
    );
}

#[test]
fn unions_missing_and_unknown_properties_list_their_choices() {
    let union = faults(json!({ "anyOf": [{ "const": "one" }, { "enum": ["two", "three"] }] }), json!("x"));
    assert!(["one", "two", "three"].iter().all(|value| union.contains(value)), "{union}");
    let object = json!({ "properties": { "size": { "enum": ["s", "l"] } }, "required": ["size"], "additionalProperties": false });
    let told = faults(object, json!({ "colour": 1 }));
    assert!(
        told.contains(r#"Allowed properties: ["size"]"#) && told.contains(r#"Allowed values: ["s","l"]"#),
        "{told}"
    );
}

#[test]
fn a_tuple_without_a_named_draft_is_read_as_draft_7() {
    let schema = json!({ "items": [{ "type": "string" }, { "type": "number" }] });
    assert_eq!(check(schema.clone(), json!(["a", 1])), Ok(()));
    assert!(faults(schema, json!(["a", "b"])).contains("at /1"));
}

#[test]
fn runaway_schemas_are_unusable() {
    let chain = |length: usize, link: fn(Value) -> Value| {
        let mut defs: serde_json::Map<_, _> = (0..length)
            .map(|n| (format!("d{n}"), link(json!({ "$ref": format!("#/$defs/d{}", n + 1) }))))
            .collect();
        defs.insert(format!("d{length}"), json!({}));
        json!({ "$defs": defs, "$ref": "#/$defs/d0" })
    };
    for schema in [
        json!({ "$ref": "#" }),
        json!({ "allOf": [{ "$ref": "#" }] }),
        json!({ "$ref": "https://example.invalid/schema.json" }),
        json!({ "$ref": "#/$defs/missing" }),
        json!({ "type": "text" }),
        json!({ "pattern": "(" }),
        json!({ "pattern": "((a{999}){999}){999}" }),
        chain(40, |next| json!({ "allOf": [next, next] })),
        chain(3000, |next| next),
    ] {
        let result = check(schema.clone(), json!("a"));
        assert!(matches!(result, Err(Refusal::Unusable(_))), "{}: {result:?}", clip(&schema.to_string(), 80));
    }
}

#[test]
fn a_backtracking_pattern_gives_up_and_refuses_the_value() {
    for pattern in ["^(a+)+$", r"^(a*)*\1b$", "^(?=(a+)+$)"] {
        faults(json!({ "pattern": pattern }), json!("a".repeat(64) + "!"));
    }
}

#[test]
fn a_recursive_schema_checks_a_tree() {
    let schema = json!({ "properties": { "n": { "type": "number" }, "kids": { "items": { "$ref": "#" } } } });
    assert!(faults(schema, json!({ "kids": [{ "kids": [{ "n": "x" }] }] })).contains("at /kids/0/kids/0/n"));
}

#[test]
fn a_wrapped_schema_keeps_its_meaning() {
    let union = json!({ "anyOf": [{ "$ref": "#/$defs/n" }, { "type": "array", "items": { "$ref": "#" } }], "$defs": { "n": { "type": "number" } } });
    let Shape::Wrapped(wrapped) = Schema::new(union).unwrap().portable() else { panic!("not wrapped") };
    assert_eq!(check(wrapped.clone(), json!({ "input": [1, [2]] })), Ok(()));
    assert!(faults(wrapped, json!({ "input": [1, ["x"]] })).contains("/input/1"));
}

#[test]
fn arrays_and_names_that_providers_refuse_are_reshaped() {
    let shown = |properties: Value| {
        Schema::new(json!({ "type": "object", "properties": properties })).unwrap().portable()
    };
    let tidy = json!({ "a": { "type": "array", "items": {} }, "b": { "items": {}, "prefixItems": [true] } });
    assert_eq!(
        shown(json!({ "a": { "type": "array", "maxItems": 8000 }, "b": { "items": [true] } })),
        Shape::Adjusted(json!({ "type": "object", "properties": tidy }))
    );
    assert!(matches!(shown(json!({ "first name": {} })), Shape::Wrapped(_)));
}

#[test]
fn a_value_of_the_wrong_type_is_mended_where_it_has_one_reading() {
    let kind = |name: &str| json!({ "type": name });
    let list = json!({ "type": "array", "items": kind("integer") });
    for (rule, given, right) in [
        (kind("integer"), json!(" 5 "), json!(5)),
        (kind("integer"), json!("5.0"), json!(5)),
        (kind("number"), json!("-1.5"), json!(-1.5)),
        (kind("boolean"), json!("True"), json!(true)),
        (kind("string"), json!(7), json!("7")),
        (list.clone(), json!(r#"[1, "2"]"#), json!([1, 2])),
        (list.clone(), json!("3"), json!([3])),
        (
            json!({ "properties": { "n": list } , "type": "object" }),
            json!(r#"{"n":"[\"1\"]"}"#),
            json!({ "n": [1] }),
        ),
        (json!({ "enum": [1, 2] }), json!("2"), json!(2)),
        (json!({ "type": "string", "enum": ["late", "open"] }), json!("Late"), json!("late")),
        (json!({ "anyOf": [kind("integer"), kind("null")] }), json!("5"), json!(5)),
        (json!({ "$ref": "#/$defs/n" }), json!("5"), json!(5)),
        // What the schema allows is left alone.
        (json!({ "type": ["string", "integer"] }), json!("5"), json!("5")),
        (json!({ "anyOf": [kind("boolean"), kind("string")] }), json!("true"), json!("true")),
        (json!({ "type": ["integer", "null"] }), Value::Null, Value::Null),
        (json!({}), json!("[1]"), json!("[1]")),
    ] {
        // `b` always needs a mend, so that the value beside it is looked at.
        let schema =
            json!({ "properties": { "a/~": rule, "b": kind("integer") }, "$defs": { "n": kind("integer") } });
        assert_eq!(
            mended(schema, json!({ "a/~": given, "b": null })),
            Ok(json!({ "a/~": right })),
            "{rule} {given}"
        );
    }
}

#[test]
fn a_value_with_no_reading_or_several_is_refused() {
    let strings = json!({ "type": "array", "items": { "type": "string" } });
    for (rule, given) in [
        (json!({ "type": "integer" }), json!("5.5")),
        (json!({ "type": "integer" }), json!("007")),
        (json!({ "type": "integer" }), json!("1,000")),
        (json!({ "type": "integer" }), json!("123456789012345678901234567890")),
        (json!({ "type": "integer", "maximum": 4 }), json!("5")),
        (json!({ "type": "integer" }), Value::Null),
        (json!({ "type": "boolean" }), json!("yes")),
        (json!({ "type": "string" }), json!(1.10)),
        (json!({ "enum": ["ab", "AB"] }), json!("Ab")),
        (strings.clone(), json!("a, b")),
        (strings.clone(), json!("[\"a\"")),
        (strings, json!([null])),
    ] {
        let result = mended(json!({ "properties": { "a": rule }, "required": ["a"] }), json!({ "a": given }));
        assert!(matches!(result, Err(Refusal::Invalid(_))), "{rule} {given}: {result:?}");
    }
}

#[test]
fn only_the_branch_that_was_meant_decides_a_mend() {
    let branch = |name: &str, code: &str| json!({ "properties": { "kind": { "const": name }, "code": { "type": code }, "n": { "type": "integer" } } });
    let schema = json!({ "oneOf": [branch("a", "integer"), branch("b", "string")] });
    assert_eq!(
        mended(schema, json!({ "kind": "b", "code": "5", "n": "1" })),
        Ok(json!({ "kind": "b", "code": "5", "n": 1 }))
    );
}

#[test]
fn a_pattern_means_what_it_does_in_javascript() {
    for (pattern, taken, refused) in [
        (r"^[\w-.]+$", "a-b.c", "a b"),
        (r"^[+-\d]+$", "-1+", ","),
        (r"^[^]{2}$", "a\n", "a"),
        (r"^a[]?$", "a", "ab"),
        (r"^{\w+}$", "{a}", "a"),
        (r"^a{,2}]$", "a{,2}]", "aa]"),
        (r"^\_\@\e\<\z\/$", "_@e<z/", "_"),
        (r"^[[a&&b~~]+$", "[&~", "c"),
        (r"^[\b\0-\x02\cJ]$", "\n", "b"),
        (r"^\u00e9\u{1F600}\uD83D\uDE00$", "é😀😀", "é😀"),
        (r"^[\uD800-\uDBFF][\uDC00-\uDFFF]$", "😀", "a"),
        (r"^[\u0020-\uFFFF]+$", "a😀", "\t"),
        (r"^(?<x>[\w-]+)(?!\.)\:\k<x>$", "a-:a-", "a:b"),
        (r"^\p{Lu}\d$", "Ü1", "Ü١"),
    ] {
        let schema = json!({ "pattern": pattern });
        assert_eq!(check(schema.clone(), json!(taken)), Ok(()), "{pattern}");
        assert!(faults(schema, json!(refused)).contains("does not match"), "{pattern}");
    }
    let keyed = json!({ "patternProperties": { r"^[\w-.]+$": true }, "additionalProperties": false });
    assert_eq!(check(keyed, json!({ "a.b": 1 })), Ok(()));
}

#[test]
fn a_format_is_left_to_the_hosts_own_library() {
    for (keyword, name, value) in [
        ("format", "time", "10:15"),
        ("format", "uri", "https://example.test/ü"),
        ("contentEncoding", "base64", "a_-"),
    ] {
        let schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", keyword: name });
        assert_eq!(check(schema, json!(value)), Ok(()));
    }
}

#[test]
fn a_schema_may_be_as_deep_as_the_manual_says() {
    let inline =
        |levels: usize| r#"{"properties":{"a":"#.repeat(levels - 1) + "{}" + &"}}".repeat(levels - 1);
    assert_eq!(
        (Schema::parse(&inline(64)).err(), Schema::parse(&inline(65)).err()),
        (None, Some(SchemaError::TooDeep))
    );
    let chain = |levels: usize| {
        let link = |n: usize| {
            (
                n.to_string(),
                if n == levels { json!({}) } else { json!({ "$ref": format!("#/$defs/{}", n + 1) }) },
            )
        };
        Schema::new(json!({ "$ref": "#/$defs/2", "$defs": (2..=levels).map(link).collect::<Map<_, _>>() }))
            .is_ok()
    };
    assert_eq!((chain(160), chain(162)), (true, false));
}
