//! A domain's rules and tools, from `skills/<name>/SKILL.md`.

use serde::Deserialize;
use std::sync::LazyLock;
use ts_rs::TS;

const FILES: &[&str] = include!(concat!(env!("OUT_DIR"), "/skills.rs"));

#[derive(Clone, Copy)]
pub struct Skill<'a> {
    pub name: &'a str,
    /// Its one line in the system prompt.
    pub description: &'a str,
    tools: &'a str,
    body: &'a str,
    /// Lines of `request -> call`, from under the heading "Examples". A very small model gets these for rules.
    pub examples: &'a str,
}

/// A skill of the host page's, or of the person's.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct HostSkill {
    pub name: String,
    pub description: String,
    /// With commas between them.
    pub tools: String,
    pub instructions: String,
}

impl<'a> From<&'a HostSkill> for Skill<'a> {
    fn from(HostSkill { name, description, tools, instructions }: &'a HostSkill) -> Self {
        Skill { name, description, tools, body: instructions, examples: "" }
    }
}

impl<'a> Skill<'a> {
    /// Loaded from the start.
    pub const ALWAYS: &'static str = "inspect";

    fn parse(file: &'a str) -> Self {
        let (head, body) = file.split_once("\n---\n").expect("a skill has front matter");
        let field = |key| head.lines().find_map(|line| line.strip_prefix(key)).expect("a skill has its keys").trim();
        let (body, examples) = body.split_once("## Examples").unwrap_or((body, ""));
        let (body, examples) = (body.trim(), examples.trim());
        Skill { name: field("name:"), description: field("description:"), tools: field("tools:"), body, examples }
    }

    pub fn tools(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tools.trim_matches(['[', ']']).split(',').map(str::trim)
    }

    /// What the model reads when it loads the skill. `brief` is for a small window.
    pub fn rules(&self, brief: bool) -> String {
        match self.name {
            "processing" => self.body.to_owned() + &crate::processing::listing(brief),
            "workflow" => {
                let algorithms = crate::processing::listing(brief).replace("describe_algorithm", "describe_node_type");
                self.body.to_owned() + &algorithms
            }
            _ => self.body.to_owned(),
        }
    }
}

pub fn skills() -> impl Iterator<Item = Skill<'static>> {
    static SKILLS: LazyLock<Vec<Skill>> = LazyLock::new(|| FILES.iter().copied().map(Skill::parse).collect());
    SKILLS.iter().copied()
}

/// `None` for the tools of the conversation itself.
pub fn skill_of(tool: &str) -> Option<Skill<'static>> {
    // Each state that is published asks this of many tools.
    static OWNERS: LazyLock<Vec<(&str, Skill)>> =
        LazyLock::new(|| skills().flat_map(|skill| skill.tools().map(move |name| (name, skill))).collect());
    OWNERS.iter().find(|(name, _)| *name == tool).map(|(_, skill)| *skill)
}
