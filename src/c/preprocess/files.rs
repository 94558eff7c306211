//! The search path, and the headers found on it. Each is read from disk once.

use std::ffi::OsString;
use std::io;
use std::ops::{Index, IndexMut};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use hashbrown::{HashMap, HashSet};
use rust_embed::Embed;

use super::Dependency;
use super::splice::JoinedText;
use crate::c::token::Symbol;
use crate::options::{OWN_FOLDER, PreprocessorOptions};
use crate::support::source::SourceText;

#[derive(Embed)]
#[folder = "include/"]
struct OwnHeaders;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

pub struct File {
    pub path: PathBuf,
    pub text: Arc<SourceText>,
    pub joined: Rc<JoinedText>,
    /// While this macro is defined, including the file has no effect.
    pub guard: Option<Symbol>,
    pub was_entered: bool,
}

struct Folder {
    path: PathBuf,
    is_system: bool,
}

/// A place where a header may be.
#[derive(Clone)]
pub struct Candidate {
    pub path: PathBuf,
    pub is_system: bool,
    /// Where in the search path `#include_next` would go on.
    pub next_folder: Option<usize>,
}

pub struct Files {
    folders: Vec<Folder>,
    /// The first of `folders` in which `<name>` is sought.
    pub first_bracket_folder: usize,
    files: PrimaryMap<FileId, File>,
    /// Keyed by bytes, which hash much faster than the components of a path.
    by_path: HashMap<OsString, Option<FileId>>,
    /// The files that are to be included once only.
    once_only: HashSet<Identity>,
    pub dependencies: Vec<Dependency>,
    depended_on: HashSet<PathBuf>,
}

/// What all the names of one file or folder share.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    OnDisk { device: u64, inode: u64 },
    Other(PathBuf),
}

fn identity(path: &Path) -> Identity {
    let on_disk = |it: std::fs::Metadata| Identity::OnDisk { device: it.dev(), inode: it.ino() };
    path.metadata().map_or_else(|_| Identity::Other(path.to_owned()), on_disk)
}

/// The bytes of the file at `path`, or `None` if there is no such file.
fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
    if let Ok(name) = path.strip_prefix(OWN_FOLDER) {
        return Ok(OwnHeaders::get(&name.to_string_lossy()).map(|file| file.data.into_owned()));
    }
    match std::fs::read(path) {
        Err(error) if matches!(error.kind(), NotFound | IsADirectory | NotADirectory) => Ok(None),
        result => result.map(Some),
    }
}

impl Files {
    pub fn new(options: &PreprocessorOptions) -> Self {
        let own = [PathBuf::from(OWN_FOLDER)];
        let standard = own.iter().chain(&options.library_folders).filter(|_| !options.no_standard_includes);
        // A folder is searched once, and a system folder keeps its place even if `-I` names it too.
        let mut seen = HashSet::new();
        let mut is_new = |path: &&PathBuf| seen.insert(identity(path));
        let system: Vec<_> =
            options.system_folders.iter().chain(standard).chain(&options.after_folders).filter(&mut is_new).collect();
        let user = options.quote_folders.iter().chain(options.include_folders.iter().filter(is_new));
        let folders = user.map(|path| (path, false)).chain(system.into_iter().map(|path| (path, true)));
        Self {
            folders: folders.map(|(path, is_system)| Folder { path: path.clone(), is_system }).collect(),
            first_bracket_folder: options.quote_folders.len(),
            files: PrimaryMap::new(),
            by_path: HashMap::new(),
            once_only: HashSet::new(),
            dependencies: Vec::new(),
            depended_on: HashSet::new(),
        }
    }

    /// Where `name` would be in the folder at `index` of the search path, if that is not past its end.
    pub fn candidate(&self, index: usize, name: &Path) -> Option<Candidate> {
        let folder = self.folders.get(index)?;
        Some(Candidate { path: folder.path.join(name), is_system: folder.is_system, next_folder: Some(index + 1) })
    }

    /// The header that `name` is likeliest to be a misspelling of. A quoted one is sought `beside` its includer too.
    pub fn nearest(&self, name: &Path, beside: Option<&Path>) -> Option<PathBuf> {
        let (subfolder, wanted) = (name.parent()?, name.file_name()?.to_str()?.to_lowercase());
        let searched = &self.folders[if beside.is_some() { 0 } else { self.first_bracket_folder }..];
        let names_in = |folder: &Path| -> Vec<String> {
            if folder == Path::new(OWN_FOLDER) && subfolder.as_os_str().is_empty() {
                return OwnHeaders::iter().map(String::from).collect();
            }
            let entries = Path::new(".").join(folder).join(subfolder).read_dir().into_iter().flatten().flatten();
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
        };
        let names = beside.into_iter().chain(searched.iter().map(|folder| folder.path.as_path())).flat_map(names_in);
        let alike = names.filter(|other| Path::new(other).extension() == name.extension());
        let (distance, meant) =
            alike.map(|other| (strsim::osa_distance(&other.to_lowercase(), &wanted), other)).min()?;
        Some(subfolder.join(meant)).filter(|meant| distance <= wanted.len() / 6 && meant != name)
    }

    pub fn add(&mut self, path: &Path, text: Arc<SourceText>, trigraphs: bool) -> FileId {
        let joined = Rc::new(JoinedText::new(text.bytes(), trigraphs));
        self.files.push(File { path: path.to_owned(), text, joined, guard: None, was_entered: false })
    }

    pub fn load(&mut self, path: &Path, trigraphs: bool) -> io::Result<Option<FileId>> {
        if let Some(&known) = self.by_path.get(path.as_os_str()) {
            return Ok(known);
        }
        let id = read(path)?.map(SourceText::new).transpose()?.map(|text| self.add(path, text, trigraphs));
        self.by_path.insert(path.into(), id);
        Ok(id)
    }

    pub fn mark_once_only(&mut self, id: FileId) {
        self.once_only.insert(identity(&self.files[id].path));
    }

    pub fn is_once_only(&self, id: FileId) -> bool {
        !self.once_only.is_empty() && self.once_only.contains(&identity(&self.files[id].path))
    }

    pub fn depend_on(&mut self, path: &Path, is_system: bool) {
        if !path.starts_with(OWN_FOLDER) && self.depended_on.insert(path.to_owned()) {
            self.dependencies.push(Dependency { path: path.to_owned(), is_system });
        }
    }
}

impl Index<FileId> for Files {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.files[id]
    }
}

impl IndexMut<FileId> for Files {
    fn index_mut(&mut self, id: FileId) -> &mut File {
        &mut self.files[id]
    }
}
