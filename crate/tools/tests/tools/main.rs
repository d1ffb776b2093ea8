//! The tools, called as the person calls them: a module a skill.

mod bench;
mod conversation;
mod export;
mod import;
mod processing;
mod web;
