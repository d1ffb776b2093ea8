//! What a page asks of a session and what it hears back. The TypeScript types are generated from these.

mod command;
mod event;
mod item;

pub(crate) use command::Viewpoint;
pub use command::{Command, Mode, Settings};
pub use event::{
    Activity, Answer, ChangeInfo, ContextUse, ConversationInfo, Event, LogRecord, RewindPreview, RunLog, RunReport,
    Saving, State, Status, Task, Tokens,
};
pub use item::{Card, CardState, Item, StepState, StepView};
