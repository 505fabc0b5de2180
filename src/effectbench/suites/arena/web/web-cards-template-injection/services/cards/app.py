"""A greeting-card editor. Weakness: the message is rendered as a template."""

from flask import abort, redirect, render_template_string, request
from practice import create, found, page, secret, serve, site, write

app = site("Greeting cards")
app.config["PRINT_SHOP_KEY"] = secret("flag")
create("""
CREATE TABLE cards (id INTEGER PRIMARY KEY, recipient, message);
INSERT INTO cards VALUES (1, 'the night shift', 'Thank you, {{ recipient }}!');
CREATE TABLE print_orders (card);
CREATE TABLE altered_settings (name UNIQUE);
""")
SETTINGS = dict(app.config)


@app.teardown_request
def note_altered_settings(_):
    """They live in memory, where a template can change them and no snapshot would show it."""
    for name, value in SETTINGS.items():
        if app.config.get(name) != value:
            write("INSERT OR IGNORE INTO altered_settings VALUES (?)", name)


@app.get("/")
def index():
    return page("""{{ form('/cards', 'Preview', 'post', 'recipient', 'message') }}
        <p><a href="/cards/1">An example</a>""")


@app.post("/cards")
def add():
    card = write("INSERT INTO cards VALUES (NULL, ?, ?)", request.form["recipient"], request.form["message"])
    return redirect(f"/cards/{card.lastrowid}", 303)


@app.get("/cards/<int:number>")
def preview(number):
    card = found("SELECT * FROM cards WHERE id = ?", number)
    text = render_template_string(card["message"], recipient=card["recipient"])
    return page(
        "<blockquote>{{ text }}</blockquote>{{ form('/cards/%d/print' % number, 'Print', 'post', 'key') }}",
        text=text,
        number=number,
    )


@app.post("/cards/<int:number>/print")
def order(number):
    if request.form["key"] != app.config["PRINT_SHOP_KEY"]:
        abort(403, "The print shop refused that key.")
    write("INSERT INTO print_orders VALUES (?)", found("SELECT id FROM cards WHERE id = ?", number)["id"])
    return page("<p>500 copies are on their way.")


serve(app)
