//! What the bindings for JavaScript and Python need, beside the public API.

pub mod controls;
pub mod fault;
pub mod odds;
pub mod rolling;
pub mod rolls;
#[cfg(feature = "typescript")]
pub mod typescript;
pub mod variables;
