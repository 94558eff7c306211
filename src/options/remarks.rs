//! `-fopt-info`: which of the optimizer's decisions to report, and where.

use std::path::PathBuf;

/// What a remark says of a transformation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    Optimized,
    Missed,
    Note,
}

/// The group of passes that a remark comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Ipa,
    Inline,
    Loop,
    Vector,
}

impl Remark {
    const ALL: [Self; 3] = [Self::Optimized, Self::Missed, Self::Note];

    pub fn name(self) -> &'static str {
        match self {
            Self::Optimized => "optimized",
            Self::Missed => "missed",
            Self::Note => "note",
        }
    }
}

/// `-fopt-info[-WORD...][=FILE]`.
#[derive(Clone, Debug, Default)]
pub struct RemarkRequest {
    kinds: Vec<Remark>,
    topics: Vec<Topic>,
    /// The file to append to; `None` is standard error.
    pub file: Option<PathBuf>,
}

impl RemarkRequest {
    pub fn wants(&self, kind: Remark, topic: Topic) -> bool {
        self.kinds.contains(&kind) && self.topics.contains(&topic)
    }

    /// `text` is what follows `-fopt-info`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        const EVERY_TOPIC: [Topic; 4] = [Topic::Ipa, Topic::Inline, Topic::Loop, Topic::Vector];
        let (text, file) = text.split_once('=').map_or((text, None), |(text, file)| (text, Some(file.into())));
        let (mut request, mut words) = (Self { file, ..Self::default() }, text.split('-'));
        words.next().filter(|first| first.is_empty())?;
        for word in words {
            match word {
                "all" => request.kinds.extend(Remark::ALL),
                "optall" => request.topics.extend(EVERY_TOPIC),
                "ipa" => request.topics.extend([Topic::Ipa, Topic::Inline]),
                "inline" => request.topics.push(Topic::Inline),
                "loop" => request.topics.extend([Topic::Loop, Topic::Vector]),
                "vec" => request.topics.push(Topic::Vector),
                _ => request.kinds.push(Remark::ALL.into_iter().find(|kind| kind.name() == word)?),
            }
        }
        if request.kinds.is_empty() {
            request.kinds.push(Remark::Optimized);
        }
        if request.topics.is_empty() {
            request.topics.extend(EVERY_TOPIC);
        }
        Some(request)
    }
}
