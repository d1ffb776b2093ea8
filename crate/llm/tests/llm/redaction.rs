use crate::support::seeded;
use alidade_llm::redact;
use proptest::prelude::*;
use serde_json::{Value, json};

#[test]
fn secrets_are_replaced_in_text_and_in_json_at_any_depth() {
    // Put together here, so that no scanner takes this file for a leak.
    let random = "Zx9Qw3Er7Ty1Ui5Op2As6Df8Gh4Jk0LmNb3Vc";
    let keys = ["sk-", "sk-ant-api03-", "ghp_", "AIza", "gsk_", "pk.eyJ1.", "eyJhbGci.eyJzdWIi."];
    let keys = keys.map(|prefix| ("use @ now.", format!("{prefix}{random}")));
    let others = [
        ("id\n@.", format!("AKIA{}", "J7".repeat(8))),
        ("Authorization: Bearer @", random.into()),
        ("postgres://gis:@@db.example.com/x", "p4ss".into()),
        ("host=db password=@ port=5432", "hunter2".into()),
        ("DB_PASSWORD: '@'", "two words".into()),
        ("{\"apiKey\": \"@\", \"n\": 1}", "a\\\"b".into()),
        ("https://example.com/tiles?key=@&z=3", random.into()),
        ("a @ b", format!("-----BEGIN RSA {0} KEY-----\n{random}\n-----END RSA {0} KEY-----", "PRIVATE")),
    ];
    for (template, secret) in keys.into_iter().chain(others) {
        let [mut text, mut expected] = [&*secret, "[redacted]"].map(|value| template.replacen('@', value, 1));
        for _ in 0..3 {
            assert_eq!(redact(&text), expected);
            assert_eq!(redact(&expected), expected);
            [text, expected] = [text, expected].map(|inner| json!({ "note": inner }).to_string());
        }
    }
}

#[test]
fn gis_data_is_left_alone() {
    for text in [
        "550e8400-e29b-41d4-a716-446655440000 8928308280fffff ChIJN1t_tDeuEmsRUsoyG83frY4",
        "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
        "POLYGON((10.1 59.2, 10.3 59.4)) 0101000020E6100000000000000000F03F",
        "sk-bratislava-districts-2024 task-0123456789abcdef0123456789 hf_antenna_sites_by_region_and_year_2024",
        r#"{"key":"amenity","s2_token":"89c25a31b3f4a5c1","PWD":"Zone 4","password":"text","secret":null,"name":"Secret Cove"}"#,
        "https://example.com:8080/wms?key=highway&at=a@b ASIA Bearer Creek, the bearer of news",
    ] {
        assert_eq!(redact(text), text);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn json_stays_valid(texts in ["(password|pwd=|Bearer |://|-----BEGIN PRIVATE KEY|-----END|[\"'\\\\:=@ ,\n\u{1}aé1]){0,8}"; 3]) {
        let text = json!({ &texts[0]: texts[1], "list": [texts[2], 1, texts[0]] }).to_string();
        let redacted = redact(&text);
        prop_assert!(serde_json::from_str::<Value>(&redacted).is_ok(), "{text} became {redacted}");
    }
}
