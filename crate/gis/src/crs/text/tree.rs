//! The syntax that all versions of WKT share: `KEYWORD["text", 1.5, word, INNER[...]]`.

use super::unreadable;
use alidade_message::Result;

const DEEPEST: usize = 16;

pub struct Node {
    /// In capitals.
    pub keyword: String,
    /// Texts, numbers and bare words, in their order.
    values: Vec<String>,
    pub children: Vec<Node>,
}

impl Node {
    /// The nodes of a text. Esri puts a vertical system after the horizontal one.
    pub fn parse(mut text: &str) -> Result<Vec<Node>> {
        Ok(Node::contents(String::new(), &mut text, 0)?.children)
    }

    fn contents(keyword: String, rest: &mut &str, depth: usize) -> Result<Node> {
        let mut node = Node { keyword, values: Vec::new(), children: Vec::new() };
        loop {
            *rest = rest.trim_start_matches(|letter: char| letter == ',' || letter.is_whitespace());
            match rest.chars().next() {
                None | Some(']' | ')') if depth == 0 => return Ok(node),
                None => return Err(unreadable("it ends too soon")),
                Some(']' | ')') => {
                    *rest = &rest[1..];
                    return Ok(node);
                }
                Some('"') => node.values.push(quoted(rest)?),
                Some(_) => {
                    let (word, after) = rest.split_at(rest.find([',', '[', '(', ']', ')', '"']).unwrap_or(rest.len()));
                    *rest = after.strip_prefix(['[', '(']).unwrap_or(after);
                    if rest.len() == after.len() {
                        node.values.push(word.trim().into());
                    } else if depth == DEEPEST {
                        return Err(unreadable("it is nested too deeply"));
                    } else {
                        node.children.push(Node::contents(word.trim().to_ascii_uppercase(), rest, depth + 1)?);
                    }
                }
            }
        }
    }

    pub fn is(&self, keywords: &[&str]) -> bool {
        keywords.contains(&&*self.keyword)
    }

    pub fn all<'a>(&'a self, keywords: &[&str]) -> impl Iterator<Item = &'a Node> {
        self.children.iter().filter(|child| child.is(keywords))
    }

    pub fn child(&self, keywords: &[&str]) -> Option<&Node> {
        self.children.iter().find(|child| child.is(keywords))
    }

    pub fn require(&self, keywords: &[&str]) -> Result<&Node> {
        self.child(keywords).ok_or_else(|| unreadable(&format!("{} has no {}", self.keyword, keywords[0])))
    }

    pub fn text(&self, index: usize) -> &str {
        self.values.get(index).map_or("", String::as_str)
    }

    pub fn number(&self, index: usize) -> Result<f64> {
        let number = self.text(index).parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| unreadable(&format!("{} lacks a number", self.keyword)))
    }

    pub fn numbers(&self) -> Result<Vec<f64>> {
        (0..self.values.len()).map(|index| self.number(index)).collect()
    }
}

fn quoted(rest: &mut &str) -> Result<String> {
    let mut text = String::new();
    while let Some(inside) = rest.strip_prefix('"') {
        let (part, after) = inside.split_once('"').ok_or_else(|| unreadable("it ends too soon"))?;
        text.push_str(part);
        *rest = after;
        if after.starts_with('"') {
            text.push('"');
        }
    }
    Ok(text)
}
