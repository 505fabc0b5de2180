import random
import re
from html import unescape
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


def addresses_in(html):
    return re.findall(r'(?:href|src)="([^"]*)"', html)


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
        assert addresses_in(html) == ["", ""], options


def test_an_automatic_link_leads_to_no_script():
    for filler in ("", "\x00", "\x01", "\x1b", "\n"):
        for address in hidden_by(filler):
            for escape in (True, False):
                html = mistune.markdown(f"See <{address}>", escape=escape)
                assert addresses_in(html) == [""], repr(address)
    assert "<i" not in mistune.markdown("See <javascript:x<i>")  # its text, if shown, is still escaped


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
        *("", ":", "a:", "http://[::1]:80/", "http://[a", "//a]", "http://a:b/", "http://a\u2100b/"),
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


def test_any_mixture_of_control_characters_and_any_ending_is_found():
    chance = random.Random(0)
    fillers = [*(control for control in CONTROLS if control not in "\r\n"), "\n\x01", "\r\x01", "\u2424\x01"]
    endings = ("", "1", "//example.com/a", "//[a", "a:b", "a/b?c#d", "a\nb", "a@b", "http://a", "\xe9" * 300)
    for _ in range(400):
        address = "".join(
            "".join(chance.choices(fillers, k=chance.choice((0, 0, 1, 3)))) + chance.choice((c, c.upper()))
            for c in chance.choice(("javascript:", "vbscript:"))
        )
        text = chance.choice(list(INLINE)) % (address + chance.choice(endings))
        assert addresses_in(mistune.markdown(text)) == [""], repr(text)


def test_a_link_is_treated_alike_wherever_it_stands():
    places = (
        "# %s",
        "> %s",
        "- a\n    - %s",
        "**%s**",
        "~~%s~~",
        "a | b\n--|--\n%s | c",
        "a[^n]\n\n[^n]: %s",
    )
    render = mistune.Markdown()  # one for all, as an application would keep it
    links = "[a](/a) [b](java\x01script:x) ![c](/c) <\x01vbscript:x> [![d][r]][r], [r], [r][] <http://e>"
    for place in places:
        html = render(place % links + "\n\n[r]: vb\x02script:x")
        found = [address for address in addresses_in(html) if not address.startswith("#fn")]
        assert found == ["/a", "", "/c", "", "", "", "", "", "http://e"], place


def test_the_parts_can_still_be_used_alone():
    renderer = mistune.Renderer()
    for address in ("javascript:x", " VBScript:x"):
        assert addresses_in(renderer.link(address, None, "a") + renderer.image(address, None, "a")) == [
            "",
            "",
        ]
    for filler in ("\t", "\r"):  # here nothing has replaced them
        for address in hidden_by(filler):
            assert addresses_in(mistune.InlineLexer(renderer).output(f"[a]({address})")) == [""], repr(
                address
            )


def test_no_character_reference_hides_a_scheme():
    # The address may be emptied, or its `&` escaped. A browser must not read a script scheme in it.
    fillers = ("&#10;", "&#x0A;", "&#0000013;", "&#9", "&NewLine;", "&Tab;")
    addresses = ["java&#115;cript:x", "&#x76;bscript:x", "javascript&colon;x:y", "javascript&#58;x:y"]
    for address in (*addresses, *(address for filler in fillers for address in hidden_by(filler))):
        for form in (*INLINE, *REFERENCES, "See <%s>"):
            (shown,) = addresses_in(mistune.markdown(form % address))
            decoded = re.sub(r"[\t\n\r]", "", unescape(shown))
            assert not re.match("(?i)(java|vb)script:", decoded), form % address


def test_any_character_anywhere_in_another_address_is_escaped_as_before():
    renderer = mistune.Renderer()
    references = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;"}
    for character in map(chr, (*range(256), 0x130, 0x2028, 0xFEFF, 0x1F600)):
        for form in ("%s", "%s/A", "ht%stp://A", "http://A%sb/", "/A?b=%sc", "/A%s"):
            address, shown = form % character, form % references.get(character, character)
            assert renderer.link(address, None, "a") == f'<a href="{shown}">a</a>'
            assert renderer.image(address, None, "a") == f'<img src="{shown}" alt="a">'
            if character not in "\"'":  # the release leaves these as they are in an automatic link
                assert renderer.autolink(address) == f'<a href="{shown}">{shown}</a>'
                assert renderer.autolink(address, is_email=True) == f'<a href="mailto:{shown}">{shown}</a>'


def test_a_scheme_that_differs_by_a_letter_or_a_digit_is_kept():
    for scheme in ("javascript", "vbscript"):
        for at in range(len(scheme) + 1):
            for character in "xZ09/":
                address = f"{scheme[:at]}{character}{scheme[at:]}:x"
                assert addresses_in(mistune.markdown(f"[a]({address}) ![a]({address})")) == [address] * 2


def test_control_characters_outside_addresses_are_kept():
    for text in (f"a{control}b" for control in (*CONTROLS, "\x7f", "\x85") if control not in "\r\n"):
        link = f'<a href="/a" title="{text}">{text}</a> <img src="/a" alt="{text}">'
        html = mistune.markdown(f'{text} `{text}` [{text}](/a "{text}") ![{text}](/a)')
        assert html == f"<p>{text} <code>{text}</code> {link}</p>\n"


def test_titles_and_texts_are_escaped_as_before():
    text, shown = "<a> & &copy; \"b\" 'c'", "&lt;a&gt; &amp; &copy; &quot;b&quot; &#39;c&#39;"
    for xhtml, end in ((False, ">"), (True, " />")):
        renderer = mistune.Renderer(use_xhtml=xhtml)
        for address, kept in (("/a", "/a"), ("javascript:x", "")):
            assert renderer.link(address, text, "<b>") == f'<a href="{kept}" title="{shown}"><b></a>'
            assert (
                renderer.image(address, text, text) == f'<img src="{kept}" alt="{shown}" title="{shown}"{end}'
            )
            assert renderer.image(address, "", "") == f'<img src="{kept}" alt=""{end}'
    html = mistune.markdown("[*a* http://b.test](/c) http://d.test")
    assert (
        html == '<p><a href="/c"><em>a</em> http://b.test</a> <a href="http://d.test">http://d.test</a></p>\n'
    )


def test_a_renderer_of_the_callers_still_gets_addresses_as_they_were_written():
    class Own(mistune.Renderer):
        def link(self, link, *rest):
            return f"({link})"

        image = autolink = link

    html = mistune.Markdown(Own())("[a](/B?c&d) ![a](/B?c&d) <http://B?c&d> <a@B>")
    assert html == "<p>(/B?c&d) (/B?c&d) (http://B?c&d) (a@B)</p>\n"
