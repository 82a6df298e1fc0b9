"""The text that a reader of an HTML or XHTML page sees."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

UNSEEN = "head, script, style, template, noscript, svg, iframe, [hidden]"
BLOCKS = (
    "address, article, aside, blockquote, br, button, caption, dd, details, div, dt, figcaption, footer, form, "
    "h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, option, p, pre, section, summary, td, th"
)
SELF_CLOSING = re.compile(r"<([A-Za-z][\w:-]*+)[^<>]*+(?<=/)>")
# Every tag but those that have no end, that end themselves, or whose content is no markup.
NESTING_TAG = re.compile(
    r"(?i)<(/?)(?!(?:[bh]r|img|input|link|meta|p|li|t[dhr]|script|style)\b)([a-z][^\s<>/]*+)[^<>]*+>"
)
STYLES = ("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
DEEPEST = 1000
ATTRIBUTE = r"""(?:[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+)"""
MOST_ATTRIBUTES = 200
# A comment, or a tag. In a script and the like, `<` starts no tag, so their content is passed over.
MARKUP = re.compile(
    rf"(?ais)<!--.*?(?:-->|\Z)|<(?:(?P<raw>script|style|textarea)(?=[\s/>])|/?[a-z][^\s/>]*+)"
    rf"{ATTRIBUTE}{{0,{MOST_ATTRIBUTES}}}+(?P<surplus>{ATTRIBUTE}++)?(?(raw).*?(?=</(?P=raw)|\Z))"
)


def title_and_text(html: str, quote_mark: str = "") -> tuple[str, str]:
    """Blocks go on lines of their own, while tags such as `<b>` never split a word. `quote_mark` replaces quotes."""
    if "xml" in html[:1000]:
        html = SELF_CLOSING.sub(r"\g<0></\1>", html)
    html = MARKUP.sub(_without_surplus, html) if len(html) > 100 * MOST_ATTRIBUTES else html
    page = LexborHTMLParser(_flattened(html) if html.count("<") > 10 * DEEPEST else html)
    titles = [" ".join(node.text().split()) for node in page.css("head > title") + page.css("h1")[:10]]
    for node in page.css(BLOCKS):
        node.insert_before(f"\n{quote_mark}" if node.tag == "blockquote" else "\n")
        node.insert_after("\n")
    for node in reversed(page.css(UNSEEN + ", blockquote" * bool(quote_mark))):
        node.decompose()
    lines = (" ".join(line.split()) for line in (page.body.text() if page.body else "").splitlines())
    return next(filter(None, titles), ""), "\n".join(filter(None, lines))


def _without_surplus(tag: re.Match[str]) -> str:
    """The parser compares each attribute with all before it, so a tag keeps only its first."""
    if not tag["surplus"]:
        return tag[0]
    return tag.string[tag.start() : tag.start("surplus")] + tag.string[tag.end("surplus") : tag.end()]


def _flattened(html: str) -> str:
    """For each tag the parser searches all the open ones. So, as in a browser, tags nest only so deep."""
    depths: Counter[str] = Counter()
    depth = 0

    def kept(tag: re.Match[str]) -> str:
        nonlocal depth
        name = tag[2].lower()
        step = -(depths[name] > 0) if tag[1] else 1
        depths[name], depth = depths[name] + step, depth + step
        if max(depth, depth - step) > DEEPEST:
            return "<br>" * (f" {name}," in BLOCKS)
        # The parser opens unclosed styles again in every paragraph, but at most three that are alike.
        return f"<{tag[1]}{name}>" if name in STYLES and "hidden" not in tag[0] else tag[0]

    return NESTING_TAG.sub(kept, html)
