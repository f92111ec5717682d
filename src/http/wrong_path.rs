//! The answer to a path that is no route.

use std::{collections::BTreeSet, sync::LazyLock};

use axum::http::Uri;

use super::routes;
use crate::{engine::primitives::Code, rulesets, wire::Problem};

static PATTERNS: LazyLock<Vec<String>> =
    LazyLock::new(|| routes::all().into_openapi().paths.paths.into_keys().collect());

/// Says what can follow the longest start of the path that some route shares.
pub(super) async fn refuse(uri: Uri) -> Problem {
    let given: Vec<_> = uri.path().split('/').collect();
    let splits: Vec<_> = PATTERNS.iter().map(|pattern| split(pattern, &given)).collect();
    let longest = splits.iter().map(|(start, _)| start.len()).max().unwrap_or_default();
    let nearest = || splits.iter().filter(|(start, _)| start.len() == longest);
    let next: BTreeSet<_> = nearest().filter_map(|(_, next)| *next).collect();
    // Some routes name one game, and the others say the same for all.
    let general = nearest().find(|(start, _)| start.contains(&"{ruleset}"));
    let hint = match general.or(nearest().next()) {
        Some((start, _)) if longest > 1 && !next.is_empty() => {
            format!(
                " After `{}/` can come `{}`.",
                start.join("/"),
                Vec::from_iter(next).join("`, `")
            )
        }
        _ => String::new(),
    };
    Problem::new(Code::NOT_FOUND, format!("There is no such route; /docs lists them.{hint}"))
}

/// The first segments of `pattern` that fit the `given` ones, and the segment after those.
fn split<'p>(pattern: &'p str, given: &[&str]) -> (Vec<&'p str>, Option<&'p str>) {
    let fits = |(own, given): &(&str, &&str)| match *own {
        "{ruleset}" => rulesets::find(given).is_some(),
        _ => own == *given || own.starts_with('{') && !given.is_empty(),
    };
    let start: Vec<_> =
        pattern.split('/').zip(given).take_while(fits).map(|(own, _)| own).collect();
    let next = pattern.split('/').nth(start.len());
    (start, next)
}
