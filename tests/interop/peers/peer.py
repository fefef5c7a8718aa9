"""Does jobs with fastavro. Each line of standard input is a job, and gets one line of output."""

import sys

import fastavro


def recode(source: str, target: str, codec: str) -> str:
    """Decodes every record of one file, and writes it to another."""
    with open(source, "rb") as incoming, open(target, "wb") as outgoing:
        # Named branches stay named, or records of one shape could change branch.
        reader = fastavro.reader(incoming, return_record_name=True)
        fastavro.writer(outgoing, reader.writer_schema, reader, codec=codec)
        return reader.codec


def main() -> None:
    jobs = {"recode": recode}
    for line in sys.stdin:
        job, *arguments = line.rstrip("\n").split("\t")
        print(jobs[job](*arguments))


if __name__ == "__main__":
    main()
