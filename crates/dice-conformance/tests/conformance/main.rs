//! One program, so that the libraries are linked once, and the long tests run beside the short ones.

mod anydice;
mod cases;
mod census;
mod chat;
mod games;
mod handfuls;
mod language;
mod limits;
mod loops;
mod markdown;
mod odds;
mod play;
mod promises;
mod refusals;
mod rolling;
mod stored;
