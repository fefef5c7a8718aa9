//! Generated clients and servers, through real encoding.

use std::assert_matches;
use std::sync::mpsc::{Sender, channel};

use avro_runtime::rpc::Error;
use avro_tests::assert_mentions;
use avro_tests::edu::harvard::avro::twitter::*;
use avro_tests::library::{self, *};
use pollster::block_on;

struct Librarian(Sender<Book>);

impl Desk for Librarian {
    async fn r#type(
        &self,
        book: Book,
        count: i32,
    ) -> Result<Option<DeskTypeResponse>, Error<DeskTypeError>> {
        match count {
            0 => Ok(None),
            1 => Ok(Some(book.into())),
            2 => Err(OnLoan::new(14).into()),
            3 => Err(library::Error::new(None))?,
            4 => Err(Error::Transport(avro_runtime::Error::invalid("the password is wrong"))),
            _ => Err(Error::system("too many")),
        }
    }

    async fn find_book_2(&self) -> Result<Vec<Book>, Error> {
        Ok(vec![Book::new("all".into())])
    }

    async fn find_book(&self, key: DeskFindBookKey) -> Result<Option<Book>, Error> {
        Ok(match key {
            DeskFindBookKey::Long(_) => None,
            DeskFindBookKey::String(title) => Some(Book { title }),
        })
    }

    async fn drop(&self, book: Book) {
        self.0.send(book).unwrap();
    }

    async fn nothing(&self, (): ()) {}

    async fn new(&self) -> Result<(), Error> {
        Ok(())
    }

    async fn len(&self, _: S, request: i32) -> Result<i32, Error> {
        Ok(request + 1)
    }
}

fn desk() -> DeskClient {
    DeskClient::new_2(DeskServer::new(Librarian(channel().0)))
}

fn book() -> Book {
    Book::new("Emma".into())
}

#[test]
fn responses_come_back() {
    let desk = desk();
    assert_eq!(block_on(desk.r#type(book(), 0)).unwrap(), None);
    assert_eq!(block_on(desk.r#type(book(), 1)).unwrap(), Some(DeskTypeResponse::Book(book())));
    assert_eq!(block_on(desk.find_book(String::from("Emma").into())).unwrap(), Some(book()));
    assert_eq!(block_on(desk.find_book_2()).unwrap()[0].title, "all");
    assert_eq!(block_on(desk.len(S {}, 1)).unwrap(), 2);
}

#[test]
fn errors_keep_their_types() {
    let failure = |count| block_on(desk().r#type(book(), count)).unwrap_err();
    assert_eq!(failure(2).declared(), Some(&DeskTypeError::OnLoan(OnLoan { days: 14 })));
    assert_eq!(
        failure(3).declared(),
        Some(&DeskTypeError::Error(library::Error { message: None }))
    );
    assert_matches!(failure(4), Error::System(text) if !text.contains("password"));
    assert_matches!(failure(5), Error::System(text) if text == "too many");
}

#[test]
fn a_one_way_message_arrives() {
    let (sender, received) = channel();
    DeskBlockingClient::new_2(DeskServer::new(Librarian(sender))).drop(book()).unwrap();
    assert_eq!(received.try_iter().collect::<Vec<_>>(), [book()]);
}

#[test]
fn calls_can_move_to_other_threads() {
    let desk = desk();
    let call = async move { desk.len(S {}, 41).await };
    assert_eq!(std::thread::spawn(|| block_on(call)).join().unwrap().unwrap(), 42);
}

struct Picky;

impl TwitterService for Picky {
    async fn send_tweet(&self, tweet: TweetRecord) -> Result<(), Error<SendError>> {
        if tweet.tweet_id == 0 { Ok(()) } else { Err(SendError::new("declared".into()).into()) }
    }
}

#[test]
fn the_protocol_has_javas_hash() {
    let hash = u128::from_be_bytes(TwitterServiceClient::protocol().md5());
    assert_eq!(hash, 0x23d4cc331052914bb19cb420f4b10101, "{}", TwitterServiceClient::protocol());
}

#[test]
fn a_server_of_another_protocol_is_refused() {
    let client = DeskClient::new_2(TwitterServiceServer::new(Picky));
    assert_mentions(block_on(client.new()).unwrap_err(), &["TwitterService has no message new"]);
}
