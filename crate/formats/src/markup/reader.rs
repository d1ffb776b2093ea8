//! XML, an element at a time. Prefixes are ignored, since files bind them wrongly or not at all.

use super::unescape;
use crate::limits;
use crate::text::{excerpt, place};
use alidade_message::{Error, Message, Result, bail, msg};
use quick_xml::Reader;
use quick_xml::events::{Event, attributes::Attributes};
use std::borrow::Cow;

const CDATA: [&str; 2] = ["<![CDATA[", "]]>"];
const COMMENT: [&str; 2] = ["<!--", "-->"];
const PROGRESS_STEP: usize = 1 << 20;

/// An element that has been entered. It is left by [`Xml::text`], by [`Xml::skip`], or when [`Xml::child`] has no more.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    /// Without its prefix.
    pub name: &'a str,
    full_name: &'a str,
    attributes: &'a str,
    is_empty: bool,
}

impl<'a> Tag<'a> {
    /// Without those that declare namespaces, and without their prefixes.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
        let mut all = Attributes::html(self.attributes, 0);
        all.with_checks(false);
        all.flatten().filter(|attribute| !attribute.key.0.starts_with("xmlns")).map(|attribute| {
            let value = match attribute.value {
                Cow::Borrowed(value) => unescape(value),
                owned => owned,
            };
            (local(attribute.key.0), value)
        })
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.attributes().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn has_prefix(self) -> bool {
        self.name.len() < self.full_name.len()
    }
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

pub struct Xml<'a> {
    text: &'a str,
    /// Of the text that is left.
    reader: Reader<&'a [u8]>,
    open: Vec<Tag<'a>>,
    has_own_entities: bool,
    progress: &'a dyn Fn(f64),
    reported: usize,
}

impl<'a> Xml<'a> {
    pub fn new(text: &'a str, progress: &'a dyn Fn(f64)) -> Self {
        let reader = lenient_reader(text);
        Xml { text, reader, open: Vec::new(), has_own_entities: false, progress, reported: 0 }
    }

    /// Enters the next child of the open element, or leaves the element if it has no more.
    pub fn child(&mut self) -> Result<Option<Tag<'a>>> {
        if self.open.pop_if(|tag| tag.is_empty).is_some() {
            return Ok(None);
        }
        loop {
            let from = self.at();
            let (length, is_empty) = match self.reader.read_event() {
                Ok(Event::Start(tag)) => (tag.name().0.len(), false),
                Ok(Event::Empty(tag)) => (tag.name().0.len(), true),
                Ok(Event::End(end)) => return self.leave(end.name().0, from).map(|()| None),
                Ok(Event::DocType(rules)) => {
                    self.has_own_entities |= rules.contains("<!ENTITY");
                    continue;
                }
                Ok(Event::Eof) if self.open.is_empty() => return Ok(None),
                Ok(Event::Eof) => return Err(self.cut_short()),
                Ok(_) => continue,
                Err(_) if !self.text[from..].contains('>') => return Err(self.cut_short()),
                Err(_) => return Err(self.damaged(from, msg!("A tag, a quote or a comment is never closed."))),
            };
            let inside = self.text.get(from + 1..self.at() - 1 - usize::from(is_empty));
            let Some((full_name, attributes)) = inside.and_then(|inside| inside.split_at_checked(length)) else {
                return Err(self.damaged(from, msg!("A tag cannot be read.")));
            };
            if self.open.len() == limits::XML_DEPTH {
                bail!("too_large", "Its elements are nested more than {most} deep.", most = limits::XML_DEPTH);
            }
            if from > self.reported + PROGRESS_STEP {
                self.reported = from;
                (self.progress)(from as f64 / self.text.len() as f64);
            }
            let tag = Tag { name: local(full_name), full_name, attributes, is_empty };
            self.open.push(tag);
            return Ok(Some(tag));
        }
    }

    /// Leaves the open element, whatever is left in it.
    pub fn skip(&mut self) -> Result<()> {
        while let Some(tag) = self.child()? {
            // These may hold HTML that is not XML.
            if matches!(tag.name, "description" | "desc" | "text") { self.source().map(drop)? } else { self.skip()? }
        }
        Ok(())
    }

    /// All of the element just entered, without the spacing round it. HTML in it stays as it was written.
    pub fn text(&mut self) -> Result<Cow<'a, str>> {
        let source = self.source()?.trim_ascii();
        if !source.contains(['<', '\r']) {
            return Ok(unescape(source));
        }
        let source = source.replace("\r\n", "\n").replace('\r', "\n");
        let (mut text, mut rest) = (String::new(), &*source);
        while !rest.is_empty() {
            let starts = |at: &usize| rest[*at..].starts_with(CDATA[0]) || rest[*at..].starts_with(COMMENT[0]);
            let (plain, marked) =
                rest.split_at(rest.match_indices('<').map(|(at, _)| at).find(starts).unwrap_or(rest.len()));
            let is_html = plain.contains('<') && plain.contains('>');
            text.push_str(&if is_html { plain.into() } else { unescape(plain) });
            rest = match (section(marked, CDATA), section(marked, COMMENT)) {
                (Some((inside, after)), _) => {
                    text.push_str(inside);
                    after
                }
                (_, comment) => comment.map_or("", |(_, after)| after),
            };
        }
        Ok(if source.contains('<') { text.trim_ascii().to_owned() } else { text }.into())
    }

    /// Whether the element just entered starts with another element rather than with text.
    pub fn has_children(&self) -> bool {
        let mut rest = self.text[self.at()..].trim_ascii_start();
        while let Some((_, after)) = section(rest, COMMENT) {
            rest = after.trim_ascii_start();
        }
        let starts_tag = rest.strip_prefix('<').is_some_and(|rest| !rest.starts_with(['/', '!']));
        starts_tag && self.open.last().is_some_and(|tag| !tag.is_empty)
    }

    pub fn report(&self, warnings: &mut Vec<Message>) {
        if self.has_own_entities {
            warnings.push(msg!("The entities that the file defines for itself were not expanded."));
        }
    }

    /// Leaves the element just entered, and gives what is between its tags, which need not be well formed.
    fn source(&mut self) -> Result<&'a str> {
        let Some(tag) = self.open.last().copied().filter(|tag| !tag.is_empty) else {
            self.open.pop();
            return Ok("");
        };
        let from = self.at();
        let mut rest = &self.text[from..];
        let after_name = |text: &'a str| {
            let (name, after) = text.split_at_checked(tag.full_name.len())?;
            name.eq_ignore_ascii_case(tag.full_name).then_some(after.trim_ascii_start().strip_prefix('>')?)
        };
        while let Some(at) = rest.find('<') {
            rest = &rest[at..];
            let end = self.text.len() - rest.len();
            if let Some(after) = rest.strip_prefix("</").and_then(after_name) {
                self.reader = lenient_reader(after);
                self.open.pop();
                return Ok(&self.text[from..end]);
            }
            if after_name(&rest[1..]).is_some() {
                return Err(self.damaged(from, msg!("<{name}> is never closed.", name = excerpt(tag.full_name))));
            }
            rest = match [CDATA, COMMENT].into_iter().find(|marks| rest.starts_with(marks[0])) {
                Some(marks) => section(rest, marks).map_or("", |(_, after)| after),
                None => &rest[1..],
            };
        }
        Err(self.cut_short())
    }

    fn leave(&mut self, name: &str, at: usize) -> Result<()> {
        let cause = match self.open.pop() {
            Some(tag) if tag.name.eq_ignore_ascii_case(local(name)) => return Ok(()),
            Some(tag) => msg!("<{open}> is ended by </{name}>.", open = excerpt(tag.full_name), name = excerpt(name)),
            None => msg!("</{name}> ends nothing.", name = excerpt(name)),
        };
        Err(self.damaged(at, cause))
    }

    /// How many bytes have been read.
    pub fn at(&self) -> usize {
        self.text.len() - self.reader.get_ref().len()
    }

    fn damaged(&self, at: usize, cause: Message) -> Error {
        let (line, column) = place(self.text, at);
        let place = msg!("It is damaged at line {line}, column {column}.", line = line, column = column);
        Error::new("invalid_file", place.then(cause))
    }

    fn cut_short(&self) -> Error {
        let name = self.open.last().map_or("xml", |tag| excerpt(tag.full_name));
        self.damaged(self.text.len(), msg!("It ends inside <{name}>, so it is incomplete.", name = name))
    }
}

fn lenient_reader(text: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(text.trim_start_matches('\u{feff}'));
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
    reader
}

/// What is between the marks that `text` starts with, and what follows.
fn section<'a>(text: &'a str, [open, close]: [&str; 2]) -> Option<(&'a str, &'a str)> {
    text.strip_prefix(open)?.split_once(close)
}
