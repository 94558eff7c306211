//! Reads an `-march` that is a plain list of a description's extensions, such as `base_xacme`.

use super::nearest;
use crate::diagnostics::{Message, msg};
use crate::md::{Description, Extension};

/// The extensions that `arch` names and all that they imply, in the order of their definitions.
pub fn with_implied<'a>(arch: &str, description: &'a Description) -> Result<Vec<&'a Extension>, Message> {
    let all = description.extensions();
    let (mut pending, mut names) = (Vec::from_iter(arch.split('_')), Vec::new());
    while let Some(name) = pending.pop() {
        let extension = description.extension(name).ok_or_else(|| {
            match nearest(name, all.iter().map(|extension| &*extension.name)) {
                Some(other) => msg!("'-march={0}': unknown extension '{1}'; did you mean '{2}'?", arch, name, other),
                None => msg!("'-march={0}': unknown extension '{1}'", arch, name),
            }
        })?;
        if !names.contains(&&extension.name) {
            names.push(&extension.name);
            pending.extend(extension.implies.iter().map(String::as_str));
        }
    }
    let enabled = Vec::from_iter(all.iter().filter(|extension| names.contains(&&extension.name)));
    for extension in &enabled {
        if let Some(other) = extension.conflicts.iter().find(|other| names.contains(other)) {
            return Err(msg!("'-march={0}': '{1}' cannot be used with '{2}'", arch, extension.name, other));
        }
    }
    Ok(enabled)
}
