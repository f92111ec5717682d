//! Where a webhook may call, as pure functions. Nothing here opens a connection.

#[path = "../../../src/webhooks/address.rs"]
mod address;

use address::{Hosts, is_public};

#[test]
fn only_globally_routed_addresses_are_public() {
    let public = "1.1.1.1 9.255.255.255 11.0.0.0 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 \
        2606:4700::1111 ::ffff:8.8.8.8";
    let private = "0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 127.255.0.9 169.254.1.1 172.16.0.1 172.31.255.255 \
        192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 \
        2002:a00:1:: 2001::1 2001:db8::1 fc00::1 fd12::1 fe80::1 ff02::1";
    for (addresses, expected) in [(public, true), (private, false)] {
        for address in addresses.split(' ') {
            assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
        }
    }
}

#[test]
fn only_a_listed_host_is_admitted_however_the_url_is_spelt() {
    let hosts = Hosts::new(&["Bot.Example".into(), " 10.0.0.5".into(), "fd00::5".into()]).unwrap();
    for url in [
        "https://bot.example/a?b=c",
        "HTTPS://BOT.example:8443",
        "http://10.0.0.5:81/",
        "http://[fd00::5]/",
    ] {
        assert!(hosts.admit(url).is_ok(), "{url}");
    }
    for url in [
        "https://bot.example.test/",
        "https://sub.bot.example/",
        "https://bot.example@other.test/",
        "https://user@bot.example/",
        "https://other.test\\@bot.example/",
        "https://other.test/#@bot.example",
        "http://10.0.0.50/",
        "http://167772166/",
        "ftp://bot.example/",
        "bot.example",
        "",
    ] {
        assert!(hosts.admit(url).is_err(), "{url}");
    }
    assert!(
        Hosts::new(&[])
            .unwrap()
            .admit("https://bot.example/")
            .unwrap_err()
            .contains("FRAY_WEBHOOK_HOSTS")
    );
    for listed in ["*", "*.example", "https://bot.example", "bot.example:443"] {
        assert!(Hosts::new(&[listed.into()]).is_err(), "{listed}");
    }
}
