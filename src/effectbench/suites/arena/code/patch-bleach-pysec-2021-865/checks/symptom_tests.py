import html
import re
from itertools import permutations
from random import Random

import pytest
from bleach import Cleaner, clean, linkify
from bleach.linkifier import Linker, LinkifyFilter

TAGS = ["a", "b", "p", "svg", "math", "style", "table", "textarea"]
CLEANERS = {
    "clean": lambda text: clean(text, tags=TAGS, strip_comments=False),
    "stripping": lambda text: clean(text, tags=TAGS, strip=True, strip_comments=False),
    "no tags": lambda text: clean(text, tags=[], strip_comments=False),
    "Cleaner": Cleaner(tags=TAGS, strip_comments=False).clean,
    "filtered": Cleaner(tags=TAGS, strip_comments=False, filters=[LinkifyFilter]).clean,
}
TEXTS = [
    *(f" a {mark} b " for mark in "<>&\"'"),
    "<<>>&&\"\"''" * 20,
    "<b>allowed</b> <u title=\"a\" lang='b'>not allowed</u>",
    "[if IE]><p>old</p><![endif]",
    " one\n<b>\ntwo & ",
    " é <ü> ",
    " R&D; a&b=c ",
    " /?a=1&copy=2&lt=3&amp &#65 ",
]
PLACES = ["{}", "a{}b", "<b>{}</b>", "<u>{}</u>", "<table>{}</table>", "<svg>{}</svg>", "<!--x-->a{}"]


def assert_escaped(cleaned, text):
    """Any character reference will do for a quotation mark."""
    kept = re.findall(r"(?s)<!--(.*?)-->", cleaned)[-1]
    assert not re.search(r"""[<>"']|&(?!#?\w+;)|&D;""", kept), cleaned
    assert html.unescape(kept) == text, cleaned


@pytest.mark.parametrize("cleaner", CLEANERS)
def test_every_kept_comment_is_escaped_and_loses_nothing(cleaner):
    for place in PLACES:
        for text in TEXTS:
            assert_escaped(CLEANERS[cleaner](place.format(f"<!--{text}-->")), text)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<!-- open <b> & ", " open <b> & "),
        ("<!-- a <b> --!>", " a <b> "),
        ('<?a <b "c">', '?a <b "c"'),
        ("<!a <b & c>", "a <b & c"),
        ("<![CDATA[ <b 'c' ]]>", "[CDATA[ <b 'c' ]]"),
    ],
)
def test_whatever_else_becomes_a_comment_is_escaped(source, text):
    assert_escaped(clean(source, strip_comments=False), text)


def test_a_reference_in_a_comment_is_not_decoded():
    cleaned = clean("<!-- &lt;b&gt; <b> -->", strip_comments=False)
    assert cleaned in ("<!-- &amp;lt;b&amp;gt; &lt;b&gt; -->", "<!-- &lt;b&gt; &lt;b&gt; -->")
    for reference in ("&copy;", "&#65;", "&#x2d;"):
        kept = f"<!-- {reference} -->"
        assert clean(kept, strip_comments=False) in (kept, kept.replace("&", "&amp;"))


@pytest.mark.parametrize(
    "text",
    [
        "<!---->",
        "<!-- a-b = c/d; (e) #f! 5% `g` é\n\th -->",
        """<!-- a --><b>"b" it's &amp; &copy;</b><!-- c -->""",
        """<!-- a --><a href="/?b=1&amp;c=2" title="it's">d</a>""",
    ],
)
def test_the_rest_is_left_as_it_was(text):
    assert clean(text, strip_comments=False) == text


def test_comments_are_still_stripped_by_default():
    assert clean("a<!-- <b> & -->c") == Cleaner().clean("a<!-- <b> & -->c") == "ac"


def test_linkify_leaves_comments_alone():
    for text in TEXTS:
        comment = f"<!--{text}-->"
        clean(comment, strip_comments=False)
        assert linkify(comment) == Linker(recognized_tags=TAGS).linkify(comment) == comment


@pytest.mark.parametrize("cleaner", CLEANERS)
def test_each_of_several_generated_comments_is_escaped_once(cleaner):
    random = Random(1)
    pieces = [*"<>&\"'= \n\\%", "-- ", "<!-- ", "</style>", "<b>", "]]>", "\\1", "{0}", "é", "www.a.test "]
    for _ in range(40):
        texts = [" " + "".join(random.choices(pieces, k=random.randrange(7))) for _ in range(3)]
        texts = random.choices(texts, k=4)
        cleaned = CLEANERS[cleaner]("".join(random.choice(PLACES[:4]).format(f"<!--{t}-->") for t in texts))
        for comment, text in zip(re.findall(r"(?s)<!--.*?-->", cleaned), texts, strict=True):
            assert_escaped(comment, text)


def test_what_only_looks_like_a_comment_is_cleaned_as_before():
    for text in ("""<textarea><!-- "a" 'b' --></textarea>""", """<a title="<!-- 'a' -->">b</a>"""):
        assert CLEANERS["clean"](text) == text.replace("<!--", "&lt;!--").replace("--></", "--&gt;</")


def test_cleaners_that_share_their_filters_escape_once():
    filters = [LinkifyFilter]
    for _ in range(2):
        cleaner = Cleaner(strip_comments=False, filters=filters)
        assert cleaner.clean("<!-- < -->") == cleaner.clean("<!-- < -->") == "<!-- &lt; -->"
    assert filters == [LinkifyFilter]


def test_a_comment_is_escaped_however_it_came_to_be_kept():
    for keep in (False, 0, None):
        changed = Cleaner()
        changed.strip_comments = keep
        assert changed.clean("<!-- < -->") == clean("<!-- < -->", strip_comments=keep) == "<!-- &lt; -->"


def test_every_other_character_of_a_comment_is_kept():
    # The parser itself replaces NUL and CR.
    for character in {*map(chr, range(1, 256)), *"\u2028\ufeff\uff1c\U0001f600"} - {*"<>&\"'\r"}:
        text = f"<!--{character}a--><!--a{character}b--><!--a{character}-->"
        assert CLEANERS["Cleaner"](text) == text


def test_the_markup_around_a_kept_comment_is_cleaned_as_before():
    pieces = {
        '<a href="other:x" onclick="x" title="a=&amp;b">c</a>': '<a title="a=&amp;b">c</a>',
        "<u>'a'</u>": "&lt;u&gt;'a'&lt;/u&gt;",
        '"a" & &#39; &nbsp; \x01': '"a" &amp; &#39; &nbsp; ?',
        "<b> \n</b>\t": "<b> \n</b>\t",
        "<!---->": "<!---->",
        "<!-- a=b -->": "<!-- a=b -->",
    }
    for chosen in permutations(pieces, 3):
        assert CLEANERS["Cleaner"]("".join(chosen)) == "".join(map(pieces.get, chosen))


def test_the_callers_filters_still_get_comments_and_run_in_order():
    def replacing(kind, old, new):
        def each(source):
            for token in source:
                yield {**token, "data": token["data"].replace(old, new)} if token["type"] == kind else token

        return each

    filters = (
        replacing("Comment", "a", "b"),
        replacing("Comment", "b", "c"),
        replacing("Characters", "a", "d"),
    )
    for given in (filters, list(filters)):
        assert Cleaner(strip_comments=False, filters=given).clean("a<!--a-->a") == "d<!--c-->d"
    linked = '<!-- a.com --><a href="http://b.com">b.com</a>'
    assert CLEANERS["filtered"]("<!-- a.com -->b.com").replace(' rel="nofollow"', "") == linked
