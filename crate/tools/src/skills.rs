//! A domain's rules and tools, from `skills/<name>/SKILL.md`.

const FILES: &[&str] = include!(concat!(env!("OUT_DIR"), "/skills.rs"));

#[derive(Clone, Copy)]
pub struct Skill {
    pub name: &'static str,
    /// Its one line in the system prompt.
    pub description: &'static str,
    tools: &'static str,
    body: &'static str,
    /// Lines of `request -> call`, from under the heading "Examples". A very small model gets these for rules.
    pub examples: &'static str,
}

impl Skill {
    /// Loaded from the start.
    pub const ALWAYS: &str = "inspect";

    fn parse(file: &'static str) -> Skill {
        let (head, body) = file.split_once("\n---\n").expect("a skill has front matter");
        let field = |key| head.lines().find_map(|line| line.strip_prefix(key)).expect("a skill has its keys").trim();
        let (body, examples) = body.split_once("## Examples").unwrap_or((body, ""));
        let (body, examples) = (body.trim(), examples.trim());
        Skill { name: field("name:"), description: field("description:"), tools: field("tools:"), body, examples }
    }

    pub fn tools(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.tools.trim_matches(['[', ']']).split(',').map(str::trim)
    }

    /// What the model reads when it loads the skill. `brief` is for a small window.
    pub fn rules(&self, brief: bool) -> String {
        match self.name {
            "processing" => self.body.to_owned() + &crate::processing::listing(brief),
            _ => self.body.to_owned(),
        }
    }
}

pub fn skills() -> impl Iterator<Item = Skill> {
    FILES.iter().copied().map(Skill::parse)
}

/// `None` for the tools of the conversation itself.
pub fn skill_of(tool: &str) -> Option<Skill> {
    skills().find(|skill| skill.tools().any(|name| name == tool))
}
