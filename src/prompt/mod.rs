//! All that the model is told, and the fitting of it to a budget.

mod background;
mod clock;
mod content;
mod conversation;
mod examples;
mod file;
mod fit;
mod instructions;
mod marker;
mod name;
mod question;
mod request;
mod result;
mod routes;
mod screen;
mod witness;

pub(crate) use background::background;
pub(crate) use clock::Clock;
pub(crate) use content::answer;
pub(crate) use conversation::{Conversation, read};
pub(crate) use file::withhold_files;
pub(crate) use fit::fit;
pub(crate) use name::{portable_name, word};
pub(crate) use question::hint_of;
pub(crate) use request::{AppPrompt, Prompt, Urge};
pub(crate) use result::{
    JUST_CALL, UNANSWERED, app_answer, denial, did_nothing, is_in_doubt, point_onward, rejection,
    routes_found, took_effect, went_wrong,
};
pub(crate) use screen::{Screen, shortened};
pub(crate) use witness::witness_call;
