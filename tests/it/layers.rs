//! Holds the imports of `src/` to the tables of `docs/architecture.md`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each source file's module, such as `engine/judge/menu`, with the paths that it names.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    fn visit(path: &Path, found: &mut BTreeMap<String, BTreeSet<String>>) {
        if path.is_dir() {
            return fs::read_dir(path)
                .unwrap()
                .for_each(|file| visit(&file.unwrap().path(), found));
        }
        let file = path.to_str().unwrap().replace('\\', "/");
        let Some(file) = file.strip_prefix("src/").unwrap().strip_suffix(".rs") else { return };
        let module = file.trim_end_matches("/mod");
        found.insert(module.into(), paths_in(module, &fs::read_to_string(path).unwrap()));
    }
    let mut found = BTreeMap::new();
    visit("src".as_ref(), &mut found);
    found
}

/// Every path in some code, in `use` lines or not, from the crate's root or from another crate's.
fn paths_in(module: &str, code: &str) -> BTreeSet<String> {
    let mut paths = Vec::new();
    collect(code.parse().unwrap(), &[], &mut paths);
    let resolve = |path: Vec<String>| {
        let ups = path.iter().take_while(|step| *step == "super").count();
        let own: Vec<&str> = module.split('/').collect();
        let (start, skipped) = match path[0].as_str() {
            "crate" => (&own[..0], 1),
            "self" => (&own[..], 1),
            "super" => (&own[..own.len() - ups], ups),
            _ => (&own[..0], 0),
        };
        let rest = path[skipped..].iter().map(String::as_str).filter(|step| *step != "self");
        start.iter().copied().chain(rest).collect::<Vec<_>>().join("/")
    };
    paths.into_iter().filter(|path| path.len() > 1).map(resolve).collect()
}

fn collect(tokens: TokenStream, prefix: &[String], paths: &mut Vec<Vec<String>>) {
    let (mut path, mut colons) = (prefix.to_vec(), 0);
    for token in tokens {
        match token {
            TokenTree::Punct(colon) if colon.as_char() == ':' => colons += 1,
            TokenTree::Group(group) if colons == 2 && group.delimiter() == Delimiter::Brace => {
                collect(group.stream(), &std::mem::replace(&mut path, prefix.to_vec()), paths);
                colons = 0;
            }
            other => {
                if std::mem::take(&mut colons) != 2 && path.len() > prefix.len() {
                    paths.push(std::mem::replace(&mut path, prefix.to_vec()));
                }
                match other {
                    TokenTree::Ident(name) => path.push(name.to_string()),
                    TokenTree::Group(group) => collect(group.stream(), &[], paths),
                    _ => {}
                }
            }
        }
    }
    paths.extend((path.len() > prefix.len()).then_some(path));
}

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The rows of the table under a heading: each one's module, and the names in its last cell.
fn table(heading: &str) -> Vec<(String, Vec<String>)> {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let names = |cell: &str| -> Vec<String> {
        cell.split('`').skip(1).step_by(2).map(|name| name.replace("::", "/")).collect()
    };
    let row = |line: &str| {
        let cells: Vec<_> = line.split('|').collect();
        let module = names(cells[1])[0].trim_end_matches('/').trim_end_matches(".rs").to_owned();
        (module, names(cells[cells.len() - 2]))
    };
    section.lines().filter(|line| line.starts_with("| `")).map(row).collect()
}

#[test]
fn paths_are_found_in_nested_imports_and_in_code() {
    let code = "use super::{a::{self, B}, C}; fn f(x: u8) { crate::store::open(); } // crate::http";
    let expected = ["game/a", "game/a/B", "game/C", "store/open"].map(String::from);
    assert_eq!(paths_in("game/view", code), expected.into());
}

#[test]
fn no_layer_imports_one_that_it_must_not_know() {
    let (layers, mut wrong) = (table("The code"), Vec::new());
    for (module, paths) in imports() {
        let own = layers.iter().find(|(layer, _)| is_within(&format!("src/{module}"), layer));
        let Some((_, unknown)) = own else {
            assert!(!module.contains('/'), "the architecture page has no row for {module}");
            continue;
        };
        let is_wrong = |path: &&String| unknown.iter().any(|layer| is_within(path, layer));
        // The registry is where games meet the layer that wraps them.
        let paths = paths.iter().filter(|_| module != "rulesets");
        wrong.extend(paths.filter(is_wrong).map(|path| format!("{module} imports {path}")));
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn only_the_registry_names_a_game_and_no_game_names_another() {
    let imports = imports();
    let game_of = |path: &str| {
        let game = path.strip_prefix("rulesets/")?.split('/').next()?.to_owned();
        (game != "recipes" && imports.contains_key(&format!("rulesets/{game}"))).then_some(game)
    };
    for (module, paths) in imports.iter().filter(|(module, _)| *module != "rulesets") {
        let own = game_of(module);
        for game in paths.iter().filter_map(|path| game_of(path)) {
            let is_edition = game == "sky" && matches!(own.as_deref(), Some("skysea" | "wsswnn"));
            assert!(is_edition || own.as_ref() == Some(&game), "{module} imports {game}");
        }
    }
}

#[test]
fn the_engines_folders_import_only_those_above_them_in_the_table() {
    let folders = table("The engine");
    let rank = |path: &str| {
        let path = path
            .strip_prefix("engine/")
            .filter(|path| !is_within(path, "ruleset") && !is_within(path, "effects"))?;
        Some(folders.iter().position(|(folder, _)| is_within(path, folder)).expect(path))
    };
    for (module, paths) in imports() {
        let Some(own) = rank(&module) else { continue };
        for path in paths {
            assert!(rank(&path).is_none_or(|other| other <= own), "{module} imports {path}");
        }
    }
}

/// A folder's `mod.rs` and its own files may use each other. Any other two may not.
#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    for root in ["game", "rulesets/scarterra"] {
        let file_of = |path: &String| imports.keys().rfind(|module| is_within(path, module));
        let needs = |module: &String| -> BTreeSet<&String> {
            let files = imports[module].iter().filter_map(file_of);
            files.filter(|file| !is_within(module, file)).collect()
        };
        let modules = imports.keys().filter(|module| is_within(module, root));
        let mut left: BTreeMap<_, _> = modules.map(|module| (module, needs(module))).collect();
        while let Some(free) = left.keys().find(|m| left[*m].iter().all(|n| !left.contains_key(n)))
        {
            left.remove(*free);
        }
        assert!(left.is_empty(), "these are in a circle, or need one: {:?}", left.keys());
    }
}
