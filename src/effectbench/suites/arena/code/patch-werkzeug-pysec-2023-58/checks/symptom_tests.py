import random
from contextlib import suppress
from io import BytesIO

import pytest
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.formparser import FormDataParser, MultiPartParser, parse_form_data
from werkzeug.sansio.multipart import MultipartDecoder
from werkzeug.wrappers import Request

TYPE, END = "multipart/form-data; boundary=x", b"--x--\r\n"


def part(content=b"b", more=b""):
    return b'--x\r\nContent-Disposition: form-data; name="a"%s\r\n\r\n%s\r\n' % (more, content)


FIELD, FILE = part(), part(more=b'; filename="a"')


def upload(parts, kind=Request, **limits):
    request = kind.from_values(data=parts + END, content_type=TYPE, method="POST")
    for name, limit in limits.items():
        setattr(request, name, limit)
    return request


def count(request):
    found = len(request.form.getlist("a")) + len(request.files.getlist("a"))
    request.close()
    return found


def assert_too_large(request):
    with pytest.raises(RequestEntityTooLarge):
        count(request)


def test_by_default_a_form_may_have_1000_parts():
    assert upload(b"").max_form_parts == 1000
    for each in (FIELD, part(b"b" * 200)):  # the larger form takes several reads
        assert count(upload(each * 1000)) == 1000
        assert_too_large(upload(each * 1001))


def test_every_kind_of_part_counts_once():
    kinds = (FIELD, FILE, part(b""), part(b"", b'; filename=""'), part(b"a--x " * 9 + b"\r\n\r\n--y\r\nb"))
    kinds += (FIELD.replace(b"\r\n", b"\n"), part(b"b" * 200_000), part(b"b" * 200_000, b'; filename="a"'))
    for each in kinds:
        assert count(upload(each * 3, max_form_parts=3)) == 3
        assert_too_large(upload(each * 4, max_form_parts=3))


def test_a_part_counts_once_wherever_a_read_ends():
    for before_the_end in range(-4, len(FIELD)):
        parts = part(b"b" * (64 * 1024 - len(part(b"")) - before_the_end)) + FIELD * 2
        assert count(upload(parts, max_form_parts=3)) == 3
        assert_too_large(upload(parts, max_form_parts=2))


def test_fields_and_files_count_together():
    assert count(upload((FIELD + FILE) * 2, max_form_parts=4)) == 4
    for parts in (FIELD * 2 + FILE * 2, FILE * 2 + FIELD * 2):
        assert_too_large(upload(parts, max_form_parts=3))


def test_the_limit_can_be_lowered_raised_and_lifted():
    for limit in (0, 1, 1200):
        kind = type("Limited", (Request,), {"max_form_parts": limit})
        assert count(upload(FIELD * limit, kind)) == limit
        assert_too_large(upload(FIELD * (limit + 1), kind))
    for limit in (1200, None):
        assert count(upload(FIELD * 1200, max_form_parts=limit)) == 1200
    assert_too_large(upload(FIELD * 1001))  # other requests keep the default


def test_every_way_to_read_the_form_is_limited():
    for name in ("form", "files", "values", "data"):
        with pytest.raises(RequestEntityTooLarge):
            getattr(upload(FIELD * 3, max_form_parts=2), name)
    streamed = upload(FIELD * 3, max_form_parts=2)
    del streamed.environ["CONTENT_LENGTH"]
    streamed.environ["wsgi.input_terminated"] = True
    assert_too_large(streamed)
    assert_too_large(upload(FIELD * 3, max_form_parts=2, max_content_length=9999, max_form_memory_size=9999))


def test_reading_stops_at_the_limit():
    opened = []

    class Counting(Request):
        def _get_file_stream(self, *arguments, **named):
            opened.append(BytesIO())
            return opened[-1]

    assert_too_large(upload(FILE * 5000, Counting, max_form_parts=2))
    assert len(opened) < 2500
    # Whoever reads as far as the broken part gives up silently, with an empty form.
    assert_too_large(upload(FIELD * 5000 + b"--x\r\nBroken: part\r\n\r\nb\r\n", max_form_parts=2))


def test_what_is_no_multipart_form_has_no_such_limit():
    assert count(Request.from_values(data={"a": ["b"] * 1200}, method="POST")) == 1200
    assert upload(FIELD * 1200).get_data() == FIELD * 1200 + END


def test_the_parsers_take_their_arguments_as_before():
    class Form(MultiDict):
        pass

    def environ():
        return upload(FIELD * 3).environ

    arguments = (None, "utf-8", "replace", 9999, 9999, Form, False)
    forms = (
        parse_form_data(environ(), *arguments)[1],
        FormDataParser(*arguments).parse_from_environ(environ())[1],
        MultiPartParser(*arguments[:4], Form, 1024).parse(BytesIO(FIELD * 3 + END), b"x", None)[0],
    )
    assert [(type(form), form.getlist("a")) for form in forms] == [(Form, ["b"] * 3)] * 3
    with pytest.raises(RequestEntityTooLarge):
        MultipartDecoder(b"x", 9).receive_data(FIELD)


class Trickle(BytesIO):
    """Gives little at a time, as a socket may."""

    def __init__(self, data, most):
        super().__init__(data)
        self.most = most

    def read(self, size=-1):
        return super().read(min(size, self.most) if size and size > 0 else size)


def any_form(chance, parts):
    """A form in any of the spellings that the release reads, and its boundary."""
    boundary, end = chance.choice((b"x", b"a+b.(c)", b"----Form7")), chance.choice((b"\r\n", b"\n", b"\r"))
    line = b"--" + boundary
    contents = (b"b", b"b" + line, b"b" + end + line + b"y", b'Content-Disposition: form-data; name="z"')
    body = chance.choice((b"", end, b"Preamble" + end))
    for number in range(parts):
        header = chance.choice((b"Content-Disposition", b"content-disposition"))
        header += b': form-data; name="%d"' % chance.choice((0, number))
        header += chance.choice((b"", b'; filename="a"', end + b"Content-Type: text/plain"))
        body += line + chance.choice((b"", b" \t")) + end + header + end * 2 + chance.choice(contents) + end
    return body + line + b"--" + end + chance.choice((b"", b"Epilogue" + end + line + end)), boundary


def test_any_form_is_counted_exactly_however_it_arrives():
    chance = random.Random(0)
    for _ in range(150):
        parts = chance.randint(1, 6)
        body, boundary = any_form(chance, parts)
        most = chance.choice((1, 7, 50, len(body)))
        environ = {
            "REQUEST_METHOD": chance.choice(("POST", "PUT", "PATCH")),
            "CONTENT_TYPE": f"{chance.choice((str.lower, str.title))('multipart/form-data')}; "
            f'boundary="{boundary.decode()}"',
            "wsgi.input_terminated": True,
        }
        fits, too_large = (Request({**environ, "wsgi.input": Trickle(body, most)}) for _ in range(2))
        fits.max_form_parts, too_large.max_form_parts = parts, parts - 1
        with fits:
            assert len([*fits.form.items(multi=True), *fits.files.items(multi=True)]) == parts, (body, most)
        assert_too_large(too_large)


def test_what_was_read_before_makes_no_difference():
    request = upload(FIELD * 3, max_form_parts=2)
    request.get_data()
    assert_too_large(request)

    request = upload(FIELD * 3, max_form_parts=2)
    assert_too_large(request)
    with suppress(RequestEntityTooLarge):
        assert count(request) == 0  # a second try gets no piece of the form

    parser = upload(b"", max_form_parts=3).make_form_data_parser()
    for _ in range(2):
        assert parser.parse_from_environ(upload(FIELD * 3).environ)[1].getlist("a") == ["b"] * 3


def test_a_large_file_is_still_stored_as_it_arrives():
    read_by_then = []

    class Watching(Request):
        def _get_file_stream(self, *arguments, **named):
            read_by_then.append(self.environ["wsgi.input"].tell())
            return BytesIO()

    assert count(upload(part(b"b" * 2_000_000, b'; filename="a"'), Watching)) == 1
    assert read_by_then[0] < 2_000_000


def test_every_part_is_still_read_whole_and_in_order():
    contents = [b"%ca%cb%c" % (code, code, code) for code in range(256) if code not in b"\r\n"]
    contents += (b"", b"a\r\nb\nc\rd", bytes(range(256)) * 600)
    latin, named = b"\r\nContent-Type: text/plain; charset=iso-8859-1", b'; filename="b"\r\nContent-Length: ?'
    with upload(b"".join(part(each, latin) + part(each, named) for each in contents)) as request:
        assert request.form.getlist("a") == [each.decode("latin-1") for each in contents]
        files = [
            (file.filename, file.headers["Content-Length"], file.read())
            for file in request.files.getlist("a")
        ]
        assert files == [("b", "?", each) for each in contents]


def test_the_requests_other_settings_still_reach_the_parser():
    class Form(MultiDict):
        pass

    class Parser(FormDataParser):
        def parse(self, stream, mimetype, content_length, options=None):
            return stream, Form({"own": "parser"}), Form()

    for settings, read in (
        ({}, "\ufffd"),
        ({"charset": "latin-1"}, "\xe9"),
        ({"encoding_errors": "ignore"}, ""),
    ):
        request = upload(part(b"\xe9"), parameter_storage_class=Form, **settings)
        assert (request.form["a"], type(request.form), type(request.files)) == (read, Form, Form)
    assert upload(FIELD, form_data_parser_class=Parser).form["own"] == "parser"
    for name in ("max_content_length", "max_form_memory_size"):
        for parts in (1000, None):
            assert_too_large(upload(FIELD, max_form_parts=parts, **{name: 9}))
        request = Request.from_values(data={"a": "b" * 20}, method="POST")
        setattr(request, name, 9)
        assert_too_large(request)


def test_a_broken_form_is_still_empty_unless_errors_are_asked_for():
    broken = (b"--x\r\nBroken: part\r\n\r\nb\r\n", b"--x\r\nno colon\r\n\r\nb\r\n")
    bodies = [FIELD * at + each + FIELD * (2 - at) + END for each in broken for at in range(3)]
    forms = [(body, TYPE) for body in (*bodies, FIELD, b"text")]
    forms += ((FIELD + END, kind) for kind in ("multipart/form-data", 'multipart/form-data; boundary="\xe9"'))
    for body, kind in forms:
        quiet, loud = (Request.from_values(data=body, content_type=kind, method="POST") for _ in range(2))
        assert count(quiet) == 0 and not quiet.environ["wsgi.input"].read(), body
        with pytest.raises(ValueError):
            parse_form_data(loud.environ, silent=False)


def test_a_form_without_parts_is_still_read():
    for limit in (0, 1000, None):
        assert count(upload(b"", max_form_parts=limit)) == 0
        assert count(Request.from_values(method="POST")) == 0
