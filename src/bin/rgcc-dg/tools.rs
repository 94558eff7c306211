//! The compiler under test and the emulator, and what `targets.txt` and the compiler say about the target.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use wait_timeout::ChildExt;
use wildmatch::WildMatch;

use crate::Result;
use crate::arguments::Arguments;
use crate::translation::msg;

/// A program that loops while printing must not exhaust the memory.
const MOST_OUTPUT_BYTES: u64 = 16 << 20;

pub struct Tools {
    compiler: PathBuf,
    /// `--flags`.
    pub flags: Vec<String>,
    pub timeout: Duration,
    emulator: Option<String>,
    keep: Option<PathBuf>,
    /// `PATH`, after the folder in which the set-up script puts tools, and before the project's `tools`.
    search_path: OsString,
    triple: String,
    /// By triple and keyword.
    effective_targets: Mutex<HashMap<(String, String), bool>>,
}

/// How a program ended, and all that it printed.
pub struct Finished {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub output: String,
    pub command: String,
}

impl Finished {
    pub fn code(&self) -> Option<i32> {
        self.status?.code()
    }

    pub fn succeeded(&self) -> bool {
        self.code() == Some(0)
    }

    pub fn transcript(&self) -> String {
        let ending = self.status.map_or(msg!("timed out").to_string(), |status| status.to_string());
        format!("$ {}\n{}{ending}", self.command, self.output)
    }
}

impl Tools {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        let own_path = std::env::current_exe()?;
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let unpacked_tools = own_path.with_file_name("../test-tools");
        let folders = [unpacked_tools].into_iter().chain(std::env::split_paths(&inherited));
        let mut tools = Self {
            compiler: std::path::absolute(arguments.rgcc.clone().unwrap_or_else(|| own_path.with_file_name("rgcc")))?,
            flags: shlex::split(&arguments.flags).ok_or(msg!("unbalanced quotes in --flags"))?,
            timeout: Duration::from_secs(arguments.timeout.into()),
            emulator: arguments.emulator.clone(),
            keep: arguments.keep.as_ref().map(std::path::absolute).transpose()?,
            search_path: std::env::join_paths(folders.chain([std::path::absolute("tools")?]))?,
            triple: String::new(),
            effective_targets: Mutex::default(),
        };
        tools.triple = tools.triple_for(&tools.flags)?;
        Ok(tools)
    }

    /// A new folder for the test at `path`.
    pub fn working_folder(&self, path: &Path) -> Result<tempfile::TempDir> {
        let Some(kept) = &self.keep else { return Ok(tempfile::tempdir()?) };
        std::fs::create_dir_all(kept)?;
        let prefix = format!("{}-", path.file_stem().unwrap_or_default().display());
        Ok(tempfile::Builder::new().prefix(&prefix).disable_cleanup(true).tempdir_in(kept)?)
    }

    pub fn triple(&self) -> &str {
        &self.triple
    }

    fn triple_for(&self, flags: &[String]) -> Result<String> {
        let finished = self.run(self.compiler(flags).arg("-dumpmachine"), self.timeout)?;
        if finished.succeeded() { Ok(finished.output.trim().to_owned()) } else { Err(finished.transcript().into()) }
    }

    /// The target of a test with these flags.
    fn target<'a>(&'a self, flags: &'a [String]) -> &'a str {
        let own = flags.get(self.flags.len()..).unwrap_or_default();
        own.iter().rev().find_map(|flag| flag.strip_prefix("--target=")).unwrap_or(&self.triple)
    }

    /// Whether `glob` matches the target. Tests name a vendor and a system, of which many triples leave one out.
    pub fn is_target(&self, flags: &[String], glob: &str) -> bool {
        let (glob, triple) = (WildMatch::new(glob), self.target(flags));
        glob.matches(triple) || glob.matches(&triple.replacen('-', "-unknown-", 1))
    }

    pub fn is_effective_target(&self, flags: &[String], keyword: &str) -> Result<bool> {
        let mut known = self.effective_targets.lock().map_err(|error| error.to_string())?;
        let key = (self.target(flags).to_owned(), keyword.to_owned());
        if !known.contains_key(&key) {
            known.insert(key.clone(), self.probe(&key.0, keyword)?);
        }
        Ok(known[&key])
    }

    fn probe(&self, triple: &str, keyword: &str) -> Result<bool> {
        let entry =
            look_up("effective", |name| name == keyword).ok_or(msg!("unknown effective target '{0}'", keyword))?;
        let (flags, condition) = entry.split_once(';').unwrap_or(("", entry));
        let folder = tempfile::tempdir()?;
        let source = folder.path().join("probe.c");
        std::fs::write(&source, format!("#if {condition}\nprobe_holds\n#endif\n"))?;
        let mut command = self.compiler(&self.flags);
        command.args((triple != self.triple).then(|| format!("--target={triple}")));
        let finished = self.run(command.args(flags.split_whitespace()).arg("-E").arg(source), self.timeout)?;
        // Only a refusal of the probe's own flags is an answer; a broken compiler must not make tests vanish.
        if !finished.succeeded() && (flags.is_empty() || finished.code() != Some(1)) {
            return Err(finished.transcript().into());
        }
        Ok(finished.succeeded() && finished.output.contains("probe_holds"))
    }

    pub fn options_for(feature: &str) -> Result<&'static str> {
        look_up("options", |name| name == feature).ok_or_else(|| msg!("unknown feature '{0}'", feature).into())
    }

    pub fn compiler(&self, flags: &[String]) -> Command {
        let mut command = Command::new(&self.compiler);
        command.args(flags);
        command
    }

    /// The command that runs `program`, which was compiled with `flags`.
    pub fn emulator(&self, flags: &[String], program: &Path) -> Result<Command> {
        let text = match &self.emulator {
            Some(text) => text,
            None => {
                let triple = self.triple_for(flags)?;
                look_up("emulator", |glob| WildMatch::new(glob).matches(&triple))
                    .ok_or(msg!("no emulator is known for {0}; name one with --emulator", triple))?
            }
        };
        let mut command = command_line(text)?;
        command.arg(program);
        Ok(command)
    }

    /// What assembles and links in the compiler's place, for a target that has no GNU toolchain.
    pub fn linker(&self, flags: &[String]) -> Result<Option<Command>> {
        let triple = self.target(flags);
        let Some(text) = look_up("linker", |glob| WildMatch::new(glob).matches(triple)) else { return Ok(None) };
        let mut command = command_line(text)?;
        command.env("RGCC", &self.compiler).env("RGCC_FLAGS", shlex::try_join(flags.iter().map(String::as_str))?);
        Ok(Some(command))
    }

    pub fn run(&self, command: &mut Command, timeout: Duration) -> Result<Finished> {
        let mut log = tempfile::tempfile()?;
        command.env("PATH", &self.search_path).env("LC_ALL", "C").env_remove("LANGUAGE");
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let name = command.get_program().display().to_string();
        let mut child = command.spawn().map_err(|error| msg!("cannot run {0}: {1}", name, error))?;
        let status = child.wait_timeout(timeout)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        let mut output = Vec::new();
        log.rewind()?;
        log.take(MOST_OUTPUT_BYTES).read_to_end(&mut output)?;
        let words: Vec<_> =
            [name.into()].into_iter().chain(command.get_args().map(|word| word.to_string_lossy())).collect();
        let command = shlex::try_join(words.iter().map(AsRef::as_ref))?;
        Ok(Finished { status, output: String::from_utf8_lossy(&output).into_owned(), command })
    }
}

fn command_line(text: &str) -> Result<Command> {
    let words = shlex::split(text).ok_or_else(|| msg!("unbalanced quotes in the command {0}", text))?;
    let (name, arguments) = words.split_first().ok_or(msg!("a command is empty"))?;
    let mut command = Command::new(name);
    command.args(arguments);
    Ok(command)
}

/// The value of the first line of `targets.txt` with this kind and a name that `matches`.
fn look_up(kind: &str, matches: impl Fn(&str) -> bool) -> Option<&'static str> {
    include_str!("targets.txt").lines().find_map(|line| {
        let mut fields = line.splitn(3, ' ');
        (fields.next()? == kind && matches(fields.next()?)).then(|| fields.next().unwrap_or_default())
    })
}
