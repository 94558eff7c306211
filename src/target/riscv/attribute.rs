//! The argument of the `target` attribute, such as `arch=+zba,+zbb;tune=c910`, as the `-m` flags that it stands for.

use super::flags::Settings;
use crate::diagnostics::{Message, msg};
use crate::md::Description;

/// The flags that turn the unit's `settings` into the function's.
pub fn flags(text: &str, settings: &Settings, description: &Description) -> Result<Vec<String>, Message> {
    let (mut arch, mut cpu, mut tune) = (None, None, None);
    for setting in text.split(';') {
        let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
        let place = match name {
            "arch" => &mut arch,
            "cpu" => &mut cpu,
            "tune" => &mut tune,
            _ => return Err(msg!("expected 'arch=', 'cpu=' or 'tune=', not '{0}'", setting)),
        };
        if matches!(value, "" | "help") {
            return Err(msg!("'{0}=' needs a value", name));
        }
        if place.replace(value).is_some() {
            return Err(msg!("'{0}=' appears twice", name));
        }
    }
    let core = description.cores().iter().find(|core| Some(&*core.name) == cpu);
    let arch = match arch.or(core.and_then(|core| core.arch.as_deref())) {
        Some(additions) if additions.starts_with('+') => with_additions(settings, additions)?,
        Some(whole) => whole.to_owned(),
        None => settings.arch.to_string(),
    };
    let flags = [("arch", Some(&*arch)), ("cpu", cpu), ("tune", tune.or(cpu).or(Some(&settings.tune)))];
    let flags = flags.into_iter().chain([("abi", Some(settings.abi.name))]);
    Ok(flags.filter_map(|(name, value)| Some(format!("{name}={}", value?))).collect())
}

fn with_additions(settings: &Settings, additions: &str) -> Result<String, Message> {
    let mut arch = settings.arch.to_string();
    for addition in additions.split(',') {
        let name = addition.strip_prefix('+').filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| msg!("expected '+' and an extension, not '{0}'", addition))?;
        if !settings.arch.has(name) {
            arch.extend(["_", name]);
        }
    }
    Ok(arch)
}
