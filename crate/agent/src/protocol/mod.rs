//! What a page asks of a session and what it hears back. The TypeScript types are generated from these.

mod command;
mod event;
mod item;

pub use command::{Command, Mode, Settings, Viewpoint};
pub use event::{
    Activity, Answer, ContextUse, ConversationInfo, Event, LogRecord, RewindPreview, RunLog, RunReport, Saving, State,
    Status, Task, Tokens,
};
pub use item::{Card, CardState, Item, StepState, StepView};
