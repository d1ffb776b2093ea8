//! The tools of the loop itself. They belong to no skill, and each answers with a [`Directive`](crate::Directive).

mod ask_person;
mod load_skill;
mod remember;
mod request_apply;
mod update_checklist;
mod withdraw_step;

use crate::Definition;

pub const TOOLS: &[Definition] = &[
    Definition::of::<load_skill::LoadSkill>(),
    Definition::of::<ask_person::AskPerson>(),
    Definition::of::<update_checklist::UpdateChecklist>(),
    Definition::of::<remember::Remember>(),
    Definition::of::<request_apply::RequestApply>(),
    Definition::of::<withdraw_step::WithdrawStep>(),
];
