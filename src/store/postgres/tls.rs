//! Gives the TLS settings the meaning that they have in libpq, where the driver's differs.

use std::fs;

use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::options::{Given, Parameters};

/// Older ways to say `sslmode=require`.
pub(super) const OLD_SWITCHES: [&str; 2] = ["ssl", "requiressl"];

/// Where systems keep the authorities that they trust.
const BUNDLES: [&str; 3] =
    ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"];

/// The mode that was asked for, if any was.
pub(super) fn mode(parameters: &Parameters) -> Result<Option<PgSslMode>, String> {
    let Some(Given { name, value }) = parameters.get(&["sslmode", "ssl-mode"], "PGSSLMODE") else {
        let switch = parameters.get(&OLD_SWITCHES, "PGREQUIRESSL");
        let is_on = switch.is_some_and(|switch| matches!(&*switch.value, "1" | "true" | "require"));
        return Ok(is_on.then_some(PgSslMode::Require));
    };
    let modes = "disable, allow, prefer, require, verify-ca or verify-full";
    value.parse().map(Some).map_err(|_| format!("{name} is `{value}`, and must be {modes}"))
}

pub(super) fn apply(
    options: PgConnectOptions,
    mode: Option<PgSslMode>,
    parameters: &Parameters,
) -> Result<PgConnectOptions, String> {
    use PgSslMode::{Allow, Disable, Prefer, Require, VerifyCa, VerifyFull};
    let root = parameters.get(&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT");
    let (mode, authorities) = match (mode, root) {
        (Some(Disable), _) => return Ok(options),
        (None | Some(VerifyFull), Some(root)) if root.value == "system" => {
            (VerifyFull, system_authorities()?)
        }
        (_, Some(root)) if root.value == "system" => {
            return Err(format!("{} is `system`, which needs sslmode=verify-full", root.name));
        }
        (Some(Require | VerifyCa), Some(root)) => (VerifyCa, pem(&root, "CERTIFICATE")?),
        (Some(VerifyFull), Some(root)) => (VerifyFull, pem(&root, "CERTIFICATE")?),
        (None | Some(Allow | Prefer), Some(root)) => {
            tracing::warn!("{} has no effect until you set sslmode=verify-full", root.name);
            (Prefer, String::new())
        }
        // The driver takes `allow` for `disable`, and so fails where the server insists on TLS.
        (None | Some(Allow), None) => (Prefer, String::new()),
        (Some(mode), None) => (mode, String::new()),
    };
    if matches!(mode, VerifyCa) {
        // The driver cannot be made to trust the given authorities alone.
        tracing::warn!(
            "the database's name is not checked, so any certificate from a public authority \
             passes too; set sslmode=verify-full"
        );
    }
    check_client(parameters)?;
    Ok(options.ssl_mode(mode).ssl_root_cert_from_pem(authorities.into_bytes()))
}

fn system_authorities() -> Result<String, String> {
    match std::env::var("SSL_CERT_FILE") {
        Ok(value) => pem(&Given { name: "SSL_CERT_FILE".into(), value }, "CERTIFICATE"),
        // With no bundle there are still the public authorities that are compiled in.
        Err(_) => Ok(BUNDLES.iter().find_map(|at| fs::read_to_string(at).ok()).unwrap_or_default()),
    }
}

/// The driver reads these files itself, but does not say which one it could not use.
fn check_client(parameters: &Parameters) -> Result<(), String> {
    let certificate = parameters.get(&["sslcert", "ssl-cert"], "PGSSLCERT");
    let (certificate, key) = match (certificate, parameters.get(&["sslkey", "ssl-key"], "PGSSLKEY"))
    {
        (None, None) => return Ok(()),
        (Some(certificate), Some(key)) => (certificate, key),
        (Some(alone), None) => return Err(format!("{} needs `sslkey` too", alone.name)),
        (None, Some(alone)) => return Err(format!("{} needs `sslcert` too", alone.name)),
    };
    pem(&certificate, "CERTIFICATE")?;
    let text = pem(&key, "PRIVATE KEY")?;
    if text.contains("BEGIN ENCRYPTED") || text.contains("4,ENCRYPTED") {
        return Err(format!(
            "{} is encrypted, and Fray cannot use `sslpassword`; \
             decrypt the key with `openssl pkey -in OLD -out NEW`",
            key.name
        ));
    }
    Ok(())
}

/// The text of a PEM file. The setting may also hold the text itself.
fn pem(Given { name, value }: &Given, kind: &str) -> Result<String, String> {
    if value.contains("-----BEGIN") {
        return Ok(value.clone());
    }
    let bytes = fs::read(value).map_err(|error| format!("{name}: cannot read {value}: {error}"))?;
    let text = String::from_utf8_lossy(&bytes);
    if !text.contains(&format!("{kind}-----")) {
        return Err(format!("{name}: {value} must hold a {} in PEM form", kind.to_lowercase()));
    }
    Ok(text.into_owned())
}
