//! `dice_toolkit._native`. A request comes as JSON, and the Python in `python` gives it all its shape.

mod answers;
mod calls;
mod odds;
mod request;
mod roller;
mod rolls;
mod sheet;
mod values;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answers::{Answer, answer, check_style};
    #[pymodule_export]
    use crate::odds::{Odds, die_of, fold, solve, solve_plainly, versus, write_odds};
    #[pymodule_export]
    use crate::request::unmentioned;
    #[pymodule_export]
    use crate::roller::{Expression, Macros, Roller};
    #[pymodule_export]
    use crate::rolls::{Throw, roll_plainly};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `dice` command, and gives its exit status.
    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| dice_cli::run(arguments));
        // Python's exit does not flush Rust's buffer. The command has reported any failure to write.
        _ = std::io::stdout().flush();
        status
    }
}
