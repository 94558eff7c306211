//! What passes say of their decisions under `-fopt-info`, such as `f.c:3:5: optimized: inlining g into f`.

use super::{PassContext, reports};
use crate::diagnostics::{Diagnostic, Message};
use crate::options::{Remark, RemarkRequest, Topic};
use crate::support::source::Location;
use std::io::Write;

pub struct Remarked {
    kind: Remark,
    topic: Topic,
    line: String,
}

impl<M> PassContext<'_, M> {
    /// Whether a remark goes anywhere, for decisions that are costly to explain.
    pub fn wants_remarks(&self, kind: Remark, topic: Topic) -> bool {
        self.wants_details() || self.options.dumps.remarks.iter().any(|request| request.wants(kind, topic))
    }

    /// Reports a decision to `-fopt-info`, and to the pass's `-details` dump.
    pub fn remark(&mut self, kind: Remark, topic: Topic, location: Location, message: impl FnOnce() -> Message) {
        if !self.wants_remarks(kind, topic) {
            return;
        }
        let place = self.sources.position(location).map(|at| format!("{}:{}:{}: ", at.file, at.line, at.column));
        let line = format!("{}{}: {}\n", place.unwrap_or_default(), kind.name(), message());
        self.detail(format_args!("{line}"));
        self.remarks.push(Remarked { kind, topic, line });
    }
}

/// Writes each remark once to every place that a request for it names.
pub fn write(requests: &[RemarkRequest], remarks: &[Remarked], log: &mut dyn Write) -> Result<(), Diagnostic> {
    for (index, RemarkRequest { file, .. }) in requests.iter().enumerate() {
        if requests[..index].iter().any(|earlier| earlier.file == *file) {
            continue;
        }
        let is_wanted = |it: &&Remarked| requests.iter().any(|one| one.file == *file && one.wants(it.kind, it.topic));
        let text: String = remarks.iter().filter(is_wanted).map(|it| &*it.line).collect();
        reports::append(file.as_deref().unwrap_or("stderr".as_ref()), &text, log)?;
    }
    Ok(())
}
