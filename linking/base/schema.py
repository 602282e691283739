"""How an entry is laid out in the index. A change here needs a new `VERSION` in `folders`."""

from tantivy import Filter, Index, Schema, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

from linking.spotting import TOKEN

SUMMARY = "summary.json"
CORE = "core"

ANALYSER = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.remove_long(40))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.stopword("english"))
    .filter(Filter.stemmer("english"))
    .build()
)


def make_schema() -> Schema:
    """`key` holds each of an entry's names whole, `words` their words, and `cites` the names in its text.

    `sign` is there to be counted: it tells how many people have a surname.
    """
    builder = SchemaBuilder()
    for name in ("id", "name", "key", "initials", "sign", "cites"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("words", tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("title", tokenizer_name="english", index_option="freq")
    builder.add_text_field("text", tokenizer_name="english")
    builder.add_unsigned_field("popularity", fast=True)
    builder.add_bytes_field("entry", stored=True)
    return builder.build()


def prepare(index: Index) -> Index:
    index.register_tokenizer("english", ANALYSER)
    return index


def spell(stem: str, text: str) -> str:
    """Return the word of the text that has this stem."""
    lower, start = text.lower(), -1
    while (start := lower.find(stem[:4], start + 1)) >= 0:
        word = TOKEN.match(text, start)
        if word and not text[start - 1 : start].isalnum() and ANALYSER.analyze(word[0]) == [stem]:
            return word[0]
    return ""
