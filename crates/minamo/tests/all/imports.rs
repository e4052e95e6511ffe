//! Imports run one way between the files of a crate.
//!
//! A name is followed through every `pub use` to the file that defines it. Declaring a module is no import of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each crate's folder, and how the modules start that are checked in it.
const CHECKED: &[(&str, &str)] = &[
    ("assets", ""),
    ("crates/bevy", ""),
    ("crates/click-wave", ""),
    ("crates/flow", ""),
    ("crates/grab-ripple", ""),
    ("crates/minamo", "studio"),
    ("crates/scenery", ""),
    ("crates/touch-ripple", ""),
    ("crates/water", ""),
    ("crates/web", ""),
    ("crates/world", ""),
];

/// A path such as `solver::backend`. That of a crate's root is empty.
type Names = Vec<String>;

#[derive(Default)]
struct File {
    defined: BTreeSet<String>,
    /// What each `use` calls a path. A glob is called `*`.
    uses: Vec<(String, Names)>,
    /// The paths in the rest of its code.
    paths: Vec<Names>,
}

/// Words, `::` and single marks, without comments, strings, characters or the tests at the end.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut rest = text.split("\nmod tests {").next().unwrap().trim_start();
    let mut tokens = vec![];
    while let Some(first) = rest.chars().next() {
        let through = |start: usize, end: &str| rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len());
        let length = match first {
            '/' if rest.starts_with("//") => through(0, "\n"),
            'r' if rest.starts_with("r#\"") => through(3, "\"#"),
            '"' => {
                let mut is_escaped = true;
                let is_end = |c: char| {
                    let is_end = c == '"' && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    is_end
                };
                rest.find(is_end).unwrap() + 1
            }
            '\'' if rest.starts_with("'\\") => through(3, "'"),
            '\'' if rest.chars().nth(2) == Some('\'') => through(1, "'"),
            ':' if rest.starts_with("::") => 2,
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        tokens.extend((!rest.starts_with("//")).then_some(&rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

impl File {
    fn parse(text: &str) -> Self {
        let mut file = Self::default();
        let mut rest = &tokens(text)[..];
        loop {
            rest = match rest {
                [] => return file,
                ["use", tree @ ..] if tree[0] != "<" => file.parse_use(vec![], tree),
                ["struct" | "enum" | "trait" | "type" | "fn" | "const" | "static", name, ..] => {
                    file.defined.insert(name.to_string());
                    &rest[1..]
                }
                [_, "::", ..] => {
                    let count = 1 + rest[1..].iter().step_by(2).take_while(|token| **token == "::").count();
                    file.paths.push(rest.iter().step_by(2).take(count).map(|name| name.to_string()).collect());
                    &rest[2 * count - 1..]
                }
                _ => &rest[1..],
            };
        }
    }

    /// Reads the tree of a `use` below `path`, and returns what follows it.
    fn parse_use<'a>(&mut self, mut path: Names, tree: &'a [&'a str]) -> &'a [&'a str] {
        match tree {
            ["{", ..] => {
                let mut rest = tree;
                while rest[0] != "}" {
                    rest = if rest[1] == "}" { &rest[1..] } else { self.parse_use(path.clone(), &rest[1..]) };
                }
                &rest[1..]
            }
            ["$", rest @ ..] => self.parse_use(path, rest),
            [name, "::", rest @ ..] => self.parse_use([path, vec![name.to_string()]].concat(), rest),
            [name, rest @ ..] => {
                path.extend((!["self", "*"].contains(name)).then(|| name.to_string()));
                let (alias, rest) = match rest {
                    ["as", alias, rest @ ..] => (alias.to_string(), rest),
                    _ if *name == "*" => ("*".into(), rest),
                    _ => (path.last().unwrap().clone(), rest),
                };
                self.uses.push((alias, path));
                rest
            }
            [] => tree,
        }
    }
}

enum Found {
    Module(Names),
    /// In this module's file.
    Item(Names),
}

struct Crate(BTreeMap<Names, File>);

impl Crate {
    fn read(&mut self, folder: &Path, module: &Names) {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let child = [&module[..], &[name.into()]].concat();
            if path.is_dir() {
                self.read(&path, &child);
            } else if path.extension().is_some_and(|extension| extension == "rs") && name != "tests" {
                let file = File::parse(&std::fs::read_to_string(&path).unwrap());
                self.0.insert(if ["lib", "mod"].contains(&name) { module.clone() } else { child }, file);
            }
        }
    }

    /// What `path` names in `module`, if that is in this crate. `asked` holds the look-ups that are under way.
    fn resolve(&self, module: &Names, path: &[String], asked: &[(&Names, &str)]) -> Option<Found> {
        path.iter().try_fold(Found::Module(module.clone()), |found, name| match (found, name.as_str()) {
            (Found::Module(_), "crate") => Some(Found::Module(vec![])),
            (Found::Module(module), "super") => Some(Found::Module(module.split_last()?.1.to_vec())),
            (Found::Module(module), name) if name != "self" => self.look_up(&module, name, asked),
            (found, _) => Some(found),
        })
    }

    fn look_up(&self, module: &Names, name: &str, asked: &[(&Names, &str)]) -> Option<Found> {
        let child = [&module[..], &[name.into()]].concat();
        if self.0.contains_key(&child) {
            return Some(Found::Module(child));
        }
        let file = self.0.get(module).filter(|_| !asked.contains(&(module, name)))?;
        let asked = &[asked, &[(module, name)]].concat();
        if let Some((_, path)) = file.uses.iter().find(|(alias, _)| alias == name) {
            return self.resolve(module, path, asked);
        }
        if file.defined.contains(name) {
            return Some(Found::Item(module.clone()));
        }
        let mut globs = file.uses.iter().filter(|(alias, _)| alias == "*");
        globs.find_map(|(_, path)| self.resolve(module, &[&path[..], &[name.into()]].concat(), asked))
    }

    fn imports_of(&self, module: &Names) -> BTreeSet<Names> {
        let file = &self.0[module];
        let paths = file.paths.iter().map(|path| (false, path));
        let uses = file.uses.iter().map(|(alias, path)| (alias == "*", path));
        let import = |(is_glob, path): (bool, &Names)| match self.resolve(module, path, &[])? {
            Found::Item(owner) => Some(owner),
            Found::Module(owner) => is_glob.then_some(owner),
        };
        paths.chain(uses).filter_map(import).filter(|owner| owner != module).collect()
    }

    /// The imports that lead back to the file that has them.
    fn circles(&self) -> Vec<String> {
        let imports: BTreeMap<_, _> = self.0.keys().map(|module| (module, self.imports_of(module))).collect();
        let leads_to = |from: &Names, to: &Names| {
            let mut seen = BTreeSet::new();
            let mut next = vec![from];
            while let Some(module) = next.pop() {
                next.extend(imports[module].iter().filter(|import| seen.insert(*import)));
            }
            seen.contains(to)
        };
        let all = imports.iter().flat_map(|(module, imports)| imports.iter().map(move |import| (*module, import)));
        let name = |module: &Names| if module.is_empty() { "lib".into() } else { module.join("::") };
        all.filter(|(from, to)| leads_to(to, from))
            .map(|(from, to)| format!("{} -> {}", name(from), name(to)))
            .collect()
    }
}

#[test]
fn the_files_of_a_crate_import_one_way() {
    let mut circles = BTreeMap::new();
    for (folder, start) in CHECKED {
        let mut files = Crate(BTreeMap::new());
        files.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join("src"), &vec![]);
        circles
            .insert(folder, files.circles().into_iter().filter(|import| import.starts_with(start)).collect::<Vec<_>>());
    }
    circles.retain(|_, imports| !imports.is_empty());
    assert!(circles.is_empty(), "these imports go round in circles: {circles:#?}");
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let circles = |back: &str| {
        let files = [
            ("", "mod a; mod b; pub use a::{First, Second as Renamed}; pub use self::a::*;"),
            ("a", "use crate::b::c::Leaf; pub struct First; pub struct Second; pub fn third() {}"),
            ("b", "pub mod c;"),
            ("b::c", &format!("pub struct Leaf; {back}")),
        ];
        let parse =
            |(path, text): (&str, &str)| (path.split_terminator("::").map(Into::into).collect(), File::parse(text));
        Crate(files.map(parse).into()).circles()
    };
    for back in [
        "use crate::{First, b::{self},};",
        "use crate::Renamed;",
        "use super::super::a::*;",
        "fn f() { crate::third() }",
        "use crate::a as other; fn f() { other::third() }",
    ] {
        assert_eq!(circles(back), ["a -> b::c", "b::c -> a"], "{back}");
    }
    assert_eq!(circles("/// [`crate::First`]\nconst A: (char, &str) = ('\"', \"\\\" crate::First\");"), [""; 0]);
}
