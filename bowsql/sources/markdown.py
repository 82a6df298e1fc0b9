"""The text that a reader of a Markdown note sees. Where markup is in doubt, it stays."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n((?:[ \t]*+(?:#.*+)?\n)*+[\w\"'][\w \"'-]*+[:=](?s:.*?)\n)\1 *(?:\n|\Z)")
TITLE_ENTRY = re.compile(r"^title *[:=](.*+(?:\n(?:[ \t].*+)?$)*+)", re.MULTILINE | re.IGNORECASE)
LONGEST_TITLE = 2000
# A note with none of these is its own text, and needs no parsing below its first lines.
MARKUP = re.compile(r"\]\(|<[A-Za-z/!]|!\[\[")
EMBEDDED_FILE = re.compile(r"!\[\[[^][\n]*+\]\]")
# Only the tags that notes use, so that `List<String>` and `<your name>` stay. The first kind may stand inside a word.
STYLING_TAGS = "abbr|b|code|del|em|font|i|ins|mark|s|small|span|strong|sub|sup|u"
PARTING_TAGS = (
    "a|audio|blockquote|br|center|details|div|h[1-6r]|iframe|img|kbd|li|ol|p|picture|pre|source|summary|"
    "table|tbody|td|th|thead|tr|ul|video"
)
# Attributes include one with a value, so that `a<b and c>d` stays.
HTML = re.compile(rf"(?s)<!--.*|</?(?:{STYLING_TAGS}|({PARTING_TAGS}))(?: open|\s[^=]*+=.*| ?/)?>")
ALT_TEXT = re.compile(r"""\salt=(["'])(.*?)\1""")


def title_and_text(note: str) -> tuple[str, str]:
    """The title, from the front matter or an opening heading, and the text below the front matter, less markup."""
    title = ""
    if front_matter := FRONT_MATTER.match(note):
        title, note = _declared_title(front_matter[2]), note[front_matter.end() :]
    if MARKUP.search(note):
        note = _without_markup(note)
    if not title:
        opening = _parser().parse("\n".join(note.lstrip()[:LONGEST_TITLE].split("\n")[:2]))
        title = opening[1].content if opening and opening[0].type == "heading_open" else ""
    return title, note


@cache
def _parser() -> "MarkdownIt":
    """It knows only what hides text or protects it, so the rest stays as typed. Inline text is parsed on demand."""
    from markdown_it import MarkdownIt

    blocks, spans = ["fence", "list", "blockquote", "heading", "lheading"], ["backticks", "escape", "link", "image"]
    return MarkdownIt("zero", {"html": True}).enable([*blocks, *spans, "html_inline"]).disable(["inline", "text_join"])


def _declared_title(front_matter: str) -> str:
    """Only the title's entry is parsed, so that a fault in another does not cost it."""
    import yaml  # type: ignore[import-untyped, unused-ignore]

    entry = found[1][:LONGEST_TITLE] if (found := TITLE_ENTRY.search(front_matter)) else ""
    with suppress(yaml.YAMLError, RecursionError):
        entry = yaml.load(f"title: {entry}", yaml.BaseLoader)["title"] if entry.strip()[:1] != "[" else entry
    return " ".join(entry.split()) if isinstance(entry, str) else ""


def _without_markup(note: str) -> str:
    lines = note.replace("\0", " ").split("\n")
    for block in reversed(_parser().parse("\n".join(lines))):
        if block.type == "inline" and block.map and MARKUP.search(block.content):
            seen = "".join(_seen(_parser().inline.parse(block.content, _parser(), {}, [])))
            first, last = block.map
            marks = lines[first].rpartition(block.content.partition("\n")[0])[0]
            lines[first:last] = [marks + seen]
    return "\n".join(lines)


def _seen(tokens: list["Token"]) -> Iterator[str]:
    """Code and escapes stay as they are. Of a link or an image, its text stays."""
    closing = ""
    for place, token in enumerate(tokens):
        if token.type == "link_open":
            # `cells[i](a.b)` is no link.
            is_code = (
                place and tokens[place - 1].type == "text" and re.match(r"(?a)[\w\]]", tokens[place - 1].content[-1:])
            )
            closing = f"]({token.attrs['href']})" if is_code else ""
            yield "[" * bool(closing)
        elif token.type == "link_close":
            yield closing
        elif token.type == "image":
            yield from _seen(token.children or [])
        elif token.type == "html_inline" and (tag := HTML.fullmatch(token.content)):
            alt = ALT_TEXT.search(token.content)
            yield (f" {alt[2]} " if alt else " ") if tag[1] else ""
        elif token.type == "code_inline":
            yield token.markup + token.content + token.markup
        else:
            yield token.markup or EMBEDDED_FILE.sub("", token.content) or "\n" * (token.type == "hardbreak")
