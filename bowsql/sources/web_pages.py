"""The text that a reader of an HTML page sees."""

from selectolax.lexbor import LexborHTMLParser

UNSEEN = "head, script, style, template, noscript, svg, iframe, [hidden]"
BLOCKS = (
    "address, article, aside, blockquote, br, button, caption, dd, details, div, dt, figcaption, footer, form, "
    "h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, option, p, pre, section, summary, td, th"
)


def title_and_text(html: str) -> tuple[str, str]:
    """Blocks go on lines of their own, while inline tags such as `<b>` never split a word."""
    page = LexborHTMLParser(html)
    titles = [" ".join(node.text().split()) for node in page.css("head > title") + page.css("h1")]
    for node in reversed(page.css(UNSEEN)):
        node.decompose()
    for node in page.css(BLOCKS):
        node.insert_before("\n")
        node.insert_after("\n")
    lines = (" ".join(line.split()) for line in (page.body.text() if page.body else "").splitlines())
    return next(filter(None, titles), ""), "\n".join(filter(None, lines))
