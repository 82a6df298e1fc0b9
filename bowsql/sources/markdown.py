"""The text that a reader of a Markdown note sees."""

import re

FRONT_MATTER = re.compile(r"---\n(\w[\w-]*:.*?\n)---(?:\n|\Z)", re.DOTALL)
FRONT_MATTER_TITLE = re.compile(r"""^title: *(["']?)(.+?)\1 *$""", re.MULTILINE)
OPENING_HEADING = re.compile(r"\s*(?:#+ +(.+)|(.+)\n=+$)", re.MULTILINE)
# Only the tags that notes use, so that `List<String>` and `<your name>` stay.
INLINE_TAGS = "a|abbr|b|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|u"
BLOCK_TAGS = "blockquote|br|center|details|div|h[1-6r]|iframe|img|li|[ou]l|p|picture|summary|t(?:able|body|head|[dhr])"
TAG_END = r"""(?:\s++(?:[\w-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++)|open))*+\s*+/?>"""
ADDRESS = r"""\((?:[^\s()]|\([^\s()]*+\))++(?: "[^"\n]*+")?\)"""
# Each kind opens with a plain character, which lets the search skip all other text quickly.
CODE_OR_MARKUP = re.compile(
    "|".join(
        [
            r"`(?<![^ \n]`)``[^`\n]*+\n(?s:.*?)(?:^[ >]*```|\Z)",
            r"`[^`\n]++`",
            r"<!--(?s:(?!<!--|-->).)*+-->",
            rf"</?(?:{INLINE_TAGS}|(?P<block>{BLOCK_TAGS})){TAG_END}",
            r"!\[\[[^][\n]*+\]\]",
            rf"!\[(?P<image>[^][\n]*+)\]{ADDRESS}",
            # `cells[i](a.b)` is no link.
            rf"\[(?<![A-Za-z0-9_\]]\[)(?P<link>[^][\n]*+)\]{ADDRESS}",
        ]
    ),
    re.MULTILINE,
)


def title_and_text(text: str) -> tuple[str, str]:
    """The title, from the front matter or an opening heading, and the text below the front matter, less markup."""
    text = CODE_OR_MARKUP.sub(_without_markup, text)
    if front_matter := FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
        if title := FRONT_MATTER_TITLE.search(front_matter[1]):
            return title[2], text
    heading = OPENING_HEADING.match(text)
    return heading[1] or heading[2] if heading else "", text


def _without_markup(found: re.Match[str]) -> str:
    """Code stays as it is, and so does the text of a link or an image."""
    if found[0].startswith("`"):
        return found[0]
    if text := found["link"] or found["image"]:
        return CODE_OR_MARKUP.sub(_without_markup, text)
    return " " if found["block"] else ""
