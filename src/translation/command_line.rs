//! Reads a command line with clap, whose help and complaints are then in the user's language too.

use std::ffi::OsString;

use clap::builder::StyledStr;
use clap::error::{ContextKind, ErrorKind};
use clap::{Command, Parser};

use super::{Message, catalog, msg, translatable};

/// What clap writes into the help by itself.
const OWN_WORDS: [&str; 9] = [
    translatable!("Usage:"),
    translatable!("Commands:"),
    translatable!("Arguments:"),
    translatable!("Options:"),
    translatable!("Print help"),
    translatable!("Print version"),
    translatable!("Print this message or the help of the given subcommand(s)"),
    translatable!("[default: "),
    translatable!("[possible values: "),
];

const USAGE_STATUS: i32 = 2;

/// Ends the process after `--help`, `--version` or a fault.
pub fn parse_command_line<T: Parser>(words: impl IntoIterator<Item = OsString>) -> T {
    let words: Vec<_> = words.into_iter().collect();
    let error = match T::try_parse_from(&words) {
        Ok(parsed) => return parsed,
        Err(error) if catalog::chosen().is_none() => error.exit(),
        Err(error) => translated(T::command()).try_get_matches_from(&words).err().unwrap_or(error),
    };
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (argument, value) = (context(ContextKind::InvalidArg), context(ContextKind::InvalidValue));
    let complaint = match error.kind() {
        ErrorKind::UnknownArgument => msg!("unrecognized command-line option '{0}'", argument),
        ErrorKind::InvalidSubcommand => msg!("unknown command '{0}'", context(ContextKind::InvalidSubcommand)),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            msg!("invalid argument '{0}' to '{1}'", value, argument)
        }
        ErrorKind::MissingRequiredArgument => msg!("missing argument '{0}'", argument),
        kind => {
            let translate = |text: String, word| text.replace(word, &Message::of(word).to_string());
            let text = OWN_WORDS.into_iter().fold(error.to_string(), translate);
            let _ = match kind {
                ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => write(std::io::stdout(), &text),
                _ => write(std::io::stderr(), &text),
            };
            std::process::exit(error.exit_code())
        }
    };
    let _ = write(std::io::stderr(), &format!("{}: {}: {complaint}\n", T::command().get_name(), msg!("error")));
    std::process::exit(USAGE_STATUS)
}

fn write(mut stream: impl std::io::Write, text: &str) -> std::io::Result<()> {
    stream.write_all(text.as_bytes())
}

fn translated(command: Command) -> Command {
    let (about, after) = (look_up(command.get_about()), look_up(command.get_after_help()));
    let command = command.about(about).after_help(after).mut_subcommands(translated);
    command.mut_args(|argument| {
        let help = look_up(argument.get_help());
        argument.help(help)
    })
}

fn look_up(text: Option<&StyledStr>) -> clap::builder::Resettable<StyledStr> {
    let text = text.map(ToString::to_string);
    let translation = text.as_ref().and_then(|text| catalog::chosen()?.find(text, None));
    translation.map(str::to_owned).or(text).map(StyledStr::from).into()
}
