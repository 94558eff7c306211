//! Scripts that teach a shell to complete flags. Other words, and what follows a `=`, are completed as files.

use super::{Entry, Section};
use crate::diagnostics::{Message, msg};

const BASH: &str = r#"_rgcc() {
  [[ $2 == -* ]] || return 0
  mapfile -t COMPREPLY < <(compgen -W 'FLAGS' -- "$2")
  [[ ${COMPREPLY[0]} != *[=,-] ]] || compopt -o nospace
}
complete -o default -F _rgcc rgcc"#;

const ZSH: &str = r#"#compdef rgcc
local -a flags=(
FLAGS
)
if compset -P '-*=' || [[ $PREFIX != -* ]]; then
  _files
else
  local -a open=(${(M)flags:#*[=,-]:*})
  local -a whole=(${flags:|open})
  _describe flag whole -- open -S ''
fi"#;

pub fn script(shell: &str, sections: &[Section]) -> Result<String, Message> {
    let words = sections.iter().flat_map(|section| &section.entries).flat_map(words);
    let lines =
        |line: fn(String, String) -> String| words.clone().map(|(word, help)| line(word, help)).collect::<Vec<_>>();
    Ok(match shell {
        "bash" => BASH.replace("FLAGS", &lines(|word, _| word).join(" ")),
        "zsh" => {
            ZSH.replace("FLAGS", &lines(|word, help| format!("  {}", quoted(&format!("{word}:{help}")))).join("\n"))
        }
        "fish" => lines(fish_line).join("\n"),
        _ => return Err(msg!("invalid argument '{0}' to '{1}'", shell, "--print-completions=")),
    })
}

/// What can be typed for `entry`, each with its help.
fn words(entry: &Entry) -> Vec<(String, String)> {
    let word = format!("{}{}", entry.spelling, if entry.value.starts_with('=') { "=" } else { "" });
    let negation = entry.has_negation.then(|| format!("{}no-{}", &word[..2], &word[2..]));
    let negation = negation.map(|negation| (negation, msg!("Turn {0} off", word).to_string()));
    [(word, entry.help.to_string())].into_iter().chain(negation).collect()
}

fn fish_line(word: String, help: String) -> String {
    let (kind, name) = word.strip_prefix("--").map_or(("-o", &word[1..]), |name| ("-l", name));
    format!("complete -c rgcc {kind} {} -d {}", quoted(name), quoted(&help.replace('\\', r"\\")))
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
