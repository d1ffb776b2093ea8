//! The search engines. Each gives a list of `{title, url, snippet}`.

use super::address::{escape, host_of};
use super::http::{self, Page, Route};
use crate::Job;
use alidade_message::{Result, bail, error};
use serde_json::{Value, json};

const MOST_RESULTS: usize = 8;

pub fn searxng(job: &mut Job, server: &str, query: &str) -> Result<Value> {
    let server = server.trim_end_matches('/');
    let server = server.strip_suffix("/search").filter(|rest| !rest.ends_with('/')).unwrap_or(server);
    let page = http::get(job, &format!("{server}/search?q={}&format=json", escape(query)), Route::Configured)?;
    if page.status == 403 {
        bail!("http_status", "The SearXNG server refused. Its settings.yml has to list json under search.formats.");
    }
    Ok(results(items(&parse(page)?["results"]), "url", "content"))
}

pub fn duckduckgo(job: &mut Job, query: &str) -> Result<Value> {
    let url = format!("https://html.duckduckgo.com/html/?q={}", escape(query));
    let found = http::get(job, &url, Route::Proxied)?.successful()?.extract(job, "results")?;
    if items(&found).is_empty() {
        bail!("network", "DuckDuckGo gave no results. It does that when it takes a request for a robot's.");
    }
    Ok(results(items(&found), "url", "snippet"))
}

pub fn wikipedia(job: &mut Job, query: &str) -> Result<Value> {
    let url = format!(
        "https://en.wikipedia.org/w/api.php?action=query&format=json&formatversion=2&origin=*&generator=search\
         &prop=extracts%7Cinfo&inprop=url&exintro=1&explaintext=1&exchars=400&gsrlimit={MOST_RESULTS}&gsrsearch={}",
        escape(query)
    );
    let answer = parse(http::get(job, &url, Route::Public)?)?;
    if let Some(words) = answer["error"]["info"].as_str() {
        return Err(error!("network", "Wikipedia could not search.").with_server(words));
    }
    // Pages come in the order of their ids, each with its rank.
    let pages = items(&answer["query"]["pages"]);
    let ranked = (1..=pages.len()).filter_map(|rank| pages.iter().find(|page| page["index"] == rank));
    Ok(results(&ranked.cloned().collect::<Vec<_>>(), "fullurl", "extract"))
}

fn parse(page: Page) -> Result<Value> {
    let page = page.successful()?;
    serde_json::from_str(&page.text)
        .map_err(|_| error!("network", "{host} did not answer with search results.", host = host_of(&page.url)))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn results(items: &[Value], url: &str, snippet: &str) -> Value {
    let start = |text: &Value, most| text.as_str().unwrap_or_default().trim().chars().take(most).collect::<String>();
    let is_link = |url: &str| url.len() <= 1000 && (url.starts_with("https://") || url.starts_with("http://"));
    let linked = items.iter().filter(|item| item[url].as_str().is_some_and(is_link));
    let result = |item: &Value| {
        let (title, snippet) = (start(&item["title"], 150), start(&item[snippet], 400));
        json!({ "title": title, "url": item[url], "snippet": snippet })
    };
    linked.take(MOST_RESULTS).map(result).collect()
}
