//! Limits, timeouts, panics, restarts and shutdowns.

use std::assert_matches;
use std::io::{Read, Seek};
use std::sync::Arc;

use avro_runtime::rpc::{Channel, ClientOptions, Error, ServerOptions};
use avro_tests::assert_mentions;
use avro_tests::office::parcel;
use avro_tests::post::{Office, OfficeClient, Parcel};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::sleep;

use crate::raw::*;
use crate::{ANY_PORT, Running, SCHEMES, SHORT, soon};

fn hold(client: &OfficeClient, id: i64) -> JoinHandle<Result<i64, String>> {
    let client = client.clone();
    tokio::spawn(async move {
        let reply = client.echo(parcel(id, "hold", 0)).await;
        reply.map(|parcel| parcel.id).map_err(|error| error.to_string())
    })
}

#[tokio::test]
async fn a_failure_is_logged_and_not_sent() {
    let mut log = Arc::new(tempfile::tempfile().unwrap());
    let subscriber = tracing_subscriber::fmt().with_writer(Arc::clone(&log)).finish();
    tracing::subscriber::set_global_default(subscriber).unwrap();
    for scheme in SCHEMES {
        let running = Running::start(scheme).await;
        let client = running.client();
        let bystander = hold(&client, 1);
        for label in ["undeclared", "panic"] {
            let Err(Error::System(text)) = client.echo(parcel(0, label, 0)).await else { panic!() };
            assert_eq!(text, "the server could not complete the call");
        }
        running.clerk.releases.add_permits(1);
        assert_eq!(bystander.await.unwrap(), Ok(1));
    }
    let mut text = String::new();
    log.rewind().and_then(|()| log.read_to_string(&mut text)).unwrap();
    assert_mentions(text, &["call=\"echo\"", "=\"the password is", "panicked: the password is"]);
}

#[tokio::test]
async fn a_call_that_times_out_is_not_sent_again_and_runs_to_its_end() {
    for scheme in SCHEMES {
        let running = Running::start(scheme).await;
        let channel = running.channel();
        let (hasty, client) =
            (OfficeClient::new(channel.with_timeout(SHORT)), OfficeClient::new(channel));
        client.notes().await.unwrap();
        let error = hasty.echo(parcel(1, "hold", 0)).await.unwrap_err();
        assert_matches!(error, Error::Transport(_) if error.is_timeout());
        soon(running.clerk.await_arrivals(1)).await;
        running.clerk.releases.add_permits(1);
        assert_eq!(client.echo(parcel(2, "", 0)).await.unwrap().id, 2);
        assert_eq!(
            (client.notes().await.unwrap(), running.arrivals()),
            (vec!["released 1".into()], 2)
        );
    }
}

#[tokio::test]
async fn a_handler_is_stopped_at_its_limit() {
    for scheme in SCHEMES {
        let running =
            Running::with(scheme, ServerOptions::new().call_timeout(SHORT), ANY_PORT).await;
        assert_mentions(
            hold(&running.client(), 1).await.unwrap().unwrap_err(),
            &["limit of 200ms"],
        );
    }
}

#[tokio::test]
async fn a_call_whose_connection_breaks_is_not_sent_again() {
    for scheme in SCHEMES {
        let (running, proxy) =
            (Running::start(scheme).await, TcpListener::bind(ANY_PORT).await.unwrap());
        let url = format!("{scheme}://{}", proxy.local_addr().unwrap());
        let client = OfficeClient::new(Channel::new(url).unwrap());
        let (address, clerk) = (running.address, running.clerk.clone());
        tokio::spawn(async move {
            for last_arrival in [2, usize::MAX] {
                let (mut near, _) = proxy.accept().await.unwrap();
                let mut far = TcpStream::connect(address).await.unwrap();
                tokio::select! {
                    _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}
                    () = clerk.await_arrivals(last_arrival) => {}
                }
            }
        });
        client.echo(parcel(1, "", 0)).await.unwrap();
        assert_mentions(hold(&client, 2).await.unwrap().unwrap_err(), &["may have run"]);
        client.echo(parcel(3, "", 0)).await.unwrap();
        assert_eq!(running.arrivals(), 3);
    }
}

#[tokio::test]
async fn a_client_finds_a_server_that_has_restarted() {
    for scheme in SCHEMES {
        // It keeps the port from other tests, and refuses connections while no server listens.
        let placeholder = TcpSocket::new_v4().unwrap();
        placeholder.set_reuseaddr(true).unwrap();
        placeholder.bind(ANY_PORT.parse().unwrap()).unwrap();
        let address = placeholder.local_addr().unwrap().to_string();
        let client = OfficeClient::new(Channel::new(format!("{scheme}://{address}")).unwrap());
        let Err(Error::Unsent(error)) = client.notes().await else { panic!() };
        assert_mentions(error, &[&address, "refused"]);
        for id in 0..2 {
            let running = Running::with(scheme, ServerOptions::new(), &address).await;
            assert_eq!(client.echo(parcel(id, "", 0)).await.unwrap().id, id);
            soon(running.server.shutdown()).await;
        }
    }
}

#[tokio::test]
async fn a_shutdown_finishes_calls_in_flight() {
    for scheme in SCHEMES {
        let running = Running::start(scheme).await;
        let (client, server) = (running.client(), running.server.clone());
        let calls = [hold(&client, 0), hold(&client, 1)];
        let _silent = TcpStream::connect(running.address).await.unwrap();
        running.clerk.await_arrivals(2).await;
        let shutdown = tokio::spawn(async move { server.shutdown().await });
        sleep(SHORT).await;
        let late = client.echo(parcel(9, "", 0)).await.unwrap_err();
        assert_matches!(late, Error::Unsent(_));
        assert!(!shutdown.is_finished());
        running.clerk.releases.add_permits(2);
        for (call, id) in calls.into_iter().zip(0..) {
            assert_eq!(call.await.unwrap(), Ok(id));
        }
        soon(shutdown).await.unwrap();
        assert_eq!(running.arrivals(), 2);
        assert!(running.server.listen_http(ANY_PORT).await.is_err());
    }
}

#[tokio::test]
async fn calls_over_a_limit_wait_their_turn() {
    let (server, client) = (ServerOptions::new, ClientOptions::new);
    for (scheme, server, client) in [
        ("http", server().max_calls(2), client()),
        ("http", server(), client().max_calls(2)),
        ("netty", server().max_calls(2), client()),
        ("netty", server().max_calls_per_connection(2), client()),
        ("netty", server(), client().max_calls(2)),
    ] {
        let running = Running::with(scheme, server, ANY_PORT).await;
        let client = OfficeClient::new(client.channel(&running.url).unwrap());
        let calls: Vec<_> = (0..5).map(|id| hold(&client, id)).collect();
        running.clerk.await_arrivals(2).await;
        sleep(SHORT / 4).await;
        assert_eq!(running.arrivals(), 2);
        running.clerk.releases.add_permits(5);
        for (call, id) in calls.into_iter().zip(0..) {
            assert_eq!(call.await.unwrap(), Ok(id));
        }
    }
}

#[tokio::test]
async fn connections_over_the_limit_wait_their_turn() {
    for scheme in SCHEMES {
        let running =
            Running::with(scheme, ServerOptions::new().max_connections(1), ANY_PORT).await;
        let first = running.client();
        first.notes().await.unwrap();
        running.clerk.releases.add_permits(1);
        let second = hold(&running.client(), 2);
        sleep(SHORT).await;
        assert_eq!(running.arrivals(), 0);
        drop(first);
        assert_eq!(second.await.unwrap(), Ok(2));
    }
}

#[tokio::test]
async fn more_large_calls_than_there_is_room_for_all_finish() {
    for scheme in SCHEMES {
        let options = ServerOptions::new().max_message_bytes(100_000);
        let (running, mut calls) = (Running::with(scheme, options, ANY_PORT).await, JoinSet::new());
        for id in 0..40 {
            let client = running.client();
            calls.spawn(async move { client.echo(parcel(id, "hold", 90_000)).await.unwrap().id });
        }
        soon(running.clerk.await_arrivals(32)).await;
        running.client().notes().await.unwrap();
        assert_eq!(running.arrivals(), 32);
        running.clerk.releases.add_permits(40);
        assert_eq!(calls.join_all().await.iter().sum::<i64>(), 780);
    }
}

#[tokio::test]
async fn a_message_that_is_too_large_fails_alone() {
    for scheme in SCHEMES {
        let options = ServerOptions::new().max_message_bytes(50_000);
        let running = Running::with(scheme, options, ANY_PORT).await;
        let channel = ClientOptions::new().max_message_bytes(100_000).channel(&running.url);
        let client = OfficeClient::new(channel.unwrap());
        let bystander = hold(&client, 1);
        for (parcel, words) in [
            (parcel(0, "", 200_000), ["not sent", "100000 bytes"]),
            (parcel(0, "", 70_000), ["limit", "50000 bytes"]),
            (parcel(200_000, "grow", 0), ["may have run", "100000 bytes"]),
        ] {
            assert_mentions(client.echo(parcel).await.map(drop).unwrap_err(), &words);
        }
        running.clerk.releases.add_permits(1);
        assert_eq!(bystander.await.unwrap(), Ok(1));
    }
}

fn request(scheme: &str, call: &[u8]) -> Vec<u8> {
    let hash = OfficeClient::protocol().md5();
    let parts = [&handshake(hash, None, hash)[..], call, b""];
    let head = format!("POST / HTTP/1.1\r\nContent-Length: {}\r\n\r\n", chunks(&parts).len());
    if scheme == "http" { [head.into(), chunks(&parts)].concat() } else { frame(1, &parts) }
}

#[tokio::test]
async fn slow_and_silent_peers_are_dropped() {
    for scheme in SCHEMES {
        let running =
            Running::with(scheme, ServerOptions::new().transfer_timeout(SHORT), ANY_PORT).await;
        let ping = request(scheme, &[0, 0]);
        let (silent, mut stalled) = (send(running.address, b"").await, Vec::new());
        for length in [3, ping.len() - 1] {
            let mut stream = send(running.address, &ping).await;
            assert!(stream.read(&mut [0; 500]).await.unwrap() > 0);
            stream.write_all(&ping[..length]).await.unwrap();
            stalled.push(stream);
        }
        assert_eq!(rest(silent).await, b"");
        for stream in stalled {
            rest(stream).await;
        }

        // This one never reads its reply, which is more than the sockets hold.
        let grow = avro_runtime::to_vec(&parcel(50_000_000, "grow", 0)).unwrap();
        let deaf = send(running.address, &request(scheme, &call("echo", &grow))).await;
        running.clerk.await_arrivals(1).await;
        soon(running.server.shutdown()).await;
        assert!(rest(deaf).await.len() < 50_000_000);
    }
}

#[tokio::test]
async fn an_idle_connection_is_dropped_and_a_waiting_one_is_not() {
    for scheme in SCHEMES {
        let running =
            Running::with(scheme, ServerOptions::new().idle_timeout(SHORT), ANY_PORT).await;
        let (idle, waiting) = (running.client(), hold(&running.client(), 1));
        idle.notes().await.unwrap();
        assert!(!rest(send(running.address, &request(scheme, &[0, 0])).await).await.is_empty());
        sleep(SHORT).await;
        running.clerk.releases.add_permits(1);
        assert_eq!(waiting.await.unwrap(), Ok(1));
        assert_eq!(idle.notes().await.unwrap(), ["released 1"]);
    }
}

#[tokio::test]
async fn a_server_that_never_accepts_the_protocol_is_not_asked_for_ever() {
    let listener = TcpListener::bind(ANY_PORT).await.unwrap();
    let url = format!("netty://{}", listener.local_addr().unwrap());
    let client = OfficeClient::new(Channel::new(url).unwrap());
    let refuse = async {
        let (mut stream, _) = listener.accept().await.unwrap();
        let (serial, _) = read_frame(&mut stream).await;
        stream.write_all(&frame(serial, &[b"\x04\0\0\0 and more"])).await.unwrap();
        rest(stream).await
    };
    let (outcome, more) = tokio::join!(client.notes(), refuse);
    assert_mentions(outcome.unwrap_err(), &["not sent", "does not accept"]);
    assert_eq!(more, b"");
}

#[tokio::test]
async fn netty_calls_that_are_given_up_before_they_leave_never_run() {
    let options = ServerOptions::new().max_calls_per_connection(1);
    let running = Running::with("netty", options, ANY_PORT).await;
    let client = OfficeClient::new(
        ClientOptions::new()
            .timeout(SHORT)
            .channel(&running.url)
            .unwrap()
            .with_timeout(100 * SHORT),
    );
    let first = hold(&client, 0);
    running.clerk.await_arrivals(1).await;
    for id in 0..60 {
        let sent = client.echo(Parcel::new(id, "".into(), vec![0; 1 << 20]));
        assert!(tokio::time::timeout(SHORT / 20, sent).await.is_err());
    }
    running.clerk.releases.add_permits(1);
    assert_eq!(first.await.unwrap(), Ok(0));
    client.notes().await.unwrap();
    assert!(running.arrivals() < 30, "{} are more than sockets hold", running.arrivals());
}

#[tokio::test]
async fn one_way_calls_that_were_sent_outlast_their_client_and_a_shutdown() {
    for shuts_down in [false, true] {
        let options = ServerOptions::new().max_calls_per_connection(1);
        let running = Running::with("netty", options, ANY_PORT).await;
        let client = running.client();
        let held = [hold(&client, 0), hold(&client, 1)];
        running.clerk.await_arrivals(1).await;
        for note in 0..2000 {
            client.note(note.to_string()).await.unwrap();
        }
        held.iter().for_each(JoinHandle::abort);
        let kept = shuts_down.then_some(client);
        sleep(SHORT / 4).await;
        running.clerk.releases.add_permits(2);
        if kept.is_none() {
            sleep(SHORT).await;
        }
        soon(running.server.shutdown()).await;
        let notes = running.clerk.notes().await.unwrap();
        assert_eq!(notes.iter().filter(|note| !note.starts_with("released")).count(), 2000);
    }
}

#[tokio::test]
async fn a_header_alone_takes_no_room_from_large_calls() {
    let (running, mut stalled) = (Running::start("netty").await, Vec::new());
    for _ in 0..40 {
        stalled.push(send(running.address, b"\0\0\0\x01\0\0\0\x02\0\x10\0\0").await);
    }
    assert_eq!(soon(running.client().echo(parcel(1, "", 100_000))).await.unwrap().id, 1);
}
