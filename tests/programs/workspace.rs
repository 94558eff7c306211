//! A temporary folder in which a test writes files and runs programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const ANSWER: (&str, &str) = ("a.c", "int answer(void) { return 42; }\n");

pub const RGCC: &str = env!("CARGO_BIN_EXE_rgcc");

pub struct Workspace(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    /// Each file is a name and its contents.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let workspace = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, contents)| workspace.write(name, contents));
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn write_script(&self, name: &str, commands: &str) {
        // Another thread's child could inherit a descriptor that is open for writing, and block the script's execution.
        self.write("script.txt", format!("#!/bin/sh\n{commands}\n"));
        self.shell(&format!("install -D script.txt {name} && rm script.txt")).succeeds();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    /// The names in the folder, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs a shell command in the folder, with the programs under test and the emulators on `PATH`.
    /// Temporary files go in the folder too, so that `files` shows any that are left.
    pub fn shell(&self, command: &str) -> Outcome {
        let programs = Path::new(RGCC).parent().unwrap().display();
        let path = format!("{programs}:{programs}/../test-tools:{}", std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).current_dir(&self.0).env("PATH", path).env("TMPDIR", self.0.path());
        let output = shell.env("LC_ALL", "C").env_remove("LANGUAGE").output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Outcome { status: output.status.code(), stdout, stderr }
    }
}

impl Outcome {
    /// Requires status 0 and no messages, and gives the standard output.
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert!(self.status == Some(0) && self.stderr.is_empty(), "{:?}\n{}{}", self.status, self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails_with(self, message: &str) {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        assert_contains(&self.stderr, message);
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
