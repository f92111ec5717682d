//! Databases that were not set up for Fray.

use futures_util::future::join_all;

use super::*;

#[tokio::test]
async fn contended_writes_succeed_whatever_the_default_isolation() {
    let Some(url) = database("strict").await else { return };
    let strict = "ALTER DATABASE strict SET default_transaction_isolation = 'serializable'";
    execute(&url, strict.into()).await;
    let data = Data::at(url);
    let servers = join_all([Fray::spawn(data.clone(), &[]), Fray::spawn(data, &[])]).await;
    let gm = fight(&servers[0]).await;
    let write = async |server: &Fray| {
        for name in 0..25 {
            rename(&gm.via(server), format!("{} {name}", server.url())).await;
            gm.via(server).seat("spectator", &[]).await;
        }
    };
    join_all(servers.iter().map(write)).await;
    assert_eq!(gm.version().await, 51);
}

#[tokio::test]
async fn another_programs_migrations_are_not_taken_for_a_newer_fray() {
    for data in Data::both().await {
        Fray::on(data.clone(), &[]).await.stop().await;
        data.execute("DELETE FROM _sqlx_migrations WHERE version > 1".into()).await;
        for change in [
            "version = 20240131120000",
            "version = 1, checksum = substr(checksum, 2)",
            "version = 2",
        ] {
            data.execute(format!("UPDATE _sqlx_migrations SET {change}")).await;
            assert_refuses(&mut server_on(&data), &["another program"]);
        }
        data.execute("DROP TABLE _sqlx_migrations".into()).await;
        assert_refuses(&mut server_on(&data), &["another program", "encounters"]);
    }
}

#[tokio::test]
async fn the_remedy_for_a_shared_database_works() {
    let Some(url) = database("shared").await else { return };
    let guest = Data::at(url.replace("fray@", "guest@"));
    assert_refuses(&mut server_on(&guest), &["guest", "login"]);
    execute(&url, "CREATE ROLE guest LOGIN; CREATE TABLE _sqlx_migrations ()".into()).await;
    assert_refuses(&mut server_on(&guest), &["CREATE SCHEMA fray AUTHORIZATION"]);
    let remedy = "CREATE SCHEMA fray AUTHORIZATION guest; ALTER ROLE guest SET search_path = fray";
    execute(&url, remedy.into()).await;
    fight(&*Fray::on(guest, &[]).await).await;
}

#[tokio::test]
async fn tables_that_a_data_api_could_serve_get_a_warning() {
    let Some(url) = database("hosted").await else { return };
    let host = "CREATE ROLE anon; ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO anon";
    execute(&url, host.into()).await;
    let data = Data::at(url);
    assert!(assert_starts(&mut server_on(&data)).contains("`anon`"));
    data.execute("REVOKE ALL ON ALL TABLES IN SCHEMA public FROM anon".into()).await;
    assert!(!assert_starts(&mut server_on(&data)).contains("`anon`"));
}
