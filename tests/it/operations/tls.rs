//! TLS to a real Postgres, and the other settings of a connection.

use std::{fs, os::unix::fs::PermissionsExt};

use super::{programs::make_certificates, *};

/// A Postgres that takes only TLS, and asks for a client's certificate in `template1`.
fn secured() -> Option<Cluster> {
    let cluster = Cluster::new()?;
    make_certificates(cluster.folder())?;
    let settings = "ssl = on\nssl_cert_file = '../fray.pem'\nssl_key_file = '../fray.key'\n\
                    ssl_ca_file = '../ca.pem'\n";
    let access = "hostssl template1 all all cert\nhostssl all all all trust\n";
    cluster.crash();
    fs::write(cluster.folder().join("data/postgresql.auto.conf"), settings).unwrap();
    fs::write(cluster.folder().join("data/pg_hba.conf"), access).unwrap();
    cluster.start();
    Some(cluster)
}

#[test]
fn tls_settings_work_or_say_what_to_change() {
    let Some(cluster) = secured() else { return };
    let data = Data::embedded();
    let at = |host: &str, rest: &str| {
        let mut server = server_on(&data);
        let url = format!("postgres://fray@{host}:{}/{rest}", cluster.port());
        server.env("DATABASE_URL", url).current_dir(cluster.folder());
        server
    };
    let with = |query: &str| at("localhost", &format!("postgres?{query}"));

    for query in ["", "sslmode=allow", "sslmode=require", "sslmode=verify-full&sslrootcert=ca.pem"]
    {
        assert!(!assert_starts(&mut with(query)).contains("WARN"), "{query}");
    }
    for query in ["sslmode=require&sslrootcert=ca.pem", "sslrootcert=ca.pem"] {
        assert!(assert_starts(&mut with(query)).contains("set sslmode=verify-full"), "{query}");
    }
    assert_starts(with("sslrootcert=system").env("SSL_CERT_FILE", "ca.pem"));
    assert_starts(with("").env("PGSSLROOTCERT", "system").env("SSL_CERT_FILE", "ca.pem"));
    assert_starts(&mut at("localhost", "template1?sslcert=fray.pem&sslkey=fray.key"));

    for (query, said) in [
        ("sslmode=require&sslrootcert=other.pem", "set `sslrootcert`"),
        ("ssl=true&sslrootcert=other.pem", "set `sslrootcert`"),
        ("sslrootcert=system", "set `sslrootcert`"),
        ("sslmode=require&sslrootcert=system", "sslmode=verify-full"),
        ("sslmode=require&sslrootcert=lost.pem", "lost.pem"),
        ("sslmode=verify-full&sslrootcert=ca.key", "ca.key must hold a certificate"),
        ("sslmode=verify_full", "verify-full"),
        ("ssl_mode=verify-full", "write `sslmode`"),
        ("sslcert=fray.pem", "`sslkey`"),
        ("sslcert=fray.pem&sslkey=locked.key&sslpassword=hunter2", "openssl pkey"),
    ] {
        assert_refuses(&mut with(query), &[said]);
    }
    assert_refuses(with("").env("PGSSLMODE", "verify_full"), &["PGSSLMODE", "verify-full"]);
    let mut wrong = with("sslmode=require");
    assert_refuses(wrong.env("PGSSLROOTCERT", "other.pem"), &["set `sslrootcert`"]);
    let mut by_address = at("127.0.0.1", "postgres?sslmode=verify-full&sslrootcert=ca.pem");
    assert_refuses(&mut by_address, &["subjectAltName"]);
}

#[tokio::test]
async fn a_setting_that_has_no_effect_is_named_and_no_password_is_logged() {
    let Some(url) = database("plain").await else { return };
    let data = Data::at(format!("{url}?sslpassword=hunter2&channel_binding=require"));
    let passwords = data.folder().join("pgpass");
    fs::write(&passwords, "*:*:*:hunter2\n*:*:*:fray\nhunter2\n").unwrap();
    fs::set_permissions(&passwords, fs::Permissions::from_mode(0o600)).unwrap();
    let log = assert_starts(server_on(&data).env("PGPASSFILE", passwords).env("FRAY_LOG", "trace"));
    assert!(log.contains("`channel_binding`") && !log.contains("hunter2"), "{log}");

    let data = Data::at(format!("{url}?sslmode=require"));
    assert_refuses(&mut server_on(&data), &["turn TLS on"]);
}
