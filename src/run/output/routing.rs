//! Where the command line sends the ranks' output, and how its lines are labelled.

use super::template::TemplatePart::{Rank, Stream};
use super::template::{Template, literal};
use crate::run::Args;

#[derive(Clone, Default)]
pub struct Routing {
    /// What each line starts with.
    pub label: Template,
    /// The files of standard output and of standard error, for those that go to files.
    pub files: [Option<Template>; 2],
    /// Whether a stream that goes to a file also goes to the launcher's own stream.
    pub copies_files: bool,
    /// Whether the ranks' standard error goes where their standard output does.
    pub merges_streams: bool,
    /// Whether lines in files go without the label.
    pub has_plain_files: bool,
}

impl Routing {
    /// What `mpiexec`'s options asked for, completed by `--label` and `--output-dir`.
    pub fn of(args: &Args) -> Routing {
        let mut routing = args.extras.routing.clone();
        if args.label && routing.label.is_empty() {
            routing.label = Template(vec![literal("["), Rank, literal("] ")]);
        }
        if let Some(directory) = &args.output_dir {
            let start = literal(directory.join("rank-"));
            let template = Template(vec![start, Rank, literal("."), Stream]);
            routing.files = routing.files.map(|own| own.or(Some(template.clone())));
            routing.has_plain_files = true;
        }
        routing
    }

    /// Whether the ranks' standard error reaches the launcher's, unchanged.
    pub fn passes_stderr(&self) -> bool {
        self.passes(1)
    }

    /// The same for standard output, which is 0, or standard error, which is 1.
    pub fn passes(&self, stream: usize) -> bool {
        self.label.is_empty()
            && self.files[stream].is_none()
            && !(stream == 1 && self.merges_streams)
    }
}
