//! Whatever the person can do, the agent can do through a tool, and the reverse.

use alidade_tools::{Safety, all_tools, find_any, find_tool, skills};
use std::fs;
use std::path::Path;

/// Tools whose work the person does by another call.
const DONE_THROUGH: &[(&str, &str)] = &[("import_url", "download_file")];

/// The library's own jobs that the interface starts. The agent's files come attached to a message, or by `import_url`.
const FOR_FILES: &[&str] = &["add_sample_workflow", "download_file", "import_files", "preview_files"];

/// Every quoted word in the editor's code. The chat is left out, since it only shows the agent's calls.
fn words_of_the_interface() -> Vec<String> {
    fn read(path: &Path, words: &mut Vec<String>) {
        if path.is_file() {
            let source = fs::read_to_string(path).unwrap();
            let code = source.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
            words.extend(code.flat_map(|line| line.split('"').skip(1).step_by(2)).map(str::to_owned));
        } else if !path.ends_with("chat") {
            fs::read_dir(path).unwrap().for_each(|entry| read(&entry.unwrap().path(), words));
        }
    }
    let (web, mut words) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web"), Vec::new());
    read(&web.join("src/elements"), &mut words);
    read(&web.join("editor/src"), &mut words);
    words
}

#[test]
fn the_person_can_make_every_edit_that_the_agent_can() {
    let words = words_of_the_interface();
    let is_called = |tool: &str| words.iter().any(|word| word == tool);
    let is_done = |tool: &str| DONE_THROUGH.iter().any(|&(done, through)| done == tool && is_called(through));
    let writing = all_tools().filter(|tool| tool.safety != Safety::Read).map(|tool| tool.name);
    let lacking: Vec<&str> = writing.filter(|tool| !is_called(tool) && !is_done(tool)).collect();
    assert!(lacking.is_empty(), "These tools have no interface: {lacking:?}");
}

#[test]
fn the_agent_is_offered_every_tool_that_the_interface_calls() {
    let words = words_of_the_interface();
    let called: Vec<&str> = words.iter().map(String::as_str).filter(|word| find_any(word).is_ok()).collect();
    assert!(called.contains(&"run_sql"), "the calls were not found");
    for tool in called.into_iter().filter(|tool| !FOR_FILES.contains(tool)) {
        let is_offered = find_tool(tool).is_some() && skills().any(|skill| skill.tools().any(|name| name == tool));
        assert!(is_offered, "The interface calls {tool}, which no skill offers");
    }
}
