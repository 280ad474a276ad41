//! `rankwire completions`: the script that teaches a shell this command's words.

use std::io::{self, Write};

use clap::CommandFactory;

use crate::failure::Result;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rankwire completions bash > ~/.local/share/bash-completion/completions/rankwire
  rankwire completions fish > ~/.config/fish/completions/rankwire.fish")]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn main(args: Args) -> Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "rankwire", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
