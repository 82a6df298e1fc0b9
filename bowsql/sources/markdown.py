"""The text that a reader of a Markdown note sees. Where markup is in doubt, it stays."""

import re

FRONT_MATTER = re.compile(r"--- *\n(\w[\w-]*:.*?\n)--- *(?:\n|\Z)", re.DOTALL)
FRONT_MATTER_TITLE = re.compile(r"""^title: *(["']?)(.+?)\1 *$""", re.MULTILINE)
OPENING_HEADING = re.compile(r"\s*(?:#+ +(.+)|(.+)\n=+ *$)", re.MULTILINE)

# Only the tags that notes use, so that `List<String>` and `<your name>` stay. The first kind may stand inside a word.
STYLING_TAGS = "abbr|b|code|del|em|font|i|ins|mark|s|small|span|strong|sub|sup|u"
PARTING_TAGS = (
    "a|audio|blockquote|br|center|details|div|h[1-6r]|iframe|img|kbd|li|ol|p|picture|pre|source|summary|"
    "table|tbody|td|th|thead|tr|ul|video"
)
# Attributes include one with a value, so that `a<b and c>d` stays.
ATTRIBUTES = r"(?: open|\s[^<>=\n]*+=[^<>]*+| ?/)?"
ALT_TEXT = re.compile(r"""\salt=(["'])(.*?)\1""")
ADDRESS = r"""\((?:[^\s()]|\([^\s()]*+\))++(?: "[^"\n]*+")?\)"""
# Each kind opens with a plain character, which lets the search skip all other text quickly.
CODE_OR_MARKUP = re.compile(
    "|".join(
        [
            r"\n[ \t]*+(?:[-*+] |\d+\. )?(?P<fence>```++|~~~++)[^\n`]*+(?![^\n])(?s:.*?)(?:\n[ \t]*+(?P=fence)|\Z)",
            r"`[^`\n]++`",
            r"\\<",
            r"<!--(?s:(?!<!--|-->|\n *\n).)*+-->",
            rf"</?(?:{STYLING_TAGS}|(?P<parting>{PARTING_TAGS})){ATTRIBUTES}>",
            r"!\[\[[^][\n]*+\]\]",
            rf"!\[(?P<image>[^][\n]*+)\]{ADDRESS}",
            # `cells[i](a.b)` is no link.
            rf"\[(?<![A-Za-z0-9_\]]\[)(?P<link>[^][\n]*+)\]{ADDRESS}",
        ]
    )
)


def title_and_text(note: str) -> tuple[str, str]:
    """The title, from the front matter or an opening heading, and the text below the front matter, less markup."""
    front_matter = FRONT_MATTER.match(note)
    # A fence is found by the line feed before it.
    text = CODE_OR_MARKUP.sub(_seen, "\n" + note[front_matter.end() if front_matter else 0 :])[1:]
    if title := front_matter and FRONT_MATTER_TITLE.search(front_matter[1]):
        return title[2], text
    heading = OPENING_HEADING.match(text)
    return heading[1] or heading[2] if heading else "", text


def _seen(found: re.Match[str]) -> str:
    """Code and escapes stay as they are. Of a link or an image, its text stays."""
    if found[0][0] in "\n`\\":
        return found[0]
    if text := found["link"] or found["image"]:
        return CODE_OR_MARKUP.sub(_seen, text)
    if alt := found["parting"] and ALT_TEXT.search(found[0]):
        return f" {alt[2]} "
    return " " if found["parting"] else ""
