//! Chooses the user's catalog, and reads gettext's `.po` format.
//!
//! Translators try half-edited files through `RGCC_CATALOG`, so a fault is reported with its line.

use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use hashbrown::HashMap;
use rust_embed::Embed;

use super::plural;

#[derive(Embed)]
#[folder = "po/"]
struct Shipped;

#[derive(Default)]
pub struct Catalog {
    /// The forms of each translation, by its English template.
    entries: HashMap<String, Vec<String>>,
    plural_rule: String,
}

/// `None` stands for English.
pub fn chosen() -> Option<&'static Catalog> {
    static CHOSEN: LazyLock<Option<Catalog>> = LazyLock::new(|| match variable("RGCC_CATALOG") {
        Some(path) => on_trial(Path::new(&path)),
        None => shipped(),
    });
    CHOSEN.as_ref()
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The complaint is in English, as there is no catalog to translate it.
fn on_trial(path: &Path) -> Option<Catalog> {
    let text = std::fs::read_to_string(path).map_err(|error| format!(" {error}"));
    let catalog =
        text.and_then(|text| Catalog::parse(&text).map_err(|line| format!("{line}: not valid in a .po file")));
    catalog.map_err(|fault| writeln!(std::io::stderr(), "RGCC_CATALOG is ignored: {}:{fault}", path.display())).ok()
}

/// As in gettext, `LANGUAGE` lists preferences that come before the locale, unless that is `C`.
fn shipped() -> Option<Catalog> {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(variable).unwrap_or_default();
    let preferences = variable("LANGUAGE").filter(|_| locale != "C" && locale != "POSIX").unwrap_or(locale);
    let names =
        preferences.split(':').flat_map(|name| [name.split(['.', '@']).next(), name.split(['.', '@', '_']).next()]);
    let mut foreign = names.flatten().take_while(|name| !["en", "C", "POSIX"].contains(name));
    let file = foreign.find_map(|name| Shipped::get(&format!("{name}.po")))?;
    Catalog::parse(str::from_utf8(&file.data).ok()?).ok()
}

impl Catalog {
    /// The error is the number of a faulty line.
    fn parse(text: &str) -> Result<Self, usize> {
        // Each entry is whether it is fuzzy, and its strings, each with whether it is a translation.
        let (mut entries, mut is_fuzzy) = (Vec::<(bool, Vec<(bool, String)>)>::new(), false);
        for (line, number) in text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1usize..) {
            if line.is_empty() || line.starts_with('#') {
                is_fuzzy = is_fuzzy && !line.starts_with("#~") || line.starts_with("#,") && line.contains("fuzzy");
                continue;
            }
            let (keyword, literal) = line.split_at(line.find('"').ok_or(number)?);
            let string: String = serde_json::from_str(&literal.replace('\t', "\\t")).or(Err(number))?;
            match (keyword.trim_end(), entries.last_mut()) {
                ("msgid", _) => entries.push((std::mem::take(&mut is_fuzzy), vec![(false, string)])),
                ("msgid_plural", Some(entry)) => entry.1.push((false, string)),
                (word, Some(entry)) if word.starts_with("msgstr") => entry.1.push((true, string)),
                ("", Some(entry)) => entry.1.last_mut().ok_or(number)?.1.push_str(&string),
                _ => return Err(number),
            }
        }
        let mut catalog = Self::default();
        for (is_fuzzy, mut strings) in entries {
            let template = strings.remove(0).1;
            let forms: Vec<_> = strings.into_iter().filter_map(|(is_form, text)| is_form.then_some(text)).collect();
            if template.is_empty() {
                let header = forms.concat();
                catalog.plural_rule.extend(header.split_once("plural=").and_then(|it| it.1.split([';', '\n']).next()));
            } else if !is_fuzzy {
                catalog.entries.insert(template, forms);
            }
        }
        Ok(catalog)
    }

    pub fn find(&self, template: &str, count: Option<u64>) -> Option<&str> {
        let form = count.map_or(Some(0), |count| plural::form(&self.plural_rule, count))?;
        self.entries.get(template)?.get(form).map(String::as_str).filter(|text| !text.is_empty())
    }
}
