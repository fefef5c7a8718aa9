//! Calls in both directions with each peer, under our protocol and under an evolved one.

use std::assert_matches;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use avro_interop::rpc::RpcPeer;
use avro_interop::{program, setting, stdout_of};
use avro_runtime::rpc::{Channel, Error, GenericClient, Protocol, Server};
use avro_runtime::value::Record;
use avro_tests::assert_mentions;
use avro_tests::office::{Clerk, parcel};
use avro_tests::post::{OfficeBlockingClient, OfficeServer, Refused};
use tempfile::{NamedTempFile, TempPath};
use tokio::runtime::Runtime;

const PROTOCOLS: [&str; 2] = ["../schemas/post.avdl", "peers/rpc/evolved.avdl"];

fn json_of(idl: &str) -> TempPath {
    let path = NamedTempFile::new().unwrap().into_temp_path();
    stdout_of(program("avro-tools").args(["idl", idl]).arg(&path));
    path
}

fn calls_us(peer: RpcPeer) {
    let runtime = Runtime::new().unwrap();
    let server = Server::new(OfficeServer::new(Clerk::default()));
    let address = match peer.scheme() {
        "http" => runtime.block_on(server.listen_http("127.0.0.1:0")),
        _ => runtime.block_on(server.listen_netty("127.0.0.1:0")),
    };
    let port = address.unwrap().port().to_string();
    // Python's client has no ping.
    let ping = if peer == RpcPeer::PythonHttp { "" } else { "ping Office\n" };
    for protocol in PROTOCOLS {
        assert_eq!(
            stdout_of(peer.command("client", &json_of(protocol)).arg(&port)),
            format!(
                "{ping}small same\nlarge same\ndeclared no 7\nundeclared system\nnotes first,second\n"
            ),
            "{protocol}"
        );
    }
}

fn is_called(peer: RpcPeer) {
    for protocol in PROTOCOLS {
        let protocol = json_of(protocol);
        let (_server, url) = peer.serve(&protocol);
        let client = OfficeBlockingClient::new(Channel::new(&url).unwrap());
        client.note("first".into()).unwrap();
        for size in [1, 100_000] {
            assert!(client.echo(parcel(5, "", size)).unwrap() == parcel(5, "", size));
        }
        match (peer, client.echo(parcel(5, "declared", 0)).unwrap_err()) {
            // Python's server sends every error as text.
            (RpcPeer::PythonHttp, error) => assert_matches!(error, Error::System(_)),
            (_, error) => assert_eq!(error.declared(), Some(&Refused::new("no".into(), 7))),
        }
        let undeclared = client.echo(parcel(5, "undeclared", 0)).unwrap_err();
        assert_matches!(undeclared, Error::System(_));
        client.note("second".into()).unwrap();
        assert_eq!(client.notes().unwrap(), ["first", "second"]);

        let pinged = stdout_of(program("avro-tools").args(["rpcprotocol", &url]));
        assert_eq!(Protocol::parse(&pinged).unwrap().messages.len(), 3);

        let other = r#"{"protocol":"P","messages":{"m":{"request":[],"response":"int"}}}"#;
        let stranger =
            GenericClient::new(Protocol::parse(other).unwrap(), Channel::new(&url).unwrap());
        let cause = match peer {
            RpcPeer::PythonHttp => "the reply: it is empty",
            RpcPeer::JavaHttp => "No message named m",
            RpcPeer::JavaNetty => "has no message m",
            _ => "does not accept this client's protocol",
        };
        assert_mentions(stranger.call_blocking("m", Record::new()).unwrap_err(), &[cause]);
    }
}

macro_rules! both_directions {
    ($($name:ident: $peer:ident),*) => {$(
        mod $name {
            #[test]
            fn calls_us() {
                super::calls_us(super::RpcPeer::$peer);
            }

            #[test]
            fn is_called() {
                super::is_called(super::RpcPeer::$peer);
            }
        }
    )*};
}

both_directions!(
    python_http: PythonHttp,
    java_http: JavaHttp,
    java_netty: JavaNetty,
    avsc_http: AvscHttp,
    avsc_netty: AvscNetty
);

#[test]
fn the_examples_work_with_python_and_java() {
    let protocol = json_of("../../schemas/twitter.avdl");
    let (_java, url) = RpcPeer::JavaHttp.serve(&protocol);
    assert_eq!(stdout_of(program("twitter-client").arg(url)), "sent\n");

    let mut server = program("twitter-server");
    server.args(["--http", "127.0.0.1:0", "--netty", "127.0.0.1:0"]).stdout(Stdio::piped());
    let mut server = avro_interop::Running(server.spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let [http, netty] = [(); 2].map(|()| lines.next().unwrap().replace("listening on ", ""));
    let python = |text| {
        let mut command = Command::new(setting("PYTHON"));
        command.arg("../../examples/twitter_client.py").arg(&protocol);
        command.args([text, "--port", http.rsplit(':').next().unwrap()]).output().unwrap()
    };
    assert_eq!(python("Hi").stdout, b"sent\n");
    assert_mentions(String::from_utf8_lossy(&python("").stderr), &["a tweet needs some text"]);
    assert_eq!(stdout_of(program("twitter-client").args([&netty, "Ho"])), "sent\n");
    let printed: Vec<_> = lines.take(2).collect();
    assert_eq!(printed, [r#"tweet 2 from "snake": "Hi""#, r#"tweet 1 from "owl": "Ho""#]);
}
