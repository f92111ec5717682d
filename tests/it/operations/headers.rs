//! Headers that caches, proxies and tracing libraries add.

use super::*;

#[tokio::test]
async fn if_none_match_takes_weak_tags_and_lists() {
    let fray = Fray::start().await;
    let tag = fray.get("/page/main.js").await.header("etag").to_owned();
    for (held, status) in [
        (format!("W/{tag}"), 304),
        (format!("\"old\", W/\"a,b\" ,{tag}"), 304),
        ("*".into(), 304),
        ("\"old\", W/\"older\"".into(), 200),
    ] {
        let reply = fray.get("/page/main.js").header("if-none-match", &held).await;
        assert_eq!(reply.status, status, "{held}");
    }
    let twice = fray.get("/page/main.js").header("if-none-match", "\"old\"");
    assert_eq!(twice.header("if-none-match", &tag).await.status, 304);
}

#[tokio::test]
async fn a_page_may_send_its_trace() {
    let fray = Fray::with(&["--cors-origins=https://vtt.example"]).await;
    let preflight = fray.request("OPTIONS", ENCOUNTERS).header("origin", "https://vtt.example");
    let preflight = preflight.header("access-control-request-method", "POST").await;
    for name in ["traceparent", "tracestate", "baggage"] {
        assert!(preflight.header("access-control-allow-headers").contains(name), "{name}");
    }
}

#[tokio::test]
async fn only_a_plain_path_is_a_prefix() {
    let fray = Fray::start().await;
    for (given, prefix) in [
        ("/games/fray/", "/games/fray"),
        ("/", ""),
        ("//other.example", ""),
        ("https://other.example", ""),
        ("/\\other.example", ""),
        ("/a\"><b", ""),
    ] {
        let create = fray.post(ENCOUNTERS, example("skysea")).header("x-forwarded-prefix", given);
        assert!(create.await.header("location").starts_with(&format!("{prefix}/v1/")), "{given}");
        let docs = fray.get("/docs").header("x-forwarded-prefix", given).await;
        assert!(docs.text.contains(&format!("<base href=\"{prefix}/docs/\">")), "{given}");
        let page = fray.get("/").header("x-forwarded-prefix", given).await;
        let may_have_base = page.header("content-security-policy").contains("base-uri 'self'");
        assert_eq!([page.text.contains("<base"), may_have_base], [!prefix.is_empty(); 2]);
    }
}
