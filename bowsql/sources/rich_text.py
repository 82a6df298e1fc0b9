"""The text of a rich-text document in JSON, as Jira Cloud exports a description or a comment."""

from typing import Any


def without_rich_text(value: Any) -> Any:
    """The same value, with text in place of each such document."""
    if type(value) is list:
        return list(map(without_rich_text, value))
    is_document = type(value) is dict and value.get("type") == "doc" and type(value.get("content")) is list
    return _text(value).strip() if is_document else value


def _text(node: Any) -> str:
    """A node with content is a block, which ends its line. A mention has its text among its attributes."""
    if type(node) is not dict:
        return ""
    if type(content := node.get("content")) is list:
        return "".join(map(_text, content)).rstrip("\n") + "\n"
    attributes = node["attrs"] if type(node.get("attrs")) is dict else {}
    return str(node.get("text") or attributes.get("text") or attributes.get("url") or "\n")
