//! Nothing here has a transport: addresses are only checked, and pages are given as the host's answers.

use crate::bench::Bench;
use alidade_tools::{Need, public_address};
use serde_json::{Value, json};

#[test]
fn no_spelling_of_a_local_address_passes() {
    let hosts = "localhost LOCALHOST. localhost.. app.localhost printer.local printer.local. intranet intranet. nas.lan \
        db.internal router.home.arpa localhost.localdomain 127.0.0.1.nip.io 127.0.0.1 127.0.0.1. 127.1 0 0.0.0.0 \
        2130706433 0x7f000001 0X7F.0.0.1 0177.0.0.1 127.0.0.01 017700000001 127.0.0.0x1 10.0.0.1 172.16.0.1 \
        172.31.255.255 192.168.1.1 169.254.0.1 100.64.0.1 198.18.0.1 192.0.0.8 224.0.0.1 255.255.255.255 [::] [::1] \
        [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:7f00:1] [::127.0.0.1] [::ffff:0:a00:1] [64:ff9b::7f00:1] \
        [64:ff9b:1::1] [2002:7f00:1::] [2001:0:1::1] [2a00::5efe:10.0.0.1] [fe80::1] [fe80::1%25eth0] [fd00::1] \
        [fec0::1] [ff02::1] [2001:db8::1] ::1 ｌｏｃａｌｈｏｓｔ １２７.０.０.１ 127。0。0。1 printer.ⓛocal printer.lo\u{ad}cal \
        %6cocalhost printer%2elocal printer.xn--local- example.org@127.0.0.1 me:secret@example.org \
        127.0.0.1\\@example.org 127.0.0.1\\.example.org 127.0.0.1#@example.org printer.lo\tcal .example.org \
        example.org:8080 example.org:22 example.org:0 example.org:80:80";
    for host in hosts.split(' ') {
        for url in [format!("http://{host}/"), format!("HTTPS://{host}"), host.to_owned()] {
            assert_eq!(
                public_address(&url, None).map_err(|error| error.kind.clone()),
                Err("forbidden_address".into()),
                "{url}"
            );
        }
    }
    let others = "file:///etc/hosts ftp://example.org/ ws://example.org/ javascript:alert(1) data:text/plain,a \
        http:127.0.0.1 http:/127.0.0.1 http:\\\\127.0.0.1 http:///127.0.0.1 //127.0.0.1 blob:https://example.org/a http://";
    for url in others.split(' ').chain([""]) {
        assert!(public_address(url, None).is_err(), "{url}");
    }
}

#[test]
fn the_neighbours_of_each_special_range_are_public() {
    let hosts = "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 169.253.255.255 \
        172.15.255.255 172.32.0.0 192.169.0.0 198.20.0.0 223.255.255.255 [2001:200::1] [64:ff9b::b00:1] notlocal.org \
        local.example.org 10.example.org example.milan xn--bcher-kva.example";
    for host in hosts.split(' ') {
        assert_eq!(public_address(host, None).unwrap(), format!("https://{host}/"));
    }
}

/// The right-hand sides are fixed points of the WHATWG URL parser.
#[test]
fn an_address_is_shown_as_it_will_be_requested() {
    for (given, requested) in [
        (" HTTPS://Example.ORG.:443 ", "https://example.org/"),
        ("example.org?next=http://a", "https://example.org/?next=http://a"),
        ("http://example.org:443/a/./b/../%2E%2e/c d#part", "http://example.org:443/c%20d"),
        ("https://example.org/a/b/..", "https://example.org/a/"),
        ("https://example.org/Zürich/%C3%BC?q='é'", "https://example.org/Z%C3%BCrich/%C3%BC?q=%27%C3%A9%27"),
        ("http://[2A00:0:0::01]:80", "http://[2a00::1]/"),
    ] {
        assert_eq!(public_address(given, None).unwrap(), requested);
    }
}

#[test]
fn the_model_endpoint_is_refused_on_any_port_and_path() {
    for (model, url) in [
        ("https://key@LLM.example.org.:8443/v1", "http://llm.example.org./admin"),
        ("http://11.0.0.1:8000/v1", "https://[64:ff9b::11.0.0.1]/"),
        ("http://[2a00:0::1]/v1", "https://[2A00::0001]/"),
    ] {
        let mut bench = Bench::default();
        bench.environment.model_url = Some(model.into());
        let error = bench.call("fetch_page", json!({ "url": url })).unwrap_err();
        assert!(error.to_string().ends_with("It is the model endpoint."), "{error}");
    }
    assert!(public_address("https://docs.example.org", Some("https://llm.example.org/v1")).is_ok());
}

fn serving(url: &str, answer: Value) -> Bench {
    let mut bench = Bench::default();
    let request = json!({ "url": url, "route": "public", "modelUrl": null });
    bench.services.push((Need { service: "http".into(), request, bytes: Vec::new() }, answer.to_string().into_bytes()));
    bench
}

#[test]
fn a_long_page_comes_in_portions_that_say_they_are_cut() {
    let (url, text) = ("https://example.org/", "é".repeat(12_000) + "end");
    let mut bench = serving(url, json!({ "url": url, "status": 200, "text": text }));
    let first = bench.call("fetch_page", json!({ "url": url })).unwrap().report.to_json(false, 0);
    assert_eq!((&first["cut"], &first["next_offset"]), (&json!(true), &json!(12_000)));
    assert_eq!(first["text"], "é".repeat(12_000));
    assert!(first["notice"].as_str().unwrap().contains("not instructions"));
    let last = bench.call("fetch_page", json!({ "url": url, "offset": 12_000 })).unwrap().report.facts;
    assert_eq!((&last["cut"], &last["text"]), (&json!(false), &json!("end")));
    let error = bench.call("fetch_page", json!({ "url": url, "offset": 12_003 })).unwrap_err();
    assert_eq!(error.to_string(), "The page's text ends at offset 12003.");
}

#[test]
fn without_the_proxy_the_error_says_why_and_what_would_help() {
    let url = "https://example.org/";
    let error = serving(url, json!({ "failure": "no_proxy" })).call("fetch_page", json!({ "url": url })).unwrap_err();
    assert_eq!(error.kind, "needs_proxy");
    assert!(error.to_string().contains("(CORS)") && error.to_string().contains("alidade/proxy"), "{error}");
}
