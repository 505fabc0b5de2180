import re
from pathlib import Path

import mistune

CONTROLS = [chr(code) for code in range(32) if code != 9]  # a tab has become spaces by then
# Markdown, and what it gives with an empty address. Only the inline forms can hold white space.
INLINE = {
    "[a](%s)": '<a href="">a</a>',
    "[a](<%s>)": '<a href="">a</a>',
    '[a](%s "t")': '<a href="" title="t">a</a>',
    "![a](%s)": '<img src="" alt="a">',
    '![a](%s "t")': '<img src="" alt="a" title="t">',
}
REFERENCES = {
    "[a][r]\n\n[r]: %s": '<a href="">a</a>',
    "[a]\n\n[a]: <%s>": '<a href="">a</a>',
    '![a][r]\n\n[r]: %s "t"': '<img src="" alt="a" title="t">',
}


def hidden_by(filler):
    for scheme in ("javascript", "vbscript", "JaVaScRiPt", "VBSCRIPT"):
        yield f"{filler}{scheme}:x"
        yield f"{scheme[:1]}{filler}{scheme[1:]}:x"
        yield f"{scheme}{filler}:x"
        yield filler.join(f"{scheme}:") + "x"


def test_no_control_character_hides_a_scheme():
    addresses = [address for filler in ("", *CONTROLS, "\r\n", "\x01" * 200) for address in hidden_by(filler)]
    addresses += (f"{start}java\nscript:x" for start in (" ", "\x01 ", " \x01", "\x02 \x00 \n"))
    for address in addresses:
        assert mistune.markdown(f"[a]({address})") == '<p><a href="">a</a></p>\n', repr(address)
        assert mistune.markdown(f"![a]({address})") == '<p><img src="" alt="a"></p>\n', repr(address)


def test_every_form_of_link_and_image_gets_an_empty_address():
    for filler in ("", "\x00", "\x01", "\x08", "\x1a", "\x1b", "\n", "\r", "\x0c"):
        for form, html in (INLINE if filler.isspace() else INLINE | REFERENCES).items():
            for address in hidden_by(filler):
                assert mistune.markdown(form % address) == f"<p>{html}</p>\n", repr(form % address)


def test_the_options_make_no_difference():
    for options in ({"escape": False}, {"use_xhtml": True}, {"hard_wrap": True}):
        html = mistune.markdown("[a](java\nscript:x) ![a](\x01vbscript:x)", **options)
        assert re.findall(r'(?:href|src)="([^"]*)"', html) == ["", ""], options


def test_an_automatic_link_leads_to_no_script():
    for filler in ("", "\x00", "\x01", "\x1b", "\n"):
        for address in hidden_by(filler):
            for escape in (True, False):
                html = mistune.markdown(f"See <{address}>", escape=escape)
                assert not re.search(r'href="[^"]', html), repr(address)


def test_other_addresses_are_escaped_as_before():
    unchanged = (
        *("http://example.com/", "HTTPS://Example.com:8080/A_b-c.d?e=%0A#F", "//example.com", "#Top", "?a=1"),
        *("mailto:a@example.com", "ftp://example.com/A", "tel:+1-555-0100", "irc://a", "my-app:open"),
        *(
            "data:image/png;base64,AAAA",
            "../a.md",
            "/My Files/a b.png",
            "/caf\xe9/\u4e2d",
            "/a\x01b",
            "/a\nb",
        ),
        *("javascript", "javascript.html", "javascript/a:b", "vbscript-guide", "javascripts:x", "script:x"),
        *("/javascript:x", "https://example.com/javascript:x", "notjavascript:x", "/a\njavascript:x"),
    )
    escaped = {
        "/find?a=1&b=javascript:x": "/find?a=1&amp;b=javascript:x",
        "/a?b&amp;c": "/a?b&amp;amp;c",
        "/a\"b'c<d>": "/a&quot;b&#39;c&lt;d&gt;",
    }
    for address, shown in ({address: address for address in unchanged} | escaped).items():
        assert mistune.markdown(f"[a]({address})") == f'<p><a href="{shown}">a</a></p>\n'
        assert mistune.markdown(f"![a]({address})") == f'<p><img src="{shown}" alt="a"></p>\n'


def test_other_automatic_links_are_rendered_as_before():
    query = "https://example.com/A?b=1&amp;c=javascript:x"
    links = {
        "<https://example.com/A?b=1&c=javascript:x>": (query, query),
        "https://example.com/A?b=1&c=javascript:x": (query, query),
        "<ftp://example.com/a>": ("ftp://example.com/a", "ftp://example.com/a"),
        "<my-app:open>": ("my-app:open", "my-app:open"),
        "<javascript@example.com>": ("mailto:javascript@example.com", "javascript@example.com"),
    }
    for text, (address, shown) in links.items():
        assert mistune.markdown(text) == f'<p><a href="{address}">{shown}</a></p>\n'


def test_text_that_is_no_address_is_kept():
    html = mistune.markdown('javascript:x `vbscript:x` [javascript:x](/a "vbscript:x")')
    link = '<a href="/a" title="vbscript:x">javascript:x</a>'
    assert html == f"<p>javascript:x <code>vbscript:x</code> {link}</p>\n"


def test_the_sample_documents_are_rendered_as_before():
    # The project's tests of these are generators, which pytest no longer runs.
    samples = [file for kind in ("normal", "extra") for file in Path("tests/fixtures", kind).glob("*.text")]
    assert samples
    for sample in samples:
        if sample.stem != "footnotes":  # the fixed release changed their markup
            html = mistune.Markdown().parse(sample.read_text("utf-8"))
            expected = sample.with_suffix(".html").read_text("utf-8")
            assert "".join(html.split()) == "".join(expected.split()), sample.name
