//! All that the model is told, and the fitting of it to a budget.

mod content;
mod conversation;
mod examples;
mod file;
mod fit;
mod instructions;
mod marker;
mod name;
mod question;
mod result;
mod routes;
mod screen;

pub(crate) use content::answer;
pub(crate) use conversation::{Conversation, read};
pub(crate) use examples::examples;
pub(crate) use file::withhold_files;
pub(crate) use fit::fit;
pub(crate) use instructions::INSTRUCTIONS;
pub(crate) use name::portable_name;
pub(crate) use question::remind_if_question;
pub(crate) use result::{UNANSWERED, app_answer, point_onward, took_effect};
pub(crate) use routes::routes;
pub(crate) use screen::{describe, word};
